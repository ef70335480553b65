#include "render/picture.h"

#include "base/escape.h"
#include "base/number.h"
#include "base/short_name.h"
#include "base/utf8.h"

#include <math.h>

#define LONGEST_TITLE_COLUMNS 2000
#define SMALLEST_LABEL 5
#define MOST_HEADING_LINES 3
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

static void add_title(struct picture *picture, const struct box *box, struct text name,
                      struct text pairs)
{
    struct buffer *out = picture->out;
    struct text given = attributes_value(pairs, "title");
    struct text shown =
        name.size > LONGEST_TITLE_COLUMNS ? utf8_head(name, LONGEST_TITLE_COLUMNS) : name;
    buffer_set(&picture->words, shown);
    buffer_add_string(&picture->words, shown.size < name.size ? "… (" : " (");
    scene_describe(picture->scene, &picture->words, box);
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
        if (!text_equal(own_name, shown)) {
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
    double row_height = scene->row_height;
    double x = SCENE_MARGIN + box->start * picture->graph_width;
    double y =
        picture->graph_top +
        row_height * (options->inverted ? block->depth : scene->placement.depth - block->depth);
    double width = box->width * picture->graph_width;
    uint32_t color = scene_color(scene, box);

    const char *tag = attributes_open_tag(out, pairs);
    add_title(picture, box, name, pairs);
    add_rect(out, x, y, fmax(width - fmin(width / 4, 0.8), 0.1), fmax(row_height - 1, 1), color);
    double columns = (width - LABEL_PADDING) / (scene->label_size * options->font_width);
    if (columns >= 4 && scene->label_size >= SMALLEST_LABEL) {
        open_text(out, x + LABEL_PADDING, y + (row_height - 1) / 2 + scene->label_size * 0.35);
        buffer_add_string(out, color_is_dark(color) ? " fill=\"#fff\">" : ">");
        picture->words.size = 0;
        short_name_fit(&picture->words, name, (size_t)fmin(columns, 1e6));
        escape_xml(out, buffer_text(&picture->words));
        buffer_add_string(out, "</text>");
    }
    buffer_add_string(out, "</");
    buffer_add_string(out, tag);
    buffer_add_string(out, ">\n");
}

/* Takes as much of a heading as fits a line, up to a blank if there is one. */
static struct text take_heading_line(const struct scene *scene, struct text *rest, double size)
{
    const struct render_options *options = scene->options;
    double columns = (double)(options->width - 2 * SCENE_MARGIN) / (size * options->font_width);
    struct text line = utf8_head(*rest, (size_t)fmax(fmin(columns, 1e6), 2));
    if (line.size < rest->size && text_find_last(line, " ") > 0)
        line = text_head(line, text_find_last(line, " "));
    *rest = text_trim_start(text_after(*rest, line.size));
    return line;
}

/* Draws it below `y`, unless there is no picture. Returns where it ends. */
static double add_heading(const struct scene *scene, struct picture *picture, double y,
                          struct text text, bool is_title)
{
    double size = scene->options->font_size + (is_title ? 5 : 0);
    for (size_t lines = 1; text.size && lines <= MOST_HEADING_LINES; lines++) {
        struct text line = take_heading_line(scene, &text, size);
        y += size * (is_title ? 1.2 : 1.5);
        if (!picture)
            continue;
        open_text(picture->out, SCENE_MARGIN, y);
        add_number(picture->out, "font-size", size);
        buffer_printf(picture->out, " fill=\"%s\"%s>",
                      is_title ? picture->ink.strong : picture->ink.faint,
                      is_title ? " font-weight=\"600\"" : "");
        escape_xml(picture->out, line);
        buffer_add_string(picture->out,
                          text.size && lines == MOST_HEADING_LINES ? "…</text>\n" : "</text>\n");
    }
    return y;
}

/* Only those with samples: a reader may also have met a thread under an earlier name. */
static size_t count_threads(const struct profile *profile)
{
    size_t count = 0;
    bool *is_counted = memory_new(profile->threads.count, sizeof *is_counted);
    for (size_t i = 0; i < profile->cells.count; i++) {
        count += !is_counted[profile->cells.at[i].thread];
        is_counted[profile->cells.at[i].thread] = true;
    }
    free(is_counted);
    return count;
}

static void summarize(const struct scene *scene, struct buffer *words)
{
    const struct profile *profile = scene->profile;
    const struct metric *metric = &profile->metrics.at[profile->metric];
    const struct box *root = &scene->placement.boxes.at[0];
    if (profile->baseline != NO_ID)
        scene_describe(scene, words, root);
    else
        scene_add_amount(scene, words, root->total, true);
    if (profile->baseline == NO_ID && metric->unit > UNIT_COUNT &&
        !text_is(profile_text(profile, metric->name), "time"))
        buffer_printf(words, " %s", profile_text(profile, metric->name).at);
    size_t threads = count_threads(profile);
    if (threads > 1)
        buffer_printf(words, " · %zu threads", threads);
    for (size_t i = 0; i < profile->facts.count; i++)
        if (text_is(profile_text(profile, profile->facts.at[i].key), "paths"))
            buffer_printf(words, " · paths are %s",
                          profile_text(profile, profile->facts.at[i].value).at);
    if (scene->placement.is_cut)
        buffer_printf(words, " · cut off at %u levels", (unsigned)scene->placement.depth);
}

static double swatch_width(const struct render_options *options, const struct swatch *swatch)
{
    return options->font_size * (2.25 + options->font_width * (double)strlen(swatch->label));
}

/* At the right of the title if there is room, or else on lines below `y`. Returns where all ends.
 */
static double add_legend(const struct scene *scene, struct picture *picture, double y)
{
    const struct swatch waiting[] = {{"running", color_of_waiting(0)},
                                     {"both", color_of_waiting(0.5)},
                                     {"waiting", color_of_waiting(1)}};
    const struct swatch *swatches = scene_shows_waiting(scene) ? waiting : scene->palette.legend.at;
    size_t count = scene_shows_waiting(scene) ? COUNT_OF(waiting) : scene->palette.legend.count;
    const struct render_options *options = scene->options;
    double size = options->font_size;
    double end = (double)options->width - SCENE_MARGIN + size; /* each swatch ends in a gap */
    double x = end;
    for (size_t i = 0; i < count; i++)
        x -= swatch_width(options, &swatches[i]);
    bool is_beside = x > 2 * SCENE_MARGIN + (size + 5) * options->font_width *
                                                (double)utf8_width(text_of(scene->title));
    double baseline = is_beside ? SCENE_MARGIN + size * 1.4 : y;
    for (size_t i = 0; i < count; i++) {
        if (!is_beside && (!i || x + swatch_width(options, &swatches[i]) > end)) {
            x = SCENE_MARGIN;
            baseline += size * 1.5;
        }
        if (picture) {
            add_rect(picture->out, x, baseline - size * 0.8, size * 0.9, size * 0.9,
                     swatches[i].color);
            open_text(picture->out, x + size * 1.25, baseline);
            buffer_printf(picture->out, " fill=\"%s\">%s</text>", picture->ink.faint,
                          swatches[i].label);
        }
        x += swatch_width(options, &swatches[i]);
    }
    return count ? fmax(baseline, y) : y;
}

/* All that stands above the graph. With no picture it only measures. Returns the graph's top. */
static double add_header(const struct scene *scene, struct picture *picture)
{
    struct buffer summary = {0};
    summarize(scene, &summary);
    double y = add_heading(scene, picture, SCENE_MARGIN - 3, text_of(scene->title), true);
    y = add_heading(scene, picture, y, text_of(scene->options->subtitle), false);
    y = add_heading(scene, picture, y, buffer_text(&summary), false);
    buffer_release(&summary);
    return ceil(add_legend(scene, picture, y) + scene->options->font_size * 1.2);
}

void picture_open_document(struct buffer *out, const struct scene *scene)
{
    const struct render_options *options = scene->options;
    double width = (double)options->width;
    double height =
        add_header(scene, NULL) + scene->row_height * (scene->placement.depth + 1) + SCENE_MARGIN;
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
    struct picture picture = {
        .out = out,
        .scene = scene,
        .options = options,
        .metric = &scene->profile->metrics.at[scene->profile->metric],
        .ink = color_is_dark(scene->palette.background_top) ? (struct ink){"#f2f3f5", "#b4b8c2"}
                                                            : (struct ink){"#1c1e24", "#5f6572"},
        .graph_width = (double)options->width - 2 * SCENE_MARGIN,
    };
    open_picture(&picture);
    picture.graph_top = add_header(scene, &picture);
    buffer_add_string(out, "\n<g id=\"frames\"");
    if (scene->label_size != options->font_size)
        add_number(out, "font-size", scene->label_size);
    buffer_add_string(out, ">\n");
    for (size_t i = 0; i < scene->placement.boxes.count; i++)
        add_frame(&picture, &scene->placement.boxes.at[i]);
    buffer_add_string(out, "</g>\n</g>\n");
    buffer_release(&picture.words);
}
