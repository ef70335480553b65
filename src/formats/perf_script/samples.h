/* Gathers one sample at a time, from its header to the end of its call chain, and adds it. */
#ifndef PROF_PERF_SAMPLES_H
#define PROF_PERF_SAMPLES_H

#include "formats/perf_script/sources.h"

struct perf_samples *perf_samples_new(struct reader *reader, struct perf_waits *waits);
void perf_samples_free(struct perf_samples *samples);

/* Starts a sample. If its whole call chain is next in the input, also reads that and ends it. */
void perf_samples_open(struct perf_samples *samples, const struct perf_source *source,
                       const struct perf_header *header);

/* Starts a sample that has no header, with the first line of its call chain. */
void perf_samples_open_at_entry(struct perf_samples *samples, const struct perf_source *source,
                                struct text line);

bool perf_samples_is_open(const struct perf_samples *samples);

/* Lines of the open sample's call chain. */
void perf_samples_add_entry(struct perf_samples *samples, struct text line);
void perf_samples_add_source_line(struct perf_samples *samples, struct text line);

/* Ends the open sample, if there is one. */
void perf_samples_close(struct perf_samples *samples);

/* The same where the input ends. Warns if the call chain seems to stop short of its end. */
void perf_samples_close_last(struct perf_samples *samples);

/* Samples reach the profile and the waits in batches: this hands over those that have ended. */
void perf_samples_flush(struct perf_samples *samples);

#endif
