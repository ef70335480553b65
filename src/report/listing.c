#include "report/listing.h"

#include "base/escape.h"
#include "base/number.h"
#include "report/functions.h"
#include "report/line_weights.h"

#include <math.h>
#include <stdio.h>

/* A line is marked as hot from this share of its function's total. */
#define HOT_SHARE 0.1

struct source_function {
    uint32_t function;
    struct function_weight weight;
    const struct line_weight *first, *end;
};

/* A line to show. One of context has no weight. */
struct listed_line {
    struct line_weight weight;
    const struct source_text *source; /* NULL if its text is not at hand */
};

struct lister {
    struct buffer *out;
    const struct listing_options *options;
    const struct report_style *style;
    struct warnings *warnings;
    const struct metric *metric;
    struct functions functions;
    bool has_lines; /* the profile has, for some function */
    ARRAY(struct source_function) list;
    ARRAY(struct listed_line) lines; /* of the function at hand */
};

static void warn(const struct lister *lister, const char *format, struct text subject)
{
    struct warning *warning = warnings_count(lister->warnings, format, false);
    if (warning)
        snprintf(warning->message, sizeof warning->message, format, subject.at);
}

/* NULL, with a warning, unless the file is at hand and has that line. */
static const struct source_text *find_source(const struct lister *lister, uint32_t file,
                                             uint32_t last_line)
{
    struct text path = profile_text(lister->functions.profile, file);
    if (!path.size || !last_line)
        return NULL;
    const struct source_text *source = source_texts_find(lister->options->sources, path);
    if (source && source->lines.count >= last_line)
        return source;
    warn(lister,
         source ? "%s is shorter here than it was when profiled, so its text is left out; "
                  "--source-path DIR points at the right version"
                : "%s is not below the working folder, or not the only one of its name there; "
                  "--source-path DIR points at the source",
         path);
    return NULL;
}

/* Adds the lines from `from` to `to`, without weight, in the file of `place`. */
static void add_context(struct lister *lister, const struct line_weight *place, uint64_t from,
                        uint64_t to, const struct source_text *source)
{
    for (uint64_t line = from; source && line <= MIN(to, source->lines.count); line++)
        ARRAY_PUSH(lister->lines,
                   (struct listed_line){{place->function, place->file, (uint32_t)line}, source});
}

/* The lines from `first` up to `end` are of one file. `start` is the function's first, or 0. */
static void gather_file(struct lister *lister, const struct line_weight *first,
                        const struct line_weight *end, uint32_t start)
{
    const struct source_text *source = find_source(lister, first->file, MAX(end[-1].line, start));
    uint64_t context = MIN(lister->options->context, UINT32_MAX);
    uint64_t next = 1; /* the lines before it have been shown, or passed */
    if (!first->line)
        ARRAY_PUSH(lister->lines, (struct listed_line){*first++});
    if (first == end && start)
        add_context(lister, end - 1, start, start + context, source);
    for (const struct line_weight *own = first; own < end; own++) {
        uint64_t from = MAX(own->line - MIN(own->line, context), own->line >= start ? start : 0);
        if (next <= start && start < from) {
            add_context(lister, own, start, start, source);
            next = (uint64_t)start + 1;
        }
        /* A gap of one line is no shorter than the line. */
        from = next > 1 && from == next + 1 ? next : MAX(from, next);
        uint64_t to = MIN(own->line + context, own + 1 < end ? own[1].line - 1 : UINT32_MAX);
        add_context(lister, own, from, own->line - 1, source);
        ARRAY_PUSH(lister->lines, (struct listed_line){*own, source});
        add_context(lister, own, (uint64_t)own->line + 1, to, source);
        next = to + 1;
    }
}

static void gather_lines(struct lister *lister, const struct source_function *listed)
{
    const struct function *function =
        ranking_function(&lister->functions.ranking, lister->functions.profile, listed->function);
    lister->lines.count = 0;
    for (const struct line_weight *first = listed->first, *end = first; first < listed->end;
         first = end) {
        while (end < listed->end && end->file == first->file)
            end++;
        gather_file(lister, first, end, first->file == function->file ? function->line : 0);
    }
    /* V8 records no line for a call, and no other way of recording would mend that. */
    if (listed->first + 1 == listed->end && !listed->first->line &&
        (listed->weight.self || !lister->has_lines))
        warn(lister,
             "the profile does not say which lines of %s ran; prof-source(1) says how to record "
             "them",
             functions_name(&lister->functions, listed->function));
}

