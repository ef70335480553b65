#include "model/ranking.h"

/* A function on its way to a rank. One that no stack has lacks its place, so it splits nothing. */
struct candidate {
    struct text name;
    uint32_t function, file, line, column;
    bool is_used, is_group, has_overloads;
    bool starts_rank;
};

/* What is known comes before what is not, so that a block shows the frame that says the most. */
static int compare_known_first(const struct profile *profile, uint32_t a, uint32_t b)
{
    return a && b ? profile_compare_strings(profile, a, b) : !a - !b;
}

static int compare_positions(uint32_t a, uint32_t b)
{
    return COMPARE(a - 1, b - 1);
}

static int compare_functions(const struct profile *profile, uint32_t first, uint32_t second)
{
    const struct function *a = &profile->functions.at[first];
    const struct function *b = &profile->functions.at[second];
    int order = compare_known_first(profile, a->file, b->file);
    order = order ? order : compare_positions(a->line, b->line);
    order = order ? order : compare_positions(a->column, b->column);
    order = order ? order : compare_known_first(profile, a->symbol, b->symbol);
    order = order ? order : COMPARE(a->traits, b->traits);
    return order ? order : compare_known_first(profile, a->name, b->name);
}

static int compare_candidates(const void *left, const void *right, void *profile)
{
    const struct candidate *a = left;
    const struct candidate *b = right;
    int order = text_compare(a->name, b->name);
    order = order ? order : COMPARE(a->is_group, b->is_group);
    order = order ? order : COMPARE(b->is_used, a->is_used);
    return order ? order : compare_functions(profile, a->function, b->function);
}

/* By frame: whether a node at or above some cell has it. */
static bool *find_used_frames(const struct profile *profile)
{
    bool *is_used = memory_new(profile->frames.count, sizeof *is_used);
    bool *has_cell_below = memory_new_table(profile->nodes.count, sizeof *has_cell_below);
    for (size_t i = profile->nodes.count - 1; i > 0; i--) {
        const struct node *node = &profile->nodes.at[i];
        if (has_cell_below[i] || node->first_cell != NO_ID)
            has_cell_below[node->parent] = is_used[node->frame] = true;
    }
    free(has_cell_below);
    return is_used;
}

/* One for each function that has a frame, in order. Sets `*count`. */
static struct candidate *list_candidates(const struct profile *profile, const struct text *names,
                                         const bool *is_frame_used, size_t *count)
{
    struct candidate *list = memory_new(profile->functions.count, sizeof *list);
    for (size_t i = 0; i < profile->frames.count; i++)
        list[profile->frames.at[i].function].is_used |= is_frame_used[i];
    *count = 0;
    for (uint32_t i = 0; i < profile->functions.count; i++) {
        const struct function *function = &profile->functions.at[i];
        bool is_used = list[i].is_used;
        if (profile->summaries.at[i].first_frame != NO_ID)
            list[(*count)++] = (struct candidate){
                .name = names ? names[i] : profile_text(profile, function->name),
                .function = i,
                .file = is_used ? function->file : 0,
                .line = is_used ? function->line : 0,
                .column = is_used ? function->column : 0,
                .is_used = is_used,
                .is_group = function->traits & FUNCTION_IS_GROUP,
                .has_overloads = is_used && (function->traits & FUNCTION_HAS_OVERLOADS),
            };
    }
    memory_sort(list, *count, sizeof *list, compare_candidates, (void *)profile);
    return list;
}

enum part {
    FILE_PART,
    LINE_PART,
    COLUMN_PART,
};

static uint32_t part_of(const struct candidate *candidate, enum part part)
{
    return part == FILE_PART   ? candidate->file
           : part == LINE_PART ? candidate->line
                               : candidate->column;
}

/* Splits each rank so far whose functions have several known values of one part of their place. */
static void split_by(struct candidate *list, size_t count, enum part part)
{
    for (size_t start = 0, end; start < count; start = end) {
        uint32_t known = 0;
        bool has_several = false;
        bool has_overloads = false;
        for (end = start; end < count && (end == start || !list[end].starts_rank); end++) {
            uint32_t value = part_of(&list[end], part);
            has_several |= value && known && value != known;
            has_overloads |= list[end].has_overloads;
            known = value ? value : known;
        }
        if (!has_several || (has_overloads && part != FILE_PART))
            continue;
        for (size_t i = start + 1; i < end; i++)
            list[i].starts_rank = part_of(&list[i], part) != part_of(&list[i - 1], part);
    }
}

