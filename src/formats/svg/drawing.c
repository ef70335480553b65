/*
 * flamegraph.pl, inferno and `prof svg --static` all draw a frame so:
 *
 *     <g><title>main (1,234 samples, 56.78%)</title><rect x="10.0" y="85" width="670.0" .../></g>
 *
 * A frame's caller is the one in the next row towards the root that spans its middle.
 */
#include "formats/svg/drawing.h"

#include "base/number.h"

static int64_t measure(struct text text)
{
    int64_t value = 0;
    text_drop_suffix(&text, "%");
    return number_parse_decimal(text, 6, &value) && value < INT64_MAX / 4 && value > 0 ? value : 0;
}

/* inferno adds fg:x and fg:w, in exact samples. Its x comes first, and is a rounded percentage. */
static void add_rect(struct drawing *drawing, const struct xml_element *rect)
{
    struct drawn_frame frame = drawing->next;
    for (size_t i = 0; i < rect->attribute_count; i++) {
        const struct xml_attribute *attribute = &rect->attributes[i];
        if (text_is(attribute->name, "x"))
            frame.x = measure(attribute->value);
        else if (text_is(attribute->name, "y"))
            frame.y = measure(attribute->value);
        else if (text_is(attribute->name, "width"))
            frame.width = measure(attribute->value);
    }
    struct text samples = xml_attribute(rect, "w");
    if (samples.size) {
        int64_t count = 0;
        for (size_t i = 0; i < rect->attribute_count; i++)
            if (text_is(rect->attributes[i].name, "x") &&
                number_parse_integer(rect->attributes[i].value, &count))
                frame.x = MIN(MAX(count, 0), INT64_MAX / 8) * 2;
        if (number_parse_integer(samples, &count))
            frame.width = MIN(MAX(count, 0), INT64_MAX / 8) * 2;
    }
    ARRAY_PUSH(drawing->frames, frame);
    drawing->title_depth = 0;
}

static void read_title(struct drawing *drawing, struct profile *profile, struct text title)
{
    struct text name =
        text_head(title, text_last(title) == ')' ? text_find_last(title, " (") : title.size);
    struct text rest = text_after(title, name.size + 2);
    struct buffer digits = {0};
    for (struct text number = text_take_word(&rest); number.size;)
        buffer_add(&digits, text_take_until(&number, ','));
    if (number_decimals(buffer_text(&digits)) < 0)
        name = title;
    else if (!drawing->next.weight)
        drawing->next.weight = pool_intern(&drawing->weights, buffer_text(&digits));
    buffer_release(&digits);
    drawing->next.name = drawing->own_name ? drawing->own_name : profile_string(profile, name);
}

void drawing_open_element(struct drawing *drawing, struct profile *profile,
                          const struct xml_element *element)
{
    struct scaled_unit unit;
    if (unit_parse(xml_attribute(element, "data-unit"), &unit))
        drawing->unit = unit.base;
    if (text_is(element->name, "title")) {
        drawing->next.weight =
            pool_intern(&drawing->weights, xml_attribute(element, "data-weight"));
        drawing->own_name = profile_string(profile, xml_attribute(element, "data-name"));
    }
    /* Early versions of flamegraph.pl have no titles, and pass the same words to a script. */
    bool is_rect = text_is(element->name, "rect");
    struct text call = xml_attribute(element, "onmouseover");
    if (text_drop_prefix(&call, "s('") && text_drop_suffix(&call, "')")) {
        drawing->next.weight = 0;
        read_title(drawing, profile, call);
        drawing->title_depth = element->depth + !is_rect;
    }
    if (is_rect && element->depth == drawing->title_depth)
        add_rect(drawing, element);
}

void drawing_close_element(struct drawing *drawing, struct profile *profile,
                           const struct xml_element *element)
{
    enum {
        DOCUMENT_TITLE_DEPTH = 2
    };
    if (element->depth < drawing->title_depth)
        drawing->title_depth = 0;
    if (text_is(element->name, "title") && element->depth > DOCUMENT_TITLE_DEPTH) {
        read_title(drawing, profile, element->text);
        drawing->title_depth = element->depth;
    }
}

