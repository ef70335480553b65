#include "shapes/outline.h"

#include "base/limits.h"
#include "base/number.h"

#include <assert.h>

size_t outline_add_column(struct outline *outline, uint32_t metric, enum outline_weighing weighing)
{
    assert(outline->column_count < OUTLINE_MAX_COLUMNS);
    outline->columns[outline->column_count] = (struct outline_column){metric, weighing};
    return outline->column_count++;
}

/* An inverted stack costs its depth, as did the indentation of its row. */
static uint32_t innermost_cell(const struct outline *outline)
{
    struct profile *profile = outline->reader->profile;
    uint32_t node = ARRAY_LAST(outline->open).node;
    for (size_t i = outline->open.count; outline->is_inverted && i-- > 0;)
        if (outline->open.at[i].row.frame != NO_ID)
            node = profile_child(profile, node, outline->open.at[i].row.frame);
    return profile_cell(profile, node, ARRAY_LAST(outline->open).row.thread);
}

static void weigh_innermost(struct outline *outline)
{
    uint32_t cell = NO_ID;
    for (size_t i = 0; i < outline->column_count; i++) {
        struct outline_column column = outline->columns[i];
        int64_t weight = ARRAY_LAST(outline->open).row.weights[i];
        if (weight < 0 && column.weighing == OUTLINE_INCLUSIVE)
            reader_warn(outline->reader, "a row above this one weighs less than its children; "
                                         "their weights are kept");
        if (!weight || (weight < 0 && column.weighing != OUTLINE_SELF))
            continue;
        if (cell == NO_ID)
            cell = innermost_cell(outline);
        profile_add(outline->reader->profile, cell, column.metric, weight, NO_TIME);
    }
}

void outline_close(struct outline *outline, size_t depth)
{
    for (; outline->open.count > depth; outline->open.count--)
        weigh_innermost(outline);
}

int outline_add(struct outline *outline, struct outline_row row)
{
    struct profile *profile = outline->reader->profile;
    if (row.depth > outline->open.count)
        return reader_fail(outline->reader,
                           "this row is at level %zu, but there is no row at level %zu above it; "
                           "the tree must be whole, and in its original order",
                           row.depth, row.depth - 1);
    if (row.depth > MAX_DEPTH)
        return reader_fail(outline->reader, "the tree is deeper than the limit of 1,000,000");
    outline_close(outline, row.depth);
    profile->is_order_lost = true;

    uint32_t node = ROOT_NODE;
    if (row.depth) {
        struct outline_row *parent = &ARRAY_LAST(outline->open).row;
        for (size_t i = 0; i < outline->column_count; i++)
            if (outline->columns[i].weighing != OUTLINE_SELF)
                parent->weights[i] = number_subtract_clamped(parent->weights[i], row.weights[i]);
        if (row.thread == NO_THREAD)
            row.thread = parent->thread;
        node = ARRAY_LAST(outline->open).node;
    }
    if (!outline->is_inverted && row.frame != NO_ID)
        node = profile_child(profile, node, row.frame);
    ARRAY_PUSH(outline->open, (struct outline_open_row){row, node});
    return 0;
}

void outline_release(struct outline *outline)
{
    outline_close(outline, 0);
    ARRAY_RELEASE(outline->open);
}

static bool is_space(char c)
{
    return c == ' ';
}

size_t outline_indentation(struct text line)
{
    return text_span(line, is_space);
}
