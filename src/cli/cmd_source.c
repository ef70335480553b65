#include "cli/command.h"
#include "cli/inputs.h"
#include "report/listing.h"

static int list_source(struct run *run, struct patterns *chosen, const char *form)
{
    struct options *options = &run->options;
    /* The line that ran is an inlined function's, wherever there is one. */
    options->read.perf.needs_inlined = true;
    /* This takes the lines out of names such as py-spy's "run (app.py:12)". */
    options->reshape.by = options->reshape.by ? options->reshape.by : "function";
    struct profile profile;
    struct listing_options listing = {.chosen = chosen, .context = (size_t)options->context};
    int status = inputs_load(run, KEEP_SOURCE | KEEP_LINES, &profile);
    if (status == 0 && !(listing.sources = run_find_sources(run)))
        status = -1;
    if (status == 0) {
        struct report_style style = run_report_style(run, form);
        listing.rows = run_report_rows(run, &style, "total");
        patterns_meet(chosen, &profile);
        listing_write(&run->output.pending, &profile, &listing, &style, &run->warnings);
        patterns_conclude(chosen, &run->warnings, &run->error);
        status = run_tell_warnings(run);
    }
    source_texts_free(listing.sources);
    profile_release(&profile);
    return status;
}

static int source(struct run *run)
{
    struct words *files = &run->options.files;
    if (!files->list.count)
        return error_set(&run->error, "source takes a pattern for the functions, and then "
                                      "profiles; see `prof source --help`");
    const char *pattern = files->list.at[0];
    memmove(files->list.at, files->list.at + 1, --files->list.count * sizeof *files->list.at);
    const char *form = run_choose_output(run, "table", "json");
    struct patterns chosen;
    int status =
        patterns_init(&chosen, "the pattern", &(struct words){{&pattern, 1}}, false, &run->error);
    if (status == 0)
        status = run_open_output(run, NULL);
    if (status == 0)
        status = list_source(run, &chosen, form);
    patterns_release(&chosen);
    return status;
}

const struct command source_command = {
    .name = "source",
    .operands = "RE [FILE...]",
    .summary = "List the source of matching functions, with each line's weight.",
    .examples = "prof source parse_header perf.data\n"
                "prof source --source-path ~/shop 'Cart\\.total' app.jfr\n"
                "prof source --source-map dist render app.cpuprofile",
    .outputs = "table|markdown|json",
    .takes_pattern = true,
    .groups = PROFILE_GROUPS | GROUP_FORMAT | GROUP_REPORT | GROUP_LISTING | GROUP_SOURCE,
    .run = source,
};
