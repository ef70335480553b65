#include "report/call_tree.h"

#include "base/escape.h"
#include "base/number.h"

#include <math.h>

#define BAR_COLUMNS 6
#define SHORTEST_FOLDED_RUN 3
#define MOST_MODULES_SHOWN 4
#define LONGEST_INDENT_BYTES 600
#define USUAL_LEAST_SHARE 1
/* Of a screen: the headings, the remark below the tree, and the next prompt. */
#define OTHER_ROWS 7

struct tree_writer {
    const struct functions *functions;
    struct call_tree_options options;
    const struct report_style *style;
    const struct metric *metric;
    struct pruned_tree pruned;
    bool is_diff, is_fitted;
    struct table table;
    struct buffer indent;
    ARRAY(size_t) indent_sizes; /* by depth: of the lines below the open branch there */
};

static double change_of(struct sides sides)
{
    return (double)sides.new - (double)sides.old;
}

static double whole_of(const struct tree_writer *writer)
{
    struct sides whole = writer->pruned.branches.at[0].total;
    return fabs((double)(writer->is_diff ? whole.old : whole.new));
}

static void add_amount(const struct tree_writer *writer, struct buffer *out, int64_t weight)
{
    unit_format(out, writer->metric->unit, weight, writer->metric->decimals);
}

