/*
 * GHC's report as text.
 *
 *     total time  =        0.02 secs   (20 ticks @ 1000 us, 1 processor)
 *     total alloc =  59,542,576 bytes  (excludes profiling overheads)
 *
 *     COST CENTRE MODULE SRC            no. entries  %time %alloc  %time %alloc  ticks  bytes
 *     MAIN        MAIN   <built-in>     168       0    5.0    0.0  100.0  100.0      1    648
 *      main       Main   Main.hs:6:1-11 336       1   95.0  100.0   95.0  100.0     19   4096
 *
 * A flat table, which has no "no." column, comes before the tree. Only -P writes ticks and bytes;
 * otherwise they come from the percentages. SRC may hold blanks, and is absent before GHC 8.
 */
#include "formats/ghc/text.h"

#include "base/number.h"
#include "parse/numeral.h"

#include <math.h>

#define SHARE_DECIMALS 1
#define WHOLE_SHARE 1000 /* 100.0% */

/* The numbers that end a row. */
enum {
    NUMBER,
    ENTRIES,
    TIME_SHARE,
    ALLOC_SHARE,
    INHERITED_TIME_SHARE,
    INHERITED_ALLOC_SHARE,
    TICKS,
    BYTES,
    MOST_NUMBERS,
};

struct report {
    struct ghc *ghc;
    struct ghc_costs total, listed;
    size_t number_count; /* 0 until the tree's header */
    size_t lines_seen;   /* that are not blank */
};

/* "0.02 secs   (20 ticks @ 1000 us, 1 processor)" */
static void read_total_time(struct report *report, struct text line)
{
    text_take_until(&line, '(');
    number_parse_integer(text_take_word(&line), &report->total.ticks);
    text_take_until(&line, '@');
    struct text interval = text_take_word(&line);
    struct text unit_word = text_take_word(&line);
    struct scaled_unit unit;
    if (unit_parse(text_head(unit_word, text_span(unit_word, is_letter)), &unit))
        unit_parse_amount(interval, unit, &report->ghc->tick_ns);
}

static void read_total_alloc(struct report *report, struct text line)
{
    struct buffer digits = {0};
    text_take_until(&line, '=');
    if (numeral_respell(&digits, text_take_word(&line), '.'))
        number_parse_integer(buffer_text(&digits), &report->total.alloc);
    buffer_release(&digits);
}

static void read_preamble(struct report *report, struct text line)
{
    struct profile *profile = report->ghc->reader->profile;
    size_t banner = text_find(line, "Time and Allocation");
    report->lines_seen++;
    if (banner != NOT_FOUND)
        profile_add_fact(profile, TEXT("date"), text_trim(text_head(line, banner)));
    else if (text_starts(line, "total time"))
        read_total_time(report, line);
    else if (text_starts(line, "total alloc"))
        read_total_alloc(report, line);
    else if (text_starts(line, "COST CENTRE") && text_contains(line, " no. "))
        report->number_count = text_ends(line, "bytes") ? MOST_NUMBERS : TICKS;
    else if (report->lines_seen == 2)
        profile_add_fact(profile, TEXT("command"), line);
}

static bool take_numbers(struct text *line, size_t count, int64_t *numbers)
{
    for (size_t i = count; i-- > 0;) {
        bool is_share = i >= TIME_SHARE && i < TICKS;
        struct text word = text_take_last_word(line);
        if (!number_parse_decimal(word, is_share ? SHARE_DECIMALS : 0, &numbers[i]) ||
            numbers[i] < 0 || (is_share && numbers[i] > WHOLE_SHARE))
            return false;
    }
    return true;
}

static int64_t share_of(int64_t total, int64_t share)
{
    return total / WHOLE_SHARE * share +
           (total % WHOLE_SHARE * share + WHOLE_SHARE / 2) / WHOLE_SHARE;
}

static int read_row(struct report *report, struct text line)
{
    struct text rest = line;
    int64_t numbers[MOST_NUMBERS] = {0};
    bool has_numbers = take_numbers(&rest, report->number_count, numbers);
    struct cost_centre centre = {.label = text_take_word(&rest)};
    centre.module = text_take_word(&rest);
    centre.source = text_trim(rest);
    if (!has_numbers || !centre.label.size) {
        reader_lose(report->ghc->reader, "skipped \"%.*s\", which is no row of the tree",
                    TEXT_ARGS(text_trim(line)));
        return 0;
    }
    struct ghc_costs costs = {numbers[TICKS], numbers[BYTES], numbers[ENTRIES]};
    if (report->number_count < MOST_NUMBERS) {
        costs.ticks = share_of(report->total.ticks, numbers[TIME_SHARE]);
        costs.alloc = share_of(report->total.alloc, numbers[ALLOC_SHARE]);
    }
    report->listed.ticks = number_add_clamped(report->listed.ticks, costs.ticks);
    report->listed.alloc = number_add_clamped(report->listed.alloc, costs.alloc);
    return ghc_add(report->ghc, outline_indentation(line), ghc_frame(report->ghc, &centre), costs);
}

static double missing_percent(int64_t listed, int64_t total)
{
    return total > 0 ? 100 - 100 * (double)listed / (double)total : 0;
}

int ghc_read_text(struct ghc *ghc)
{
    struct reader *reader = ghc->reader;
    struct report report = {.ghc = ghc};
    for (struct text line; input_line(reader->input, &line);) {
        if (!text_trim(line).size)
            continue;
        if (!report.number_count)
            read_preamble(&report, text_trim(line));
        else if (read_row(&report, line) != 0)
            return -1;
    }
    if (!report.number_count)
        return reader_fail(reader, "the report ends before its tree of cost centres");
    double missing = fmax(missing_percent(report.listed.ticks, report.total.ticks),
                          missing_percent(report.listed.alloc, report.total.alloc));
    if (missing >= 2)
        reader_lose(reader, "the rows leave out %.0f%% of the stated totals; %s", missing,
                    report.number_count < MOST_NUMBERS
                        ? "+RTS -P or -pj gives counts in place of rounded percentages"
                        : "is the file cut short?");
    return 0;
}
