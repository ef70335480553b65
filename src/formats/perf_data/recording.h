/* The recorded machine, as the kernel's records change it one after another. */
#ifndef PROF_PERF_DATA_RECORDING_H
#define PROF_PERF_DATA_RECORDING_H

#include "formats/perf_data/backlog.h"

struct perf_recording {
    struct reader *reader;
    struct header header;
    struct tasks tasks;
    struct spaces spaces;
    uint32_t kernel_space;
    struct map pids_with_carried_code; /* a set */
    struct modules modules;
    struct backlog *backlog;
    uint64_t sample_count;
    uint64_t lost_records, lost_samples;
};

/* It must not move afterwards. */
void perf_recording_init(struct perf_recording *recording, struct reader *reader);
void perf_recording_release(struct perf_recording *recording);

/* A record_handler, whose context is the recording. */
void perf_recording_add(void *context, const struct record *record, struct stamp stamp);

/* Completes the profile. Lasting records must still be there. */
int perf_recording_finish(struct perf_recording *recording);

#endif
