#include "transform/anonymous.h"

#include "model/carry.h"
#include "parse/position.h"
#include "transform/rename.h"

static bool has_column(const struct function *function)
{
    return (function->traits & FUNCTION_IS_ANONYMOUS) && function->column;
}

static struct text name_with_column(const struct profile *profile, size_t id, struct buffer *name)
{
    const struct function *function = &profile->functions.at[id];
    struct text old = profile_text(profile, function->name);
    text_drop_suffix(&old, ")");
    buffer_set(name, old);
    buffer_printf(name, ":%u)", (unsigned)function->column);
    return buffer_text(name);
}

/*
 * By function, whether it needs its column: its line has another, or an input that went into this
 * profile had one there. NULL if none does.
 */
static bool *find_crowded(struct profile *profile)
{
    /* By name: the column of its functions, or NO_ID for several. */
    uint32_t *columns = memory_new(pool_size(&profile->strings), sizeof *columns);
    const struct function *functions = profile->functions.at;
    for (size_t i = 0; i < profile->functions.count; i++) {
        uint32_t *known = &columns[functions[i].name];
        if (has_column(&functions[i]))
            *known = !*known || *known == functions[i].column ? functions[i].column : NO_ID;
    }
    bool *is_crowded = NULL;
    struct buffer name = {0};
    for (size_t i = 0; i < profile->functions.count; i++) {
        if (!has_column(&functions[i]) ||
            (columns[functions[i].name] != NO_ID &&
             pool_find(&profile->strings, name_with_column(profile, i, &name)) == NO_ID))
            continue;
        if (!is_crowded)
            is_crowded = memory_new(profile->functions.count, sizeof *is_crowded);
        is_crowded[i] = true;
    }
    buffer_release(&name);
    free(columns);
    return is_crowded;
}

void anonymous_add_columns(struct profile *profile)
{
    bool *is_crowded = find_crowded(profile);
    if (!is_crowded)
        return;
    struct profile renamed;
    struct copy copy;
    struct buffer name = {0};
    copy_begin_rewrite(&copy, &renamed, profile);
    for (size_t i = 0; i < profile->functions.count; i++)
        if (is_crowded[i])
            rename_copy_function(&copy, i, name_with_column(profile, i, &name));
    copy_nodes(&copy);
    copy_cells(&copy);
    carry_and_replace(&copy, profile, NULL);
    buffer_release(&name);
    free(is_crowded);
}

void anonymous_name_runs_alike(struct profile *sum)
{
    bool *is_crowded = find_crowded(sum);
    struct buffer name = {0};
    for (size_t i = 0; is_crowded && i < sum->functions.count; i++)
        if (is_crowded[i])
            sum->functions.at[i].name = profile_string(sum, name_with_column(sum, i, &name));
    buffer_release(&name);
    free(is_crowded);
}

/* For "(anonymous a.js:1:9)" this is "(anonymous a.js:1", and for other names empty. */
static struct text before_column(struct text name)
{
    int64_t number;
    if (!text_starts(name, "(anonymous ") || !text_drop_suffix(&name, ")") ||
        !position_take_line(&name, &number))
        return TEXT("");
    struct text rest = name;
    return position_take_line(&rest, &number) ? name : TEXT("");
}

void anonymous_drop_columns_like(struct profile *profile, const struct profile *other)
{
    bool has_anonymous = false;
    for (size_t i = 0; i < other->functions.count; i++) {
        struct text name = profile_text(other, other->functions.at[i].name);
        if (has_column(&other->functions.at[i]) || before_column(name).size)
            return;
        has_anonymous |= text_starts(name, "(anonymous ");
    }
    struct buffer name = {0};
    for (size_t i = 0; has_anonymous && i < profile->functions.count; i++) {
        struct function *function = &profile->functions.at[i];
        if (!buffer_set(&name, before_column(profile_text(profile, function->name))).size)
            continue;
        buffer_add_byte(&name, ')');
        function->name = profile_string(profile, buffer_text(&name));
        function->column = 0;
    }
    buffer_release(&name);
}
