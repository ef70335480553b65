#ifndef PROF_SPEEDSCOPE_RUNS_H
#define PROF_SPEEDSCOPE_RUNS_H

#include "model/profile.h"

/*
 * Events show a run of equal samples as one stretch, but a range of time takes a sample whole or
 * not at all. So this cuts the stretches of a sampled metric back into samples of the mean length.
 */
void speedscope_split_runs(struct profile *profile, uint32_t metric);

#endif
