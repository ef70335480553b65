#include "model/entries.h"

#include "base/number.h"

struct noted {
    uint32_t block, cell;
};

static int compare_strings(const struct profile *profile, uint32_t a, uint32_t b)
{
    return a == b ? 0 : text_compare(profile_text(profile, a), profile_text(profile, b));
}

static int by_block_note_and_origin(const void *left, const void *right, void *context)
{
    const struct profile *profile = context;
    const struct noted *first = left;
    const struct noted *second = right;
    const struct cell *a = &profile->cells.at[first->cell];
    const struct cell *b = &profile->cells.at[second->cell];
    int order = COMPARE(first->block, second->block);
    if (!order)
        order = COMPARE(a->note, b->note);
    if (!order)
        order = compare_strings(profile, a->origin, b->origin);
    return order ? order : COMPARE(a->position, b->position);
}

static int by_block_and_weight(const void *left, const void *right, void *context)
{
    const struct entry *a = left;
    const struct entry *b = right;
    int order = COMPARE(a->block, b->block);
    if (!order)
        order = COMPARE(b->magnitude, a->magnitude);
    return order ? order : compare_strings(context, a->note, b->note);
}

static void add_cell(struct entries *entries, const struct profile *profile, struct noted noted)
{
    const struct cell *cell = &profile->cells.at[noted.cell];
    if (!entries->list.count || ARRAY_LAST(entries->list).block != noted.block ||
        ARRAY_LAST(entries->list).note != cell->note)
        ARRAY_PUSH(entries->list,
                   (struct entry){noted.block, cell->note, entries->origins.count, 0, 0});
    struct entry *entry = &ARRAY_LAST(entries->list);
    if (!entry->origin_count || ARRAY_LAST(entries->origins).input != cell->origin) {
        ARRAY_PUSH(entries->origins, (struct origin){cell->origin, cell->position, 0, 0});
        entry->origin_count++;
    }
    int64_t weight = metric_weight(&profile->metrics.at[profile->metric], noted.cell);
    ARRAY_LAST(entries->origins).count += cell->count;
    ARRAY_LAST(entries->origins).weight += weight;
    entry->magnitude += number_magnitude(weight);
    if (profile->baseline != NO_ID)
        entry->magnitude +=
            number_magnitude(metric_weight(&profile->metrics.at[profile->baseline], noted.cell));
}

void entries_init(struct entries *entries, const struct profile *profile, const struct tree *tree)
{
    *entries = (struct entries){
        .first = memory_new(tree->blocks.count + 1, sizeof(size_t)),
        .left_out = memory_new(tree->blocks.count, sizeof(uint64_t)),
    };
    ARRAY(struct noted) cells = {0};
    for (uint32_t i = 0; i < profile->cells.count; i++) {
        const struct cell *cell = &profile->cells.at[i];
        uint32_t block = tree->block_of_node[cell->node];
        if (text_is(profile_text(profile, cell->note), LEFT_OUT_NOTE))
            entries->left_out[block] += cell->count;
        else if (cell->note)
            ARRAY_PUSH(cells, (struct noted){block, i});
    }
    ARRAY_SORT(cells, by_block_note_and_origin, (void *)profile);
    for (size_t i = 0; i < cells.count; i++)
        add_cell(entries, profile, cells.at[i]);
    ARRAY_RELEASE(cells);

    ARRAY_SORT(entries->list, by_block_and_weight, (void *)profile);
    for (size_t i = 0; i < entries->list.count; i++)
        entries->first[entries->list.at[i].block + 1]++;
    for (size_t block = 0; block < tree->blocks.count; block++)
        entries->first[block + 1] += entries->first[block];
}

void entries_release(struct entries *entries)
{
    ARRAY_RELEASE(entries->list);
    ARRAY_RELEASE(entries->origins);
    free(entries->first);
    free(entries->left_out);
}
