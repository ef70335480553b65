#include "cli/command.h"
#include "cli/inputs.h"
#include "report/call_tree.h"
#include "report/causes.h"
#include "report/changes_write.h"
#include "report/verdict.h"
#include "transform/means.h"

#include <unistd.h>

#define MOST_CULPRITS_NAMED 20

/* Each cause has its own lines, and the culprits that only call one share a line. */
static void tell_culprits(struct changes *changes)
{
    struct buffer line = {0};
    changes_sort(changes, "cause");
    for (size_t i = 0; i < changes->causes.count; i++) {
        line.size = 0;
        verdict_growth(changes, &changes->list.at[i], 0, &line);
        run_tell("regression: ", buffer_text(&line));
        line.size = 0;
        causes_describe_path(changes, changes->causes.at[i], 0, &line);
        run_tell("  in ", buffer_text(&line));
    }
    line.size = 0;
    size_t others = 0;
    for (size_t i = changes->causes.count; i < changes->list.count; i++) {
        if (changes->list.at[i].is_culprit && ++others <= MOST_CULPRITS_NAMED) {
            buffer_add_string(&line, others > 1 ? ", " : "");
            buffer_add(&line, functions_caption(&changes->functions, changes->list.at[i].function));
        }
    }
    if (others > MOST_CULPRITS_NAMED)
        buffer_printf(&line, ", and %zu more that --to table lists", others - MOST_CULPRITS_NAMED);
    if (others)
        run_tell("also over the limit: ", buffer_text(&line));
    if (changes->whole.is_culprit) {
        line.size = 0;
        verdict_growth(changes, &changes->whole, 0, &line);
        run_tell("regression: ", buffer_text(&line));
    }
    buffer_release(&line);
}

static int check_weights(struct run *run, const struct profile *diff)
{
    bool has_old = diff->metrics.at[diff->baseline].magnitude > 0;
    bool has_new = diff->metrics.at[diff->metric].magnitude > 0;
    if (run->options.fail_over >= 0 && !(has_old && has_new)) {
        run_tell_warnings(run);
        return error_set(&run->error,
                         "the gate has nothing to compare, as nothing is left of %s; check the "
                         "filters and --metric",
                         has_old   ? "NEW"
                         : has_new ? "OLD"
                                   : "either side");
    }
    if (!has_old && !has_new)
        warnings_add(&run->warnings, false,
                     "the result is empty: nothing on either side has any weight");
    return 0;
}

static int check_evidence(struct run *run, const struct changes *changes, bool has_report)
{
    struct buffer words = {0};
    for (size_t i = 0; !has_report && i < changes->outliers.count; i++) {
        words.size = 0;
        verdict_outlier(changes, &changes->outliers.at[i], &words);
        warnings_add(&run->warnings, false, "an outlier: %s", buffer_string(&words));
    }
    if (verdict_is_weak(changes)) {
        words.size = 0;
        buffer_printf(
            &words,
            "the gate could have missed growth of up to %.2f%%, which is above its limit of %g%%; ",
            changes->detectable, changes->fail_over);
        verdict_remedy(changes, &words);
        if (run->options.strict)
            error_set(&run->error, "%s", buffer_string(&words));
        else
            warnings_add(&run->warnings, false, "%s", buffer_string(&words));
    }
    buffer_release(&words);
    return run_tell_warnings(run);
}

static void write_report(struct run *run, struct changes *changes, const char *output)
{
    struct report_style style = run_report_style(run, output);
    struct buffer *out = &run->output.pending;
    if (strcmp(output, "tree") == 0) {
        verdict_write(out, changes, &style);
        return;
    }
    struct report_rows rows = run_report_rows(run, &style, changes->has_failed ? "cause" : "total");
    changes_write(out, changes, &rows, &style);
}

/* Weighs the evidence, and writes the report if `report` names one; of a tree, only its heading. */
static int judge(struct run *run, struct comparison *comparison, const char *report,
                 struct noise_test *test)
{
    struct changes changes;
    changes_init(&changes, comparison, run->options.fail_over);
    causes_find(&changes);
    *test = changes.test;
    comparison->diff.noise = noise_rule(test);
    int status = check_evidence(run, &changes, report != NULL);
    if (status == 0 && report)
        write_report(run, &changes, report);
    if (status == 0 && changes.has_failed) {
        tell_culprits(&changes);
        status = EXIT_REGRESSION;
    }
    changes_release(&changes);
    return status;
}

static int write_tree(struct run *run, struct comparison *comparison, const struct noise_test *test)
{
    if (reshaper_reverse(&run->pipeline.reshaper, &comparison->diff, &run->error) != 0)
        return -1;
    struct functions functions;
    struct block_noise noise;
    functions_init(&functions, &comparison->diff);
    block_noise_init(&noise, comparison, test, &functions.tree);
    struct report_style style = run_report_style(run, "tree");
    struct call_tree_options options = {run->options.least_share, (size_t)run->options.depth,
                                        run->options.reshape.reverse, &noise};
    call_tree_write(&run->output.pending, &functions, &options, &style);
    block_noise_release(&noise);
    functions_release(&functions);
    return 0;
}

