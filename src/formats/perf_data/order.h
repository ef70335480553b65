/* Puts records in time order, so that a sample meets the mappings and the name of its own time. */
#ifndef PROF_PERF_DATA_ORDER_H
#define PROF_PERF_DATA_ORDER_H

#include "formats/perf_data/container.h"

typedef void record_handler(void *context, const struct record *record, struct stamp stamp);

/* Hands each of the kernel's records to `handle`, holding two of perf's rounds at most. */
void order_records(struct container *container, record_handler *handle, void *context);

#endif
