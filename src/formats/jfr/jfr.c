/*
 * Java Flight Recorder's files, from the JDK and from async-profiler. There is no specification
 * but the JDK's own parser, jdk.jfr.internal.consumer, and hotspot/share/jfr/metadata/metadata.xml.
 *
 * A file is chunks end to end. Each is a header of 68 bytes and then events:
 *
 *     size, type, fields...      type 0 declares every type's fields (types.c)
 *                                type 1 holds constants: stacks, methods, threads (chunk.c)
 *
 * Traps: types' numbers and constants' keys hold only within their chunk, and both may come after
 * the events that use them. Times are ticks. A recording also holds the environment and the system
 * properties, with whatever secrets are in them; those events, and the JVM's options, are not read.
 */
#include "base/number.h"
#include "formats/format.h"
#include "formats/jfr/stacks.h"

/* What async-profiler means by an interval of 0. */
#define DEFAULT_CPU_INTERVAL_NS 10000000
#define DEFAULT_WALL_INTERVAL_NS 50000000

/* The first of these that has a weight is the default, unless the user recorded wall. */
enum column {
    CPU,
    WALL,
    ALLOC,
    LOCK,
    LIVE,
    MALLOC,
    SAMPLES,
    TIME,
    COLUMN_COUNT,
};

static const struct {
    const char *name;
    enum unit unit;
} columns[COLUMN_COUNT] = {
    [CPU] = {"cpu", UNIT_COUNT},         [WALL] = {"wall", UNIT_COUNT},
    [ALLOC] = {"alloc", UNIT_BYTES},     [LOCK] = {"lock", UNIT_NANOSECONDS},
    [LIVE] = {"live", UNIT_BYTES},       [MALLOC] = {"malloc", UNIT_BYTES},
    [SAMPLES] = {"samples", UNIT_COUNT}, [TIME] = {"time", UNIT_NANOSECONDS},
};

enum action {
    PASS_OVER,
    /* These are read first, since they say what the others mean. */
    SETTING,
    ABOUT_JVM,
    ABOUT_SYSTEM,
    ABOUT_LOSS,
    /* These have a thread. */
    PAUSE,
    EXECUTION_SAMPLE,
    CPU_TIME_SAMPLE,
    NATIVE_SAMPLE,
    WALL_SAMPLE,
    ALLOCATION_SAMPLE,
    TLAB_ALLOCATION,
    LIVE_OBJECT,
    NATIVE_ALLOCATION,
    CONTENTION,
    ACTION_COUNT,
};

struct event_type {
    const char *name;
    enum action action;
    const char *pause; /* why the thread does not run meanwhile */
};

static const struct event_type event_types[] = {
    {"", PASS_OVER, NULL},
    {"jdk.ActiveSetting", SETTING, NULL},
    {"jdk.JVMInformation", ABOUT_JVM, NULL},
    {"jdk.OSInformation", ABOUT_SYSTEM, NULL},
    {"jdk.CPUTimeSamplesLost", ABOUT_LOSS, NULL},
    {"jdk.DataLoss", ABOUT_LOSS, NULL},
    {"jdk.ThreadSleep", PAUSE, "sleeping"},
    {"jdk.JavaMonitorWait", PAUSE, "waiting on a monitor"},
    {"jdk.SocketRead", PAUSE, "reading a socket"},
    {"jdk.SocketWrite", PAUSE, "writing a socket"},
    {"jdk.FileRead", PAUSE, "reading a file"},
    {"jdk.FileWrite", PAUSE, "writing a file"},
    {"jdk.ExecutionSample", EXECUTION_SAMPLE, NULL},
    {"jdk.CPUTimeSample", CPU_TIME_SAMPLE, NULL},
    {"jdk.NativeMethodSample", NATIVE_SAMPLE, NULL},
    {"profiler.WallClockSample", WALL_SAMPLE, NULL},
    {"jdk.ObjectAllocationSample", ALLOCATION_SAMPLE, NULL},
    {"jdk.ObjectAllocationInNewTLAB", TLAB_ALLOCATION, NULL},
    {"jdk.ObjectAllocationOutsideTLAB", TLAB_ALLOCATION, NULL},
    {"profiler.LiveObject", LIVE_OBJECT, NULL},
    {"profiler.Malloc", NATIVE_ALLOCATION, NULL},
    {"jdk.JavaMonitorEnter", CONTENTION, "blocked on a monitor"},
    {"jdk.ThreadPark", CONTENTION, "parked"},
    {"profiler.NativeLock", CONTENTION, "blocked on a native lock"},
};

/* A JDK repeats these in each chunk only if it is told to, so they outlive their chunk. */
struct settings {
    int64_t period_ns; /* the JDK's */
    bool is_async_profiler;
    bool event_is_wall, event_is_counter; /* what async-profiler's execution samples follow */
    bool has_wall_too;
    int64_t interval_ns, wall_interval_ns;
};

