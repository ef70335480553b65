#include "base/regex.h"

#include "base/buffer.h"
#include "base/number.h"

#include <tre/tre.h>

/* TRE makes a copy of what is repeated for each count in a bound, such as {1,200}. */
#define MOST_UNFOLDED_BYTES 20000

struct regex {
    regex_t compiled;
};

/* The larger number of the bound that `rest` starts with, or 1. */
static uint64_t most_repeats(struct text rest)
{
    uint64_t most = 1;
    for (struct text bound = text_head(text_after(rest, 1), 12); bound.size;) {
        uint64_t count;
        struct text digits = text_head(bound, text_span(bound, is_digit));
        if (number_parse_unsigned(digits, &count))
            most = MAX(most, count);
        bound = text_after(bound, digits.size);
        if (!text_drop_prefix(&bound, ","))
            break;
    }
    return most;
}

/* An upper limit: a bound after a parenthesis is taken to repeat all that came before. */
static bool is_too_large(struct text expression)
{
    uint64_t size = 0;
    for (size_t i = 0; i < expression.size && size <= MOST_UNFOLDED_BYTES; i++) {
        uint64_t repeats = expression.at[i] == '{' ? most_repeats(text_after(expression, i)) : 1;
        bool is_of_group = i && (expression.at[i - 1] == ')' || expression.at[i - 1] == '}');
        size = is_of_group ? size * repeats + 1 : size + repeats;
    }
    return size > MOST_UNFOLDED_BYTES;
}

/* To glibc, {,3} means {0,3}. TRE takes it too, but lets it repeat once more. */
static void add_with_lower_bounds(struct buffer *out, struct text expression)
{
    bool is_escaped = false;
    for (size_t i = 0; i < expression.size; i++) {
        struct text rest = text_after(expression, i);
        buffer_add_byte(out, expression.at[i]);
        if (!is_escaped && text_drop_prefix(&rest, "{,") && is_digit(text_first(rest)) &&
            text_first(text_after(rest, text_span(rest, is_digit))) == '}')
            buffer_add_byte(out, '0');
        is_escaped = !is_escaped && expression.at[i] == '\\';
    }
}

struct regex *regex_new(struct text expression, bool wants_groups, struct error *error)
{
    if (is_too_large(expression)) {
        error_set(error, "it is too long, or repeats too much");
        return NULL;
    }
    struct regex *regex = memory_new(1, sizeof *regex);
    struct buffer spelled = {0};
    add_with_lower_bounds(&spelled, expression);
    int status = tre_regncomp(&regex->compiled, spelled.size ? spelled.at : "", spelled.size,
                              REG_EXTENDED | (wants_groups ? 0 : REG_NOSUB));
    buffer_release(&spelled);
    if (status == REG_OK)
        return regex;
    char reason[128];
    tre_regerror(status, &regex->compiled, reason, sizeof reason);
    error_set(error, "%s", reason);
    free(regex);
    return NULL;
}

void regex_free(struct regex *regex)
{
    if (regex)
        tre_regfree(&regex->compiled);
    free(regex);
}

bool regex_refers_back(const struct regex *regex)
{
    return tre_have_backrefs(&regex->compiled);
}

bool regex_matches(const struct regex *regex, struct text text)
{
    return tre_regnexec(&regex->compiled, text.size ? text.at : "", text.size, 0, NULL, 0) ==
           REG_OK;
}

bool regex_find(const struct regex *regex, struct text text, size_t start,
                struct text groups[REGEX_GROUPS])
{
    regmatch_t found[REGEX_GROUPS];
    const char *from = text.at + start;
    if (tre_regnexec(&regex->compiled, from, text.size - start, REGEX_GROUPS, found,
                     start ? REG_NOTBOL : 0) != REG_OK)
        return false;
    for (size_t i = 0; i < REGEX_GROUPS; i++)
        groups[i] = found[i].rm_so < 0 ? (struct text){0}
                                       : text_between(from + found[i].rm_so, from + found[i].rm_eo);
    return true;
}
