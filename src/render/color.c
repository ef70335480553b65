#include "render/color.h"

#include <math.h>

/* A colour in OKLCH, in which equal steps look equal; and how far modules spread the hue. */
struct tint {
    double lightness, chroma, hue, hue_spread;
};

static const struct {
    const char *label;
    struct tint tint;
} kinds[FRAME_KIND_COUNT] = {
    [FRAME_UNKNOWN] = {"other", {0.82, 0.115, 54, 56}},
    [FRAME_NATIVE] = {"native", {0.81, 0.125, 54, 56}},
    [FRAME_KERNEL] = {"kernel", {0.80, 0.085, 250, 24}},
    [FRAME_JIT] = {"JIT", {0.83, 0.115, 143, 62}},
    [FRAME_INTERPRETED] = {"interpreted", {0.83, 0.085, 190, 50}},
    [FRAME_INLINED] = {"inlined", {0.90, 0.065, 54, 56}},
    [FRAME_WAKER] = {"waker", {0.82, 0.090, 320, 24}},
};

static uint32_t to_srgb_byte(double linear)
{
    linear = fmin(fmax(linear, 0), 1);
    return (uint32_t)lround(
        255 * (linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055));
}

/* The matrices are those of CSS Color 4. */
static uint32_t to_srgb(struct tint tint)
{
    double a = tint.chroma * cos(tint.hue * M_PI / 180);
    double b = tint.chroma * sin(tint.hue * M_PI / 180);
    double l = tint.lightness + 0.3963377774 * a + 0.2158037573 * b;
    double m = tint.lightness - 0.1055613458 * a - 0.0638541728 * b;
    double s = tint.lightness - 0.0894841775 * a - 1.2914855480 * b;
    l *= l * l;
    m *= m * m;
    s *= s * s;
    return to_srgb_byte(4.0767416621 * l - 3.3077115913 * m + 0.2309699292 * s) << 16 |
           to_srgb_byte(-1.2684380046 * l + 2.6097574011 * m - 0.3413193965 * s) << 8 |
           to_srgb_byte(-0.0041960863 * l - 0.7034186147 * m + 1.7076147010 * s);
}

/* From -0.5 to 0.5. */
static double scatter(struct text text)
{
    return (double)(hash_text(text) & 0xffff) / 0xffff - 0.5;
}

/* The module, or failing that the file, or the name's package or first word. */
static struct text family_of(const struct profile *profile, uint32_t frame, struct text name)
{
    struct text module = text_basename(profile_module_path(profile, frame));
    /* Versions and process ids are left out, so that a module keeps its colour. */
    if (module.size && !text_starts(module, "perf-") && !text_starts(module, "jitted-"))
        return text_head(module, MIN(text_find(module, ".so"), text_find_byte(module, '-')));
    if (profile_line_file(profile, frame))
        return text_basename(profile_text(profile, profile_line_file(profile, frame)));
    size_t package = text_find_last(text_head(name, text_find_byte(name, ' ')), "/");
    return text_head(name, package != NOT_FOUND ? package : text_span(name, is_word_character));
}

uint32_t color_by_kind(const struct profile *profile, uint32_t frame)
{
    const struct frame *about = &profile->frames.at[frame];
    struct text name = frame_bare_name(profile_frame_name(profile, frame));
    struct tint tint = kinds[about->kind].tint;
    bool is_placeholder =
        (text_first(name) == '[' && text_last(name) == ']') ||
        (text_first(name) == '(' && text_last(name) == ')' && !profile_line_file(profile, frame)) ||
        text_is(name, "-") || text_is(name, "--");
    tint.hue += tint.hue_spread * scatter(family_of(profile, frame, name)) + 22 * scatter(name);
    tint.lightness +=
        0.06 * scatter(text_after(name, 1)) + 0.025 * sin(tint.hue * M_PI / 180) - 0.01;
    tint.chroma *= is_placeholder ? 0.2 : 1;
    return to_srgb(tint);
}

struct swatch color_swatch(enum frame_kind kind)
{
    return (struct swatch){kinds[kind].label, to_srgb(kinds[kind].tint)};
}

static uint32_t mix(uint32_t from, uint32_t to, double share)
{
    uint32_t color = 0;
    for (int shift = 0; shift < 24; shift += 8)
        color |=
            (uint32_t)lround((from >> shift & 0xff) * (1 - share) + (to >> shift & 0xff) * share)
            << shift;
    return color;
}

/* viewer/colors.js repeats the three below; tests/data/vectors.json holds both to one result. */
uint32_t color_of_change(double change, bool negate)
{
    static const uint32_t same = 0xe4e4e7, more = 0xee5a3c, less = 0x3d8fe6;
    return mix(same, (change > 0) != negate ? more : less, pow(fmin(fabs(change), 1), 0.6));
}

uint32_t color_of_waiting(double share)
{
    static const uint32_t running = 0xffb066, both = 0xdcc3dc, waiting = 0x8fbdf5;
    share = fmin(fmax(share, 0), 1);
    return share < 0.5 ? mix(running, both, 2 * share) : mix(both, waiting, 2 * share - 1);
}

/* By its luminance, as WCAG defines that. */
bool color_is_dark(uint32_t color)
{
    return 0.2126 * pow((color >> 16) / 255.0, 2.2) +
               0.7152 * pow((color >> 8 & 0xff) / 255.0, 2.2) +
               0.0722 * pow((color & 0xff) / 255.0, 2.2) <
           0.19;
}
