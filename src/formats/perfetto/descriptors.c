#include "formats/perfetto/descriptors.h"

enum {
    TRACK_UUID = 1,
    TRACK_NAME = 2,
    TRACK_PROCESS = 3,
    TRACK_THREAD = 4,
    TRACK_PARENT = 5,
    TRACK_STATIC_NAME = 10,
    THREAD_PID = 1,
    THREAD_TID = 2,
    THREAD_NAME = 5,
    THREAD_REFERENCE_US = 6,
    PROCESS_PID = 1,
    PROCESS_COMMAND = 2,
    PROCESS_NAME = 6,
    TREE_PROCESSES = 1,
    TREE_THREADS = 2,
    TREE_PROCESS_COMMAND = 3,
    TREE_THREAD_TID = 1,
    TREE_THREAD_NAME = 2,
    TREE_THREAD_PID = 3,
};

/* Real tracks lie a few levels deep, so this only ends a cycle. */
#define MOST_ANCESTORS 64

static uint32_t find(struct perfetto *trace, char kind, uint64_t first, uint64_t second)
{
    uint64_t key[] = {(uint64_t)kind, first, second};
    bool is_new;
    uint32_t id = tracks_find(&trace->tracks, (struct text){(char *)key, sizeof key}, &is_new);
    if (is_new)
        trace->tracks.list.at[id].is_floating = kind == 'u';
    return id;
}

uint32_t perfetto_track(struct perfetto *trace, uint64_t uuid)
{
    return find(trace, 'u', uuid, 0);
}

uint32_t perfetto_thread(struct perfetto *trace, int64_t pid, int64_t tid)
{
    uint32_t process = find(trace, 'p', (uint64_t)pid, 0);
    uint32_t thread = tid == UNKNOWN_PID ? process : find(trace, 't', (uint64_t)pid, (uint64_t)tid);
    struct track *tracks = trace->tracks.list.at;
    tracks[process].pid = tracks[thread].pid = pid;
    tracks[thread].tid = tid;
    tracks[thread].parent = thread == process ? NO_ID : process;
    return thread;
}

uint32_t perfetto_default_track(struct perfetto *trace)
{
    const struct sequence *sequence = trace->sequence;
    if (sequence->default_track || sequence->thread == NO_ID)
        return perfetto_track(trace, sequence->default_track);
    return sequence->thread;
}

static void set_name(struct perfetto *trace, uint32_t *name, struct text text)
{
    if (text.size)
        *name = profile_string(trace->reader->profile, text);
}

static uint32_t name_thread(struct perfetto *trace, uint64_t pid, uint64_t tid, struct text name)
{
    uint32_t thread = perfetto_thread(trace, (int64_t)pid, (int64_t)tid);
    set_name(trace, &trace->tracks.list.at[thread].name, name);
    return thread;
}

static uint32_t describe_thread(struct perfetto *trace, const struct message *thread)
{
    return name_thread(trace, thread->at[THREAD_PID].value, thread->at[THREAD_TID].value,
                       thread->at[THREAD_NAME].bytes);
}

void perfetto_describe_sequence(struct perfetto *trace, struct text thread_descriptor)
{
    struct message thread;
    perfetto_unpack(trace, thread_descriptor, &thread);
    trace->sequence->thread = describe_thread(trace, &thread);
    trace->sequence->last_us = thread.at[THREAD_REFERENCE_US].value;
}

/* A process goes by the program in its command line, until it has a name. */
static uint32_t name_process(struct perfetto *trace, uint64_t pid, struct text message,
                             uint32_t command_field)
{
    uint32_t process = perfetto_thread(trace, (int64_t)pid, UNKNOWN_PID);
    uint32_t *name = &trace->tracks.list.at[process].process;
    struct field field;
    for (struct cursor fields = cursor_over(message); perfetto_next(trace, &fields, &field);)
        if (field.number == command_field && !*name)
            set_name(trace, name, text_basename(text_take_word(&field.bytes)));
    return process;
}

uint32_t perfetto_describe_process(struct perfetto *trace, struct text descriptor)
{
    struct message process;
    perfetto_unpack(trace, descriptor, &process);
    uint32_t id = name_process(trace, process.at[PROCESS_PID].value, descriptor, PROCESS_COMMAND);
    set_name(trace, &trace->tracks.list.at[id].process, process.at[PROCESS_NAME].bytes);
    return id;
}

void perfetto_describe_processes(struct perfetto *trace, struct text process_tree)
{
    struct field field;
    struct message item;
    for (struct cursor fields = cursor_over(process_tree); perfetto_next(trace, &fields, &field);) {
        if (field.type != WIRE_BYTES)
            continue;
        perfetto_unpack(trace, field.bytes, &item);
        if (field.number == TREE_PROCESSES)
            name_process(trace, item.at[PROCESS_PID].value, field.bytes, TREE_PROCESS_COMMAND);
        else if (field.number == TREE_THREADS)
            name_thread(trace, item.at[TREE_THREAD_PID].value, item.at[TREE_THREAD_TID].value,
                        item.at[TREE_THREAD_NAME].bytes);
    }
}

void perfetto_describe_track(struct perfetto *trace, struct text descriptor)
{
    struct message about;
    struct message thread;
    perfetto_unpack(trace, descriptor, &about);
    uint32_t id = perfetto_track(trace, about.at[TRACK_UUID].value);
    uint32_t parent = trace->tracks.list.at[id].parent;
    if (about.at[TRACK_THREAD].number) {
        perfetto_unpack(trace, about.at[TRACK_THREAD].bytes, &thread);
        parent = describe_thread(trace, &thread);
        trace->tracks.list.at[id].is_floating = false;
    } else if (about.at[TRACK_PROCESS].number) {
        parent = perfetto_describe_process(trace, about.at[TRACK_PROCESS].bytes);
    } else if (about.at[TRACK_PARENT].value) {
        parent = perfetto_track(trace, about.at[TRACK_PARENT].value);
    }
    struct track *track = &trace->tracks.list.at[id];
    track->parent = parent;
    set_name(trace, &track->name, about.at[TRACK_NAME].bytes);
    set_name(trace, &track->name, about.at[TRACK_STATIC_NAME].bytes);
}

static void inherit(struct track *track, const struct track *tracks)
{
    uint32_t id = track->parent;
    if (id != NO_ID && !track->is_floating && tracks[id].tid != UNKNOWN_PID) {
        track->tid = tracks[id].tid;
        track->name = tracks[id].name ? tracks[id].name : track->name;
    }
    for (int steps = 0; id != NO_ID && steps < MOST_ANCESTORS; steps++, id = tracks[id].parent) {
        track->pid = tracks[id].pid;
        track->process = tracks[id].process;
    }
}

void perfetto_finish_tracks(struct perfetto *trace)
{
    for (size_t i = 0; i < trace->tracks.list.count; i++)
        inherit(&trace->tracks.list.at[i], trace->tracks.list.at);
}
