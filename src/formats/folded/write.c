#include "base/escape.h"
#include "base/number.h"
#include "formats/folded/census.h"
#include "formats/folded/folded.h"
#include "formats/folded/metadata.h"

/* How much of a text is looked at first to find its format. */
#define PROBE_BYTES ((size_t)64 << 10)

/* A block's own line, or all the lines below it. */
struct pending_block {
    uint32_t block;
    bool is_below;
    size_t prefix_size; /* of the stack above the block */
};

struct folded_writer {
    struct writer *writer;
    struct arena spellings;
    struct text *names; /* by function */
    struct tree tree;
    int64_t *weights, *old_weights; /* by block; the old ones only in a diff */
    struct metadata_writer metadata;
    bool is_exact;          /* some name needs the header's "exact" to be read back as it is */
    bool is_header_settled; /* it has been written, or is not needed */
    struct buffer stack;
    ARRAY(struct pending_block) tasks; /* the next is on top */
    ARRAY(uint32_t) waiting;
};

static bool needs_no_change(char c)
{
    return c != ';' && c != '\n' && c != '\r';
}

static struct text spell(struct folded_writer *folded, struct text name)
{
    struct buffer *changed = &folded->stack;
    if (text_span(name, needs_no_change) < name.size) {
        changed->size = 0;
        for (size_t i = 0; i < name.size; i++) {
            char c = name.at[i];
            if (!text_starts(text_after(name, i), "\r\n"))
                buffer_add_byte(changed, (char)(c == ';' ? ':' : needs_no_change(c) ? c : ' '));
        }
        name = arena_copy(&folded->spellings, buffer_text(changed));
    }
    if (folded->writer->output->is_terminal) {
        changed->size = 0;
        escape_terminal(changed, name);
        name = arena_copy(&folded->spellings, buffer_text(changed));
    }
    return name;
}

static struct text name_of(const struct folded_writer *folded, uint32_t block)
{
    const struct frame *frames = folded->writer->profile->frames.at;
    return folded->names[frames[folded->tree.blocks.at[block].frame].function];
}

static bool has_line(const struct folded_writer *folded, uint32_t block)
{
    if (folded->writer->with_metadata)
        return folded->metadata.first_line[block] != 0;
    return folded->weights[block] || (folded->old_weights && folded->old_weights[block]);
}

static bool would_read_as_diff(const struct folded_writer *folded)
{
    bool has_lines = false;
    for (uint32_t block = 1; block < folded->tree.blocks.count; block++) {
        if (!has_line(folded, block))
            continue;
        struct text name = name_of(folded, block);
        struct text last_word = text_take_last_word(&name);
        if (!name.size || number_decimals(last_word) < 0)
            return false;
        has_lines = true;
    }
    return has_lines;
}

/* A reader takes blanks before a count for padding, and drops a mark at the start of a line. */
static bool has_fragile_names(const struct folded_writer *folded)
{
    for (uint32_t block = 1; block < folded->tree.blocks.count; block++) {
        struct text name = name_of(folded, block);
        if ((is_blank(text_last(name)) && text_trim_end(name).size && has_line(folded, block)) ||
            (!folded->tree.blocks.at[block].parent && text_starts(name, BYTE_ORDER_MARK)))
            return true;
    }
    return false;
}

/* Puts the header above the lines so far, none of which has left the buffer yet. */
static void write_header(struct folded_writer *folded)
{
    const struct writer *writer = folded->writer;
    struct object header = {0};
    object_add_integer(&header, "version", FOLDED_VERSION);
    if (folded->old_weights || !writer->with_metadata)
        object_add_integer(&header, "counts", folded->old_weights ? 2 : 1);
    if (folded->is_exact)
        object_add_flag(&header, "exact", true);
    if (writer->with_metadata)
        metadata_describe(&header, writer->profile);
    struct buffer *out = &writer->output->pending;
    struct buffer lines = *out;
    *out = (struct buffer){0};
    buffer_add_string(out, FOLDED_HEADER " ");
    buffer_add(out, object_finish(&header));
    buffer_add_byte(out, '\n');
    buffer_add(out, buffer_text(&lines));
    buffer_release(&lines);
    object_release(&header);
    folded->is_header_settled = true;
}

/* Stacks that would be taken for a log or a table get a header, so that prof reads them back. */
static void settle_header(struct folded_writer *folded)
{
    struct text lines = buffer_text(&folded->writer->output->pending);
    if (!folded->is_header_settled && lines.size &&
        !folded_census_passes(folded_take_census(lines, false)))
        write_header(folded);
    folded->is_header_settled = true;
}

static void add_weight(struct buffer *out, const struct profile *profile, uint32_t metric,
                       int64_t weight)
{
    buffer_add_byte(out, ' ');
    number_format(out, weight, profile->metrics.at[metric].decimals);
}

