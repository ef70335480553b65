/*
 * Tracks, threads and processes. All three are tracks here: a described track's parent is its
 * thread, its process or another described track, and a thread's parent is its process.
 */
#ifndef PROF_PERFETTO_DESCRIPTORS_H
#define PROF_PERFETTO_DESCRIPTORS_H

#include "formats/perfetto/trace.h"

uint32_t perfetto_track(struct perfetto *trace, uint64_t uuid);
uint32_t perfetto_thread(struct perfetto *trace, int64_t pid, int64_t tid);

/* The track of events that name none. */
uint32_t perfetto_default_track(struct perfetto *trace);

void perfetto_describe_track(struct perfetto *trace, struct text descriptor);
void perfetto_describe_sequence(struct perfetto *trace, struct text thread_descriptor);
uint32_t perfetto_describe_process(struct perfetto *trace, struct text descriptor);
void perfetto_describe_processes(struct perfetto *trace, struct text process_tree);

/* Gives each track the ids and names of its thread and process. */
void perfetto_finish_tracks(struct perfetto *trace);

#endif
