#include "render/viewer.h"

#include "base/escape.h"
#include "base/object.h"
#include "render/excerpts.h"

/* embed.sh makes these from viewer/. */
extern const unsigned char viewer_script[], viewer_style[];

static void add_real(struct object *settings, const char *key, double value)
{
    buffer_printf(object_key(settings, text_of(key)), "%.15g", value);
}

/* Six hex digits a function, in the order of their names. */
static void add_colors(struct object *settings, const struct scene *scene)
{
    const struct palette *palette = &scene->palette;
    struct buffer *out = object_key(settings, TEXT("colors"));
    buffer_add_byte(out, '"');
    for (size_t rank = 0; rank < scene->ranking.count; rank++)
        buffer_printf(out, "%06x", palette->colors[rank]);
    buffer_add_byte(out, '"');

    buffer_add_byte(object_key(settings, TEXT("legend")), '[');
    for (size_t i = 0; i < palette->legend.count; i++)
        buffer_printf(out, "%s[\"%s\",%u]", i ? "," : "", palette->legend.at[i].label,
                      palette->legend.at[i].color);
    buffer_add_byte(out, ']');
    if (palette->has_background) {
        buffer_printf(object_key(settings, TEXT("background")), "\"linear-gradient(#%06x,#%06x)\"",
                      palette->background_top, palette->background_bottom);
        object_add_text(settings, "theme",
                        color_is_dark(palette->background_top) ? TEXT("dark") : TEXT("light"));
    }
}

/* [its first frame, its caption] for each function that has a namesake. */
static void add_namesakes(struct object *settings, const struct scene *scene)
{
    const struct ranking *ranking = &scene->ranking;
    struct buffer *out = object_key(settings, TEXT("namesakes"));
    size_t start = out->size;
    for (size_t rank = 0; rank < ranking->count; rank++) {
        uint32_t name = ranking_function(ranking, scene->profile, rank)->name;
        if ((!rank || ranking_function(ranking, scene->profile, rank - 1)->name != name) &&
            scene->captions.at[rank].size == profile_text(scene->profile, name).size)
            continue;
        buffer_printf(out, "%c[%u,", out->size == start ? '[' : ',',
                      (unsigned)ranking->detail[ranking->frame[rank]]);
        escape_json(out, scene->captions.at[rank]);
        buffer_add_byte(out, ']');
    }
    buffer_add_string(out, out->size == start ? "[]" : "]");
}

/* The frames that stand for their functions, in the place of the first. */
static void add_typical_frames(struct object *settings, const struct scene *scene)
{
    const struct ranking *ranking = &scene->ranking;
    struct buffer *out = object_key(settings, TEXT("typicalFrames"));
    buffer_add_byte(out, '[');
    size_t start = out->size;
    for (size_t rank = 0; rank < ranking->count; rank++)
        if (scene->typical_frames[rank] != ranking->frame[rank])
            buffer_printf(out, "%s%u", out->size == start ? "" : ",",
                          (unsigned)ranking->detail[scene->typical_frames[rank]]);
    buffer_add_byte(out, ']');
}

/* The time metric whose samples a metric shares: it tells how long each of them lasted. */
static uint32_t clock_of(const struct profile *profile, uint32_t id)
{
    const struct metric *metrics = profile->metrics.at;
    for (uint32_t i = 0; metrics[id].samples != NO_ID && i < profile->metrics.count; i++)
        if (metrics[i].unit == UNIT_NANOSECONDS && metrics[i].samples == metrics[id].samples)
            return i;
    return NO_ID;
}

