#include "cli/inputs.h"

#include "input/file.h"
#include "input/unpack.h"
#include "load/load.h"
#include "transform/merge.h"

#include <sys/stat.h>
#include <unistd.h>

/* One name a line; or, if there is a NUL, as `find -print0` writes them. */
static int add_listed_files(struct run *run, const char *path)
{
    struct input input;
    struct input_context context = {.error = &run->error,
                                    .max_held_bytes = run->options.read.max_input_bytes};
    if (input_open_file(&input, path, context) == 0)
        input_unpack(&input);
    struct text rest = input_peek_all(&input);
    bool has_nuls = text_find_byte(rest, '\0') != NOT_FOUND;
    while (rest.size) {
        struct text name = has_nuls ? text_take_until(&rest, '\0') : text_take_line(&rest);
        if (name.size)
            ARRAY_PUSH(run->options.files.list, arena_copy(&run->listed_files, name).at);
    }
    if (!run->options.files.list.count)
        input_fail(&input, "there are no files in this list");
    input_release(&input);
    return run->error.failed ? -1 : 0;
}

/* 0 if some input is no regular file. */
static uint64_t total_bytes(const struct words *files)
{
    uint64_t total = 0;
    for (size_t i = 0; i < files->list.count; i++) {
        struct stat about;
        const char *path = files->list.at[i];
        if ((strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &about) : stat(path, &about)) != 0 ||
            !S_ISREG(about.st_mode))
            return 0;
        total += (uint64_t)about.st_size;
    }
    return total;
}

struct loading {
    struct run *run;
    struct loader loader;
    struct reshaper reshaper;
    unsigned keep; /* once reshaped */
};

static int begin(struct loading *loading, struct run *run, unsigned keep)
{
    struct options *options = &run->options;
    *loading = (struct loading){.run = run,
                                .keep = options->no_meta ? keep & ~(unsigned)KEEP_METADATA : keep};
    if (reshaper_init(&loading->reshaper, &options->reshape, &run->error) != 0)
        return -1;
    struct scaled_unit unit;
    if (options->read.unit && !unit_parse(text_of(options->read.unit), &unit))
        return error_set(&run->error, "--unit takes ns, us, ms, s, bytes, KiB or count, not '%s'",
                         options->read.unit);
    if (options->read.format && !format_named(options->read.format))
        return error_set(&run->error, "--from: unknown format '%s'; `prof formats` lists them",
                         options->read.format);
    if (options->files_from && add_listed_files(run, options->files_from) != 0)
        return -1;
    if (!options->files.list.count)
        ARRAY_PUSH(options->files.list, "-");
    loading->loader = (struct loader){
        .options = &options->read,
        .warnings = &run->warnings,
        .error = &run->error,
        .read_bytes = &run->progress.read_bytes,
        .has_other_inputs = options->files.list.count > 1,
    };
    if (!options->quiet)
        progress_start(&run->progress, total_bytes(&options->files));
    return 0;
}

static void remember_format(struct run *run, const struct format *format)
{
    for (size_t i = 0; i < run->formats_read.count; i++)
        if (run->formats_read.at[i] == format)
            return;
    ARRAY_PUSH(run->formats_read, format);
}

static void add_input(struct loading *loading, const char *path, struct profile *sum)
{
    struct run *run = loading->run;
    const char *name = strcmp(path, "-") == 0 ? "stdin" : path;
    struct profile profile;
    profile_init(&profile, loading->keep | reshaper_needs(&loading->reshaper));
    if (load_path(&loading->loader, path, &profile) == 0 &&
        reshaper_apply_to_input(&loading->reshaper, &profile, name, &run->error) == 0) {
        remember_format(run, loading->loader.format);
        merge_profile(sum, &profile, name, &run->warnings, &run->error);
    }
    profile_release(&profile);
}

static int end(struct loading *loading, struct profile *profiles, size_t count)
{
    struct run *run = loading->run;
    for (size_t i = 0; i < count && !run->error.failed; i++) {
        reshaper_apply(&loading->reshaper, &profiles[i], loading->keep);
        if (profiles[i].fault.failed)
            error_set(&run->error, "%s", profiles[i].fault.message);
        else if (run->options.reshape.time && !profiles[i].cells.count)
            warnings_add(&run->warnings, false, "--time %s matched nothing",
                         run->options.reshape.time);
    }
    if (!run->error.failed)
        reshaper_warn_unmatched(&loading->reshaper, &run->warnings);
    reshaper_release(&loading->reshaper);
    return run->error.failed ? -1 : 0;
}

int inputs_load(struct run *run, unsigned keep, struct profile *sum)
{
    struct loading loading;
    profile_init(sum, keep);
    begin(&loading, run, keep);
    for (size_t i = 0; i < run->options.files.list.count && !run->error.failed; i++)
        add_input(&loading, run->options.files.list.at[i], sum);
    return end(&loading, sum, 1);
}

int inputs_load_sides(struct run *run, unsigned keep, struct profile sides[2])
{
    struct loading loading;
    begin(&loading, run, keep);
    for (size_t i = 0; i < 2; i++) {
        profile_init(&sides[i], keep);
        if (!run->error.failed)
            add_input(&loading, run->options.files.list.at[i], &sides[i]);
    }
    return end(&loading, sides, 2);
}
