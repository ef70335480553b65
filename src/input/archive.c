#include "input/archive.h"

#include "input/file.h"
#include "input/zip.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

bool archive_is_zip(struct text head)
{
    return text_starts(head, "PK\3\4") || text_starts(head, "PK\5\6");
}

static int by_name(const void *a, const void *b, void *context)
{
    (void)context;
    return text_compare(((const struct member *)a)->name, ((const struct member *)b)->name);
}

int archive_open_zip(struct archive *archive, struct input *input)
{
    *archive = (struct archive){.name = input->name, .context = input->context};
    int status = zip_open(archive, input);
    ARRAY_SORT(archive->members, by_name, NULL);
    return status;
}

/* "archive/member", which lasts as long as the archive. */
static struct text full_name(struct archive *archive, struct text member)
{
    struct buffer path = {0};
    buffer_printf(&path, "%s/%s", archive->name, member.at);
    struct text copy = arena_copy(&archive->names, buffer_text(&path));
    buffer_release(&path);
    return copy;
}

int archive_open_folder(struct archive *archive, const char *path, struct input_context context)
{
    *archive = (struct archive){.name = path, .context = context};
    struct buffer name = {0};
    ARRAY(struct text) folders = {0};
    ARRAY_PUSH(folders, TEXT(""));
    while (folders.count && !context.error->failed) {
        struct text folder = folders.at[--folders.count];
        const char *folder_path = full_name(archive, folder).at;
        DIR *listing = opendir(folder_path);
        if (!listing) {
            error_set(context.error, "%s: cannot open: %s", folder_path, strerror(errno));
            break;
        }
        for (const struct dirent *entry; (entry = readdir(listing));) {
            struct stat status;
            buffer_set(&name, folder);
            buffer_add_string(&name, entry->d_name);
            buffer_string(&name);
            if (entry->d_name[0] == '.' ||
                lstat(full_name(archive, buffer_text(&name)).at, &status) != 0)
                continue;
            if (S_ISDIR(status.st_mode)) {
                buffer_add_byte(&name, '/');
                ARRAY_PUSH(folders, arena_copy(&archive->names, buffer_text(&name)));
            } else if (S_ISREG(status.st_mode)) {
                struct member member = {.name = arena_copy(&archive->names, buffer_text(&name))};
                ARRAY_PUSH(archive->members, member);
            }
        }
        closedir(listing);
    }
    ARRAY_SORT(archive->members, by_name, NULL);
    ARRAY_RELEASE(folders);
    buffer_release(&name);
    return context.error->failed ? -1 : 0;
}

void archive_release(struct archive *archive)
{
    zip_free(archive->zip);
    ARRAY_RELEASE(archive->members);
    arena_release(&archive->names);
}

size_t archive_find(const struct archive *archive, const char *ending)
{
    for (size_t i = 0; i < archive->members.count; i++)
        if (text_ends(archive->members.at[i].name, ending))
            return i;
    return NOT_FOUND;
}

int archive_open_member(struct archive *archive, size_t member, struct input *input)
{
    const char *name = full_name(archive, archive->members.at[member].name).at;
    if (!archive->zip)
        return input_open_file(input, name, archive->context);
    input_init(input, name, archive->context, NULL);
    return zip_open_member(archive->zip, &archive->members.at[member], input);
}