static void add_meanings(struct object *settings, const struct profile *profile)
{
    struct buffer *out = object_key(settings, TEXT("meanings"));
    for (uint32_t i = 0; i < profile->metrics.count; i++) {
        const struct metric *metric = &profile->metrics.at[i];
        buffer_printf(out, "%c{\"role\":\"%s\",\"isSampled\":%s,\"waiting\":%d,\"clock\":%d}",
                      i ? ',' : '[', metric_role_name(metric->role),
                      metric->is_sampled ? "true" : "false", (int)metric->waiting,
                      (int)clock_of(profile, i));
    }
    buffer_add_byte(out, ']');
    buffer_printf(object_key(settings, TEXT("noise")),
                  "{\"whole\":%.15g,\"variance\":%.15g,\"rise\":%.15g,\"share\":%.15g}",
                  profile->noise.whole, profile->noise.variance, profile->noise.rise,
                  profile->noise.share);
}

/* [name, title, href, target] for each line of --nameattr. */
static void add_attributes(struct object *settings, const struct attributes *attributes,
                           struct warnings *warnings)
{
    struct buffer *out = object_key(settings, TEXT("attributes"));
    size_t refused = 0;
    buffer_add_byte(out, '[');
    for (uint32_t i = 0; i < attributes->pairs.count; i++) {
        struct text link = attributes_value(attributes->pairs.at[i], "href");
        struct text texts[] = {pool_text(&attributes->names, i + 1),
                               attributes_value(attributes->pairs.at[i], "title"),
                               attributes_is_safe_link(link) ? link : TEXT(""),
                               attributes_value(attributes->pairs.at[i], "target")};
        refused += !attributes_is_safe_link(link);
        for (size_t j = 0; j < COUNT_OF(texts); j++) {
            buffer_add_string(out, j ? "," : i ? ",[" : "[");
            escape_json(out, texts[j]);
        }
        buffer_add_byte(out, ']');
    }
    buffer_add_byte(out, ']');
    if (refused)
        warnings_add(warnings, false,
                     "--nameattr: the viewer leaves out %zu links that would run script", refused);
}

void viewer_write(struct buffer *out, struct scene *scene, struct warnings *warnings)
{
    const struct render_options *options = scene->options;
    struct object settings = {0};
    object_add_text(&settings, "title", text_of(scene->title));
    object_add_text(&settings, "subtitle", text_of(options->subtitle));
    object_add_text(&settings, "view", text_of(scene->view));
    object_add_text(&settings, "font", text_of(scene->font_family));
    object_add_text(&settings, "countName", text_of(scene->count_name));
    object_add_text(&settings, "nameType", text_of(options->name_type));
    add_real(&settings, "fontSize", options->font_size);
    add_real(&settings, "rowHeight", scene->row_height);
    add_real(&settings, "labelSize", scene->label_size);
    object_add_flag(&settings, "isByKind", scene->palette.is_by_kind);
    object_add_text(&settings, "sourceUrl", text_of(options->source_url));
    if (scene->sources && options->with_source)
        excerpts_write(object_key(&settings, TEXT("sources")), scene, warnings);
    if (scene->sources && render_links_to_code_host(options))
        excerpts_write_paths(object_key(&settings, TEXT("linkedPaths")), scene);
    add_real(&settings, "factor", options->factor);
    add_real(&settings, "total", options->total);
    object_add_flag(&settings, "icicle", options->inverted);
    object_add_flag(&settings, "negate", options->negate);
    object_add_flag(&settings, "isReversed", options->is_reversed);
    add_namesakes(&settings, scene);
    add_typical_frames(&settings, scene);
    add_meanings(&settings, scene->profile);
    add_colors(&settings, scene);
    add_attributes(&settings, &scene->attributes, warnings);

    buffer_add_string(out, "<metadata id=\"settings\">");
    escape_xml(out, object_finish(&settings));
    buffer_add_string(out, "</metadata>\n<style><![CDATA[\n");
    buffer_add_string(out, (const char *)viewer_style);
    buffer_add_string(out, "]]></style>\n<script><![CDATA[\n");
    buffer_add_string(out, (const char *)viewer_script);
    buffer_add_string(out, "]]></script>\n");
    object_release(&settings);
}
