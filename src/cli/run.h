/* One run of a command: the steps that all of them share. Only this layer prints. */
#ifndef PROF_RUN_H
#define PROF_RUN_H

#include "cli/options.h"
#include "cli/progress.h"
#include "load/pipeline.h"
#include "report/table.h"

struct run {
    struct options options;
    const char *outputs; /* the command's */
    struct output output;
    struct error error;
    struct warnings warnings;
    struct progress progress;
    struct arena listed_files; /* holds the names from --files-from */
    struct pipeline pipeline;
};

void run_init(struct run *run);

/* Ends the output, tells the warnings and the error, and releases the run. -1 if it failed. */
int run_finish(struct run *run);

/*
 * The name of what to write: --to, or else what the ending of -o stands for, or else `usual`.
 * `json` is what .json stands for. NULL, with an error, if the command cannot write that.
 */
const char *run_choose_output(struct run *run, const char *usual, const char *json);

/* Call it before reading, to fail early, as it does if the error is set. `format` is NULL for a
 * report. */
int run_open_output(struct run *run, const struct format *format);

/* `form` is "table", "markdown" or "json". The output must be open. */
struct report_style run_report_style(const struct run *run, const char *form);

/* `sort` is the command's own order. JSON has all rows unless a limit is given. */
struct report_rows run_report_rows(const struct run *run, const struct report_style *style,
                                   const char *sort);

/* What a profile must keep for a format's writer. */
unsigned run_keep_for(const struct run *run, const struct format *format);

/* Tells the warnings so far. With --strict, a loss is an error. Call it before any output. */
int run_tell_warnings(struct run *run);

/* Prints a line on standard error, with the program's name before it. */
void run_tell(const char *prefix, struct text message);

/* What --source-path and --source-map offer. NULL, with an error, on failure. */
struct source_texts *run_find_sources(struct run *run);

int run_write(struct run *run, const struct format *format, struct profile *profile);

#endif
