#include "cli/command.h"
#include "cli/inputs.h"
#include "report/call_tree.h"

static int show_tree(struct run *run)
{
    const char *form = run_choose_output(run, "table", "json");
    if (!form || run_open_output(run, NULL) != 0)
        return -1;
    struct profile profile;
    int status = inputs_load(run, KEEP_SOURCE, &profile);
    if (status == 0)
        status = run_tell_warnings(run);
    if (status == 0) {
        struct report_style style = run_report_style(run, form);
        struct call_tree_options options = {run->options.least_share, (size_t)run->options.depth,
                                            run->options.reshape.reverse};
        struct functions functions;
        profile.baseline = NO_ID;
        functions_init(&functions, &profile);
        call_tree_write(&run->output.pending, &functions, &options, &style);
        functions_release(&functions);
    }
    profile_release(&profile);
    return status;
}

const struct command tree_command = {
    .name = "tree",
    .operands = "[FILE...]",
    .summary = "Show the call tree as text, heaviest first.",
    .examples = "prof tree perf.data\n"
                "prof tree --min 5 --root '^main$' cpu.pprof\n"
                "prof tree --reverse --depth 3 app.jfr      # hot functions, and their callers",
    .outputs = "table|markdown|json",
    .groups = PROFILE_GROUPS | GROUP_FORMAT | GROUP_TREE,
    .run = show_tree,
};
