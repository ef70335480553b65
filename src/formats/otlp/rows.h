/* A profile's weights in the order that OTLP nests them: by process, then metric, then cell. */
#ifndef PROF_OTLP_ROWS_H
#define PROF_OTLP_ROWS_H

#include "formats/format.h"

struct weight_row {
    uint32_t process; /* counts up from 0 */
    uint32_t column;  /* a place in `metrics` */
    uint32_t cell;
    int64_t value, time_ns; /* or NO_TIME */
};

struct weight_rows {
    ARRAY(struct weight_row) list;
    ARRAY(uint32_t) metrics; /* those that are written, the chosen one first */
};

/* Fails if the chosen metric has fractions. The caller releases the rows even then. */
int weight_rows_init(struct weight_rows *rows, struct writer *writer);
void weight_rows_release(struct weight_rows *rows);

#endif