static int by_row_and_place(const void *left, const void *right, void *root_is_on_top)
{
    const struct drawn_frame *a = left;
    const struct drawn_frame *b = right;
    int order = *(bool *)root_is_on_top ? COMPARE(a->y, b->y) : COMPARE(b->y, a->y);
    return order ? order : COMPARE(a->x, b->x);
}

/* Sorts the frames from the root's row outwards. False if neither end has a lone frame "all". */
static bool sort_from_root(struct drawing *drawing, const struct profile *profile)
{
    for (int on_top = 0; on_top < 2 && drawing->frames.count > 1; on_top++) {
        ARRAY_SORT(drawing->frames, by_row_and_place, &(bool){on_top});
        const struct drawn_frame *first = drawing->frames.at;
        if (text_is_any(profile_text(profile, first->name),
                        (const char *const[]){"all", "all samples", NULL}) &&
            first[1].y != first->y)
            return true;
    }
    return false;
}

static void weigh_frames(struct drawing *drawing, struct profile *profile)
{
    for (uint32_t i = 1; i < pool_size(&drawing->weights); i++)
        profile_refine_metric(profile, profile->metric,
                              number_decimals(pool_text(&drawing->weights, i)));
    const struct drawn_frame *root = drawing->frames.at;
    for (size_t i = 0; i < drawing->frames.count; i++) {
        struct drawn_frame *frame = &drawing->frames.at[i];
        /* --nameattr can replace a title, which leaves the width to go by. */
        if (!number_parse_decimal(pool_text(&drawing->weights, frame->weight),
                                  profile->metrics.at[profile->metric].decimals, &frame->total) &&
            frame->width < root->width)
            frame->total =
                (int64_t)((double)root->total * (double)frame->width / (double)root->width);
        frame->self = frame->total;
    }
}

/* Gives each frame its node, and takes its weight off its caller's self. */
static void link_frames(struct drawing *drawing, struct reader *reader)
{
    struct profile *profile = reader->profile;
    struct drawn_frame *frames = drawing->frames.at;
    size_t caller = 0;
    size_t row = 0;
    for (size_t i = 1; i < drawing->frames.count; i++) {
        if (frames[i].y != frames[i - 1].y) {
            caller = row;
            row = i;
        }
        while (caller + 1 < row && frames[caller + 1].x <= frames[i].x + frames[i].width / 2)
            caller++;
        uint32_t frame = profile_plain_frame(profile, frames[i].name, 0);
        frames[i].node = profile_child(profile, frames[caller].node, frame);
        frames[caller].self = number_subtract_clamped(frames[caller].self, frames[i].total);
    }
}

int drawing_add_stacks(struct drawing *drawing, struct reader *reader)
{
    struct profile *profile = reader->profile;
    if (!sort_from_root(drawing, profile))
        return reader_fail(reader, "not a profile: this SVG is no flame graph that prof knows");
    profile->metric = profile_metric(profile, TEXT("weight"), drawing->unit);
    profile->is_order_lost = true;
    weigh_frames(drawing, profile);
    link_frames(drawing, reader);
    for (size_t i = 0; i < drawing->frames.count; i++) {
        const struct drawn_frame *frame = &drawing->frames.at[i];
        /* Titles are rounded, so callees may add up to a little more than their caller. */
        if (frame->self > 0)
            profile_add(profile, profile_cell(profile, frame->node, NO_THREAD), profile->metric,
                        frame->self, NO_TIME);
    }
    reader_warn(reader, "this is only a picture: frames too narrow to draw count as their callers");
    return 0;
}

void drawing_release(struct drawing *drawing)
{
    ARRAY_RELEASE(drawing->frames);
    pool_release(&drawing->weights);
}