struct recording {
    struct reader *reader;
    struct jfr_chunk chunk;
    struct jfr_stacks stacks;
    struct settings settings;
    ARRAY(uint8_t) event_types; /* by the chunk's type: a place in the table */
    bool chunk_has[ACTION_COUNT];
    bool has_cpu_samples;
    uint64_t position;
    struct object metadata;
};

/* "20 ms" */
static int64_t parse_period(struct text setting)
{
    size_t digits = text_span(setting, is_digit);
    struct scaled_unit unit;
    int64_t ns;
    bool is_time = unit_parse(text_trim(text_after(setting, digits)), &unit) &&
                   unit.base == UNIT_NANOSECONDS &&
                   unit_parse_amount(text_head(setting, digits), unit, &ns);
    return is_time ? ns : 0;
}

static const struct event_type *event_type_of(struct recording *recording, uint32_t type)
{
    return &event_types[type < recording->event_types.count ? recording->event_types.at[type] : 0];
}

static void read_setting(struct recording *recording, const struct jfr_record *event)
{
    static const char *const clocks[] = {"",          "cpu",        "itimer", "ctimer",
                                         "cpu-clock", "task-clock", "wall",   NULL};
    struct settings *settings = &recording->settings;
    struct text name = jfr_text(&recording->chunk, jfr_get(event, JFR_NAME));
    struct text value = jfr_text(&recording->chunk, jfr_get(event, JFR_VALUE));
    uint32_t subject = map_get(&recording->chunk.types.by_id, jfr_get(event, JFR_ID).number);
    if (text_is(name, "period") && event_type_of(recording, subject)->action == EXECUTION_SAMPLE) {
        settings->period_ns = parse_period(value);
    } else if (text_is(name, "event")) {
        settings->is_async_profiler = true;
        settings->event_is_wall = text_is(value, "wall");
        settings->event_is_counter = !text_is_any(value, clocks);
        profile_add_fact(recording->reader->profile, name, value);
    } else if (text_is(name, "interval")) {
        number_parse_integer(value, &settings->interval_ns);
    } else if (text_is(name, "wall")) {
        settings->has_wall_too = number_parse_integer(value, &settings->wall_interval_ns) &&
                                 settings->wall_interval_ns >= 0;
    }
}

static void add_fact(struct recording *recording, const char *key, struct jfr_value value)
{
    struct text text = jfr_text(&recording->chunk, value);
    profile_add_fact(recording->reader->profile, text_of(key), text_trim(text));
}

static void read_circumstance(struct recording *recording, const struct event_type *type,
                              const struct jfr_record *event)
{
    if (type->action == SETTING) {
        read_setting(recording, event);
    } else if (type->action == ABOUT_JVM) {
        add_fact(recording, "command", jfr_get(event, JFR_JAVA_ARGUMENTS));
        add_fact(recording, "jvm", jfr_get(event, JFR_JVM_VERSION));
        uint64_t pid = jfr_get(event, JFR_PID).number;
        recording->stacks.pid = pid ? (int64_t)pid : UNKNOWN_PID;
    } else if (type->action == ABOUT_SYSTEM) {
        /* On Linux the kernel's line comes among the distribution's. */
        struct text about = jfr_text(&recording->chunk, jfr_get(event, JFR_OS_VERSION));
        size_t kernel = text_find(about, "uname:");
        about = text_after(about, kernel == NOT_FOUND ? 0 : kernel + strlen("uname:"));
        text_drop_prefix(&about, "OS:");
        about = text_trim(about);
        profile_add_fact(recording->reader->profile, TEXT("os"), text_take_line(&about));
    } else {
        reader_warn(recording->reader, "the JVM could not keep up, and dropped some events");
    }
}

/* How long one sample stands for, or 0 if that is not known. */
static int64_t period_of(const struct recording *recording, enum action action,
                         const struct jfr_record *event)
{
    const struct settings *settings = &recording->settings;
    if (action == CPU_TIME_SAMPLE)
        return jfr_duration_ns(&recording->chunk, jfr_get(event, JFR_SAMPLING_PERIOD).number);
    if (!settings->is_async_profiler)
        return action == EXECUTION_SAMPLE ? settings->period_ns : 0;
    if (action == WALL_SAMPLE && settings->wall_interval_ns > 0)
        return settings->wall_interval_ns;
    if (action == EXECUTION_SAMPLE && settings->event_is_counter)
        return 0;
    if (settings->interval_ns > 0)
        return settings->interval_ns;
    return action == WALL_SAMPLE || settings->event_is_wall ? DEFAULT_WALL_INTERVAL_NS
                                                            : DEFAULT_CPU_INTERVAL_NS;
}

