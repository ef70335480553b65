#include "cli/command.h"

static int list_formats(struct run *run)
{
    if (run->options.files.list.count)
        return error_set(&run->error,
                         "formats takes no files; `prof info FILE` names a file's format");
    if (run_open_output(run, NULL) != 0)
        return -1;
    int width = 0;
    for (const struct format *const *row = formats; *row; row++)
        width = MAX(width, (int)strlen((*row)->name));
    for (const struct format *const *row = formats; *row; row++) {
        const struct format *format = *row;
        buffer_printf(&run->output.pending, "%-*s %-4s %-5s  %s\n", width, format->name,
                      format->read || format->read_archive ? "read" : "",
                      format->write ? "write" : "", format->summary);
    }
    return EXIT_DONE;
}

const struct command formats_command = {
    .name = "formats",
    .operands = "",
    .summary = "List what prof reads and writes.",
    .examples = "prof formats | grep write",
    .groups = GROUP_GENERAL,
    .run = list_formats,
};
