#include "formats/perfetto/samples.h"

#include "base/time_units.h"
#include "formats/perfetto/clocks.h"
#include "formats/perfetto/descriptors.h"
#include "formats/perfetto/stacks.h"

enum {
    TIMEBASE_PERIOD = 1,
    TIMEBASE_FREQUENCY = 2,
    TIMEBASE_TRACEPOINT = 3,
    TIMEBASE_COUNTER = 4,
    TIMEBASE_RAW_EVENT = 5,
    TIMEBASE_NAME = 10,
    COUNTER_CPU_CLOCK = 1,
    COUNTER_TASK_CLOCK = 3,
    PERF_PID = 2,
    PERF_TID = 3,
    PERF_CALLSTACK_IID = 4,
    PERF_TIMEBASE_COUNT = 6,
    PERF_RECORDS_LOST = 17,
    PERF_SKIP_REASON = 18,
    SKIP_NOT_IN_SCOPE = 4,
    DESCRIPTOR_NAME = 2,
    DESCRIPTOR_UNIT = 3,
    DESCRIPTOR_MULTIPLIER = 5,
    DESCRIPTOR_NANOSECONDS = 1,
    DESCRIPTOR_BYTES = 4,
    SAMPLE_TASK = 1,
    SAMPLE_TASK_IID = 2,
    SAMPLE_CALLSTACK = 5,
    SAMPLE_CALLSTACK_IID = 6,
    SAMPLE_COUNTER = 9,
    SAMPLE_COUNTER_IID = 10,
    SAMPLE_WEIGHT = 11,
    TASK_PID = 2,
    TASK_TID = 3,
    STREAM_CALLSTACK_IIDS = 1,
    STREAM_DELTAS_US = 2,
    PROFILE_DUMPS = 5,
    DUMP_PID = 1,
    DUMP_SAMPLES = 2,
    DUMP_HEAP_NAME = 11,
    HEAP_CALLSTACK_IID = 1,
    HEAP_ALLOCATED = 2,
    HEAP_FREED = 3,
    HEAP_AT_PEAK = 8,
};

/* A sample's weight is known if the period is fixed, or if a clock is sampled at a frequency. */
struct counter perfetto_read_timebase(struct perfetto *trace, struct text bytes)
{
    struct message timebase;
    perfetto_unpack(trace, bytes, &timebase);
    uint64_t event = timebase.at[TIMEBASE_COUNTER].value;
    uint64_t frequency = timebase.at[TIMEBASE_FREQUENCY].value;
    bool is_clock = (event <= COUNTER_CPU_CLOCK || event == COUNTER_TASK_CLOCK) &&
                    !timebase.at[TIMEBASE_TRACEPOINT].number &&
                    !timebase.at[TIMEBASE_RAW_EVENT].number;
    struct counter counter = {.unit = is_clock ? UNIT_NANOSECONDS : UNIT_COUNT,
                              .multiplier = timebase.at[TIMEBASE_PERIOD].value};
    if (is_clock && frequency)
        counter.multiplier = SECOND_NS / frequency;
    struct text name = timebase.at[TIMEBASE_NAME].bytes;
    if (is_clock)
        name = event == COUNTER_TASK_CLOCK ? TEXT("task-clock") : TEXT("cpu-clock");
    if (counter.multiplier)
        counter.name = profile_string(trace->reader->profile, name.size ? name : TEXT("events"));
    return counter;
}

struct counter perfetto_read_counter(struct perfetto *trace, struct text bytes)
{
    struct message descriptor;
    perfetto_unpack(trace, bytes, &descriptor);
    uint64_t unit = descriptor.at[DESCRIPTOR_UNIT].value;
    struct text name = descriptor.at[DESCRIPTOR_NAME].bytes;
    /* These names are taken, by metrics whose units may differ. */
    if (text_is_any(name, (const char *const[]){"", "time", "async", "calls", "samples", NULL}))
        name = TEXT("weight");
    return (struct counter){
        .name = profile_string(trace->reader->profile, name),
        .unit = unit == DESCRIPTOR_NANOSECONDS ? UNIT_NANOSECONDS
                : unit == DESCRIPTOR_BYTES     ? UNIT_BYTES
                                               : UNIT_COUNT,
        .multiplier = MAX(descriptor.at[DESCRIPTOR_MULTIPLIER].value, 1),
    };
}

