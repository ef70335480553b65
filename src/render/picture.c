/* The layer that needs no script and no style sheet. */
#include "base/escape.h"
#include "base/number.h"
#include "base/utf8.h"
#include "render/label.h"
#include "render/scene.h"

#include <math.h>

#define ROOT_COLOR 0xd9dbe1U
#define LABEL_PADDING 4

struct ink {
    const char *strong, *faint;
};

struct picture {
    struct buffer *out;
    struct scene *scene;
    const struct render_options *options;
    const struct metric *metric;
    struct ink ink;
    double graph_top, graph_width;
    struct buffer words;
};

static void add_number(struct buffer *out, const char *attribute, double value)
{
    buffer_add_byte(out, ' ');
    buffer_add_string(out, attribute);
    buffer_add_string(out, "=\"");
    number_format(out, llround(value * 10), 1);
    buffer_add_byte(out, '"');
}

static void add_color(struct buffer *out, const char *attribute, uint32_t color)
{
    buffer_add_byte(out, ' ');
    buffer_add_string(out, attribute);
    buffer_add_string(out, "=\"#");
    for (int shift = 20; shift >= 0; shift -= 4)
        buffer_add_byte(out, "0123456789abcdef"[color >> shift & 0xf]);
    buffer_add_byte(out, '"');
}

static void add_rect(struct buffer *out, double x, double y, double width, double height,
                     uint32_t color)
{
    buffer_add_string(out, "<rect");
    add_number(out, "x", x);
    add_number(out, "y", y);
    add_number(out, "width", width);
    add_number(out, "height", height);
    add_color(out, "fill", color);
    buffer_add_string(out, width > 6 ? " rx=\"2\"/>" : "/>");
}

/* Leaves the start tag open. */
static void open_text(struct buffer *out, double x, double y)
{
    buffer_add_string(out, "<text");
    add_number(out, "x", x);
    add_number(out, "y", y);
}

static void add_amount(struct picture *picture, int64_t weight, bool with_name)
{
    const struct render_options *options = picture->options;
    const struct metric *metric = picture->metric;
    if (options->factor != 1)
        weight = llround(fmax(fmin((double)weight * options->factor, 9e18), -9e18));
    unit_format(&picture->words, options->count_name ? UNIT_NONE : metric->unit, weight,
                metric->decimals);
    if (with_name && options->count_name)
        buffer_printf(&picture->words, " %s", options->count_name);
    else if (with_name && metric->unit == UNIT_COUNT && picture->scene->profile->baseline == NO_ID)
        buffer_printf(&picture->words, " %s",
                      profile_text(picture->scene->profile, metric->name).at);
}

/* "1.20 s, 12.50%", or in a diff "1.00 s → 1.20 s, +20.00%". */
static void describe(struct picture *picture, const struct box *box)
{
    struct buffer *words = &picture->words;
    if (picture->scene->profile->baseline == NO_ID) {
        add_amount(picture, box->total, true);
        buffer_add_string(words, ", ");
        int64_t hundredths = llround(10000 * (double)box->total / picture->scene->placement.whole);
        buffer_printf(words, "%s%d.%02d%%", hundredths < 0 ? "-" : "",
                      (int)(llabs(hundredths) / 100), (int)(llabs(hundredths) % 100));
        return;
    }
    add_amount(picture, box->old_total, false);
    buffer_add_string(words, " → ");
    add_amount(picture, box->total, true);
    if (!box->old_total || !box->total)
        buffer_add_string(words, box->total ? ", new" : ", gone");
    else
        buffer_printf(words, ", %+.2f%%",
                      100 * ((double)box->total - (double)box->old_total) /
                          fabs((double)box->old_total));
}

static uint32_t color_of(const struct picture *picture, const struct box *box)
{
    const struct scene *scene = picture->scene;
    if (scene->profile->baseline != NO_ID)
        return color_of_change((double)box->old_total, (double)box->total,
                               picture->options->negate);
    if (!box->block)
        return ROOT_COLOR;
    return scene->palette.colors[scene->ranking.rank[scene->tree.blocks.at[box->block].frame]];
}

