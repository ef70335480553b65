#include "transform/stacks.h"

#include "model/copy.h"
#include "model/tree.h"
#include "symbols/spelling.h"

enum match {
    IS_TRIED = 1,
    IN_FOCUS = 2,
    IS_IGNORED = 4,
    IS_HIDDEN = 8,
    IS_ROOTED = 16,
};

/* By string, so that frames that share a name are tried once. */
static unsigned match_name(const struct profile *profile, const struct stack_filter *filter,
                           uint8_t *verdicts, uint32_t name)
{
    if (!verdicts[name]) {
        struct text text = profile_text(profile, name);
        verdicts[name] = (uint8_t)(IS_TRIED | (patterns_match(filter->focus, text) ? IN_FOCUS : 0) |
                                   (patterns_match(filter->ignore, text) ? IS_IGNORED : 0) |
                                   (patterns_match(filter->hide, text) ? IS_HIDDEN : 0) |
                                   (patterns_match(filter->root, text) ? IS_ROOTED : 0));
    }
    return verdicts[name];
}

void stacks_filter(struct profile *profile, const struct stack_filter *filter)
{
    struct profile kept;
    struct copy copy;
    copy_begin_rewrite(&copy, &kept, profile);
    uint8_t *verdicts = memory_new(pool_size(&profile->strings), 1);
    uint8_t *paths = memory_new(profile->nodes.count, 1); /* IS_HIDDEN is the leaf's alone */
    paths[ROOT_NODE] =
        (filter->focus->list.count ? 0 : IN_FOCUS) | (filter->root->list.count ? 0 : IS_ROOTED);
    for (size_t i = 1; i < profile->nodes.count; i++) {
        const struct node *node = &profile->nodes.at[i];
        paths[i] =
            (uint8_t)((paths[node->parent] & ~(unsigned)IS_HIDDEN) |
                      match_name(profile, filter, verdicts, profile->frames.at[node->frame].name));
        copy.nodes[i] = copy.nodes[node->parent];
        if ((paths[i] & (IS_ROOTED | IS_HIDDEN | IS_IGNORED)) == IS_ROOTED)
            copy.nodes[i] = profile_child(&kept, copy.nodes[i], copy_frame(&copy, node->frame));
    }
    for (uint32_t i = 0; i < profile->cells.count; i++) {
        uint32_t node = profile->cells.at[i].node;
        if ((paths[node] & (IN_FOCUS | IS_ROOTED | IS_IGNORED)) != (IN_FOCUS | IS_ROOTED))
            continue;
        if (paths[node] & IS_HIDDEN)
            copy_cell_to_caller(&copy, i, copy.nodes[node]);
        else
            copy_cell(&copy, i, copy.nodes[node]);
    }
    free(verdicts);
    free(paths);
    copy_end_rewrite(&copy, profile);
}

static void name_by(struct frame_texts *frame, struct text by, struct buffer *name)
{
    struct text bare = frame_bare_name(frame->name);
    buffer_set(name, frame->name);
    if (text_is(by, "line") && frame->file.size) {
        buffer_set(name, bare);
        buffer_add_byte(name, ' ');
        buffer_add(name, text_basename(frame->file));
        if (frame->line)
            buffer_printf(name, ":%u", (unsigned)frame->line);
        buffer_add(name, text_after(frame->name, bare.size));
    } else if (text_is(by, "file") && frame->file.size) {
        buffer_set(name, frame->file);
    } else if (text_is(by, "module") && frame->module.size) {
        buffer_set(name, text_basename(frame->module));
        frame->file.size = 0;
    } else if (text_is(by, "file") || text_is(by, "module")) {
        name->size = 0;
        symbol_name_unknown(name, text_starts(frame->module, "[") ? TEXT("") : frame->module);
    }
    if (by.size && !text_is(by, "line"))
        frame->line = 0;
}