static void hold(struct perfetto *trace, struct held_sample sample)
{
    tracks_hold(&trace->tracks, sizeof sample);
    ARRAY_PUSH(trace->samples, sample);
}

/* Adds one to `samples`, and `amount` of the counter to its metric. */
static void add_sample(struct perfetto *trace, uint32_t track, uint32_t stack,
                       struct counter counter, uint64_t amount)
{
    struct profile *profile = trace->reader->profile;
    struct held_sample sample = {trace->time_ns, 0, stack, track, NO_ID, true};
    profile_samples_metric(profile, TEXT("samples"));
    if (counter.name && amount) {
        sample.metric = profile_metric(profile, profile_text(profile, counter.name), counter.unit);
        if (__builtin_mul_overflow(amount, counter.multiplier, &sample.weight))
            reader_fail(trace->reader, "a sample's weight overflows 64 bits");
    }
    hold(trace, sample);
}

void perfetto_add_perf_sample(struct perfetto *trace, struct text bytes)
{
    struct message sample;
    perfetto_unpack(trace, bytes, &sample);
    uint64_t skipped = sample.at[PERF_SKIP_REASON].value;
    if (sample.at[PERF_RECORDS_LOST].value || (skipped && skipped != SKIP_NOT_IN_SCOPE))
        reader_lose(trace->reader, "samples were dropped while recording; lower the frequency");
    if (skipped ||
        (!sample.at[PERF_CALLSTACK_IID].number && !sample.at[PERF_TIMEBASE_COUNT].number))
        return;
    uint32_t track = perfetto_thread(trace, (int64_t)sample.at[PERF_PID].value,
                                     (int64_t)sample.at[PERF_TID].value);
    add_sample(trace, track, perfetto_stack(trace, sample.at[PERF_CALLSTACK_IID].value),
               trace->sequence->timebase, 1);
}

/* A message that is either in its field or interned, with its iid in the next field. */
static struct text inline_or_interned(struct perfetto *trace, const struct field *field,
                                      enum interned_table table)
{
    return field[0].number ? field[0].bytes : perfetto_message(trace, table, field[1].value);
}

static int64_t id_or_unknown(const struct field *field)
{
    return field->number ? (int64_t)field->value : UNKNOWN_PID;
}

void perfetto_add_stack_sample(struct perfetto *trace, struct text bytes)
{
    struct message sample;
    struct message task;
    perfetto_unpack(trace, bytes, &sample);
    perfetto_unpack(trace, inline_or_interned(trace, &sample.at[SAMPLE_TASK], TABLE_TASKS), &task);
    uint32_t track = perfetto_thread(trace, id_or_unknown(&task.at[TASK_PID]),
                                     id_or_unknown(&task.at[TASK_TID]));
    uint32_t stack = sample.at[SAMPLE_CALLSTACK].number
                         ? perfetto_inline_stack(trace, sample.at[SAMPLE_CALLSTACK].bytes)
                         : perfetto_stack(trace, sample.at[SAMPLE_CALLSTACK_IID].value);
    struct text descriptor = inline_or_interned(trace, &sample.at[SAMPLE_COUNTER], TABLE_COUNTERS);
    struct counter counter = trace->sequence->primary;
    if (descriptor.size || !counter.name)
        counter = perfetto_read_counter(trace, descriptor);
    add_sample(trace, track, stack, counter, sample.at[SAMPLE_WEIGHT].value);
}

/* The values of a repeated number, in turn. */
struct repeated {
    struct cursor message, values;
    uint32_t number;
};

static bool next_value(struct repeated *list, uint64_t *value)
{
    for (struct field field; !list->values.rest.size;) {
        if (!protobuf_find(&list->message, list->number, &field))
            return false;
        list->values = protobuf_values(&field);
    }
    *value = cursor_varint(&list->values);
    return true;
}

void perfetto_add_streamed_samples(struct perfetto *trace, struct text samples)
{
    struct sequence *sequence = trace->sequence;
    struct repeated stacks = {.message = cursor_over(samples), .number = STREAM_CALLSTACK_IIDS};
    struct repeated deltas = {.message = cursor_over(samples), .number = STREAM_DELTAS_US};
    uint32_t track = sequence->thread == NO_ID ? perfetto_default_track(trace) : sequence->thread;
    if (!sequence->last_us &&
        trace->time_ns > 0) /* no thread descriptor gave a time to start from */
        sequence->last_us = (uint64_t)trace->time_ns / 1000;
    for (uint64_t iid, delta_us; next_value(&stacks, &iid);) {
        if (next_value(&deltas, &delta_us))
            trace->time_ns = perfetto_legacy_time(sequence->last_us += delta_us);
        add_sample(trace, track, perfetto_stack(trace, iid), (struct counter){0}, 0);
    }
    trace->is_malformed |= stacks.message.failed;
}

