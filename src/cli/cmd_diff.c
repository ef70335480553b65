#include "cli/command.h"
#include "cli/inputs.h"
#include "report/changes.h"
#include "transform/compare.h"

#define MOST_CULPRITS_TOLD 20

static void tell_culprits(struct changes *changes)
{
    struct buffer line = {0};
    size_t count = 0;
    changes_sort(changes, "self");
    for (size_t i = 0; i <= changes->list.count; i++) {
        const struct change *change = i ? &changes->list.at[i - 1] : &changes->whole;
        if (!change->is_culprit || ++count > MOST_CULPRITS_TOLD)
            continue;
        line.size = 0;
        changes_describe(changes, change, &line);
        run_tell("regression: ", buffer_text(&line));
    }
    line.size = 0;
    if (count > MOST_CULPRITS_TOLD) {
        buffer_printf(&line, "and %zu more; --to table lists them", count - MOST_CULPRITS_TOLD);
        run_tell("regression: ", buffer_text(&line));
    }
    buffer_release(&line);
}

static int show(struct run *run, struct profile *diff, const char *output,
                const struct format *format)
{
    const struct options *options = &run->options;
    int status = run_tell_warnings(run);
    if (status == 0 && (!format || options->fail_over >= 0)) {
        struct changes changes;
        changes_init(&changes, diff, options->normalize, options->fail_over);
        if (!format) {
            struct report_style style = run_report_style(run, output);
            struct report_rows rows = run_report_rows(run, &style, "total");
            changes_write(&run->output.pending, &changes, &rows, &style);
        }
        tell_culprits(&changes);
        status = changes.has_failed ? EXIT_REGRESSION : EXIT_DONE;
        changes_release(&changes);
    }
    compare_drop_samples(diff);
    return status >= 0 && format && run_write(run, format, diff) != 0 ? -1 : status;
}

static int take_side(void *context, struct loaded *input)
{
    struct profile **next = context;
    struct profile empty = **next;
    *(*next)++ = input->profile;
    input->profile = empty;
    return 0;
}

static int diff(struct run *run)
{
    const struct options *options = &run->options;
    if (options->files.list.count != 2)
        return error_set(&run->error,
                         "diff takes two profiles, OLD and NEW; see `prof diff --help`");
    if (options->sort && strcmp(options->sort, "calls") == 0)
        return error_set(&run->error,
                         "a diff sorts by self, total or name; --metric calls compares calls");
    const char *output = run_choose_output(run, "folded", "json");
    const struct format *format = output ? format_named(output) : NULL;
    if (run_open_output(run, format) != 0)
        return -1;

    unsigned keep = format ? run_keep_for(run, format) & ~(unsigned)(KEEP_THREADS | KEEP_ORDER) : 0;
    keep |= !format || options->fail_over >= 0 ? KEEP_SOURCE : 0;
    struct compare_options how = {
        .normalize = options->normalize,
        .identity.strip_hex = options->strip_hex,
        .identity.has_pids = options->read.perf.pid,
        .identity.keeps_lines =
            options->read.perf.source_lines || text_is(text_of(options->reshape.by), "line"),
        .identity.is_strict = !format || options->fail_over >= 0,
    };
    struct profile sides[2];
    struct profile both;
    profile_init(&sides[0], keep);
    profile_init(&sides[1], keep);
    struct profile *next = sides;
    int status = inputs_prepare(run, keep | KEEP_METRICS);
    if (status == 0)
        status = pipeline_visit(&run->pipeline, &options->files, true, take_side, &next);
    profile_init(&both, sides[0].keep);
    if (status == 0)
        status = compare_profiles(&both, &sides[0], &sides[1], &how, &run->error);
    profile_release(&sides[0]);
    profile_release(&sides[1]);
    if (status == 0)
        status = show(run, &both, output, format);
    profile_release(&both);
    return status;
}

const struct command diff_command = {
    .name = "diff",
    .operands = "OLD NEW",
    .summary = "Show what changed between two profiles, of any formats.",
    .examples = "prof diff old.folded new.folded -o diff.svg\n"
                "prof diff --to table old.pprof new.pprof\n"
                "prof diff --fail-over 5 main.json branch.json -o report.md",
    .outputs = "folded|table|markdown|json|svg|pprof",
    .groups =
        (PROFILE_GROUPS & ~GROUP_FILES) | GROUP_FORMAT | GROUP_DIFF | GROUP_REPORT | GROUP_PICTURE,
    .run = diff,
};
