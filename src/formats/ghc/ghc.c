/*
 * Time and allocation profiles of Haskell programs: the .prof files that GHC's runtime writes as
 * text (+RTS -p or -P) or as JSON (+RTS -pj). The GHC User's Guide specifies both, under
 * "Profiling". Either is a tree of cost centres, each with the costs that are its own.
 *
 * A label such as "go" or "CAF" recurs in many modules, so a frame's name has the module too.
 */
#include "formats/format.h"
#include "formats/ghc/json.h"
#include "formats/ghc/text.h"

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
    .ends_every_line = true, /* which has no effect on the JSON */
    .read = read_ghc,
};
