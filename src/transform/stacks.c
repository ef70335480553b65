#include "transform/stacks.h"

#include "base/limits.h"
#include "model/carry.h"
#include "model/tree.h"

enum match {
    IS_TRIED = 1,
    IN_FOCUS = 2,
    IS_IGNORED = 4,
    IS_HIDDEN = 8,
    IS_ROOTED = 16,
};

/* `verdicts` is by function, so that each is tried once. */
static unsigned match_function(const struct profile *profile, const struct stack_filter *filter,
                               uint8_t *verdicts, uint32_t id)
{
    const struct function *function = &profile->functions.at[id];
    if (!verdicts[id])
        verdicts[id] =
            (uint8_t)(IS_TRIED |
                      (patterns_match_function(filter->focus, profile, function) ? IN_FOCUS : 0) |
                      (patterns_match_function(filter->ignore, profile, function) ? IS_IGNORED
                                                                                  : 0) |
                      (patterns_match_function(filter->hide, profile, function) ? IS_HIDDEN : 0) |
                      (patterns_match_function(filter->root, profile, function) ? IS_ROOTED : 0));
    return verdicts[id];
}

void stacks_filter(struct profile *profile, const struct stack_filter *filter)
{
    struct profile kept;
    struct copy copy;
    copy_begin_rewrite(&copy, &kept, profile);
    struct patterns *all[] = {filter->focus, filter->ignore, filter->hide, filter->root};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        patterns_meet(all[i], profile);
    uint8_t *verdicts = memory_new(profile->functions.count, 1);
    uint8_t *paths = memory_new(profile->nodes.count, 1); /* IS_HIDDEN is the leaf's alone */
    paths[ROOT_NODE] =
        (filter->focus->list.count ? 0 : IN_FOCUS) | (filter->root->list.count ? 0 : IS_ROOTED);
    for (size_t i = 1; i < profile->nodes.count; i++) {
        const struct node *node = &profile->nodes.at[i];
        paths[i] = (uint8_t)((paths[node->parent] & ~(unsigned)IS_HIDDEN) |
                             match_function(profile, filter, verdicts,
                                            profile->frames.at[node->frame].function));
        copy.nodes[i] = copy.nodes[node->parent];
        if ((paths[i] & (IS_ROOTED | IS_HIDDEN | IS_IGNORED)) == IS_ROOTED)
            copy.nodes[i] = profile_child(&kept, copy.nodes[i], copy_frame(&copy, node->frame));
    }
    bool *has_lost_leaf = memory_new(profile->cells.count, sizeof *has_lost_leaf);
    for (uint32_t i = 0; i < profile->cells.count; i++) {
        uint32_t node = profile->cells.at[i].node;
        has_lost_leaf[i] = paths[node] & IS_HIDDEN;
        if ((paths[node] & (IN_FOCUS | IS_ROOTED | IS_IGNORED)) == (IN_FOCUS | IS_ROOTED))
            copy_cell(&copy, i, copy.nodes[node]);
    }
    carry_and_replace(&copy, profile, &(struct carry){.has_lost_leaf = has_lost_leaf});
    free(has_lost_leaf);
    free(verdicts);
    free(paths);
}

/* What entering a block changed of the folded stack, to be undone on leaving it. */
struct undo {
    uint32_t depth, replaced_depth, rank; /* the stack's depth, and the function's */
    struct folded_frame {
        uint32_t node, rank;
    } replaced;
};

/* The folded stack on the way down the tree. Beyond its depth lie leftovers. */
struct folding {
    ARRAY(struct folded_frame) stack; /* by depth */
    uint32_t depth;
    uint32_t *depths; /* by the rank of a function: where it was last put */
    ARRAY(struct undo) undos;
};

static void leave_block(struct folding *folding)
{
    struct undo undo = folding->undos.at[--folding->undos.count];
    folding->stack.at[folding->depth] = undo.replaced;
    folding->depths[undo.rank] = undo.replaced_depth;
    folding->depth = undo.depth;
}

