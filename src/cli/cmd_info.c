#include "cli/command.h"
#include "cli/inputs.h"
#include "report/info.h"

static int describe(struct run *run)
{
    const char *form = run_choose_output(run, "table", "json");
    if (!form || run_open_output(run, NULL) != 0)
        return -1;
    struct profile profile;
    int status =
        inputs_load(run, KEEP_SOURCE | KEEP_THREADS | KEEP_METADATA | KEEP_METRICS, &profile);
    if (status == 0)
        status = run_tell_warnings(run);
    if (status == 0) {
        struct report_style style = run_report_style(run, form);
        info_write(&run->output.pending, &profile, buffer_text(&run->pipeline.format_names),
                   &style);
    }
    profile_release(&profile);
    return status;
}

const struct command info_command = {
    .name = "info",
    .operands = "[FILE...]",
    .summary = "Show a profile's format, metrics, labels, threads and duration.",
    .examples = "prof info recording.jfr\n"
                "perf script | prof info --to json",
    .outputs = "table|markdown|json",
    .groups = PROFILE_GROUPS | GROUP_FORMAT,
    .run = describe,
};
