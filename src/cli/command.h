#ifndef PROF_COMMAND_H
#define PROF_COMMAND_H

#include "cli/run.h"

enum exit_status {
    EXIT_DONE = 0,
    EXIT_REGRESSION = 1,
    EXIT_TROUBLE = 2,
};

struct command {
    const char *name, *alias;
    const char *operands;
    const char *summary;
    const char *examples;
    const char *outputs; /* what --to may be, between | */
    bool takes_pattern;  /* as its first operand */
    unsigned groups;     /* of options */
    /* Returns an exit status, or -1 with the run's error set. */
    int (*run)(struct run *run);
};

/* The groups of every command that reads profiles. */
#define PROFILE_GROUPS                                                                             \
    (GROUP_GENERAL | GROUP_FILES | GROUP_META | GROUP_READING | GROUP_RESHAPE | GROUP_PERF)

#define PROFILE_OUTPUTS "folded|speedscope|pprof|chrome-trace|otlp|svg"

/* Ends with NULL. */
extern const struct command *const commands[];

#endif
