#include "formats/folded/census.h"

#include "base/number.h"
#include "formats/folded/line.h"
#include "parse/json_stream.h"

/* A log's lines may end in numbers too, but they tell the time of day. */
static bool looks_like_log(struct text stack)
{
    struct text start = text_head(stack, 64);
    for (size_t i = 2; i + 5 < start.size; i++)
        if (start.at[i] == ':' && start.at[i + 3] == ':' &&
            text_all((struct text){start.at + i - 2, 2}, is_digit) &&
            text_all((struct text){start.at + i + 1, 2}, is_digit) &&
            text_all((struct text){start.at + i + 4, 2}, is_digit))
            return text_contains(stack, " ") &&
                   text_find_byte(stack, ';') == text_find(stack, "; ");
    return false;
}

/* So may the rows of a table: lined up by blanks, parted by tabs, or a run of numbers. */
static bool looks_like_table(const struct folded_line *line)
{
    enum {
        FEWEST_NUMBERS = 3 /* before the last; a diff of "worker 1" has two */
    };
    struct text stack = line->stack;
    if (text_contains(stack, ";"))
        return false;
    bool has_plain_gap = line->weight.at == stack.at + stack.size + 1 && line->weight.at[-1] == ' ';
    if (text_contains(stack, "   ") || (text_contains(stack, "\t") && !has_plain_gap))
        return true;
    int numbers = 0;
    while (numbers < FEWEST_NUMBERS && number_decimals(text_take_last_word(&stack)) >= 0)
        numbers++;
    return numbers == FEWEST_NUMBERS;
}

/* "app, main, 12", where the separator of the fields also stands before the number. */
static bool looks_like_fields(struct text stack)
{
    return text_last(stack) == ',' || text_ends(stack, " |") ||
           (text_last(stack) == ';' && text_contains(stack, "; "));
}

/* "pid: 4321" and "size = 12", or an indented line such as those of a stack trace. */
static bool looks_like_detail(struct text stack)
{
    return !text_contains(stack, ";") && (text_last(stack) == ':' || text_ends(stack, " =") ||
                                          text_starts(stack, "  ") || text_first(stack) == '\t');
}

static bool looks_like_stack(const struct folded_line *line)
{
    return !looks_like_log(line->stack) && !looks_like_table(line) &&
           !looks_like_fields(line->stack) && !looks_like_detail(line->stack);
}

struct folded_census folded_take_census(struct text lines, bool until_one_count)
{
    struct folded_census census = {0};
    struct json_document document = {0};
    const char *start = lines.at;
    while (lines.size && !census.declared_counts && !(until_one_count && census.one_count)) {
        struct text line = text_take_line(&lines);
        struct folded_line parts;
        struct text old;
        if (text_drop_prefix(&line, FOLDED_HEADER)) {
            /* prof's pprof files hold such a text too, and its length may be spelled as LF. */
            if (text_find_byte(text_between(start, line.at), '\0') != NOT_FOUND)
                break;
            census.declared_counts =
                json_integer(json_get(json_parse(&document, line), "counts"), 1);
        } else if (folded_is_comment(line)) {
            continue;
        } else if (!folded_split(line, &parts, &document) || !looks_like_stack(&parts)) {
            census.other++;
        } else {
            census.has_calls |= text_find_byte(parts.stack, ';') != text_find(parts.stack, "; ");
            if (folded_take_count(&parts.stack, &old))
                census.two_counts++;
            else
                census.one_count++;
        }
    }
    json_document_release(&document);
    return census;
}
