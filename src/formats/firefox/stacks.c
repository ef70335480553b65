#include "formats/firefox/stacks.h"

#include "formats/firefox/frames.h"

static size_t find_parent(const struct gecko_table *stacks, size_t row)
{
    size_t offset = table_index(stacks, COLUMN_PREFIX_OFFSET, row); /* from version 66 */
    if (offset == NOT_FOUND)
        return table_index(stacks, COLUMN_PREFIX, row);
    return !offset ? NOT_FOUND : offset <= row ? row - offset : row;
}

int firefox_resolve_stacks(struct reader *reader, const struct firefox_process *process,
                           struct firefox_tables *tables)
{
    const struct gecko_table *stacks = &tables->tables[STACK_TABLE];
    const struct numbers *columns = tables->tables[FRAME_TABLE].columns;
    if (tables->stacks.count || !stacks->columns[COLUMN_FRAME].count)
        return 0;
    size_t frame_count = MAX(columns[COLUMN_FUNC].count, columns[COLUMN_LOCATION].count);
    struct firefox_place *frames = memory_new(frame_count, sizeof *frames);
    for (size_t i = 0; i < frame_count; i++)
        frames[i].id = NO_ID;

    int status = 0;
    for (size_t row = 0; row < stacks->columns[COLUMN_FRAME].count && status == 0; row++) {
        size_t frame = table_index(stacks, COLUMN_FRAME, row);
        size_t parent = find_parent(stacks, row);
        if (frame >= frame_count) {
            status = reader_fail(reader, "stack %zu names a frame that is not in the table", row);
        } else if (parent != NOT_FOUND && parent >= row) {
            status =
                reader_fail(reader, "stack %zu has a prefix that does not come before it", row);
        } else {
            if (frames[frame].id == NO_ID)
                frames[frame] = firefox_read_frame(reader, process, tables, frame);
            struct firefox_place above = {ROOT_NODE, NO_ID, NO_ID};
            if (parent != NOT_FOUND)
                above = tables->stacks.at[parent];
            /* A frame without a category is in its caller's. */
            struct firefox_place place = frames[frame].category == NO_ID ? above : frames[frame];
            place.id = profile_child(reader->profile, above.id, frames[frame].id);
            ARRAY_PUSH(tables->stacks, place);
        }
    }
    free(frames);
    return status;
}
