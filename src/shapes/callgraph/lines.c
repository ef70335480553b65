#include "shapes/callgraph/lines.h"

#include "base/number.h"

#include <math.h>

/* More cards mix the lines more evenly. Each card of a call may cost a whole new stack. */
#define OWN_CARDS 16384
#define CALL_CARDS 2048

/* Past these, callers go without their lines. Only a very deep and dense graph gets so far. */
#define MOST_STEPS ((size_t)128 << 20)
#define MOST_NODES ((size_t)4 << 20)

/* Functions that are one frame share their decks, since stacks cannot tell them apart. */
struct deck_key {
    uint32_t thread, frame;
    uint32_t callee; /* a frame, CALLEE_NONE or CALLEE_ANY */
};

/* A line's whole cost, before it is cut into cards. */
struct lot {
    uint32_t deck;
    bool is_own;
    struct line_card card;
};

struct lots {
    ARRAY(struct lot) list;
};

static struct text bytes_of(const struct deck_key *key)
{
    return (struct text){(const char *)key, sizeof *key};
}

static struct lot lot_of(struct line_dealer *dealer, const struct call_graph *graph,
                         struct call_line line, int64_t amount)
{
    struct call_function function = graph->functions.at[line.function];
    struct deck_key key = {function.thread, function.frame, line.callee};
    if (line.callee != CALLEE_NONE && line.callee != CALLEE_ANY)
        key.callee = graph->functions.at[line.callee].frame;
    struct frame frame = dealer->profile->frames.at[function.frame];
    frame.line = line.line;
    if (line.line && line.file)
        frame.file = line.file;
    return (struct lot){pool_intern(&dealer->deck_keys, bytes_of(&key)) - 1,
                        line.callee == CALLEE_NONE,
                        {profile_intern_frame(dealer->profile, frame), amount}};
}

static int compare_lots(const void *left, const void *right, void *context)
{
    const struct lot *a = left, *b = right;
    (void)context;
    return a->deck != b->deck ? COMPARE(a->deck, b->deck) : COMPARE(a->card.frame, b->card.frame);
}

/* Sorted by deck, with each line once. */
static struct lots list_lots(struct line_dealer *dealer, const struct call_graph *graph,
                             const struct call_cost *cost)
{
    struct lots lots = {0};
    for (uint32_t id = 0; id < cost->by_line.count; id++)
        if (cost->by_line.at[id])
            ARRAY_PUSH(lots.list,
                       lot_of(dealer, graph, call_graph_line(graph, id), cost->by_line.at[id]));
    ARRAY_SORT(lots.list, compare_lots, NULL);
    size_t kept = 0;
    for (size_t i = 0; i < lots.list.count; i++) {
        struct lot lot = lots.list.at[i];
        if (kept && compare_lots(&lot, &lots.list.at[kept - 1], NULL) == 0)
            lot.card.amount = number_add_clamped(lot.card.amount, lots.list.at[--kept].card.amount);
        lots.list.at[kept++] = lot;
    }
    lots.list.count = kept;
    return lots;
}

static bool is_alone_in_deck(const struct lots *lots, size_t i)
{
    const struct lot *at = lots->list.at;
    return (i == 0 || at[i - 1].deck != at[i].deck) &&
           (i + 1 == lots->list.count || at[i + 1].deck != at[i].deck);
}

static int64_t find_card_size(const struct lots *lots, bool is_own)
{
    double sum = 0;
    for (size_t i = 0; i < lots->list.count; i++)
        if (lots->list.at[i].is_own == is_own && !is_alone_in_deck(lots, i))
            sum += (double)lots->list.at[i].card.amount;
    return (int64_t)fmin(sum / (is_own ? OWN_CARDS : CALL_CARDS), 0x1p62) + 1;
}

/* Puts the card at a random place in the last deck; alike on every run. */
static void shuffle_in(struct line_dealer *dealer, struct line_card card)
{
    struct line_deck *deck = &ARRAY_LAST(dealer->decks);
    ARRAY_PUSH(dealer->cards, card);
    deck->end = dealer->cards.count;
    size_t place = deck->top + (size_t)(hash_number(deck->end) % (deck->end - deck->top));
    ARRAY_LAST(dealer->cards) = dealer->cards.at[place];
    dealer->cards.at[place] = card;
}

static void cut_into_cards(struct line_dealer *dealer, const struct lots *lots)
{
    int64_t sizes[] = {find_card_size(lots, false), find_card_size(lots, true)};
    int64_t heaviest = 0;
    for (size_t i = 0; i < lots->list.count; i++) {
        struct lot lot = lots->list.at[i];
        if (lot.deck == dealer->decks.count) {
            ARRAY_PUSH(dealer->decks, (struct line_deck){dealer->cards.count, dealer->cards.count});
            heaviest = 0;
        }
        if (lot.card.amount > heaviest) {
            heaviest = lot.card.amount;
            ARRAY_LAST(dealer->decks).heaviest = lot.card.frame;
        }
        int64_t size = sizes[lot.is_own];
        for (int64_t left = lot.card.amount; left > 0 && !is_alone_in_deck(lots, i); left -= size)
            shuffle_in(dealer, (struct line_card){lot.card.frame, MIN(left, size)});
    }
}

