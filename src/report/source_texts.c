#include "report/source_texts.h"

#include "base/path.h"
#include "base/search.h"
#include "base/utf8.h"
#include "input/file.h"
#include "input/unpack.h"
#include "symbols/source_map_files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

#define LARGEST_FILE_BYTES ((uint64_t)32 << 20)
#define MOST_FILES_LISTED 300000
#define MOST_PARTS_TRIED 64
#define LONGEST_LINE_COLUMNS 240
#define TAB_COLUMNS 4

/* A folder below which source may be read. */
struct root {
    struct text path;         /* absolute, and without links */
    ARRAY(struct text) files; /* below it, in the order of their ends */
    bool has_listed_files;
};

struct source_texts {
    ARRAY(struct root) roots; /* the working folder is the last */
    const struct unbundler *unbundler;
    struct pool paths;
    ARRAY(struct source_text *) texts; /* by path, less one; NULL where none was found */
    struct arena names;
    struct buffer scratch;
};

static int add_root(struct source_texts *sources, const char *folder, struct error *error)
{
    struct stat about;
    char *real = realpath(folder, NULL);
    if (!real)
        return error_set(error, "%s: cannot look for source there: %s", folder, strerror(errno));
    struct root root = {arena_copy(&sources->names, text_of(real))};
    free(real);
    if (stat(root.path.at, &about) != 0 || !S_ISDIR(about.st_mode))
        return error_set(error, "%s is not a folder; give --source-path the one that holds it",
                         folder);
    ARRAY_PUSH(sources->roots, root);
    return 0;
}

struct source_texts *source_texts_new(const struct words *folders,
                                      const struct unbundler *unbundler, struct error *error)
{
    struct source_texts *sources = memory_new(1, sizeof *sources);
    sources->unbundler = unbundler;
    for (size_t i = 0; i <= folders->list.count; i++) {
        if (add_root(sources, i < folders->list.count ? folders->list.at[i] : ".", error) != 0) {
            source_texts_free(sources);
            return NULL;
        }
    }
    return sources;
}

static void free_text(struct source_text *source)
{
    if (source) {
        ARRAY_RELEASE(source->lines);
        buffer_release(&source->content);
    }
    free(source);
}

void source_texts_free(struct source_texts *sources)
{
    if (!sources)
        return;
    for (size_t i = 0; i < sources->roots.count; i++)
        ARRAY_RELEASE(sources->roots.at[i].files);
    for (size_t i = 0; i < sources->texts.count; i++)
        free_text(sources->texts.at[i]);
    ARRAY_RELEASE(sources->roots);
    ARRAY_RELEASE(sources->texts);
    pool_release(&sources->paths);
    arena_release(&sources->names);
    buffer_release(&sources->scratch);
    free(sources);
}

/* The rest of a real path after the root, or the empty text if it is not below the root. */
static struct text path_below(const struct root *root, struct text path)
{
    bool is_below = text_drop_prefix(&path, root->path.at) &&
                    (text_is(root->path, "/") || text_drop_prefix(&path, "/"));
    return is_below ? path : TEXT("");
}

/* The file's real path if it is a regular one below a root; otherwise empty. */
static struct text allowed_path(struct source_texts *sources, const char *path)
{
    char *real = realpath(path, NULL);
    struct stat about;
    bool is_below = false;
    for (size_t i = 0; real && i < sources->roots.count; i++)
        is_below |= path_below(&sources->roots.at[i], text_of(real)).size > 0;
    bool is_allowed = is_below && stat(real, &about) == 0 && S_ISREG(about.st_mode);
    struct text allowed = is_allowed ? arena_copy(&sources->names, text_of(real)) : TEXT("");
    free(real);
    return allowed;
}

static int by_end(const void *a, const void *b, void *context)
{
    (void)context;
    return path_compare_ends(*(const struct text *)a, *(const struct text *)b);
}

