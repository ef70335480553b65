#include "cli/conversion.h"

#include "cli/inputs.h"
#include "report/noise.h"

int conversion_run(struct run *run, const char *format_name)
{
    const struct format *format = format_name ? format_named(format_name) : NULL;
    if (!format || run_open_output(run, format) != 0)
        return -1;
    struct profile profile;
    int status = inputs_load(run, run_keep_for(run, format), &profile);
    bool is_sum = run->options.files.list.count > 1;
    if (format->diffs != DIFFS_KEPT && !(format->diffs == DIFFS_KEPT_IN_SUMS && is_sum))
        profile.baseline = NO_ID;
    /* A stored diff may bring its own rule, which knows the spread between runs as well. */
    if (status == 0 && profile.baseline != NO_ID && (is_sum || profile.noise.whole == 0))
        profile.noise = noise_rule_of_counts(&profile);
    if (status == 0)
        status = run_write(run, format, &profile);
    profile_release(&profile);
    return status;
}