static bool is_wall_sample(struct recording *recording, enum action action,
                           const struct jfr_record *event)
{
    const struct settings *settings = &recording->settings;
    if (action != EXECUTION_SAMPLE)
        return action != CPU_TIME_SAMPLE;
    if (!settings->is_async_profiler || settings->event_is_wall)
        return true;
    /* With both clocks and no batching, only the wall clock's samples tell the thread's state. */
    return settings->has_wall_too && !recording->chunk_has[WALL_SAMPLE] &&
           !text_is(jfr_text(&recording->chunk, jfr_get(event, JFR_STATE)), "STATE_DEFAULT");
}

static void add_sample(struct recording *recording, enum action action,
                       const struct jfr_record *event, uint32_t cell, int64_t time_ns)
{
    struct profile *profile = recording->reader->profile;
    bool is_cpu = action == EXECUTION_SAMPLE || action == CPU_TIME_SAMPLE;
    int64_t count = action == WALL_SAMPLE ? (uint32_t)jfr_get(event, JFR_SAMPLES).number : 1;
    if (is_cpu)
        profile_add(profile, cell, CPU, count, time_ns);
    if (is_wall_sample(recording, action, event))
        profile_add(profile, cell, WALL, count, time_ns);
    if (!is_cpu && (recording->has_cpu_samples || action == NATIVE_SAMPLE))
        return;
    int64_t span_ns;
    if (__builtin_mul_overflow(count, period_of(recording, action, event), &span_ns))
        reader_fail(recording->reader, "a sample's time overflows 64 bits");
    profile_add(profile, cell, SAMPLES, count, time_ns);
    profile_add(profile, cell, TIME, MAX(span_ns, 0), time_ns);
}

static struct text describe(struct recording *recording, const struct event_type *type,
                            const struct jfr_record *event)
{
    struct jfr_chunk *chunk = &recording->chunk;
    struct object *metadata = &recording->metadata;
    struct text state = jfr_text(chunk, jfr_get(event, JFR_STATE));
    text_drop_prefix(&state, "STATE_");
    if (type->action == NATIVE_SAMPLE)
        state = TEXT("IN_NATIVE");
    if (!text_is(state, "RUNNABLE") && !text_is(state, "DEFAULT"))
        object_add_text(metadata, "state", state);
    if (recording->chunk_has[EXECUTION_SAMPLE] && recording->chunk_has[CPU_TIME_SAMPLE])
        object_add_text(metadata, "event", text_of(type->name));
    object_add_text(metadata, type->action == CONTENTION ? "lock" : "class",
                    jfr_class_name(&recording->stacks, jfr_get(event, JFR_CLASS)));
    object_add_text(metadata, "held by", jfr_text(chunk, jfr_get(event, JFR_PREVIOUS_OWNER)));
    return object_finish(metadata);
}

/* An allocation that took a new buffer stands for all that will fill the buffer. */
static int64_t bytes_of(const struct jfr_record *event)
{
    uint64_t buffer = jfr_get(event, JFR_TLAB_SIZE).number;
    return (int64_t)(buffer ? buffer : jfr_get(event, JFR_SIZE).number);
}

static void read_activity(struct recording *recording, const struct event_type *type,
                          const struct jfr_record *event)
{
    struct reader *reader = recording->reader;
    struct profile *profile = reader->profile;
    enum action action = type->action;
    uint32_t thread = jfr_thread(&recording->stacks, jfr_get(event, JFR_THREAD));
    int64_t time_ns = jfr_time_ns(&recording->chunk, jfr_get(event, JFR_START_TIME).number);
    int64_t duration_ns = 0;
    if (type->pause) {
        duration_ns = jfr_duration_ns(&recording->chunk, jfr_get(event, JFR_DURATION).number);
        profile_add_pause(profile, thread, time_ns, number_add_clamped(time_ns, duration_ns),
                          text_of(type->pause));
    }
    /* Both kinds of allocation event tell of the same bytes. */
    if (action == PAUSE || (action == TLAB_ALLOCATION && recording->chunk_has[ALLOCATION_SAMPLE]))
        return;

    uint32_t node = jfr_stack_node(&recording->stacks, jfr_get(event, JFR_STACK_TRACE));
    if (node == NO_ID && recording->chunk.is_cut_short) {
        reader_lose(reader, "skipped an event whose stack was in the part that is missing");
        return;
    }
    struct text metadata =
        reader_wants_metadata(reader) ? describe(recording, type, event) : TEXT("");
    uint32_t cell = reader_cell(reader, node == NO_ID ? ROOT_NODE : node, thread, metadata,
                                recording->position);
    if (action == CONTENTION)
        profile_add(profile, cell, LOCK, duration_ns, time_ns);
    else if (action == ALLOCATION_SAMPLE || action == TLAB_ALLOCATION)
        profile_add(profile, cell, ALLOC, bytes_of(event), time_ns);
    else if (action == LIVE_OBJECT || action == NATIVE_ALLOCATION)
        profile_add(profile, cell, action == LIVE_OBJECT ? LIVE : MALLOC, bytes_of(event), time_ns);
    else
        add_sample(recording, action, event, cell, time_ns);
}

