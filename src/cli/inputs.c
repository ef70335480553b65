#include "cli/inputs.h"

#include "input/file.h"
#include "input/unpack.h"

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

int inputs_prepare(struct run *run, unsigned keep)
{
    struct options *options = &run->options;
    /* The line that ran is an inlined function's, wherever there is one. */
    options->read.perf.needs_inlined |= text_is(text_of(options->reshape.by), "line");
    run->pipeline = (struct pipeline){
        .options = &options->read,
        .warnings = &run->warnings,
        .error = &run->error,
        .read_bytes = &run->progress.read_bytes,
        .keep = options->no_meta ? keep & ~(unsigned)KEEP_METADATA : keep,
        .keeps_going = options->keep_going,
    };
    if (pipeline_init(&run->pipeline, &options->reshape) != 0)
        return -1;
    for (size_t i = 0; i < options->files_from.list.count; i++)
        if (add_listed_files(run, options->files_from.list.at[i]) != 0)
            return -1;
    if (!options->files.list.count)
        ARRAY_PUSH(options->files.list, "-");
    if (!options->quiet)
        progress_start(&run->progress, total_bytes(&options->files));
    return 0;
}

int inputs_load(struct run *run, unsigned keep, struct profile *sum)
{
    if (inputs_prepare(run, keep) == 0)
        return pipeline_sum(&run->pipeline, &run->options.files, sum);
    profile_init(sum, keep);
    return -1;
}
