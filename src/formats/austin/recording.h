/* What Austin's text and its binary form, MOJO, have in common. */
#ifndef PROF_AUSTIN_RECORDING_H
#define PROF_AUSTIN_RECORDING_H

#include "reader/reader.h"

enum austin_mode {
    AUSTIN_WALL,
    AUSTIN_CPU,
    AUSTIN_MEMORY,
    AUSTIN_FULL, /* wall time, whether the thread was idle, and memory */
};

/* Starts as {.reader = reader}. */
struct recording {
    struct reader *reader;
    enum austin_mode mode;
    bool has_metrics, has_end;
    uint32_t time, cpu, off_cpu, grown, shrunk, samples;
};

struct austin_sample {
    uint32_t node, thread;
    int64_t time_us, memory_bytes; /* since the sample before */
    bool is_idle;
};

int recording_add_setting(struct recording *recording, struct text key, struct text value);
int recording_add_sample(struct recording *recording, struct austin_sample sample);

/* Stand-ins for a stack that Austin could not read, and for the collector at work. */
uint32_t recording_invalid_frame(struct recording *recording);
uint32_t recording_collector_frame(struct recording *recording);

uint32_t recording_kernel_frame(struct recording *recording, struct text name);

/* `is_cut` says that the input ended within a sample. */
void recording_finish(struct recording *recording, bool is_cut);

#endif
