#include "base/escape.h"
#include "base/object.h"
#include "render/scene.h"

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

static void add_roles(struct object *settings, const struct profile *profile)
{
    struct buffer *out = object_key(settings, TEXT("roles"));
    for (size_t i = 0; i < profile->metrics.count; i++)
        buffer_printf(out, "%c[\"%s\",%s]", i ? ',' : '[',
                      metric_role_name(profile->metrics.at[i].role),
                      profile->metrics.at[i].is_sampled ? "true" : "false");
    buffer_add_byte(out, ']');
}

/* [name, title, href] for each line of --nameattr. */
static void add_attributes(struct object *settings, const struct attributes *attributes)
{
    struct buffer *out = object_key(settings, TEXT("attributes"));
    buffer_add_byte(out, '[');
    for (uint32_t i = 0; i < attributes->pairs.count; i++) {
        buffer_add_string(out, i ? ",[" : "[");
        escape_json(out, pool_text(&attributes->names, i + 1));
        buffer_add_byte(out, ',');
        escape_json(out, attributes_value(attributes->pairs.at[i], "title"));
        buffer_add_byte(out, ',');
        escape_json(out, attributes_value(attributes->pairs.at[i], "href"));
        buffer_add_byte(out, ']');
    }
    buffer_add_byte(out, ']');
}

void viewer_write(struct buffer *out, struct scene *scene)
{
    const struct render_options *options = scene->options;
    struct object settings = {0};
    object_add_text(&settings, "title", text_of(scene->title));
    object_add_text(&settings, "subtitle", text_of(options->subtitle));
    object_add_text(&settings, "view", text_of(scene->view));
    object_add_text(&settings, "font", text_of(scene->font_family));
    object_add_text(&settings, "countName", text_of(options->count_name));
    object_add_text(&settings, "nameType", text_of(options->name_type));
    add_real(&settings, "fontSize", options->font_size);
    add_real(&settings, "rowHeight", (double)options->frame_height);
    add_real(&settings, "factor", options->factor);
    add_real(&settings, "total", options->total);
    object_add_flag(&settings, "icicle", options->inverted);
    object_add_flag(&settings, "negate", options->negate);
    add_namesakes(&settings, scene);
    add_roles(&settings, scene->profile);
    add_colors(&settings, scene);
    add_attributes(&settings, &scene->attributes);

    buffer_add_string(out, "<metadata id=\"settings\">");
    escape_xml(out, object_finish(&settings));
    buffer_add_string(out, "</metadata>\n<style><![CDATA[\n");
    buffer_add_string(out, (const char *)viewer_style);
    buffer_add_string(out, "]]></style>\n<script><![CDATA[\n");
    buffer_add_string(out, (const char *)viewer_script);
    buffer_add_string(out, "]]></script>\n");
    object_release(&settings);
}
