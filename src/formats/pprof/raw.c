/*
 * See Profile.String in pprof's profile/profile.go.
 *
 *     PeriodType: cpu nanoseconds
 *     Period: 10000000
 *     Samples:
 *     samples/count cpu/nanoseconds[dflt]
 *               3   30000000: 1 2
 *                     route:[/cart]
 *     Locations
 *          1: 0x4a10 M=1 main.mix /src/cart.go:17:0 s=15
 *                  main.price /src/cart.go:22:0 s=20(_ZN4main5priceEv)
 *     Mappings
 *     1: 0x400000/0x4b0000/0x0 /bin/cart 6f3a21 [FN]
 *
 * Nothing is quoted, though names, paths and labels may hold spaces. Older releases print no
 * column. The duration is cut to four characters, which loses its unit.
 */
#include "formats/pprof/raw.h"

#include "base/number.h"
#include "formats/pprof/schema.h"
#include "parse/protobuf.h"
#include "reader/held.h"

enum section {
    IN_HEADER,
    IN_TYPES,
    IN_SAMPLES,
    IN_LOCATIONS,
    IN_MAPPINGS,
};

struct raw {
    struct reader *reader;
    struct buffer *out;
    enum section section;
    struct pool strings, functions; /* a function is its encoding without the id */
    struct buffer open;             /* the sample or location that the next line may add to */
    struct buffer part;
};

bool pprof_is_raw(struct text head)
{
    head = text_trim_start(head);
    if (!text_starts(head, "Comment:") && !text_starts(head, "Doc:") &&
        !text_starts(head, "Period"))
        return false;
    for (bool has_period = false; head.size;) {
        struct text line = text_trim(text_take_line(&head));
        if (text_is(line, "Samples:"))
            return has_period;
        has_period |= text_starts(line, "Period: ");
    }
    return false;
}

static void add_string(struct raw *raw, struct buffer *out, uint32_t number, struct text text)
{
    protobuf_add_varint(out, number, pool_intern(&raw->strings, text));
}

static void add_part(struct raw *raw, struct buffer *out, uint32_t number)
{
    protobuf_add_bytes(out, number, buffer_text(&raw->part));
    raw->part.size = 0;
}

static void close_record(struct raw *raw)
{
    if (raw->open.size)
        protobuf_add_bytes(raw->out, raw->section == IN_SAMPLES ? PROFILE_SAMPLE : PROFILE_LOCATION,
                           buffer_text(&raw->open));
    raw->open.size = 0;
}

static void add_type(struct raw *raw, uint32_t number, struct text name, struct text unit)
{
    add_string(raw, &raw->part, TYPE_NAME, name);
    add_string(raw, &raw->part, TYPE_UNIT, unit);
    add_part(raw, raw->out, number);
}

/* Any other line goes on with a comment. */
static void read_header(struct raw *raw, struct text line)
{
    int64_t period;
    if (text_drop_prefix(&line, "PeriodType:")) {
        struct text name = text_take_word(&line);
        add_type(raw, PROFILE_PERIOD_TYPE, name, text_trim(line));
    } else if (text_drop_prefix(&line, "Period: ") && number_parse_integer(line, &period)) {
        protobuf_add_varint(raw->out, PROFILE_PERIOD, (uint64_t)period);
    } else if (text_drop_prefix(&line, "Time: ")) {
        profile_add_fact(raw->reader->profile, TEXT("time"), line);
    } else if (text_drop_prefix(&line, "Doc: ")) {
        add_string(raw, raw->out, PROFILE_DOC_URL, line);
    } else if (!text_starts(line, "Duration: ")) {
        text_drop_prefix(&line, "Comment:");
        add_string(raw, raw->out, PROFILE_COMMENT, text_trim(line));
    }
}

static bool read_types(struct raw *raw, struct text line)
{
    raw->section = IN_SAMPLES;
    while (line.size) {
        size_t slash = text_find_byte(line, '/');
        if (slash == NOT_FOUND)
            return false;
        struct text rest = text_after(line, slash);
        size_t end = slash + text_take_word(&rest).size;
        struct text type = text_head(line, end);
        line = text_trim_start(text_after(line, end));
        bool is_default = text_drop_suffix(&type, "[dflt]");
        struct text name = text_head(type, text_find_last(type, "/"));
        add_type(raw, PROFILE_SAMPLE_TYPE, name, text_after(type, name.size + 1));
        if (is_default)
            add_string(raw, raw->out, PROFILE_DEFAULT_SAMPLE_TYPE, name);
    }
    return true;
}

static bool add_numbers(struct raw *raw, uint32_t number, struct text words)
{
    for (struct text word; (word = text_take_word(&words)).size;) {
        int64_t value;
        if (!number_parse_integer(word, &value))
            return false;
        buffer_add_varint(&raw->part, (uint64_t)value);
    }
    add_part(raw, &raw->open, number);
    return true;
}

