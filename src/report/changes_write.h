/* The changes as a table, Markdown or JSON. Failing rows are never cut by the limit. */
#ifndef PROF_CHANGES_WRITE_H
#define PROF_CHANGES_WRITE_H

#include "report/changes.h"

void changes_write(struct buffer *out, struct changes *changes, const struct report_rows *rows,
                   const struct report_style *style);

#endif
