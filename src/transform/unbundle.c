/*
 * A profile does not say which map belongs to a script, so they are paired by their names. Since
 * many scripts are called index.js, and a map may be from another build, a map is only used if the
 * script's functions are where the map has functions.
 */
#include "transform/unbundle.h"

#include "base/path.h"
#include "model/carry.h"
#include "symbols/source_map_files.h"
#include "symbols/source_map_functions.h"
#include "symbols/spelling.h"

struct unbundler {
    const char *const *paths;
    size_t path_count;
    bool *is_path_matched;
    struct map_files files;
    struct pool source_paths;    /* as they were given to frames */
    ARRAY(struct text) contents; /* by source path; `at` is NULL where the map has none */
    struct buffer name, path;
};

/* How well a map suits a script. */
struct fit {
    struct map_file *file;
    size_t shared_parts;          /* at the ends of their paths */
    size_t agreeing, disagreeing; /* functions */
};

/* A file that functions of the profile are declared in. */
struct script {
    struct text url, path;
    ARRAY(uint32_t) functions;
    struct fit best, refused;
    struct map_file *rival; /* fits just as well as the best */
};

struct scripts {
    ARRAY(struct script) list;
    uint32_t *by_string; /* the place in the list, plus one */
    struct arena paths;
};

struct unbundler *unbundler_new(const char *const *paths, size_t count, uint64_t max_input_bytes,
                                struct error *error)
{
    struct unbundler *unbundler = memory_new(1, sizeof *unbundler);
    unbundler->paths = paths;
    unbundler->path_count = count;
    unbundler->is_path_matched = memory_new(count, sizeof(bool));
    unbundler->files.max_bytes = max_input_bytes;
    for (size_t i = 0; i < count; i++) {
        if (map_files_add(&unbundler->files, paths[i], i, error)) {
            unbundler_free(unbundler);
            return NULL;
        }
    }
    return unbundler;
}

static void list_scripts(struct scripts *scripts, const struct profile *profile,
                         struct buffer *path)
{
    scripts->by_string = memory_new(pool_size(&profile->strings), sizeof *scripts->by_string);
    for (uint32_t i = 0; i < profile->functions.count; i++) {
        uint32_t file = profile->functions.at[i].file;
        if (!file)
            continue;
        if (!scripts->by_string[file]) {
            struct script script = {.url = profile_text(profile, file)};
            map_script_path(path, script.url);
            script.path = arena_copy(&scripts->paths, buffer_text(path));
            ARRAY_PUSH(scripts->list, script);
            scripts->by_string[file] = (uint32_t)scripts->list.count;
        }
        ARRAY_PUSH(scripts->list.at[scripts->by_string[file] - 1].functions, i);
    }
}

/* V8's perf map calls the function "render" JS:*render /srv/app.js:12:9. */
static struct text without_jit_spelling(struct text name, struct text file)
{
    size_t place = file.size ? text_find_last(name, file.at) : NOT_FOUND;
    struct text own = text_head(name, place);
    if (place == NOT_FOUND || !text_drop_suffix(&own, " ") || text_find_byte(own, ':') == NOT_FOUND)
        return name;
    text_take_until(&own, ':');
    return text_after(own, own.size && strchr("*^~+", own.at[0]) ? 1 : 0);
}

static struct bundled_function as_bundled(const struct profile *profile,
                                          const struct function *function)
{
    struct text name = without_jit_spelling(frame_bare_name(profile_text(profile, function->name)),
                                            profile_text(profile, function->file));
    return (struct bundled_function){function->traits & FUNCTION_IS_ANONYMOUS ? TEXT("") : name,
                                     function->line, function->column};
}

static size_t count_shared_parts(const struct map_file *file, const struct script *script)
{
    size_t count = path_shared_parts(file->script, script->path);
    return count ? count : path_shared_parts(file->map.file, script->path);
}

static int compare_fits(const struct fit *a, const struct fit *b)
{
    if (a->disagreeing != b->disagreeing)
        return COMPARE(b->disagreeing, a->disagreeing);
    return a->shared_parts != b->shared_parts ? COMPARE(a->shared_parts, b->shared_parts)
                                              : COMPARE(a->agreeing, b->agreeing);
}

