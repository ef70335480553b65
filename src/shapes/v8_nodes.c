#include "shapes/v8_nodes.h"

#include "base/number.h"
#include "shapes/script.h"

enum open_member {
    CONTAINER_NODE,
    CONTAINER_CALL_FRAME,
    CONTAINER_CHILDREN,
    CONTAINER_TICKS,
    CONTAINER_LINE,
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
    else if (text_is(key, "columnNumber"))
        node->column = json_integer(member, -1);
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
    /* Places count from 0 in a callFrame, and from 1 in the nodes that came before those. */
    struct frame_texts texts = {
        .name = function,
        .file = profile_text(profile, node->url),
        .first_line = number_add_clamped(node->line, node->has_call_frame),
        .first_column = number_add_clamped(node->column, node->has_call_frame),
    };
    object_add_text(&nodes->metadata, "deoptimized", profile_text(profile, node->deopt_reason));
    links_define(&nodes->links, node->link,
                 text_is(function, "(root)") ? NO_ID : script_frame(profile, texts),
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

static void read_line_member(struct line_ticks *line, const struct json *member)
{
    if (text_is(member->key, "line"))
        line->line = frame_position(json_integer(member, 0));
    else if (text_is(member->key, "ticks"))
        line->ticks = frame_position(json_integer(member, 0));
}

static bool opens_ticks(const struct v8_nodes *nodes, const struct json *member)
{
    return (nodes->reader->profile->keep & KEEP_LINES) && text_is(member->key, "positionTicks");
}

static void read_ticks(struct v8_nodes *nodes, uint32_t link, const struct json *list)
{
    JSON_FOR_EACH (item, list) {
        ARRAY_PUSH(nodes->ticks, (struct line_ticks){.link = link});
        JSON_FOR_EACH (member, item)
            read_line_member(&ARRAY_LAST(nodes->ticks), member);
    }
}

void v8_nodes_add(struct v8_nodes *nodes, const struct json *node)
{
    struct v8_node read = {
        .link = v8_nodes_find(nodes, json_get(node, "id")), .line = -1, .column = -1};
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
        } else if (opens_ticks(nodes, member)) {
            read_ticks(nodes, read.link, member);
        }
    }
    define(nodes, &read);
}

static enum open_member container_of(const struct v8_nodes *nodes, const struct json *token,
                                     enum open_member outer)
{
    if (outer == CONTAINER_CHILDREN && token->type == JSON_OBJECT)
        return CONTAINER_NODE;
    if (outer == CONTAINER_NODE && text_is(token->key, "children"))
        return CONTAINER_CHILDREN;
    if (outer == CONTAINER_NODE && text_is(token->key, "callFrame"))
        return CONTAINER_CALL_FRAME;
    if (outer == CONTAINER_NODE && opens_ticks(nodes, token))
        return CONTAINER_TICKS;
    return outer == CONTAINER_TICKS ? CONTAINER_LINE : CONTAINER_OTHER;
}

void v8_nodes_add_token(struct v8_nodes *nodes, const struct json *token)
{
    enum open_member outer =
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
    else if (outer == CONTAINER_LINE)
        read_line_member(&ARRAY_LAST(nodes->ticks), token);
    if (token->type != JSON_ARRAY && token->type != JSON_OBJECT)
        return;
    ARRAY_PUSH(nodes->containers, (uint8_t)container_of(nodes, token, outer));
    if (ARRAY_LAST(nodes->containers) == CONTAINER_NODE) {
        struct v8_node node = {
            .link = links_add(&nodes->links), .id = -1, .line = -1, .column = -1};
        adopt(nodes, nodes->open.count ? ARRAY_LAST(nodes->open).link : NO_ID, node.link);
        ARRAY_PUSH(nodes->open, node);
    } else if (ARRAY_LAST(nodes->containers) == CONTAINER_LINE) {
        ARRAY_PUSH(nodes->ticks, (struct line_ticks){.link = ARRAY_LAST(nodes->open).link});
    }
}

uint32_t v8_nodes_at_line(struct v8_nodes *nodes, uint32_t link, uint32_t line)
{
    struct profile *profile = nodes->reader->profile;
    struct link own = nodes->links.list.at[link];
    /* V8 gives a built-in function the line of the script that called it. */
    if (!line || own.frame == NO_ID || !profile_function_of(profile, own.frame)->line)
        return link;
    uint32_t *found = map_at(&nodes->line_links, pair_key(link, line));
    if (*found == NO_ID) {
        *found = links_add(&nodes->links);
        links_define(&nodes->links, *found, script_frame_at(profile, own.frame, line, 0),
                     own.metadata);
        adopt(nodes, own.parent, *found);
    }
    return *found;
}

void v8_nodes_release(struct v8_nodes *nodes)
{
    links_release(&nodes->links);
    map_release(&nodes->line_links);
    ARRAY_RELEASE(nodes->ticks);
    ARRAY_RELEASE(nodes->weights);
    ARRAY_RELEASE(nodes->open);
    ARRAY_RELEASE(nodes->containers);
    object_release(&nodes->metadata);
}
