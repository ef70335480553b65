#include "report/table.h"

#include "base/escape.h"
#include "base/short_name.h"
#include "base/utf8.h"

#include <math.h>

#define GUTTER 2
#define NARROWEST_NAME 16

void table_add_column(struct table *table, const char *heading, enum column_type type)
{
    ARRAY_PUSH(table->columns, (struct column){heading, type});
    buffer_add_string(table_add_cell(table, TONE_STRONG), heading);
}

struct buffer *table_add_cell(struct table *table, enum tone tone)
{
    ARRAY_PUSH(table->cells, (struct table_cell){table->texts.size, tone});
    return &table->texts;
}

void table_end_indent(struct table *table)
{
    ARRAY_LAST(table->cells).indent_size = table->texts.size - ARRAY_LAST(table->cells).start;
}

static struct text cell_text(const struct table *table, size_t cell)
{
    size_t end =
        cell + 1 < table->cells.count ? table->cells.at[cell + 1].start : table->texts.size;
    return text_after(text_head(buffer_text(&table->texts), end), table->cells.at[cell].start);
}

static void begin_tone(struct buffer *out, const struct report_style *style, enum tone tone)
{
    static const char *const codes[] = {"", "\033[2m", "\033[1m", "\033[31m", "\033[34m"};
    if (style->has_colour)
        buffer_add_string(out, codes[tone]);
}

static void end_tone(struct buffer *out, const struct report_style *style, enum tone tone)
{
    if (style->has_colour && tone != TONE_PLAIN)
        buffer_add_string(out, "\033[0m");
}

static void add_cut(struct buffer *out, struct text text, size_t indent_size, size_t width,
                    enum column_type type)
{
    if (utf8_width(text) <= width) {
        escape_terminal(out, text);
    } else if (type == COLUMN_NAME) {
        struct buffer fitted = {0};
        struct text indent =
            utf8_tail(text_head(text, indent_size), width - MIN(width, NARROWEST_NAME));
        buffer_add(&fitted, indent);
        short_name_fit(&fitted, text_after(text, indent_size), width - utf8_width(indent));
        escape_terminal(out, buffer_text(&fitted));
        buffer_release(&fitted);
    } else {
        size_t head = type == COLUMN_CODE ? width - 1 : width / 3;
        escape_terminal(out, utf8_head(text, head));
        buffer_add_string(out, "…");
        escape_terminal(out, utf8_tail(text, width - head - 1));
    }
}

static void write_aligned(const struct table *table, struct buffer *out,
                          const struct report_style *style)
{
    size_t columns = table->columns.count;
    size_t *widths = memory_new(columns, sizeof *widths);
    for (size_t i = 0; i < table->cells.count; i++)
        widths[i % columns] = MAX(widths[i % columns], utf8_width(cell_text(table, i)));
    size_t used = 0;
    for (size_t i = 0; i + 1 < columns; i++)
        used += widths[i] + GUTTER;
    if (style->width && table->columns.at[columns - 1].type != COLUMN_NUMBER)
        widths[columns - 1] = MAX(style->width, used + NARROWEST_NAME) - used;

    size_t owed = 0; /* blanks, which are written only if text follows them */
    for (size_t i = *table->columns.at[0].heading ? 0 : columns; i < table->cells.count; i++) {
        size_t width = widths[i % columns];
        struct text text = cell_text(table, i);
        size_t spare = width - MIN(utf8_width(text), width);
        bool is_number = table->columns.at[i % columns].type == COLUMN_NUMBER;
        owed += is_number ? spare : 0;
        if (text.size) {
            buffer_repeat(out, ' ', owed);
            begin_tone(out, style, table->cells.at[i].tone);
            add_cut(out, text, table->cells.at[i].indent_size, width,
                    table->columns.at[i % columns].type);
            end_tone(out, style, table->cells.at[i].tone);
            owed = 0;
        }
        owed += GUTTER + (is_number ? 0 : spare);
        if (i % columns == columns - 1) {
            buffer_add_byte(out, '\n');
            owed = 0;
        }
    }
    free(widths);
}

/* Markdown would run the blanks of an indent together. */
static void add_markdown_cell(struct buffer *out, const struct table *table, size_t cell)
{
    struct text text = cell_text(table, cell);
    bool is_code = table->columns.at[cell % table->columns.count].type == COLUMN_CODE;
    struct text indent =
        text_head(text, is_code ? text_span(text, is_blank) : table->cells.at[cell].indent_size);
    for (size_t i = 0; i < indent.size; i++)
        buffer_add(out, indent.at[i] == ' ' ? TEXT("&ensp;") : (struct text){indent.at + i, 1});
    escape_markdown(out, text_after(text, indent.size));
}

static void write_markdown(const struct table *table, struct buffer *out)
{
    size_t columns = table->columns.count;
    for (size_t i = 0; i < table->cells.count; i++) {
        buffer_add_string(out, "| ");
        add_markdown_cell(out, table, i);
        buffer_add_string(out, i % columns == columns - 1 ? " |\n" : " ");
        if (i != columns - 1)
            continue;
        for (size_t j = 0; j < columns; j++)
            buffer_add_string(out,
                              table->columns.at[j].type == COLUMN_NUMBER ? "| ---: " : "| --- ");
        buffer_add_string(out, "|\n");
    }
}

void table_write(struct table *table, struct buffer *out, const struct report_style *style)
{
    if (style->form == FORM_MARKDOWN)
        write_markdown(table, out);
    else
        write_aligned(table, out, style);
    ARRAY_RELEASE(table->columns);
    ARRAY_RELEASE(table->cells);
    buffer_release(&table->texts);
}

/* Breaks only at blanks. */
static void add_wrapped(struct buffer *out, struct text text, size_t width)
{
    for (size_t room = width; width > NARROWEST_NAME && utf8_width(text) > room;
         room = width - GUTTER) {
        size_t blank = text_find_last(utf8_head(text, room + 1), " ");
        if (blank == NOT_FOUND || blank <= GUTTER)
            break;
        escape_terminal(out, text_head(text, blank));
        buffer_add_byte(out, '\n');
        buffer_repeat(out, ' ', GUTTER);
        text = text_after(text, blank + 1);
    }
    escape_terminal(out, text);
}

void report_line(struct buffer *out, const struct report_style *style, enum tone tone,
                 struct text text)
{
    if (style->form == FORM_MARKDOWN) {
        const char *emphasis = tone == TONE_PLAIN || tone == TONE_FAINT ? "" : "**";
        buffer_add_string(out, emphasis);
        escape_markdown(out, text_trim(text));
        buffer_add_string(out, emphasis);
    } else {
        begin_tone(out, style, tone);
        add_wrapped(out, text, style->width);
        end_tone(out, style, tone);
    }
    buffer_add_byte(out, '\n');
}

void report_share(struct buffer *out, double part, double whole)
{
    if (whole != 0)
        buffer_printf(out, "%.2f%%", 100 * part / fabs(whole) + 0.0);
    else
        buffer_add_byte(out, '-');
}