static int write_stacks(struct run *run, struct comparison *comparison, const struct format *format)
{
    bool was_judged_finer = comparison->options.identity.is_strict && format->diffs != DIFFS_KEPT;
    comparison_drop_samples(comparison);
    if ((was_judged_finer && means_take(comparison, ROUND_FOR_TOOLS, &run->error) != 0) ||
        reshaper_reverse(&run->pipeline.reshaper, &comparison->diff, &run->error) != 0)
        return -1;
    return run_write(run, format, &comparison->diff);
}

static int show(struct run *run, struct comparison *comparison, const char *output,
                const struct format *format)
{
    bool is_for_people = comparison->options.identity.is_strict;
    if (means_take(comparison, is_for_people ? ROUND_FOR_PEOPLE : ROUND_FOR_TOOLS, &run->error) !=
            0 ||
        check_weights(run, &comparison->diff) != 0)
        return -1;
    struct noise_test test = {0};
    /* The stacks of two profiles, for another tool, need no statistics. */
    int status = is_for_people || comparison_has_runs(comparison)
                     ? judge(run, comparison, format ? NULL : output, &test)
                     : run_tell_warnings(run);
    if (status >= 0 && format)
        return write_stacks(run, comparison, format) != 0 ? -1 : status;
    if (status >= 0 && strcmp(output, "tree") == 0)
        return write_tree(run, comparison, &test) != 0 ? -1 : status;
    return status;
}

struct intake {
    struct comparison comparison;
    struct run *run;
    size_t taken;
};

static int take_run(void *context, struct loaded *input)
{
    struct intake *intake = context;
    enum compared_side side =
        intake->taken++ < (size_t)intake->run->options.old_count ? OLD_SIDE : NEW_SIDE;
    return comparison_add(&intake->comparison, side, &input->profile, input->name,
                          &intake->run->error);
}

static int compare(struct run *run, const char *output, const struct format *format)
{
    const struct options *options = &run->options;
    bool has_gate = options->fail_over >= 0;
    /* Folded stacks and pprof keep what they can; all that people read pairs in one way. */
    bool is_for_people = !format || format->diffs == DIFFS_KEPT || has_gate;
    unsigned keep = format ? run_keep_for(run, format) & ~(unsigned)(KEEP_THREADS | KEEP_ORDER) : 0;
    struct compare_options how = {
        .normalize = options->normalize,
        .identity.strip_hex = options->strip_hex,
        .identity.has_pids = options->read.perf.pid,
        .identity.keeps_lines =
            options->read.perf.source_lines || text_is(text_of(options->reshape.by), "line"),
        .identity.is_strict = is_for_people,
        .needs_whole_weights = format && format->needs_whole_weights,
    };
    if (inputs_prepare(run, keep | KEEP_METRICS | (is_for_people ? KEEP_SOURCE : 0)) != 0)
        return -1;
    reshaper_serve_diff(&run->pipeline.reshaper);
    struct intake intake = {.run = run};
    comparison_init(&intake.comparison, &how, run->pipeline.keep);
    int status = pipeline_visit(&run->pipeline, &options->files, has_gate, take_run, &intake);
    if (status == 0)
        status = comparison_finish(&intake.comparison, &run->warnings, &run->error);
    if (status == 0)
        status = show(run, &intake.comparison, output, format);
    comparison_release(&intake.comparison);
    return status;
}

static int diff(struct run *run)
{
    struct options *options = &run->options;
    if (options->old_count < 0 && options->files.list.count == 2)
        options->old_count = 1;
    if (options->old_count < 1 || (size_t)options->old_count >= options->files.list.count)
        return error_set(&run->error, "diff takes two profiles, OLD and NEW, or several with --vs "
                                      "between the old and the new; see `prof diff --help`");
    if (options->sort && strcmp(options->sort, "calls") == 0)
        return error_set(&run->error,
                         "a diff sorts by self, total or name; --metric calls compares calls");
    bool is_watched = !options->output && !options->meta && isatty(STDOUT_FILENO);
    const char *output = run_choose_output(run, is_watched ? "table" : "folded", "json");
    const struct format *format = output ? format_named(output) : NULL;
    return run_open_output(run, format) == 0 ? compare(run, output, format) : -1;
}

const struct command diff_command = {
    .name = "diff",
    .operands = "OLD... [--vs] NEW...",
    .summary = "Show what changed between two profiles, or two sets of runs.",
    .examples = "prof diff old.pprof new.pprof\n"
                "prof diff old.folded new.folded -o diff.svg\n"
                "prof diff --fail-over 5 main-*.pprof --vs branch-*.pprof -o report.md",
    .outputs = "folded|table|tree|markdown|json|svg|pprof",
    .groups = (PROFILE_GROUPS & ~GROUP_FILES) | GROUP_FORMAT | GROUP_DIFF | GROUP_REPORT |
              GROUP_TREE | GROUP_SOURCE | GROUP_PICTURE,
    .run = diff,
};
