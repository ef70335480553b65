/* Builds a profile from an indented tree, given a row at a time from the top of the page down. */
#ifndef PROF_OUTLINE_H
#define PROF_OUTLINE_H

#include "reader/reader.h"

#define OUTLINE_MAX_COLUMNS 8

enum outline_weighing {
    OUTLINE_SELF,
    OUTLINE_INCLUSIVE, /* a row keeps what its children leave */
    OUTLINE_ROUNDED,   /* inclusive, but children may add up to more than their parent */
};

struct outline_row {
    size_t depth;    /* from 0 */
    uint32_t frame;  /* NO_ID for a heading, such as a thread or a total */
    uint32_t thread; /* NO_THREAD for its parent's */
    int64_t weights[OUTLINE_MAX_COLUMNS];
};

struct outline_column {
    uint32_t metric;
    enum outline_weighing weighing;
};

struct outline_open_row {
    struct outline_row row; /* less what its children have taken so far */
    uint32_t node;
};

/* Starts as {.reader = reader}. The columns and the direction may change while no row is open. */
struct outline {
    struct reader *reader;
    bool is_inverted; /* a row's children are its callers */
    struct outline_column columns[OUTLINE_MAX_COLUMNS];
    size_t column_count;
    ARRAY(struct outline_open_row) open;
};

/* Returns the column's place in a row's weights. */
size_t outline_add_column(struct outline *outline, uint32_t metric, enum outline_weighing weighing);

/* Fails if the row is more than one level below the last. */
int outline_add(struct outline *outline, struct outline_row row);

/* Weighs the rows that are open at that depth or below it; 0 ends the tree. */
void outline_close(struct outline *outline, size_t depth);

/* Ends the tree first. */
void outline_release(struct outline *outline);

/* How many spaces start the text. */
size_t outline_indentation(struct text line);

#endif
