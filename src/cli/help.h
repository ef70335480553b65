#ifndef PROF_HELP_H
#define PROF_HELP_H

#include "cli/command.h"

void help_overview(struct buffer *out);

/* The usage line and the examples; and the same with every option. */
void help_synopsis(struct buffer *out, const struct command *command);
void help_command(struct buffer *out, const struct command *command);

#endif
