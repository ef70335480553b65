/* prof counts time in nanoseconds. */
#ifndef PROF_TIME_UNITS_H
#define PROF_TIME_UNITS_H

#include <stdint.h>

#define SECOND_NS INT64_C(1000000000)

/* The shift with which number_parse_decimal makes nanoseconds of each unit. */
#define SECOND_DECIMALS 9
#define MILLISECOND_DECIMALS 6
#define MICROSECOND_DECIMALS 3

#endif
