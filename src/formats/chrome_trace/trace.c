#include "formats/chrome_trace/trace.h"

#include "base/number.h"

struct text chrome_key(struct chrome_trace *trace, char kind, const enum event_member *members,
                       size_t count)
{
    trace->key.size = 0;
    buffer_add_byte(&trace->key, kind);
    for (size_t i = 0; i < count; i++) {
        buffer_add(&trace->key, chrome_id(event_text(&trace->event, members[i])));
        buffer_add_byte(&trace->key, '\0');
    }
    return buffer_text(&trace->key);
}

/* PyTorch has words where the format wants numbers: "pid":"Spans", "tid":"stream 7". */
static void read_id(struct chrome_trace *trace, enum event_member member, int64_t *id,
                    uint32_t *name)
{
    struct text text = event_text(&trace->event, member);
    if (!number_parse_integer(chrome_id(text), id))
        *name = profile_string(trace->reader->profile, text);
}

uint32_t chrome_process(struct chrome_trace *trace)
{
    bool is_new;
    uint32_t id = tracks_find(&trace->tracks,
                              chrome_key(trace, 'p', (enum event_member[]){EVENT_PID}, 1), &is_new);
    struct track *process = &trace->tracks.list.at[id];
    if (is_new)
        read_id(trace, EVENT_PID, &process->pid, &process->process);
    return id;
}

bool chrome_repeats(struct chrome_trace *trace, enum event_member member, struct buffer *last)
{
    struct text text = event_text(&trace->event, member);
    if (text_equal(text, buffer_text(last)))
        return true;
    buffer_set(last, text);
    return false;
}

/* Runs of events share a thread. */
uint32_t chrome_thread(struct chrome_trace *trace)
{
    bool has_same_pid = chrome_repeats(trace, EVENT_PID, &trace->last_pid);
    if (chrome_repeats(trace, EVENT_TID, &trace->last_tid) && has_same_pid &&
        trace->last_thread != NO_ID)
        return trace->last_thread;
    bool is_new;
    struct text key = chrome_key(trace, 't', (enum event_member[]){EVENT_PID, EVENT_TID}, 2);
    trace->last_thread = tracks_find(&trace->tracks, key, &is_new);
    if (is_new) {
        uint32_t process = chrome_process(trace);
        struct track *track = &trace->tracks.list.at[trace->last_thread];
        track->parent = process;
        track->pid = trace->tracks.list.at[process].pid;
        read_id(trace, EVENT_TID, &track->tid, &track->name);
    }
    return trace->last_thread;
}

int64_t chrome_time(const struct chrome_trace *trace, enum event_member member)
{
    int64_t time;
    return number_parse_decimal(event_text(&trace->event, member), trace->time_decimals, &time)
               ? time
               : NO_TIME;
}
