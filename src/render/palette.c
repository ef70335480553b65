#include "render/palette.h"

#include "base/number.h"
#include "base/output.h"
#include "input/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#define PALETTE_FILE "palette.map"

/* Each channel is its base plus its range times one of three numbers from 0 to 1. */
struct ramp {
    const char *name;
    struct {
        int base, range, number;
    } channels[3];
    const char *background;
};

/* The colours that flamegraph.pl's users know these names by. */
static const struct ramp ramps[] = {
    {"hot", {{205, 50, 2}, {0, 230, 0}, {0, 55, 1}}, "yellow"},
    {"mem", {{0, 0, 0}, {190, 50, 1}, {0, 210, 0}}, "green"},
    {"io", {{80, 60, 0}, {80, 60, 0}, {190, 55, 1}}, "blue"},
    {"red", {{200, 55, 0}, {50, 80, 0}, {50, 80, 0}}, "grey"},
    {"green", {{50, 60, 0}, {200, 55, 0}, {50, 60, 0}}, "grey"},
    {"blue", {{80, 60, 0}, {80, 60, 0}, {205, 50, 0}}, "grey"},
    {"yellow", {{175, 55, 0}, {175, 55, 0}, {50, 20, 0}}, "grey"},
    {"purple", {{190, 65, 0}, {80, 60, 0}, {190, 65, 0}}, "grey"},
    {"aqua", {{50, 60, 0}, {165, 55, 0}, {165, 55, 0}}, "grey"},
    {"orange", {{190, 65, 0}, {90, 65, 0}, {0, 0, 0}}, "grey"},
};

static const struct ramp *ramp_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(ramps); i++)
        if (strcmp(ramps[i].name, name) == 0)
            return &ramps[i];
    return NULL;
}

static bool is_java_package(struct text name)
{
    static const char *const roots[] = {"java", "javax", "jdk", "net", "org",
                                        "com",  "io",    "sun", NULL};
    text_drop_prefix(&name, "L");
    size_t size = text_span(name, is_letter);
    char next = text_first(text_after(name, size));
    return text_is_any(text_head(name, size), roots) && (next == '/' || next == '.');
}

static bool is_off_cpu(const char *palette)
{
    return strcmp(palette, "wakeup") == 0 || strcmp(palette, "chain") == 0;
}

/* The ramp for a frame, in the palettes that tell languages apart. */
static const char *choose_ramp(const char *palette, struct text name, enum frame_kind kind)
{
    bool is_managed = kind == FRAME_JIT || kind == FRAME_INTERPRETED;
    if (is_off_cpu(palette))
        return strcmp(palette, "wakeup") == 0 || kind == FRAME_WAKER ? "aqua" : "blue";
    if (kind == FRAME_KERNEL)
        return "orange";
    if (strcmp(palette, "java") == 0) {
        if (kind == FRAME_INLINED)
            return "aqua";
        if (is_managed || is_java_package(name) || text_contains(name, ":::"))
            return "green";
    }
    if (strcmp(palette, "js") == 0 && (is_managed || !text_contains(name, "::"))) {
        if (text_contains(name, "/") && (is_managed || text_contains(name, ".js")))
            return "green";
        if (is_managed || text_contains(name, ":"))
            return "aqua";
    }
    if (text_contains(name, "::"))
        return "yellow";
    bool is_perl = text_contains(name, "Perl") || text_contains(name, ".pl");
    return strcmp(palette, "perl") == 0 && is_perl ? "green" : "red";
}

/* Three numbers from 0 to 1. With --hash, names that start and end alike get like ones. */
static void draw_numbers(const struct render_options *options, struct text name, size_t rank,
                         double numbers[3])
{
    struct text start = text_head(name, 3);
    struct text end = text_after(name, name.size - start.size);
    for (size_t i = 0; i < 3; i++) {
        uint64_t seed = options->hash     ? hash_text(i ? end : start)
                        : options->random ? hash_number(rank + 1) + i
                                          : hash_text(name);
        numbers[i] = (double)(hash_number(seed) & 0xffff) / 0x10000;
    }
}

