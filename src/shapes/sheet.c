#include "shapes/sheet.h"

#include "base/number.h"
#include "parse/numeral.h"

#include <strings.h>

/* Titles, and a profiler's progress messages, may stand above the header. */
#define MOST_BYTES_TO_HEADER ((size_t)32 << 10)

size_t sheet_find(const struct csv *header, const char *name)
{
    struct text wanted = text_of(name);
    bool is_prefix = text_drop_suffix(&wanted, "*");
    for (size_t i = 0; i < header->fields.count; i++) {
        struct text field = text_head(header->fields.at[i], is_prefix ? wanted.size : SIZE_MAX);
        if (field.size == wanted.size && strncasecmp(field.at, wanted.at, wanted.size) == 0)
            return i;
    }
    return NOT_FOUND;
}

/* Each line is tried alone, so that a stray quote in a title does not swallow the header. */
static bool find_header(struct csv *header, struct text text, sheet_test *is_header)
{
    struct text rest = text;
    for (uint64_t line = 1; rest.size && text.size - rest.size < MOST_BYTES_TO_HEADER; line++) {
        struct text candidate = text_head(csv_take_line(&rest), MOST_BYTES_TO_HEADER);
        for (const char *separator = ",;\t|"; *separator; separator++) {
            csv_start(header, candidate, *separator);
            if (text_find_byte(candidate, *separator) == NOT_FOUND || !csv_next(header))
                continue;
            for (size_t i = 0; i < header->fields.count; i++)
                header->fields.at[i] = text_trim(header->fields.at[i]);
            if (is_header(header)) {
                header->rest = rest;
                header->lines_taken = line;
                return true;
            }
        }
    }
    return false;
}

enum bid sheet_bid(const struct probe *probe, sheet_test *is_header)
{
    struct csv header = {0};
    bool found = find_header(&header, probe->head, is_header);
    csv_release(&header);
    return found ? BID_STRONG : BID_NONE;
}

int sheet_open(struct sheet *sheet, struct reader *reader, sheet_test *is_header,
               const char *wanted)
{
    *sheet = (struct sheet){.reader = reader};
    if (!find_header(&sheet->header, input_peek_all_lines(reader->input), is_header))
        return reader_fail(reader, "there is no header with %s", wanted);
    char last = text_last(sheet->header.rest);
    sheet->lacks_last_break = last != '\n' && last != '\r';
    sheet->header.lines_taken += reader->input->line;
    sheet_rewind(sheet);
    return 0;
}

void sheet_release(struct sheet *sheet)
{
    csv_release(&sheet->header);
    csv_release(&sheet->row);
    buffer_release(&sheet->number);
}

void sheet_rewind(struct sheet *sheet)
{
    csv_start(&sheet->row, sheet->header.rest, sheet->header.separator);
    sheet->reader->input->line = sheet->row.lines_taken = sheet->header.lines_taken;
}

struct text sheet_text(const struct sheet *sheet, size_t column)
{
    return text_trim(csv_field(&sheet->row, column));
}

static bool respell(struct sheet *sheet, struct text numeral, char decimal_mark)
{
    sheet->number.size = 0;
    return numeral_respell(&sheet->number, numeral, decimal_mark);
}

static bool fits(struct sheet *sheet, struct text numeral, char decimal_mark, bool is_whole)
{
    return respell(sheet, numeral, decimal_mark) &&
           (!is_whole || number_decimals(buffer_text(&sheet->number)) == 0);
}

void sheet_study(struct sheet *sheet, size_t column, bool is_whole)
{
    if (column == NOT_FOUND)
        return;
    sheet->least_fields = MAX(sheet->least_fields, column + 1);
    while (!sheet->decimal_mark && csv_next(&sheet->row)) {
        struct text cell = sheet_text(sheet, column);
        struct text numeral = numeral_take(&cell);
        bool fits_point = fits(sheet, numeral, '.', is_whole);
        if (fits_point != fits(sheet, numeral, ',', is_whole))
            sheet->decimal_mark = fits_point ? '.' : ',';
    }
    sheet_rewind(sheet);
}

