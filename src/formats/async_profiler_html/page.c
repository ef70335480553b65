#include "formats/async_profiler_html/page.h"

#include "base/number.h"
#include "parse/position.h"
#include "shapes/java/names.h"

static int add_metric(struct page *page)
{
    static const char *const names[] = {[UNIT_NONE] = "weight",
                                        [UNIT_COUNT] = "count",
                                        [UNIT_NANOSECONDS] = "time",
                                        [UNIT_BYTES] = "bytes"};
    struct reader *reader = page->outline.reader;
    struct text word = buffer_text(&page->unit_word);
    const char *option = reader->options->unit;
    uint32_t metric;
    page->unit = (struct scaled_unit){UNIT_NONE, 1};
    if (!word.size && !option) {
        metric = profile_samples_metric(reader->profile, TEXT("samples"));
    } else {
        if (!unit_parse(word, &page->unit) || !word.size)
            page->unit = (struct scaled_unit){UNIT_NONE, 1};
        if (page->unit.base == UNIT_NONE && option && !unit_parse(text_of(option), &page->unit))
            return reader_fail(reader, "--unit %s is not known; try ns or bytes", option);
        metric = profile_metric(reader->profile, text_of(names[page->unit.base]), page->unit.base);
        profile_mark_sampled(reader->profile, metric, NO_ID);
    }
    outline_add_column(&page->outline, metric, OUTLINE_INCLUSIVE);
    return 0;
}

/*
 * "java/util/HashMap.get", perhaps with a signature or a line. The class that ends the stack of an
 * allocation or a lock, such as "java.lang.String", has a Java kind too.
 */
static bool parse_method(struct java_place *place, struct text name)
{
    if (place->kind == FRAME_NATIVE || place->kind == FRAME_KERNEL || text_contains(name, "::") ||
        text_first(name) == '/' || text_first(name) == '[')
        return false;
    position_take_line(&name, &place->line);
    java_split_method(place, text_take_until(&name, '('));
    struct text outermost = text_head(place->owner, text_find_byte(place->owner, '$'));
    size_t dot = text_find_last(outermost, ".");
    char initial = text_first(text_after(outermost, dot == NOT_FOUND ? 0 : dot + 1));
    return place->method.size &&
           (text_contains(place->owner, "/") || (initial >= 'A' && initial <= 'Z'));
}

static uint32_t frame_of(struct page *page, const struct page_row *row)
{
    struct profile *profile = page->outline.reader->profile;
    uint32_t *frame =
        map_at(&page->frames, pair_key(pool_intern(&page->names, row->name), row->kind));
    struct java_place place = {.kind = row->kind};
    if (*frame == NO_ID && parse_method(&place, row->name))
        *frame = java_frame(profile, &place);
    else if (*frame == NO_ID)
        *frame =
            profile_frame(profile, &(struct frame_texts){.name = row->name, .kind = row->kind});
    return *frame;
}

/* "[main tid=4101]" */
static bool parse_thread(struct profile *profile, struct text name, uint32_t *thread)
{
    int64_t tid;
    if (!text_drop_prefix(&name, "[") || !text_drop_suffix(&name, "]"))
        return false;
    struct text id = text_take_last_word(&name);
    if (!text_drop_prefix(&id, "tid=") || !number_parse_integer(id, &tid))
        return false;
    *thread = profile_thread(profile, UNKNOWN_PID, tid, text_trim(name), TEXT(""));
    return true;
}

int page_add_row(struct page *page, const struct page_row *row)
{
    struct reader *reader = page->outline.reader;
    if (!page->outline.column_count && add_metric(page) != 0)
        return -1;
    struct outline_row added = {.depth = row->depth, .frame = NO_ID};
    if (!text_all(row->total, is_digit) ||
        !unit_parse_amount(row->total, page->unit, &added.weights[0]))
        return reader_fail(reader, "a frame's width is '%.*s', which is too large or no number",
                           TEXT_ARGS(row->total));
    if (row->depth && !parse_thread(reader->profile, row->name, &added.thread))
        added.frame = frame_of(page, row);
    return outline_add(&page->outline, added);
}

void page_release(struct page *page)
{
    outline_release(&page->outline);
    buffer_release(&page->unit_word);
    pool_release(&page->names);
    map_release(&page->frames);
}
