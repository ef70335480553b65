/*
 * Gives lines to stacks of functions, where the input only says what each line cost in all.
 *
 * A function's own cost is a deck of cards, each a part of the cost of one of its lines, and so are
 * its calls of each callee. The decks are shuffled. A stack takes the top card of the deck of each
 * of its frames, and is split where a card runs out. So every line gets what the input says, and
 * the stacks, read without their lines, stay exactly as they were.
 */
#ifndef PROF_CALLGRAPH_LINES_H
#define PROF_CALLGRAPH_LINES_H

#include "shapes/callgraph/graph.h"

struct line_card {
    uint32_t frame; /* with its line */
    int64_t amount;
};

struct line_deck {
    size_t top, end;   /* among the dealer's cards */
    uint32_t heaviest; /* the frame for whatever is asked after the last card */
};

/* Remembers, for a node, the deck of its parent's calls to it. */
struct line_link {
    uint32_t thread, deck;
    bool is_known;
};

/* A frame of the stack at hand. */
struct line_step {
    uint32_t frame, deck;
};

struct line_dealer {
    struct profile *profile;
    struct pool deck_keys; /* deck `id` has key `id + 1` */
    ARRAY(struct line_deck) decks;
    ARRAY(struct line_card) cards;
    ARRAY(struct line_link) links; /* by node */
    ARRAY(struct line_step) steps; /* the leaf first */
    ARRAY(uint32_t) last_nodes;    /* of the stack that was dealt last, the root first */
    size_t steps_taken;
};

/* The graph's functions must have their frames. A cost with a negative line gets no lines. */
void line_dealer_init(struct line_dealer *dealer, struct profile *profile,
                      const struct call_graph *graph, const struct call_cost *cost);
void line_dealer_release(struct line_dealer *dealer);

/* Changes `*node` to the same stack with lines. Returns how much of `amount` belongs there. */
int64_t line_dealer_take(struct line_dealer *dealer, uint32_t *node, uint32_t thread,
                         int64_t amount);

#endif