static void add_title(struct picture *picture, const struct box *box, struct text name,
                      struct text pairs)
{
    struct buffer *out = picture->out;
    struct text given = attributes_value(pairs, "title");
    buffer_set(&picture->words, name);
    buffer_add_string(&picture->words, " (");
    describe(picture, box);
    buffer_add_byte(&picture->words, ')');
    buffer_add_string(out, "<title");
    if (picture->options->is_static) { /* which is then the only place for the exact weight */
        buffer_add_string(out, " data-weight=\"");
        number_format(out, box->total, picture->metric->decimals);
        buffer_add_byte(out, '"');
    }
    if (picture->options->is_static && box->block) {
        uint32_t frame = picture->scene->tree.blocks.at[box->block].frame;
        struct text own_name = profile_frame_name(picture->scene->profile, frame);
        if (!text_equal(own_name, name)) {
            buffer_add_string(out, " data-name=\"");
            escape_xml(out, own_name);
            buffer_add_byte(out, '"');
        }
    }
    buffer_add_byte(out, '>');
    escape_xml(out, given.size ? given : buffer_text(&picture->words));
    buffer_add_string(out, "</title>");
}

static void add_frame(struct picture *picture, const struct box *box)
{
    struct scene *scene = picture->scene;
    const struct render_options *options = picture->options;
    struct buffer *out = picture->out;
    const struct block *block = &scene->tree.blocks.at[box->block];
    struct text full_name =
        box->block ? profile_frame_name(scene->profile, block->frame) : TEXT("all");
    struct text name = box->block
                           ? frame_bare_name(scene->captions.at[scene->ranking.rank[block->frame]])
                           : full_name;
    struct text pairs = attributes_of(&scene->attributes, full_name);
    double row_height = (double)options->frame_height;
    double x = SCENE_MARGIN + box->start * picture->graph_width;
    double y =
        picture->graph_top +
        row_height * (options->inverted ? block->depth : scene->placement.depth - block->depth);
    double width = box->width * picture->graph_width;
    uint32_t color = color_of(picture, box);

    const char *tag = attributes_open_tag(out, pairs);
    add_title(picture, box, name, pairs);
    add_rect(out, x, y, fmax(width - fmin(width / 4, 0.8), 0.1), fmax(row_height - 1, 1), color);
    double columns = (width - LABEL_PADDING) / (options->font_size * options->font_width);
    if (columns >= 4 && row_height >= options->font_size * 0.8) {
        open_text(out, x + LABEL_PADDING, y + (row_height - 1) / 2 + options->font_size * 0.35);
        buffer_add_string(out, color_is_dark(color) ? " fill=\"#fff\">" : ">");
        label_add(out, name, (size_t)fmin(columns, 1e6));
        buffer_add_string(out, "</text>");
    }
    buffer_add_string(out, "</");
    buffer_add_string(out, tag);
    buffer_add_string(out, ">\n");
}

static void add_line(struct picture *picture, double y, double size, bool is_strong,
                     struct text text)
{
    struct buffer *out = picture->out;
    open_text(out, SCENE_MARGIN, y);
    add_number(out, "font-size", size);
    buffer_printf(out, " fill=\"%s\"%s>", is_strong ? picture->ink.strong : picture->ink.faint,
                  is_strong ? " font-weight=\"600\"" : "");
    escape_xml(out, text);
    buffer_add_string(out, "</text>\n");
}

static struct text summarize(struct picture *picture)
{
    const struct profile *profile = picture->scene->profile;
    const struct box *root = &picture->scene->placement.boxes.at[0];
    struct buffer *words = &picture->words;
    words->size = 0;
    if (profile->baseline != NO_ID)
        describe(picture, root);
    else
        add_amount(picture, root->total, true);
    if (profile->baseline == NO_ID && picture->metric->unit > UNIT_COUNT &&
        !text_is(profile_text(profile, picture->metric->name), "time"))
        buffer_printf(words, " %s", profile_text(profile, picture->metric->name).at);
    if (profile->threads.count > 2)
        buffer_printf(words, " · %zu threads", profile->threads.count - 1);
    for (size_t i = 0; i < profile->facts.count; i++)
        if (text_is(profile_text(profile, profile->facts.at[i].key), "paths"))
            buffer_printf(words, " · paths are %s",
                          profile_text(profile, profile->facts.at[i].value).at);
    return buffer_text(words);
}

