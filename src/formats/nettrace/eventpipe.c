#include "formats/nettrace/eventpipe.h"

#include "base/number.h"
#include "shapes/dotnet/fields.h"
#include "shapes/dotnet/names.h"

enum {
    ALLOCATION_TICK = 10,
    ALLOCATION_SAMPLED = 303
};
enum {
    SAMPLE_IN_MANAGED_CODE = 2
};

/* The runtime picks each allocated byte with a chance of one in this many. */
#define BYTES_PER_ALLOCATION_SAMPLE 102400

struct eventpipe_thread {
    int64_t pid, tid;
    uint32_t name;      /* a string of the profile */
    uint32_t id;        /* in the profile, or NO_ID until it has a sample */
    uint32_t last_slot; /* of the sample that lasts until the next, or NO_ID */
    int64_t last_ns;
};

struct eventpipe_type eventpipe_type(struct text provider, uint32_t id, struct text name)
{
    static const struct {
        const char *provider, *name; /* without a name, the id decides */
        uint32_t id;                 /* NO_ID for any */
        enum event_kind kind;
    } known[] = {
        {"Microsoft-DotNETCore-SampleProfiler", NULL, 0, EVENT_THREAD_SAMPLE},
        {"Microsoft-Windows-DotNETRuntime", NULL, NO_ID, EVENT_RUNTIME},
        {"Microsoft-Windows-DotNETRuntimeRundown", NULL, NO_ID, EVENT_RUNDOWN},
        {"Microsoft-DotNETCore-EventPipe", NULL, 1, EVENT_PROCESS_INFO},
        {"Universal.Events", "cpu", NO_ID, EVENT_CPU_SAMPLE},
        {"Universal.Events", "cswitch", NO_ID, EVENT_CONTEXT_SWITCH},
        {"Universal.System", "ExistingProcess", NO_ID, EVENT_PROCESS},
        {"Universal.System", "ProcessCreate", NO_ID, EVENT_PROCESS},
        {"Universal.System", "ProcessMapping", NO_ID, EVENT_MAPPING},
        {"Universal.System", "ProcessSymbol", NO_ID, EVENT_SYMBOL},
    };
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (text_is(provider, known[i].provider) && (known[i].id == NO_ID || known[i].id == id) &&
            (!known[i].name || text_is(name, known[i].name)))
            return (struct eventpipe_type){known[i].kind, id};
    return (struct eventpipe_type){EVENT_IGNORED, id};
}

uint32_t eventpipe_thread(struct eventpipe *pipe, int64_t pid, int64_t tid, struct text name)
{
    uint32_t *id = map_at(&pipe->thread_ids, hash_number((uint64_t)pid) ^ (uint64_t)tid);
    if (*id == NO_ID) {
        *id = (uint32_t)pipe->threads.count;
        ARRAY_PUSH(pipe->threads, (struct eventpipe_thread){pid, tid, 0, NO_ID, NO_ID, 0});
    }
    if (name.size)
        pipe->threads.at[*id].name = profile_string(pipe->tally.reader->profile, name);
    return *id;
}

/* An event, with what all its handlers need. */
struct occasion {
    const struct pipe_event *event;
    struct eventpipe_thread *thread;
    struct code_event when;
    struct cursor fields;
};

/* Uses up the metadata that is being built. */
static uint32_t slot_of(struct eventpipe *pipe, const struct occasion *at,
                        enum tally_activity activity)
{
    struct eventpipe_thread *thread = at->thread;
    if (thread->id == NO_ID)
        thread->id = profile_thread(pipe->tally.reader->profile, thread->pid, thread->tid, TEXT(""),
                                    TEXT(""));
    struct tally_sample sample = {
        at->when.pid,  at->event->stack,    thread->id, object_finish(&pipe->metadata),
        at->when.time, at->event->position, activity};
    return tally_slot(&pipe->tally, &sample);
}

static int64_t as_weight(uint64_t amount)
{
    return (int64_t)MIN(amount, INT64_MAX);
}

/* The sampler's period is far from what the header says, so a sample lasts until the next. */
static void add_thread_sample(struct eventpipe *pipe, struct occasion *at)
{
    struct eventpipe_thread *thread = at->thread;
    bool is_managed = cursor_u32(&at->fields) == SAMPLE_IN_MANAGED_CODE;
    if (reader_wants_metadata(pipe->tally.reader))
        object_add_text(&pipe->metadata, "state",
                        is_managed ? TEXT("CPU_TIME") : TEXT("UNMANAGED_CODE_TIME"));
    if (thread->last_slot != NO_ID)
        tally_add(&pipe->tally, thread->last_slot, TALLY_TIME,
                  number_subtract_clamped(at->when.time, thread->last_ns), thread->last_ns);
    pipe->tally.is_wall_clock = true;
    thread->last_slot = slot_of(pipe, at, is_managed ? TALLY_RUNS : TALLY_MAY_WAIT);
    thread->last_ns = at->when.time;
    tally_add(&pipe->tally, thread->last_slot, TALLY_SAMPLES, 1, at->when.time);
}