/* Nearest folders first, so that the limit cuts off only the far ones. Hidden ones are skipped. */
static void list_files(struct source_texts *sources, struct root *root)
{
    struct pool folders = {0};
    pool_intern(&folders, root->path);
    for (size_t i = 0; i < folders.texts.count && i + root->files.count < MOST_FILES_LISTED; i++) {
        DIR *folder = opendir(folders.texts.at[i].at);
        for (struct dirent *entry; folder && (entry = readdir(folder));) {
            struct stat about;
            if (entry->d_name[0] == '.' ||
                fstatat(dirfd(folder), entry->d_name, &about, AT_SYMLINK_NOFOLLOW) != 0)
                continue;
            buffer_set(&sources->scratch, folders.texts.at[i]);
            buffer_printf(&sources->scratch, "/%s", entry->d_name);
            if (S_ISDIR(about.st_mode))
                pool_intern(&folders, buffer_text(&sources->scratch));
            else if (S_ISREG(about.st_mode))
                ARRAY_PUSH(root->files,
                           arena_copy(&sources->names, buffer_text(&sources->scratch)));
        }
        if (folder)
            closedir(folder);
    }
    pool_release(&folders);
    ARRAY_SORT(root->files, by_end, NULL);
    root->has_listed_files = true;
}

/* A file that may be the one a profile names. */
struct candidate {
    struct text path;  /* empty if there is none, or several fit equally well */
    size_t parts;      /* that its end has in common with the profile's path */
    bool was_searched; /* that end does not start right below the root */
};

/* Tries the longest end of the path first, right below the root. */
static struct candidate try_ends(struct source_texts *sources, const struct root *root,
                                 struct text path)
{
    for (size_t parts = MIN(path_shared_parts(path, path), MOST_PARTS_TRIED); parts > 0; parts--) {
        buffer_set(&sources->scratch, root->path);
        buffer_add_byte(&sources->scratch, '/');
        for (struct text rest = path_last_parts(path, parts); rest.size; rest = text_after(rest, 1))
            buffer_add_byte(&sources->scratch, (char)(rest.at[0] == '\\' ? '/' : rest.at[0]));
        struct text found = allowed_path(sources, buffer_string(&sources->scratch));
        if (found.size)
            return (struct candidate){found, MAX(parts, path_shared_parts(path, found))};
    }
    return (struct candidate){0};
}

/* As in json/encoder.py and com/shop/Cart.java, whose folder is the same on every machine. */
static bool starts_with_package(struct text path)
{
    return path_shared_parts(path, path) > 1 && is_letter(text_first(path)) &&
           text_find_byte(path, ':') == NOT_FOUND;
}

static struct candidate search_root(struct source_texts *sources, struct root *root,
                                    struct text path)
{
    struct candidate best = try_ends(sources, root, path);
    if (best.parts == path_shared_parts(path, path))
        return best;
    if (!root->has_listed_files)
        list_files(sources, root);
    size_t least = MAX(best.parts + 1, starts_with_package(path) ? 2 : 1);
    size_t place = ARRAY_COUNT_UP_TO(root->files, by_end, &path);
    for (size_t i = place - MIN(place, 2); i < MIN(place + 2, root->files.count); i++) {
        size_t parts = path_shared_parts(path, root->files.at[i]);
        if (parts >= least && parts >= best.parts)
            best =
                (struct candidate){parts > best.parts ? root->files.at[i] : TEXT(""), parts, true};
    }
    return best;
}

/* A library's src/lib.rs, which is still where the profile says, is not the project's. */
static bool is_another_file(struct text path, struct text found)
{
    struct stat named;
    struct stat here;
    return text_first(path) == '/' && stat(path.at, &named) == 0 && stat(found.at, &here) == 0 &&
           named.st_size != here.st_size;
}

