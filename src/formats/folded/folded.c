/*
 * Folded stacks, as FlameGraph's collapsers and many profilers write them:
 *
 *     main;parse;scan 120
 *     main;fetch 1200 {"status":503}
 *
 * Names may hold spaces and end in numbers, so a line is read from its right end, and a file has
 * two counts only if every line does.
 */
#include "formats/folded/folded.h"

#include "formats/folded/census.h"

static enum bid bid_of(struct folded_census census)
{
    if (!folded_census_passes(census))
        return BID_NONE;
    return census.has_calls ? BID_LOOSE : BID_FAINT;
}

static enum bid bid_folded(const struct probe *probe)
{
    struct folded_census census = folded_take_census(probe->lines, false);
    if (census.declared_counts)
        return census.declared_counts == 2 ? BID_NONE : BID_CERTAIN;
    return census.one_count ? bid_of(census) : BID_NONE;
}

static enum bid bid_folded_diff(const struct probe *probe)
{
    struct folded_census census = folded_take_census(probe->lines, true);
    if (census.declared_counts)
        return census.declared_counts == 2 ? BID_CERTAIN : BID_NONE;
    if (census.one_count || !folded_census_passes(census))
        return BID_NONE;
    return probe->is_whole ? bid_of(census) : BID_MORE;
}

static int read_one_count(struct reader *reader)
{
    return folded_read(reader, false);
}

static int read_two_counts(struct reader *reader)
{
    return folded_read(reader, true);
}

const struct format folded_format = {
    .name = "folded",
    .summary = "folded stacks, with or without metadata",
    .bid = bid_folded,
    .read = read_one_count,
    .write = folded_write,
    .ending = ".folded",
    .diffs = DIFFS_KEPT_IN_SUMS,
};

const struct format folded_diff_format = {
    .name = "folded-diff",
    .summary = "folded stacks with two counts, old and new",
    .bid = bid_folded_diff,
    .read = read_two_counts,
};
