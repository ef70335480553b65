/* Samples that a format of events has joined into stretches of time. */
#ifndef PROF_STRETCHES_H
#define PROF_STRETCHES_H

#include "model/profile.h"

/*
 * Events show a run of equal samples as one stretch, but a range of time takes a sample whole or
 * not at all. So this cuts the stretches of a sampled metric back into samples of the mean length.
 */
void stretches_split(struct profile *profile, uint32_t metric);

#endif
