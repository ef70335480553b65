/*
 * What a Go program prints about itself as text: the goroutines of a panic, of SIGQUIT and of
 * /debug/pprof/goroutine?debug=2, and runtime/pprof's profiles with debug=1. Both are often found
 * in a log, among other lines.
 */
#include "formats/format.h"
#include "formats/go/records.h"
#include "formats/go/traceback.h"

#define LONGEST_RECORDS_HEADER 1024

static enum bid bid_go(const struct probe *probe)
{
    return go_has_records(probe->lines) || go_has_traceback(probe->lines) ? BID_STRONG : BID_NONE;
}

static bool is_before_records(struct input *input)
{
    struct text head = text_head(input_peek(input, LONGEST_RECORDS_HEADER), LONGEST_RECORDS_HEADER);
    return go_is_records_header(text_take_line(&head));
}

/* The first header decides. A pasted panic may well lack its last line break. */
static int read_go(struct reader *reader)
{
    reader->profile->is_order_lost = true;
    for (struct text line; !is_before_records(reader->input);) {
        if (!input_line(reader->input, &line))
            return reader_fail(reader,
                               "there is neither a goroutine nor a profile that Go printed");
        if (go_is_goroutine_header(line))
            return go_read_traceback(reader, line);
        go_note_cause(reader->profile, line);
    }
    return reader_read_whole_lines(reader, go_read_records);
}

const struct format go_format = {
    .name = "go",
    .summary = "Go's goroutine dumps and panics, and its block and mutex profiles as text",
    .bid = bid_go,
    .read = read_go,
};
