#include "cli/command.h"
#include "cli/conversion.h"

static int render(struct run *run)
{
    return conversion_run(run, "svg");
}

const struct command render_command = {
    .name = "render",
    .alias = "svg",
    .operands = "[FILE...]",
    .summary = "Draw any profile as one standalone, interactive SVG.\n"
               "`prof svg` is the same command.",
    .examples = "perf script | prof svg > out.svg\n"
                "prof svg perf.data -o out.svg\n"
                "prof diff old.folded new.folded | prof svg > diff.svg",
    .groups = PROFILE_GROUPS | GROUP_SOURCE | GROUP_PICTURE,
    .run = render,
};