static void add_weight(const struct lister *lister, struct buffer *out, int64_t weight)
{
    unit_format(out, lister->metric->unit, weight, lister->metric->decimals);
}

static void write_heading(const struct lister *lister, const struct source_function *listed)
{
    struct buffer line = {0};
    buffer_add(&line, functions_caption(&lister->functions, listed->function));
    buffer_add_string(&line, ": self ");
    add_weight(lister, &line, listed->weight.self);
    buffer_add_string(&line, ", total ");
    add_weight(lister, &line, listed->weight.total);
    buffer_add_string(&line, " (");
    report_share(&line, (double)listed->weight.total, (double)metric_total(lister->metric));
    buffer_add_byte(&line, ')');
    report_line(lister->out, lister->style, TONE_STRONG, buffer_text(&line));
    buffer_add_string(lister->out, lister->style->form == FORM_MARKDOWN ? "\n" : "");
    buffer_release(&line);
}

/* A row without numbers, and the buffer for its words. */
static struct buffer *add_remark(struct table *table)
{
    for (size_t i = 1; i < table->columns.count; i++)
        table_add_cell(table, TONE_PLAIN);
    return table_add_cell(table, TONE_FAINT);
}

static void add_row(const struct lister *lister, struct table *table,
                    const struct listed_line *line, double hot)
{
    bool is_hot =
        line->weight.line && fabs((double)line->weight.total) >= hot && line->weight.total;
    enum tone tone = is_hot ? TONE_WORSE : line->weight.total ? TONE_PLAIN : TONE_FAINT;
    const int64_t weights[] = {line->weight.self, line->weight.total};
    for (size_t i = 0; i < COUNT_OF(weights); i++) {
        table_add_cell(table, tone);
        if (weights[i])
            add_weight(lister, &table->texts, weights[i]);
    }
    buffer_add_string(table_add_cell(table, tone), is_hot ? "▶ " : "");
    if (line->weight.line)
        number_format(&table->texts, line->weight.line, 0);
    buffer_add_string(table_add_cell(table, is_hot ? TONE_STRONG : tone),
                      line->weight.line ? "" : "(on no known line)");
    if (line->source)
        source_text_add_line(line->source, line->weight.line, &table->texts);
}

/* A file that was only matched by its end may be a namesake, so the reader gets both paths. */
static void add_file_row(const struct lister *lister, struct table *table,
                         const struct listed_line *line)
{
    struct text path = profile_text(lister->functions.profile, line->weight.file);
    const struct source_text *source = line->source;
    buffer_add(add_remark(table), source && source->found_at.size ? source->found_at : path);
    if (source && source->has_moved)
        buffer_printf(&table->texts, " (for %s)", path.at);
}

static void write_table(const struct lister *lister, const struct source_function *listed)
{
    struct table table = {0};
    write_heading(lister, listed);
    table_add_column(&table, "Self", COLUMN_NUMBER);
    table_add_column(&table, "Total", COLUMN_NUMBER);
    table_add_column(&table, "Line", COLUMN_NUMBER);
    table_add_column(&table, "Source", COLUMN_CODE);
    const struct line_weight *before = &(struct line_weight){0};
    for (size_t i = 0; i < lister->lines.count; i++) {
        const struct listed_line *line = &lister->lines.at[i];
        if (line->weight.line && (line->weight.file != before->file || !before->line) &&
            line->weight.file) {
            add_file_row(lister, &table, line);
        } else if (line->source && line->weight.line > before->line + 1) {
            buffer_add_string(add_remark(&table), "⋮");
        }
        add_row(lister, &table, line, HOT_SHARE * fabs((double)listed->weight.total));
        before = &line->weight;
    }
    table_write(&table, lister->out, lister->style);
}

static void add_json_weights(const struct lister *lister, struct object *item, int64_t self,
                             int64_t total)
{
    number_format(object_key(item, TEXT("self")), self, lister->metric->decimals);
    number_format(object_key(item, TEXT("total")), total, lister->metric->decimals);
}

