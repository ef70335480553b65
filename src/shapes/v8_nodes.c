#include "shapes/v8_nodes.h"

#include "base/number.h"
#include "symbols/spelling.h"

enum container {
    CONTAINER_NODE,
    CONTAINER_CALL_FRAME,
    CONTAINER_CHILDREN,
    CONTAINER_OTHER,
};

static void read_member(struct v8_nodes *nodes, struct v8_node *node, const struct json *member)
{
    struct profile *profile = nodes->reader->profile;
    struct text key = member->key;
    if (text_is(key, "functionName"))
        node->function = profile_string(profile, member->text);
    else if (text_is(key, "url"))
        node->url = profile_string(profile, member->text);
    else if (text_is(key, "lineNumber"))
        node->line = json_integer(member, -1);
    else if (text_is(key, "id"))
        node->id = json_integer(member, -1);
    else if (text_is(key, "hitCount") || text_is(key, "selfSize"))
        node->weight = json_integer(member, 0);
    else if (text_is(key, "callFrame"))
        node->has_call_frame = true;
    else if ((text_is(key, "deoptReason") || text_is(key, "bailoutReason")) &&
             !text_is(member->text, "no reason"))
        node->deopt_reason = profile_string(profile, member->text);
}

static void define(struct v8_nodes *nodes, const struct v8_node *node)
{
    struct profile *profile = nodes->reader->profile;
    struct text function = profile_text(profile, node->function);
    /* Lines count from 0 in a callFrame, and from 1 in the nodes that came before those. */
    struct frame_texts texts = {.file = profile_text(profile, node->url),
                                .line = number_add_clamped(node->line, node->has_call_frame)};
    nodes->name.size = 0;
    symbol_name_function(&nodes->name, function, texts.file, MAX(texts.line, 0));
    texts.name = buffer_text(&nodes->name);
    object_add_text(&nodes->metadata, "deoptimized", profile_text(profile, node->deopt_reason));
    links_define(&nodes->links, node->link,
                 text_is(function, "(root)") ? NO_ID : profile_frame(profile, &texts),
                 profile_string(profile, object_finish(&nodes->metadata)));
    if (node->weight > 0) {
        ARRAY_EXTEND(nodes->weights, (size_t)node->link + 1);
        nodes->weights.at[node->link] = node->weight;
    }
}

static void adopt(struct v8_nodes *nodes, uint32_t parent, uint32_t child)
{
    nodes->links.list.at[child].parent = parent;
}

void v8_nodes_add(struct v8_nodes *nodes, const struct json *node)
{
    struct v8_node read = {.link = v8_nodes_find(nodes, json_get(node, "id")), .line = -1};
    JSON_FOR_EACH (member, node) {
        read_member(nodes, &read, member);
        if (text_is(member->key, "parent") && member->text.size) {
            adopt(nodes, v8_nodes_find(nodes, member), read.link);
        } else if (text_is(member->key, "children")) {
            JSON_FOR_EACH (child, member)
                adopt(nodes, read.link, v8_nodes_find(nodes, child));
        } else if (text_is(member->key, "callFrame")) {
            JSON_FOR_EACH (inner, member)
                read_member(nodes, &read, inner);
        }
    }
    define(nodes, &read);
}

static enum container container_of(const struct json *token, enum container outer)
{
    if (outer == CONTAINER_CHILDREN && token->type == JSON_OBJECT)
        return CONTAINER_NODE;
    if (outer == CONTAINER_NODE && text_is(token->key, "children"))
        return CONTAINER_CHILDREN;
    if (outer == CONTAINER_NODE && text_is(token->key, "callFrame"))
        return CONTAINER_CALL_FRAME;
    return CONTAINER_OTHER;
}

void v8_nodes_add_token(struct v8_nodes *nodes, const struct json *token)
{
    enum container outer =
        nodes->containers.count ? ARRAY_LAST(nodes->containers) : CONTAINER_CHILDREN;
    if (token->type == JSON_END) {
        nodes->containers.count--;
        if (outer == CONTAINER_NODE) {
            const struct v8_node *node = &nodes->open.at[--nodes->open.count];
            map_put(&nodes->links.by_id, (uint64_t)node->id, node->link);
            define(nodes, node);
        }
        return;
    }
    if (outer == CONTAINER_NODE || outer == CONTAINER_CALL_FRAME)
        read_member(nodes, &ARRAY_LAST(nodes->open), token);
    if (token->type != JSON_ARRAY && token->type != JSON_OBJECT)
        return;
    ARRAY_PUSH(nodes->containers, (uint8_t)container_of(token, outer));
    if (ARRAY_LAST(nodes->containers) == CONTAINER_NODE) {
        struct v8_node node = {.link = links_add(&nodes->links), .id = -1, .line = -1};
        adopt(nodes, nodes->open.count ? ARRAY_LAST(nodes->open).link : NO_ID, node.link);
        ARRAY_PUSH(nodes->open, node);
    }
}

void v8_nodes_release(struct v8_nodes *nodes)
{
    links_release(&nodes->links);
    ARRAY_RELEASE(nodes->weights);
    ARRAY_RELEASE(nodes->open);
    ARRAY_RELEASE(nodes->containers);
    object_release(&nodes->metadata);
    buffer_release(&nodes->name);
}
