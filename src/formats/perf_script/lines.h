/* The lines of `perf script` text, in which almost every field may be absent. */
#ifndef PROF_PERF_LINES_H
#define PROF_PERF_LINES_H

#include "shapes/perf/names.h"

/* COMMAND PID/TID [CPU] TIME: PERIOD EVENT: REST */
struct perf_header {
    struct text command;
    int64_t pid, tid; /* or UNKNOWN_PID; a lone number is the thread's */
    int64_t cpu;      /* or -1 */
    int64_t time_ns;  /* or NO_TIME */
    int64_t period;   /* or -1 */
    struct text event;
    struct text rest; /* a tracepoint's arguments, the sampled function, or a PERF_RECORD_ */
};

/* A header with a time or an event, which other text is not mistaken for. */
bool perf_parse_header(struct text line, struct perf_header *header);

/* The same, unless the line is a comment or starts like an entry. */
bool perf_is_header(struct text line, struct perf_header *header);

/*
 * Reads only what differs between a thread's headers, the time and the period, and digests the
 * rest. False if the line has no time.
 */
bool perf_skim_header(struct text line, struct perf_header *header, struct digest *digest);

/* A header with no time and no event, which any line is: only the call chain below it shows it to
 * be one. */
void perf_parse_bare_header(struct text line, struct perf_header *header);

/* A sample without call graph, time or module, which only its padded address shows to be one. */
bool perf_parse_flat_sample(struct text line, struct perf_header *header);

/* With a tab and an address in 16 columns, exactly as perf prints it. */
bool perf_starts_with_entry(struct text text);

/* ADDRESS SYMBOL+OFFSET (MODULE) */
bool perf_parse_entry(struct text line, struct perf_entry *entry);

/* Takes the sampled function off the end of a header's rest, if it is there. */
struct text perf_take_sampled_entry(struct text *rest);

/* Whether a line below an entry is that entry's source line. */
bool perf_is_source_line(struct text line);

/* Branch records, registers and instructions follow a call chain in the place of its blank line. */
bool perf_is_trailer(struct text line);

/* Whether a line that lacks its line break can still be seen to be complete. */
bool perf_is_whole_line(struct text line);

#endif
