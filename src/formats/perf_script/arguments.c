#include "formats/perf_script/arguments.h"

#include "base/escape.h"
#include "base/number.h"

struct text perf_describe_arguments(struct object *metadata, struct text arguments)
{
    struct text key = TEXT("arguments");
    struct text value = {0};
    for (struct text rest = arguments;;) {
        struct text word = text_take_word(&rest);
        size_t size = text_span(word, is_word_character);
        bool is_key = size && text_starts(text_after(word, size), "=");
        if ((is_key || !word.size) && value.size)
            escape_json(object_key(metadata, key), value);
        if (!word.size)
            return object_finish(metadata);
        if (is_key) {
            key = text_head(word, size);
            value = text_after(word, size + 1);
        } else if (!text_is(word, "==>")) {
            value = text_between(value.at ? value.at : word.at, word.at + word.size);
        }
    }
}

/* The last, since a command's name comes first and may hold anything. */
static struct text after_last(struct text text, const char *key)
{
    size_t found = text_find_last(text, key);
    return found == NOT_FOUND ? TEXT("") : text_after(text, found + strlen(key));
}

/* "comm=db pid=12 prio=120", or with libtraceevent's plugin "db:12 [120]". */
static int64_t find_id(struct text text, const char *key)
{
    struct text rest = after_last(text, key);
    if (!rest.size && text_contains(text, " ["))
        rest = after_last(text_head(text, text_find_last(text, " [")), ":");
    int64_t id;
    return number_parse_integer(text_take_word(&rest), &id) && id >= 0 && id <= INT32_MAX
               ? id
               : UNKNOWN_PID;
}

struct perf_sched_fields perf_parse_sched_fields(struct text arguments)
{
    struct perf_sched_fields fields = {UNKNOWN_PID, UNKNOWN_PID, 0, UNKNOWN_PID};
    size_t arrow = text_find(arguments, " ==> ");
    if (arrow == NOT_FOUND) {
        fields.pid = find_id(arguments, " pid=");
        struct text delay = after_last(arguments, " delay=");
        if (!number_parse_integer(text_take_word(&delay), &fields.delay_ns))
            fields.delay_ns = 0;
        return fields;
    }
    struct text before = text_head(arguments, arrow);
    fields.prev_pid = find_id(before, " prev_pid=");
    fields.next_pid = find_id(text_after(arguments, arrow), " next_pid=");
    struct text state = text_take_last_word(&before);
    text_drop_prefix(&state, "prev_state=");
    if (is_letter(text_first(state)))
        fields.prev_state = state.at[0];
    return fields;
}