static void try_map(struct unbundler *unbundler, const struct profile *profile,
                    struct script *script, struct fit fit)
{
    for (size_t i = 0; i < script->functions.count; i++) {
        const struct function *function = &profile->functions.at[script->functions.at[i]];
        struct original_function original = source_map_find_function(
            &fit.file->map, as_bundled(profile, function), &unbundler->name);
        fit.agreeing += original.evidence == EVIDENCE_FOR;
        fit.disagreeing += original.evidence == EVIDENCE_AGAINST;
    }
    int order = script->best.file ? compare_fits(&fit, &script->best) : 1;
    if (fit.disagreeing > fit.agreeing) {
        script->refused = fit;
    } else if (order > 0) {
        script->best = fit;
        script->rival = NULL;
    } else if (!order && !text_equal(fit.file->script, script->best.file->script)) {
        script->rival = fit.file;
    }
}

/* Tries a map on those scripts whose paths end most like its own. */
static void offer_map(struct unbundler *unbundler, const struct profile *profile,
                      struct scripts *scripts, struct map_file *file, struct warnings *warnings)
{
    struct fit fit = {.file = file};
    struct error error = {0};
    for (size_t i = 0; i < scripts->list.count; i++) {
        size_t shared_parts = count_shared_parts(file, &scripts->list.at[i]);
        fit.shared_parts = MAX(fit.shared_parts, shared_parts);
    }
    if (!fit.shared_parts)
        return;
    if (map_files_read(&unbundler->files, file, &error))
        warnings_add(warnings, false, "%s; it is not used", error.message);
    unbundler->is_path_matched[file->argument] |= file->has_map || error.failed;
    for (size_t i = 0; i < scripts->list.count && file->has_map; i++)
        if (count_shared_parts(file, &scripts->list.at[i]) == fit.shared_parts)
            try_map(unbundler, profile, &scripts->list.at[i], fit);
}

static void warn_of_doubts(const struct script *script, struct warnings *warnings)
{
    const struct fit *fit = script->best.file ? &script->best : &script->refused;
    size_t tested = fit->agreeing + fit->disagreeing;
    if (!fit->file)
        return;
    if (!script->best.file)
        warnings_add(warnings, false,
                     "%s does not fit %s, and is not used: it has no function where %zu of %zu "
                     "are; give the map of the build that was profiled",
                     fit->file->path, script->url.at, fit->disagreeing, tested);
    else if (script->rival)
        warnings_add(warnings, false, "%s and %s both fit %s; the first is used", fit->file->path,
                     script->rival->path, script->url.at);
    else if (fit->disagreeing * 4 > tested)
        warnings_add(warnings, false,
                     "%s may be from another build of %s: it has no function where %zu of %zu are",
                     fit->file->path, script->url.at, fit->disagreeing, tested);
}

/* Also remembers the source's text under that path. */
static struct text source_path(struct unbundler *unbundler, const struct script *script,
                               uint32_t number)
{
    const struct map_source *source = &script->best.file->map.sources.at[number];
    map_source_path(&unbundler->path, script->url, source->path);
    uint32_t id = pool_intern(&unbundler->source_paths, buffer_text(&unbundler->path));
    ARRAY_EXTEND(unbundler->contents, (size_t)id + 1);
    if (source->has_content)
        unbundler->contents.at[id] = source->content;
    return pool_text(&unbundler->source_paths, id);
}

/* Says whether the function has an original. */
static bool move_function(struct unbundler *unbundler, const struct script *script,
                          struct bundled_function function, struct frame_texts *frame)
{
    struct buffer *name = &unbundler->name;
    struct original_function original =
        source_map_find_function(&script->best.file->map, function, name);
    if (original.source == NO_ID)
        return false;
    frame->file = source_path(unbundler, script, original.source);
    frame->first_line = original.line;
    frame->first_column = original.column;
    frame->symbol.size = 0;
    frame->traits &= ~(unsigned)FUNCTION_IS_ANONYMOUS;
    if (!name->size) {
        symbol_name_function(name, TEXT(""), frame->file, original.line);
        frame->traits |= FUNCTION_IS_ANONYMOUS;
    }
    buffer_add(name, text_after(frame->name, frame_bare_name(frame->name).size));
    frame->name = buffer_text(name);
    return true;
}

