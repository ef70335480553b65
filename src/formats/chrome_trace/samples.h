/* A trace's samples that point into stackFrames, or spell their stacks out. */
#ifndef PROF_CHROME_SAMPLES_H
#define PROF_CHROME_SAMPLES_H

#include "formats/chrome_trace/trace.h"

/* The link of an id in stackFrames. */
uint32_t chrome_find_stack_frame(struct chrome_trace *trace, struct text id);
void chrome_add_stack_frame(struct chrome_trace *trace, const struct json *frame);

/* The event at hand as a sample. False if it is none. */
bool chrome_add_sample(struct chrome_trace *trace);

void chrome_finish_samples(struct chrome_trace *trace);
void chrome_release_samples(struct chrome_trace *trace);

#endif