void stacks_rename(struct profile *profile, const char *by, struct patterns *renames)
{
    struct profile renamed;
    struct copy copy;
    struct buffer name = {0};
    copy_begin_rewrite(&copy, &renamed, profile);
    for (size_t i = 0; i < profile->frames.count; i++) {
        const struct frame *old = &profile->frames.at[i];
        struct frame_texts frame = {profile_text(profile, old->name),
                                    profile_text(profile, old->file),
                                    profile_text(profile, old->module), old->line, old->kind};
        name_by(&frame, text_of(by), &name);
        patterns_replace(renames, &name);
        frame.name = buffer_text(&name);
        copy.frames[i] = profile_frame(&renamed, &frame);
    }
    /* Calls within one file or module are no step from one to another. */
    bool joins_neighbours = text_is(text_of(by), "file") || text_is(text_of(by), "module");
    for (size_t i = 1; i < profile->nodes.count; i++) {
        const struct node *node = &profile->nodes.at[i];
        uint32_t frame = copy.frames[node->frame];
        copy.nodes[i] = copy.nodes[node->parent];
        if (!joins_neighbours || copy.nodes[i] == ROOT_NODE ||
            renamed.frames.at[renamed.nodes.at[copy.nodes[i]].frame].name !=
                renamed.frames.at[frame].name)
            copy.nodes[i] = profile_child(&renamed, copy.nodes[i], frame);
    }
    copy_cells(&copy);
    copy_end_rewrite(&copy, profile);
    buffer_release(&name);
}

/* What entering a block changed of the folded stack, to be undone on leaving it. */
struct undo {
    uint32_t depth, replaced_node, replaced_depth, name;
};

/* The folded stack on the way down the tree. Beyond its depth lie leftovers. */
struct folding {
    ARRAY(uint32_t) nodes; /* by depth */
    uint32_t depth;
    uint32_t *depths; /* by name: where it was last put */
    ARRAY(struct undo) undos;
};

static void leave_block(struct folding *folding)
{
    struct undo undo = folding->undos.at[--folding->undos.count];
    folding->nodes.at[undo.depth + 1] = undo.replaced_node;
    folding->depths[undo.name] = undo.replaced_depth;
    folding->depth = undo.depth;
}

static uint32_t enter_block(struct folding *folding, struct copy *copy, uint32_t source_frame)
{
    struct profile *folded = copy->target;
    uint32_t frame = copy_frame(copy, source_frame);
    uint32_t name = copy->source->frames.at[source_frame].name;
    uint32_t depth = folding->depths[name];
    ARRAY_EXTEND(folding->nodes, (size_t)folding->depth + 2);
    uint32_t *nodes = folding->nodes.at;
    ARRAY_PUSH(folding->undos,
               (struct undo){folding->depth, nodes[folding->depth + 1], depth, name});
    if (!depth || depth > folding->depth ||
        folded->frames.at[folded->nodes.at[nodes[depth]].frame].name !=
            folded->frames.at[frame].name) {
        depth = folding->depths[name] = folding->depth + 1;
        nodes[depth] = profile_child(folded, nodes[depth - 1], frame);
    }
    folding->depth = depth;
    return nodes[depth];
}

void stacks_fold_recursion(struct profile *profile)
{
    struct profile folded;
    struct copy copy;
    struct ranking ranking;
    struct tree tree;
    copy_begin_rewrite(&copy, &folded, profile);
    ranking_init(&ranking, profile, NULL);
    tree_init(&tree, profile, &ranking, ranking.detail);
    struct folding folding = {.depths = memory_new(pool_size(&profile->strings), sizeof(uint32_t))};
    uint32_t *twins = memory_new(tree.blocks.count, sizeof *twins);
    for (size_t block = 1; block < tree.blocks.count; block++) {
        while (folding.undos.count >= tree.blocks.at[block].depth)
            leave_block(&folding);
        twins[block] = enter_block(&folding, &copy, tree.blocks.at[block].frame);
    }
    for (uint32_t i = 0; i < profile->cells.count; i++)
        copy_cell(&copy, i, twins[tree.block_of_node[profile->cells.at[i].node]]);
    copy_end_rewrite(&copy, profile);
    free(twins);
    free(folding.depths);
    ARRAY_RELEASE(folding.nodes);
    ARRAY_RELEASE(folding.undos);
    tree_release(&tree);
    ranking_release(&ranking);
}

void stacks_reverse(struct profile *profile)
{
    struct profile reversed;
    struct copy copy;
    const struct node *nodes = profile->nodes.at;
    copy_begin_rewrite(&copy, &reversed, profile);
    for (uint32_t i = 0; i < profile->cells.count; i++) {
        uint32_t leaf = profile->cells.at[i].node;
        if (copy.nodes[leaf] == NO_ID) {
            copy.nodes[leaf] = ROOT_NODE;
            for (uint32_t node = leaf; node != ROOT_NODE; node = nodes[node].parent)
                copy.nodes[leaf] = profile_child(&reversed, copy.nodes[leaf],
                                                 copy_frame(&copy, nodes[node].frame));
        }
        copy_cell_to_caller(&copy, i, copy.nodes[leaf]);
    }
    copy_end_rewrite(&copy, profile);
}
