#include "formats/jstack/titles.h"

#include "model/profile.h"
#include "parse/numeral.h"

static struct text state_named(struct text word)
{
    static const struct {
        const char *word, *state;
    } states[] = {
        {"RUNNABLE", "RUNNABLE"},
        {"BLOCKED", "BLOCKED"},
        {"WAITING", "WAITING"},
        {"TIMED_WAITING", "TIMED_WAITING"},
        /* Android's. */
        {"Runnable", "RUNNABLE"},
        {"Native", "RUNNABLE"},
        {"Suspended", "RUNNABLE"},
        {"Blocked", "BLOCKED"},
        {"Waiting", "WAITING"},
        {"TimedWaiting", "TIMED_WAITING"},
        {"Sleeping", "TIMED_WAITING"},
    };
    text_drop_prefix(&word, "state=");
    for (size_t i = 0; i < COUNT_OF(states); i++)
        if (text_is(word, states[i].word))
            return text_of(states[i].state);
    return TEXT("");
}

static bool read_id(struct thread_title *title, struct text word)
{
    uint64_t tid;
    if (!numeral_parse_decimal_or_hex(word, &tid) || tid > INT64_MAX)
        return false;
    title->tid = (int64_t)tid;
    return true;
}

/* Reads what follows the name, and says whether that has an id or a state. */
static bool read_details(struct thread_title *title, struct text rest)
{
    bool has_id = text_starts(rest, " #");
    bool has_priority = false;
    while (rest.size && !title->state.size) {
        struct text word = text_take_word(&rest);
        title->state = state_named(word);
        has_priority |= text_starts(word, "prio=");
        title->is_hotspot |= text_starts(word, "nid=0x") || text_starts(word, "os_prio=");
        if (text_drop_prefix(&word, "nid=") || text_drop_prefix(&word, "Id=") ||
            text_drop_prefix(&word, "id=") || text_drop_prefix(&word, "t@") ||
            (has_priority && !text_starts(word, "tid=0x") && text_drop_prefix(&word, "tid="))) {
            has_id = true;
            read_id(title, word);
        }
    }
    if (text_drop_prefix(&rest, " on ")) {
        text_drop_prefix(&rest, "lock=");
        title->awaited = text_take_word(&rest);
    }
    return has_id || title->state.size;
}

/* A name may hold quotes, so it ends at the last one before the owner of a lock is named. */
static bool parse_quoted(struct thread_title *title, struct text line)
{
    struct text own = text_head(line, text_find(line, " owned by \""));
    size_t quote = text_find_last(own, "\" ");
    if (title->is_of_dump_to_file && text_last(own) == '"')
        quote = own.size - 1;
    if (quote == NOT_FOUND)
        return false;
    title->name = text_head(own, quote);
    return read_details(title, text_after(own, quote + 1)) || title->is_of_dump_to_file;
}

static bool parse_numbered(struct thread_title *title, struct text line)
{
    size_t digits = text_span(line, is_digit);
    if (!read_id(title, text_head(line, digits)))
        return false;
    line = text_after(line, digits);
    if (text_drop_prefix(&line, ": (state = ")) {
        title->state = text_starts(line, "IN_") ? TEXT("RUNNABLE") : TEXT("BLOCKED");
        return true;
    }
    title->has_bare_frames = text_drop_prefix(&line, " (") && text_drop_suffix(&line, "):");
    title->name = line;
    return title->has_bare_frames;
}

bool thread_title_parse(struct thread_title *title, struct text line)
{
    *title = (struct thread_title){.tid = UNKNOWN_PID};
    if (text_drop_prefix(&line, "Thread "))
        return parse_numbered(title, line);
    if (text_drop_prefix(&line, "#")) {
        title->is_of_dump_to_file = title->has_bare_frames = true;
        if (!read_id(title, text_take_until(&line, ' ')))
            return false;
    }
    return text_drop_prefix(&line, "\"") && parse_quoted(title, line);
}
