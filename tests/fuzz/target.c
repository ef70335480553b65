/* Reads any bytes, and takes what they give through every writer and back, and through the reports.
 */
#include "target.h"

#include "../unit/harness.h"
#include "report/changes.h"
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
    struct profile diff;
    info_write(&out, profile, TEXT(""), &style);
    top_write(&out, profile, &(struct patterns){0}, &rows, &style);
    profile_init(&diff, KEEP_SOURCE | KEEP_METADATA);
    if (compare_profiles(&diff, profile, profile,
                         &(struct compare_options){true, {.strip_hex = true, .is_strict = true}},
                         &(struct error){0}) == 0) {
        struct changes changes;
        changes_init(&changes, &diff, true, 1);
        changes_write(&out, &changes, &rows, &style);
        changes_release(&changes);
    }
    profile_release(&diff);
    limit_entries(profile, 1);
    stacks_fold_recursion(profile);
    buffer_release(&out);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct text bytes = {(const char *)data, size};
    struct profile profile;
    /* One of the slower steps for each input, chosen by its size, unless all are asked for. */
    size_t step = 0;
    bool does_all = getenv("PROF_FUZZ_EVERY_STEP");
    unsigned keep = size % 16 == 15 && !does_all ? 0 : KEEP_ALL;
    if (!harness_read(&profile, bytes, NULL, keep, SIZE_MAX).failed && keep && is_small(&profile)) {
        for (const struct format *const *format = formats; *format; format++)
            if ((*format)->write && (size % 16 == step++ || does_all))
                check_round_trip(&profile, *format);
        if (size % 16 == step || does_all)
            report(&profile);
    }
    profile_release(&profile);
    return 0;
}