/* From the right edge, on the title's line if there is room, or else not at all. */
static void add_legend(struct picture *picture, double y)
{
    const struct palette *palette = &picture->scene->palette;
    double size = picture->options->font_size;
    double x = SCENE_MARGIN + picture->graph_width;
    double title_end = size * (double)utf8_width(text_of(picture->scene->title));
    if (x - size * 7 * (double)palette->legend.count < title_end)
        return;
    for (size_t i = palette->legend.count; i-- > 0;) {
        const struct swatch *swatch = &palette->legend.at[i];
        x -= size * picture->options->font_width * (double)strlen(swatch->label);
        open_text(picture->out, x, y);
        buffer_printf(picture->out, " fill=\"%s\">%s</text>", picture->ink.faint, swatch->label);
        add_rect(picture->out, x - size * 1.25, y - size * 0.8, size * 0.9, size * 0.9,
                 swatch->color);
        x -= size * 2.25;
    }
}

static double title_baseline(const struct render_options *options)
{
    return SCENE_MARGIN + options->font_size * 1.4;
}

static double summary_baseline(const struct render_options *options)
{
    return title_baseline(options) + options->font_size * (options->subtitle ? 3 : 1.6);
}

static double graph_top(const struct render_options *options)
{
    return ceil(summary_baseline(options) + options->font_size * 1.2);
}

void picture_open_document(struct buffer *out, const struct scene *scene)
{
    const struct render_options *options = scene->options;
    double width = (double)options->width;
    double height = graph_top(options) +
                    (double)options->frame_height * (scene->placement.depth + 1) + SCENE_MARGIN;
    buffer_printf(out,
                  "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%.0f\" height=\"%.0f\" "
                  "viewBox=\"0 0 %.0f %.0f\">\n<title>",
                  width, height, width, height);
    escape_xml(out, text_of(scene->title));
    buffer_add_string(out, "</title>\n");
}

static void open_picture(struct picture *picture)
{
    struct buffer *out = picture->out;
    const struct scene *scene = picture->scene;
    buffer_printf(out, "<g id=\"picture\" data-unit=\"%s\" fill=\"#1c1e24\" font-family=\"",
                  unit_name(picture->metric->unit));
    escape_xml(out, text_of(scene->font_family));
    buffer_add_byte(out, '"');
    add_number(out, "font-size", picture->options->font_size);
    buffer_add_string(out, ">\n");
    if (scene->palette.background_top == scene->palette.background_bottom) {
        buffer_add_string(out, "<rect width=\"100%\" height=\"100%\"");
        add_color(out, "fill", scene->palette.background_top);
        buffer_add_string(out, "/>\n");
        return;
    }
    buffer_printf(
        out,
        "<linearGradient id=\"background\" x2=\"0\" y2=\"1\">"
        "<stop offset=\"5%%\" stop-color=\"#%06x\"/><stop offset=\"95%%\" stop-color=\"#%06x\"/>"
        "</linearGradient>\n<rect width=\"100%%\" height=\"100%%\" fill=\"url(#background)\"/>\n",
        scene->palette.background_top, scene->palette.background_bottom);
}

void picture_write(struct buffer *out, struct scene *scene)
{
    const struct render_options *options = scene->options;
    double size = options->font_size;
    double title_y = title_baseline(options);
    struct picture picture = {
        .out = out,
        .scene = scene,
        .options = options,
        .metric = &scene->profile->metrics.at[scene->profile->metric],
        .ink = color_is_dark(scene->palette.background_top) ? (struct ink){"#f2f3f5", "#b4b8c2"}
                                                            : (struct ink){"#1c1e24", "#5f6572"},
        .graph_top = graph_top(options),
        .graph_width = (double)options->width - 2 * SCENE_MARGIN,
    };
    open_picture(&picture);
    add_line(&picture, title_y, size + 5, true, text_of(scene->title));
    if (options->subtitle)
        add_line(&picture, title_y + size * 1.6, size, false, text_of(options->subtitle));
    add_line(&picture, summary_baseline(options), size, false, summarize(&picture));
    add_legend(&picture, title_y);
    buffer_add_string(out, "\n<g id=\"frames\">\n");
    for (size_t i = 0; i < scene->placement.boxes.count; i++)
        add_frame(&picture, &scene->placement.boxes.at[i]);
    buffer_add_string(out, "</g>\n</g>\n");
    buffer_release(&picture.words);
}
