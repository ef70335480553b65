#include "formats/perf_script/probe.h"

#include "formats/perf_script/lines.h"

enum bid perf_bid(const struct probe *probe)
{
    enum {
        ENOUGH_LINES = 200
    };
    size_t known = 0;
    size_t strays = 0;
    bool has_sample = false;
    for (struct text rest = probe->lines; rest.size && known + strays < ENOUGH_LINES;) {
        struct text line = text_take_line(&rest);
        struct text ahead = rest;
        struct perf_header header;
        struct perf_entry entry;
        bool has_chain = perf_parse_entry(text_take_line(&ahead), &entry) &&
                         (entry.module.size || text_first(rest) == '\t');
        if (perf_is_header(line, &header)) {
            has_sample |=
                has_chain || text_starts(text_trim(header.rest), "PERF_RECORD_") ||
                perf_take_sampled_entry(&header.rest).size ||
                (header.time_ns != NO_TIME && header.event.size && header.tid != UNKNOWN_PID);
            known++;
        } else if (line.size && !strchr("#\t", line.at[0]) && perf_starts_with_entry(rest)) {
            has_sample = true;
        } else if (perf_parse_entry(line, &entry) || perf_is_source_line(line)) {
            known++;
        } else if (text_trim(line).size && line.at[0] != '#') {
            strays++;
        }
    }
    return has_sample && known >= strays ? BID_STRONG : BID_NONE;
}

size_t perf_find_sample_start(struct text bytes)
{
    struct perf_header header;
    struct text rest = bytes;
    text_take_line(&rest);
    for (bool may_start = false; rest.size;) {
        size_t start = bytes.size - rest.size;
        struct text line = text_take_line(&rest);
        bool starts = rest.size && perf_is_header(line, &header);
        if (starts && may_start)
            return start;
        may_start = starts || !line.size;
    }
    return NOT_FOUND;
}
