/*
 * jemalloc's heap profiles: see "HEAP PROFILE FORMAT" in jemalloc(3), and jeprof.
 *
 *     heap_v2/524288                      the mean bytes from one recorded allocation to the next
 *       t*: 13: 6688 [0: 0]               objects and bytes in use, and ever allocated
 *       t3: 13: 6688 [0: 0] worker        the same for each thread, with its name
 *     @ 0x5f86da8 0x5f5a1dc               a stack of return addresses, leaf first
 *       t*: 13: 6688 [0: 0]
 *       t3: 12: 6496 [0: 0]
 *
 *     MAPPED_LIBRARIES:
 *
 * `jeprof --raw` puts a list of names above all this, from "--- symbol" to "--- heap".
 *
 * Scaling up is not linear, so threads that are scaled one by one would not sum to what jeprof
 * shows. A stack is scaled as a whole, and shared out. Thread numbers are jemalloc's own.
 */
#include "base/map.h"
#include "base/number.h"
#include "formats/format.h"
#include "shapes/addresses.h"
#include "shapes/heap_sampling.h"

struct stack_figures {
    int64_t recorded[HEAP_FIGURES], scaled[HEAP_FIGURES];
    int64_t listed[HEAP_FIGURES], shared_out[HEAP_FIGURES]; /* the same, of the threads so far */
};

struct jemalloc {
    struct reader *reader;
    struct heap_sampling sampling;
    struct addresses *addresses;
    struct map threads; /* by jemalloc's number */
    uint32_t node;      /* of the stack at hand; NO_ID above the first */
    struct stack_figures figures;
};

static bool parse_header(struct text line, int64_t *version, int64_t *rate)
{
    line = text_trim(line);
    return text_drop_prefix(&line, "heap_v") &&
           number_parse_integer(text_take_until(&line, '/'), version) &&
           number_parse_integer(line, rate);
}

/* Takes the list of names off the start, if there is one. All is taken if it has no end. */
static struct text take_names(struct text *rest)
{
    struct text start = *rest;
    if (!text_starts(text_trim_start(start), "--- symbol"))
        return TEXT("");
    *rest = text_after(start, text_find(start, "\n--- heap"));
    text_take_line(rest);
    text_take_line(rest);
    return text_head(start, start.size - rest->size);
}

static enum bid bid_jemalloc(const struct probe *probe)
{
    int64_t version;
    int64_t rate;
    struct text rest = probe->head;
    if (take_names(&rest).size && !text_contains(rest, "]") && !probe->is_whole)
        return BID_MORE;
    rest = text_trim_start(rest);
    return parse_header(text_take_line(&rest), &version, &rate) &&
                   text_starts(text_trim_start(rest), "t*:")
               ? BID_CERTAIN
               : BID_NONE;
}

/* Gives a thread its part of the stack at hand. */
static void share_out(struct jemalloc *heap, uint32_t thread, const int64_t *recorded)
{
    struct stack_figures *stack = &heap->figures;
    int64_t parts[HEAP_FIGURES];
    bool has_any = false;
    for (size_t i = 0; i < HEAP_FIGURES; i++) {
        stack->listed[i] = number_add_clamped(stack->listed[i], recorded[i]);
        int64_t due = stack->scaled[i];
        if (stack->listed[i] < stack->recorded[i]) {
            double share = (double)due * ((double)stack->listed[i] / (double)stack->recorded[i]);
            due = share < (double)due ? (int64_t)share : due;
        }
        parts[i] = due - stack->shared_out[i];
        stack->shared_out[i] = due;
        has_any |= parts[i] != 0;
    }
    if (has_any)
        heap_sampling_add(&heap->sampling, profile_cell(heap->reader->profile, heap->node, thread),
                          parts);
}

/* What no listed thread has, as when one has ended. */
static void close_stack(struct jemalloc *heap)
{
    share_out(heap, NO_THREAD, heap->figures.recorded);
    heap->figures = (struct stack_figures){0};
}

