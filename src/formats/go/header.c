/* See goroutineheader in Go's runtime/traceback.go, and waitReasonStrings in runtime2.go. */
#include "formats/go/header.h"

#include "base/number.h"
#include "formats/go/labels.h"
#include "shapes/located/values.h"
#include "shapes/waiting.h"

/* By how the state starts. The first row that fits counts. */
static const struct {
    const char *start;
    enum wait_kind kind;
} waits[] = {
    {"runnable", WAIT_CPU},
    {"preempted", WAIT_CPU},
    {"sleep", WAIT_SLEEP},
    {"IO wait", WAIT_IO},
    {"sync.Mutex.", WAIT_LOCK},
    {"sync.RWMutex.", WAIT_LOCK},
    {"sync.", WAIT_CONDITION},
    {"chan ", WAIT_CONDITION},
    {"select", WAIT_CONDITION},
    {"synctest.", WAIT_CONDITION},
    {"coroutine", WAIT_CONDITION},
    {"GC assist wait", WAIT_CONDITION},
    {"wait for GC cycle", WAIT_CONDITION},
    {"idle", WAIT_IDLE},
    {"GC sweep wait", WAIT_IDLE},
    {"GC scavenge wait", WAIT_IDLE},
    {"finalizer wait", WAIT_IDLE},
    {"cleanup wait", WAIT_IDLE},
    {"trace reader", WAIT_IDLE},
};

/* "semacquire" is a lock in older releases but also a WaitGroup, and "syscall" may be anything. */
static enum wait_kind find_wait(struct text state)
{
    for (size_t i = 0; i < COUNT_OF(waits); i++)
        if (text_starts(state, waits[i].start))
            return waits[i].kind;
    return text_contains(state, "(idle)") ? WAIT_IDLE : WAIT_UNKNOWN;
}

/* `rest` follows the word "goroutine". After a fatal error, "gp=0x1c0 m=nil" follows the id. */
static bool parse_rest(struct goroutine_header *header, struct text rest)
{
    if (!number_parse_integer(text_take_word(&rest), &header->id) ||
        !(text_starts(rest, " [") || text_starts(rest, " gp=")))
        return false;
    text_take_until(&rest, '[');
    header->labels = text_after(rest, text_find_byte(rest, '{'));
    rest = text_head(rest, rest.size - header->labels.size);
    text_drop_suffix(&rest, " labels:");
    rest = text_head(rest, text_find_byte(rest, ']'));
    header->state = text_take_until(&rest, ',');
    while (rest.size) {
        struct text detail = text_trim(text_take_until(&rest, ','));
        header->is_locked |= text_is(detail, "locked to thread");
        if (text_drop_suffix(&detail, " minutes"))
            number_parse_integer(detail, &header->minutes);
    }
    return header->state.size;
}

bool goroutine_header_parse(struct goroutine_header *header, struct text line)
{
    line = text_trim_end(line);
    size_t start =
        text_ends(line, "]:") || text_ends(line, "}:") ? text_find(line, "goroutine ") : NOT_FOUND;
    if (start == NOT_FOUND || (start && !is_blank(line.at[start - 1])))
        return false;
    *header = (struct goroutine_header){0};
    for (struct text prefix = text_head(line, start); text_take_word(&prefix).size;)
        header->prefix_words++;
    return parse_rest(header, text_after(line, start + strlen("goroutine")));
}

bool goroutine_is_waiting(const struct goroutine_header *header)
{
    static const char *const busy[] = {"running", "GC worker (active)", "GC assist marking",
                                       "copystack", NULL};
    struct text state = header->state;
    text_drop_suffix(&state, " (scan)");
    return !text_is_any(state, busy);
}

void goroutine_describe(const struct goroutine_header *header, struct profile *profile,
                        struct object *metadata)
{
    static const char *const keys[] = {"goroutine", "state",      "wait", "waited",
                                       "locked",    "created_by", NULL};
    object_add_integer(metadata, "goroutine", header->id);
    object_add_text(metadata, "state", header->state);
    waiting_add_label(metadata, find_wait(header->state));
    if (header->minutes)
        located_format_amount(profile, object_key(metadata, TEXT("waited")), TEXT("waited"),
                              header->minutes, TEXT("minutes"));
    if (header->is_locked)
        object_add_flag(metadata, "locked", true);
    go_add_labels(metadata, header->labels, keys);
}