/* Reads the events whose actions lie between two. */
static void read_events(struct recording *recording, enum action first, enum action last,
                        void (*read)(struct recording *, const struct event_type *,
                                     const struct jfr_record *))
{
    struct jfr_chunk *chunk = &recording->chunk;
    struct text rest = chunk->events;
    for (struct jfr_event event; jfr_next_event(&rest, &event); recording->position++) {
        uint32_t declared = map_get(&chunk->types.by_id, event.type_id);
        const struct event_type *type = event_type_of(recording, declared);
        recording->chunk_has[type->action] = true;
        if (type->action < first || type->action > last)
            continue;
        struct jfr_record record;
        jfr_read_record(&chunk->types, declared, &event.fields, &record);
        if (event.fields.failed)
            reader_lose(recording->reader, "skipped a malformed %s event", type->name);
        else
            read(recording, type, &record);
    }
}

static void match_event_types(struct recording *recording)
{
    const struct jfr_types *types = &recording->chunk.types;
    recording->event_types.count = 0;
    for (size_t i = 0; i < types->list.count; i++) {
        uint8_t place = COUNT_OF(event_types) - 1;
        while (place && !text_is(types->list.at[i].name, event_types[place].name))
            place--;
        ARRAY_PUSH(recording->event_types, place);
    }
}

static int read_chunk(struct recording *recording)
{
    struct reader *reader = recording->reader;
    struct jfr_chunk *chunk = &recording->chunk;
    bool *has = recording->chunk_has;
    if (jfr_chunk_open(chunk, reader) != 0)
        return -1;
    match_event_types(recording);
    memset(has, 0, sizeof recording->chunk_has);
    uint64_t position = recording->position;
    read_events(recording, SETTING, ABOUT_LOSS, read_circumstance);
    recording->has_cpu_samples |= has[EXECUTION_SAMPLE] || has[CPU_TIME_SAMPLE];
    if (has[EXECUTION_SAMPLE] && has[CPU_TIME_SAMPLE])
        reader_warn(reader, "two samplers ran, and cpu is their sum; choose one with "
                            "--label event=jdk.CPUTimeSample or event=jdk.ExecutionSample");
    recording->position = position;
    read_events(recording, PAUSE, CONTENTION, read_activity);

    if (chunk->is_cut_short && !reader->profile->cells.count)
        return reader_fail(reader, "the recording is cut short before its first stacks; if the JVM "
                                   "still runs, write it out with `jcmd PID JFR.dump`");
    if (chunk->is_cut_short)
        reader_lose(reader, "the last chunk is cut short");
    input_consume(reader->input, chunk->size);
    return 0;
}

static int read_jfr(struct reader *reader)
{
    struct profile *profile = reader->profile;
    struct recording recording = {.reader = reader, .position = 1};
    recording.stacks =
        (struct jfr_stacks){.reader = reader, .chunk = &recording.chunk, .pid = UNKNOWN_PID};
    for (size_t i = 0; i < COLUMN_COUNT; i++)
        profile_metric(profile, text_of(columns[i].name), columns[i].unit);

    int status;
    struct text next;
    do {
        status = read_chunk(&recording);
        jfr_chunk_release(&recording.chunk);
        next = text_head(input_peek(reader->input, JFR_MAGIC.size), JFR_MAGIC.size);
    } while (status == 0 && text_equal(next, JFR_MAGIC));
    if (status == 0 && next.size)
        reader_lose(reader, "skipped what follows the last whole chunk");
    if (status == 0 && !profile->cells.count)
        status = reader_fail(reader, "the recording has no samples, allocations or locks; "
                                     "record for longer, or with settings=profile");

    for (uint32_t i = COLUMN_COUNT; i-- > 0;)
        if (!profile->metrics.at[i].magnitude)
            profile_drop_metric(profile, i);
    uint32_t wall = profile_find_metric(profile, TEXT("wall"));
    profile->metric = recording.settings.event_is_wall && wall != NO_ID ? wall : 0;
    jfr_stacks_release(&recording.stacks);
    ARRAY_RELEASE(recording.event_types);
    object_release(&recording.metadata);
    return status;
}

static enum bid bid_jfr(const struct probe *probe)
{
    return text_equal(text_head(probe->head, JFR_MAGIC.size), JFR_MAGIC) ? BID_CERTAIN : BID_NONE;
}

const struct format jfr_format = {
    .name = "jfr",
    .summary = "Java Flight Recorder, from the JDK or async-profiler",
    .bid = bid_jfr,
    .read = read_jfr,
};