static uint32_t classic_color(const struct render_options *options, const char *palette,
                              struct text name, enum frame_kind kind, size_t rank)
{
    if (text_is(name, "--") || text_is(name, "-"))
        return name.size == 2 ? 0xa0a0a0 : 0xc8c8c8;
    const struct ramp *ramp = ramp_named(palette);
    if (!ramp)
        ramp = ramp_named(choose_ramp(palette, name, kind));
    double numbers[3];
    draw_numbers(options, name, rank, numbers);
    uint32_t color = 0;
    for (size_t i = 0; i < 3; i++)
        color =
            color << 8 | (uint32_t)(ramp->channels[i].base +
                                    ramp->channels[i].range * numbers[ramp->channels[i].number]);
    return color;
}

static int choose_background(struct palette *palette, const char *name, struct error *error)
{
    static const struct {
        const char *name;
        uint32_t top, bottom;
    } backgrounds[] = {
        {"yellow", 0xeeeeee, 0xeeeeb0}, {"blue", 0xeeeeee, 0xe0e0ff}, {"green", 0xeef2ee, 0xe0ffe0},
        {"grey", 0xf8f8f8, 0xe8e8e8},   {"gray", 0xf8f8f8, 0xe8e8e8},
    };
    uint64_t color = 0xffffff;
    palette->has_background = name != NULL;
    for (size_t i = 0; name && i < COUNT_OF(backgrounds); i++) {
        if (strcmp(backgrounds[i].name, name) == 0) {
            palette->background_top = backgrounds[i].top;
            palette->background_bottom = backgrounds[i].bottom;
            return 0;
        }
    }
    if (name &&
        (strlen(name) != 7 || name[0] != '#' || !number_parse_hex(text_of(name + 1), &color)))
        return error_set(error, "--bgcolors takes yellow, blue, green, grey or #rrggbb, not '%s'",
                         name);
    palette->background_top = palette->background_bottom = (uint32_t)color;
    return 0;
}

/* The lines of palette.map are NAME->rgb(R,G,B). */
struct kept_colors {
    struct pool names;
    ARRAY(uint32_t) colors; /* by name, less one */
};

static uint32_t keep_color(struct kept_colors *kept, struct text name, uint32_t color)
{
    uint32_t id = pool_intern(&kept->names, name);
    if (id > kept->colors.count)
        ARRAY_PUSH(kept->colors, color);
    return id ? kept->colors.at[id - 1] : color;
}

static int read_kept_colors(struct kept_colors *kept, struct error *error)
{
    struct input input;
    if (access(PALETTE_FILE, F_OK) != 0)
        return 0;
    input_open_file(&input, PALETTE_FILE,
                    (struct input_context){.error = error, .max_held_bytes = UINT64_MAX});
    for (struct text line; input_line(&input, &line);) {
        struct text name = text_head(line, text_find_last(line, "->rgb("));
        struct text channels = text_after(line, name.size + strlen("->rgb("));
        uint32_t color = 0;
        bool is_valid = text_drop_suffix(&channels, ")");
        for (int i = 0; i < 3; i++) {
            uint64_t channel = 0;
            is_valid &= number_parse_unsigned(text_trim(text_take_until(&channels, ',')), &channel);
            color = color << 8 | (uint32_t)MIN(channel, 255);
        }
        if (is_valid)
            keep_color(kept, name, color);
        else if (line.size)
            input_fail(&input, "\"%.*s\" is not NAME->rgb(R,G,B)", TEXT_ARGS(line));
    }
    input_release(&input);
    return error->failed ? -1 : 0;
}

