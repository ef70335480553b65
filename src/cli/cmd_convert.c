#include "cli/command.h"
#include "cli/conversion.h"

static int convert(struct run *run)
{
    return conversion_run(run, run_choose_output(run, "speedscope", "speedscope"));
}

const struct command convert_command = {
    .name = "convert",
    .operands = "[FILE...]",
    .summary = "Turn any profile into speedscope JSON, or another format.",
    .examples = "prof convert app.nettrace -o app.json\n"
                "prof convert perf.data -o cpu.pb.gz\n"
                "prof convert --to chrome-trace app.cpuprofile > trace.json",
    .outputs = PROFILE_OUTPUTS,
    .groups = PROFILE_GROUPS | GROUP_FORMAT | GROUP_SOURCE | GROUP_PICTURE,
    .run = convert,
};
