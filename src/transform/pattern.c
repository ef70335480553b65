#include "transform/pattern.h"

#include "base/limits.h"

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

int patterns_init(struct patterns *patterns, const char *option, const struct words *arguments,
                  bool have_replacements, struct error *error)
{
    *patterns = (struct patterns){.option = option};
    for (size_t i = 0; i < arguments->list.count && !error->failed; i++) {
        struct pattern pattern = {.argument = arguments->list.at[i],
                                  .text = text_of(arguments->list.at[i])};
        if (have_replacements) {
            size_t equals = find_equals(pattern.text);
            if (equals == NOT_FOUND)
                return error_set(error, "%s takes RE=TEXT, not '%s'", option, pattern.argument);
            pattern.replacement = text_after(pattern.text, equals + 1);
            pattern.text.size = equals;
        }
        pattern.regex = regex_new(pattern.text, have_replacements, &(struct error){0});
        ARRAY_PUSH(patterns->list, pattern);
    }
    return error->failed ? -1 : 0;
}

void patterns_release(struct patterns *patterns)
{
    for (size_t i = 0; i < patterns->list.count; i++)
        regex_free(patterns->list.at[i].regex);
    ARRAY_RELEASE(patterns->list);
}

static bool is_whole_name(const struct pattern *pattern, struct text name)
{
    return text_equal(pattern->text, name) || text_equal(pattern->text, frame_bare_name(name));
}

void patterns_meet(struct patterns *patterns, const struct profile *profile)
{
    const struct function *functions = profile->functions.at;
    for (size_t i = 0; i < patterns->list.count; i++) {
        struct pattern *pattern = &patterns->list.at[i];
        if (pattern->has_matched)
            continue;
        pattern->is_name = false;
        pattern->best_fit = FITS_NOT;
        for (size_t j = 0; j < profile->functions.count && !pattern->is_name; j++)
            pattern->is_name = is_whole_name(pattern, profile_text(profile, functions[j].name));
        for (size_t j = 0; j < profile->functions.count && !patterns->has_no_captions; j++) {
            enum caption_fit fit = captions_fit(pattern->text, profile, &functions[j]);
            pattern->best_fit = MAX(pattern->best_fit, fit);
        }
        pattern->is_name |= pattern->best_fit != FITS_NOT;
        for (size_t j = 0; j < profile->functions.count && pattern->is_name && pattern->regex; j++)
            pattern->is_name =
                !regex_matches(pattern->regex, profile_text(profile, functions[j].name));
    }
}

bool patterns_match(struct patterns *patterns, struct text text)
{
    bool any_matches = false;
    for (size_t i = 0; i < patterns->list.count; i++) {
        struct pattern *pattern = &patterns->list.at[i];
        if (any_matches && pattern->has_matched)
            continue;
        bool matches = pattern->is_name ? is_whole_name(pattern, text)
                                        : pattern->regex && regex_matches(pattern->regex, text);
        pattern->has_matched |= matches;
        any_matches |= matches;
    }
    return any_matches;
}

bool patterns_match_function(struct patterns *patterns, const struct profile *profile,
                             const struct function *function)
{
    bool any_matches = patterns_match(patterns, profile_text(profile, function->name));
    for (size_t i = 0; i < patterns->list.count; i++) {
        struct pattern *pattern = &patterns->list.at[i];
        if (pattern->is_name && pattern->best_fit != FITS_NOT &&
            captions_fit(pattern->text, profile, function) == pattern->best_fit)
            any_matches = pattern->has_matched = true;
    }
    return any_matches;
}

bool patterns_may_have_places(const struct patterns *patterns)
{
    bool may_have = false;
    for (size_t i = 0; i < patterns->list.count; i++)
        may_have |= text_contains(patterns->list.at[i].text, " (");
    return may_have && !patterns->has_no_captions;
}

static bool search(struct pattern *pattern, struct text text, size_t start,
                   struct text groups[REGEX_GROUPS])
{
    bool matches;
    if (pattern->is_name) {
        memset(groups, 0, REGEX_GROUPS * sizeof *groups);
        groups[0] = text_head(text, pattern->text.size);
        matches = !start && is_whole_name(pattern, text);
    } else {
        matches = pattern->regex && regex_find(pattern->regex, text, start, groups);
    }
    pattern->has_matched |= matches;
    return matches;
}

static void add_replacement(struct buffer *out, struct text replacement,
                            const struct text groups[REGEX_GROUPS])
{
    for (size_t i = 0; i < replacement.size; i++) {
        bool is_escaped = replacement.at[i] == '\\' && i + 1 < replacement.size;
        char c = replacement.at[i += is_escaped];
        if (is_escaped && is_digit(c))
            buffer_add(out, groups[c - '0']);
        else
            buffer_add_byte(out, c);
    }
}

static void replace(struct pattern *pattern, struct text text, struct buffer *out)
{
    struct text groups[REGEX_GROUPS];
    size_t done = 0;
    for (size_t from = 0;
         from <= text.size && out->size <= MAX_NAME_BYTES && search(pattern, text, from, groups);) {
        size_t start = (size_t)(groups[0].at - text.at);
        size_t end = start + groups[0].size;
        /* As in sed, nothing matches emptily right after a match. */
        if (end > start || start > done || from == 0) {
            buffer_add(out, text_between(text.at + done, text.at + start));
            add_replacement(out, pattern->replacement, groups);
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

int patterns_conclude(const struct patterns *patterns, struct warnings *warnings,
                      struct error *error)
{
    for (size_t i = 0; i < patterns->list.count; i++) {
        const struct pattern *pattern = &patterns->list.at[i];
        if (pattern->has_matched)
            continue;
        struct error reason = {0};
        regex_free(regex_new(pattern->text, false, &reason));
        if (reason.failed)
            return error_set(error, "%s '%s' is not a valid regular expression: %s",
                             patterns->option, pattern->argument, reason.message);
        warnings_add(warnings, false, "%s '%s' matched nothing", patterns->option,
                     pattern->argument);
    }
    return 0;
}
