#include "shapes/blocking.h"

static const struct blocking_rule *rule_of_leaf(struct blocking *blocking, uint32_t node)
{
    const struct profile *profile = blocking->profile;
    if (node == ROOT_NODE)
        return NULL;
    uint32_t function = profile->frames.at[profile->nodes.at[node].frame].function;
    for (size_t i = blocking->by_function.count; i <= function; i++) {
        struct text name = profile_text(profile, profile->functions.at[i].name);
        const struct blocking_rule *rule = blocking->rules;
        while (rule->prefix && !text_starts(name, rule->prefix))
            rule++;
        ARRAY_PUSH(blocking->by_function, rule->prefix ? rule : NULL);
    }
    return blocking->by_function.at[function];
}

/* The rule that holds in a function, given its own and the one that holds in its caller. */
static const struct blocking_rule *inherit(const struct blocking_rule *outer,
                                           const struct blocking_rule *own)
{
    static const struct blocking_rule idle = {"", WAIT_IDLE, BLOCKING_CALLER};
    if (outer && outer->role == BLOCKING_LOOP)
        return own ? &idle : NULL;
    return outer ? outer : own;
}

enum wait_kind blocking_kind(struct blocking *blocking, uint32_t node)
{
    ARRAY_EXTEND(blocking->by_node, 1);
    for (uint32_t next = (uint32_t)blocking->by_node.count; next <= node; next++) {
        uint32_t parent = blocking->profile->nodes.at[next].parent;
        const struct blocking_rule *rule =
            inherit(blocking->by_node.at[parent], rule_of_leaf(blocking, next));
        ARRAY_PUSH(blocking->by_node, rule);
    }
    return blocking->by_node.at[node] ? blocking->by_node.at[node]->kind : WAIT_UNKNOWN;
}

bool blocking_is_certain(struct blocking *blocking, uint32_t node)
{
    const struct blocking_rule *rule = rule_of_leaf(blocking, node);
    return rule && rule->role == BLOCKING_LEAF;
}

void blocking_release(struct blocking *blocking)
{
    ARRAY_RELEASE(blocking->by_function);
    ARRAY_RELEASE(blocking->by_node);
}