/* Takes "key:[values]" off a line. */
static bool take_label(struct text *line, struct text *key, struct text *values)
{
    size_t open = text_find(*line, ":[");
    if (open == NOT_FOUND || text_last(*line) != ']')
        return false;
    *key = text_head(*line, open);
    struct text rest = text_after(*line, open + 2);
    size_t close = text_find(text_head(rest, text_find(rest, ":[")), "] ");
    *values = text_head(rest, close == NOT_FOUND ? rest.size - 1 : close);
    *line = text_trim_start(text_after(rest, values->size + 1));
    return true;
}

/* Takes "12" or "12 milliseconds" off the values of a label. */
static bool take_amount(struct text *values, int64_t *number, struct text *unit)
{
    int64_t next;
    if (!number_parse_integer(text_take_word(values), number))
        return false;
    struct text rest = *values;
    *unit = text_take_word(&rest);
    if (number_parse_integer(*unit, &next))
        *unit = TEXT("");
    else
        *values = text_trim_start(rest);
    return true;
}

/* Strings have one line and numbers another, with nothing to say which is which. */
static bool are_amounts(struct text line)
{
    int64_t number;
    struct text unit;
    for (struct text key, values; take_label(&line, &key, &values);) {
        do {
            if (!take_amount(&values, &number, &unit))
                return false;
        } while (values.size);
    }
    return true;
}

static bool read_labels(struct raw *raw, struct text line)
{
    bool has_numbers = are_amounts(line);
    for (struct text key, values; take_label(&line, &key, &values);) {
        do {
            int64_t number;
            struct text unit;
            add_string(raw, &raw->part, LABEL_KEY, key);
            if (has_numbers && take_amount(&values, &number, &unit)) {
                protobuf_add_varint(&raw->part, LABEL_NUMBER, (uint64_t)number);
                add_string(raw, &raw->part, LABEL_UNIT, unit);
            } else {
                add_string(raw, &raw->part, LABEL_STRING, values);
                values.size = 0;
            }
            add_part(raw, &raw->open, SAMPLE_LABEL);
        } while (values.size);
    }
    return !line.size;
}

static bool read_sample(struct raw *raw, struct text line)
{
    if (text_last(line) == ']')
        return raw->open.size && read_labels(raw, line);
    close_record(raw);
    return text_contains(line, ":") &&
           add_numbers(raw, SAMPLE_VALUE, text_take_until(&line, ':')) &&
           add_numbers(raw, SAMPLE_LOCATION, line);
}

/* Takes a last ":12" off a text. */
static bool take_position(struct text *text, int64_t *number)
{
    size_t colon = text_find_last(*text, ":");
    if (colon == NOT_FOUND || !number_parse_integer(text_after(*text, colon + 1), number))
        return false;
    text->size = colon;
    return true;
}

/* Takes the path off "name path". One with spaces is only known by its start. */
static struct text take_path(struct text *text)
{
    size_t space = text_find(*text, " /");
    if (space == NOT_FOUND || text_ends(text_head(*text, space), "operator"))
        space = text_find_last(*text, " ");
    struct text path = text_after(*text, space == NOT_FOUND ? 0 : space + 1);
    text->size = space == NOT_FOUND ? 0 : space;
    return path;
}

/* "name path:line:column s=start(system name)" */
static bool add_line(struct raw *raw, struct text text)
{
    struct text name = text_head(text, text_find(text, " s="));
    struct text symbol = text_after(text, name.size + strlen(" s="));
    bool has_symbol = text_drop_suffix(&symbol, ")");
    int64_t start;
    int64_t line;
    int64_t column = 0;
    if (!number_parse_integer(text_take_until(&symbol, '('), &start) ||
        !take_position(&name, &column))
        return false;
    if (!take_position(&name, &line)) {
        line = column;
        column = 0;
    }
    add_string(raw, &raw->part, FUNCTION_FILE, take_path(&name));
    add_string(raw, &raw->part, FUNCTION_NAME, name);
    add_string(raw, &raw->part, FUNCTION_SYSTEM_NAME, has_symbol ? symbol : name);
    protobuf_add_present(&raw->part, FUNCTION_START_LINE, (uint64_t)start);
    uint32_t function = pool_intern(&raw->functions, buffer_text(&raw->part));
    raw->part.size = 0;
    protobuf_add_varint(&raw->part, LINE_FUNCTION, function);
    protobuf_add_varint(&raw->part, LINE_NUMBER, (uint64_t)line);
    protobuf_add_varint(&raw->part, LINE_COLUMN, (uint64_t)column);
    add_part(raw, &raw->open, LOCATION_LINE);
    return true;
}

