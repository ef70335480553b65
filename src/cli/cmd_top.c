#include "cli/command.h"
#include "cli/inputs.h"
#include "report/top.h"

static int report(struct run *run, struct patterns *chosen, const char *form)
{
    struct profile profile;
    struct report_style style = run_report_style(run, form);
    int status = inputs_load(run, KEEP_METRICS | KEEP_SOURCE, &profile);
    if (status == 0)
        status = run_tell_warnings(run);
    if (status == 0) {
        const struct reshape_options *reshape = &run->options.reshape;
        struct top_options options = {chosen, run_report_rows(run, &style, "self"),
                                      text_starts(text_of(reshape->by), "label:") &&
                                          !reshape->group_by.list.count};
        patterns_meet(chosen, &profile);
        top_write(&run->output.pending, &profile, &options, &style);
        status = patterns_conclude(chosen, &run->warnings, &run->error);
    }
    profile_release(&profile);
    return status;
}

static int top(struct run *run)
{
    const char *form = run_choose_output(run, "table", "json");
    struct patterns chosen;
    int status = patterns_init(&chosen, "--function", &run->options.functions, false, &run->error);
    if (status == 0)
        status = run_open_output(run, NULL);
    if (status == 0)
        status = report(run, &chosen, form);
    patterns_release(&chosen);
    return status;
}

const struct command top_command = {
    .name = "top",
    .operands = "[FILE...]",
    .summary = "List functions by self and total weight.",
    .examples = "perf script | prof top\n"
                "prof top --sort total --limit 10 cpu.pprof\n"
                "prof top --by label:tenant cpu.pprof\n"
                "prof top --function '^malloc$' perf.data      # its callers and callees",
    .outputs = "table|markdown|json",
    .groups = PROFILE_GROUPS | GROUP_FORMAT | GROUP_FUNCTIONS | GROUP_REPORT,
    .run = top,
};
