#include "symbols/source_map_files.h"

#include "base/base64.h"
#include "base/number.h"
#include "input/archive.h"
#include "input/file.h"
#include "input/unpack.h"

#include <sys/stat.h>

#define MAP_COMMENT " sourceMappingURL="

static void add_percent_decoded(struct buffer *out, struct text text)
{
    for (size_t i = 0; i < text.size; i++) {
        struct text digits = text_head(text_after(text, i + 1), 2);
        uint64_t byte = (uint8_t)text.at[i];
        if (byte == '%' && digits.size == 2 && number_parse_hex(digits, &byte))
            i += digits.size;
        buffer_add_byte(out, (char)byte);
    }
}

static struct text without_query(struct text url)
{
    if (!text_contains(url, "://"))
        return url;
    return text_head(url, MIN(text_find_byte(url, '?'), text_find_byte(url, '#')));
}

void map_script_path(struct buffer *out, struct text url)
{
    out->size = 0;
    add_percent_decoded(out, without_query(url));
}

/* How much of a path ".." cannot remove: "https://host/", "file:///", "/", "C:\" or nothing. */
static size_t root_size(struct text path)
{
    size_t scheme = text_find(path, "://");
    if (scheme != NOT_FOUND) {
        struct text rest = text_after(path, scheme + strlen("://"));
        text_take_until(&rest, '/');
        return path.size - rest.size;
    }
    if (is_letter(text_first(path)) && text_starts(text_after(path, 1), ":"))
        return MIN(path.size, strlen("C:/"));
    return text_starts(path, "/");
}

void map_source_path(struct buffer *out, struct text url, struct text source)
{
    url = without_query(url);
    size_t root = root_size(source);
    buffer_set(out,
               root ? text_head(source, root) : text_head(url, url.size - text_basename(url).size));
    source = text_after(source, root);
    root = root_size(buffer_text(out));
    while (source.size) {
        struct text part = text_take_until(&source, '/');
        struct text last = text_basename(text_head(buffer_text(out), out->size - (out->size > 0)));
        if (text_is(part, "..") && out->size > root && !text_is(last, "..")) {
            out->size -= last.size + 1;
        } else if (part.size && !text_is(part, ".") && !(root && text_is(part, ".."))) {
            buffer_add(out, part);
            buffer_add_string(out, source.size ? "/" : "");
        }
    }
}

/* What the comment on a script's last lines refers to, or the empty text. */
static struct text find_map_url(struct text script)
{
    size_t start = text_find_last(script, MAP_COMMENT);
    struct text before = text_head(script, start);
    if (start == NOT_FOUND || !(text_ends(before, "#") || text_ends(before, "@")))
        return TEXT("");
    struct text rest = text_after(script, start + strlen(MAP_COMMENT));
    struct text url = text_take_word(&rest);
    text_drop_suffix(&url, "*/");
    while (rest.size) {
        struct text line = text_trim(text_take_line(&rest));
        if (line.size && !text_starts(line, "//") && !text_is(line, "*/"))
            return TEXT("");
    }
    return url;
}

static int parse_data_url(struct map_file *file, struct text url, struct error *error)
{
    struct buffer json = {0};
    int status = 0;
    if (!text_ends(text_take_until(&url, ','), ";base64"))
        add_percent_decoded(&json, url);
    else if (!base64_decode(&json, url))
        status = error_set(error, "%s: the source map at its end is damaged", file->path);
    status = status ? status : source_map_parse(&file->map, buffer_text(&json), file->path, error);
    buffer_release(&json);
    return status;
}

static bool has_script_ending(struct text path)
{
    return text_ends(path, ".js") || text_ends(path, ".mjs") || text_ends(path, ".cjs");
}

static int parse(struct map_file *file, struct text bytes, bool must_have_map, struct error *error)
{
    struct text start = text_trim_start(bytes);
    struct text url = find_map_url(bytes);
    int status = 0;
    if (!has_script_ending(text_of(file->path)) &&
        (text_starts(start, "{") || text_starts(start, ")]}'")))
        status = source_map_parse(&file->map, start, file->path, error);
    else if (text_starts(url, "data:"))
        status = parse_data_url(file, url, error);
    else if (!must_have_map)
        return 0;
    else if (url.size)
        return error_set(error, "%s: its source map is in %.*s; give that file, or its folder",
                         file->path, TEXT_ARGS(url));
    else
        return error_set(error, "%s: neither a source map nor a script with one inside",
                         file->path);
    file->has_map = !status;
    return status;
}

static int read_file(struct map_files *files, struct map_file *file, bool must_have_map,
                     struct error *error)
{
    struct input input;
    struct input_context context = {.error = error, .max_held_bytes = files->max_bytes};
    file->is_read = true;
    if (!input_open_file(&input, file->path, context) && !input_unpack(&input)) {
        struct text bytes = input_peek_all(&input);
        if (!error->failed)
            parse(file, bytes, must_have_map, error);
    }
    input_release(&input);
    return error->failed ? -1 : 0;
}

int map_files_read(struct map_files *files, struct map_file *file, struct error *error)
{
    if (file->is_read)
        return 0;
    return read_file(files, file, !has_script_ending(text_of(file->path)), error);
}

/* The whole path has more folders by which to tell one index.js from another. */
static void add_file(struct map_files *files, const char *path, size_t argument)
{
    char *whole = realpath(path, NULL);
    bool keeps_name = text_equal(text_basename(text_of(whole)), text_basename(text_of(path)));
    struct map_file file = {.path = arena_copy(&files->paths, text_of(path)).at,
                            .script = arena_copy(&files->paths, text_of(keeps_name ? whole : path)),
                            .argument = argument};
    text_drop_suffix(&file.script, ".gz");
    text_drop_suffix(&file.script, ".map");
    ARRAY_PUSH(files->list, file);
    free(whole);
}

static int add_folder(struct map_files *files, const char *path, size_t argument,
                      struct error *error)
{
    struct archive folder;
    struct buffer member_path = {0};
    int status = archive_open_folder(&folder, path, (struct input_context){.error = error});
    for (size_t i = 0; i < folder.members.count && !status; i++) {
        struct text name = folder.members.at[i].name;
        if (!text_ends(name, ".map") && !has_script_ending(name))
            continue;
        member_path.size = 0;
        buffer_printf(&member_path, "%s%s%s", path, text_ends(text_of(path), "/") ? "" : "/",
                      name.at);
        add_file(files, buffer_string(&member_path), argument);
    }
    buffer_release(&member_path);
    archive_release(&folder);
    return status;
}

int map_files_add(struct map_files *files, const char *path, size_t argument, struct error *error)
{
    struct stat status;
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode))
        return add_folder(files, path, argument, error);
    add_file(files, path, argument);
    return read_file(files, &ARRAY_LAST(files->list), true, error);
}

void map_files_release(struct map_files *files)
{
    for (size_t i = 0; i < files->list.count; i++)
        source_map_release(&files->list.at[i].map);
    ARRAY_RELEASE(files->list);
    arena_release(&files->paths);
}
