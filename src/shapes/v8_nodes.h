/* The call trees in V8's CPU and heap profiles, alone or inside a trace. */
#ifndef PROF_V8_NODES_H
#define PROF_V8_NODES_H

#include "parse/json.h"
#include "shapes/sampled.h"

/* A node's members, with its texts as the profile's strings. */
struct v8_node {
    uint32_t link, function, url, deopt_reason;
    int64_t id, line, weight;
    bool has_call_frame;
};

/* Set `reader`, and leave the rest zero. */
struct v8_nodes {
    struct reader *reader;
    struct links links;
    ARRAY(int64_t) weights; /* by link: hitCount or selfSize; zeros at the end are left off */
    ARRAY(struct v8_node) open;
    ARRAY(uint8_t) containers; /* what each open array or object of "head" is */
    struct object metadata;
    struct buffer name;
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

void v8_nodes_release(struct v8_nodes *nodes);

#endif
