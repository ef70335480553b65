#include "cli/options.h"

#include "base/limits.h"
#include "base/number.h"

#include <unistd.h>

static void set_defaults(struct options *options)
{
    *options = (struct options){
        .meta_limit = -1,
        .limit = -1,
        .least_share = -1,
        .context = 2,
        .old_count = -1,
        .fail_over = -1,
        .read = {.jobs = MAX(sysconf(_SC_NPROCESSORS_ONLN), 1),
                 .max_input_bytes = DEFAULT_MAX_INPUT_BYTES},
        .render = RENDER_DEFAULTS,
    };
}

bool options_is_choice(const char *choices, const char *value)
{
    for (struct text rest = text_of(choices); rest.size;) {
        struct text choice = text_take_until(&rest, '|');
        bool takes_key = text_drop_suffix(&choice, "KEY");
        if (takes_key ? strlen(value) > choice.size &&
                            text_equal(text_head(text_of(value), choice.size), choice)
                      : text_is(choice, value))
            return true;
    }
    return false;
}

/* "256M", "4GiB", "1000". */
static bool parse_bytes(struct text text, uint64_t *bytes)
{
    static const char prefixes[] = "kmgt";
    if (!text_drop_suffix(&text, "iB"))
        text_drop_suffix(&text, "B");
    const char *prefix = is_letter(text_last(text)) ? strchr(prefixes, text_last(text) | 32) : NULL;
    struct scaled_unit unit = {UNIT_BYTES, prefix ? INT64_C(1024) << 10 * (prefix - prefixes) : 1};
    int64_t amount;
    if (!unit_parse_amount(text_head(text, text.size - (prefix != NULL)), unit, &amount) ||
        amount < 1)
        return false;
    *bytes = (uint64_t)amount;
    return true;
}

/* Returns what the value should have been, or NULL. */
static const char *store(const struct option_row *row, struct options *options, const char *value)
{
    void *member = (char *)options + row->offset;
    struct text text = text_of(value);
    switch (row->type) {
    case OPTION_FLAG:
        *(bool *)member = true;
        return NULL;
    case OPTION_DIVIDER:
        if (*(int64_t *)member >= 0)
            return "one place between the files";
        *(int64_t *)member = (int64_t)options->files.list.count;
        return NULL;
    case OPTION_TEXT:
        *(const char **)member = value;
        return !strchr(row->argument, '|') || options_is_choice(row->argument, value)
                   ? NULL
                   : row->argument;
    case OPTION_LIST:
        ARRAY_PUSH(((struct words *)member)->list, value);
        return NULL;
    case OPTION_WHOLE:
        return number_parse_integer(text, member) && *(int64_t *)member >= 0 ? NULL
                                                                             : "a whole number";
    case OPTION_POSITIVE:
        return number_parse_integer(text, member) && *(int64_t *)member > 0
                   ? NULL
                   : "a whole number above 0";
    case OPTION_REAL:
        text_drop_suffix(&text, "%");
        *(double *)member = strtod(value, NULL);
        return number_decimals(text) >= 0 && *(double *)member >= 0 && *(double *)member < 1e30
                   ? NULL
                   : "a number, 0 or more";
    case OPTION_BYTES:
        return parse_bytes(text, member) ? NULL : "a size such as 512M or 8G";
    }
    return NULL;
}

struct parse {
    struct options *options;
    unsigned groups;
    char **next;
    struct error *error;
};

/* A name of one letter is a short option's. */
static const struct option_row *find_row(const struct parse *parse, struct text name, bool is_short)
{
    const char *dashes = is_short ? "-" : "--";
    for (const struct option_row *row = option_rows; row->name; row++) {
        if (is_short ? row->letter != name.at[0] : !text_is(name, row->name))
            continue;
        if (row->group & parse->groups)
            return row;
        error_set(parse->error, "this command does not take %s%.*s", dashes, TEXT_ARGS(name));
    }
    error_set(parse->error, "unknown option %s%.*s", dashes, TEXT_ARGS(name));
    return NULL;
}

/* `value` is what came in the same word, or NULL. */
static int apply(struct parse *parse, const struct option_row *row, const char *value)
{
    if (!row->argument && value)
        return error_set(parse->error, "--%s takes no value", row->name);
    if (row->argument && !value) {
        if (!*parse->next)
            return error_set(parse->error, "--%s needs a value: %s", row->name, row->argument);
        value = *parse->next++;
    }
    const char *wanted = store(row, parse->options, value);
    return wanted ? error_set(parse->error, "--%s takes %s, not '%s'", row->name, wanted,
                              value ? value : "several")
                  : 0;
}

static int parse_long(struct parse *parse, const char *word)
{
    size_t size = strcspn(word, "=");
    const struct option_row *row = find_row(parse, (struct text){word, size}, false);
    return row ? apply(parse, row, word[size] ? word + size + 1 : NULL) : -1;
}

static int parse_letters(struct parse *parse, const char *letters)
{
    for (; *letters; letters++) {
        const struct option_row *row = find_row(parse, (struct text){letters, 1}, true);
        if (!row)
            return -1;
        if (row->type != OPTION_FLAG)
            return apply(parse, row, letters[1] ? letters + 1 : NULL);
        apply(parse, row, NULL);
    }
    return 0;
}

int options_parse(struct options *options, unsigned groups, char **arguments, struct error *error)
{
    set_defaults(options);
    struct parse parse = {options, groups, arguments, error};
    for (bool only_files = false; *parse.next && !error->failed;) {
        const char *word = *parse.next++;
        if (only_files || word[0] != '-' || !word[1])
            ARRAY_PUSH(options->files.list, word);
        else if (word[1] != '-')
            parse_letters(&parse, word + 1);
        else if (word[2])
            parse_long(&parse, word + 2);
        else
            only_files = true;
    }
    return error->failed ? -1 : 0;
}

void options_release(struct options *options)
{
    ARRAY_RELEASE(options->files.list);
    for (const struct option_row *row = option_rows; row->name; row++)
        if (row->type == OPTION_LIST)
            ARRAY_RELEASE(((struct words *)((char *)options + row->offset))->list);
}