/* Takes "12: " off a line that goes on with an address. */
static bool take_id(struct text *line, uint64_t *id)
{
    struct text rest = *line;
    if (!number_parse_unsigned(text_take_until(&rest, ':'), id) || !text_starts(rest, " 0x"))
        return false;
    *line = rest;
    return true;
}

static bool read_location(struct raw *raw, struct text line)
{
    uint64_t number;
    if (take_id(&line, &number)) {
        close_record(raw);
        protobuf_add_present(&raw->open, LOCATION_ID, number);
        if (!number_parse_hex(text_take_word(&line), &number))
            return false;
        protobuf_add_varint(&raw->open, LOCATION_ADDRESS, number);
        if (text_drop_prefix(&line, " M=") && number_parse_unsigned(text_take_word(&line), &number))
            protobuf_add_varint(&raw->open, LOCATION_MAPPING, number);
        text_drop_prefix(&line, " [F]");
        line = text_trim(line);
    }
    if (text_is(line, "??"))
        add_part(raw, &raw->open, LOCATION_LINE);
    return raw->open.size && (!line.size || text_is(line, "??") || add_line(raw, line));
}

static bool read_mapping(struct raw *raw, struct text line)
{
    static const char *const flags[MAPPING_FLAG_COUNT] = {"[FN]", "[FL]", "[LN]", "[IN]"};
    uint64_t number;
    if (!take_id(&line, &number))
        return false;
    protobuf_add_varint(&raw->part, MAPPING_ID, number);
    struct text range = text_take_word(&line);
    for (uint32_t field = MAPPING_START; field <= MAPPING_OFFSET; field++) {
        if (!number_parse_hex(text_take_until(&range, '/'), &number))
            return false;
        protobuf_add_varint(&raw->part, field, number);
    }
    for (uint32_t flag = MAPPING_FLAG_COUNT; flag-- > 0;)
        protobuf_add_varint(&raw->part, MAPPING_HAS_FUNCTIONS + flag,
                            text_drop_suffix(&line, flags[flag]));
    struct text path = line;
    struct text build_id = text_take_last_word(&path);
    if (text_all(build_id, is_hex_digit) && (text_trim(path).size || text_starts(line, "  ")))
        add_string(raw, &raw->part, MAPPING_BUILD_ID, build_id);
    else
        path = line;
    add_string(raw, &raw->part, MAPPING_FILE, text_trim(path));
    add_part(raw, raw->out, PROFILE_MAPPING);
    return true;
}

static bool read_line(struct raw *raw, struct text line)
{
    static const char *const next_headings[] = {[IN_HEADER] = "Samples:",
                                                [IN_SAMPLES] = "Locations",
                                                [IN_LOCATIONS] = "Mappings",
                                                [IN_MAPPINGS] = NULL};
    if (text_is(line, next_headings[raw->section])) {
        close_record(raw);
        raw->section++;
        return true;
    }
    switch (raw->section) {
    case IN_HEADER:
        read_header(raw, line);
        return true;
    case IN_TYPES:
        return read_types(raw, line);
    case IN_SAMPLES:
        return read_sample(raw, line);
    case IN_LOCATIONS:
        return read_location(raw, line);
    default:
        return read_mapping(raw, line);
    }
}

static void add_tables(struct raw *raw)
{
    for (uint32_t id = 1; id < pool_size(&raw->functions); id++) {
        protobuf_add_varint(&raw->part, FUNCTION_ID, id);
        buffer_add(&raw->part, pool_text(&raw->functions, id));
        add_part(raw, raw->out, PROFILE_FUNCTION);
    }
    for (uint32_t i = 0; i < pool_size(&raw->strings); i++)
        protobuf_add_bytes(raw->out, PROFILE_STRING, pool_text(&raw->strings, i));
}

int pprof_encode_raw(struct reader *reader, struct buffer *message)
{
    struct raw raw = {reader, message};
    for (struct text line; !reader->error->failed && input_line(reader->input, &line);) {
        line = text_trim(line);
        if (!line.size || read_line(&raw, line))
            held_check(reader, message->size + raw.open.size, "samples");
        else if (raw.section == IN_MAPPINGS)
            reader_lose(reader, "skipped a line that is no mapping: \"%.*s\"", TEXT_ARGS(line));
        else
            reader_fail(reader, "`pprof -raw` prints no such line: \"%.*s\"", TEXT_ARGS(line));
        raw.part.size = 0;
    }
    if (raw.section != IN_MAPPINGS)
        reader_fail(reader, "the text of `pprof -raw` is cut short: it has no \"Mappings\"");
    add_tables(&raw);
    pool_release(&raw.strings);
    pool_release(&raw.functions);
    buffer_release(&raw.open);
    buffer_release(&raw.part);
    return reader->error->failed ? -1 : 0;
}
