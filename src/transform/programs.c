#include "transform/programs.h"

#include "transform/stable_name.h"

struct roots {
    struct pool keys; /* their names without ids */
    bool are_groups;
};

static struct text key_of(const struct profile *profile, const struct function *function, bool has_pids)
{
    return stable_name_without_ids(profile_text(profile, function->name), has_pids);
}

/* The roots that group; or, as in folded text where none says that it does, all. */
static void find_roots(struct roots *roots, const struct profile *profile, bool has_pids)
{
    for (int pass = 0; pass < 2 && !roots->keys.texts.count; pass++) {
        roots->are_groups = pass == 0;
        for (size_t i = 1; i < profile->nodes.count; i++) {
            const struct function *function = profile_function_of(profile, profile->nodes.at[i].frame);
            if (roots->are_groups ? function->traits & FUNCTION_IS_GROUP : profile->nodes.at[i].depth == 1)
                pool_intern(&roots->keys, key_of(profile, function, has_pids));
        }
    }
}

/* Empty unless there is exactly one. */
static struct text only_missing(const struct roots *own, struct roots *other)
{
    struct text found = {0};
    size_t count = 0;
    for (size_t i = 0; i < own->keys.texts.count; i++) {
        if (pool_find(&other->keys, own->keys.texts.at[i]) == NO_ID) {
            found = own->keys.texts.at[i];
            count++;
        }
    }
    return count == 1 ? found : TEXT("");
}

static void rename_program(struct profile *profile, struct text from, struct text to, bool has_pids)
{
    struct buffer name = {0};
    bool *is_root = memory_new(profile->functions.count, sizeof *is_root);
    for (size_t i = 1; i < profile->nodes.count; i++)
        is_root[profile->frames.at[profile->nodes.at[i].frame].function] |= profile->nodes.at[i].depth == 1;
    for (size_t i = 0; i < profile->functions.count; i++) {
        struct function *function = &profile->functions.at[i];
        struct text own = profile_text(profile, function->name);
        bool is_program = (is_root[i] || (function->traits & FUNCTION_IS_GROUP)) && text_equal(key_of(profile, function, has_pids), from);
        bool is_its_code = (function->traits & FUNCTION_IS_UNNAMED) && own.size == from.size + strlen("[]") &&
                           text_equal(text_head(text_after(own, 1), from.size), from);
        if (!is_program && !is_its_code)
            continue;
        buffer_set(&name, text_head(own, is_its_code));
        buffer_add(&name, to);
        buffer_add(&name, text_after(own, is_its_code + from.size));
        function->name = profile_string(profile, buffer_text(&name));
    }
    free(is_root);
    buffer_release(&name);
}

void programs_unify_names(struct profile *old, struct profile *new, bool has_pids)
{
    struct roots old_roots = {0};
    struct roots new_roots = {0};
    find_roots(&old_roots, old, has_pids);
    find_roots(&new_roots, new, has_pids);
    struct text from = only_missing(&old_roots, &new_roots);
    struct text to = only_missing(&new_roots, &old_roots);
    if (from.size && to.size && (old_roots.are_groups || new_roots.are_groups))
        rename_program(old, from, to, has_pids);
    pool_release(&old_roots.keys);
    pool_release(&new_roots.keys);
}
