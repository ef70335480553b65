/* Cuts a profile's stacks into the locations that pprof and OTLP are written with. */
#ifndef PROF_LOCATED_CHAINS_H
#define PROF_LOCATED_CHAINS_H

#include "model/profile.h"

/* A sample names a location in a byte or two, so this bounds how far a small file can unfold. */
#define MAX_LOCATION_LINES 1024

/* A frame together with the callers that it was inlined in: what one location holds. */
struct chain {
    uint32_t caller; /* a chain, or NO_ID */
    uint32_t frame, length;
    uint32_t location; /* for the writer: its number in the file, or 0 until it is written */
    uint64_t address;
};

struct chains {
    const struct profile *profile;
    ARRAY(struct chain) list;
    uint32_t *of_node;
    struct buffer name;
};

void chains_init(struct chains *chains, const struct profile *profile);
void chains_release(struct chains *chains);

/* The chain that ends at a node. Moves the node up to that chain's caller. */
static inline struct chain *chains_take(struct chains *chains, uint32_t *node)
{
    struct chain *chain = &chains->list.at[chains->of_node[*node]];
    for (uint32_t i = 0; i < chain->length; i++)
        *node = chains->profile->nodes.at[*node].parent;
    return chain;
}

/* The rest of a chain without its innermost frame, or NULL. */
static inline const struct chain *chains_caller(const struct chains *chains,
                                                const struct chain *chain)
{
    return chain->caller == NO_ID ? NULL : &chains->list.at[chain->caller];
}

/* Whether it is unnamed code that reads back as the same frame from a location without lines. */
bool chains_is_bare(struct chains *chains, const struct chain *chain);

#endif
