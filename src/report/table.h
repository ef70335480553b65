/* Rows of text, lined up for a terminal or written as Markdown. All zeros is an empty table. */
#ifndef PROF_TABLE_H
#define PROF_TABLE_H

#include "base/buffer.h"

enum report_form {
    FORM_TABLE,
    FORM_MARKDOWN,
    FORM_JSON,
};

struct report_style {
    enum report_form form;
    size_t width, height; /* of the terminal, or 0 for no limit */
    bool has_colour;
};

/* Which rows a report shows. */
struct report_rows {
    const char *sort; /* "self", "total", "calls" or "name" */
    size_t limit;
};

enum tone {
    TONE_PLAIN,
    TONE_FAINT,
    TONE_STRONG,
    TONE_WORSE,
    TONE_BETTER,
};

enum column_type {
    COLUMN_NUMBER, /* lined up on the right */
    COLUMN_TEXT,   /* in the last column, cut in its middle to the width of the terminal */
    COLUMN_CODE,   /* likewise, but cut at its end, and with its blanks kept in Markdown */
    COLUMN_NAME,   /* likewise, but shortened as a function's name is */
};

struct column {
    const char *heading; /* with "" in the first column, a terminal shows no headings */
    enum column_type type;
};

struct table_cell {
    size_t start;
    enum tone tone;
    size_t indent_size; /* of a name: so many bytes before it are never shortened */
};

struct table {
    ARRAY(struct column) columns;
    ARRAY(struct table_cell) cells; /* row by row */
    struct buffer texts;
};

void table_add_column(struct table *table, const char *heading, enum column_type type);

/* Starts the next cell, and returns the buffer to which the caller appends its text. */
struct buffer *table_add_cell(struct table *table, enum tone tone);

/* Says that the text of the last cell, so far, is the indent of the name that follows. */
void table_end_indent(struct table *table);

/* Writes the table, and releases it. */
void table_write(struct table *table, struct buffer *out, const struct report_style *style);

/* A line above or below a table, wrapped to the terminal. It may hold users' text. */
void report_line(struct buffer *out, const struct report_style *style, enum tone tone,
                 struct text text);

/* Appends "12.5%", or "-" if there is no whole. */
void report_share(struct buffer *out, double part, double whole);

#endif
