/*
 * flamegraph.pl, inferno and `prof svg --static` all draw a frame so:
 *
 *     <g><title>main (1,234 samples, 56.78%)</title><rect x="10.0" y="85" width="670.0" .../></g>
 *
 * A frame's caller is the one in the next row towards the root that spans it. Coordinates are
 * rounded, in old pictures to whole pixels, so where several do, the weights decide. Those are
 * rounded too under --factor, so callees are trimmed to their caller, and the sum is the root's.
 */
#include "formats/svg/drawing.h"

#include "base/number.h"

#include <math.h>

/* Bounds the search among frames that all lie on one spot. */
#define MOST_CANDIDATES 256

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
    /* Early differential graphs have "(-2 sample weight, 11 samples, 3.59%)". */
    if (text_contains(rest, " sample weight, "))
        rest = text_after(rest, text_find(rest, " sample weight, ") + strlen(" sample weight, "));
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
    if (!order)
        order = COMPARE(a->x, b->x);
    return order ? order : COMPARE(a->width, b->width);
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
    }
}

static int64_t room_in(const struct drawn_frame *frame)
{
    return number_subtract_clamped(frame->total, frame->claimed);
}

/*
 * `last` is the last frame of its row that starts before the callee's middle. Looks at it and at
 * those before it that span the callee too. One that the callee would just fill is the best.
 */
static size_t choose_caller(struct reader *reader, const struct drawn_frame *frames, size_t last,
                            const struct drawn_frame *callee)
{
    size_t chosen = last;
    size_t fitting = 0;
    for (size_t i = last + 1;
         i-- > 0 && frames[i].y == frames[last].y && last - i < MOST_CANDIDATES;) {
        const struct drawn_frame *frame = &frames[i];
        if (i != last && frame->x + frame->width < callee->x + callee->width)
            break;
        if (room_in(frame) < callee->total)
            continue;
        if (!fitting++ || room_in(frame) <= room_in(&frames[chosen]))
            chosen = i;
    }
    if (fitting > 1 && callee->total)
        reader_warn(reader,
                    "the picture is too coarse to show what calls %.*s; its caller is a guess",
                    TEXT_ARGS(profile_text(reader->profile, callee->name)));
    return chosen;
}

/* Takes what callees claim beyond their caller's weight from each of them, in proportion. */
static void trim_row(struct drawn_frame *frames, size_t start, size_t end)
{
    for (size_t i = start; i < end; i++) {
        struct drawn_frame *caller = &frames[frames[i].caller];
        if (caller->claimed <= caller->total)
            continue;
        int64_t share = (int64_t)fmin(
            round((double)frames[i].total * (double)caller->total / (double)caller->claimed),
            0x1p62);
        int64_t least = caller->total - (caller->claimed - frames[i].total);
        share = MIN(MAX(share, least), MIN(frames[i].total, caller->total));
        /* What the caller has left is now all for the callees that are yet to come. */
        caller->claimed -= frames[i].total;
        caller->total -= share;
        frames[i].total = share;
    }
}

static void link_frames(struct drawing *drawing, struct reader *reader)
{
    struct profile *profile = reader->profile;
    struct drawn_frame *frames = drawing->frames.at;
    size_t count = drawing->frames.count;
    bool has_negative = false;
    for (size_t i = 0; i < count; i++)
        has_negative |= frames[i].total < 0;
    for (size_t above = 0, row = 1, i = 1; row < count; above = row, row = i) {
        for (size_t last = above; i < count && frames[i].y == frames[row].y; i++) {
            while (last + 1 < row && frames[last + 1].x <= frames[i].x + frames[i].width / 2)
                last++;
            frames[i].caller = choose_caller(reader, frames, last, &frames[i]);
            struct drawn_frame *caller = &frames[frames[i].caller];
            caller->claimed = number_add_clamped(caller->claimed, frames[i].total);
            frames[i].node = profile_child(profile, caller->node,
                                           profile_plain_frame(profile, frames[i].name, 0));
        }
        if (!has_negative)
            trim_row(frames, row, i);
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
        if (room_in(frame))
            profile_add(profile, profile_cell(profile, frame->node, NO_THREAD), profile->metric,
                        room_in(frame), NO_TIME);
    }
    reader_warn(reader, "this is only a picture: frames too narrow to draw count as their callers");
    return 0;
}

void drawing_release(struct drawing *drawing)
{
    ARRAY_RELEASE(drawing->frames);
    pool_release(&drawing->weights);
}
