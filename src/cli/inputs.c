#include "cli/inputs.h"

#include "formats/load.h"
#include "transform/merge.h"

int inputs_load(struct run *run, unsigned keep, struct profile *sum)
{
    struct options *options = &run->options;
    if (!options->files.list.count)
        ARRAY_PUSH(options->files.list, "-");
    if (options->no_meta)
        keep &= ~(unsigned)KEEP_NOTES;
    profile_init(sum, keep);
    if (options->read.format && !format_named(options->read.format))
        return error_set(&run->error, "unknown format");
    struct loader loader = {
        &options->read, &run->warnings, &run->error, NULL, options->files.list.count > 1, NULL};
    for (size_t i = 0; i < options->files.list.count && !run->error.failed; i++) {
        struct profile profile;
        profile_init(&profile, keep);
        if (load_path(&loader, options->files.list.at[i], &profile) == 0)
            merge_profile(sum, &profile, options->files.list.at[i], &run->warnings, &run->error);
        ARRAY_PUSH(run->formats_read, loader.format);
        profile_release(&profile);
    }
    return run->error.failed ? -1 : 0;
}