static int64_t bytes_of(const struct field *field)
{
    return (int64_t)MIN(field->value, INT64_MAX);
}

/* Each dump counts from the start of the recording, so a later one replaces an earlier. */
static void add_heap_sample(struct perfetto *trace, uint32_t track, uint32_t heap,
                            struct text bytes)
{
    struct profile *profile = trace->reader->profile;
    struct message sample;
    perfetto_unpack(trace, bytes, &sample);
    uint64_t key[] = {track, heap, sample.at[HEAP_CALLSTACK_IID].value};
    uint32_t id = pool_intern(&trace->heap_keys, (struct text){(char *)key, sizeof key}) - 1;
    if (id == trace->heap_samples.count) {
        struct held_sample held = {.time_ns = NO_TIME, .track = track};
        held.stack = perfetto_stack(trace, sample.at[HEAP_CALLSTACK_IID].value);
        ARRAY_PUSH(trace->heap_samples, trace->samples.count);
        held.metric = profile_metric(profile, TEXT("inuse_space"), UNIT_BYTES);
        hold(trace, held);
        held.metric = profile_metric(profile, TEXT("alloc"), UNIT_BYTES);
        hold(trace, held);
    }
    struct held_sample *pair = &trace->samples.at[trace->heap_samples.at[id]];
    pair[1].weight = bytes_of(&sample.at[HEAP_ALLOCATED]);
    pair[0].weight = sample.at[HEAP_AT_PEAK].number
                         ? bytes_of(&sample.at[HEAP_AT_PEAK])
                         : pair[1].weight - bytes_of(&sample.at[HEAP_FREED]);
}

void perfetto_add_heap_dumps(struct perfetto *trace, struct text profile)
{
    struct field dump;
    struct field field;
    for (struct cursor dumps = cursor_over(profile);
         perfetto_find(trace, &dumps, PROFILE_DUMPS, &dump);) {
        struct message about;
        perfetto_unpack(trace, dump.bytes, &about);
        uint32_t track = perfetto_thread(trace, (int64_t)about.at[DUMP_PID].value, UNKNOWN_PID);
        uint32_t heap = profile_string(trace->reader->profile, about.at[DUMP_HEAP_NAME].bytes);
        for (struct cursor fields = cursor_over(dump.bytes);
             perfetto_find(trace, &fields, DUMP_SAMPLES, &field);)
            add_heap_sample(trace, track, heap, field.bytes);
    }
}

/* `samples` stands behind a metric only if every sample that it counts weighs in that metric. */
static void mark_metrics(struct perfetto *trace, uint32_t tally)
{
    struct profile *profile = trace->reader->profile;
    uint32_t counted = tally;
    for (size_t i = 0; i < trace->samples.count && counted != NO_ID; i++) {
        const struct held_sample *sample = &trace->samples.at[i];
        if (sample->is_counted)
            counted = counted == tally || counted == sample->metric ? sample->metric : NO_ID;
    }
    for (uint32_t metric = 0; metric < profile->metrics.count; metric++)
        if (metric != tally)
            profile_mark_sampled(profile, metric, metric == counted ? tally : NO_ID);
}

void perfetto_finish_samples(struct perfetto *trace)
{
    struct profile *profile = trace->reader->profile;
    uint32_t *nodes = perfetto_stack_nodes(trace);
    uint32_t tally = profile_find_role(profile, ROLE_SAMPLES);
    mark_metrics(trace, tally);
    for (size_t i = 0; i < trace->samples.count; i++) {
        const struct held_sample *sample = &trace->samples.at[i];
        uint32_t cell = profile_cell(profile, nodes[sample->stack],
                                     tracks_thread(&trace->tracks, sample->track));
        if (sample->is_counted && tally != NO_ID)
            profile_add(profile, cell, tally, 1, sample->time_ns);
        if (sample->metric != NO_ID)
            profile_add(profile, cell, sample->metric, sample->weight, sample->time_ns);
    }
    free(nodes);
}
