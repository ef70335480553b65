/* Where samples come from: the threads and events that headers name, each looked up once. */
#ifndef PROF_PERF_SOURCES_H
#define PROF_PERF_SOURCES_H

#include "formats/perf_script/lines.h"
#include "shapes/perf/waits.h"

struct perf_source {
    struct scheduler_task task;
    struct perf_event event;
};

struct perf_sources *perf_sources_new(struct reader *reader);
void perf_sources_free(struct perf_sources *sources);

struct scheduler_task perf_sources_task(struct perf_sources *sources,
                                        const struct perf_header *header);
struct perf_source perf_sources_find(struct perf_sources *sources,
                                     const struct perf_header *header);

/*
 * The quick way for the usual header, which ends with its event and differs from an earlier one
 * only in its time and period. Sets those two and `rest`. NULL for any other line.
 */
const struct perf_source *perf_sources_recall(struct perf_sources *sources, struct text line,
                                              struct perf_header *header);

#endif
