/*
 * The text that `perf script` prints: see perf-script(1), and builtin-script.c in Linux.
 *
 *     worker 1 22885/22885 [001] 680.646496:     333444 cpu-clock:
 *                 55618868a25c encode+0x23 (/opt/demo/pool)
 *       encode.c:40
 *                 55618868a3f0 main+0x10 (/opt/demo/pool)
 *
 * Without call graphs the sampled function ends the header, the command is padded on the left, and
 * no blank line follows. With -F ip,sym a header is empty. A command may start with "#", as the
 * lines of --header do. perf's own complaints, and PERF_RECORD_ lines, may stand between samples.
 *
 * This file tells the kinds of line apart; lines.c parses them, and samples.c adds them up.
 */
#include "formats/format.h"
#include "formats/perf_script/probe.h"
#include "formats/perf_script/records.h"
#include "formats/perf_script/samples.h"
#include "reader/parts.h"

struct script {
    struct reader *reader;
    struct perf_sources *sources;
    struct perf_waits *waits;
    struct perf_samples *samples;
    bool is_in_record; /* the indented lines below a PERF_RECORD_ are its own */
    bool has_headers;  /* then a line with only an address and a symbol starts no sample */
    uint64_t size;     /* of the whole input, or 0 if it is not read in parts */
    struct buffer line;
};

static void read_header(struct script *script, const struct perf_header *header)
{
    perf_samples_close(script->samples);
    script->is_in_record = text_starts(text_trim_start(header->rest), "PERF_RECORD_");
    if (script->is_in_record) {
        perf_samples_flush(script->samples);
        perf_read_record(script->reader, script->sources, script->waits, header);
    } else {
        struct perf_source source = perf_sources_find(script->sources, header);
        perf_samples_open(script->samples, &source, header);
    }
}

/* "# hostname : vm" */
static void read_comment(struct script *script, struct text line)
{
    size_t colon = text_find(line, " : ");
    if (colon != NOT_FOUND)
        profile_add_fact(script->reader->profile, text_trim(text_after(text_head(line, colon), 1)),
                         text_trim(text_after(line, colon + 3)));
}

/* With no field but the address and the symbol, a sample starts with its first entry. */
static bool read_headless_sample(struct script *script, struct text line)
{
    struct perf_header header;
    if (script->has_headers || !perf_starts_with_entry(line))
        return false;
    perf_parse_bare_header(TEXT(""), &header);
    struct perf_source source = perf_sources_find(script->sources, &header);
    perf_samples_open_at_entry(script->samples, &source, line);
    return true;
}

/* A line that is no plain header, and no part of a call chain. */
static void read_odd_line(struct script *script, struct text line)
{
    struct reader *reader = script->reader;
    bool is_open = perf_samples_is_open(script->samples);
    if (text_starts(line, "PERF_RECORD_") || (script->is_in_record && is_blank(line.at[0])))
        return;
    line = buffer_set(&script->line, line); /* which the peek would move */
    if (!is_open && line.at[0] != '\t' && perf_starts_with_entry(input_peek(reader->input, 32))) {
        struct perf_header header;
        perf_parse_bare_header(line, &header);
        script->has_headers = true;
        read_header(script, &header);
    } else if (line.at[0] == '#') {
        read_comment(script, line);
    } else if (is_open || !read_headless_sample(script, line)) {
        reader_lose(reader, "skipped a line that is not perf script text: \"%.*s\"",
                    TEXT_ARGS(text_trim(line)));
    }
}

static void read_line(struct script *script, struct text line)
{
    struct perf_samples *samples = script->samples;
    bool is_open = perf_samples_is_open(samples);
    struct perf_header header;
    struct perf_entry entry;
    const struct perf_source *source =
        is_open ? NULL : perf_sources_recall(script->sources, line, &header);
    if (source) {
        script->is_in_record = false;
        script->has_headers = true;
        perf_samples_open(samples, source, &header);
    } else if (!text_trim(line).size || (is_open && perf_is_trailer(line))) {
        perf_samples_close(samples);
        script->is_in_record = false;
    } else if (perf_is_header(line, &header)) {
        script->has_headers = true;
        read_header(script, &header);
    } else if (!script->has_headers && line.at[0] != '\t' &&
               perf_parse_flat_sample(line, &header)) {
        read_header(script, &header);
    } else if (is_open && perf_is_source_line(line)) {
        perf_samples_add_source_line(samples, line);
    } else if (is_open && perf_parse_entry(line, &entry) &&
               (is_blank(line.at[0]) || entry.module.size)) {
        perf_samples_add_entry(samples, line);
    } else {
        read_odd_line(script, line);
    }
}

static void script_init(struct script *script, struct reader *reader)
{
    *script = (struct script){
        .reader = reader, .sources = perf_sources_new(reader), .waits = perf_waits_new(reader)};
    script->samples = perf_samples_new(reader, script->waits);
}

static void script_release(struct script *script)
{
    perf_samples_free(script->samples);
    perf_waits_free(script->waits);
    perf_sources_free(script->sources);
    buffer_release(&script->line);
}

static int read_part(struct reader *reader, void *state)
{
    struct script own;
    if (reader->is_part)
        script_init(&own, reader);
    struct script *script = reader->is_part ? &own : state;
    struct input *input = reader->input;
    bool is_cut = false;
    for (struct text line; !is_cut;) {
        uint64_t start = input->offset;
        if (!input_line(input, &line))
            break;
        is_cut = input->offset - start == line.size && !perf_is_whole_line(line);
        if (is_cut)
            reader_lose(reader, "skipped the last line, which is cut short; the last stack may "
                                "lack its outer callers");
        else
            read_line(script, line);
    }
    if (is_cut || input->offset < ((const struct script *)state)->size)
        perf_samples_close(script->samples);
    else
        perf_samples_close_last(script->samples);
    perf_samples_flush(script->samples);
    if (reader->is_part)
        script_release(&own);
    return 0;
}

static bool needs_order(const void *state)
{
    const struct script *script = state;
    return perf_waits_have_switches(script->waits);
}

static int read_script(struct reader *reader)
{
    static const struct splitter splitter = {perf_find_sample_start, read_part, needs_order};
    struct script script;
    script_init(&script, reader);
    if (reader->input->descriptor >= 0)
        script.size = reader->input->file_end - reader->input->file_start;
    int status = reader_read_parts(reader, &splitter, &script);
    if (status == 0)
        status = perf_waits_finish(script.waits);
    script_release(&script);
    return status == 0 ? perf_events_finish(reader) : -1;
}

const struct format perf_script_format = {
    .name = "perf-script",
    .summary = "the text that Linux's `perf script` prints",
    .bid = perf_bid,
    .member_ending = ".data.txt", /* perfcollect */
    .read = read_script,
};
