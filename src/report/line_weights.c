#include "report/line_weights.h"

#include "base/map.h"
#include "model/tree.h"

struct line_order {
    const struct profile *profile;
    const struct ranking *ranking;
};

static int by_function_file_and_line(const void *left, const void *right, void *context)
{
    const struct line_order *by = context;
    const struct line_weight *a = left;
    const struct line_weight *b = right;
    if (a->function != b->function)
        return COMPARE(a->function, b->function);
    uint32_t own = ranking_function(by->ranking, by->profile, a->function)->file;
    int order = COMPARE(a->file != own, b->file != own);
    order = order ? order : profile_compare_strings(by->profile, a->file, b->file);
    return order ? order : COMPARE(a->line, b->line);
}

/* By frame: its place in the list, or NO_ID. The caller frees the array. */
static uint32_t *list_lines(struct line_weights *lines, const struct profile *profile,
                            const struct ranking *ranking, const bool *is_chosen)
{
    uint32_t *places = memory_new(profile->frames.count, sizeof *places);
    struct map files = {0}; /* numbers each pair of a function and a file */
    struct map known = {0};
    for (uint32_t frame = 0; frame < profile->frames.count; frame++) {
        struct line_weight line = {ranking->rank[frame], profile_line_file(profile, frame),
                                   profile->frames.at[frame].line};
        places[frame] = NO_ID;
        if (is_chosen && !is_chosen[line.function])
            continue;
        if (!line.file || !line.line)
            line.file = ranking_function(ranking, profile, line.function)->file;
        uint32_t *file = map_at(&files, pair_key(line.function, line.file));
        *file = *file == NO_ID ? (uint32_t)files.entries.count : *file;
        uint32_t *place = map_at(&known, pair_key(*file, line.line));
        if (*place == NO_ID) {
            *place = (uint32_t)lines->list.count;
            ARRAY_PUSH(lines->list, line);
        }
        places[frame] = *place;
    }
    map_release(&files);
    map_release(&known);
    return places;
}

void line_weights_init(struct line_weights *lines, const struct profile *profile,
                       const struct ranking *ranking, const bool *is_chosen)
{
    *lines = (struct line_weights){0};
    uint32_t *places = list_lines(lines, profile, ranking, is_chosen);
    struct tree tree;
    tree_init(&tree, profile, ranking, ranking->detail);
    int64_t *selves = tree_self_weights(&tree, profile, profile->metric);
    int64_t *totals = tree_self_weights(&tree, profile, profile->metric);
    tree_accumulate(&tree, totals);
    uint32_t *open_until = memory_new(lines->list.count, sizeof *open_until);
    for (size_t block = 1; block < tree.blocks.count; block++) {
        uint32_t place = places[tree.blocks.at[block].frame];
        if (place == NO_ID)
            continue;
        lines->list.at[place].self += selves[block];
        if (block >= open_until[place]) {
            lines->list.at[place].total += totals[block];
            open_until[place] = tree.blocks.at[block].end;
        }
    }
    size_t kept = 0;
    for (size_t i = 0; i < lines->list.count; i++)
        if (lines->list.at[i].self || lines->list.at[i].total)
            lines->list.at[kept++] = lines->list.at[i];
    lines->list.count = kept;
    struct line_order order = {profile, ranking};
    ARRAY_SORT(lines->list, by_function_file_and_line, &order);
    free(open_until);
    free(totals);
    free(selves);
    tree_release(&tree);
    free(places);
}

void line_weights_release(struct line_weights *lines)
{
    ARRAY_RELEASE(lines->list);
}
