#include "formats/folded/line.h"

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

int folded_parse_weight(struct reader *reader, uint32_t metric, struct text text, int64_t *weight)
{
    struct profile *profile = reader->profile;
    if (!profile->metrics.at[metric].decimals && number_parse_integer(text, weight))
        return 0;
    profile_refine_metric(profile, metric, number_decimals(text));
    if (number_parse_decimal(text, profile->metrics.at[metric].decimals, weight))
        return 0;
    return reader_fail(reader, "the weight %.*s overflows 64 bits", TEXT_ARGS(text));
}
