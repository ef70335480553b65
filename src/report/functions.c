#include "report/functions.h"

#include "base/escape.h"
#include "base/map.h"
#include "base/number.h"

void functions_init(struct functions *functions, const struct profile *profile)
{
    functions->profile = profile;
    ranking_init(&functions->ranking, profile);
    captions_init(&functions->captions, profile, &functions->ranking);
    tree_init(&functions->tree, profile, &functions->ranking, functions->ranking.rank);
    functions->is_outermost = memory_new(functions->tree.blocks.count, sizeof(bool));
    uint32_t *open_until = memory_new(functions->ranking.count, sizeof *open_until);
    for (size_t block = 1; block < functions->tree.blocks.count; block++) {
        uint32_t *until = &open_until[functions_of_block(functions, block)];
        functions->is_outermost[block] = block >= *until;
        *until = MAX(*until, functions->tree.blocks.at[block].end);
    }
    free(open_until);
}

void functions_release(struct functions *functions)
{
    ranking_release(&functions->ranking);
    captions_release(&functions->captions);
    tree_release(&functions->tree);
    free(functions->is_outermost);
}

uint32_t functions_file(const struct functions *functions, size_t function)
{
    uint32_t file = ranking_function(&functions->ranking, functions->profile, function)->file;
    return file ? file : profile_line_file(functions->profile, functions->ranking.frame[function]);
}

void functions_add_place(const struct functions *functions, size_t function, struct object *out)
{
    const struct profile *profile = functions->profile;
    const struct function *about = ranking_function(&functions->ranking, profile, function);
    object_add_text(out, "file", profile_text(profile, functions_file(functions, function)));
    if (about->line)
        object_add_integer(out, "line", about->line);
    if (about->column)
        object_add_integer(out, "column", about->column);
    if (about->traits & FUNCTION_IS_GROUP)
        object_add_flag(out, "group", true);
}

void functions_write_total(const struct functions *functions, struct buffer *out,
                           const struct report_style *style, struct row_count rows)
{
    const struct profile *profile = functions->profile;
    const struct metric *metric = &profile->metrics.at[profile->metric];
    struct buffer line = {0};
    buffer_printf(&line, "Total %s: ", profile_text(profile, metric->name).at);
    unit_format(&line, metric->unit, metric_total(metric), metric->decimals);
    if (rows.shown < rows.all)
        buffer_printf(&line, " (%zu of %zu %s; --limit 0 shows all)", rows.shown, rows.all,
                      rows.noun);
    report_line(out, style, TONE_PLAIN, buffer_text(&line));
    buffer_add_byte(out, '\n');
    buffer_release(&line);
}

void functions_open_json(const struct functions *functions, struct buffer *out)
{
    const struct metric *metric = &functions->profile->metrics.at[functions->profile->metric];
    buffer_add_string(out, "{\"metric\":");
    escape_json(out, profile_text(functions->profile, metric->name));
    buffer_printf(out, ",\"unit\":\"%s\",\"total\":", unit_name(metric->unit));
    number_format(out, metric_total(metric), metric->decimals);
    buffer_add_string(out, ",\"functions\":[");
}

struct function_weight *functions_weigh(const struct functions *functions, uint32_t metric)
{
    const struct tree *tree = &functions->tree;
    struct function_weight *weights = memory_new(functions->ranking.count, sizeof *weights);
    int64_t *by_block = tree_self_weights(tree, functions->profile, metric);
    for (size_t block = 1; block < tree->blocks.count; block++)
        weights[functions_of_block(functions, block)].self += by_block[block];
    tree_accumulate(tree, by_block);
    for (size_t block = 1; block < tree->blocks.count; block++)
        if (functions->is_outermost[block])
            weights[functions_of_block(functions, block)].total += by_block[block];
    free(by_block);
    return weights;
}

struct function_estimate *functions_weigh_cells(const struct functions *functions,
                                                const double *by_cell)
{
    const struct profile *profile = functions->profile;
    const struct tree *tree = &functions->tree;
    struct function_estimate *weights = memory_new(functions->ranking.count + 1, sizeof *weights);
    struct function_estimate *blocks = memory_new(tree->blocks.count, sizeof *blocks);
    for (size_t cell = 0; cell < profile->cells.count; cell++)
        blocks[tree->block_of_node[profile->cells.at[cell].node]].self += by_cell[cell];
    for (size_t block = tree->blocks.count - 1; block > 0; block--) {
        struct function_estimate *function = &weights[functions_of_block(functions, block)];
        blocks[block].total += blocks[block].self;
        blocks[tree->blocks.at[block].parent].total += blocks[block].total;
        function->self += blocks[block].self;
        function->total += functions->is_outermost[block] ? blocks[block].total : 0;
    }
    weights[functions->ranking.count].total = blocks[0].total;
    free(blocks);
    return weights;
}

static int heaviest_first(const void *left, const void *right, void *context)
{
    (void)context;
    const struct neighbour *a = left;
    const struct neighbour *b = right;
    int order = COMPARE(number_magnitude(b->weight), number_magnitude(a->weight));
    return order ? order : COMPARE(a->function, b->function);
}

struct neighbours *functions_find_neighbours(const struct functions *functions,
                                             const bool *is_chosen, enum direction direction)
{
    const struct tree *tree = &functions->tree;
    struct neighbours *found = memory_new(functions->ranking.count, sizeof *found);
    int64_t *totals = tree_self_weights(tree, functions->profile, functions->profile->metric);
    tree_accumulate(tree, totals);
    /* By call: its place in its list, and the end of the last block that counted for it. */
    struct map places = {0};
    struct map open_until = {0};
    for (size_t block = 1; block < tree->blocks.count; block++) {
        size_t parent = tree->blocks.at[block].parent;
        if (!parent || !totals[block])
            continue;
        uint32_t function = functions_of_block(functions, direction == CALLERS ? block : parent);
        uint32_t other = functions_of_block(functions, direction == CALLERS ? parent : block);
        if (!is_chosen[function])
            continue;
        uint32_t *place = map_at(&places, pair_key(function, other));
        uint32_t *until = map_at(&open_until, pair_key(function, other));
        if (*place == NO_ID) {
            *place = (uint32_t)found[function].list.count;
            ARRAY_PUSH(found[function].list, (struct neighbour){other, 0});
        } else if (block < *until) {
            continue;
        }
        found[function].list.at[*place].weight += totals[block];
        *until = tree->blocks.at[block].end;
    }
    for (size_t i = 0; i < functions->ranking.count; i++)
        ARRAY_SORT(found[i].list, heaviest_first, NULL);
    map_release(&places);
    map_release(&open_until);
    free(totals);
    return found;
}

void functions_free_neighbours(const struct functions *functions, struct neighbours *neighbours)
{
    for (size_t i = 0; neighbours && i < functions->ranking.count; i++)
        ARRAY_RELEASE(neighbours[i].list);
    free(neighbours);
}