static uint32_t enter_block(struct folding *folding, struct copy *copy, uint32_t frame,
                            uint32_t rank)
{
    uint32_t depth = folding->depths[rank];
    ARRAY_EXTEND(folding->stack, (size_t)folding->depth + 2);
    struct folded_frame *stack = folding->stack.at;
    if (!depth || depth > folding->depth || stack[depth].rank != rank)
        depth = folding->depth + 1;
    ARRAY_PUSH(folding->undos,
               (struct undo){folding->depth, folding->depths[rank], rank, stack[depth]});
    /* The inner call replaces the outer one, as its line is the one that ran. */
    stack[depth] = (struct folded_frame){
        profile_child(copy->target, stack[depth - 1].node, copy_frame(copy, frame)), rank};
    folding->depth = folding->depths[rank] = depth;
    return stack[depth].node;
}

void stacks_fold_recursion(struct profile *profile)
{
    struct profile folded;
    struct copy copy;
    struct ranking ranking;
    struct tree tree;
    copy_begin_rewrite(&copy, &folded, profile);
    ranking_init(&ranking, profile);
    tree_init(&tree, profile, &ranking, ranking.detail);
    struct folding folding = {.depths = memory_new(ranking.count, sizeof(uint32_t))};
    uint32_t *twins = memory_new(tree.blocks.count, sizeof *twins);
    for (size_t block = 1; block < tree.blocks.count; block++) {
        while (folding.undos.count >= tree.blocks.at[block].depth)
            leave_block(&folding);
        uint32_t frame = tree.blocks.at[block].frame;
        twins[block] = enter_block(&folding, &copy, frame, ranking.rank[frame]);
    }
    for (uint32_t i = 0; i < profile->cells.count; i++)
        copy_cell(&copy, i, twins[tree.block_of_node[profile->cells.at[i].node]]);
    carry_and_replace(&copy, profile, NULL);
    free(twins);
    free(folding.depths);
    ARRAY_RELEASE(folding.stack);
    ARRAY_RELEASE(folding.undos);
    tree_release(&tree);
    ranking_release(&ranking);
}

static uint64_t count_frames_of_stacks(const struct profile *profile)
{
    uint64_t frames = 0;
    for (size_t i = 0; i < profile->nodes.count; i++)
        frames += profile->nodes.at[i].first_cell == NO_ID ? 0 : profile->nodes.at[i].depth;
    return frames;
}

void stacks_reverse(struct profile *profile, size_t roots)
{
    /* Reversed stacks share little, so a deep chain unfolds to the square of its length. */
    if (count_frames_of_stacks(profile) > MAX_REVERSED_FRAMES) {
        error_set(&profile->fault,
                  "--reverse: the stacks have more frames in all than the limit of 50,000,000; "
                  "--fold-recursion or --root shortens them");
        return;
    }
    struct profile reversed;
    struct copy copy;
    const struct node *nodes = profile->nodes.at;
    copy_begin_rewrite(&copy, &reversed, profile);
    uint32_t *tops = memory_new(profile->nodes.count, sizeof *tops); /* by node: its last root */
    for (size_t i = 1; roots && i < profile->nodes.count; i++) {
        tops[i] = tops[nodes[i].parent];
        if (nodes[i].depth <= roots)
            tops[i] = profile_child(&reversed, tops[i], copy_frame(&copy, nodes[i].frame));
    }
    for (uint32_t i = 0; i < profile->cells.count; i++) {
        uint32_t leaf = profile->cells.at[i].node;
        if (copy.nodes[leaf] == NO_ID) {
            copy.nodes[leaf] = tops[leaf];
            for (uint32_t node = leaf; nodes[node].depth > roots; node = nodes[node].parent)
                copy.nodes[leaf] = profile_child(&reversed, copy.nodes[leaf],
                                                 copy_frame(&copy, nodes[node].frame));
        }
        copy_cell(&copy, i, copy.nodes[leaf]);
    }
    free(tops);
    bool *has_lost_leaf = memset(memory_new(profile->cells.count, 1), true, profile->cells.count);
    carry_and_replace(&copy, profile, &(struct carry){.has_lost_leaf = has_lost_leaf});
    free(has_lost_leaf);
}
