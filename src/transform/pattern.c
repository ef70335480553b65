#include "transform/pattern.h"

#include "base/limits.h"

#define GROUPS 10

/* The first = that is not escaped. */
static size_t find_equals(struct text text)
{
    for (size_t i = 0; i < text.size; i++) {
        if (text.at[i] == '=')
            return i;
        i += text.at[i] == '\\';
    }
    return NOT_FOUND;
}

static int compile(struct patterns *patterns, struct pattern pattern, struct text expression,
                   int flags, struct error *error)
{
    struct buffer source = {0};
    buffer_set(&source, expression);
    pattern.regex = memory_new(1, sizeof *pattern.regex);
    int status = regcomp(pattern.regex, buffer_string(&source), REG_EXTENDED | flags);
    buffer_release(&source);
    if (status == 0) {
        ARRAY_PUSH(patterns->list, pattern);
        return 0;
    }
    char reason[128];
    regerror(status, pattern.regex, reason, sizeof reason);
    free(pattern.regex);
    return error_set(error, "%s '%s' is not a valid regular expression: %s", patterns->option,
                     pattern.argument, reason);
}

int patterns_init(struct patterns *patterns, const char *option, const struct words *arguments,
                  bool have_replacements, struct error *error)
{
    *patterns = (struct patterns){.option = option};
    for (size_t i = 0; i < arguments->list.count && !error->failed; i++) {
        struct pattern pattern = {.argument = arguments->list.at[i]};
        struct text expression = text_of(pattern.argument);
        if (have_replacements) {
            size_t equals = find_equals(expression);
            if (equals == NOT_FOUND)
                return error_set(error, "%s takes RE=TEXT, not '%s'", option, pattern.argument);
            pattern.replacement = text_after(expression, equals + 1);
            expression.size = equals;
        }
        compile(patterns, pattern, expression, have_replacements ? 0 : REG_NOSUB, error);
    }
    return error->failed ? -1 : 0;
}

void patterns_release(struct patterns *patterns)
{
    for (size_t i = 0; i < patterns->list.count; i++) {
        regfree(patterns->list.at[i].regex);
        free(patterns->list.at[i].regex);
    }
    ARRAY_RELEASE(patterns->list);
}

/* With REG_STARTEND, a NUL in a name does not end it. */
static bool search(struct pattern *pattern, struct text text, size_t start,
                   regmatch_t groups[GROUPS])
{
    groups[0] = (regmatch_t){(regoff_t)start, (regoff_t)text.size};
    bool matches = regexec(pattern->regex, text.at, GROUPS, groups,
                           REG_STARTEND | (start ? REG_NOTBOL : 0)) == 0;
    pattern->has_matched |= matches;
    return matches;
}

bool patterns_match(struct patterns *patterns, struct text text)
{
    regmatch_t groups[GROUPS];
    bool matches = false;
    for (size_t i = 0; i < patterns->list.count; i++)
        if (!matches || !patterns->list.at[i].has_matched)
            matches |= search(&patterns->list.at[i], text, 0, groups);
    return matches;
}

static void add_replacement(struct buffer *out, struct text replacement, struct text text,
                            const regmatch_t groups[GROUPS])
{
    for (size_t i = 0; i < replacement.size; i++) {
        bool is_escaped = replacement.at[i] == '\\' && i + 1 < replacement.size;
        char c = replacement.at[i += is_escaped];
        if (!is_escaped || !is_digit(c))
            buffer_add_byte(out, c);
        else if (groups[c - '0'].rm_so >= 0)
            buffer_add(out, text_between(text.at + groups[c - '0'].rm_so,
                                         text.at + groups[c - '0'].rm_eo));
    }
}

static void replace(struct pattern *pattern, struct text text, struct buffer *out)
{
    regmatch_t groups[GROUPS];
    size_t done = 0;
    for (size_t from = 0;
         from <= text.size && out->size <= MAX_NAME_BYTES && search(pattern, text, from, groups);) {
        size_t start = (size_t)groups[0].rm_so;
        size_t end = (size_t)groups[0].rm_eo;
        /* As in sed, nothing matches emptily right after a match. */
        if (end > start || start > done || from == 0) {
            buffer_add(out, text_between(text.at + done, text.at + start));
            add_replacement(out, pattern->replacement, text, groups);
            done = end;
        }
        from = MAX(end, start + 1);
    }
    buffer_add(out, text_after(text, done));
}

void patterns_replace(struct patterns *patterns, struct buffer *text)
{
    for (size_t i = 0; i < patterns->list.count; i++) {
        struct buffer out = {0};
        buffer_string(text);
        replace(&patterns->list.at[i], buffer_text(text), &out);
        buffer_release(text);
        *text = out;
    }
}

void patterns_warn_unmatched(const struct patterns *patterns, struct warnings *warnings)
{
    for (size_t i = 0; i < patterns->list.count; i++)
        if (!patterns->list.at[i].has_matched)
            warnings_add(warnings, false, "%s '%s' matched nothing", patterns->option,
                         patterns->list.at[i].argument);
}
