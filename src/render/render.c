#include "render/render.h"

#include "base/escape.h"
#include "base/number.h"
#include "base/utf8.h"
#include "base/worker.h"
#include "render/picture.h"
#include "render/typical.h"
#include "render/viewer.h"

#include <iconv.h>
#include <math.h>
#include <strings.h>

#define DEFAULT_FONT "'Segoe UI', 'Helvetica Neue', Arial, sans-serif"
#define LARGEST_SIZE 1000000

/* Programs that turn SVG into pixels refuse more than 32,767 of them on a side. */
#define TALLEST_GRAPH 32000

/* As a share of the width; negative if the option is malformed. */
static double least_width(const struct render_options *options)
{
    struct text text = options->min_width ? text_of(options->min_width) : TEXT("1");
    bool is_share = text_drop_suffix(&text, "%");
    if (number_decimals(text) < 0)
        return -1;
    return strtod(text.at, NULL) / (is_share ? 100 : (double)(options->width - 2 * SCENE_MARGIN));
}

static bool is_encoding_character(char c)
{
    return is_word_character(c) || c == '-' || c == '.';
}

static bool extends_ascii(const char *encoding)
{
    char sample[] = "<?xml/>";
    char converted[32] = "";
    char *from = sample;
    char *into = converted;
    iconv_t converter = iconv_open(encoding, "ASCII");
    if ((intptr_t)converter == -1)
        return false;
    iconv(converter, &from, &(size_t){strlen(sample)}, &into, &(size_t){sizeof converted - 1});
    iconv_close(converter);
    return strcmp(sample, converted) == 0 && text_all(text_of(encoding), is_encoding_character);
}

int render_check_options(const struct render_options *options, struct error *error)
{
    if (options->width <= 4 * SCENE_MARGIN || options->width > LARGEST_SIZE)
        return error_set(error, "--width takes %d to %d pixels", 4 * SCENE_MARGIN + 1,
                         LARGEST_SIZE);
    if (options->frame_height > LARGEST_SIZE || options->font_size > LARGEST_SIZE ||
        options->font_size <= 0 || options->font_width <= 0 || options->font_width > 100)
        return error_set(error, "--height, --fontsize or --fontwidth is out of range");
    if (least_width(options) < 0)
        return error_set(error, "--minwidth takes pixels or a percentage, not '%s'",
                         options->min_width);
    if (options->source_url && !attributes_is_safe_link(text_of(options->source_url)))
        return error_set(error, "--source-url takes an address that cannot run script, not '%s'",
                         options->source_url);
    if (options->encoding && !extends_ascii(options->encoding))
        return error_set(error, "--encoding takes UTF-8 or another extension of ASCII, not '%s'",
                         options->encoding);
    return 0;
}

static const char *choose_title(const struct profile *profile, const struct render_options *options)
{
    if (options->title)
        return options->title;
    if (profile->baseline != NO_ID)
        return "Differential Flame Graph";
    return options->flame_chart ? "Flame Chart"
           : options->inverted  ? "Icicle Graph"
                                : "Flame Graph";
}

/* The name is for numbers that lack a unit, or that --factor has put into another. */
static const char *choose_count_name(const struct rendering *rendering)
{
    const struct profile *profile = rendering->profile;
    const char *name = rendering->options->count_name;
    enum unit unit = profile->metrics.at[profile->metric].unit;
    if (!name || unit <= UNIT_COUNT || rendering->options->factor != 1)
        return name;
    struct scaled_unit named;
    if (unit_parse(text_of(name), &named) && named.base == unit && named.factor == 1)
        return name;
    warnings_add(rendering->warnings, false,
                 "--countname is ignored, as these weights are %s; --metric chooses others",
                 unit_name(unit));
    return NULL;
}

static void scene_choose_sizes(struct scene *scene)
{
    const struct render_options *options = scene->options;
    scene->row_height = options->frame_height ? (double)options->frame_height
                                              : fmax(18, ceil(1.5 * options->font_size));
    scene->label_size = fmin(options->font_size, scene->row_height - 1);
}

