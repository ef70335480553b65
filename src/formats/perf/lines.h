/* The lines of `perf script` text, in which almost every field may be absent. */
#ifndef PROF_PERF_LINES_H
#define PROF_PERF_LINES_H

#include "formats/perf/names.h"

/* COMMAND PID/TID [CPU] TIME: PERIOD EVENT: REST */
struct perf_header {
    struct text command;
    int64_t pid, tid; /* or UNKNOWN_PID; a lone number is the thread's */
    int64_t time_ns;  /* or NO_TIME */
    int64_t period;   /* or -1 */
    struct text event;
    struct text rest; /* a tracepoint's arguments, the sampled function, or a PERF_RECORD_ */
};

/* A header with a time or an event, which other text is not mistaken for. */
bool perf_parse_header(struct text line, struct perf_header *header);

/* A header with neither, which any line is: only the call chain below it shows it to be one. */
void perf_parse_bare_header(struct text line, struct perf_header *header);

/* ADDRESS SYMBOL+OFFSET (MODULE) */
bool perf_parse_entry(struct text line, struct perf_entry *entry);

/* Takes the sampled function off the end of a header's rest, if it is there. */
struct text perf_take_sampled_entry(struct text *rest);

/* Whether a line below an entry is that entry's source line. */
bool perf_is_source_line(struct text line);

#endif
