#include "formats/perf_script/probe.h"

#include "formats/perf_script/lines.h"

#define ENOUGH_LINES 200

/* -F ip,sym prints little that is perf's own, so every line must be exactly as perf spaces it. */
static bool is_without_headers(struct text lines)
{
    size_t named = 0;
    for (size_t i = 0; lines.size && i < ENOUGH_LINES; i++) {
        struct text line = text_take_line(&lines);
        struct perf_header header = {.rest = line};
        struct perf_entry entry;
        if (perf_starts_with_entry(line) ||
            (text_first(line) != '\t' && perf_parse_flat_sample(line, &header)))
            named += perf_parse_entry(header.rest, &entry) && entry.symbol.size &&
                     !is_digit(entry.symbol.at[0]);
        else if (text_trim(line).size && line.at[0] != '#' && !(named && perf_is_source_line(line)))
            return false;
    }
    return named > 0;
}

/*
 * A row of a report, "12 ms: parse (3 times)", passes for a header and for an entry too. So may a
 * tracepoint's line, but that has a time or an event such as "probe:read".
 */
static bool starts_with_chain(struct text lines)
{
    struct text line = text_take_line(&lines);
    struct perf_header header;
    struct perf_entry entry;
    if (!perf_parse_entry(line, &entry) || (!entry.module.size && text_first(line) != '\t'))
        return false;
    return !perf_is_header(line, &header) || header.time_ns != NO_TIME ||
           text_contains(header.event, ":");
}

enum bid perf_bid(const struct probe *probe)
{
    size_t known = 0;
    size_t strays = 0;
    bool has_sample = false;
    for (struct text rest = probe->lines; rest.size && known + strays < ENOUGH_LINES;) {
        struct text line = text_take_line(&rest);
        struct perf_header header;
        struct perf_entry entry;
        if (perf_is_header(line, &header)) {
            has_sample |=
                starts_with_chain(rest) || text_starts(text_trim(header.rest), "PERF_RECORD_") ||
                perf_take_sampled_entry(&header.rest).size ||
                (header.time_ns != NO_TIME && header.event.size && header.tid != UNKNOWN_PID);
            known++;
        } else if (line.size && !strchr("#\t", line.at[0]) && perf_starts_with_entry(rest)) {
            has_sample = true;
        } else if (perf_parse_entry(line, &entry) || perf_is_source_line(line) ||
                   perf_is_trailer(line)) {
            known++;
        } else if (text_trim(line).size && line.at[0] != '#') {
            strays++;
        }
    }
    if (has_sample && known >= strays)
        return BID_STRONG;
    return is_without_headers(probe->lines) ? BID_LIKELY : BID_NONE;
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
