#include "render/scene.h"

#include "base/number.h"

#include <math.h>

#define ROOT_COLOR 0xd9dbe1U

/* Changes are coloured against the largest, but a graph of only tiny ones stays pale. */
#define LEAST_VIVID_SHARE 0.02

void scene_add_amount(const struct scene *scene, struct buffer *out, int64_t weight, bool with_name)
{
    const struct profile *profile = scene->profile;
    const struct metric *metric = &profile->metrics.at[profile->metric];
    if (scene->options->factor != 1)
        weight = llround(fmax(fmin((double)weight * scene->options->factor, 9e18), -9e18));
    unit_format(out, scene->count_name ? UNIT_NONE : metric->unit, weight, metric->decimals);
    if (with_name && scene->count_name)
        buffer_printf(out, " %s", scene->count_name);
    else if (with_name && metric->unit == UNIT_COUNT && profile->baseline == NO_ID)
        buffer_printf(out, " %s", profile_text(profile, metric->name).at);
}

/* A picture has many frames, so printf is kept for the numbers that are near a tie or unusual. */
void scene_add_percent(struct buffer *out, double part, double whole)
{
    double percent = 100 * part / whole;
    if (!(percent > 0 && percent <= 100) || fabs(remainder(100 * percent, 1)) > 0.499) {
        buffer_printf(out, "%.2f%%", percent);
        return;
    }
    int64_t hundredths = llround(100 * percent);
    char fraction[] = {'.', (char)('0' + hundredths / 10 % 10), (char)('0' + hundredths % 10), '%'};
    number_format(out, hundredths / 100, 0);
    buffer_add(out, (struct text){fraction, sizeof fraction});
}

static bool is_noise(const struct scene *scene, const struct box *box)
{
    return diff_noise_explains(&scene->profile->noise, (double)box->old_total, (double)box->total);
}

static void describe_change(const struct scene *scene, struct buffer *out, const struct box *box)
{
    double change = (double)box->total - (double)box->old_total;
    double old_whole = fabs((double)scene->placement.boxes.at[0].old_total);
    scene_add_amount(scene, out, box->old_total, false);
    buffer_add_string(out, " → ");
    scene_add_amount(scene, out, box->total, true);
    if (box->old_total == box->total)
        buffer_add_string(out, ", same");
    else if (!box->old_total || !box->total)
        buffer_add_string(out, box->total ? ", new" : ", gone");
    else
        buffer_printf(out, ", %+.2f%%", 100 * change / fabs((double)box->old_total));
    if (box->block && change != 0 && old_whole > 0)
        buffer_printf(out, ", %+.2f%% of all", 100 * change / old_whole);
    if (change != 0 && is_noise(scene, box))
        buffer_add_string(out, ", noise");
}

void scene_describe(const struct scene *scene, struct buffer *out, const struct box *box)
{
    if (scene->profile->baseline != NO_ID) {
        describe_change(scene, out, box);
        return;
    }
    scene_add_amount(scene, out, box->total, true);
    buffer_add_string(out, ", ");
    scene_add_percent(out, (double)box->total, scene->placement.whole);
    if (scene_shows_waiting(scene) && box->waiting) {
        buffer_add_string(out, ", ");
        scene_add_amount(scene, out, box->waiting, false);
        buffer_add_string(out, " of it waiting");
    }
}

bool scene_shows_waiting(const struct scene *scene)
{
    uint32_t waiting = scene->profile->metrics.at[scene->profile->metric].waiting;
    return waiting != NO_ID && waiting != scene->profile->metric && scene->palette.is_by_kind;
}

uint32_t scene_color(const struct scene *scene, const struct box *box)
{
    const struct placement *placement = &scene->placement;
    if (scene->profile->baseline != NO_ID) {
        double vivid = fmax(placement->largest_change,
                            LEAST_VIVID_SHARE * fabs((double)placement->boxes.at[0].old_total));
        return color_of_change(
            is_noise(scene, box) ? 0 : ((double)box->total - (double)box->old_total) / vivid,
            scene->options->negate);
    }
    if (!box->block)
        return ROOT_COLOR;
    if (scene_shows_waiting(scene) && box->total)
        return color_of_waiting((double)box->waiting / (double)box->total);
    return scene->palette.colors[scene->ranking.rank[scene->tree.blocks.at[box->block].frame]];
}
