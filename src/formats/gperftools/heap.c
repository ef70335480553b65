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
#include "formats/gperftools/gperftools.h"
#include "shapes/addresses.h"
#include "shapes/go_frames.h"
#include "shapes/heap_sampling.h"

struct heap {
    struct reader *reader;
    struct addresses *addresses;
    struct stack named;
    struct heap_sampling sampling;
};

/* Takes "1: 4096 [1: 4096] @" off a line. */
static bool take_figures(struct text *line, int64_t *figures)
{
    return heap_take_figures(line, figures) && text_is(text_take_word(line), "@");
}

static bool parse_header(struct text line, struct text *kind)
{
    int64_t figures[HEAP_FIGURES];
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

/* Takes the comments that name a record's frames, if there are any. */
static uint32_t take_node(struct heap *heap, struct text addresses, struct text *rest)
{
    for (struct text after = *rest, line; go_is_frame_comment(line = text_take_line(&after));
         *rest = after) {
        stack_add_line(&heap->named, text_trim(line));
        heap->reader->input->line++;
    }
    return stack_depth(&heap->named) ? stack_take_node(&heap->named, ROOT_NODE)
                                     : addresses_parse_stack(heap->addresses, addresses);
}

static int read_records(struct heap *heap, struct text rest)
{
    struct reader *reader = heap->reader;
    while (rest.size && !reader->profile->fault.failed) {
        struct text line = text_trim(text_take_line(&rest));
        struct text addresses = line;
        int64_t figures[HEAP_FIGURES];
        reader->input->line++;
        if (!line.size || line.at[0] == '#')
            continue;
        if (!take_figures(&addresses, figures)) {
            reader_lose(reader, "skipped a line that is no record: \"%.*s\"", TEXT_ARGS(line));
            continue;
        }
        uint32_t cell = profile_cell(reader->profile, take_node(heap, addresses, &rest), NO_THREAD);
        if (heap_sampling_scale(&heap->sampling, figures) != 0)
            return -1;
        heap_sampling_add(&heap->sampling, cell, figures);
    }
    return 0;
}

/* `kind` is the end of the header: "heapprofile", "heap_v2/524288" or, from Go, "heap/1048576". */
static int64_t parse_rate(struct reader *reader, struct text kind)
{
    struct text name = text_take_until(&kind, '/');
    int64_t rate;
    int64_t version;
    if (!number_parse_integer(kind, &rate))
        return 0;
    if (text_is(name, "heap"))
        return rate / 2;
    if (text_drop_prefix(&name, "heap_v") && number_parse_integer(name, &version))
        reader_check_version(reader, "heap profile", version, 2);
    return rate;
}

int gperftools_read_heap(struct reader *reader)
{
    struct heap heap = {.reader = reader, .named = {.reader = reader, .parse = go_parse_comment}};
    struct text rest = input_peek_all_lines(reader->input);
    struct text line;
    struct text kind;
    do {
        line = text_take_line(&rest);
        reader->input->line++;
    } while (rest.size && !text_trim(line).size);
    if (!parse_header(line, &kind))
        return reader_fail(reader, "this is the header of neither a CPU nor a heap profile");
    profile_add_fact(reader->profile, TEXT("profile"), kind);
    heap_sampling_init(&heap.sampling, reader, parse_rate(reader, kind));

    size_t map = text_find(rest, "MAPPED_LIBRARIES:");
    if (map == NOT_FOUND)
        map = text_find(rest, "--- Memory map: ---");
    heap.addresses = addresses_new(reader, text_after(rest, map));
    int status = read_records(&heap, text_head(rest, map));
    /* Early versions of Go wrote no trailer, and no comments at all. */
    bool is_early_go = text_starts(kind, "heap/") && !text_contains(rest, "\n#");
    if (map == NOT_FOUND && !is_early_go && !text_contains(rest, "# runtime.MemStats"))
        reader_lose(reader, "the profile is cut short: it ends with neither a memory map nor Go's "
                            "memory statistics");
    addresses_free(heap.addresses);
    stack_release(&heap.named);
    return status;
}
