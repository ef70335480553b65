/*
 * The tree that d3-flame-graph draws, as its README describes it and burn and FlameScope write it.
 *
 *     {"name":"root","value":5,"children":[{"name":"main","value":5,"libtype":"user"}]}
 *
 * The keys may be shortened to n, v, c and l. A value includes the children's, unless the page
 * calls selfValue(true), which the file does not say. Trees made for d3's other layouts give values
 * only to their leaves. No unit is given.
 */
#include "base/number.h"
#include "formats/format.h"
#include "parse/json_stream.h"

struct branch {
    const struct json *json;
    size_t parent; /* the root is its own */
    uint32_t node;
    bool has_value;
    int64_t value, children_total;
};

struct d3_tree {
    struct reader *reader;
    ARRAY(struct branch) branches; /* each after its parent */
    struct scaled_unit unit;
    int decimals;
};

static const struct json *get_member(const struct json *object, const char *key)
{
    const struct json *member = json_get(object, (const char[]){key[0], '\0'});
    return member ? member : json_get(object, key);
}

static int list_branches(struct d3_tree *tree, const struct json *root)
{
    ARRAY_PUSH(tree->branches, (struct branch){.json = root});
    for (size_t i = 0; i < tree->branches.count; i++) {
        const struct json *json = tree->branches.at[i].json;
        struct text value = json_text(get_member(json, "value"));
        int decimals = value.size ? number_decimals(value) : 0;
        if (!json_is(json, JSON_OBJECT) || decimals < 0)
            return reader_fail(tree->reader, "a node is no object with a number as its \"value\"");
        if (i && !get_member(json, "name"))
            return reader_fail(tree->reader, "a node has no \"name\"");
        tree->decimals = MAX(tree->decimals, decimals);
        JSON_FOR_EACH (child, get_member(json, "children"))
            ARRAY_PUSH(tree->branches, (struct branch){.json = child, .parent = i});
    }
    return 0;
}

static int read_values(struct d3_tree *tree)
{
    for (size_t i = tree->branches.count; i-- > 0;) {
        struct branch *branch = &tree->branches.at[i];
        struct text value = json_text(get_member(branch->json, "value"));
        branch->has_value = value.size;
        branch->value = branch->children_total;
        if (value.size &&
            !(tree->decimals ? number_parse_decimal(value, tree->decimals, &branch->value)
                             : unit_parse_amount(value, tree->unit, &branch->value)))
            return reader_fail(tree->reader, "the value %.*s overflows 64 bits", TEXT_ARGS(value));
        int64_t *total = &tree->branches.at[branch->parent].children_total;
        if (i)
            *total = number_add_clamped(*total, branch->value);
    }
    return 0;
}

/* Rounding may leave a total a little below its parts. Own values are mostly far below them. */
static bool has_own_values(struct d3_tree *tree)
{
    size_t parents = 0;
    size_t far_lighter = 0;
    bool is_any_lighter = false;
    for (size_t i = 0; i < tree->branches.count; i++) {
        const struct branch *branch = &tree->branches.at[i];
        if (!branch->has_value || branch->children_total <= 0)
            continue;
        parents++;
        far_lighter += branch->value < branch->children_total - branch->children_total / 10;
        is_any_lighter |= branch->value < branch->children_total;
    }
    bool are_own = far_lighter * 2 > parents;
    if (are_own)
        reader_warn(tree->reader, "most nodes weigh less than their children, so each value is "
                                  "taken as the node's own, without them");
    else if (is_any_lighter)
        reader_warn(tree->reader, "a node weighs less than its children; their weights are kept");
    return are_own;
}

static uint32_t frame_of(struct profile *profile, const struct json *json)
{
    struct text type = json_text(get_member(json, "libtype"));
    struct frame_texts frame = {.name = json_text(get_member(json, "name")),
                                .kind =
                                    text_is(type, "user") ? FRAME_NATIVE : frame_kind_named(type)};
    frame.name = frame.name.size ? frame.name : TEXT("[unknown]");
    return profile_frame(profile, &frame);
}

static struct text metadata_of(struct object *metadata, const struct json *json)
{
    static const char *const known[] = {"name", "value", "children", "libtype", "n",
                                        "v",    "c",     "l",        NULL};
    JSON_FOR_EACH (member, json)
        if (!text_is_any(member->key, known) && !text_starts(member->key, "prof."))
            json_format(object_key(metadata, member->key), member);
    return object_finish(metadata);
}

static void add_weights(struct d3_tree *tree, uint32_t metric)
{
    /* The root is a function, unless it has one of the names that converters give to the whole. */
    static const char *const wholes[] = {"", "root", "all", "total", NULL};
    struct reader *reader = tree->reader;
    struct object metadata = {0};
    bool are_own = has_own_values(tree);
    for (size_t i = 0; i < tree->branches.count; i++) {
        struct branch *branch = &tree->branches.at[i];
        if (i || !text_is_any(json_text(get_member(branch->json, "name")), wholes))
            branch->node = profile_child(reader->profile, tree->branches.at[branch->parent].node,
                                         frame_of(reader->profile, branch->json));
        int64_t self = branch->value;
        if (!are_own || !branch->has_value)
            self = number_subtract_clamped(self, branch->children_total);
        if (self < 0 && !are_own && branch->children_total > 0)
            self = 0;
        if (branch->node == ROOT_NODE && !self)
            continue;
        struct text notes =
            reader_wants_metadata(reader) ? metadata_of(&metadata, branch->json) : TEXT("");
        profile_add(reader->profile, reader_cell(reader, branch->node, NO_THREAD, notes, 0), metric,
                    self, NO_TIME);
    }
    object_release(&metadata);
}

static int take_tree(void *state, const struct json *root)
{
    struct d3_tree *tree = state;
    struct profile *profile = tree->reader->profile;
    if (list_branches(tree, root))
        return -1;
    if (tree->unit.base == UNIT_NANOSECONDS || tree->unit.base == UNIT_BYTES)
        tree->decimals = 0;
    if (read_values(tree))
        return -1;
    uint32_t metric = profile_metric(profile, TEXT("value"), tree->unit.base);
    profile_refine_metric(profile, metric, tree->decimals);
    profile->is_order_lost = true;
    add_weights(tree, metric);
    return 0;
}

static int read_tree(struct reader *reader)
{
    static const struct json_route routes[] = {{"", .take = take_tree}};
    struct d3_tree tree = {.reader = reader, .unit = {UNIT_NONE, 1}};
    if (reader->options->unit)
        unit_parse(text_of(reader->options->unit), &tree.unit);
    int status = json_read(reader->input, routes, COUNT_OF(routes), &tree, 0);
    ARRAY_RELEASE(tree.branches);
    return status;
}

const struct format d3_flame_graph_format = {
    .name = "d3-flame-graph",
    .summary = "a tree of names and values, as d3-flame-graph draws it",
    .json_marks =
        (const char *const[]){"children/[]/value", "children/[]/children/[]/value",
                              "children/[]/children/[]/children/[]/value", "c/[]/v", NULL},
    .read = read_tree,
};
