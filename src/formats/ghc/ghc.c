/*
 * Time and allocation profiles of Haskell programs: the .prof files that GHC's runtime writes as
 * text (+RTS -p or -P) or as JSON (+RTS -pj). The GHC User's Guide specifies both, under
 * "Profiling". Either is a tree of cost centres, each with the costs that are its own.
 *
 * A label such as "go" or "CAF" recurs in many modules, so a frame's name has the module too.
 */
#include "formats/ghc/ghc.h"

#include "base/number.h"
#include "formats/format.h"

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
    if (number_parse_integer(text_head(line, text_span(line, is_digit)), &texts->line))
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

int ghc_add(struct ghc *ghc, size_t depth, uint32_t frame, struct ghc_costs costs)
{
    struct outline *outline = &ghc->outline;
    if (!outline->column_count) {
        outline_add_column(outline, TEXT("samples"), UNIT_COUNT, OUTLINE_SELF);
        outline_add_column(outline, TEXT("alloc"), UNIT_BYTES, OUTLINE_SELF);
        outline_add_column(outline, TEXT("calls"), UNIT_COUNT, OUTLINE_SELF);
        if (ghc->tick_ns > 0)
            outline_add_column(outline, TEXT("time"), UNIT_NANOSECONDS, OUTLINE_SELF);
    }
    struct outline_row row = {
        .depth = depth,
        .frame = frame,
        .weights = {[SAMPLES] = costs.ticks, [ALLOC] = costs.alloc, [CALLS] = costs.entries},
    };
    if (__builtin_mul_overflow(costs.ticks, ghc->tick_ns, &row.weights[TIME]))
        return reader_fail(ghc->reader, "a cost centre's time overflows 64 bits");
    return outline_add(outline, row);
}

static enum bid bid(const struct probe *probe)
{
    struct text rest = text_trim_start(probe->lines);
    bool has_banner = text_contains(text_take_line(&rest), "Time and Allocation Profiling Report");
    return has_banner && text_contains(rest, "total time") ? BID_CERTAIN : BID_NONE;
}

static int read_ghc(struct reader *reader)
{
    struct ghc ghc = {.reader = reader, .outline = {.reader = reader}};
    struct text head = text_trim_start(input_peek(reader->input, 4096));
    int status = text_first(head) == '{' ? ghc_read_json(&ghc) : ghc_read_text(&ghc);
    outline_release(&ghc.outline);
    buffer_release(&ghc.name);
    return status;
}

const struct format ghc_format = {
    .name = "ghc",
    .summary = "GHC's time and allocation profiles, as text or JSON",
    .bid = bid,
    .json_marks = (const char *const[]){"rts_arguments", "cost_centres", "total_ticks", NULL},
    .read = read_ghc,
};
