#include "formats/perfetto/clocks.h"

#include "base/number.h"

enum {
    CLOCK_ID_BOOTTIME = 6,
    FIRST_SEQUENCE_CLOCK = 64,
    LAST_SEQUENCE_CLOCK = 127,
    SNAPSHOT_CLOCKS = 1,
    READING_CLOCK_ID = 1,
    READING_TIMESTAMP = 2,
    READING_IS_INCREMENTAL = 3,
    READING_UNIT = 4,
};

static bool is_sequence_clock(uint64_t id)
{
    return id >= FIRST_SEQUENCE_CLOCK && id <= LAST_SEQUENCE_CLOCK;
}

static uint64_t key_of(const struct perfetto *trace, uint64_t id)
{
    size_t sequence = is_sequence_clock(id) ? (size_t)(trace->sequence - trace->sequences.at) : 0;
    return pair_key((uint32_t)sequence, (uint32_t)id);
}

/* A clock that no snapshot has tied to another is taken for the trace's own. */
static struct clock *find_clock(struct perfetto *trace, uint64_t id)
{
    uint32_t *index = map_at(&trace->clock_ids, key_of(trace, id));
    if (*index == NO_ID) {
        *index = (uint32_t)trace->clocks.count;
        ARRAY_PUSH(trace->clocks, (struct clock){.unit_ns = 1});
    }
    return &trace->clocks.at[*index];
}

static int64_t convert(const struct clock *clock, uint64_t timestamp)
{
    int64_t time_ns;
    if (__builtin_mul_overflow(timestamp, clock->unit_ns, &time_ns))
        time_ns = INT64_MAX;
    return number_add_clamped(time_ns, clock->offset_ns);
}

int64_t perfetto_time(struct perfetto *trace, uint64_t id, uint64_t timestamp)
{
    struct clock *clock = find_clock(trace, id ? id : CLOCK_ID_BOOTTIME);
    if (clock->is_incremental)
        timestamp = clock->last += timestamp;
    return convert(clock, timestamp);
}

int64_t perfetto_legacy_time(uint64_t microseconds)
{
    return convert(&(struct clock){.unit_ns = 1000}, microseconds);
}

/* A reading's clock, as yet without an offset. */
static struct clock read_clock(struct perfetto *trace, struct text bytes, uint64_t *id)
{
    struct message reading;
    perfetto_unpack(trace, bytes, &reading);
    *id = reading.at[READING_CLOCK_ID].value;
    uint64_t unit = reading.at[READING_UNIT].value;
    return (struct clock){.unit_ns = unit && unit <= INT64_MAX ? (int64_t)unit : 1,
                          .last = reading.at[READING_TIMESTAMP].value,
                          .is_incremental = reading.at[READING_IS_INCREMENTAL].value != 0};
}

/* When the snapshot was taken: by a clock that is already tied, or else by a shared one. */
static int64_t snapshot_time(struct perfetto *trace, struct text snapshot)
{
    int64_t time_ns = NO_TIME;
    struct field field;
    for (struct cursor fields = cursor_over(snapshot);
         perfetto_find(trace, &fields, SNAPSHOT_CLOCKS, &field);) {
        uint64_t id;
        struct clock read = read_clock(trace, field.bytes, &id);
        if (!is_sequence_clock(id) && map_get(&trace->clock_ids, key_of(trace, id)) != NO_ID)
            return convert(find_clock(trace, id), read.last);
        if (time_ns == NO_TIME || id == CLOCK_ID_BOOTTIME)
            time_ns = convert(&read, read.last);
    }
    return time_ns;
}

/* A shared clock keeps its first offset, so that drift cannot change a slice's length. */
void perfetto_add_clocks(struct perfetto *trace, struct text snapshot)
{
    int64_t time_ns = snapshot_time(trace, snapshot);
    struct field field;
    for (struct cursor fields = cursor_over(snapshot);
         perfetto_find(trace, &fields, SNAPSHOT_CLOCKS, &field);) {
        uint64_t id;
        struct clock read = read_clock(trace, field.bytes, &id);
        read.offset_ns = number_subtract_clamped(time_ns, convert(&read, read.last));
        if (is_sequence_clock(id) || map_get(&trace->clock_ids, key_of(trace, id)) == NO_ID)
            *find_clock(trace, id) = read;
    }
}
