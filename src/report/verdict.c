#include "report/verdict.h"

#include "base/number.h"
#include "report/causes.h"

#include <math.h>

#define MOST_RUNS_ADVISED 1000
#define CAUSES_SHOWN 3

static void add_amount(const struct changes *changes, double weight, struct buffer *out)
{
    unit_format(out, changes->metric->unit, llround(fmax(fmin(weight, 9e18), -9e18)),
                changes->metric->decimals);
}

static double old_total(const struct changes *changes)
{
    return fabs((double)changes->whole.total.old);
}

void verdict_share(const struct changes *changes, double growth, struct buffer *out)
{
    buffer_add_string(out, growth > 0 && old_total(changes) > 0 ? "+" : "");
    report_share(out, growth, old_total(changes));
}

static void add_margin(const struct changes *changes, struct shift shift, struct buffer *out)
{
    if (noise_has_runs(&changes->test) && old_total(changes) > 0) {
        buffer_add_string(out, " ± ");
        report_share(out, shift.margin, old_total(changes));
    }
}

void verdict_growth(const struct changes *changes, const struct change *change, size_t name_width,
                    struct buffer *out)
{
    changes_add_caption(changes, change->function, name_width, out);
    buffer_add_string(out, " grew from ");
    unit_format(out, changes->metric->unit, change->total.old, changes->metric->decimals);
    buffer_add_string(out, " to ");
    unit_format(out, changes->metric->unit, change->total.new, changes->metric->decimals);
    if (old_total(changes) > 0) {
        buffer_add_string(out, ", by ");
        report_share(out, shift_growth(change->total), old_total(changes));
        add_margin(changes, change->total, out);
        buffer_add_string(out, " of the old total");
    }
}

void verdict_outlier(const struct changes *changes, const struct outlier *outlier,
                     struct buffer *out)
{
    buffer_printf(out, "%s weighs ", outlier->name);
    add_amount(changes, outlier->total, out);
    buffer_add_string(out, ", where the median of its side is ");
    add_amount(changes, outlier->median, out);
}

bool verdict_is_weak(const struct changes *changes)
{
    return changes->fail_over >= 0 && !changes->has_failed &&
           changes->detectable > changes->fail_over;
}

void verdict_remedy(const struct changes *changes, struct buffer *out)
{
    const struct noise_test *test = &changes->test;
    double wanted = old_total(changes) * changes->fail_over / 100;
    size_t runs = MAX(MIN(test->old_runs, test->new_runs), 2);
    while (runs <= MOST_RUNS_ADVISED &&
           !(noise_would_show(test, changes->widest[OLD_SIDE], changes->widest[NEW_SIDE], wanted,
                              runs) &&
             noise_would_show(test, test->old, test->new, wanted, runs)))
        runs++;
    if (runs > MOST_RUNS_ADVISED)
        buffer_add_string(out, "no likely number of runs would do, so raise the limit");
    else if (noise_has_runs(&changes->test))
        buffer_printf(out, "about %zu runs a side would do", runs);
    else
        buffer_printf(out, "about %.0f samples a side would do, or %zu such runs with --vs",
                      (double)runs * (test->old.samples + test->new.samples) / 2, runs);
}

struct lines {
    struct buffer *out;
    const struct report_style *style;
    struct buffer text;
};

static void end_line(struct lines *lines, enum tone tone)
{
    report_line(lines->out, lines->style, tone, buffer_text(&lines->text));
    if (lines->style->form == FORM_MARKDOWN)
        buffer_add_byte(lines->out, '\n');
    lines->text.size = 0;
}

static void write_total(struct lines *lines, const struct changes *changes)
{
    struct shift total = changes->whole.total;
    struct buffer *text = &lines->text;
    buffer_add_string(text, "Total: ");
    unit_format(text, changes->metric->unit, total.old, changes->metric->decimals);
    buffer_add_string(text, " → ");
    unit_format(text, changes->metric->unit, total.new, changes->metric->decimals);
    buffer_add_string(text, " (");
    verdict_share(changes, shift_growth(total), text);
    add_margin(changes, total, text);
    if (shift_is_noise(total) && total.old != total.new)
        buffer_add_string(text, noise_has_runs(&changes->test) ? ", within noise"
                                                               : ", within sampling noise");
    buffer_add_byte(text, ')');
    if (changes->has_failed)
        buffer_printf(text, ". Fails the limit of %g%%.", changes->fail_over);
    else if (verdict_is_weak(changes))
        buffer_printf(text, ". Passes, but on too little evidence for a limit of %g%%.",
                      changes->fail_over);
    else if (changes->fail_over >= 0)
        buffer_printf(text, ". Passes: nothing grew by over %g%% that noise does not explain.",
                      changes->fail_over);
    end_line(lines, changes->has_failed ? TONE_WORSE : TONE_STRONG);
}

static void write_evidence(struct lines *lines, const struct changes *changes)
{
    struct buffer *text = &lines->text;
    if (noise_has_runs(&changes->test)) {
        buffer_printf(text,
                      "Means of %zu old and %zu new runs; ± is how far noise can move a change.",
                      changes->test.old_runs, changes->test.new_runs);
        end_line(lines, TONE_PLAIN);
    }
    if (changes->comparison->options.normalize) {
        buffer_add_string(text,
                          "Normalised: OLD is scaled to NEW's total, so only shares are compared.");
        end_line(lines, TONE_PLAIN);
    }
    for (size_t i = 0; i < changes->outliers.count; i++) {
        buffer_add_string(text, "An outlier: ");
        verdict_outlier(changes, &changes->outliers.at[i], text);
        buffer_add_byte(text, '.');
        end_line(lines, TONE_PLAIN);
    }
    if (changes->fail_over < 0)
        return;
    if (!changes->knows_noise)
        buffer_add_string(text,
                          "Without sample counts or several runs, every change is taken as real");
    else
        buffer_printf(text, "The smallest growth that this could see anywhere is %.2f%%",
                      changes->detectable);
    if (verdict_is_weak(changes)) {
        buffer_add_string(text, ", which is above the limit; ");
        verdict_remedy(changes, text);
    }
    buffer_add_byte(text, '.');
    end_line(lines, verdict_is_weak(changes) ? TONE_WORSE : TONE_PLAIN);
    if (changes->has_failed && !noise_has_runs(&changes->test)) {
        buffer_add_string(text,
                          "One run a side cannot show how runs vary; give several, with --vs.");
        end_line(lines, TONE_PLAIN);
    }
}

void verdict_write(struct buffer *out, const struct changes *changes,
                   const struct report_style *style)
{
    struct lines lines = {out, style};
    size_t name_width = style->width - MIN(style->width, strlen("Cause: "));
    write_total(&lines, changes);
    write_evidence(&lines, changes);
    for (size_t place = 0; place < MIN(changes->causes.count, CAUSES_SHOWN); place++) {
        const struct change *change = changes->list.at;
        while (change->cause != place + 1)
            change++;
        buffer_add_string(&lines.text, "Cause: ");
        verdict_growth(changes, change, name_width, &lines.text);
        end_line(&lines, TONE_STRONG);
        buffer_add_string(&lines.text, "  in ");
        causes_describe_path(changes, changes->causes.at[place], name_width, &lines.text);
        end_line(&lines, TONE_PLAIN);
    }
    if (style->form != FORM_MARKDOWN)
        buffer_add_byte(out, '\n');
    buffer_release(&lines.text);
}
