#include "load/load.h"

#include "base/utf8.h"
#include "input/file.h"
#include "input/unpack.h"
#include "load/detect.h"
#include "load/metric_choice.h"
#include "transform/merge.h"

#include <stdio.h>
#include <sys/stat.h>

struct input_context loader_context(const struct loader *loader, const struct profile *profile)
{
    return (struct input_context){loader->error, &profile->fault, loader->options->max_input_bytes,
                                  loader->read_bytes};
}

static struct reader reader_for(const struct loader *loader, const char *name,
                                struct profile *profile)
{
    return (struct reader){.name = name,
                           .profile = profile,
                           .options = loader->options,
                           .warnings = loader->warnings,
                           .error = loader->error};
}

/* Checks what a reader has left, and chooses the metric. */
static int conclude(const struct loader *loader, struct reader *reader, int status)
{
    struct profile *profile = reader->profile;
    reader->input = NULL;
    if (status != 0 || reader->error->failed || profile->fault.failed)
        return reader_fail(reader, "it cannot be read as %s", loader->format->name);
    return metric_choose(reader, loader->format, loader->has_other_inputs);
}

static struct detection find_format(struct reader *reader)
{
    if (reader->options->format)
        return (struct detection){.format = format_named(reader->options->format)};
    struct detection found = format_detect(reader->input);
    if (found.title_lines) {
        reader->input->line = found.title_lines;
        reader_lose(reader, "skipped what stands above the %s data", found.format->name);
        if (found.format->json_marks && !found.format->bid) /* whose places are offsets */
            reader->input->line = 0;
    }
    return found;
}

static int refuse_input(struct input *input, struct detection found)
{
    if (found.format)
        return input_fail(input, "%s is read from a folder or a zip", found.format->name);
    if (found.why)
        return input_fail(input, "not a profile: %s", found.why);
    struct text head = text_trim_start(input_peek(input, 1));
    struct text line = utf8_head(text_take_line(&head), 60);
    if (!utf8_is_valid(line) || text_find_byte(line, '\0') != NOT_FOUND)
        return input_fail(input, "not a profile in any format that `prof formats` lists");
    return input_fail(
        input, "not a profile in any format that `prof formats` lists; it starts with \"%.*s\"",
        TEXT_ARGS(line));
}

static int load_archive(struct loader *loader, struct archive *archive, struct profile *profile);

/* Returns 1, with no error, for an input of no known format if `may_skip`. */
// NOLINTNEXTLINE(misc-no-recursion): a zip in a zip, down to MAX_PACKING_LAYERS
static int load_stream(struct loader *loader, struct input *input, struct profile *profile,
                       bool may_skip)
{
    if (input_unpack(input) != 0)
        return -1;
    if (archive_is_zip(input_peek(input, 4))) {
        struct archive archive;
        int status = archive_open_zip(&archive, input);
        if (status == 0)
            status = load_archive(loader, &archive, profile);
        archive_release(&archive);
        return status;
    }
    struct reader reader = reader_for(loader, input->name, profile);
    reader.input = input;
    struct detection found = find_format(&reader);
    if (loader->error->failed)
        return -1;
    if (!found.format || !found.format->read)
        return may_skip ? 1 : refuse_input(input, found);
    loader->format = found.format;
    int status = found.format->ends_every_line
                     ? reader_read_whole_lines(&reader, found.format->read)
                     : found.format->read(&reader);
    return conclude(loader, &reader, status);
}

int load_input(struct loader *loader, struct input *input, struct profile *profile)
{
    return load_stream(loader, input, profile, false);
}

static const char *find_member_ending(const struct archive *archive)
{
    for (const struct format *const *format = formats; *format; format++)
        if ((*format)->member_ending &&
            archive_find(archive, (*format)->member_ending) != NOT_FOUND)
            return (*format)->member_ending;
    return NULL;
}

/* Sums the members that are profiles. */
// NOLINTNEXTLINE(misc-no-recursion): see load_stream
static int load_members(struct loader *loader, struct archive *archive, struct profile *sum)
{
    static const char skipped[] = "%s: skipped, as it is not a profile";
    const char *ending = find_member_ending(archive);
    for (size_t i = 0; i < archive->members.count && !loader->error->failed; i++) {
        if (ending && !text_ends(archive->members.at[i].name, ending))
            continue;
        struct input input;
        struct profile profile;
        profile_init(&profile, sum->keep);
        archive->context = loader_context(loader, &profile);
        int status = archive_open_member(archive, i, &input);
        if (status == 0)
            status = load_stream(loader, &input, &profile, !ending && archive->members.count > 1);
        if (status == 0)
            merge_profile(sum, &profile, input.name, loader->warnings, loader->error);
        struct warning *warning =
            status == 1 ? warnings_count(loader->warnings, skipped, true) : NULL;
        if (warning)
            snprintf(warning->message, sizeof warning->message, skipped, input.name);
        input_release(&input);
        profile_release(&profile);
    }
    if (sum->metric == NO_ID)
        return error_set(loader->error, "%s: there is no profile in this zip", archive->name);
    return loader->error->failed ? -1 : 0;
}

// NOLINTNEXTLINE(misc-no-recursion): see load_stream
static int load_archive(struct loader *loader, struct archive *archive, struct profile *profile)
{
    for (const struct format *const *format = formats; *format; format++) {
        if ((*format)->claims_archive && (*format)->claims_archive(archive)) {
            struct reader reader = reader_for(loader, archive->name, profile);
            loader->format = *format;
            return conclude(loader, &reader, (*format)->read_archive(&reader, archive));
        }
    }
    if (!archive->zip)
        return error_set(loader->error, "%s: this is a folder; name the profiles in it",
                         archive->name);
    return load_members(loader, archive, profile);
}

int load_path(struct loader *loader, const char *path, struct profile *profile)
{
    struct stat about;
    int status;
    if (strcmp(path, "-") != 0 && stat(path, &about) == 0 && S_ISDIR(about.st_mode)) {
        struct archive archive;
        status = archive_open_folder(&archive, path, loader_context(loader, profile));
        if (status == 0)
            status = load_archive(loader, &archive, profile);
        archive_release(&archive);
    } else {
        struct input input;
        status = input_open_file(&input, path, loader_context(loader, profile));
        if (status == 0)
            status = load_input(loader, &input, profile);
        input_release(&input);
    }
    return status;
}
