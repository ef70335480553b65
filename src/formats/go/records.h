#ifndef PROF_GO_RECORDS_H
#define PROF_GO_RECORDS_H

#include "reader/reader.h"

bool go_is_records_header(struct text line);

/* Whether some header is followed by what belongs there. */
bool go_has_records(struct text lines);

/* The next line is a header. */
int go_read_records(struct reader *reader);

#endif