struct frame_order {
    const struct profile *profile;
    const bool *is_used;
};

/* For frames of one rank. */
static int compare_frames(const void *left, const void *right, void *context)
{
    const struct frame_order *by = context;
    const struct profile *profile = by->profile;
    uint32_t first = *(const uint32_t *)left;
    uint32_t second = *(const uint32_t *)right;
    const struct frame *a = &profile->frames.at[first];
    const struct frame *b = &profile->frames.at[second];
    int order = COMPARE(by->is_used[second], by->is_used[first]);
    order = order ? order
                  : compare_known_first(profile, profile->modules.at[a->module].path,
                                        profile->modules.at[b->module].path);
    order = order ? order
                  : compare_known_first(profile, profile_line_file(profile, first),
                                        profile_line_file(profile, second));
    order = order ? order : compare_positions(a->line, b->line);
    order = order ? order : compare_positions(a->kind, b->kind);
    order = order ? order : compare_positions(a->column, b->column);
    order = order ? order : compare_functions(profile, a->function, b->function);
    return order ? order : COMPARE(a->address, b->address);
}

/* Given each frame's rank, fills in `detail` and `frame`. */
static void order_frames(struct ranking *ranking, struct frame_order order)
{
    size_t count = order.profile->frames.count;
    uint32_t *sorted = memory_new(count, sizeof *sorted);
    uint32_t *ends = memory_new(ranking->count + 1, sizeof *ends);
    for (size_t i = 0; i < count; i++)
        ends[ranking->rank[i] + 1]++;
    for (size_t rank = 0; rank < ranking->count; rank++)
        ends[rank + 1] += ends[rank];
    for (uint32_t i = 0; i < count; i++)
        sorted[ends[ranking->rank[i]]++] = i;
    for (size_t rank = 0, start = 0; rank < ranking->count; start = ends[rank++]) {
        if (ends[rank] - start > 1)
            memory_sort(sorted + start, ends[rank] - start, sizeof *sorted, compare_frames, &order);
        ranking->frame[rank] = sorted[start];
    }
    for (uint32_t i = 0; i < count; i++)
        ranking->detail[sorted[i]] = i;
    free(ends);
    free(sorted);
}

static void rank_frames(struct ranking *ranking, const struct profile *profile,
                        const struct text *names)
{
    size_t count;
    bool *is_used = find_used_frames(profile);
    struct candidate *list = list_candidates(profile, names, is_used, &count);
    for (size_t i = 0; i < count; i++)
        list[i].starts_rank = !i || !text_equal(list[i].name, list[i - 1].name) ||
                              (!names && list[i].is_group != list[i - 1].is_group);
    for (enum part part = FILE_PART; !names && part <= COLUMN_PART; part++)
        split_by(list, count, part);

    *ranking = (struct ranking){
        .rank = memory_new(profile->frames.count, sizeof(uint32_t)),
        .detail = memory_new(profile->frames.count, sizeof(uint32_t)),
        .frame = memory_new(count, sizeof(uint32_t)),
        .function = memory_new(count, sizeof(uint32_t)),
        .is_used = memory_new(count, sizeof(bool)),
    };
    uint32_t *rank_of_function = memory_new(profile->functions.count, sizeof *rank_of_function);
    for (size_t i = 0; i < count; i++) {
        if (list[i].starts_rank)
            ranking->function[ranking->count++] = list[i].function;
        rank_of_function[list[i].function] = (uint32_t)ranking->count - 1;
        ranking->is_used[ranking->count - 1] |= list[i].is_used;
    }
    for (size_t i = 0; i < profile->frames.count; i++)
        ranking->rank[i] = rank_of_function[profile->frames.at[i].function];
    order_frames(ranking, (struct frame_order){profile, is_used});
    free(rank_of_function);
    free(list);
    free(is_used);
}

void ranking_init(struct ranking *ranking, const struct profile *profile)
{
    rank_frames(ranking, profile, NULL);
}

void ranking_init_by_name(struct ranking *ranking, const struct profile *profile,
                          const struct text *names)
{
    rank_frames(ranking, profile, names);
}

void ranking_release(struct ranking *ranking)
{
    free(ranking->rank);
    free(ranking->detail);
    free(ranking->frame);
    free(ranking->function);
    free(ranking->is_used);
}
