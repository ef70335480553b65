/*
 * A table with a header, as a profiler exports it or a spreadsheet in any locale saves it again:
 * with commas, semicolons, tabs or bars, and with either decimal mark. The table is held whole,
 * since its last number may be the one that tells how to read its first.
 */
#ifndef PROF_SHEET_H
#define PROF_SHEET_H

#include "parse/csv.h"
#include "reader/probe.h"
#include "reader/reader.h"

struct sheet {
    struct reader *reader;
    struct csv header, row;
    size_t least_fields; /* that a row needs, to hold every column that was asked for */
    char decimal_mark;   /* or NUL while no number has shown it */
    bool lacks_last_break;
    struct buffer number;
};

/* Whether a header is the format's. Its fields are trimmed. */
typedef bool sheet_test(const struct csv *header);

/* The first column with this name, in any case, or NOT_FOUND. A last "*" matches anything. */
size_t sheet_find(const struct csv *header, const char *name);

/* Strong if one of the first rows is such a header. */
enum bid sheet_bid(const struct probe *probe, sheet_test *is_header);

/* `wanted` describes the header, for the message when there is none. Release it either way. */
int sheet_open(struct sheet *sheet, struct reader *reader, sheet_test *is_header,
               const char *wanted);
void sheet_release(struct sheet *sheet);

/*
 * Declares a column of numbers, which may be NOT_FOUND, and learns the decimal mark from it. Do so
 * for each before reading any. It rewinds the sheet.
 */
void sheet_study(struct sheet *sheet, size_t column, bool is_whole);

/* Goes back to before the first row. */
void sheet_rewind(struct sheet *sheet);

/* False at the end, and after failing on a row that is cut short. */
bool sheet_next(struct sheet *sheet);

/* Trimmed, and empty for NOT_FOUND. */
struct text sheet_text(const struct sheet *sheet, size_t column);

/*
 * The number that starts a cell, as number.h reads it and until the next call, and the word after
 * it. An empty cell or a dash is "0". Fails on all else, and where the decimal mark is in doubt.
 */
int sheet_number(struct sheet *sheet, size_t column, struct text *number, struct text *unit);

/* A cell times ten to the `shift`. Only a percent sign may follow the number. */
int sheet_decimal(struct sheet *sheet, size_t column, int shift, int64_t *value);

/* A whole number that is not negative. */
int sheet_count(struct sheet *sheet, size_t column, int64_t *value);

/* Fails, saying that the cell is not what is `wanted`. */
int sheet_refuse(struct sheet *sheet, size_t column, const char *wanted);

#endif
