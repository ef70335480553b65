/*
 * The log as V8 writes it (src/logging/log.cc), which tools/tickprocessor.mjs reads.
 *
 *     shared-library,/usr/bin/node,0x400000,0xb71000,0
 *     code-creation,JS,10,202300,0x19143dc8b6b6,42,fib /srv/a.js:2:13,0x19143dc8a758,~
 *     code-move,0x19143dc8b6b6,0x19143dc8c000
 *     tick,0x1984ac2,659731,0,0x0,0,0x19143dc8c012
 *
 * Traps: an address means the code that lay there at the time. Older versions quote their names,
 * and before Node.js 8 code has no time stamp. C++ functions' names are not in the log at all.
 */
#include "formats/v8_log/raw.h"
#include "base/number.h"
#include "base/time_units.h"
#include "base/utf8.h"
#include "formats/v8_log/code_map.h"

struct raw_log {
    struct v8_ticks *ticks;
    struct code_map code, libraries;
    struct buffer name;
};

bool v8_is_raw_log(struct text head)
{
    head = text_trim_start(head);
    struct text line = text_take_line(&head);
    if (text_drop_prefix(&line, "v8-version,"))
        return is_digit(text_first(line));
    return text_starts(line, "shared-library,") && text_contains(line, ",0x");
}

static bool take_address(struct text *fields, uint64_t *address)
{
    return number_parse_hex(text_take_until(fields, ','), address);
}

/* Undoes \n, \\, \x2C and \u00e9, and returns how many bytes that was. */
static size_t add_escape(struct buffer *out, struct text text)
{
    char letter = text_first(text_after(text, 1));
    size_t digits = letter == 'x' ? 2 : letter == 'u' ? 4 : 0;
    uint64_t unit;
    if (!digits || !number_parse_hex(text_head(text_after(text, 2), digits), &unit)) {
        buffer_add_byte(out, letter == 'n' ? '\n' : '\\');
        return letter == 'n' || letter == '\\' ? 2 : 1;
    }
    uint64_t low;
    if (unit >> 10 == 0xd800 >> 10 && text_starts(text_after(text, 6), "\\u") &&
        number_parse_hex(text_head(text_after(text, 8), 4), &low) && low >> 10 == 0xdc00 >> 10) {
        utf8_add(out, (uint32_t)(0x10000 + ((unit & 0x3ff) << 10 | (low & 0x3ff))));
        return 12;
    }
    utf8_add(out, (uint32_t)unit);
    return 2 + digits;
}

/* Valid until the next name is taken. */
static struct text take_name(struct raw_log *log, struct text *fields)
{
    /* A newer V8 quotes nothing, but a regular expression may start with a quote. */
    size_t end = text_last(*fields) == '"' ? fields->size - 1 : text_find_last(*fields, "\",");
    bool is_quoted = text_first(*fields) == '"' && end != NOT_FOUND && end > 0;
    struct text name = is_quoted ? text_after(text_head(*fields, end), 1)
                                 : text_head(*fields, text_find_byte(*fields, ','));
    *fields = text_after(*fields, is_quoted ? end + 2 : name.size + 1);
    log->name.size = 0;
    for (size_t plain; (plain = text_find_byte(name, '\\')) != NOT_FOUND;) {
        buffer_add(&log->name, text_head(name, plain));
        name = text_after(name, plain);
        name = text_after(name, add_escape(&log->name, name));
    }
    buffer_add(&log->name, name);
    return buffer_text(&log->name);
}

static bool read_library(struct raw_log *log, struct text fields)
{
    struct text name = take_name(log, &fields);
    uint64_t start;
    uint64_t end;
    if (!take_address(&fields, &start) || !take_address(&fields, &end) || end < start)
        return false;
    uint32_t code = v8_add_code(log->ticks, (struct v8_code){.name = name, .type = V8_LIBRARY});
    code_map_add(&log->libraries, (struct code_range){start, end - start, code});
    return true;
}

