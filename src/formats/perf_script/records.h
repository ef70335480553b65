/* The PERF_RECORD_ lines that perf script's --show-*-events options print between samples. */
#ifndef PROF_PERF_SCRIPT_RECORDS_H
#define PROF_PERF_SCRIPT_RECORDS_H

#include "formats/perf_script/sources.h"

/* `header->rest` is the record. */
void perf_read_record(struct reader *reader, struct perf_sources *sources, struct perf_waits *waits,
                      const struct perf_header *header);

#endif
