/* What gperftools' CPU and heap profilers write, and Go's did before it had pprof's format. */
#include "formats/gperftools/gperftools.h"

#include "formats/format.h"

#define LONGEST_HEADER 256

static int read_gperftools(struct reader *reader)
{
    struct text head = input_peek(reader->input, LONGEST_HEADER);
    reader->profile->is_order_lost = true;
    return gperftools_is_cpu(head) ? gperftools_read_cpu(reader)
                                   : reader_read_whole_lines(reader, gperftools_read_heap);
}

static enum bid bid_gperftools(const struct probe *probe)
{
    return gperftools_is_cpu(probe->head) || gperftools_is_heap(probe->head) ? BID_CERTAIN
                                                                             : BID_NONE;
}

const struct format gperftools_format = {
    .name = "gperftools",
    .summary = "gperftools' CPU and heap profiles",
    .bid = bid_gperftools,
    .read = read_gperftools,
};