static void write_json(const struct lister *lister, const struct source_function *listed)
{
    const struct profile *profile = lister->functions.profile;
    struct object function = {0};
    struct object item = {0};
    struct buffer lines = {0};
    struct buffer text = {0};
    uint32_t own_file = functions_file(&lister->functions, listed->function);
    escape_json(object_key(&function, TEXT("name")),
                functions_name(&lister->functions, listed->function));
    functions_add_place(&lister->functions, listed->function, &function);
    add_json_weights(lister, &function, listed->weight.self, listed->weight.total);
    for (size_t i = 0; i < lister->lines.count; i++) {
        const struct listed_line *line = &lister->lines.at[i];
        if (line->weight.line)
            object_add_integer(&item, "line", line->weight.line);
        add_json_weights(lister, &item, line->weight.self, line->weight.total);
        if (!line->weight.line) {
            buffer_add(object_key(&function, TEXT("no_line")), object_finish(&item));
            continue;
        }
        if (line->source) {
            text.size = 0;
            source_text_add_line(line->source, line->weight.line, &text);
            escape_json(object_key(&item, TEXT("text")), buffer_text(&text));
        }
        if (line->weight.file != own_file)
            object_add_text(&item, "file", profile_text(profile, line->weight.file));
        buffer_add_string(&lines, lines.size ? ",\n" : "\n");
        buffer_add(&lines, object_finish(&item));
    }
    buffer_printf(object_key(&function, TEXT("lines")), "[%s]", buffer_string(&lines));
    buffer_add(lister->out, object_finish(&function));
    object_release(&function);
    object_release(&item);
    buffer_release(&lines);
    buffer_release(&text);
}

static int compare_functions(const void *left, const void *right, void *sort)
{
    const struct function_weight *a = &((const struct source_function *)left)->weight;
    const struct function_weight *b = &((const struct source_function *)right)->weight;
    int self = COMPARE(number_magnitude(b->self), number_magnitude(a->self));
    int total = COMPARE(number_magnitude(b->total), number_magnitude(a->total));
    return strcmp(sort, "name") == 0                       ? 0
           : (strcmp(sort, "self") == 0 && self) || !total ? self
                                                           : total;
}

static void choose_functions(struct lister *lister, struct line_weights *lines)
{
    const struct functions *functions = &lister->functions;
    struct function_weight *weights = functions_weigh(functions, functions->profile->metric);
    bool *is_chosen = memory_new(functions->ranking.count, sizeof *is_chosen);
    for (size_t i = 0; i < functions->ranking.count; i++)
        is_chosen[i] = (weights[i].self || weights[i].total) && !functions_is_group(functions, i) &&
                       functions_match(functions, i, lister->options->chosen);
    line_weights_init(lines, functions->profile, &functions->ranking, is_chosen);
    for (size_t i = 0; i < lines->list.count; i++) {
        const struct line_weight *line = &lines->list.at[i];
        if (!i || line[-1].function != line->function)
            ARRAY_PUSH(lister->list,
                       (struct source_function){line->function, weights[line->function], line});
        ARRAY_LAST(lister->list).end = line + 1;
    }
    ARRAY_SORT(lister->list, compare_functions, (void *)lister->options->rows.sort);
    free(is_chosen);
    free(weights);
}

void listing_write(struct buffer *out, const struct profile *profile,
                   const struct listing_options *options, const struct report_style *style,
                   struct warnings *warnings)
{
    struct lister lister = {out, options, style, warnings, &profile->metrics.at[profile->metric]};
    struct line_weights lines;
    functions_init(&lister.functions, profile);
    for (size_t i = 0; i < profile->frames.count; i++)
        lister.has_lines |= profile->frames.at[i].line > 0;
    choose_functions(&lister, &lines);
    size_t shown = MIN(lister.list.count, options->rows.limit);
    if (style->form == FORM_JSON)
        functions_open_json(&lister.functions, out);
    else
        functions_write_total(&lister.functions, out, style,
                              (struct row_count){shown, lister.list.count, "functions"});
    for (size_t i = 0; i < shown; i++) {
        gather_lines(&lister, &lister.list.at[i]);
        buffer_add_string(out, style->form == FORM_JSON ? (i ? ",\n" : "\n") : i ? "\n" : "");
        (style->form == FORM_JSON ? write_json : write_table)(&lister, &lister.list.at[i]);
    }
    buffer_add_string(out, style->form == FORM_JSON ? "\n]}\n" : "");
    ARRAY_RELEASE(lister.lines);
    ARRAY_RELEASE(lister.list);
    line_weights_release(&lines);
    functions_release(&lister.functions);
}