void line_dealer_init(struct line_dealer *dealer, struct profile *profile,
                      const struct call_graph *graph, const struct call_cost *cost)
{
    *dealer = (struct line_dealer){.profile = profile};
    for (size_t id = 0; id < cost->by_line.count; id++)
        if (cost->by_line.at[id] < 0)
            return;
    struct lots lots = list_lots(dealer, graph, cost);
    cut_into_cards(dealer, &lots);
    ARRAY_RELEASE(lots.list);
}

void line_dealer_release(struct line_dealer *dealer)
{
    pool_release(&dealer->deck_keys);
    ARRAY_RELEASE(dealer->decks);
    ARRAY_RELEASE(dealer->cards);
    ARRAY_RELEASE(dealer->links);
    ARRAY_RELEASE(dealer->steps);
    ARRAY_RELEASE(dealer->last_nodes);
}

static uint32_t find_deck(struct line_dealer *dealer, struct deck_key key)
{
    uint32_t id = pool_find(&dealer->deck_keys, bytes_of(&key));
    return id == NO_ID ? NO_ID : id - 1;
}

static uint32_t find_callers_deck(struct line_dealer *dealer, uint32_t node, uint32_t thread)
{
    ARRAY_EXTEND(dealer->links, (size_t)node + 1);
    struct line_link *link = &dealer->links.at[node];
    if (!link->is_known || link->thread != thread) {
        const struct node *nodes = dealer->profile->nodes.at;
        uint32_t caller = nodes[nodes[node].parent].frame;
        uint32_t deck = find_deck(dealer, (struct deck_key){thread, caller, nodes[node].frame});
        if (deck == NO_ID)
            deck = find_deck(dealer, (struct deck_key){thread, caller, CALLEE_ANY});
        *link = (struct line_link){thread, deck, true};
    }
    return link->deck;
}

/* Returns the node below which the steps hang. */
static uint32_t list_steps(struct line_dealer *dealer, uint32_t node, uint32_t thread)
{
    const struct node *nodes = dealer->profile->nodes.at;
    bool has_room = dealer->steps_taken < MOST_STEPS && dealer->profile->nodes.count < MOST_NODES;
    uint32_t deck = find_deck(dealer, (struct deck_key){thread, nodes[node].frame, CALLEE_NONE});
    dealer->steps.count = 0;
    ARRAY_PUSH(dealer->steps, (struct line_step){nodes[node].frame, deck});
    for (; has_room && nodes[node].parent != ROOT_NODE; node = nodes[node].parent) {
        deck = find_callers_deck(dealer, node, thread);
        ARRAY_PUSH(dealer->steps, (struct line_step){nodes[nodes[node].parent].frame, deck});
    }
    dealer->steps_taken += dealer->steps.count;
    if (!has_room)
        profile_add_fact(dealer->profile, TEXT("lines of calls"),
                         TEXT("left out of some paths, as the graph is too large"));
    return nodes[node].parent;
}

/* NULL if the step has no deck, or its deck no more cards. */
static struct line_card *top_card(struct line_dealer *dealer, struct line_step step)
{
    if (step.deck == NO_ID)
        return NULL;
    const struct line_deck *deck = &dealer->decks.at[step.deck];
    return deck->top < deck->end ? &dealer->cards.at[deck->top] : NULL;
}

/* Most of a stack is that of the one before. */
static uint32_t find_child(struct line_dealer *dealer, uint32_t parent, uint32_t frame)
{
    const struct node *nodes = dealer->profile->nodes.at;
    size_t depth = nodes[parent].depth;
    ARRAY_EXTEND(dealer->last_nodes, depth + 1);
    uint32_t *last = &dealer->last_nodes.at[depth];
    if (*last == ROOT_NODE || nodes[*last].parent != parent || nodes[*last].frame != frame)
        *last = profile_child(dealer->profile, parent, frame);
    return *last;
}

int64_t line_dealer_take(struct line_dealer *dealer, uint32_t *node, uint32_t thread,
                         int64_t amount)
{
    if (!dealer->decks.count || *node == ROOT_NODE || amount <= 0)
        return amount;
    *node = list_steps(dealer, *node, thread);
    for (size_t i = dealer->steps.count; i-- > 0;) {
        struct line_step step = dealer->steps.at[i];
        const struct line_card *card = top_card(dealer, step);
        if (card)
            amount = MIN(amount, card->amount);
        if (step.deck != NO_ID)
            step.frame = card ? card->frame : dealer->decks.at[step.deck].heaviest;
        *node = find_child(dealer, *node, step.frame);
    }
    /* Every level of a recursion draws on the same deck, as the input counted every level. */
    for (size_t i = 0; i < dealer->steps.count; i++) {
        struct line_card *card = top_card(dealer, dealer->steps.at[i]);
        if (card && (card->amount -= amount) <= 0)
            dealer->decks.at[dealer->steps.at[i].deck].top++;
    }
    return amount;
}
