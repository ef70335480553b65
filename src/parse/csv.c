#include "parse/csv.h"

void csv_start(struct csv *csv, struct text text, char separator)
{
    csv->rest = text;
    csv->separator = separator;
    csv->line = csv->lines_taken = 0;
}

static struct text take_until(struct text *rest, char separator)
{
    size_t size = 0;
    while (size < rest->size && rest->at[size] != separator && rest->at[size] != '\n' &&
           rest->at[size] != '\r')
        size++;
    struct text piece = text_head(*rest, size);
    *rest = text_after(*rest, size);
    return piece;
}

struct text csv_take_line(struct text *rest)
{
    struct text line = take_until(rest, '\n');
    text_drop_prefix(rest, "\r");
    text_drop_prefix(rest, "\n");
    return line;
}

static struct text take_field(struct csv *csv)
{
    size_t indentation = 0;
    while (text_first(text_after(csv->rest, indentation)) == ' ')
        indentation++;
    if (text_first(text_after(csv->rest, indentation)) != '"')
        return take_until(&csv->rest, csv->separator);

    buffer_set(&csv->scratch, text_head(csv->rest, indentation));
    csv->rest = text_after(csv->rest, indentation + 1);
    for (;;) {
        csv->has_open_quote = text_find_byte(csv->rest, '"') == NOT_FOUND;
        struct text piece = text_take_until(&csv->rest, '"');
        for (size_t i = 0; i < piece.size; i++)
            csv->lines_taken += piece.at[i] == '\n';
        buffer_add(&csv->scratch, piece);
        if (!text_drop_prefix(&csv->rest, "\""))
            break;
        buffer_add_byte(&csv->scratch, '"');
    }
    buffer_add(&csv->scratch, take_until(&csv->rest, csv->separator));
    return arena_copy(&csv->unquoted, buffer_text(&csv->scratch));
}

bool csv_next(struct csv *csv)
{
    bool has_content = false;
    while (!has_content && csv->rest.size) {
        arena_clear(&csv->unquoted);
        csv->fields.count = 0;
        csv->has_open_quote = false;
        csv->line = csv->lines_taken + 1;
        do {
            struct text field = take_field(csv);
            ARRAY_PUSH(csv->fields, field);
            has_content |= text_trim_end(field).size > 0;
        } while (text_drop_prefix(&csv->rest, (char[]){csv->separator, '\0'}));
        csv_take_line(&csv->rest);
        csv->lines_taken++;
    }
    return has_content;
}

void csv_release(struct csv *csv)
{
    ARRAY_RELEASE(csv->fields);
    arena_release(&csv->unquoted);
    buffer_release(&csv->scratch);
}
