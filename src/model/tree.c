#include "model/tree.h"

struct block_links {
    uint32_t child, sibling; /* 0 for none, as the root is neither */
};

static struct block_links *link_used_nodes(const struct profile *profile)
{
    struct block_links *links = memory_new_table(profile->nodes.count, sizeof *links);
    for (uint32_t i = (uint32_t)profile->nodes.count - 1; i > 0; i--) {
        const struct node *node = &profile->nodes.at[i];
        if (links[i].child || node->first_cell != NO_ID) {
            links[i].sibling = links[node->parent].child;
            links[node->parent].child = i;
        }
    }
    return links;
}

/* A node that waits for its block. */
struct waiting {
    uint32_t detail, node, parent_block;
};

static int last_first(const void *a, const void *b, void *context)
{
    (void)context;
    return COMPARE(((const struct waiting *)b)->detail, ((const struct waiting *)a)->detail);
}

static void sort_waiting(struct waiting *items, size_t count)
{
    if (count > 24) {
        memory_sort(items, count, sizeof *items, last_first, NULL);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        struct waiting item = items[i];
        size_t place = i;
        for (; place > 0 && items[place - 1].detail < item.detail; place--)
            items[place] = items[place - 1];
        items[place] = item;
    }
}

/* All zeros thins nothing. */
struct thinning {
    const int64_t *totals; /* by node */
    double least_total;
};

static bool is_too_light(struct thinning thinning, const struct waiting *nodes, size_t count)
{
    int64_t total = 0;
    for (size_t i = 0; thinning.totals && i < count; i++)
        total += thinning.totals[nodes[i].node];
    return (double)total < thinning.least_total;
}

static void build(struct tree *tree, const struct profile *profile, const struct ranking *ranking,
                  const uint32_t *rank, struct thinning thinning)
{
    const struct node *nodes = profile->nodes.at;
    size_t map_size = profile->nodes.count * sizeof(uint32_t);
    *tree = (struct tree){.block_of_node = memset(memory_new(map_size, 1), 0xff, map_size)};
    ARRAY_RESERVE(tree->blocks, thinning.totals ? 0 : profile->nodes.count);
    struct block_links *links = link_used_nodes(profile);

    /* The next block's nodes are on top. Their children take their place. */
    ARRAY(struct waiting) stack = {0};
    ARRAY_PUSH(stack, (struct waiting){0, ROOT_NODE, 0});
    while (stack.count) {
        struct waiting top = ARRAY_LAST(stack);
        uint32_t block = (uint32_t)tree->blocks.count;
        uint32_t frame = nodes[top.node].frame;
        ARRAY_PUSH(tree->blocks,
                   (struct block){top.parent_block, frame, nodes[top.node].depth, block + 1});
        size_t end = stack.count;
        size_t start = end - 1;
        uint32_t only = links[top.node].child;
        if (only && !links[only].sibling && !is_too_light(thinning, &top, 1) &&
            (!start || stack.at[start - 1].parent_block != top.parent_block)) {
            /* Most nodes are links in a chain, with nothing to merge or sort. */
            tree->block_of_node[top.node] = block;
            stack.at[start] = (struct waiting){0, only, block};
            continue;
        }
        while (start > 0 && stack.at[start - 1].parent_block == top.parent_block &&
               rank[nodes[stack.at[start - 1].node].frame] == rank[frame])
            start--;
        bool is_end = is_too_light(thinning, stack.at + start, end - start);
        for (size_t i = start; i < end; i++) {
            uint32_t node = stack.at[i].node;
            tree->block_of_node[node] = block;
            for (uint32_t child = is_end ? 0 : links[node].child; child;
                 child = links[child].sibling)
                ARRAY_PUSH(stack,
                           (struct waiting){ranking->detail[nodes[child].frame], child, block});
        }
        size_t children = stack.count - end;
        for (size_t i = 0; i < children; i++)
            stack.at[start + i] = stack.at[end + i];
        stack.count = start + children;
        sort_waiting(stack.at + start, children);
    }
    for (size_t i = tree->blocks.count - 1; i > 0; i--) {
        struct block *parent = &tree->blocks.at[tree->blocks.at[i].parent];
        parent->end = MAX(parent->end, tree->blocks.at[i].end);
    }
    ARRAY_RELEASE(stack);
    free(links);
}

void tree_init(struct tree *tree, const struct profile *profile, const struct ranking *ranking,
               const uint32_t *rank)
{
    build(tree, profile, ranking, rank, (struct thinning){0});
}

void tree_init_thinned(struct tree *tree, const struct profile *profile,
                       const struct ranking *ranking, double least_share)
{
    const struct metric *metric = &profile->metrics.at[profile->metric];
    /* In a diff, or with negative weights, a light block can have wide children. */
    if (profile->baseline != NO_ID || (uint64_t)metric_total(metric) != metric->magnitude) {
        tree_init(tree, profile, ranking, ranking->rank);
        return;
    }
    const struct node *nodes = profile->nodes.at;
    int64_t *totals = memory_new_table(profile->nodes.count, sizeof *totals);
    for (size_t i = 0; i < metric->weights.values.count; i++)
        totals[profile->cells.at[weights_cell(&metric->weights, i)].node] +=
            metric->weights.values.at[i];
    for (size_t i = profile->nodes.count - 1; i > 0; i--)
        totals[nodes[i].parent] += totals[i];
    build(tree, profile, ranking, ranking->rank,
          (struct thinning){totals, least_share * (double)metric->magnitude});
    free(totals);
    for (size_t i = 1; i < profile->nodes.count; i++)
        if (tree->block_of_node[i] == NO_ID)
            tree->block_of_node[i] = tree->block_of_node[nodes[i].parent];
}

void tree_release(struct tree *tree)
{
    ARRAY_RELEASE(tree->blocks);
    free(tree->block_of_node);
}

int64_t *tree_self_weights(const struct tree *tree, const struct profile *profile, uint32_t metric)
{
    int64_t *weights = memory_new(tree->blocks.count, sizeof *weights);
    if (metric == NO_ID)
        return weights;
    const struct weights *column = &profile->metrics.at[metric].weights;
    for (size_t i = 0; i < column->values.count; i++)
        weights[tree->block_of_node[profile->cells.at[weights_cell(column, i)].node]] +=
            column->values.at[i];
    return weights;
}

bool *tree_find_single_lines(const struct tree *tree, const struct profile *profile)
{
    bool *is_single = memset(memory_new(tree->blocks.count, 1), true, tree->blocks.count);
    for (size_t node = 1; node < profile->nodes.count; node++) {
        uint32_t block = tree->block_of_node[node];
        if (block != NO_ID)
            is_single[block] &= profile_same_line(profile, profile->nodes.at[node].frame,
                                                  tree->blocks.at[block].frame);
    }
    return is_single;
}

void tree_accumulate(const struct tree *tree, int64_t *weights)
{
    for (size_t i = tree->blocks.count - 1; i > 0; i--)
        weights[tree->blocks.at[i].parent] += weights[i];
}
