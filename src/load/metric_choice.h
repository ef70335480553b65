/* Which of a profile's metrics is shown. */
#ifndef PROF_METRIC_CHOICE_H
#define PROF_METRIC_CHOICE_H

#include "reader/reader.h"

/*
 * For an input that has just been read: --metric, or else its default. An input without samples
 * gets no metric. Beside other inputs, one without a unit may lack the metric that was asked for.
 */
int metric_choose(struct reader *reader, bool has_other_inputs);

/* Lets a default that is zero throughout give way to a metric with data, if there is one. */
void metric_give_way(struct profile *profile, struct warnings *warnings);

#endif
