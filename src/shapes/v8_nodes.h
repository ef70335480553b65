/* The call trees in V8's CPU and heap profiles, alone or inside a trace. */
#ifndef PROF_V8_NODES_H
#define PROF_V8_NODES_H

#include "parse/json.h"
#include "shapes/sampled.h"

/* A node's members, with its texts as the profile's strings. */
struct v8_node {
    uint32_t link, function, url, deopt_reason;
    int64_t id, line, column, weight;
    bool has_call_frame;
};

/* An item of positionTicks: how many of a node's own samples were on one line. */
struct line_ticks {
    uint32_t link, line, ticks;
};

/* Set `reader`, and leave the rest zero. */
struct v8_nodes {
    struct reader *reader;
    struct links links;
    ARRAY(int64_t) weights; /* by link: hitCount or selfSize; zeros at the end are left off */
    ARRAY(struct line_ticks) ticks; /* only if the profile keeps lines */
    struct map line_links;          /* from a link and a line */
    ARRAY(struct v8_node) open;
    ARRAY(uint8_t) containers; /* what each open array or object of "head" is */
    struct object metadata;
};

/* One item of "nodes", which names its children or its parent by id. */
void v8_nodes_add(struct v8_nodes *nodes, const struct json *node);

/* The next token of "head", where each node holds its children. */
void v8_nodes_add_token(struct v8_nodes *nodes, const struct json *token);

/* The link of an item of "samples". */
static inline uint32_t v8_nodes_find(struct v8_nodes *nodes, const struct json *id)
{
    return links_find(&nodes->links, (uint64_t)json_integer(id, -1));
}

/* Once the tree is whole: a link that has the same callers, and ran that line of its function. */
uint32_t v8_nodes_at_line(struct v8_nodes *nodes, uint32_t link, uint32_t line);

void v8_nodes_release(struct v8_nodes *nodes);

#endif