/* The type's name is in the scratch buffer. */
static void add_allocation(struct eventpipe *pipe, struct occasion *at, uint32_t heap,
                           uint64_t bytes)
{
    static const char *const heaps[] = {"", "large", "pinned"};
    if (at->fields.failed)
        return;
    if (reader_wants_metadata(pipe->tally.reader)) {
        object_add_text(&pipe->metadata, "type", buffer_text(&pipe->scratch));
        object_add_text(&pipe->metadata, "heap",
                        text_of(heap < COUNT_OF(heaps) ? heaps[heap] : ""));
    }
    tally_add(&pipe->tally, slot_of(pipe, at, TALLY_RUNS), TALLY_ALLOC, as_weight(bytes),
              at->when.time);
}

static void add_allocation_tick(struct eventpipe *pipe, struct occasion *at)
{
    uint64_t bytes = cursor_u32(&at->fields);
    uint32_t heap = cursor_u32(&at->fields);
    /* Before version 2 of the event, only the runtime's instance id follows. */
    if (at->fields.rest.size > sizeof(uint16_t)) {
        cursor_u16(&at->fields);
        bytes = cursor_u64(&at->fields);
        cursor_bytes(&at->fields, pipe->pointer_size);
        cursor_wide_string(&at->fields, &pipe->scratch);
    }
    add_allocation(pipe, at, heap, bytes);
}

/* The picked byte stands for a whole interval; the object's bytes after it had no chance. */
static void add_sampled_allocation(struct eventpipe *pipe, struct occasion *at)
{
    uint32_t heap = cursor_u32(&at->fields);
    cursor_bytes(&at->fields, sizeof(uint16_t) + pipe->pointer_size);
    cursor_wide_string(&at->fields, &pipe->scratch);
    cursor_bytes(&at->fields, pipe->pointer_size);
    uint64_t size = cursor_u64(&at->fields);
    uint64_t offset = cursor_u64(&at->fields);
    uint64_t rest = (uint64_t)as_weight(size - MIN(offset, size));
    add_allocation(pipe, at, heap, BYTES_PER_ALLOCATION_SAMPLE - 1 + rest);
}

static void add_runtime_event(struct eventpipe *pipe, struct occasion *at)
{
    struct eventpipe_type type = at->event->type;
    enum runtime_provider provider = type.kind == EVENT_RUNDOWN ? RUNTIME_RUNDOWN : RUNTIME_LIVE;
    if (provider == RUNTIME_LIVE && type.id == ALLOCATION_TICK)
        add_allocation_tick(pipe, at);
    else if (provider == RUNTIME_LIVE && type.id == ALLOCATION_SAMPLED)
        add_sampled_allocation(pipe, at);
    else if (!code_add_runtime_event(&pipe->tally.code, provider, type.id, at->when,
                                     at->fields.rest))
        cursor_fail(&at->fields);
}

static void name_process(struct eventpipe *pipe, const struct occasion *at, struct text name)
{
    map_put(&pipe->process_names, at->when.pid, profile_string(pipe->tally.reader->profile, name));
}

static struct text take_program(struct text *command)
{
    *command = text_trim_start(*command);
    return dotnet_module_name(text_drop_prefix(command, "\"") ? text_take_until(command, '"')
                                                              : text_take_word(command));
}

static void add_process_info(struct eventpipe *pipe, struct occasion *at)
{
    static const char *const keys[] = {"command", "os", "architecture"};
    /* Older runtimes stop after the command line. */
    for (size_t i = 0; i < COUNT_OF(keys) && at->fields.rest.size; i++) {
        pipe->scratch.size = 0;
        cursor_wide_string(&at->fields, &pipe->scratch);
        struct text value = buffer_text(&pipe->scratch);
        profile_add_fact(pipe->tally.reader->profile, text_of(keys[i]), value);
        if (i == 0) {
            struct text program = take_program(&value);
            struct text assembly = take_program(&value);
            name_process(pipe, at,
                         text_is(program, "dotnet") && assembly.size ? assembly : program);
        }
    }
}

static void add_cpu_sample(struct eventpipe *pipe, struct occasion *at)
{
    int64_t weight = as_weight(cursor_varint(&at->fields));
    int64_t duration_ns;
    if (__builtin_mul_overflow(weight, pipe->period_ns, &duration_ns))
        cursor_fail(&at->fields);
    if (at->fields.failed)
        return;
    uint32_t slot = slot_of(pipe, at, TALLY_RUNS);
    tally_add(&pipe->tally, slot, TALLY_SAMPLES, weight, at->when.time);
    tally_add(&pipe->tally, slot, TALLY_TIME, duration_ns, at->when.time);
}

