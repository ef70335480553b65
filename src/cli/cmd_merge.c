#include "cli/command.h"
#include "cli/conversion.h"

static int merge(struct run *run)
{
    return conversion_run(run, run_choose_output(run, "folded", "speedscope"));
}

const struct command merge_command = {
    .name = "merge",
    .operands = "FILE...",
    .summary = "Sum many profiles, of any formats, into one.",
    .examples = "prof merge run-*.folded > all.folded\n"
                "prof merge --group-by input a.pprof b.pprof -o both.svg\n"
                "find fleet -name '*.pb.gz' | prof merge --files-from - -o fleet.pb.gz",
    .outputs = PROFILE_OUTPUTS,
    .groups = PROFILE_GROUPS | GROUP_FORMAT | GROUP_SOURCE | GROUP_PICTURE,
    .run = merge,
};
