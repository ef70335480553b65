/*
 * FreeBSD's call graphs, from `pmcstat -R LOG -G FILE`, as pmcpl_callgraph.c there prints them.
 *
 *     @ inst_retired.any [300 samples]
 *
 *     66.67%  [200]      bcopy @ /boot/kernel/kernel
 *      75.00%  [150]       copyout
 *
 * There is a section for each counter. Trees run from the sampled function to its callers, and
 * samples whose callers are not listed stay on the shorter stack. A module is printed only when it
 * differs from the line before, which need not be the parent.
 */
#include "base/number.h"
#include "formats/format.h"
#include "shapes/native.h"
#include "shapes/outline.h"

#include <inttypes.h>

struct pmcstat {
    struct outline outline;
    struct buffer module;
    uint64_t stated_samples, listed_samples; /* of this section */
    bool is_in_tree;                         /* a blank line ends each */
};

struct row {
    size_t depth;
    int64_t count;
    struct text name, module;
};

static bool parse_heading(struct text line, struct text *counter, uint64_t *samples)
{
    line = text_trim(line);
    if (!text_drop_prefix(&line, "@ ") || !text_drop_suffix(&line, " samples]"))
        return false;
    struct text count = text_take_last_word(&line);
    *counter = text_trim(line);
    return counter->size && text_drop_prefix(&count, "[") && number_parse_unsigned(count, samples);
}

static bool parse_row(struct text line, struct row *row)
{
    row->depth = outline_indentation(line);
    struct text share = text_take_word(&line);
    struct text count = text_take_word(&line);
    size_t at = text_find(line, " @ ");
    row->name = text_trim(text_head(line, at));
    row->module = text_trim(text_after(text_after(line, at), 3));
    return is_digit(text_first(share)) && text_last(share) == '%' &&
           text_drop_prefix(&count, "[") && text_drop_suffix(&count, "]") &&
           number_parse_integer(count, &row->count) && row->count >= 0 && row->name.size;
}

static enum bid bid(const struct probe *probe)
{
    bool has_heading = false;
    for (struct text rest = text_trim_start(probe->lines); rest.size;) {
        struct text line = text_take_line(&rest);
        struct text counter;
        uint64_t samples;
        struct row row;
        if (has_heading && parse_row(line, &row))
            return BID_STRONG;
        if (!has_heading && !parse_heading(line, &counter, &samples))
            break;
        has_heading = true;
    }
    return BID_NONE;
}

static void end_section(struct pmcstat *pmcstat)
{
    outline_close(&pmcstat->outline, 0);
    if (pmcstat->listed_samples < pmcstat->stated_samples)
        reader_lose(pmcstat->outline.reader,
                    "the trees hold %" PRIu64 " of the %" PRIu64
                    " samples that their heading states; is the "
                    "file cut short?",
                    pmcstat->listed_samples, pmcstat->stated_samples);
}

/* The first counter's samples are `samples` too; other counters' would not add up with them. */
static void start_section(struct pmcstat *pmcstat, struct text counter, uint64_t samples)
{
    struct outline *outline = &pmcstat->outline;
    struct profile *profile = outline->reader->profile;
    end_section(pmcstat);
    pmcstat->stated_samples = samples;
    pmcstat->listed_samples = 0;
    outline->column_count = 0;
    if (!profile->metrics.count || profile_find_metric(profile, counter) == 1)
        outline_add_column(outline, profile_samples_metric(profile, TEXT("samples")),
                           OUTLINE_INCLUSIVE);
    else
        reader_warn(outline->reader,
                    "there are several counters, and the first is the default; "
                    "choose another with, say, --metric %.*s",
                    TEXT_ARGS(counter));
    if (!text_is(counter, "samples"))
        outline_add_column(outline, profile_samples_metric(profile, counter), OUTLINE_INCLUSIVE);
}

static int add_row(struct pmcstat *pmcstat, const struct row *row)
{
    if (row->module.size)
        buffer_set(&pmcstat->module, row->module);
    if (row->depth == 0)
        pmcstat->listed_samples += (uint64_t)row->count;
    struct frame_texts texts = {.name = row->name, .module = buffer_text(&pmcstat->module)};
    bool is_kernel = text_starts(texts.module, "/boot/") || text_ends(texts.module, ".ko");
    texts.kind = is_kernel ? FRAME_KERNEL : FRAME_NATIVE;
    return outline_add(&pmcstat->outline,
                       (struct outline_row){.depth = row->depth,
                                            .frame = native_frame(pmcstat->outline.reader, texts),
                                            .weights = {row->count, row->count}});
}

static int read_pmcstat(struct reader *reader)
{
    struct pmcstat pmcstat = {.outline = {.reader = reader, .is_inverted = true}};
    int status = 0;
    for (struct text line; status == 0 && input_line(reader->input, &line);) {
        struct text counter;
        uint64_t samples;
        struct row row;
        pmcstat.is_in_tree = pmcstat.outline.column_count && parse_row(line, &row);
        if (pmcstat.is_in_tree)
            status = add_row(&pmcstat, &row);
        else if (parse_heading(line, &counter, &samples))
            start_section(&pmcstat, counter, samples);
        else if (text_trim(line).size)
            reader_lose(reader, "skipped \"%.*s\", which is no row of a call graph",
                        TEXT_ARGS(line));
    }
    if (pmcstat.is_in_tree && pmcstat.listed_samples >= pmcstat.stated_samples)
        reader_warn(reader, "no blank line ends the last tree; is the file cut short?");
    end_section(&pmcstat);
    outline_release(&pmcstat.outline);
    buffer_release(&pmcstat.module);
    return status;
}

const struct format pmcstat_format = {
    .name = "pmcstat",
    .summary = "FreeBSD's pmcstat -G call graphs",
    .bid = bid,
    .ends_every_line = true,
    .read = read_pmcstat,
};