/* A write that fails is undone, since half a line would make the file unreadable. */
static int append_kept_colors(const struct kept_colors *kept, size_t first, struct error *error)
{
    struct output output = {.descriptor =
                                open(PALETTE_FILE, O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC, 0666)};
    if (output.descriptor < 0)
        return error_set(error, PALETTE_FILE ": cannot write: %s", strerror(errno));
    off_t old_size = lseek(output.descriptor, 0, SEEK_END);
    char last; /* an editor may have left the last line open */
    if (first < kept->colors.count && pread(output.descriptor, &last, 1, old_size - 1) == 1 &&
        last != '\n')
        buffer_add_byte(&output.pending, '\n');
    for (size_t i = first; i < kept->colors.count; i++) {
        struct text name = pool_text(&kept->names, (uint32_t)i + 1);
        uint32_t color = kept->colors.at[i];
        if (strcspn(name.at, "\n") == name.size)
            buffer_printf(&output.pending, "%s->rgb(%u,%u,%u)\n", name.at, color >> 16,
                          color >> 8 & 0xff, color & 0xff);
    }
    output_flush(&output);
    if (output.fault)
        (void)!ftruncate(output.descriptor, old_size);
    close(output.descriptor);
    buffer_release(&output.pending);
    return output.fault
               ? error_set(error, PALETTE_FILE ": cannot write: %s", strerror(output.fault))
               : 0;
}

static int keep_consistent(struct palette *palette, const struct profile *profile,
                           const struct ranking *ranking, struct error *error)
{
    struct kept_colors kept = {0};
    int status = read_kept_colors(&kept, error);
    size_t known = kept.colors.count;
    for (size_t rank = 0; rank < ranking->count; rank++)
        palette->colors[rank] = keep_color(&kept, profile_frame_name(profile, ranking->frame[rank]),
                                           palette->colors[rank]);
    if (status == 0)
        status = append_kept_colors(&kept, known, error);
    pool_release(&kept.names);
    ARRAY_RELEASE(kept.colors);
    return status;
}

static void list_kinds(struct palette *palette, const struct profile *profile)
{
    bool is_present[FRAME_KIND_COUNT] = {false};
    for (size_t i = 0; i < profile->frames.count; i++)
        is_present[profile->frames.at[i].kind] = true;
    for (enum frame_kind kind = FRAME_NATIVE; kind < FRAME_KIND_COUNT; kind++)
        if (is_present[kind])
            ARRAY_PUSH(palette->legend, color_swatch(kind));
    if (palette->legend.count && is_present[FRAME_UNKNOWN] && !is_present[FRAME_NATIVE])
        ARRAY_PUSH(palette->legend, color_swatch(FRAME_UNKNOWN));
}

static void list_changes(struct palette *palette, bool negate)
{
    ARRAY_PUSH(palette->legend, (struct swatch){"less", color_of_change(-1, negate)});
    ARRAY_PUSH(palette->legend, (struct swatch){"same, or noise", color_of_change(0, negate)});
    ARRAY_PUSH(palette->legend, (struct swatch){"more", color_of_change(1, negate)});
}

int palette_init(struct palette *palette, const struct profile *profile,
                 const struct ranking *ranking, const uint32_t *typical_frames,
                 const struct render_options *options, struct error *error)
{
    *palette = (struct palette){.colors = memory_new(ranking->count, sizeof(uint32_t))};
    const char *name = options->colors                    ? options->colors
                       : options->hash || options->random ? "hot"
                                                          : "kind";
    bool is_by_kind = strcmp(name, "kind") == 0;
    for (size_t rank = 0; rank < ranking->count; rank++) {
        uint32_t frame = typical_frames[rank];
        palette->colors[rank] =
            is_by_kind
                ? color_by_kind(profile, frame)
                : classic_color(options, name, frame_bare_name(profile_frame_name(profile, frame)),
                                profile->frames.at[frame].kind, rank);
    }
    palette->is_by_kind = is_by_kind;
    if (profile->baseline != NO_ID)
        list_changes(palette, options->negate);
    else if (is_by_kind)
        list_kinds(palette, profile);

    const char *background = options->background;
    if (!background && options->colors && !is_by_kind)
        background = ramp_named(name)   ? ramp_named(name)->background
                     : is_off_cpu(name) ? "blue"
                                        : "yellow";
    if (choose_background(palette, background, error) != 0)
        return -1;
    return options->consistent_palette ? keep_consistent(palette, profile, ranking, error) : 0;
}

void palette_release(struct palette *palette)
{
    free(palette->colors);
    ARRAY_RELEASE(palette->legend);
}
