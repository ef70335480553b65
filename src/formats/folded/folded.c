/*
 * Folded stacks, as FlameGraph's collapsers and many profilers write them:
 *
 *     main;parse;scan 120
 *     main;fetch 1200 {"status":503}
 *
 * Names may hold spaces and end in numbers, so a line is read from its right end, and a file has
 * two counts only if every line does.
 */
#include "formats/folded/folded.h"

#include "base/number.h"
#include "parse/json_stream.h"

bool folded_is_comment(struct text line)
{
    return text_starts(line, "# ") || text_is(text_trim_end(line), "#") ||
           !text_trim_end(line).size;
}

bool folded_take_count(struct text *text, struct text *count)
{
    struct text rest = *text;
    struct text word = text_take_last_word(&rest);
    if (!text_trim_end(rest).size || (!text_all(word, is_digit) && number_decimals(word) < 0))
        return false;
    /* A name of blanks keeps them; otherwise they only line up the counts. */
    *text = text_last(text_trim_end(rest)) == ';' ? text_head(rest, rest.size - 1)
                                                  : text_trim_end(rest);
    *count = word;
    return true;
}

static bool split_object(struct text line, struct folded_line *parts,
                         struct json_document *document)
{
    enum {
        MOST_TRIES = 64
    }; /* each may read the rest of the line */
    int tries = 0;
    for (size_t i = line.size; i-- > 1 && tries < MOST_TRIES;) {
        if (line.at[i] != '{' || !is_blank(line.at[i - 1]))
            continue;
        parts->stack = text_head(line, i);
        if (!folded_take_count(&parts->stack, &parts->weight))
            continue;
        parts->object = json_parse(document, text_after(line, i));
        if (parts->object)
            return true;
        tries += document->values.count > 1;
    }
    return false;
}

static bool is_key_and_value(struct text word)
{
    size_t equals = text_find_byte(word, '=');
    return equals != NOT_FOUND && equals > 0;
}

static bool split_words(struct text line, struct folded_line *parts)
{
    parts->stack = line;
    for (struct text rest = line; is_key_and_value(text_take_last_word(&rest));)
        parts->stack = rest;
    parts->words = text_after(line, parts->stack.size);
    return folded_take_count(&parts->stack, &parts->weight);
}

bool folded_split(struct text line, struct folded_line *parts, struct json_document *document)
{
    line = text_trim_end(line);
    *parts = (struct folded_line){.stack = line};
    return folded_take_count(&parts->stack, &parts->weight) ||
           (text_last(line) == '}' && split_object(line, parts, document)) ||
           split_words(line, parts);
}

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

/* So may the rows of a table, whose columns are lined up. */
static bool looks_like_table(struct text stack)
{
    return !text_contains(stack, ";") &&
           (text_contains(stack, "\t") || text_contains(stack, "   "));
}

struct census {
    size_t one_count, two_counts, bad;
    int64_t declared_counts; /* by a header, or 0 */
};

static struct census take_census(struct text lines, bool until_one_count)
{
    struct census census = {0};
    struct json_document document = {0};
    while (lines.size && !census.declared_counts && !(until_one_count && census.one_count)) {
        struct text line = text_take_line(&lines);
        struct folded_line parts;
        struct text old;
        if (text_drop_prefix(&line, FOLDED_HEADER))
            census.declared_counts =
                json_integer(json_get(json_parse(&document, line), "counts"), 1);
        else if (folded_is_comment(line))
            continue;
        else if (!folded_split(line, &parts, &document) || looks_like_log(parts.stack) ||
                 looks_like_table(parts.stack))
            census.bad++;
        else if (folded_take_count(&parts.stack, &old))
            census.two_counts++;
        else
            census.one_count++;
    }
    json_document_release(&document);
    return census;
}

static enum bid bid_folded(const struct probe *probe)
{
    struct census census = take_census(probe->lines, false);
    if (census.declared_counts)
        return census.declared_counts == 2 ? BID_NONE : BID_CERTAIN;
    return census.one_count && census.one_count + census.two_counts >= census.bad ? BID_LOOSE
                                                                                  : BID_NONE;
}

static enum bid bid_folded_diff(const struct probe *probe)
{
    struct census census = take_census(probe->lines, true);
    if (census.declared_counts)
        return census.declared_counts == 2 ? BID_CERTAIN : BID_NONE;
    if (census.one_count || !census.two_counts || census.two_counts < census.bad)
        return BID_NONE;
    return probe->is_whole ? BID_LOOSE : BID_MORE;
}

static int read_one_count(struct reader *reader)
{
    return folded_read(reader, false);
}

static int read_two_counts(struct reader *reader)
{
    return folded_read(reader, true);
}

const struct format folded_format = {
    .name = "folded",
    .summary = "folded stacks, with or without metadata",
    .bid = bid_folded,
    .read = read_one_count,
    .write = folded_write,
    .ending = ".folded",
};

const struct format folded_diff_format = {
    .name = "folded-diff",
    .summary = "folded stacks with two counts, old and new",
    .bid = bid_folded_diff,
    .read = read_two_counts,
};
