#include "input/zip.h"

#ifdef HAVE_MINIZIP

#include "input/unpack.h"

#include <unistd.h>
#include <unzip.h>

struct zip {
    struct source member_source;
    struct input *input;
    struct text held; /* the whole zip, unless it is a file in which to seek */
    uint64_t position, size;
    unzFile handle;
};

static voidpf open_stream(voidpf zip, const void *name, int mode)
{
    (void)name;
    (void)mode;
    return zip;
}

static uLong read_stream(voidpf opaque, voidpf stream, void *into, uLong wanted)
{
    (void)stream;
    struct zip *zip = opaque;
    const struct input *input = zip->input;
    ssize_t size = (ssize_t)MIN(wanted, zip->size - zip->position);
    if (input->descriptor < 0)
        memcpy(into, zip->held.at + zip->position, (size_t)size);
    else
        size = pread(input->descriptor, into, (size_t)size,
                     (off_t)(input->file_start + zip->position));
    size = MAX(size, 0);
    zip->position += (uint64_t)size;
    if (input->descriptor >= 0 && input->context.read_bytes)
        *input->context.read_bytes += (uint64_t)size;
    return (uLong)size;
}

static ZPOS64_T tell_stream(voidpf zip, voidpf stream)
{
    (void)stream;
    return ((struct zip *)zip)->position;
}

static long seek_stream(voidpf opaque, voidpf stream, ZPOS64_T offset, int origin)
{
    (void)stream;
    struct zip *zip = opaque;
    if (origin != ZLIB_FILEFUNC_SEEK_SET)
        offset += origin == ZLIB_FILEFUNC_SEEK_END ? zip->size : zip->position;
    if (offset > zip->size)
        return -1;
    zip->position = offset;
    return 0;
}

static int report_no_fault(voidpf zip, voidpf stream)
{
    (void)zip;
    (void)stream;
    return 0;
}

static size_t read_member(struct source *source, struct input *input, char *into, size_t room)
{
    struct zip *zip = (struct zip *)source;
    int size = unzReadCurrentFile(zip->handle, into, (unsigned)room);
    if (size < 0 || (size == 0 && unzCloseCurrentFile(zip->handle) == UNZ_CRCERROR))
        input_fail(input, "this member of the zip is damaged");
    return (size_t)MAX(size, 0);
}

static void close_member(struct source *source)
{
    unzCloseCurrentFile(((struct zip *)source)->handle);
}

static int list_member(struct archive *archive)
{
    char name[4096];
    unz64_file_pos place;
    unzFile handle = archive->zip->handle;
    name[sizeof name - 1] = '\0';
    int status = unzGetCurrentFileInfo64(handle, NULL, name, sizeof name - 1, NULL, 0, NULL, 0);
    if (status != UNZ_OK || unzGetFilePos64(handle, &place) != UNZ_OK)
        return UNZ_BADZIPFILE;
    for (char *slash = name; (slash = strchr(slash, '\\'));)
        *slash = '/';
    if (!text_ends(text_of(name), "/") && !text_starts(text_of(name), "__MACOSX/"))
        ARRAY_PUSH(archive->members,
                   (struct member){arena_copy(&archive->names, text_of(name)),
                                   place.pos_in_zip_directory, place.num_of_file});
    return unzGoToNextFile(handle);
}

int zip_open(struct archive *archive, struct input *input)
{
    struct zip *zip = archive->zip = memory_new(1, sizeof *zip);
    *zip = (struct zip){.member_source = {read_member, close_member}, .input = input};
    if (input_count_layer(input) != 0)
        return -1;
    if (input->descriptor < 0)
        zip->held = input_peek_all(input);
    zip->size = input->descriptor < 0 ? zip->held.size : input->file_end - input->file_start;
    zlib_filefunc64_def stream = {
        .zopen64_file = open_stream,
        .zread_file = read_stream,
        .ztell64_file = tell_stream,
        .zseek64_file = seek_stream,
        .zclose_file = report_no_fault,
        .zerror_file = report_no_fault,
        .opaque = zip,
    };
    zip->handle = unzOpen2_64(input->name, &stream);
    int status = zip->handle ? unzGoToFirstFile(zip->handle) : UNZ_BADZIPFILE;
    while (status == UNZ_OK)
        status = list_member(archive);
    if (status != UNZ_END_OF_LIST_OF_FILE)
        return input_fail(input, "the zip is empty, damaged or cut short");
    return 0;
}

int zip_open_member(struct zip *zip, const struct member *member, struct input *input)
{
    enum {
        IS_ENCRYPTED = 1
    };
    unz_file_info64 about;
    if (unzGoToFilePos64(zip->handle, &(unz64_file_pos){member->place, member->number}) != UNZ_OK ||
        unzGetCurrentFileInfo64(zip->handle, &about, NULL, 0, NULL, 0, NULL, 0) != UNZ_OK)
        return input_fail(input, "this member of the zip is damaged");
    bool is_supported = about.compression_method == 0 || about.compression_method == Z_DEFLATED;
    if ((about.flag & IS_ENCRYPTED) || !is_supported || unzOpenCurrentFile(zip->handle) != UNZ_OK)
        return input_fail(input, "this member of the zip is damaged, encrypted or not deflated; "
                                 "unzip it first");
    input->source = &zip->member_source;
    input->layers = zip->input->layers;
    return 0;
}

void zip_free(struct zip *zip)
{
    if (zip && zip->handle)
        unzClose(zip->handle);
    free(zip);
}

#else

int zip_open(struct archive *archive, struct input *input)
{
    (void)archive;
    return zip_open_member(NULL, NULL, input);
}

int zip_open_member(struct zip *zip, const struct member *member, struct input *input)
{
    (void)zip;
    (void)member;
    return input_fail(input, "this prof was built without minizip (package libminizip-dev); "
                             "unzip the file first");
}

void zip_free(struct zip *zip)
{
    (void)zip;
}

#endif
