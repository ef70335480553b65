#include "formats/svg/preorder.h"

#include "base/keyed.h"

struct sibling {
    uint64_t parent_and_frame;
    uint32_t node, size;
};

/* By node: how many of the stored nodes are at or below it. */
static uint32_t *count_subtrees(const struct profile *profile)
{
    uint32_t *sizes = memory_new_table(profile->nodes.count, sizeof *sizes);
    for (size_t i = profile->nodes.count - 1; i > 0; i--)
        if (sizes[i] || profile->nodes.at[i].first_cell != NO_ID)
            sizes[profile->nodes.at[i].parent] += ++sizes[i];
    sizes[ROOT_NODE]++;
    return sizes;
}

/* By node: the room that its earlier siblings take. Most nodes have none, and need no sorting. */
static uint32_t *count_earlier_siblings(const struct profile *profile,
                                        const struct ranking *ranking, const uint32_t *sizes)
{
    const struct node *nodes = profile->nodes.at;
    ARRAY(struct sibling) siblings = {0};
    for (uint32_t i = 1; i < profile->nodes.count; i++)
        if (sizes[i] && sizes[i] + 1 < sizes[nodes[i].parent])
            ARRAY_PUSH(siblings, (struct sibling){(uint64_t)nodes[i].parent << 32 |
                                                      ranking->detail[nodes[i].frame],
                                                  i, sizes[i]});
    ARRAY_SORT_BY_KEY(siblings);
    uint32_t *earlier = memory_new_table(profile->nodes.count, sizeof *earlier);
    for (size_t i = 1; i < siblings.count; i++) {
        const struct sibling *before = &siblings.at[i - 1];
        if (before->parent_and_frame >> 32 == siblings.at[i].parent_and_frame >> 32)
            earlier[siblings.at[i].node] = earlier[before->node] + before->size;
    }
    ARRAY_RELEASE(siblings);
    return earlier;
}

void preorder_init(struct preorder *order, const struct profile *profile,
                   const struct ranking *ranking)
{
    uint32_t *sizes = count_subtrees(profile);
    uint32_t *places = count_earlier_siblings(profile, ranking, sizes);
    for (size_t i = 1; i < profile->nodes.count; i++)
        places[i] = sizes[i] ? places[profile->nodes.at[i].parent] + 1 + places[i] : NO_ID;
    /* The sizes have done their work, so their array can hold the result. */
    *order = (struct preorder){sizes, places, sizes[ROOT_NODE]};
    for (uint32_t i = 0; i < profile->nodes.count; i++)
        if (places[i] != NO_ID)
            order->nodes[places[i]] = i;
}

void preorder_release(struct preorder *order)
{
    free(order->nodes);
    free(order->place_of_node);
}