static int scene_init(struct scene *scene, const struct rendering *rendering,
                      struct ranking ranking)
{
    const struct profile *profile = rendering->profile;
    const struct render_options *options = rendering->options;
    *scene = (struct scene){
        .profile = profile,
        .options = options,
        .title = choose_title(profile, options),
        .view = options->view          ? options->view
                : options->flame_chart ? "time-order"
                                       : "flame",
        .font_family = options->font_family ? options->font_family : DEFAULT_FONT,
        .count_name = choose_count_name(rendering),
        .sources = rendering->sources,
        .ranking = ranking,
        .typical_frames = typical_frames(profile, &ranking),
    };
    scene_choose_sizes(scene);
    captions_init(&scene->captions, profile, &scene->ranking);
    tree_init_thinned(&scene->tree, profile, &scene->ranking, least_width(options));
    enum arrangement arrangement = options->flame_chart                     ? ARRANGE_BY_TIME
                                   : strcmp(scene->view, "left-heavy") == 0 ? ARRANGE_BY_WEIGHT
                                                                            : ARRANGE_BY_NAME;
    double whole =
        options->total * (double)number_power_of_ten(profile->metrics.at[profile->metric].decimals);
    placement_init(
        &scene->placement, profile, &scene->tree, arrangement,
        (struct placement_limits){whole, least_width(options),
                                  (uint32_t)fmax(TALLEST_GRAPH / scene->row_height - 1, 1),
                                  !options->min_width});
    if (scene->placement.is_cut && options->is_static)
        warnings_add(
            rendering->warnings, false,
            "the picture ends at %u levels, so that programs can draw it; --fold-recursion makes "
            "stacks shallower, and without --static the file keeps them whole",
            (unsigned)scene->placement.depth);
    if (whole > 0 && whole < scene->placement.whole)
        warnings_add(rendering->warnings, false,
                     "--total is less than the profile's total, and is ignored");
    if (options->attributes_path &&
        attributes_read(&scene->attributes, options->attributes_path, rendering->error) != 0)
        return -1;
    return palette_init(&scene->palette, profile, &scene->ranking, scene->typical_frames, options,
                        rendering->error);
}

static void scene_release(struct scene *scene)
{
    free(scene->typical_frames);
    captions_release(&scene->captions);
    tree_release(&scene->tree);
    placement_release(&scene->placement);
    palette_release(&scene->palette);
    attributes_release(&scene->attributes);
}

/* A comment cannot hold two hyphens in a row. */
static void add_notes(struct buffer *out, const char *notes)
{
    buffer_add_string(out, "<!-- NOTES: ");
    for (struct text rest = text_of(notes); rest.size;) {
        struct text piece = text_head(rest, text_find(rest, "--"));
        escape_xml(out, text_head(rest, piece.size + 1));
        buffer_add_byte(out, ' ');
        rest = text_after(rest, piece.size + 1);
    }
    buffer_add_string(out, "-->\n");
}

/* With character references for all else, the file is right in any encoding that extends ASCII. */
static void reduce_to_ascii(struct buffer *out)
{
    struct buffer ascii = {0};
    for (struct text rest = buffer_text(out); rest.size;) {
        uint32_t character = utf8_take(&rest);
        if (character < 0x80)
            buffer_add_byte(&ascii, (char)character);
        else
            buffer_printf(&ascii, "&#%u;", character);
    }
    buffer_release(out);
    *out = ascii;
}

/* The element that holds the whole profile. It is made beside the picture. */
struct stored_data {
    const struct rendering *rendering;
    struct ranking ranking;
    struct buffer element;
};

static void *encode_data(void *argument)
{
    struct stored_data *data = argument;
    const struct rendering *rendering = data->rendering;
    rendering->add_data(&data->element, rendering->profile, &data->ranking, rendering->jobs);
    return NULL;
}

int render_svg(struct buffer *out, const struct rendering *rendering)
{
    const struct render_options *options = rendering->options;
    const char *encoding = options->encoding ? options->encoding : "UTF-8";
    struct stored_data data = {rendering};
    struct worker encoder = {0};
    struct scene scene;
    ranking_init(&data.ranking, rendering->profile);
    if (!options->is_static)
        worker_start(&encoder, encode_data, &data, rendering->jobs > 1);
    int status = scene_init(&scene, rendering, data.ranking);
    if (status == 0) {
        buffer_printf(out, "<?xml version=\"1.0\" encoding=\"%s\"?>\n", encoding);
        if (options->notes)
            add_notes(out, options->notes);
        picture_open_document(out, &scene);
        if (!options->is_static)
            viewer_write(out, &scene, rendering->warnings);
        picture_write(out, &scene);
    }
    worker_wait(&encoder);
    if (status == 0) {
        buffer_add(out, buffer_text(&data.element));
        buffer_add_string(out, "</svg>\n");
        if (strcasecmp(encoding, "UTF-8") != 0)
            reduce_to_ascii(out);
    }
    buffer_release(&data.element);
    ranking_release(&data.ranking);
    scene_release(&scene);
    return status;
}