static bool read_code(struct raw_log *log, struct text fields)
{
    bool is_regexp = text_is(text_take_until(&fields, ','), "RegExp");
    text_take_until(&fields, ','); /* its kind, by a number that changes between versions */
    if (!text_starts(fields, "0x"))
        text_take_until(&fields, ','); /* when */
    struct code_range range;
    if (!take_address(&fields, &range.start) ||
        !number_parse_unsigned(text_take_until(&fields, ','), &range.size))
        return false;
    struct text name = take_name(log, &fields);
    /* Only a function has more fields: its own address, and a sign for how it was compiled. */
    enum v8_code_type type = is_regexp ? V8_REGEXP : fields.size ? V8_SCRIPT : V8_NATIVE;
    range.code = v8_add_code(
        log->ticks,
        (struct v8_code){.name = name, .type = type, .is_interpreted = text_last(fields) == '~'});
    code_map_add(&log->code, range);
    return true;
}

static bool read_move(struct raw_log *log, struct text fields)
{
    uint64_t from;
    uint64_t to;
    if (!take_address(&fields, &from) || !take_address(&fields, &to))
        return false;
    struct code_range range = code_map_remove(&log->code, from);
    range.start = to;
    code_map_add(&log->code, range);
    return true;
}

static bool read_deletion(struct raw_log *log, struct text fields)
{
    uint64_t start;
    if (!take_address(&fields, &start))
        return false;
    code_map_remove(&log->code, start);
    return true;
}

static void push_frame(struct raw_log *log, uint64_t address)
{
    uint32_t code = code_map_find(&log->code, address);
    if (code == NO_ID)
        code = code_map_find(&log->libraries, address);
    ARRAY_PUSH(log->ticks->stack, code);
}

static bool read_tick(struct raw_log *log, struct text fields)
{
    struct v8_ticks *ticks = log->ticks;
    uint64_t address;
    uint64_t top;
    int64_t time_ns;
    int64_t vm_state;
    if (!take_address(&fields, &address) ||
        !number_parse_decimal(text_take_until(&fields, ','), MICROSECOND_DECIMALS, &time_ns))
        return false;
    bool is_in_callback = text_is(text_take_until(&fields, ','), "1");
    if (!take_address(&fields, &top) ||
        !number_parse_integer(text_take_until(&fields, ','), &vm_state))
        return false;
    /* `top` is a C++ callback, or the top of the stack: a caller, if the leaf made no frame. */
    ticks->stack.count = 0;
    push_frame(log, is_in_callback ? top : address);
    uint32_t caller = is_in_callback ? NO_ID : code_map_find(&log->code, top);
    if (caller != NO_ID && ticks->codes.at[caller].type == V8_SCRIPT)
        ARRAY_PUSH(ticks->stack, caller);
    while (fields.size) {
        struct text field = text_take_until(&fields, ',');
        if (number_parse_hex(field, &address))
            push_frame(log, address);
        else if (text_is(field, "overflow"))
            reader_warn(ticks->reader, "V8 could not keep up, and dropped some ticks");
        else
            return false;
    }
    v8_add_tick(ticks, time_ns, vm_state);
    return true;
}

int v8_read_raw_log(struct v8_ticks *ticks)
{
    static const struct {
        const char *name;
        bool (*read)(struct raw_log *log, struct text fields);
    } records[] = {
        {"tick", read_tick},
        {"code-creation", read_code},
        {"code-move", read_move},
        {"code-delete", read_deletion},
        {"shared-library", read_library},
    };
    struct reader *reader = ticks->reader;
    struct raw_log log = {.ticks = ticks};
    reader_warn(reader, "a raw V8 log does not name C++ functions; for those, read the output of "
                        "`node --prof-process --preprocess isolate-*.log`");
    for (struct text line; input_line(reader->input, &line);) {
        line = text_trim(line);
        struct text name = text_take_until(&line, ',');
        for (size_t i = 0; i < COUNT_OF(records); i++)
            if (text_is(name, records[i].name) && !records[i].read(&log, line))
                reader_lose(reader, "skipped a malformed %s line", records[i].name);
    }
    code_map_release(&log.code);
    code_map_release(&log.libraries);
    buffer_release(&log.name);
    return 0;
}