static bool read_figures(struct jemalloc *heap, struct text line)
{
    struct text label = text_take_until(&line, ':');
    int64_t figures[HEAP_FIGURES];
    uint64_t number;
    if (text_first(label) != 't' || !heap_take_figures(&line, figures))
        return false;
    for (size_t i = 0; i < HEAP_FIGURES; i++)
        if (figures[i] < 0)
            return false;
    if (text_is(label, "t*")) {
        if (heap->node == NO_ID)
            return true;
        close_stack(heap);
        memcpy(heap->figures.recorded, figures, sizeof figures);
        memcpy(heap->figures.scaled, figures, sizeof figures);
        heap_sampling_scale(&heap->sampling, heap->figures.scaled);
        return true;
    }
    if (!number_parse_unsigned(text_after(label, 1), &number))
        return false;
    uint32_t *thread = map_at(&heap->threads, number);
    if (*thread == NO_ID)
        *thread = profile_thread(heap->reader->profile, UNKNOWN_PID, UNKNOWN_PID,
                                 text_trim(line).size ? text_trim(line) : label, TEXT(""));
    share_out(heap, *thread, figures);
    return true;
}

/* Where jemalloc is linked into the program, only names tell its code. */
static bool is_allocator(const struct profile *profile, uint32_t frame)
{
    static const char *const starts[] = {"je_",        "_rjem_",   "prof_backtrace",
                                         "prof_tctx_", "imalloc",  "prof_alloc_prep",
                                         "irallocx_",  "newImpl<", "fallback_impl<"};
    static const char *const entries[] = {"malloc",         "calloc",  "realloc", "posix_memalign",
                                          "aligned_alloc",  "mallocx", "rallocx", "operator new",
                                          "operator new[]", NULL};
    struct text name = profile_frame_name(profile, frame);
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (text_starts(name, starts[i]))
            return true;
    return text_is_any(name, entries);
}

/* Every stack ends in the code that recorded it, which would own all the bytes. */
static uint32_t parse_stack_to_allocator(struct jemalloc *heap, struct text words)
{
    const struct profile *profile = heap->reader->profile;
    uint64_t address;
    for (struct text rest = words; number_parse_hex(text_take_word(&rest), &address); words = rest)
        if (!text_starts(text_basename(addresses_path(heap->addresses, address)), "libjemalloc.") ||
            !text_trim(rest).size)
            break;
    uint32_t node = addresses_parse_stack(heap->addresses, words);
    while (node != ROOT_NODE && profile->nodes.at[node].parent != ROOT_NODE &&
           is_allocator(profile, profile->nodes.at[node].frame))
        node = profile->nodes.at[node].parent;
    return node;
}

static void read_records(struct jemalloc *heap, struct text rest)
{
    struct reader *reader = heap->reader;
    while (rest.size && !reader->error->failed && !reader->profile->fault.failed) {
        struct text line = text_trim(text_take_line(&rest));
        reader->input->line++;
        if (text_drop_prefix(&line, "@")) {
            close_stack(heap);
            heap->node = parse_stack_to_allocator(heap, line);
        } else if (line.size && !read_figures(heap, line)) {
            reader_lose(reader, "skipped a line that is no record: \"%.*s\"", TEXT_ARGS(line));
        }
    }
    close_stack(heap);
}

static int read_jemalloc(struct reader *reader)
{
    struct text rest = input_peek_all_lines(reader->input);
    struct text names = take_names(&rest);
    for (struct text counted = names; counted.size; text_take_line(&counted))
        reader->input->line++;
    struct text line;
    do {
        line = text_take_line(&rest);
        reader->input->line++;
    } while (rest.size && !text_trim(line).size);
    int64_t version;
    int64_t rate;
    if (!parse_header(line, &version, &rate))
        return reader_fail(reader, "this is not the header of jemalloc's heap profile");
    reader_check_version(reader, "jemalloc's heap profile", version, 2);
    profile_add_fact(reader->profile, TEXT("profile"), text_trim(line));

    size_t map = text_find(rest, "MAPPED_LIBRARIES:");
    struct jemalloc heap = {reader, .node = NO_ID};
    heap_sampling_init(&heap.sampling, reader, rate);
    heap.addresses = addresses_new(reader, text_after(rest, map));
    addresses_use_list(heap.addresses, names);
    read_records(&heap, text_head(rest, map));
    if (map == NOT_FOUND)
        reader_lose(reader, "the profile is cut short, and lacks the memory map that names its "
                            "functions");
    addresses_free(heap.addresses);
    map_release(&heap.threads);
    return reader->error->failed ? -1 : 0;
}

const struct format jemalloc_format = {
    .name = "jemalloc",
    .summary = "jemalloc's heap profiles",
    .bid = bid_jemalloc,
    .ends_every_line = true,
    .read = read_jemalloc,
};