/* Exports that were joined repeat it. */
static bool repeats_header(const struct sheet *sheet)
{
    for (size_t i = 0; i < sheet->header.fields.count; i++)
        if (!text_equal(sheet_text(sheet, i), sheet->header.fields.at[i]))
            return false;
    return true;
}

/* Once, though the rows may be walked several times. */
static void tell_of_cut(struct sheet *sheet)
{
    reader_lose(sheet->reader, "the last row stops before its last column: the table is cut short");
    sheet->lacks_last_break = false;
}

bool sheet_next(struct sheet *sheet)
{
    struct reader *reader = sheet->reader;
    do {
        if (reader->profile->fault.failed || !csv_next(&sheet->row))
            return false;
    } while (repeats_header(sheet));
    reader->input->line = sheet->row.line;
    if (sheet->row.has_open_quote)
        reader_fail(reader, "a quote in this row is never closed; is the file cut short?");
    else if (sheet->row.fields.count < sheet->least_fields)
        reader_fail(reader, "the row \"%.*s\" has %zu of the header's %zu columns",
                    TEXT_ARGS(sheet_text(sheet, 0)), sheet->row.fields.count,
                    sheet->header.fields.count);
    else if (sheet_text(sheet, sheet->header.fields.count).size)
        reader_fail(reader, "this row has more columns than the header; put quotes around a cell "
                            "that holds the separator");
    else if (!sheet->row.rest.size && sheet->lacks_last_break &&
             sheet->row.fields.count < sheet->header.fields.count)
        tell_of_cut(sheet);
    return !reader->error->failed;
}

int sheet_refuse(struct sheet *sheet, size_t column, const char *wanted)
{
    return reader_fail(sheet->reader, "\"%.*s\" under \"%.*s\" is not %s",
                       TEXT_ARGS(sheet_text(sheet, column)),
                       TEXT_ARGS(csv_field(&sheet->header, column)), wanted);
}

/* Where commas separate the cells, a point is taken as the profiler wrote it. */
static bool is_in_doubt(struct sheet *sheet, struct text numeral)
{
    bool has_point = text_contains(numeral, ".") && sheet->header.separator != ',';
    return !sheet->decimal_mark && (has_point || text_contains(numeral, ",")) &&
           respell(sheet, numeral, '.') && respell(sheet, numeral, ',');
}

int sheet_number(struct sheet *sheet, size_t column, struct text *number, struct text *unit)
{
    struct text cell = sheet_text(sheet, column);
    *number = TEXT("0");
    *unit = TEXT("");
    if (!cell.size || text_is(cell, "-"))
        return 0;
    struct text numeral = numeral_take(&cell);
    if (is_in_doubt(sheet, numeral))
        return reader_fail(sheet->reader,
                           "\"%.*s\" may have decimals or thousands, and no other number tells "
                           "which; save the table with more decimals, or with no thousands marks",
                           TEXT_ARGS(numeral));
    bool has_comma = sheet->decimal_mark == ',';
    if (!respell(sheet, numeral, has_comma ? ',' : '.'))
        return sheet_refuse(sheet, column,
                            has_comma ? "a number with a decimal comma, like the others"
                                      : "a number");
    *number = buffer_text(&sheet->number);
    if (!text_drop_prefix(&cell, "\u00a0"))
        text_drop_prefix(&cell, "\u202f");
    *unit = text_take_word(&cell);
    return 0;
}

int sheet_decimal(struct sheet *sheet, size_t column, int shift, int64_t *value)
{
    struct text number, unit;
    if (sheet_number(sheet, column, &number, &unit) != 0)
        return -1;
    text_drop_prefix(&unit, "%");
    if (unit.size || !number_parse_decimal(number, shift, value))
        return sheet_refuse(sheet, column, "a number that prof can hold");
    return 0;
}

int sheet_count(struct sheet *sheet, size_t column, int64_t *value)
{
    struct text number, unit;
    if (sheet_number(sheet, column, &number, &unit) != 0)
        return -1;
    if (unit.size || number_decimals(number) != 0 || !number_parse_decimal(number, 0, value) ||
        *value < 0)
        return sheet_refuse(sheet, column, "a count");
    return 0;
}
