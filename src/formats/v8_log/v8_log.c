/*
 * V8's tick log, from `node --prof`: raw (raw.c), or as the JSON that
 * `node --prof-process --preprocess` makes of it. JsonProfile in V8's tools/profile.mjs writes
 * that.
 *
 *     {"code": [{"name": "fib /srv/a.js:3:13", "type": "JS", "kind": "Opt"}, ...],
 *      "ticks": [{"tm": 201123, "vm": 0, "s": [0, 170, -1, 26758029]}, ...]}
 *
 * Traps: "s" is pairs, innermost first: a place in "code" and an offset, or -1 and an address.
 * Times are microseconds, whatever V8's sources call them. The interval is not recorded.
 */
#include "base/time_units.h"
#include "formats/format.h"
#include "formats/v8_log/raw.h"
#include "parse/json_stream.h"
#include "reader/held.h"

struct tick {
    int64_t time_ns, vm_state;
    size_t depth;
};

struct log {
    struct v8_ticks ticks;
    struct tick tick;
    bool has_code, is_at_offset;
    /* Ticks that come before the code wait for it. */
    ARRAY(struct tick) early_ticks;
    ARRAY(uint32_t) early_stacks;
};

static int take_code(void *state, const struct json *code)
{
    struct v8_ticks *ticks = &((struct log *)state)->ticks;
    struct text type = json_text(json_get(code, "type"));
    struct text kind = json_text(json_get(code, "kind"));
    enum v8_code_type code_type = text_is(type, "JS")           ? V8_SCRIPT
                                  : text_is(type, "SHARED_LIB") ? V8_LIBRARY
                                  : text_is(kind, "RegExp")     ? V8_REGEXP
                                                                : V8_NATIVE;
    v8_add_code(ticks, (struct v8_code){
                           .name = json_text(json_get(code, "name")),
                           .deoptimization = json_text(json_get(json_get(code, "deopt"), "reason")),
                           .type = code_type,
                           .is_interpreted = text_is(kind, "Unopt"),
                       });
    return 0;
}

static int end_code(void *state)
{
    ((struct log *)state)->has_code = true;
    return 0;
}

static int start_tick(void *state, const struct json *token)
{
    struct log *log = state;
    (void)token;
    log->tick = (struct tick){.time_ns = NO_TIME};
    log->ticks.stack.count = 0;
    log->is_at_offset = false;
    return 0;
}

static int take_time(void *state, const struct json *time)
{
    json_decimal(time, MICROSECOND_DECIMALS, &((struct log *)state)->tick.time_ns);
    return 0;
}

static int take_vm_state(void *state, const struct json *vm_state)
{
    ((struct log *)state)->tick.vm_state = json_integer(vm_state, 0);
    return 0;
}

static int take_stack_item(void *state, const struct json *item)
{
    struct log *log = state;
    if (!log->is_at_offset) {
        uint64_t code = (uint64_t)json_integer(item, -1);
        ARRAY_PUSH(log->ticks.stack, (uint32_t)MIN(code, NO_ID));
    }
    log->is_at_offset = !log->is_at_offset;
    profile_check_depth(log->ticks.reader->profile, log->ticks.stack.count);
    return 0;
}

static int end_tick(void *state)
{
    struct log *log = state;
    struct v8_ticks *ticks = &log->ticks;
    if (log->tick.time_ns == NO_TIME) {
        reader_lose(ticks->reader, "skipped a tick that has no time");
    } else if (log->has_code) {
        v8_add_tick(ticks, log->tick.time_ns, log->tick.vm_state);
    } else {
        log->tick.depth = ticks->stack.count;
        ARRAY_PUSH(log->early_ticks, log->tick);
        for (size_t i = 0; i < ticks->stack.count; i++)
            ARRAY_PUSH(log->early_stacks, ticks->stack.at[i]);
    }
    return held_check(ticks->reader, HELD_BYTES(log->early_ticks) + HELD_BYTES(log->early_stacks),
                      "ticks");
}

static int read_json(struct log *log)
{
    static const struct json_route routes[] = {
        {"code", .close = end_code},
        {"code/[]", .take = take_code},
        {"ticks/[]", .open = start_tick, .close = end_tick},
        {"ticks/[]/tm", .take = take_time},
        {"ticks/[]/vm", .take = take_vm_state},
        {"ticks/[]/s/[]", .take = take_stack_item},
    };
    struct reader *reader = log->ticks.reader;
    enum json_result result =
        json_read(reader->input, routes, COUNT_OF(routes), log, JSON_MAY_END_EARLY);
    if (result == JSON_FAILED)
        return -1;
    /* Node.js can exit before a pipe has taken all of its output. */
    if (!log->has_code || (result == JSON_CUT_SHORT && !log->ticks.count))
        return reader_fail(reader, "the JSON is cut short, or has no list of code");
    if (result == JSON_CUT_SHORT)
        reader_lose(reader, "the JSON is cut short");
    for (size_t i = 0, next = 0; i < log->early_ticks.count; i++) {
        struct tick tick = log->early_ticks.at[i];
        log->ticks.stack.count = 0;
        for (size_t end = next + tick.depth; next < end; next++)
            ARRAY_PUSH(log->ticks.stack, log->early_stacks.at[next]);
        v8_add_tick(&log->ticks, tick.time_ns, tick.vm_state);
    }
    return 0;
}

static int read_v8_log(struct reader *reader)
{
    struct log log = {0};
    v8_ticks_init(&log.ticks, reader);
    bool is_json = text_first(text_trim_start(input_peek(reader->input, 4096))) == '{';
    int status = is_json ? read_json(&log) : v8_read_raw_log(&log.ticks);
    v8_ticks_finish(&log.ticks);
    ARRAY_RELEASE(log.early_ticks);
    ARRAY_RELEASE(log.early_stacks);
    return status;
}

static enum bid bid_v8_log(const struct probe *probe)
{
    return v8_is_raw_log(probe->head) ? BID_CERTAIN : BID_NONE;
}

const struct format v8_log_format = {
    .name = "v8-log",
    .summary = "node --prof, raw or after --prof-process --preprocess",
    .bid = bid_v8_log,
    .json_marks = (const char *const[]){"code/[]/type", "ticks/[]/tm", "functions/[]/codes", NULL},
    .ends_every_line = true,
    .read = read_v8_log,
};
