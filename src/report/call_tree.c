#include "report/call_tree.h"

#include "base/escape.h"
#include "base/number.h"

#include <math.h>

#define BAR_COLUMNS 6
#define SHORTEST_FOLDED_RUN 3
#define LONGEST_INDENT_BYTES 600

struct tree_writer {
    const struct functions *functions;
    const struct call_tree_options *options;
    const struct report_style *style;
    const struct metric *metric;
    struct pruned_tree pruned;
    bool is_diff;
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
    if (!writer->is_diff && !writer->options->is_reversed)
        table_add_column(table, "Self", COLUMN_NUMBER);
    table_add_column(table, writer->options->is_reversed ? "Function, and its callers" : "Function",
                     COLUMN_NAME);
}

static bool is_noise(const struct tree_writer *writer, struct sides total)
{
    return writer->is_diff && diff_noise_explains(&writer->functions->profile->noise,
                                                  (double)total.old, (double)total.new);
}

static void add_numbers(struct tree_writer *writer, struct sides total, int64_t self)
{
    struct table *table = &writer->table;
    enum tone tone = !writer->is_diff || is_noise(writer, total) ? TONE_FAINT
                     : total.new > total.old                     ? TONE_WORSE
                                                                 : TONE_BETTER;
    if (writer->is_diff)
        add_amount(writer, table_add_cell(table, TONE_PLAIN), total.old);
    add_amount(writer, table_add_cell(table, TONE_PLAIN), total.new);
    buffer_add_string(table_add_cell(table, tone),
                      writer->is_diff && total.new > total.old &&whole_of(writer) > 0 ? "+" : "");
    report_share(&table->texts, change_of(total), whole_of(writer));
    if (writer->style->width)
        add_bar(table_add_cell(table, tone),
                whole_of(writer) > 0 ? change_of(total) / whole_of(writer) : 0);
    if (writer->is_diff || writer->options->is_reversed)
        return;
    table_add_cell(table, TONE_PLAIN);
    if (self)
        add_amount(writer, &table->texts, self);
}

/* An only child stands right below its caller, so that the tree widens only where it forks. */
static void add_indent(struct tree_writer *writer, const struct branch *branch, enum tone tone)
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

static struct text caption_of(const struct tree_writer *writer, const struct branch *branch)
{
    return functions_caption(writer->functions,
                             functions_of_block(writer->functions, branch->block));
}

/* How many only children, from this one on, each pass nearly all of their weight to another. */
static size_t count_passing(const struct tree_writer *writer, const struct branch *first)
{
    size_t count = 0;
    while (first[count].is_only && first[count].depth > 1 && first[count].shown_children == 1 &&
           fabs(change_of(first->total) - change_of(first[count + 1].total)) <=
               writer->pruned.least)
        count++;
    return count;
}

/* Returns how many branches the line stands for. */
static size_t add_line(struct tree_writer *writer, const struct branch *branch)
{
    size_t run = count_passing(writer, branch);
    if (run < SHORTEST_FOLDED_RUN) {
        add_numbers(writer, branch->total, branch->self.new);
        add_indent(writer, branch, TONE_PLAIN);
        buffer_add(&writer->table.texts, caption_of(writer, branch));
        buffer_add_string(
            &writer->table.texts,
            is_noise(writer, branch->total) && change_of(branch->total) != 0 ? " (noise)" : "");
        return 1;
    }
    int64_t self = 0;
    for (size_t i = 0; i < run; i++)
        self += branch[i].self.new;
    add_numbers(writer, branch->total, self);
    add_indent(writer, branch, TONE_FAINT);
    buffer_printf(&writer->table.texts, "⋮ %zu calls, down to ", run);
    table_end_indent(&writer->table);
    buffer_add(&writer->table.texts, caption_of(writer, &branch[run - 1]));
    ARRAY_EXTEND(writer->indent_sizes, (size_t)branch->depth + run);
    writer->indent_sizes.at[branch->depth + run - 1] = writer->indent.size;
    return run;
}

static void write_left_out(const struct tree_writer *writer, struct buffer *out)
{
    const struct pruned_tree *pruned = &writer->pruned;
    struct buffer line = {0};
    buffer_printf(&line, "Left out: %zu %s under %g%%", pruned->left_out_count,
                  pruned->left_out_count == 1 ? "branch" : "branches",
                  writer->options->least_share);
    if (writer->options->depth)
        buffer_printf(&line, " or below level %zu", writer->options->depth);
    buffer_add_string(&line,
                      writer->is_diff ? ". Together they change by " : ". Together they weigh ");
    add_amount(writer, &line, number_subtract_clamped(pruned->left_out.new, pruned->left_out.old));
    buffer_add_string(&line, " (");
    report_share(&line, change_of(pruned->left_out), whole_of(writer));
    buffer_add_string(&line, "), which their callers' totals include; --min 0 shows all.");
    buffer_add_byte(out, '\n');
    report_line(out, writer->style, TONE_FAINT, buffer_text(&line));
    buffer_release(&line);
}

static void write_table(struct tree_writer *writer, struct buffer *out)
{
    const struct pruned_tree *pruned = &writer->pruned;
    if (!writer->is_diff)
        functions_write_total(writer->functions, out, writer->style, 0, 0);
    add_headings(writer);
    for (size_t i = 1; i < pruned->branches.count;)
        i += add_line(writer, &pruned->branches.at[i]);
    table_write(&writer->table, out, writer->style);
    if (pruned->left_out_count)
        write_left_out(writer, out);
    buffer_release(&writer->indent);
    ARRAY_RELEASE(writer->indent_sizes);
}

static struct text json_members(const struct tree_writer *writer, const struct branch *branch,
                                struct object *item)
{
    const struct profile *profile = writer->functions->profile;
    int decimals = writer->metric->decimals;
    if (branch->depth) {
        uint32_t function = functions_of_block(writer->functions, branch->block);
        int64_t self = !writer->options->is_reversed ? branch->self.new
                       : branch->depth == 1          ? branch->total.new
                                                     : 0;
        escape_json(object_key(item, TEXT("name")), functions_name(writer->functions, function));
        functions_add_place(writer->functions, function, item);
        number_format(object_key(item, TEXT("self")), self, decimals);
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
    const struct branch *branches = writer->pruned.branches.at;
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
                                 .options = options,
                                 .style = style,
                                 .metric = &profile->metrics.at[profile->metric],
                                 .is_diff = profile->baseline != NO_ID};
    pruned_tree_init(&writer.pruned, functions, options);
    if (style->form == FORM_JSON)
        write_json(&writer, out);
    else
        write_table(&writer, out);
    pruned_tree_release(&writer.pruned);
}
