#include "load/load.h"

#include "base/number.h"
#include "base/utf8.h"
#include "input/file.h"
#include "input/unpack.h"
#include "load/detect.h"
#include "load/metric_choice.h"
#include "load/unread.h"
#include "transform/merge.h"

#include <stdio.h>
#include <sys/stat.h>

struct input_context loader_context(const struct loader *loader, const struct profile *profile)
{
    return (struct input_context){.error = loader->error,
                                  .stop = &profile->fault,
                                  .max_held_bytes = loader->options->max_input_bytes,
                                  .read_bytes = loader->read_bytes,
                                  .may_use_thread = loader->options->jobs > 1};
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
    return metric_choose(reader, loader->has_other_inputs);
}

static struct detection find_format(struct reader *reader)
{
    if (reader->options->format)
        return (struct detection){format_named(reader->options->format), BID_CERTAIN};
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
    if (found.refusal.failed)
        return input_fail(input, "%s", found.refusal.message);
    struct text head = text_trim_start(input_peek(input, 1));
    struct text whole_line = text_trim_end(text_take_line(&head));
    struct text line = utf8_head(whole_line, 60);
    if (!utf8_is_valid(line) || text_find_byte(line, '\0') != NOT_FOUND)
        return input_fail(input, "not a profile in any format that `prof formats` lists");
    bool ends_in_count = number_decimals(text_take_last_word(&whole_line)) >= 0 && whole_line.size;
    return input_fail(
        input, "not a profile in any format that `prof formats` lists; it starts with \"%.*s\"%s",
        TEXT_ARGS(line), ends_in_count ? "; if these are folded stacks, say --from folded" : "");
}

static int load_archive(struct loader *loader, struct archive *archive, struct profile *profile);

/* What loading a zip's member may give, besides 0 and -1. Neither sets an error. */
enum {
    NO_PROFILE = 1,
    TOO_LITTLE_EVIDENCE = 2,
};

/* An input may be passed over only if some bid is demanded of it. */
// NOLINTNEXTLINE(misc-no-recursion): a zip in a zip, down to MAX_PACKING_LAYERS
static int load_stream(struct loader *loader, struct input *input, struct profile *profile,
                       enum bid least_bid)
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
        return least_bid ? NO_PROFILE : refuse_input(input, found);
    if (found.bid < least_bid)
        return TOO_LITTLE_EVIDENCE;
    loader->format = found.format;
    int status = found.format->ends_every_line
                     ? reader_read_whole_lines(&reader, found.format->read)
                     : found.format->read(&reader);
    /* A reader may stop early, even at damage, but the checksum of packed data is at its end. */
    if (status == 0 && input->layers)
        input_skip(input, UINT64_MAX);
    return conclude(loader, &reader, status);
}

int load_input(struct loader *loader, struct input *input, struct profile *profile)
{
    return load_stream(loader, input, profile, BID_NONE);
}

static const char *find_member_ending(const struct archive *archive)
{
    for (const struct format *const *format = formats; *format; format++)
        if ((*format)->member_ending &&
            archive_find(archive, (*format)->member_ending) != NOT_FOUND)
            return (*format)->member_ending;
    return NULL;
}

/* Adds a member to the sum. Returns what load_stream does. */
// NOLINTNEXTLINE(misc-no-recursion): see load_stream
static int add_member(struct loader *loader, struct archive *archive, size_t member,
                      struct profile *sum, enum bid least_bid)
{
    struct input input;
    struct profile profile;
    profile_init(&profile, sum->keep);
    archive->context = loader_context(loader, &profile);
    int status = archive_open_member(archive, member, &input);
    if (status == 0)
        status = load_stream(loader, &input, &profile, least_bid);
    if (status == 0)
        merge_profile(sum, &profile, input.name, loader->warnings, loader->error);
    input_release(&input);
    profile_release(&profile);
    return status;
}

/* Notes such as "Version 2.0" read as stacks of one frame, so those need a telling name too. */
static enum bid bid_demanded_of(struct text name)
{
    return text_contains(name, ".folded") || text_contains(name, ".collapsed") ? BID_FAINT
                                                                               : BID_LOOSE;
}

static void tell_of_skipped(struct loader *loader, const struct archive *archive, size_t member)
{
    static const char skipped[] = "%s/%s: skipped, as it is not a profile";
    struct warning *warning = warnings_count(loader->warnings, skipped, true);
    if (warning)
        snprintf(warning->message, sizeof warning->message, skipped, archive->name,
                 archive->members.at[member].name.at);
}

/* Sums the members that are profiles. */
// NOLINTNEXTLINE(misc-no-recursion): see load_stream
static int load_members(struct loader *loader, struct archive *archive, struct profile *sum)
{
    const char *ending = find_member_ending(archive);
    size_t count = archive->members.count;
    size_t doubted = 0;
    ARRAY(size_t) skipped = {0};
    for (size_t i = 0; i < count && !loader->error->failed; i++) {
        struct text name = archive->members.at[i].name;
        if (ending && !text_ends(name, ending))
            continue;
        int status = add_member(loader, archive, i, sum,
                                ending || count == 1 ? BID_NONE : bid_demanded_of(name));
        doubted += status == TOO_LITTLE_EVIDENCE;
        if (status > 0)
            ARRAY_PUSH(skipped, i);
    }
    /* Where all the members are alike, they are what the zip is for. */
    for (size_t i = 0; i < skipped.count && !loader->error->failed; i++) {
        if (doubted == count)
            add_member(loader, archive, skipped.at[i], sum, BID_NONE);
        else
            tell_of_skipped(loader, archive, skipped.at[i]);
    }
    ARRAY_RELEASE(skipped);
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
    const char *unread = unread_archive(archive);
    if (unread)
        return error_set(loader->error, "%s: %s", archive->name, unread);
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
