#ifndef PROF_STATISTICS_H
#define PROF_STATISTICS_H

#include <stddef.h>

/* The size that a standard normal number exceeds, in either direction, with that chance. */
double statistics_normal_limit(double chance);

/* The same for Student's t with so many degrees of freedom, 1 or more. */
double statistics_student_limit(double chance, size_t freedom);

/* The mean and the spread of numbers that come one at a time. All zeros is none yet. */
struct spread {
    double count, mean;
    double squares; /* the sum of the squared distances from the mean */
};

static inline void spread_add(struct spread *spread, double value)
{
    double distance = value - spread->mean;
    spread->mean += distance / ++spread->count;
    spread->squares += distance * (value - spread->mean);
}

/* Sorts the values, of which there is at least one. */
double statistics_median(double *values, size_t count);

#endif