/* Says whether the line that ran has an original. */
static bool move_line(struct unbundler *unbundler, const struct script *script,
                      struct frame_texts *frame)
{
    const struct source_map *map = &script->best.file->map;
    uint32_t line = (uint32_t)frame->line - 1;
    const struct map_segment *segment =
        frame->column ? source_map_find(map, line, (uint32_t)frame->column - 1)
                      : source_map_find_line(map, line);
    if (!segment)
        return false;
    frame->line_file = source_path(unbundler, script, segment->source);
    frame->line = (int64_t)segment->source_line + 1;
    frame->column = frame->column ? (int64_t)segment->source_column + 1 : 0;
    return true;
}

/* The script in a file, if it has a map; or NULL. */
static const struct script *mapped_script(const struct scripts *scripts, uint32_t file)
{
    uint32_t place = scripts->by_string[file];
    return place && scripts->list.at[place - 1].best.file ? &scripts->list.at[place - 1] : NULL;
}

static void rewrite(struct unbundler *unbundler, struct profile *profile,
                    const struct scripts *scripts, struct warnings *warnings)
{
    struct profile unbundled;
    struct copy copy;
    bool has_dropped_lines = false;
    copy_begin_rewrite(&copy, &unbundled, profile);
    for (uint32_t i = 0; i < profile->frames.count; i++) {
        const struct function *function = profile_function_of(profile, i);
        const struct script *home = mapped_script(scripts, function->file);
        const struct script *running = mapped_script(scripts, profile_line_file(profile, i));
        if (!home && !running)
            continue;
        struct frame_texts frame = profile_frame_texts(profile, i);
        bool has_moved =
            home && move_function(unbundler, home, as_bundled(profile, function), &frame);
        if (running && frame.line && !move_line(unbundler, running, &frame) && has_moved) {
            frame.line = frame.column = 0;
            has_dropped_lines = true;
        }
        if (running && !frame.line)
            frame.line_file.size = 0;
        copy.frames[i] = profile_frame(&unbundled, &frame);
    }
    copy_nodes(&copy);
    copy_cells(&copy);
    carry_and_replace(&copy, profile, NULL);
    if (has_dropped_lines)
        warnings_add(warnings, false,
                     "some lines are left out: the profile gives no columns, and a line of the "
                     "bundle holds several of the source; profile a build that is not minified");
}

void unbundler_apply(struct unbundler *unbundler, struct profile *profile,
                     struct warnings *warnings)
{
    struct scripts scripts = {0};
    bool has_map = false;
    list_scripts(&scripts, profile, &unbundler->path);
    for (size_t i = 0; i < unbundler->files.list.count; i++)
        offer_map(unbundler, profile, &scripts, &unbundler->files.list.at[i], warnings);
    for (size_t i = 0; i < scripts.list.count; i++) {
        warn_of_doubts(&scripts.list.at[i], warnings);
        has_map |= scripts.list.at[i].best.file != NULL;
        ARRAY_RELEASE(scripts.list.at[i].functions);
    }
    if (has_map)
        rewrite(unbundler, profile, &scripts, warnings);
    ARRAY_RELEASE(scripts.list);
    free(scripts.by_string);
    arena_release(&scripts.paths);
}

bool unbundler_find_source(const struct unbundler *unbundler, struct text file,
                           struct text *content)
{
    for (uint32_t i = 0; i < unbundler->contents.count; i++) {
        if (unbundler->contents.at[i].at &&
            text_equal(pool_text(&unbundler->source_paths, i), file)) {
            *content = unbundler->contents.at[i];
            return true;
        }
    }
    return false;
}

void unbundler_warn_unused(const struct unbundler *unbundler, struct warnings *warnings)
{
    for (size_t i = 0; i < unbundler->path_count; i++)
        if (!unbundler->is_path_matched[i])
            warnings_add(warnings, false,
                         "--source-map %s fits no script in the profile; the map of app.js must "
                         "be named app.js.map, or say \"file\":\"app.js\"",
                         unbundler->paths[i]);
}

void unbundler_free(struct unbundler *unbundler)
{
    if (!unbundler)
        return;
    map_files_release(&unbundler->files);
    pool_release(&unbundler->source_paths);
    ARRAY_RELEASE(unbundler->contents);
    buffer_release(&unbundler->name);
    buffer_release(&unbundler->path);
    free(unbundler->is_path_matched);
    free(unbundler);
}
