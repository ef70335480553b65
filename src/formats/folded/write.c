#include "base/escape.h"
#include "base/number.h"
#include "formats/folded/folded.h"
#include "formats/folded/meta.h"

/* A block's own line, or all the lines below it. */
struct task {
    uint32_t block;
    bool is_below;
    size_t prefix_size; /* of the stack above the block */
};

struct folder {
    struct writer *writer;
    struct arena spellings;
    struct text *names; /* by frame */
    struct tree tree;
    int64_t *weights, *old_weights; /* by block; the old ones only in a diff */
    struct meta_writer meta;
    struct buffer stack;
    ARRAY(struct task) tasks; /* the next is on top */
    ARRAY(uint32_t) waiting;
};

static bool needs_no_change(char c)
{
    return c != ';' && c != '\n' && c != '\r';
}

static struct text spell(struct folder *folder, struct text name)
{
    struct buffer *changed = &folder->stack;
    if (text_span(name, needs_no_change) < name.size) {
        changed->size = 0;
        for (size_t i = 0; i < name.size; i++) {
            char c = name.at[i];
            if (!text_starts(text_after(name, i), "\r\n"))
                buffer_add_byte(changed, (char)(c == ';' ? ':' : needs_no_change(c) ? c : ' '));
        }
        name = arena_copy(&folder->spellings, buffer_text(changed));
    }
    if (folder->writer->output->is_terminal) {
        changed->size = 0;
        escape_terminal(changed, name);
        name = arena_copy(&folder->spellings, buffer_text(changed));
    }
    return name;
}

static struct text name_of(const struct folder *folder, uint32_t block)
{
    return folder->names[folder->tree.blocks.at[block].frame];
}

static bool has_line(const struct folder *folder, uint32_t block)
{
    return folder->weights[block] || (folder->old_weights && folder->old_weights[block]) ||
           (folder->writer->with_meta && meta_is_worth_a_line(&folder->meta, block));
}

static bool would_read_as_diff(const struct folder *folder)
{
    bool has_lines = false;
    for (uint32_t block = 1; block < folder->tree.blocks.count; block++) {
        if (!has_line(folder, block))
            continue;
        struct text name = name_of(folder, block);
        struct text last_word = text_take_last_word(&name);
        if (!name.size || number_decimals(last_word) < 0)
            return false;
        has_lines = true;
    }
    return has_lines;
}

static void add_weight(struct buffer *out, const struct profile *profile, uint32_t metric,
                       int64_t weight)
{
    buffer_add_byte(out, ' ');
    number_format(out, weight, profile->metrics.at[metric].decimals);
}

static void write_line(struct folder *folder, uint32_t block)
{
    const struct writer *writer = folder->writer;
    const struct profile *profile = writer->profile;
    struct buffer *out = &writer->output->pending;
    size_t start = out->size;
    buffer_add(out, buffer_text(&folder->stack));
    /* Such a line would be read back as a comment, or as a count without a stack. */
    if (text_starts(buffer_text(&folder->stack), "# "))
        out->at[start + 1] = '_';
    else if (folded_is_comment(buffer_text(&folder->stack)))
        buffer_add_byte(out, '_');
    if (folder->old_weights)
        add_weight(out, profile, profile->baseline, folder->old_weights[block]);
    add_weight(out, profile, profile->metric, folder->weights[block]);
    if (writer->with_meta) {
        struct text object = meta_of_block(&folder->meta, block, folder->weights[block]);
        buffer_add(out, object.size ? TEXT(" ") : object);
        buffer_add(out, object);
    }
    buffer_add_byte(out, '\n');
    output_drain(writer->output);
}

/* Whether "a.b" comes before "a;...", as it does bytewise. */
static bool precedes_lines_below(struct text sibling, struct text name)
{
    return sibling.size > name.size && (unsigned char)sibling.at[name.size] < ';' &&
           text_equal(text_head(sibling, name.size), name);
}

static void plan_children(struct folder *folder, uint32_t parent)
{
    const struct block *blocks = folder->tree.blocks.at;
    size_t first = folder->tasks.count;
    size_t prefix_size = folder->stack.size;
    for (uint32_t child = parent + 1;; child = blocks[child].end) {
        bool is_past_last = child == blocks[parent].end;
        while (
            folder->waiting.count &&
            (is_past_last || !precedes_lines_below(name_of(folder, child),
                                                   name_of(folder, ARRAY_LAST(folder->waiting))))) {
            uint32_t block = folder->waiting.at[--folder->waiting.count];
            ARRAY_PUSH(folder->tasks, (struct task){block, true, prefix_size});
        }
        if (is_past_last)
            break;
        if (has_line(folder, child))
            ARRAY_PUSH(folder->tasks, (struct task){child, false, prefix_size});
        if (blocks[child].end > child + 1)
            ARRAY_PUSH(folder->waiting, child);
    }
    for (size_t last = folder->tasks.count; first + 1 < last; first++, last--) {
        struct task task = folder->tasks.at[first];
        folder->tasks.at[first] = folder->tasks.at[last - 1];
        folder->tasks.at[last - 1] = task;
    }
}

static void write_lines(struct folder *folder)
{
    const struct block *blocks = folder->tree.blocks.at;
    folder->stack.size = 0;
    plan_children(folder, 0);
    while (folder->tasks.count && !folder->writer->output->fault) {
        struct task task = folder->tasks.at[--folder->tasks.count];
        folder->stack.size = task.prefix_size;
        buffer_add(&folder->stack, name_of(folder, task.block));
        /* Along a chain of only children, there is no order to plan. */
        while (task.is_below && blocks[task.block + 1].end == blocks[task.block].end &&
               !has_line(folder, task.block + 1) && blocks[task.block].end > task.block + 2) {
            buffer_add_byte(&folder->stack, ';');
            buffer_add(&folder->stack, name_of(folder, ++task.block));
        }
        if (task.is_below) {
            buffer_add_byte(&folder->stack, ';');
            plan_children(folder, task.block);
        } else {
            write_line(folder, task.block);
        }
    }
}

int folded_write(struct writer *writer)
{
    const struct profile *profile = writer->profile;
    struct folder folder = {.writer = writer};
    folder.names = memory_new(profile->frames.count, sizeof *folder.names);
    for (uint32_t frame = 0; frame < profile->frames.count; frame++)
        folder.names[frame] = spell(&folder, profile_frame_name(profile, frame));
    struct ranking ranking;
    ranking_init(&ranking, profile, folder.names);
    tree_init(&folder.tree, profile, &ranking, ranking.rank);
    ranking_release(&ranking);
    folder.weights = tree_self_weights(&folder.tree, profile, profile->metric);
    if (profile->baseline != NO_ID)
        folder.old_weights = tree_self_weights(&folder.tree, profile, profile->baseline);

    if (writer->with_meta) {
        meta_writer_init(&folder.meta, profile, &folder.tree);
        meta_write_header(&writer->output->pending, profile);
    } else if (!folder.old_weights && would_read_as_diff(&folder)) {
        buffer_printf(&writer->output->pending, FOLDED_HEADER " {\"version\":%d,\"counts\":1}\n",
                      FOLDED_VERSION);
    }
    write_lines(&folder);

    meta_writer_release(&folder.meta);
    ARRAY_RELEASE(folder.tasks);
    ARRAY_RELEASE(folder.waiting);
    buffer_release(&folder.stack);
    free(folder.weights);
    free(folder.old_weights);
    tree_release(&folder.tree);
    free(folder.names);
    arena_release(&folder.spellings);
    return 0;
}
