/*
 * The heap profiles of tcmalloc, and of Go with debug=1: see heapprofile.html and
 * heap-profile-table.cc in gperftools, and runtime/pprof in Go.
 *
 *     heap profile:    2:   8192 [    3:   9192] @ heap_v2/524288
 *          1:   4096 [    1:   4096] @ 0x55843d54e2aa 0x55843d54e304
 *     #       0x55843d54e2a9  main.plant+0x19 /opt/demo/main.go:12
 *
 *     MAPPED_LIBRARIES:
 *
 * A record has the objects and bytes in use, those ever allocated, and return addresses, leaf
 * first. With a rate after the slash only some allocations were recorded, the larger more often.
 * Go writes twice its rate, and names each record's frames in comments.
 */
#include "base/number.h"
#include "formats/gperftools/addresses.h"
#include "formats/gperftools/gperftools.h"
#include "shapes/stacks/counted.h"

#include <math.h>

/* In the order of a record's figures. */
static const char *const metric_names[] = {"inuse_objects", "inuse_space", "alloc_objects",
                                           "alloc_space"};
#define FIGURES COUNT_OF(metric_names)

struct heap {
    struct reader *reader;
    struct addresses *addresses;
    struct stack named;
    uint32_t metrics[FIGURES];
    int64_t rate; /* the mean bytes from one recorded allocation to the next; or 0 for all */
};

/* Takes "1: 4096 [1: 4096] @" off a line. */
static bool take_figures(struct text *line, int64_t *figures)
{
    static const char ends[FIGURES] = {':', '[', ':', ']'};
    for (size_t i = 0; i < FIGURES; i++)
        if (!number_parse_integer(text_trim(text_take_until(line, ends[i])), &figures[i]))
            return false;
    return text_is(text_take_word(line), "@");
}

static bool parse_header(struct text line, struct text *kind)
{
    int64_t figures[FIGURES];
    line = text_trim(line);
    bool is_header = text_drop_prefix(&line, "heap profile:") && take_figures(&line, figures);
    *kind = text_trim(line);
    return is_header;
}

bool gperftools_is_heap(struct text head)
{
    struct text kind;
    head = text_trim_start(head);
    return parse_header(text_take_line(&head), &kind);
}

/* An allocation of `size` bytes was recorded with a chance of 1 - exp(-size / rate). */
static bool scale_up(int64_t *objects, int64_t *bytes, int64_t rate)
{
    if (rate <= 1 || !*objects || !*bytes)
        return true;
    double chance = -expm1(-fabs((double)*bytes / (double)*objects) / (double)rate);
    double all_objects = (double)*objects / chance;
    double all_bytes = (double)*bytes / chance;
    if (fabs(all_objects) >= 0x1p63 || fabs(all_bytes) >= 0x1p63)
        return false;
    *objects = (int64_t)all_objects;
    *bytes = (int64_t)all_bytes;
    return true;
}

/* "0x55843d54e2a9 main.plant+0x19 /opt/demo/main.go:12" */
static uint32_t parse_named_frame(struct stack *stack, struct text line)
{
    struct frame_texts frame = {.kind = FRAME_NATIVE};
    struct text address = text_take_word(&line);
    line = text_trim(line);
    frame.name = line.size ? text_take_until(&line, '\t') : address;
    stack_parse_source(&frame, text_trim(line));
    return counted_frame(stack, frame);
}

/* Takes the comments that name a record's frames, if there are any. */
static uint32_t take_node(struct heap *heap, struct text addresses, struct text *rest)
{
    while (text_starts(*rest, "#\t0x")) {
        stack_add_line(&heap->named, text_trim(text_after(text_take_line(rest), 1)));
        heap->reader->input->line++;
    }
    if (stack_depth(&heap->named))
        return stack_take_node(&heap->named, ROOT_NODE);
    uint32_t node = ROOT_NODE;
    for (struct text word; (word = text_take_last_word(&addresses)).size;) {
        uint64_t address;
        if (!number_parse_hex(word, &address))
            reader_lose(heap->reader, "skipped \"%.*s\", which is no address", TEXT_ARGS(word));
        else if (address)
            node = addresses_descend(heap->addresses, node, address - 1);
    }
    return node;
}

static int read_records(struct heap *heap, struct text rest)
{
    struct reader *reader = heap->reader;
    while (rest.size && !reader->profile->fault.failed) {
        struct text line = text_trim(text_take_line(&rest));
        struct text addresses = line;
        int64_t figures[FIGURES];
        reader->input->line++;
        if (!line.size || line.at[0] == '#')
            continue;
        if (!take_figures(&addresses, figures)) {
            reader_lose(reader, "skipped a line that is no record: \"%.*s\"", TEXT_ARGS(line));
            continue;
        }
        if (!scale_up(&figures[0], &figures[1], heap->rate) ||
            !scale_up(&figures[2], &figures[3], heap->rate))
            return reader_fail(reader, "scaled up by the sampling rate, this overflows 64 bits");
        uint32_t cell = profile_cell(reader->profile, take_node(heap, addresses, &rest), NO_THREAD);
        for (size_t i = 0; i < FIGURES; i++)
            profile_add(reader->profile, cell, heap->metrics[i], figures[i], NO_TIME);
    }
    return 0;
}

int gperftools_read_heap(struct reader *reader)
{
    struct heap heap = {.reader = reader, .named = {.reader = reader, .parse = parse_named_frame}};
    struct text rest = input_peek_all(reader->input);
    struct text line;
    struct text kind;
    do {
        line = text_take_line(&rest);
        reader->input->line++;
    } while (rest.size && !text_trim(line).size);
    if (!parse_header(line, &kind))
        return reader_fail(reader, "this is the header of neither a CPU nor a heap profile");
    profile_add_fact(reader->profile, TEXT("profile"), kind);
    bool is_doubled = text_is(text_take_until(&kind, '/'), "heap");
    if (number_parse_integer(kind, &heap.rate) && is_doubled)
        heap.rate /= 2;
    for (size_t i = 0; i < FIGURES; i++)
        heap.metrics[i] = profile_metric(reader->profile, text_of(metric_names[i]),
                                         i % 2 ? UNIT_BYTES : UNIT_COUNT);
    reader->profile->metric = heap.metrics[1];

    size_t map = text_find(rest, "MAPPED_LIBRARIES:");
    if (map == NOT_FOUND)
        map = text_find(rest, "--- Memory map: ---");
    heap.addresses = addresses_new(reader, text_after(rest, map));
    int status = read_records(&heap, text_head(rest, map));
    addresses_free(heap.addresses);
    stack_release(&heap.named);
    return status;
}
