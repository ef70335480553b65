#include "report/source_texts.h"

#include "base/path.h"
#include "base/search.h"
#include "base/utf8.h"
#include "input/file.h"
#include "input/unpack.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

#define LARGEST_FILE_BYTES ((uint64_t)32 << 20)
#define MOST_FILES_LISTED 300000
#define MOST_PARTS_TRIED 64
#define LONGEST_LINE_COLUMNS 240
#define TAB_COLUMNS 4

struct source_texts {
    ARRAY(char *) roots; /* absolute, and without links */
    const struct unbundler *unbundler;
    ARRAY(struct text) files; /* below the roots, in the order of their ends */
    bool has_listed_files;
    struct pool paths;
    ARRAY(struct source_text *) texts; /* by path, less one; NULL where none was found */
    struct arena names;
    struct buffer scratch;
};

struct source_texts *source_texts_new(const struct words *folders,
                                      const struct unbundler *unbundler, struct error *error)
{
    struct source_texts *sources = memory_new(1, sizeof *sources);
    sources->unbundler = unbundler;
    for (size_t i = 0; i <= folders->list.count; i++) {
        const char *folder = i < folders->list.count ? folders->list.at[i] : ".";
        char *root = realpath(folder, NULL);
        if (!root) {
            error_set(error, "%s: cannot look for source there: %s", folder, strerror(errno));
            source_texts_free(sources);
            return NULL;
        }
        ARRAY_PUSH(sources->roots, root);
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
        free(sources->roots.at[i]);
    for (size_t i = 0; i < sources->texts.count; i++)
        free_text(sources->texts.at[i]);
    ARRAY_RELEASE(sources->roots);
    ARRAY_RELEASE(sources->files);
    ARRAY_RELEASE(sources->texts);
    pool_release(&sources->paths);
    arena_release(&sources->names);
    buffer_release(&sources->scratch);
    free(sources);
}

/* The file's real path if it is a regular one below a root; otherwise empty. */
static struct text allowed_path(struct source_texts *sources, const char *path)
{
    char *real = realpath(path, NULL);
    struct stat about;
    bool is_below = false;
    for (size_t i = 0; real && i < sources->roots.count; i++) {
        struct text rest = text_of(real);
        const char *root = sources->roots.at[i];
        is_below |=
            text_drop_prefix(&rest, root) && (text_first(rest) == '/' || strcmp(root, "/") == 0);
    }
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
static void list_files(struct source_texts *sources)
{
    struct pool folders = {0};
    for (size_t i = 0; i < sources->roots.count; i++)
        pool_intern(&folders, text_of(sources->roots.at[i]));
    for (size_t i = 0; i < folders.texts.count && i + sources->files.count < MOST_FILES_LISTED;
         i++) {
        DIR *folder = opendir(folders.texts.at[i].at);
        for (struct dirent *entry; folder && (entry = readdir(folder));) {
            struct stat about;
            buffer_set(&sources->scratch, folders.texts.at[i]);
            buffer_printf(&sources->scratch, "/%s", entry->d_name);
            if (entry->d_name[0] == '.' || lstat(buffer_string(&sources->scratch), &about) != 0)
                continue;
            if (S_ISDIR(about.st_mode))
                pool_intern(&folders, buffer_text(&sources->scratch));
            else if (S_ISREG(about.st_mode))
                ARRAY_PUSH(sources->files,
                           arena_copy(&sources->names, buffer_text(&sources->scratch)));
        }
        if (folder)
            closedir(folder);
    }
    pool_release(&folders);
    ARRAY_SORT(sources->files, by_end, NULL);
    sources->has_listed_files = true;
}

/* The one file anywhere below the roots whose end has more than `least` parts of the path's. */
static struct text search_folders(struct source_texts *sources, struct text path, size_t least)
{
    if (!sources->has_listed_files)
        list_files(sources);
    size_t place = ARRAY_COUNT_UP_TO(sources->files, by_end, &path);
    struct text best = {0};
    for (size_t i = place - MIN(place, 2); i < MIN(place + 2, sources->files.count); i++) {
        size_t shared = path_shared_parts(path, sources->files.at[i]);
        if (shared >= least)
            best = shared > least ? sources->files.at[i] : TEXT("");
        least = MAX(least, shared);
    }
    return best;
}

static struct text locate(struct source_texts *sources, struct text path)
{
    path = text_head(path, text_find_byte(path, '?')); /* of a script's URL */
    size_t all_parts = path_shared_parts(path, path);
    size_t parts = MIN(all_parts, MOST_PARTS_TRIED);
    struct text found = text_first(path) == '/'
                            ? allowed_path(sources, arena_copy(&sources->names, path).at)
                            : TEXT("");
    if (found.size)
        return found;
    for (; parts > 0; parts--) {
        for (size_t i = 0; i < sources->roots.count && !found.size; i++) {
            buffer_set(&sources->scratch, text_of(sources->roots.at[i]));
            buffer_add_byte(&sources->scratch, '/');
            for (struct text rest = path_last_parts(path, parts); rest.size;
                 rest = text_after(rest, 1))
                buffer_add_byte(&sources->scratch, (char)(rest.at[0] == '\\' ? '/' : rest.at[0]));
            found = allowed_path(sources, buffer_string(&sources->scratch));
        }
        if (found.size)
            break;
    }
    struct text deeper = parts < all_parts ? search_folders(sources, path, parts) : TEXT("");
    return deeper.size ? allowed_path(sources, deeper.at) : found;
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
        source->found_at = locate(sources, path);
        if (!source->found_at.size || !read_file(source)) {
            free_text(source);
            return NULL;
        }
        content = buffer_text(&source->content);
        struct text below = source->found_at;
        if (text_drop_prefix(&below, ARRAY_LAST(sources->roots)) && text_drop_prefix(&below, "/"))
            source->found_at = below; /* from the working folder */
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
