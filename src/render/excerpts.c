#include "render/excerpts.h"

#include "base/escape.h"
#include "base/map.h"
#include "base/number.h"
#include "base/object.h"
#include "report/line_weights.h"
#include "report/source_texts.h"

#define MOST_BYTES ((size_t)256 << 10)
#define CONTEXT_LINES 2

struct excerpt {
    uint32_t file, line;
    struct text text;
};

struct collector {
    ARRAY(struct excerpt) list;
    struct map seen;
    struct arena texts;
    struct buffer scratch;
    size_t bytes;
};

static int heaviest_first(const void *a, const void *b, void *context)
{
    (void)context;
    return COMPARE(number_magnitude(((const struct line_weight *)b)->total),
                   number_magnitude(((const struct line_weight *)a)->total));
}

static int by_file_and_line(const void *left, const void *right, void *profile)
{
    const struct excerpt *a = left;
    const struct excerpt *b = right;
    int order = profile_compare_strings(profile, a->file, b->file);
    return order ? order : COMPARE(a->line, b->line);
}

static void collect(struct collector *collector, const struct source_text *source, uint32_t file,
                    uint32_t line)
{
    uint32_t *is_seen = map_at(&collector->seen, pair_key(file, line));
    if (*is_seen != NO_ID)
        return;
    *is_seen = 1;
    collector->scratch.size = 0;
    source_text_add_line(source, line, &collector->scratch);
    collector->bytes += collector->scratch.size + strlen("\"1000\":\"\",");
    ARRAY_PUSH(collector->list,
               (struct excerpt){file, line,
                                arena_copy(&collector->texts, buffer_text(&collector->scratch))});
}

static void collect_all(struct collector *collector, const struct scene *scene,
                        struct warnings *warnings)
{
    const struct profile *profile = scene->profile;
    struct line_weights lines;
    struct map last_lines = {0}; /* by file: a shorter one is another version */
    line_weights_init(&lines, profile, &scene->ranking, NULL);
    for (size_t i = 0; i < lines.list.count; i++) {
        uint32_t *last = map_at(&last_lines, lines.list.at[i].file);
        *last = *last == NO_ID ? lines.list.at[i].line : MAX(*last, lines.list.at[i].line);
    }
    ARRAY_SORT(lines.list, heaviest_first, NULL);
    for (size_t i = 0; i < lines.list.count && collector->bytes < MOST_BYTES; i++) {
        const struct line_weight *own = &lines.list.at[i];
        const struct source_text *source =
            own->line ? source_texts_find(scene->sources, profile_text(profile, own->file)) : NULL;
        if (!source || source->lines.count < map_get(&last_lines, own->file))
            continue;
        size_t last = MIN((size_t)own->line + CONTEXT_LINES, source->lines.count);
        for (uint32_t line = own->line - MIN(own->line - 1, CONTEXT_LINES); line <= last; line++)
            collect(collector, source, own->file, line);
    }
    if (collector->bytes >= MOST_BYTES)
        warnings_add(warnings, false,
                     "--source stored only the heaviest lines, up to its limit of 256 KiB");
    else if (!collector->list.count)
        warnings_add(
            warnings, false,
            "--source found no source for this profile's lines; --source-path DIR points at it");
    map_release(&last_lines);
    line_weights_release(&lines);
}

void excerpts_write(struct buffer *out, const struct scene *scene, struct warnings *warnings)
{
    struct collector collector = {0};
    collect_all(&collector, scene, warnings);
    ARRAY_SORT(collector.list, by_file_and_line, (void *)scene->profile);
    buffer_add_byte(out, '{');
    for (size_t i = 0; i < collector.list.count; i++) {
        const struct excerpt *excerpt = &collector.list.at[i];
        if (i && excerpt[-1].file == excerpt->file) {
            buffer_add_byte(out, ',');
        } else {
            buffer_add_string(out, i ? "}," : "");
            escape_json(out, profile_text(scene->profile, excerpt->file));
            buffer_add_string(out, ":{");
        }
        buffer_printf(out, "\"%u\":", (unsigned)excerpt->line);
        escape_json(out, excerpt->text);
    }
    buffer_add_string(out, collector.list.count ? "}}" : "}");
    ARRAY_RELEASE(collector.list);
    map_release(&collector.seen);
    arena_release(&collector.texts);
    buffer_release(&collector.scratch);
}

void excerpts_write_paths(struct buffer *out, const struct scene *scene)
{
    const struct profile *profile = scene->profile;
    struct line_weights lines;
    struct map seen = {0};
    struct object paths = {0};
    line_weights_init(&lines, profile, &scene->ranking, NULL);
    for (size_t i = 0; i < lines.list.count; i++) {
        struct text file = profile_text(profile, lines.list.at[i].file);
        if (map_get(&seen, lines.list.at[i].file) != NO_ID)
            continue;
        map_put(&seen, lines.list.at[i].file, true);
        const struct source_text *source = source_texts_find(scene->sources, file);
        if (source && source->found_at.size && text_first(source->found_at) != '/')
            escape_json(object_key(&paths, file), source->found_at);
    }
    struct text json = object_finish(&paths);
    buffer_add(out, json.size ? json : TEXT("{}"));
    object_release(&paths);
    map_release(&seen);
    line_weights_release(&lines);
}
