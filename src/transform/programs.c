#include "transform/programs.h"

#include "transform/stable_name.h"

#include <math.h>

/* A root with this share of its side is as good as alone: perf also samples its own start. */
#define SHARE_OF_A_LONE_ROOT 0.9

struct side {
    struct profile *profile;
    bool has_pids;
    bool has_groups;
    struct pool roots;    /* without ids: those that group; or, as in folded text, all */
    ARRAY(double) shares; /* by root */
    uint32_t *root_of;    /* by node: the nearest root at or above it, or NO_ID */
    struct pool callees;  /* the names of all other functions */
    uint32_t program;     /* the heaviest root that the other side lacks, or NO_ID */
};

static bool is_root(const struct side *side, size_t node)
{
    const struct profile *profile = side->profile;
    const struct function *function = profile_function_of(profile, profile->nodes.at[node].frame);
    return side->has_groups ? function->traits & FUNCTION_IS_GROUP
                            : profile->nodes.at[node].depth == 1 && !function->file;
}

static struct text name_of(const struct side *side, size_t node)
{
    return profile_frame_name(side->profile, side->profile->nodes.at[node].frame);
}

static double share_of(const struct profile *profile, size_t cell)
{
    const struct metric *metric = &profile->metrics.at[profile->metric];
    return fabs((double)metric_weight(metric, cell)) / fmax((double)metric->magnitude, 1);
}

static void side_init(struct side *side, struct profile *profile, bool has_pids)
{
    *side = (struct side){.profile = profile, .has_pids = has_pids, .program = NO_ID};
    for (size_t i = 0; i < profile->functions.count; i++)
        side->has_groups |= (profile->functions.at[i].traits & FUNCTION_IS_GROUP) != 0;
    side->root_of = memory_new(profile->nodes.count, sizeof *side->root_of);
    side->root_of[ROOT_NODE] = NO_ID;
    for (size_t i = 1; i < profile->nodes.count; i++) {
        side->root_of[i] =
            is_root(side, i)
                ? pool_intern(&side->roots, stable_name_without_ids(name_of(side, i), has_pids))
                : side->root_of[profile->nodes.at[i].parent];
    }
    for (size_t i = 0; i < pool_size(&side->roots); i++)
        ARRAY_PUSH(side->shares, 0);
    for (size_t cell = 0; cell < profile->cells.count; cell++) {
        uint32_t root = side->root_of[profile->cells.at[cell].node];
        if (root != NO_ID)
            side->shares.at[root] += share_of(profile, cell);
    }
}

static void side_release(struct side *side)
{
    pool_release(&side->roots);
    pool_release(&side->callees);
    ARRAY_RELEASE(side->shares);
    free(side->root_of);
}

static void choose_program(struct side *side, struct side *other)
{
    double heaviest = 0;
    for (uint32_t i = 0; i < side->shares.count; i++) {
        if (side->shares.at[i] > heaviest &&
            pool_find(&other->roots, pool_text(&side->roots, i)) == NO_ID) {
            heaviest = side->shares.at[i];
            side->program = i;
        }
    }
}

static struct text program_name(const struct side *side)
{
    return pool_text(&side->roots, side->program);
}

static void find_callees(struct side *side)
{
    for (size_t i = 1; i < side->profile->nodes.count; i++)
        if (side->root_of[i] == side->program && !is_root(side, i))
            pool_intern(&side->callees, frame_bare_name(name_of(side, i)));
}

static bool calls(struct side *side, struct text name)
{
    return pool_find(&side->callees, name) != NO_ID;
}

/* "[app]" stands for app's code that has no symbols. */
static bool is_unnamed_code(struct text name, struct text program)
{
    return text_drop_prefix(&name, "[") && text_drop_suffix(&name, "]") &&
           text_equal(name, program);
}

/* Whether most of a program's weight is in its own unnamed code, or in what the other runs too. */
static bool runs_code_of(const struct side *side, struct side *other)
{
    const struct profile *profile = side->profile;
    double shared = 0;
    for (size_t cell = 0; cell < profile->cells.count; cell++) {
        uint32_t node = profile->cells.at[cell].node;
        struct text name = frame_bare_name(name_of(side, node));
        if (side->root_of[node] == side->program && !is_root(side, node) &&
            (calls(other, name) || is_unnamed_code(name, program_name(side))))
            shared += share_of(profile, cell);
    }
    return 2 * shared > side->shares.at[side->program];
}

static bool is_one_program(struct side *old, struct side *new)
{
    bool are_alone =
        fmin(old->shares.at[old->program], new->shares.at[new->program]) >= SHARE_OF_A_LONE_ROOT;
    bool share_code = runs_code_of(old, new) || runs_code_of(new, old);
    if (old->has_groups && new->has_groups)
        return are_alone || share_code;
    /* Any other root may be a function. If one calls the other, they only start at two depths. */
    if (!share_code || calls(new, program_name(old)) || calls(old, program_name(new)))
        return false;
    return are_alone || old->has_groups || new->has_groups;
}

static void rename_program(struct side *old, struct side *new)
{
    struct profile *profile = old->profile;
    struct text from = program_name(old);
    struct text to = program_name(new);
    /* Under --by module, the program's code goes by its name too. */
    bool names_its_code = calls(new, to) && !calls(new, from);
    bool *is_program = memory_new(profile->functions.count, sizeof *is_program);
    for (size_t i = 1; i < profile->nodes.count; i++)
        is_program[profile->frames.at[profile->nodes.at[i].frame].function] |= is_root(old, i);
    struct buffer name = {0};
    for (size_t i = 0; i < profile->functions.count; i++) {
        struct function *function = &profile->functions.at[i];
        struct text own = profile_text(profile, function->name);
        size_t bracket = is_unnamed_code(own, from);
        if (!bracket && !((is_program[i] || names_its_code) &&
                          text_equal(stable_name_without_ids(own, old->has_pids), from)))
            continue;
        buffer_set(&name, text_head(own, bracket));
        buffer_add(&name, to);
        buffer_add(&name, text_after(own, bracket + from.size));
        function->name = profile_string(profile, buffer_text(&name));
    }
    free(is_program);
    buffer_release(&name);
}

void programs_unify_names(struct profile *old_profile, struct profile *new_profile,
                          const struct identity_options *options, struct warnings *warnings)
{
    struct side old;
    struct side new;
    side_init(&old, old_profile, options->has_pids);
    side_init(&new, new_profile, options->has_pids);
    choose_program(&old, &new);
    choose_program(&new, &old);
    bool is_guess = !old.has_groups && !new.has_groups;
    if (old.program != NO_ID && new.program != NO_ID && (options->is_strict || !is_guess)) {
        find_callees(&old);
        find_callees(&new);
        if (is_one_program(&old, &new)) {
            if (is_guess)
                warnings_add(
                    warnings, false,
                    "the roots '%.*s' and '%.*s' run the same code, so they are compared as one",
                    TEXT_ARGS(program_name(&old)), TEXT_ARGS(program_name(&new)));
            rename_program(&old, &new);
        }
    }
    side_release(&old);
    side_release(&new);
}
