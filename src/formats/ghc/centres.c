#include "formats/ghc/centres.h"

#include "base/number.h"

enum {
    SAMPLES,
    ALLOC,
    CALLS,
    TIME,
};

/* A source is "Main.hs:6:1-11", "Main.hs:(14,1)-(15,41)", or a remark such as "<built-in>". */
static void locate(struct frame_texts *texts, struct text source)
{
    size_t colon = text_find_last(source, ":");
    if (colon == NOT_FOUND)
        return;
    struct text line = text_after(source, colon + 1);
    if (!text_drop_prefix(&line, "(")) {
        colon = text_find_last(text_head(source, colon), ":");
        line = text_after(text_after(source, colon), 1);
    }
    if (number_parse_integer(text_head(line, text_span(line, is_digit)), &texts->first_line))
        texts->file = text_head(source, colon);
}

uint32_t ghc_frame(struct ghc *ghc, const struct cost_centre *centre)
{
    ghc->name.size = 0;
    if (centre->module.size && !text_equal(centre->module, centre->label) &&
        !text_is(centre->source, "<built-in>")) {
        buffer_add(&ghc->name, centre->module);
        buffer_add_byte(&ghc->name, '.');
    }
    buffer_add(&ghc->name, centre->label);
    struct frame_texts texts = {.name = buffer_text(&ghc->name), .module = centre->module};
    locate(&texts, centre->source);
    return profile_frame(ghc->reader->profile, &texts);
}

static void add_columns(struct ghc *ghc)
{
    struct profile *profile = ghc->reader->profile;
    struct outline *outline = &ghc->outline;
    uint32_t samples = profile_samples_metric(profile, TEXT("samples"));
    outline_add_column(outline, samples, OUTLINE_SELF);
    outline_add_column(outline, profile_metric(profile, TEXT("alloc"), UNIT_BYTES), OUTLINE_SELF);
    outline_add_column(outline, profile_calls_metric(profile), OUTLINE_SELF);
    if (ghc->tick_ns > 0) {
        uint32_t time = profile_metric(profile, TEXT("time"), UNIT_NANOSECONDS);
        profile_mark_sampled(profile, time, samples);
        outline_add_column(outline, time, OUTLINE_SELF);
    }
}

int ghc_add(struct ghc *ghc, size_t depth, uint32_t frame, struct ghc_costs costs)
{
    if (!ghc->outline.column_count)
        add_columns(ghc);
    struct outline_row row = {
        .depth = depth,
        .frame = frame,
        .weights = {[SAMPLES] = costs.ticks, [ALLOC] = costs.alloc, [CALLS] = costs.entries},
    };
    if (__builtin_mul_overflow(costs.ticks, ghc->tick_ns, &row.weights[TIME]))
        return reader_fail(ghc->reader, "a cost centre's time overflows 64 bits");
    return outline_add(&ghc->outline, row);
}