static struct candidate search_working_folder(struct source_texts *sources, struct text path)
{
    struct root *root = &ARRAY_LAST(sources->roots);
    struct candidate found = {text_first(path) == '/' ? allowed_path(sources, path.at) : TEXT("")};
    if (!found.path.size)
        found = search_root(sources, root, path);
    else if (path_below(root, found.path).size)
        found.parts = SIZE_MAX;
    if (!found.path.size || is_another_file(path, found.path))
        return (struct candidate){0};
    /* Only what is below the folder counts, or another version could never fit as well. */
    struct text below = path_below(root, found.path);
    found.parts = MIN(found.parts, path_shared_parts(below, below));
    return found;
}

/* The file whose end fits best. Of equals, it is one right below a root, and then the first. */
static struct text locate(struct source_texts *sources, struct text path)
{
    struct candidate best = {0};
    for (size_t i = 0; i < sources->roots.count; i++) {
        struct candidate found = i + 1 < sources->roots.count
                                     ? search_root(sources, &sources->roots.at[i], path)
                                     : search_working_folder(sources, path);
        if (found.parts > best.parts || !best.parts ||
            (found.parts == best.parts && best.was_searched && !found.was_searched))
            best = found;
    }
    return best.path;
}

/* A script's URL stands for its path. The result ends in a NUL. */
static struct text as_file_path(struct source_texts *sources, struct text path)
{
    if (text_contains(path, "://")) {
        map_script_path(&sources->scratch, path);
        path = buffer_text(&sources->scratch);
        text_drop_prefix(&path, "file://");
    }
    text_drop_prefix(&path, "./");
    return arena_copy(&sources->names, path);
}

static bool read_file(struct source_text *source)
{
    struct error error = {0};
    struct input input;
    if (input_open_file(
            &input, source->found_at.at,
            (struct input_context){.error = &error, .max_held_bytes = LARGEST_FILE_BYTES}) == 0)
        input_unpack(&input);
    buffer_set(&source->content, input_peek_all(&input));
    input_release(&input);
    return !error.failed && text_find_byte(buffer_text(&source->content), '\0') == NOT_FOUND;
}

static struct source_text *load(struct source_texts *sources, struct text path)
{
    struct source_text *source = memory_new(1, sizeof *source);
    struct text content;
    if (!sources->unbundler || !unbundler_find_source(sources->unbundler, path, &content)) {
        path = as_file_path(sources, path);
        source->found_at = locate(sources, path);
        if (!source->found_at.size || !read_file(source)) {
            free_text(source);
            return NULL;
        }
        content = buffer_text(&source->content);
        source->has_moved =
            path_shared_parts(path, source->found_at) < path_shared_parts(path, path);
        struct text below = path_below(&ARRAY_LAST(sources->roots), source->found_at);
        source->found_at = below.size ? below : source->found_at;
    }
    while (content.size)
        ARRAY_PUSH(source->lines, text_take_line(&content));
    return source;
}

const struct source_text *source_texts_find(struct source_texts *sources, struct text path)
{
    uint32_t id = pool_intern(&sources->paths, path);
    if (id > sources->texts.count) {
        struct source_text *source = load(sources, path);
        ARRAY_PUSH(sources->texts, source);
    }
    return id ? sources->texts.at[id - 1] : NULL;
}

void source_text_add_line(const struct source_text *source, size_t line, struct buffer *out)
{
    struct text whole = text_trim_end(source->lines.at[line - 1]);
    struct text rest =
        utf8_head(text_head(whole, 4 * (size_t)LONGEST_LINE_COLUMNS), LONGEST_LINE_COLUMNS);
    bool is_cut = rest.size < whole.size;
    while (rest.size) {
        bool has_tab = text_find_byte(rest, '\t') != NOT_FOUND;
        struct text piece = text_take_until(&rest, '\t');
        buffer_add(out, piece);
        buffer_repeat(out, ' ', has_tab ? TAB_COLUMNS - utf8_width(piece) % TAB_COLUMNS : 0);
    }
    buffer_add_string(out, is_cut ? "…" : "");
}
