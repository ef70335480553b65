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
#include "formats/jfr/clocks.h"
#include "formats/jfr/stacks.h"
#include "shapes/java/waits.h"

/* The first of these that has a weight is the default, unless the user recorded wall. */
enum jfr_metric {
    CPU,
    WALL,
    ALLOC,
    LOCK,
    LIVE,
    MALLOC,
    SAMPLES,
    TIME,
    WAITS,
    OFF_CPU,
    COLUMN_COUNT,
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

struct known_event {
    const char *name;
    enum action action;
    enum wait_kind wait; /* unknown where only the stack can tell */
    const char *state;   /* of the thread meanwhile */
    const char *pause;   /* the same in words, if the event says how long it did not run */
};

static const struct known_event event_types[] = {
    {.name = "", .action = PASS_OVER},
    {.name = "jdk.ActiveSetting", .action = SETTING},
    {.name = "jdk.JVMInformation", .action = ABOUT_JVM},
    {.name = "jdk.OSInformation", .action = ABOUT_SYSTEM},
    {.name = "jdk.CPUTimeSamplesLost", .action = ABOUT_LOSS},
    {.name = "jdk.DataLoss", .action = ABOUT_LOSS},
    {"jdk.ThreadSleep", PAUSE, WAIT_UNKNOWN, "SLEEPING", "sleeping"},
    {"jdk.JavaMonitorWait", PAUSE, WAIT_UNKNOWN, "WAITING", "waiting on a monitor"},
    {"jdk.SocketRead", PAUSE, WAIT_IO, "IN_NATIVE", "reading a socket"},
    {"jdk.SocketWrite", PAUSE, WAIT_IO, "IN_NATIVE", "writing a socket"},
    {"jdk.FileRead", PAUSE, WAIT_IO, "IN_NATIVE", "reading a file"},
    {"jdk.FileWrite", PAUSE, WAIT_IO, "IN_NATIVE", "writing a file"},
    {.name = "jdk.ExecutionSample", .action = EXECUTION_SAMPLE},
    {.name = "jdk.CPUTimeSample", .action = CPU_TIME_SAMPLE},
    {.name = "jdk.NativeMethodSample", .action = NATIVE_SAMPLE, .state = "IN_NATIVE"},
    {.name = "profiler.WallClockSample", .action = WALL_SAMPLE},
    {.name = "jdk.ObjectAllocationSample", .action = ALLOCATION_SAMPLE},
    {.name = "jdk.ObjectAllocationInNewTLAB", .action = TLAB_ALLOCATION},
    {.name = "jdk.ObjectAllocationOutsideTLAB", .action = TLAB_ALLOCATION},
    {.name = "profiler.LiveObject", .action = LIVE_OBJECT},
    {.name = "profiler.Malloc", .action = NATIVE_ALLOCATION},
    {"jdk.JavaMonitorEnter", CONTENTION, WAIT_LOCK, "BLOCKED", "blocked on a monitor"},
    {"jdk.ThreadPark", CONTENTION, WAIT_UNKNOWN, "PARKED", "parked"},
    {"profiler.NativeLock", CONTENTION, WAIT_LOCK, "BLOCKED", "blocked on a native lock"},
};

struct jfr_file {
    struct reader *reader;
    struct jfr_chunk chunk;
    struct jfr_stacks stacks;
    struct jfr_clocks clocks;
    struct blocking blocking;
    ARRAY(uint8_t) event_types; /* by the chunk's type: a place in the table */
    bool chunk_has[ACTION_COUNT];
    bool has_pauses; /* other than for locks */
    uint64_t position;
    struct object metadata;
};

static const struct known_event *event_type_of(struct jfr_file *recording, uint32_t type)
{
    return &event_types[type < recording->event_types.count ? recording->event_types.at[type] : 0];
}

static void read_setting(struct jfr_file *recording, const struct jfr_record *event)
{
    struct text name = jfr_text(&recording->chunk, jfr_get(event, JFR_NAME));
    struct text value = jfr_text(&recording->chunk, jfr_get(event, JFR_VALUE));
    uint32_t subject = map_get(&recording->chunk.types.by_id, jfr_get(event, JFR_ID).number);
    jfr_clocks_set(&recording->clocks, name, value,
                   event_type_of(recording, subject)->action == EXECUTION_SAMPLE);
    if (text_is(name, "event"))
        profile_add_fact(recording->reader->profile, name, value);
}

static void add_fact(struct jfr_file *recording, const char *key, struct jfr_value value)
{
    struct text text = jfr_text(&recording->chunk, value);
    profile_add_fact(recording->reader->profile, text_of(key), text_trim(text));
}

static void read_circumstance(struct jfr_file *recording, const struct known_event *type,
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

/* An event that has a thread and a stack. */
struct activity {
    const struct known_event *type;
    const struct jfr_record *event;
    struct text state; /* as the file spells it */
    uint32_t node, cell;
    int64_t time_ns;
    bool is_waiting;
};

static bool is_waiting(struct jfr_file *recording, const struct activity *activity)
{
    if (activity->type->action == NATIVE_SAMPLE)
        return blocking_is_certain(&recording->blocking, activity->node);
    return activity->type->pause || text_is(activity->state, "STATE_SLEEPING");
}

static void add_sample(struct jfr_file *recording, const struct activity *sample)
{
    struct profile *profile = recording->reader->profile;
    const struct jfr_clocks *clocks = &recording->clocks;
    enum action action = sample->type->action;
    bool is_wall_only = jfr_clocks_are_wall_only(clocks);
    bool is_wall = action == WALL_SAMPLE || action == NATIVE_SAMPLE ||
                   (action == EXECUTION_SAMPLE && jfr_clocks_is_wall_sample(clocks, sample->state));
    int64_t count =
        action == WALL_SAMPLE ? (uint32_t)jfr_get(sample->event, JFR_SAMPLES).number : 1;
    if (!is_wall || (action == EXECUTION_SAMPLE && is_wall_only && !sample->is_waiting))
        profile_add(profile, sample->cell, CPU, count, sample->time_ns);
    if (is_wall || (action == EXECUTION_SAMPLE && !clocks->is_async_profiler))
        profile_add(profile, sample->cell, WALL, count, sample->time_ns);
    if (is_wall && sample->is_waiting)
        profile_add(profile, sample->cell, OFF_CPU, count, sample->time_ns);

    /* `samples` and `time` follow one clock. */
    if (action == NATIVE_SAMPLE || (is_wall && clocks->event != JFR_NO_EVENT && !is_wall_only))
        return;
    int64_t span_ns =
        action == CPU_TIME_SAMPLE
            ? jfr_duration_ns(&recording->chunk, jfr_get(sample->event, JFR_SAMPLING_PERIOD).number)
            : jfr_clocks_period_ns(clocks, is_wall);
    if (__builtin_mul_overflow(count, span_ns, &span_ns))
        reader_fail(recording->reader, "a sample's time overflows 64 bits");
    profile_add(profile, sample->cell, SAMPLES, count, sample->time_ns);
    profile_add(profile, sample->cell, TIME, MAX(span_ns, 0), sample->time_ns);
}

static struct text describe(struct jfr_file *recording, const struct activity *activity)
{
    const struct known_event *type = activity->type;
    struct object *metadata = &recording->metadata;
    struct text state = type->state ? text_of(type->state) : activity->state;
    text_drop_prefix(&state, "STATE_");
    if (!text_is(state, "RUNNABLE") && !text_is(state, "DEFAULT"))
        object_add_text(metadata, "state", state);
    if (activity->is_waiting)
        waiting_add_label(metadata, type->wait
                                        ? type->wait
                                        : blocking_kind(&recording->blocking, activity->node));
    if (recording->chunk_has[EXECUTION_SAMPLE] && recording->chunk_has[CPU_TIME_SAMPLE])
        object_add_text(metadata, "event", text_of(type->name));
    object_add_text(metadata, type->pause ? "lock" : "class",
                    jfr_class_name(&recording->stacks, jfr_get(activity->event, JFR_CLASS)));
    object_add_text(metadata, "held by",
                    jfr_text(&recording->chunk, jfr_get(activity->event, JFR_PREVIOUS_OWNER)));
    return object_finish(metadata);
}

/* An allocation that took a new buffer stands for all that will fill the buffer. */
static int64_t bytes_of(const struct jfr_record *event)
{
    uint64_t buffer = jfr_get(event, JFR_TLAB_SIZE).number;
    return (int64_t)(buffer ? buffer : jfr_get(event, JFR_SIZE).number);
}

static void add_pause(struct jfr_file *recording, const struct activity *pause, uint32_t thread)
{
    struct profile *profile = recording->reader->profile;
    int64_t duration_ns =
        jfr_duration_ns(&recording->chunk, jfr_get(pause->event, JFR_DURATION).number);
    profile_add_pause(profile, thread, pause->time_ns,
                      number_add_clamped(pause->time_ns, duration_ns), text_of(pause->type->pause));
    profile_add(profile, pause->cell, WAITS, duration_ns, pause->time_ns);
    if (pause->type->action == CONTENTION)
        profile_add(profile, pause->cell, LOCK, duration_ns, pause->time_ns);
    else
        recording->has_pauses = true;
}

static void read_activity(struct jfr_file *recording, const struct known_event *type,
                          const struct jfr_record *event)
{
    struct reader *reader = recording->reader;
    enum action action = type->action;
    /* Both kinds of allocation event tell of the same bytes. */
    if (action == TLAB_ALLOCATION && recording->chunk_has[ALLOCATION_SAMPLE])
        return;
    uint32_t thread = jfr_thread(&recording->stacks, jfr_get(event, JFR_THREAD));
    uint32_t node = jfr_stack_node(&recording->stacks, jfr_get(event, JFR_STACK_TRACE));
    if (node == NO_ID && recording->chunk.is_cut_short) {
        reader_lose(reader, "skipped an event whose stack was in the part that is missing");
        return;
    }
    struct activity activity = {
        .type = type,
        .event = event,
        .state = jfr_text(&recording->chunk, jfr_get(event, JFR_STATE)),
        .node = node == NO_ID ? ROOT_NODE : node,
        .time_ns = jfr_time_ns(&recording->chunk, jfr_get(event, JFR_START_TIME).number)};
    activity.is_waiting = is_waiting(recording, &activity);
    struct text metadata =
        reader_wants_metadata(reader) ? describe(recording, &activity) : TEXT("");
    activity.cell = reader_cell(reader, activity.node, thread, metadata, recording->position);
    if (type->pause)
        add_pause(recording, &activity, thread);
    else if (action <= WALL_SAMPLE)
        add_sample(recording, &activity);
    else
        profile_add(reader->profile, activity.cell,
                    action == LIVE_OBJECT         ? LIVE
                    : action == NATIVE_ALLOCATION ? MALLOC
                                                  : ALLOC,
                    bytes_of(event), activity.time_ns);
}

/* Reads the events whose actions lie between two. */
static void read_events(struct jfr_file *recording, enum action first, enum action last,
                        void (*read)(struct jfr_file *, const struct known_event *,
                                     const struct jfr_record *))
{
    struct jfr_chunk *chunk = &recording->chunk;
    struct text rest = chunk->events;
    for (struct jfr_event event; jfr_next_event(&rest, &event); recording->position++) {
        uint32_t declared = map_get(&chunk->types.by_id, event.type_id);
        const struct known_event *type = event_type_of(recording, declared);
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

static void match_event_types(struct jfr_file *recording)
{
    const struct jfr_types *types = &recording->chunk.types;
    recording->event_types.count = 0;
    for (size_t i = 0; i < types->list.count; i++) {
        struct text name = types->list.at[i].name;
        text_drop_prefix(&name, "com.oracle."); /* JDK 9 and 10 */
        uint8_t place = COUNT_OF(event_types) - 1;
        while (place && !text_is(name, event_types[place].name))
            place--;
        ARRAY_PUSH(recording->event_types, place);
    }
}

static int read_chunk(struct jfr_file *recording)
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

/* In the order of `enum jfr_metric`. */
static void add_metrics(struct profile *profile)
{
    profile_samples_metric(profile, TEXT("cpu"));
    profile_samples_metric(profile, TEXT("wall"));
    profile_mark_sampled(profile, profile_metric(profile, TEXT("alloc"), UNIT_BYTES), NO_ID);
    profile_metric(profile, TEXT("lock"), UNIT_NANOSECONDS);
    profile_mark_sampled(profile, profile_metric(profile, TEXT("live"), UNIT_BYTES), NO_ID);
    profile_mark_sampled(profile, profile_metric(profile, TEXT("malloc"), UNIT_BYTES), NO_ID);
    profile_samples_metric(profile, TEXT("samples"));
    profile_mark_sampled(profile, profile_metric(profile, TEXT("time"), UNIT_NANOSECONDS), SAMPLES);
    profile_metric(profile, TEXT("waits"), UNIT_NANOSECONDS);
    profile_samples_metric(profile, TEXT("off-cpu"));
    waiting_metric(profile, WALL);
    profile->metrics.at[LOCK].waiting = LOCK;
    profile->metrics.at[WAITS].waiting = WAITS;
}

static void choose_metrics(struct jfr_file *recording)
{
    struct profile *profile = recording->reader->profile;
    profile->metric = jfr_clocks_are_wall_only(&recording->clocks) ? WALL : CPU;
    if (!profile->cells.count) {
        reader_warn(recording->reader, "the recording has no samples, allocations or locks; "
                                       "record for longer, or with settings=profile");
        return;
    }
    /* Without other pauses, `waits` would only repeat `lock`. */
    for (uint32_t i = COLUMN_COUNT; i-- > 0;)
        if (!profile->metrics.at[i].magnitude || (i == WAITS && !recording->has_pauses))
            profile_drop_metric(profile, i);
    if (profile->metric == NO_ID)
        profile->metric = 0;
}

static int read_jfr(struct reader *reader)
{
    struct jfr_file recording = {.reader = reader,
                                 .blocking = {.profile = reader->profile, .rules = java_waits},
                                 .position = 1};
    recording.stacks =
        (struct jfr_stacks){.reader = reader, .chunk = &recording.chunk, .pid = UNKNOWN_PID};
    add_metrics(reader->profile);

    int status;
    struct text next;
    do {
        status = read_chunk(&recording);
        jfr_chunk_release(&recording.chunk);
        next = text_head(input_peek(reader->input, JFR_MAGIC.size), JFR_MAGIC.size);
    } while (status == 0 && text_equal(next, JFR_MAGIC));
    if (status == 0 && next.size)
        reader_lose(reader, "skipped what follows the last whole chunk");
    if (status == 0)
        choose_metrics(&recording);
    jfr_stacks_release(&recording.stacks);
    blocking_release(&recording.blocking);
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
