#include "cli/command.h"

extern const struct command collapse_command, convert_command, merge_command, diff_command,
    render_command, top_command, tree_command, source_command, info_command, formats_command;

const struct command *const commands[] = {
    &collapse_command, &convert_command, &merge_command, &diff_command,
    &render_command,   &top_command,     &tree_command,  &source_command,
    &info_command,     &formats_command, NULL,
};
