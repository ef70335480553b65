/* From a thread's tables of samples and allocations to weights. */
#ifndef PROF_FIREFOX_SAMPLES_H
#define PROF_FIREFOX_SAMPLES_H

#include "formats/firefox/process.h"

/* Sets `has_busy_sample` and `has_sleeping_sample`, if the thread has such samples. */
void firefox_survey_cpu(struct firefox_process *process, const struct firefox_thread *thread);

int firefox_add_thread(struct reader *reader, struct firefox_process *process,
                       struct firefox_thread *thread);

/* Once every thread has been added. */
void firefox_finish_metrics(struct profile *profile);

#endif