static void add_bar(struct buffer *out, double share)
{
    static const char *const eighths[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
    long length = lround(fmin(fabs(share), 1) * BAR_COLUMNS * 8);
    for (; length >= 8; length -= 8)
        buffer_add_string(out, "█");
    buffer_add_string(out, eighths[length]);
}

static void add_headings(struct tree_writer *writer)
{
    struct table *table = &writer->table;
    if (writer->is_diff)
        table_add_column(table, "Old", COLUMN_NUMBER);
    table_add_column(table, writer->is_diff ? "New" : "Total", COLUMN_NUMBER);
    table_add_column(table, writer->is_diff ? "Of all" : "Share", COLUMN_NUMBER);
    if (writer->style->width)
        table_add_column(table, "", COLUMN_TEXT);
    if (!writer->is_diff && !writer->options.is_reversed)
        table_add_column(table, "Self", COLUMN_NUMBER);
    table_add_column(table, writer->options.is_reversed ? "Function, and its callers" : "Function",
                     COLUMN_NAME);
}

static bool is_noise(const struct tree_writer *writer, const struct shown_block *branch)
{
    if (writer->options.noise)
        return block_noise_explains(writer->options.noise, branch->block);
    return writer->is_diff &&
           diff_noise_explains(&writer->functions->profile->noise, (double)branch->total.old,
                               (double)branch->total.new);
}

static void add_numbers(struct tree_writer *writer, const struct shown_block *branch, int64_t self)
{
    struct table *table = &writer->table;
    struct sides total = branch->total;
    enum tone tone = !writer->is_diff || is_noise(writer, branch) ? TONE_FAINT
                     : total.new > total.old                      ? TONE_WORSE
                                                                  : TONE_BETTER;
    if (writer->is_diff)
        add_amount(writer, table_add_cell(table, TONE_PLAIN), total.old);
    add_amount(writer, table_add_cell(table, TONE_PLAIN), total.new);
    buffer_add_string(table_add_cell(table, tone),
                      writer->is_diff && whole_of(writer) > 0 && total.new > total.old ? "+" : "");
    report_share(&table->texts, change_of(total), whole_of(writer));
    if (writer->style->width)
        add_bar(table_add_cell(table, tone),
                whole_of(writer) > 0 ? change_of(total) / whole_of(writer) : 0);
    if (writer->is_diff || writer->options.is_reversed)
        return;
    table_add_cell(table, TONE_PLAIN);
    if (self)
        add_amount(writer, &table->texts, self);
}

/* An only child stands right below its caller, so that the tree widens only where it forks. */
static void add_indent(struct tree_writer *writer, const struct shown_block *branch, enum tone tone)
{
    struct buffer *indent = &writer->indent;
    bool forks = !branch->is_only;
    ARRAY_EXTEND(writer->indent_sizes, (size_t)branch->depth + 1);
    indent->size = writer->indent_sizes.at[branch->depth - 1];
    buffer_add(table_add_cell(&writer->table, tone), buffer_text(indent));
    buffer_add_string(&writer->table.texts, !forks ? "" : branch->is_last ? "└ " : "├ ");
    table_end_indent(&writer->table);
    if (forks && indent->size < LONGEST_INDENT_BYTES)
        buffer_add_string(indent, branch->is_last ? "  " : "│ ");
    writer->indent_sizes.at[branch->depth] = indent->size;
}

static struct text caption_of(const struct tree_writer *writer, const struct shown_block *branch)
{
    return functions_caption(writer->functions,
                             functions_of_block(writer->functions, branch->block));
}

/* How many only children, from this one on, each pass nearly all of their weight to another. */
static size_t count_passing(const struct tree_writer *writer, const struct shown_block *first)
{
    size_t count = 0;
    while (first[count].is_only && first[count].depth > 1 && first[count].shown_children == 1 &&
           fabs(change_of(first->total) - change_of(first[count + 1].total)) <=
               writer->pruned.least)
        count++;
    return count;
}

/*
 * A run is cut after the last call that each of its modules makes. Otherwise one line would hide
 * the program's own function between the start of its thread and the kernel.
 */
static size_t count_to_module_end(const struct tree_writer *writer, const struct shown_block *first,
                                  size_t count)
{
    const struct profile *profile = writer->functions->profile;
    uint32_t seen[MOST_MODULES_SHOWN];
    size_t seen_count = 0;
    size_t end = count;
    for (size_t i = count; i-- > 0;) {
        uint32_t frame = writer->functions->tree.blocks.at[first[i].block].frame;
        uint32_t module = profile->frames.at[frame].module;
        bool is_seen = !module;
        for (size_t j = 0; j < seen_count; j++)
            is_seen |= seen[j] == module;
        if (is_seen)
            continue;
        if (seen_count == MOST_MODULES_SHOWN)
            return count;
        end = seen_count ? i + 1 : end;
        seen[seen_count++] = module;
    }
    return end;
}

/* How many branches, from this one on, are one function that calls itself and shows no other. */
static size_t count_recursing(const struct tree_writer *writer, const struct shown_block *first)
{
    size_t count = 1;
    while (first[count - 1].shown_children == 1 &&
           functions_of_block(writer->functions, first[count].block) ==
               functions_of_block(writer->functions, first->block))
        count++;
    return count;
}

/* The branches that one line stands for. */
struct fold {
    size_t count;
    bool is_recursion;
};

static struct fold fold_at(const struct tree_writer *writer, const struct shown_block *first)
{
    size_t recursing = count_recursing(writer, first);
    size_t passing = count_to_module_end(writer, first, count_passing(writer, first));
    if (MAX(recursing, passing) < SHORTEST_FOLDED_RUN)
        return (struct fold){1};
    return (struct fold){MAX(recursing, passing), recursing >= passing};
}

static void add_line(struct tree_writer *writer, const struct shown_block *branch, struct fold fold)
{
    struct buffer *texts = &writer->table.texts;
    bool is_passing = fold.count > 1 && !fold.is_recursion;
    int64_t self = 0;
    for (size_t i = 0; i < fold.count; i++)
        self = number_add_clamped(self, branch[i].self.new);
    add_numbers(writer, branch, self);
    add_indent(writer, branch, is_passing ? TONE_FAINT : TONE_PLAIN);
    if (fold.count > 1) {
        buffer_printf(texts, is_passing ? "⋮ %zu calls, down to " : "%zu levels of ", fold.count);
        table_end_indent(&writer->table);
    }
    buffer_add(texts, caption_of(writer, &branch[fold.count - 1]));
    if (is_noise(writer, branch) && change_of(branch->total) != 0)
        buffer_add_string(texts, " (noise)");
    ARRAY_EXTEND(writer->indent_sizes, (size_t)branch->depth + fold.count);
    writer->indent_sizes.at[branch->depth + fold.count - 1] = writer->indent.size;
}

static size_t count_lines(const struct tree_writer *writer)
{
    size_t count = 0;
    for (size_t i = 1; i < writer->pruned.branches.count; count++)
        i += fold_at(writer, &writer->pruned.branches.at[i]).count;
    return count;
}

/* Leaves out more and more, but stops short of an empty screen, which a flat profile would give. */
static void fit_to_screen(struct tree_writer *writer)
{
    static const double shares[] = {1.5, 2, 2.5, 3, 4, 5, 6, 8, 10, 12, 15};
    size_t rows = MAX(writer->style->height, 2 * (size_t)OTHER_ROWS) - OTHER_ROWS;
    for (size_t i = 0; i < COUNT_OF(shares) && count_lines(writer) > rows; i++) {
        struct tree_writer shorter = *writer;
        shorter.options.least_share = shares[i];
        shorter.is_fitted = true;
        pruned_tree_init(&shorter.pruned, writer->functions, &shorter.options);
        if (count_lines(&shorter) < rows / 3) {
            pruned_tree_release(&shorter.pruned);
            return;
        }
        pruned_tree_release(&writer->pruned);
        *writer = shorter;
    }
}

static void write_left_out(const struct tree_writer *writer, struct buffer *out)
{
    const struct pruned_tree *pruned = &writer->pruned;
    struct buffer line = {0};
    buffer_printf(&line, "Left out%s: %zu %s under %g%%",
                  writer->is_fitted ? " to fit the screen" : "", pruned->left_out_count,
                  pruned->left_out_count == 1 ? "branch" : "branches", writer->options.least_share);
    if (writer->options.depth)
        buffer_printf(&line, " or below level %zu", writer->options.depth);
    buffer_add_string(&line,
                      writer->is_diff ? ". Together they change by " : ". Together they weigh ");
    add_amount(writer, &line, number_subtract_clamped(pruned->left_out.new, pruned->left_out.old));
    buffer_add_string(&line, " (");
    report_share(&line, change_of(pruned->left_out), whole_of(writer));
    buffer_add_string(&line, "), which the totals above include; ");
    buffer_add_string(&line, writer->is_fitted       ? "--min 1 shows more."
                             : writer->options.depth ? "--min 0 --depth 0 shows all."
                                                     : "--min 0 shows all.");
    buffer_add_byte(out, '\n');
    report_line(out, writer->style, TONE_FAINT, buffer_text(&line));
    buffer_release(&line);
}

static void write_table(struct tree_writer *writer, struct buffer *out)
{
    const struct pruned_tree *pruned = &writer->pruned;
    if (!writer->is_diff)
        functions_write_total(writer->functions, out, writer->style, (struct row_count){0});
    if (writer->is_diff && pruned->branches.count == 1 && !pruned->left_out_count) {
        report_line(out, writer->style, TONE_PLAIN, TEXT("No call path has changed."));
        return;
    }
    add_headings(writer);
    for (size_t i = 1; i < pruned->branches.count;) {
        struct fold fold = fold_at(writer, &pruned->branches.at[i]);
        add_line(writer, &pruned->branches.at[i], fold);
        i += fold.count;
    }
    table_write(&writer->table, out, writer->style);
    if (pruned->left_out_count)
        write_left_out(writer, out);
    buffer_release(&writer->indent);
    ARRAY_RELEASE(writer->indent_sizes);
}

/* In a reversed tree, the functions that ran come first, below the roots of --group-by. */
static int64_t self_of(const struct tree_writer *writer, const struct shown_block *branch)
{
    const struct functions *functions = writer->functions;
    if (!writer->options.is_reversed)
        return branch->self.new;
    if (functions_is_group(functions, functions_of_block(functions, branch->block)))
        return branch->depth == 1 ? branch->self.new : 0;
    uint32_t parent = functions->tree.blocks.at[branch->block].parent;
    bool is_first = !parent || functions_is_group(functions, functions_of_block(functions, parent));
    return is_first ? branch->total.new : 0;
}

static struct text json_members(const struct tree_writer *writer, const struct shown_block *branch,
                                struct object *item)
{
    const struct profile *profile = writer->functions->profile;
    int decimals = writer->metric->decimals;
    if (branch->depth) {
        uint32_t function = functions_of_block(writer->functions, branch->block);
        escape_json(object_key(item, TEXT("name")), functions_name(writer->functions, function));
        functions_add_place(writer->functions, function, item);
        number_format(object_key(item, TEXT("self")), self_of(writer, branch), decimals);
    } else {
        escape_json(object_key(item, TEXT("metric")), profile_text(profile, writer->metric->name));
        object_add_text(item, "unit", text_of(unit_name(writer->metric->unit)));
    }
    number_format(object_key(item, TEXT("total")), branch->total.new, decimals);
    buffer_printf(object_key(item, TEXT("total_percent")), "%.4f",
                  whole_of(writer) > 0 ? 100 * (double)branch->total.new / whole_of(writer) : 0);
    if (branch->left_out_count)
        number_format(object_key(item, TEXT("left_out")), branch->left_out.new, decimals);
    struct text members = object_finish(item);
    return text_head(members, members.size - strlen("}"));
}

static void write_json(const struct tree_writer *writer, struct buffer *out)
{
    struct object item = {0};
    const struct shown_block *branches = writer->pruned.branches.at;
    for (size_t i = 0; i < writer->pruned.branches.count; i++) {
        buffer_add(out, json_members(writer, &branches[i], &item));
        buffer_add_string(out, ",\"children\":[");
        bool is_last = i + 1 == writer->pruned.branches.count;
        size_t next_depth = is_last ? 0 : branches[i + 1].depth;
        for (size_t depth = branches[i].depth + 1; depth > next_depth; depth--)
            buffer_add_string(out, "]}");
        buffer_add_string(out, is_last || next_depth > branches[i].depth ? "\n" : ",\n");
    }
    object_release(&item);
}

void call_tree_write(struct buffer *out, const struct functions *functions,
                     const struct call_tree_options *options, const struct report_style *style)
{
    const struct profile *profile = functions->profile;
    struct tree_writer writer = {.functions = functions,
                                 .options = *options,
                                 .style = style,
                                 .metric = &profile->metrics.at[profile->metric],
                                 .is_diff = profile->baseline != NO_ID};
    if (options->least_share < 0)
        writer.options.least_share = USUAL_LEAST_SHARE;
    pruned_tree_init(&writer.pruned, functions, &writer.options);
    if (options->least_share < 0 && style->height)
        fit_to_screen(&writer);
    if (style->form == FORM_JSON)
        write_json(&writer, out);
    else
        write_table(&writer, out);
    pruned_tree_release(&writer.pruned);
}
