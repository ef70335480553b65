#include "report/causes.h"

#include "base/escape.h"

#include <math.h>

#define MOST_CAUSES 20
#define PATH_START 2
#define PATH_END 4

/* Without a gate, growth below this share of the old total is not worth naming. */
#define LEAST_SHARE 0.01

struct suspect {
    struct change *change; /* NULL for a function that has not grown enough */
    double own_growth;     /* of the stacks in which it is the deepest suspect */
    uint32_t block;        /* where it grew most */
};

struct inquiry {
    struct changes *changes;
    struct suspect *suspects; /* by function */
    int64_t *old, *new;       /* by block: totals */
    double least_growth;
};

static double growth_of(const struct inquiry *inquiry, size_t block)
{
    return (double)inquiry->new[block] - (double)inquiry->old[block];
}

static void attribute_growth(struct inquiry *inquiry)
{
    const struct functions *functions = &inquiry->changes->functions;
    const struct tree *tree = &functions->tree;
    uint32_t *deepest = memory_new(tree->blocks.count, sizeof *deepest);
    deepest[0] = NO_ID;
    for (size_t block = 1; block < tree->blocks.count; block++) {
        uint32_t function = functions_of_block(functions, block);
        deepest[block] =
            inquiry->suspects[function].change ? function : deepest[tree->blocks.at[block].parent];
        if (deepest[block] != NO_ID)
            inquiry->suspects[deepest[block]].own_growth += growth_of(inquiry, block);
    }
    free(deepest);
    tree_accumulate(tree, inquiry->old);
    tree_accumulate(tree, inquiry->new);
    for (uint32_t block = 1; block < tree->blocks.count; block++) {
        struct suspect *suspect = &inquiry->suspects[functions_of_block(functions, block)];
        if (!suspect->block || growth_of(inquiry, block) > growth_of(inquiry, suspect->block))
            suspect->block = block;
    }
}

/*
 * A helper that has grown only under one of its several callers has not become slower: that caller
 * asks more of it. Returns that caller, or else the function itself.
 */
static uint32_t who_asked_more(const struct inquiry *inquiry, uint32_t function)
{
    const struct functions *functions = &inquiry->changes->functions;
    const struct tree *tree = &functions->tree;
    const struct suspect *helper = &inquiry->suspects[function];
    uint32_t parent = tree->blocks.at[helper->block].parent;
    uint32_t caller = parent ? functions_of_block(functions, parent) : function;
    double old = 0;
    double growth = 0;
    for (size_t block = 1; block < tree->blocks.count; block++) {
        parent = tree->blocks.at[block].parent;
        if (parent && functions->is_outermost[block] &&
            functions_of_block(functions, block) == function &&
            functions_of_block(functions, parent) == caller) {
            old += (double)inquiry->old[block];
            growth += growth_of(inquiry, block);
        }
    }
    struct shift total = helper->change->total;
    bool is_lopsided = growth >= 0.75 * shift_growth(total) && old < 0.6 * (double)total.old;
    return is_lopsided && inquiry->suspects[caller].change ? caller : function;
}

static int by_own_growth(const void *a, const void *b, void *context)
{
    const struct suspect *suspects = context;
    return COMPARE(suspects[*(const uint32_t *)b].own_growth,
                   suspects[*(const uint32_t *)a].own_growth);
}

static void choose_causes(struct inquiry *inquiry)
{
    struct changes *changes = inquiry->changes;
    ARRAY(uint32_t) order = {0};
    for (uint32_t i = 0; i < changes->functions.ranking.count; i++)
        if (inquiry->suspects[i].change)
            ARRAY_PUSH(order, i);
    ARRAY_SORT(order, by_own_growth, inquiry->suspects);
    for (size_t i = 0; i < MIN(order.count, MOST_CAUSES); i++) {
        const struct suspect *suspect = &inquiry->suspects[order.at[i]];
        struct shift total = suspect->change->total;
        bool is_cause = 2 * suspect->own_growth > shift_growth(total) ||
                        suspect->own_growth > fmax(inquiry->least_growth, total.margin);
        if (i && !is_cause)
            continue;
        struct suspect *cause = &inquiry->suspects[who_asked_more(inquiry, order.at[i])];
        if (!cause->change->cause) {
            ARRAY_PUSH(changes->causes, (struct cause){cause->change->function, suspect->block});
            cause->change->cause = (uint32_t)changes->causes.count;
        }
    }
    ARRAY_RELEASE(order);
}

void causes_find(struct changes *changes)
{
    const struct functions *functions = &changes->functions;
    const struct profile *diff = functions->profile;
    bool has_gate = changes->fail_over >= 0;
    struct inquiry inquiry = {
        .changes = changes,
        .suspects = memory_new(functions->ranking.count, sizeof(struct suspect)),
        .old = tree_self_weights(&functions->tree, diff, diff->baseline),
        .new = tree_self_weights(&functions->tree, diff, diff->metric),
        .least_growth = fabs((double)changes->whole.total.old) *
                        (has_gate ? changes->fail_over / 100 : LEAST_SHARE),
    };
    for (size_t i = 0; i < changes->list.count; i++) {
        struct change *change = &changes->list.at[i];
        if (shift_growth(change->total) > fmax(inquiry.least_growth, change->total.margin) &&
            !functions_is_group(functions, change->function))
            inquiry.suspects[change->function].change = change;
    }
    attribute_growth(&inquiry);
    choose_causes(&inquiry);
    free(inquiry.suspects);
    free(inquiry.old);
    free(inquiry.new);
}

/* By depth, less one: the functions on the way to a block. The caller frees the array. */
static uint32_t *path_to(const struct functions *functions, uint32_t block)
{
    const struct block *blocks = functions->tree.blocks.at;
    uint32_t *path = memory_new(blocks[block].depth, sizeof *path);
    for (; block; block = blocks[block].parent)
        path[blocks[block].depth - 1] = functions_of_block(functions, block);
    return path;
}

void causes_describe_path(const struct changes *changes, struct cause cause, size_t name_width,
                          struct buffer *out)
{
    size_t depth = changes->functions.tree.blocks.at[cause.block].depth;
    uint32_t *path = path_to(&changes->functions, cause.block);
    for (size_t i = 0; i < depth; i++) {
        buffer_add_string(out, i ? " › " : "");
        if (i == PATH_START && depth > PATH_START + PATH_END + 1) {
            buffer_printf(out, "(%zu more)", depth - PATH_START - PATH_END);
            i = depth - PATH_END - 1;
        } else {
            changes_add_caption(changes, path[i], name_width, out);
        }
    }
    free(path);
}

void causes_add_json_path(const struct changes *changes, struct cause cause, struct buffer *out)
{
    uint32_t *path = path_to(&changes->functions, cause.block);
    for (size_t i = 0; i < changes->functions.tree.blocks.at[cause.block].depth; i++) {
        buffer_add_byte(out, i ? ',' : '[');
        escape_json(out, functions_name(&changes->functions, path[i]));
    }
    buffer_add_byte(out, ']');
    free(path);
}
