/* Stack samples: traced_perf's, Chrome's, the general StackSample, and heapprofd's dumps. */
#ifndef PROF_PERFETTO_SAMPLES_H
#define PROF_PERFETTO_SAMPLES_H

#include "formats/perfetto/trace.h"

struct counter perfetto_read_timebase(struct perfetto *trace, struct text timebase);
struct counter perfetto_read_counter(struct perfetto *trace, struct text descriptor);
void perfetto_add_perf_sample(struct perfetto *trace, struct text sample);
void perfetto_add_stack_sample(struct perfetto *trace, struct text sample);
void perfetto_add_streamed_samples(struct perfetto *trace, struct text samples);
void perfetto_add_heap_dumps(struct perfetto *trace, struct text profile);
void perfetto_finish_samples(struct perfetto *trace);

#endif