static void write_line(struct folded_writer *folded, int64_t old_weight, int64_t weight,
                       struct text object)
{
    const struct writer *writer = folded->writer;
    const struct profile *profile = writer->profile;
    struct buffer *out = &writer->output->pending;
    size_t start = out->size;
    buffer_add(out, buffer_text(&folded->stack));
    /* Such a line would be read back as a comment, or as a count without a stack. */
    if (text_starts(buffer_text(&folded->stack), "# "))
        out->at[start + 1] = '_';
    else if (folded_is_comment(buffer_text(&folded->stack)))
        buffer_add_byte(out, '_');
    if (folded->old_weights)
        add_weight(out, profile, profile->baseline, old_weight);
    add_weight(out, profile, profile->metric, weight);
    if (object.size) {
        buffer_add_byte(out, ' ');
        buffer_add(out, object);
    }
    buffer_add_byte(out, '\n');
    if (out->size < PROBE_BYTES)
        return;
    settle_header(folded);
    output_drain(writer->output);
}

/* With metadata, stacks that differ by more than their names each have a line. */
static void write_block(struct folded_writer *folded, uint32_t block)
{
    struct metadata_writer *metadata = &folded->metadata;
    if (!folded->writer->with_metadata) {
        write_line(folded, folded->old_weights ? folded->old_weights[block] : 0,
                   folded->weights[block], TEXT(""));
        return;
    }
    for (uint32_t line = metadata->first_line[block]; line; line = metadata->next_line[line])
        write_line(folded, metadata->old_weights[line], metadata->weights[line],
                   metadata_of_line(metadata, line));
}

/* Whether "a.b" comes before "a;...", as it does bytewise. */
static bool precedes_lines_below(struct text sibling, struct text name)
{
    return sibling.size > name.size && (unsigned char)sibling.at[name.size] < ';' &&
           text_equal(text_head(sibling, name.size), name);
}

static void plan_children(struct folded_writer *folded, uint32_t parent)
{
    const struct block *blocks = folded->tree.blocks.at;
    size_t first = folded->tasks.count;
    size_t prefix_size = folded->stack.size;
    for (uint32_t child = parent + 1;; child = blocks[child].end) {
        bool is_past_last = child == blocks[parent].end;
        while (
            folded->waiting.count &&
            (is_past_last || !precedes_lines_below(name_of(folded, child),
                                                   name_of(folded, ARRAY_LAST(folded->waiting))))) {
            uint32_t block = folded->waiting.at[--folded->waiting.count];
            ARRAY_PUSH(folded->tasks, (struct pending_block){block, true, prefix_size});
        }
        if (is_past_last)
            break;
        if (has_line(folded, child))
            ARRAY_PUSH(folded->tasks, (struct pending_block){child, false, prefix_size});
        if (blocks[child].end > child + 1)
            ARRAY_PUSH(folded->waiting, child);
    }
    for (size_t last = folded->tasks.count; first + 1 < last; first++, last--) {
        struct pending_block task = folded->tasks.at[first];
        folded->tasks.at[first] = folded->tasks.at[last - 1];
        folded->tasks.at[last - 1] = task;
    }
}

static void write_lines(struct folded_writer *folded)
{
    const struct block *blocks = folded->tree.blocks.at;
    folded->stack.size = 0;
    plan_children(folded, 0);
    while (folded->tasks.count && !folded->writer->output->fault) {
        struct pending_block task = folded->tasks.at[--folded->tasks.count];
        folded->stack.size = task.prefix_size;
        buffer_add(&folded->stack, name_of(folded, task.block));
        /* Along a chain of only children, there is no order to plan. */
        while (task.is_below && blocks[task.block + 1].end == blocks[task.block].end &&
               !has_line(folded, task.block + 1) && blocks[task.block].end > task.block + 2) {
            buffer_add_byte(&folded->stack, ';');
            buffer_add(&folded->stack, name_of(folded, ++task.block));
        }
        if (task.is_below) {
            buffer_add_byte(&folded->stack, ';');
            plan_children(folded, task.block);
        } else {
            write_block(folded, task.block);
        }
    }
}

int folded_write(struct writer *writer)
{
    const struct profile *profile = writer->profile;
    struct folded_writer folded = {.writer = writer};
    folded.names = memory_new(profile->functions.count, sizeof *folded.names);
    for (size_t i = 0; i < profile->functions.count; i++)
        folded.names[i] = spell(&folded, profile_text(profile, profile->functions.at[i].name));
    struct ranking ranking;
    ranking_init_by_name(&ranking, profile, folded.names);
    tree_init(&folded.tree, profile, &ranking, ranking.rank);
    ranking_release(&ranking);
    folded.weights = tree_self_weights(&folded.tree, profile, profile->metric);
    if (profile->baseline != NO_ID)
        folded.old_weights = tree_self_weights(&folded.tree, profile, profile->baseline);

    if (writer->with_metadata)
        metadata_writer_init(&folded.metadata, profile, &folded.tree);
    folded.is_exact = has_fragile_names(&folded);
    if (writer->with_metadata || folded.is_exact ||
        (!folded.old_weights && would_read_as_diff(&folded)))
        write_header(&folded);
    write_lines(&folded);
    settle_header(&folded);

    metadata_writer_release(&folded.metadata);
    ARRAY_RELEASE(folded.tasks);
    ARRAY_RELEASE(folded.waiting);
    buffer_release(&folded.stack);
    free(folded.weights);
    free(folded.old_weights);
    tree_release(&folded.tree);
    free(folded.names);
    arena_release(&folded.spellings);
    return 0;
}
