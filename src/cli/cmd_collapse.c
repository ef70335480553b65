#include "cli/command.h"
#include "cli/conversion.h"

static int collapse(struct run *run)
{
    return conversion_run(run, "folded");
}

const struct command collapse_command = {
    .name = "collapse",
    .operands = "[FILE...]",
    .summary = "Turn any profile into folded stacks.",
    .examples = "perf script | prof collapse > out.folded\n"
                "prof collapse --metric alloc_space heap.pprof\n"
                "prof collapse --meta trace.json      # keeps units and metadata",
    .groups = PROFILE_GROUPS,
    .run = collapse,
};
