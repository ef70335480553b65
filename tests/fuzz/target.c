/* Reads any bytes, and takes what they give through every writer and back, and through the reports.
 */
#include "target.h"

#include "../unit/harness.h"
#include "input/file.h"
#include "load/load.h"
#include "report/call_tree.h"
#include "report/causes.h"
#include "report/changes_write.h"
#include "report/info.h"
#include "report/top.h"
#include "transform/compare.h"
#include "transform/limit.h"
#include "transform/stacks.h"

#include <stdio.h>

/* Output grows with the samples times their depth, which is no fault but slows the search. */
#define MOST_WRITTEN_FRAMES 20000

static bool is_small(const struct profile *profile)
{
    size_t frames = profile->nodes.count;
    for (size_t i = 0; i < profile->moments.count; i++)
        frames += profile->nodes.at[profile->cells.at[profile->moments.at[i].cell].node].depth;
    return frames < MOST_WRITTEN_FRAMES;
}

static void check_round_trip(struct profile *profile, const struct format *format)
{
    struct buffer written = {0};
    struct profile back;
    if (harness_write(profile, format->name, true, &written) && profile->baseline == NO_ID) {
        const struct metric *metric = &profile->metrics.at[profile->metric];
        struct error error = harness_read(&back, buffer_text(&written), NULL, KEEP_ALL, SIZE_MAX);
        bool is_whole =
            !error.failed && (back.metrics.at[back.metric].decimals != metric->decimals ||
                              metric_total(&back.metrics.at[back.metric]) == metric_total(metric));
        if (!is_whole && metric_total(metric)) {
            fprintf(stderr, "the total changed through %s: %s\n", format->name, error.message);
            abort();
        }
        profile_release(&back);
    }
    buffer_release(&written);
}

static void report(struct profile *profile)
{
    struct buffer out = {0};
    struct report_style style = {.form = FORM_TABLE, .width = 80};
    struct report_rows rows = {"self", 10};
    struct comparison comparison;
    struct warnings warnings = {0};
    struct error error = {0};
    info_write(&out, profile, TEXT(""), &style);
    top_write(&out, profile, &(struct top_options){&(struct patterns){0}, rows}, &style);
    comparison_init(&comparison,
                    &(struct compare_options){true, {.strip_hex = true, .is_strict = true}},
                    KEEP_SOURCE | KEEP_METADATA);
    if (comparison_add(&comparison, OLD_SIDE, profile, "", &error) == 0 &&
        comparison_add(&comparison, NEW_SIDE, profile, "", &error) == 0 &&
        comparison_finish(&comparison, &warnings, &error) == 0) {
        struct changes changes;
        changes_init(&changes, &comparison, 1);
        causes_find(&changes);
        changes_write(&out, &changes, &rows, &style);
        call_tree_write(&out, &changes.functions, &(struct call_tree_options){0}, &style);
        changes_release(&changes);
    }
    comparison_release(&comparison);
    warnings_release(&warnings);
    limit_entries(profile, 1);
    stacks_fold_recursion(profile);
    buffer_release(&out);
}

/* False if the bytes are refused. A window of 0 is the usual one. */
static bool read_through_window(struct profile *profile, struct text bytes, unsigned keep,
                                size_t window_bytes)
{
    struct error error = {0};
    struct warnings warnings = {0};
    /* No binary lies below this folder, so what a profile names is never opened. */
    struct read_options options = {.symfs = "/dev/null", .jobs = 1, .max_input_bytes = 16 << 20};
    struct loader loader = {.options = &options, .warnings = &warnings, .error = &error};
    profile_init(profile, keep);
    struct input_context context = loader_context(&loader, profile);
    context.window_bytes = window_bytes;
    struct input input;
    input_open_memory(&input, "input", bytes, SIZE_MAX, context);
    load_input(&loader, &input, profile);
    input_release(&input);
    warnings_release(&warnings);
    return !error.failed && profile->metric != NO_ID;
}

/*
 * The input's size chooses the read window and one of the slower steps, so that the fuzzer can vary
 * both and any file is a seed as it is. A replay takes every step, and two more windows.
 */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    enum {
        STEPS = 16
    };
    static const size_t windows[] = {0, 13, 0, 509, 64, 4096, 0};
    struct text bytes = {(const char *)data, size};
    struct profile profile;
    size_t step = 0;
    bool does_all = getenv("PROF_FUZZ_EVERY_STEP");
    unsigned keep = size % STEPS == STEPS - 1 && !does_all ? 0 : KEEP_ALL;
    size_t window = windows[size % COUNT_OF(windows)];
    if (does_all) {
        read_through_window(&profile, bytes, 0, window ? window : windows[1]);
        profile_release(&profile);
        read_through_window(&profile, bytes, keep, window ? 0 : windows[3]);
        profile_release(&profile);
    }
    if (read_through_window(&profile, bytes, keep, window) && keep && is_small(&profile)) {
        for (const struct format *const *format = formats; *format; format++)
            if ((*format)->write && (size % STEPS == step++ || does_all))
                check_round_trip(&profile, *format);
        if (size % STEPS == step || does_all)
            report(&profile);
    }
    profile_release(&profile);
    return 0;
}
