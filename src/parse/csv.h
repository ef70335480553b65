/*
 * Splits comma-separated values (RFC 4180), or values with any other separator, into records.
 * Blanks may stand before an opening quote, as VTune indents its names; they stay in the field.
 */
#ifndef PROF_CSV_H
#define PROF_CSV_H

#include "base/arena.h"
#include "base/buffer.h"

struct csv {
    struct text rest;
    char separator;
    uint64_t line;             /* where the current record starts, from 1 */
    uint64_t lines_taken;      /* line breaks before `rest` */
    bool has_open_quote;       /* the text ended inside the current record's last field */
    ARRAY(struct text) fields; /* valid until the next record */
    struct arena unquoted;
    struct buffer scratch;
};

/* Starts, or starts again, on a text that the caller holds. A new csv is all zeros. */
void csv_start(struct csv *csv, struct text text, char separator);

/* Moves to the next record that is not blank. False at the end. */
bool csv_next(struct csv *csv);

/* Empty if the record has no such field. */
static inline struct text csv_field(const struct csv *csv, size_t column)
{
    return column < csv->fields.count ? csv->fields.at[column] : (struct text){0};
}

/* As text_take_line, but a lone CR ends a line too, as in what Excel saves on a Mac. */
struct text csv_take_line(struct text *rest);

void csv_release(struct csv *csv);

#endif