/* It comes when the thread runs again, with the stack on which it had stopped. */
static void add_context_switch(struct eventpipe *pipe, struct occasion *at)
{
    int64_t duration_ns = ticks_to_ns(cursor_varint(&at->fields), 0, pipe->ticks_per_second);
    if (at->fields.failed)
        return;
    int64_t start_ns = number_subtract_clamped(at->when.time, duration_ns);
    start_ns = MAX(start_ns, -INT64_MAX);
    tally_add(&pipe->tally, slot_of(pipe, at, TALLY_WAITS), TALLY_OFF_CPU, duration_ns, start_ns);
    profile_add_pause(pipe->tally.reader->profile, at->thread->id, start_ns, at->when.time,
                      TEXT("off CPU"));
}

static struct text short_string(struct cursor *fields)
{
    return cursor_bytes(fields, cursor_u16(fields));
}

static void add_process(struct eventpipe *pipe, struct occasion *at)
{
    cursor_varint(&at->fields); /* its pid in its own namespace */
    name_process(pipe, at, short_string(&at->fields));
}

/* The file gives the last address of a range, not the one after it. */
static uint64_t take_end(struct cursor *fields)
{
    uint64_t last = cursor_varint(fields);
    return last + (last < UINT64_MAX);
}

static void add_mapping(struct eventpipe *pipe, struct occasion *at)
{
    cursor_varint(&at->fields); /* its id */
    struct module_mapping mapping = {.start = cursor_varint(&at->fields)};
    mapping.limit = take_end(&at->fields);
    mapping.offset = cursor_varint(&at->fields);
    struct text path = short_string(&at->fields);
    /* The runtime keeps the code that it compiles in such a nameless file. */
    if (path.size && !text_starts(path, "/memfd:"))
        code_add_image(&pipe->tally.code, at->when, mapping, dotnet_module_name(path));
}

static void add_symbol(struct eventpipe *pipe, struct occasion *at)
{
    cursor_varint(&at->fields); /* its id */
    cursor_varint(&at->fields); /* its mapping's, which the address tells as well */
    uint64_t start = cursor_varint(&at->fields);
    uint64_t end = take_end(&at->fields);
    code_add_symbol(&pipe->tally.code, at->when, start, end, short_string(&at->fields));
}

void eventpipe_add(struct eventpipe *pipe, const struct pipe_event *event)
{
    static void (*const handlers[])(struct eventpipe *, struct occasion *) = {
        [EVENT_THREAD_SAMPLE] = add_thread_sample,
        [EVENT_RUNTIME] = add_runtime_event,
        [EVENT_RUNDOWN] = add_runtime_event,
        [EVENT_PROCESS_INFO] = add_process_info,
        [EVENT_CPU_SAMPLE] = add_cpu_sample,
        [EVENT_CONTEXT_SWITCH] = add_context_switch,
        [EVENT_PROCESS] = add_process,
        [EVENT_MAPPING] = add_mapping,
        [EVENT_SYMBOL] = add_symbol,
    };
    if (event->type.kind == EVENT_IGNORED)
        return;
    struct occasion at = {.event = event,
                          .thread = &pipe->threads.at[event->thread],
                          .fields = {event->payload, false}};
    at.when.pid = (uint32_t)at.thread->pid;
    at.when.time = ticks_to_ns(event->ticks, pipe->start_ticks, pipe->ticks_per_second);
    pipe->scratch.size = 0;
    handlers[event->type.kind](pipe, &at);
    if (at.fields.failed)
        reader_lose(pipe->tally.reader, "skipped a damaged event");
}

void eventpipe_finish(struct eventpipe *pipe)
{
    struct reader *reader = pipe->tally.reader;
    struct profile *profile = reader->profile;
    if (!pipe->tally.slots.count)
        reader_warn(reader, "the trace has neither samples nor allocations; record it with "
                            "the provider Microsoft-DotNETCore-SampleProfiler");
    tally_finish(&pipe->tally, NULL);
    for (size_t i = 0; i < pipe->threads.count; i++) {
        const struct eventpipe_thread *thread = &pipe->threads.at[i];
        uint32_t process = map_get(&pipe->process_names, (uint32_t)thread->pid);
        if (thread->id != NO_ID)
            profile_name_thread(profile, thread->id, profile_text(profile, thread->name),
                                profile_text(profile, process == NO_ID ? 0 : process));
    }
    const struct code *code = &pipe->tally.code;
    /* collect-linux, which lists images, needs no rundown. */
    if (code->met_unknown_code && !code->has_rundown && !code->images.list.count)
        reader_warn(reader,
                    "some methods are [unknown], as the trace has no rundown; the runtime "
                    "writes one when tracing is stopped, or the process ends, in good order");
}

void eventpipe_release(struct eventpipe *pipe)
{
    tally_release(&pipe->tally);
    ARRAY_RELEASE(pipe->threads);
    map_release(&pipe->thread_ids);
    map_release(&pipe->process_names);
    object_release(&pipe->metadata);
    buffer_release(&pipe->scratch);
}
