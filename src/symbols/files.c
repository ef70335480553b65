#include "symbols/files.h"

#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/types.h>
#if __has_include(<sys/sysmacros.h>)
#include <sys/sysmacros.h>
#endif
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
    struct stat status;
    if (fstat(descriptor, &status) == 0)
        buffer_room(content, (size_t)MIN((uint64_t)status.st_size, SIZE_MAX / 2) + READ_BYTES);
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

/* From a line such as `dir = "/var/cache/perf" # shared`. */
static struct text config_value(struct text line)
{
    line = text_trim(line);
    if (text_drop_prefix(&line, "\""))
        return text_take_until(&line, '"');
    return text_trim(text_head(line, MIN(text_find_byte(line, '#'), text_find_byte(line, ';'))));
}

/* Sets `folder` if the file, which perf-config(1) describes, has buildid.dir. */
static void read_cache_setting(const char *path, struct buffer *folder)
{
    struct buffer content = {0};
    files_read(path, &content);
    bool is_in_section = false;
    for (struct text rest = buffer_text(&content); rest.size;) {
        struct text line = text_trim(text_take_line(&rest));
        if (text_drop_prefix(&line, "["))
            is_in_section = text_is(text_trim(text_take_until(&line, ']')), "buildid");
        if (is_in_section && text_is(text_trim(text_take_until(&line, '=')), "dir"))
            buffer_set(folder, config_value(line));
    }
    buffer_release(&content);
}

static void find_cache(struct buffer *folder, const char *symfs)
{
    const char *home = getenv("HOME");
    const char *config = getenv("PERF_CONFIG");
    files_path(folder, symfs ? symfs : home, ".debug");
    if (symfs)
        return;
    struct buffer path = {0};
    read_cache_setting(config ? config : "/etc/perfconfig", folder);
    if (home && !config)
        read_cache_setting(files_path(&path, home, ".perfconfig"), folder);
    buffer_release(&path);
    const char *chosen = getenv("PERF_BUILDID_DIR");
    if (chosen)
        buffer_set(folder, text_of(chosen));
}

const char *files_cached_path(struct buffer *path, const char *symfs, const char *build_id,
                              const char *member)
{
    find_cache(path, symfs);
    buffer_printf(path, "/.build-id/%.2s/%s/%s", build_id, build_id + strnlen(build_id, 2), member);
    return buffer_string(path);
}

/*
 * Overlay file systems and btrfs have devices of major number 0, which stat and the kernel's
 * records number differently. An overlay may also add to an inode's upper half.
 */
bool files_is_same(const char *path, struct file_identity recorded)
{
    struct stat status;
    if (stat(path, &status) != 0 || (uint32_t)status.st_ino != (uint32_t)recorded.inode)
        return false;
    return !recorded.major || !major(status.st_dev) ||
           ((uint32_t)major(status.st_dev) == recorded.major &&
            (uint32_t)minor(status.st_dev) == recorded.minor);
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
