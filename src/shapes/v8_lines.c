#include "shapes/v8_lines.h"

#include "base/number.h"
#include "base/search.h"

/* One line's part of a node's weight. */
struct share {
    uint32_t link;       /* of the line */
    int64_t ticks_to;    /* its ticks, with those of the node's earlier lines */
    int64_t first_place; /* it has the node's samples from this place up to the next share's */
    int64_t owed_ns;
};

struct shared_node {
    size_t first, count; /* of the shares */
    int64_t samples, time_ns;
    int64_t place, step; /* these visit each place once, and far from the one before */
    size_t first_owed;   /* its earlier shares have all their time */
};

struct sharing {
    ARRAY(struct share) shares;
    struct shared_node *by_link;
    size_t link_count;
};

static int by_link_and_line(const void *left, const void *right, void *context)
{
    (void)context;
    const struct line_ticks *a = left;
    const struct line_ticks *b = right;
    return COMPARE(pair_key(a->link, a->line), pair_key(b->link, b->line));
}

/* Ticks stop at 32 bits, so that part_of cannot overflow. */
static void add_share(struct sharing *sharing, struct shared_node *node, uint32_t link,
                      int64_t ticks)
{
    int64_t before = node->count ? ARRAY_LAST(sharing->shares).ticks_to : 0;
    ticks = MIN(ticks, INT32_MAX - before);
    if (ticks <= 0)
        return;
    if (!node->count++)
        node->first = node->first_owed = sharing->shares.count;
    ARRAY_PUSH(sharing->shares, (struct share){.link = link, .ticks_to = before + ticks});
}

static struct sharing list_shares(struct v8_nodes *nodes)
{
    struct sharing sharing = {.link_count = nodes->links.list.count};
    sharing.by_link = memory_new(sharing.link_count, sizeof *sharing.by_link);
    ARRAY_EXTEND(nodes->weights, sharing.link_count);
    ARRAY_SORT(nodes->ticks, by_link_and_line, NULL);
    for (size_t i = 0; i < nodes->ticks.count; i++) {
        struct line_ticks line = nodes->ticks.at[i];
        struct shared_node *node = &sharing.by_link[line.link];
        add_share(&sharing, node, v8_nodes_at_line(nodes, line.link, line.line), line.ticks);
        bool is_last = i + 1 == nodes->ticks.count || nodes->ticks.at[i + 1].link != line.link;
        if (is_last && node->count) /* the hits whose line V8 did not know */
            add_share(&sharing, node, line.link,
                      nodes->weights.at[line.link] - ARRAY_LAST(sharing.shares).ticks_to);
    }
    return sharing;
}

/* How much of `amount` belongs to the node's first `count` lines. */
static int64_t part_of(const struct sharing *sharing, const struct shared_node *node, size_t count,
                       int64_t amount)
{
    const struct share *shares = sharing->shares.at + node->first;
    int64_t ticks = count ? shares[count - 1].ticks_to : 0;
    int64_t all = shares[node->count - 1].ticks_to;
    return amount / all * ticks + (amount % all * ticks + all / 2) / all;
}

static bool have_common_factor(int64_t a, int64_t b)
{
    while (b) {
        int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a > 1;
}

static void divide(struct sharing *sharing, struct shared_node *node)
{
    for (size_t i = 0; i < node->count; i++) {
        struct share *share = &sharing->shares.at[node->first + i];
        share->first_place = part_of(sharing, node, i, node->samples);
        share->owed_ns =
            part_of(sharing, node, i + 1, node->time_ns) - part_of(sharing, node, i, node->time_ns);
    }
    /* Steps of the golden ratio spread each line's samples most evenly. */
    node->step = node->samples * 618 / 1000 + 1;
    while (node->samples && have_common_factor(node->step, node->samples))
        node->step++;
}

static int by_first_place(const void *a, const void *b, void *context)
{
    (void)context;
    return COMPARE(((const struct share *)a)->first_place, ((const struct share *)b)->first_place);
}

static struct share *next_share(struct sharing *sharing, struct shared_node *node)
{
    struct share *shares = sharing->shares.at + node->first;
    struct share wanted = {.first_place = node->place};
    node->place = (node->place + node->step) % node->samples;
    size_t up_to = search_count_up_to(shares, node->count, sizeof *shares, by_first_place, &wanted);
    return &shares[up_to - 1];
}

/* Time that the sample's own line is not owed goes to the lines that are. */
static void deal(struct sharing *sharing, struct samples *samples, size_t index,
                 int64_t duration_ns)
{
    struct shared_node *node = &sharing->by_link[samples->at[index].link];
    if (!node->count)
        return;
    struct share *share = next_share(sharing, node);
    samples->at[index].link = share->link;
    int64_t now = samples->at[index].time_ns;
    while (duration_ns > share->owed_ns && node->first_owed < node->first + node->count) {
        duration_ns -= share->owed_ns;
        now += share->owed_ns;
        share->owed_ns = 0;
        share = &sharing->shares.at[node->first_owed];
        node->first_owed += share->owed_ns < duration_ns;
        if (share->owed_ns)
            ARRAY_PUSH(*samples,
                       (struct sample){.time_ns = now, .link = share->link, .is_remainder = true});
    }
    share->owed_ns -= MIN(duration_ns, share->owed_ns);
}

static void release(struct sharing *sharing)
{
    ARRAY_RELEASE(sharing->shares);
    free(sharing->by_link);
}

void v8_lines_share_samples(struct v8_nodes *nodes, struct samples *samples)
{
    size_t count = samples->count;
    samples_sort(samples->at, count);
    if (!nodes->ticks.count)
        return;
    struct sharing sharing = list_shares(nodes);
    for (size_t i = 0; i < count; i++) {
        struct shared_node *node = &sharing.by_link[samples->at[i].link];
        node->samples++;
        node->time_ns =
            number_add_clamped(node->time_ns, samples_duration_ns(samples->at, count, i));
    }
    for (size_t link = 0; link < sharing.link_count; link++)
        divide(&sharing, &sharing.by_link[link]);
    for (size_t i = 0; i < count; i++)
        deal(&sharing, samples, i, samples_duration_ns(samples->at, count, i));
    release(&sharing);
}

void v8_lines_share_weights(struct v8_nodes *nodes)
{
    struct sharing sharing = list_shares(nodes);
    ARRAY_EXTEND(nodes->weights, nodes->links.list.count);
    for (size_t link = 0; link < sharing.link_count; link++) {
        const struct shared_node *node = &sharing.by_link[link];
        int64_t hits = nodes->weights.at[link];
        if (node->count)
            nodes->weights.at[link] = 0;
        for (size_t i = 0; i < node->count; i++)
            nodes->weights.at[sharing.shares.at[node->first + i].link] +=
                part_of(&sharing, node, i + 1, hits) - part_of(&sharing, node, i, hits);
    }
    release(&sharing);
}
