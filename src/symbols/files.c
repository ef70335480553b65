#include "symbols/files.h"

#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define READ_BYTES ((size_t)256 << 10)
#define PERF_BUILD_ID_DIGITS 40

int files_open(const char *path)
{
    /* Merely opening a device can set it off, so look first. */
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return -1;
    return open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
}

bool files_read(const char *path, struct buffer *content)
{
    content->size = 0;
    int descriptor = files_open(path);
    if (descriptor < 0)
        return false;
    ssize_t size;
    while ((size = read(descriptor, buffer_room(content, READ_BYTES), READ_BYTES)) > 0)
        content->size += (size_t)size;
    close(descriptor);
    return size == 0;
}

const char *files_path(struct buffer *path, const char *symfs, const char *format, ...)
{
    char rest[PATH_MAX + 1]; /* so that a path which was cut is too long to open */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(rest, sizeof rest, format, arguments);
    va_end(arguments);
    buffer_set(path, text_of(symfs));
    if (symfs && rest[0] != '/')
        buffer_add_byte(path, '/');
    buffer_add_string(path, rest);
    return buffer_string(path);
}

const char *files_cached_path(struct buffer *path, const char *symfs, const char *build_id,
                              const char *member)
{
    const char *chosen = symfs ? NULL : getenv("PERF_BUILDID_DIR");
    const char *home = symfs ? symfs : getenv("HOME");
    return files_path(path, chosen ? chosen : home, "%s/.build-id/%.2s/%s/%s",
                      chosen ? "" : ".debug", build_id, build_id + strnlen(build_id, 2), member);
}

void build_id_format(struct buffer *out, struct text bytes)
{
    for (size_t i = 0; i < bytes.size; i++)
        buffer_printf(out, "%02x", (unsigned char)bytes.at[i]);
}

static bool is_zero(char digit)
{
    return digit == '0';
}

bool build_id_matches(struct text recorded, struct text actual)
{
    if (recorded.size != PERF_BUILD_ID_DIGITS || !actual.size)
        return text_equal(recorded, actual);
    struct text padding = text_after(recorded, actual.size);
    return text_equal(text_head(recorded, actual.size), text_head(actual, recorded.size)) &&
           text_span(padding, is_zero) == padding.size;
}
