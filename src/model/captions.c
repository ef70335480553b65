#include "model/captions.h"

#include "base/number.h"
#include "base/path.h"
#include "parse/position.h"

struct namesake {
    uint32_t rank;
    struct text file;
    uint32_t line, column;
    size_t parts; /* of the path's end that no other file of these namesakes has */
};

static int by_end_of_path_and_line(const void *left, const void *right, void *context)
{
    (void)context;
    const struct namesake *a = left;
    const struct namesake *b = right;
    int order = path_compare_ends(a->file, b->file);
    return order ? order : COMPARE(a->line, b->line);
}

/* In that order, the path that shares the longest end with another stands next to it. */
static void measure_paths(struct namesake *list, size_t count)
{
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && text_equal(list[end].file, list[start].file))
            end++;
        size_t before = start ? path_shared_parts(list[start - 1].file, list[start].file) : 0;
        size_t after = end < count ? path_shared_parts(list[end].file, list[start].file) : 0;
        for (size_t i = start; i < end; i++)
            list[i].parts = MAX(before, after) + 1;
    }
}

static void add_place(struct buffer *out, const struct namesake *list, size_t count, size_t place)
{
    const struct namesake *own = &list[place];
    bool shares_file = false;
    bool shares_line = false;
    for (size_t i = place - (place > 0); i < MIN(place + 2, count); i++) {
        if (i != place && text_equal(list[i].file, own->file)) {
            shares_file = true;
            shares_line |= list[i].line == own->line;
        }
    }
    buffer_add(out, path_last_parts(own->file, own->parts));
    if (shares_file && own->line)
        buffer_printf(out, own->file.size ? ":%u" : "line %u", (unsigned)own->line);
    if (shares_line && own->column)
        buffer_printf(out, ":%u", (unsigned)own->column);
}

/* A kind's suffix stays at the end. */
static void add_remark(struct captions *captions, size_t rank, struct text remark)
{
    struct buffer caption = {0};
    struct text bare = frame_bare_name(captions->at[rank]);
    buffer_add(&caption, bare);
    buffer_add_string(&caption, " (");
    buffer_add(&caption, remark);
    buffer_add_byte(&caption, ')');
    buffer_add(&caption, text_after(captions->at[rank], bare.size));
    captions->at[rank] = arena_copy(&captions->texts, buffer_text(&caption));
    buffer_release(&caption);
}

/* The ranks from `start` up to `end` have one name. */
static void tell_apart(struct captions *captions, const struct profile *profile,
                       const struct ranking *ranking, size_t start, size_t end)
{
    ARRAY(struct namesake) list = {0};
    for (uint32_t rank = (uint32_t)start; rank < end; rank++) {
        const struct function *function = ranking_function(ranking, profile, rank);
        if (!ranking->is_used[rank])
            continue;
        if (!(function->traits & FUNCTION_IS_GROUP))
            ARRAY_PUSH(list, (struct namesake){rank, profile_text(profile, function->file),
                                               function->line, function->column, 0});
        else if (list.count)
            add_remark(captions, rank, TEXT("group"));
    }
    ARRAY_SORT(list, by_end_of_path_and_line, NULL);
    measure_paths(list.at, list.count);
    struct buffer place = {0};
    for (size_t i = 0; list.count > 1 && i < list.count; i++) {
        place.size = 0;
        add_place(&place, list.at, list.count, i);
        if (place.size)
            add_remark(captions, list.at[i].rank, buffer_text(&place));
    }
    buffer_release(&place);
    ARRAY_RELEASE(list);
}

void captions_init(struct captions *captions, const struct profile *profile,
                   const struct ranking *ranking)
{
    *captions = (struct captions){.at = memory_new(ranking->count, sizeof *captions->at)};
    for (size_t start = 0, end = 0; start < ranking->count; start = end) {
        uint32_t name = ranking_function(ranking, profile, start)->name;
        for (; end < ranking->count && ranking_function(ranking, profile, end)->name == name; end++)
            captions->at[end] = profile_text(profile, name);
        if (end - start > 1)
            tell_apart(captions, profile, ranking, start, end);
    }
}

void captions_release(struct captions *captions)
{
    free(captions->at);
    arena_release(&captions->texts);
}

static enum caption_fit fit_path(struct text end, struct text path)
{
    struct text before = text_head(path, path.size - MIN(end.size, path.size));
    if (!text_equal(text_after(path, before.size), end))
        return FITS_NOT;
    if (!before.size)
        return FITS_WHOLE_PATH;
    return text_last(before) == '/' || text_last(before) == '\\' ? FITS_END_OF_PATH : FITS_NOT;
}

enum caption_fit captions_fit(struct text caption, const struct profile *profile,
                              const struct function *function)
{
    struct text name = frame_bare_name(profile_text(profile, function->name));
    caption = frame_bare_name(caption);
    struct text place = text_after(caption, name.size);
    if (!text_equal(text_head(caption, name.size), name) || !text_drop_prefix(&place, " (") ||
        !text_drop_suffix(&place, ")"))
        return FITS_NOT;
    if (function->traits & FUNCTION_IS_GROUP)
        return text_is(place, "group") ? FITS_WHOLE_PATH : FITS_NOT;
    int64_t line = 0;
    int64_t last = 0; /* the column, or the line if that stands alone */
    position_take_line(&place, &last);
    position_take_line(&place, &line);
    if (!function->file && text_drop_prefix(&place, "line ") && number_parse_integer(place, &line))
        place.size = 0;
    bool is_in_place = line && last ? line == function->line && last == function->column
                                    : !(line | last) || (line | last) == function->line;
    return is_in_place ? fit_path(place, profile_text(profile, function->file)) : FITS_NOT;
}
