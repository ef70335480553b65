#include "formats/firefox/samples.h"

#include "base/number.h"
#include "formats/firefox/stacks.h"
#include "shapes/sampled.h"
#include "shapes/waiting.h"

struct sampler {
    struct reader *reader;
    const struct firefox_process *process;
    const struct firefox_tables *tables; /* those that hold the stacks */
    uint32_t thread;
    uint32_t samples, time, cpu, wall, off_cpu, bytes; /* metrics, or NO_ID */
    int64_t last_ns; /* the time stamp of the sample before, or NO_TIME */
    struct object metadata;
};

/* A row of a table of samples or allocations. */
struct firefox_sample {
    struct firefox_place place;
    int64_t weight; /* in millionths of a sample or a byte */
    int64_t time_ns, span_ns, cpu_ns;
    bool is_waiting;
};

static struct text describe(struct sampler *sampler, const struct firefox_sample *sample)
{
    struct firefox_place place = sample->place;
    if (!reader_wants_metadata(sampler->reader))
        return TEXT("");
    object_add_text(&sampler->metadata, "category", firefox_category_name(sampler->process, place));
    if (place.subcategory) /* the first is always "Other" */
        object_add_text(&sampler->metadata, "subcategory",
                        firefox_subcategory_name(sampler->process, place));
    if (sample->is_waiting) {
        object_add_text(&sampler->metadata, "state", TEXT("waiting"));
        waiting_add_label(&sampler->metadata,
                          firefox_is_idle(sampler->process, place) ? WAIT_IDLE : WAIT_UNKNOWN);
    }
    return object_finish(&sampler->metadata);
}

/* A weight is whole, except where the profiler scaled one profile to compare it with another. */
static void add_millionths(struct profile *profile, uint32_t cell, uint32_t metric,
                           int64_t millionths, int64_t time_ns)
{
    if (millionths % TABLE_ONE)
        profile_refine_metric(profile, metric, TABLE_DECIMALS);
    profile_add(profile, cell, metric,
                profile->metrics.at[metric].decimals ? millionths : millionths / TABLE_ONE,
                time_ns);
}

/* False if the product does not fit. */
static bool scale(int64_t millionths, int64_t factor, int64_t *product)
{
    int64_t part;
    return !__builtin_mul_overflow(millionths / TABLE_ONE, factor, product) &&
           !__builtin_mul_overflow(millionths % TABLE_ONE, factor, &part) &&
           !__builtin_add_overflow(*product, part / TABLE_ONE, product);
}

/* Works out how long a sample stands for. False if a number is too large. */
static bool measure(const struct sampler *sampler, const struct gecko_table *table, size_t row,
                    struct firefox_sample *sample)
{
    int64_t interval_ns = sampler->process->interval_ns;
    if (table->weight_type != WEIGHT_SAMPLES) {
        sample->span_ns = sample->weight;
        sample->weight = TABLE_ONE;
    } else if (!scale(sample->weight, interval_ns, &sample->span_ns)) {
        return false;
    } else if (sample->span_ns > interval_ns && sample->time_ns != NO_TIME &&
               !sampler->process->is_from_vernier) {
        /* samply joins an idle thread's samples, and stamps them with the time of the last. */
        sample->time_ns = number_subtract_clamped(sample->time_ns, sample->span_ns - interval_ns);
    }
    int64_t cpu = table_millionths(table, COLUMN_CPU_DELTA, row);
    if (sampler->cpu == NO_ID || cpu == TABLE_NULL)
        return true;
    return cpu != TABLE_TOO_BIG && scale(cpu, sampler->process->cpu_unit_ns, &sample->cpu_ns);
}

/* It counts from the sample before, so the first has none, unless it joins several. */
static int64_t cpu_use(const struct gecko_table *table, size_t row)
{
    bool is_known = row > 0 || table_millionths(table, COLUMN_WEIGHT, row) > TABLE_ONE;
    return is_known ? table_millionths(table, COLUMN_CPU_DELTA, row) : TABLE_NULL;
}

/* Its category says so, or its thread used the CPU for under half of its time. */
static bool is_waiting(const struct sampler *sampler, const struct gecko_table *table, size_t row,
                       const struct firefox_sample *sample)
{
    const struct firefox_process *process = sampler->process;
    if (firefox_is_idle(process, sample->place))
        return true;
    int64_t cpu = cpu_use(table, row);
    if (!process->has_busy_sample || !process->has_sleeping_sample || cpu == TABLE_NULL)
        return false;
    if (!process->cpu_unit_ns) /* Firefox on Windows counts cycles, and only 0 of those tells */
        return !cpu;
    /* Linux takes samples in quick succession while it looks for the period that it was asked. */
    int64_t span_ns = sample->span_ns;
    if (sampler->last_ns != NO_TIME && sample->time_ns != NO_TIME && sample->weight <= TABLE_ONE)
        span_ns = MIN(span_ns, number_subtract_clamped(sample->time_ns, sampler->last_ns));
    return sample->cpu_ns < span_ns / 2 - process->cpu_unit_ns;
}

static void add_weights(struct sampler *sampler, const struct firefox_sample *sample, size_t row)
{
    struct profile *profile = sampler->reader->profile;
    uint32_t cell = reader_cell(sampler->reader, sample->place.id, sampler->thread,
                                describe(sampler, sample), row + 1);
    add_millionths(profile, cell, sampler->bytes != NO_ID ? sampler->bytes : sampler->samples,
                   sample->weight, sample->time_ns);
    if (sampler->time != NO_ID)
        profile_add(profile, cell, sampler->time, sample->span_ns, sample->time_ns);
    if (sampler->cpu != NO_ID)
        profile_add(profile, cell, sampler->cpu, sample->cpu_ns, sample->time_ns);
    if (sampler->wall != NO_ID)
        profile_add(profile, cell, sampler->wall, sample->span_ns, sample->time_ns);
    if (sample->is_waiting)
        profile_add(profile, cell, sampler->off_cpu, sample->span_ns, sample->time_ns);
}

/* False if a number is too large. */
static bool add_sample(struct sampler *sampler, const struct gecko_table *table, size_t row,
                       struct firefox_place place, int64_t time_ns)
{
    int64_t weight = table_millionths(table, COLUMN_WEIGHT, row);
    struct firefox_sample sample = {
        .place = place, .weight = weight == TABLE_NULL ? TABLE_ONE : weight, .time_ns = time_ns};
    if (weight == TABLE_TOO_BIG ||
        (sampler->bytes == NO_ID && !measure(sampler, table, row, &sample)))
        return false;
    sample.is_waiting = sampler->wall != NO_ID && is_waiting(sampler, table, row, &sample);
    add_weights(sampler, &sample, row);
    sampler->last_ns = time_ns;
    return true;
}

/* A traced profile's weights are measured milliseconds. */
static uint32_t time_metric(struct sampler *sampler, const struct gecko_table *table,
                            struct text name)
{
    struct profile *profile = sampler->reader->profile;
    uint32_t metric = profile_metric(profile, name, UNIT_NANOSECONDS);
    if (table->weight_type == WEIGHT_SAMPLES)
        profile_mark_sampled(profile, metric, sampler->samples);
    return metric;
}

static void choose_metrics(struct sampler *sampler, const struct gecko_table *table,
                           const char *bytes_name)
{
    struct profile *profile = sampler->reader->profile;
    const struct firefox_process *process = sampler->process;
    sampler->time = sampler->cpu = sampler->wall = sampler->bytes = NO_ID;
    if (bytes_name) {
        sampler->bytes = profile_metric(profile, text_of(bytes_name), UNIT_BYTES);
        return;
    }
    sampler->samples = profile_samples_metric(profile, TEXT("samples"));
    if (process->interval_ns || table->weight_type == WEIGHT_MILLISECONDS)
        sampler->time = time_metric(sampler, table, TEXT("time"));
    if (process->cpu_unit_ns && table->columns[COLUMN_CPU_DELTA].count) {
        sampler->cpu = profile_metric(profile, TEXT("cpu"), UNIT_NANOSECONDS);
        profile_mark_sampled(profile, sampler->cpu, NO_ID);
    }
    if (sampler->time != NO_ID && (process->has_busy_sample || process->has_idle_category)) {
        sampler->wall = time_metric(sampler, table, TEXT("wall"));
        sampler->off_cpu = waiting_metric(profile, sampler->wall);
    }
}

/* `bytes_name` is the metric of a table that weighs bytes, and otherwise NULL. */
static int add_table(struct sampler *sampler, const struct gecko_table *table,
                     const char *bytes_name, bool skips_frees)
{
    struct reader *reader = sampler->reader;
    size_t rows = table->columns[COLUMN_STACK].count;
    if (rows)
        choose_metrics(sampler, table, bytes_name);
    int64_t elapsed_ns = 0;
    for (size_t row = 0; row < rows; row++) {
        int64_t stamp = table_millionths(table, COLUMN_TIME, row);
        int64_t delta = table_millionths(table, COLUMN_TIME_DELTAS, row);
        elapsed_ns = delta > TABLE_TOO_BIG ? number_add_clamped(elapsed_ns, delta) : stamp;
        int64_t time_ns = NO_TIME;
        if (elapsed_ns > TABLE_TOO_BIG && sampler->process->has_clock)
            time_ns = number_add_clamped(sampler->process->start_ns, elapsed_ns);
        if (skips_frees && table_millionths(table, COLUMN_WEIGHT, row) < 0)
            continue;

        size_t stack = table_index(table, COLUMN_STACK, row);
        struct firefox_place place = {ROOT_NODE, NO_ID, NO_ID};
        if (stack < sampler->tables->stacks.count)
            place = sampler->tables->stacks.at[stack];
        else if (stack != NOT_FOUND)
            return reader_fail(reader, "sample %zu names a stack that is not in the table", row);
        if (!add_sample(sampler, table, row, place, time_ns))
            return reader_fail(reader, "the weight of sample %zu is too large", row);
    }
    return 0;
}

/* Firefox samples allocations, and scales their sizes up. */
static int add_allocations(struct sampler *sampler, const struct gecko_table *table,
                           const char *name, bool skips_frees)
{
    if (!table->columns[COLUMN_STACK].count)
        return 0;
    int status = add_table(sampler, table, name, skips_frees);
    profile_mark_sampled(sampler->reader->profile, sampler->bytes, NO_ID);
    return status;
}

/* A Gecko profile has its allocations among its markers, whose names are in the string table. */
static void tell_of_allocation_markers(struct reader *reader, const struct firefox_tables *own)
{
    static const char *const names[] = {"JS allocation", "Native allocation", NULL};
    if (!own->tables[FRAME_TABLE].columns[COLUMN_LOCATION].count)
        return;
    for (size_t i = 0; i < own->strings.count; i++)
        if (text_is_any(own->strings.at[i], names))
            reader_warn(reader, "left out a thread's allocations; to have them, open the profile "
                                "in the Firefox Profiler, and save it from there");
}

static void add_pauses(const struct sampler *sampler, const struct json *ranges)
{
    int64_t origin_ns = sampler->process->start_ns;
    JSON_FOR_EACH (range, ranges) {
        int64_t start_ns;
        int64_t end_ns;
        if (json_decimal(json_get(range, "startTime"), TABLE_DECIMALS, &start_ns) &&
            json_decimal(json_get(range, "endTime"), TABLE_DECIMALS, &end_ns))
            profile_add_pause(
                sampler->reader->profile, sampler->thread, number_add_clamped(origin_ns, start_ns),
                number_add_clamped(origin_ns, end_ns), json_text(json_get(range, "reason")));
    }
}

void firefox_survey_cpu(struct firefox_process *process, const struct firefox_thread *thread)
{
    const struct gecko_table *table = &thread->own.tables[SAMPLE_TABLE];
    for (size_t row = 0; row < table->columns[COLUMN_CPU_DELTA].count; row++) {
        int64_t cpu = cpu_use(table, row);
        process->has_busy_sample |= table_millionths(table, COLUMN_CPU_DELTA, row) > 0;
        process->has_sleeping_sample |= cpu == 0;
    }
}

/*
 * Vernier states an interval of 1 ms whatever it used. It joins equal samples and stamps them with
 * the time of the first, so the stamps tell the true one. A thread with few keeps the last that was
 * found.
 */
static void measure_interval(struct firefox_process *process, const struct gecko_table *table)
{
    const double fewest_samples = 10;
    size_t rows = table->columns[COLUMN_STACK].count;
    if (rows < 2 || table->weight_type != WEIGHT_SAMPLES)
        return;
    double samples = 0;
    for (size_t row = 0; row + 1 < rows; row++) {
        int64_t weight = table_millionths(table, COLUMN_WEIGHT, row);
        samples += weight > TABLE_TOO_BIG ? (double)weight / TABLE_ONE : 1;
    }
    int64_t first_ns = table_millionths(table, COLUMN_TIME, 0);
    int64_t last_ns = table_millionths(table, COLUMN_TIME, rows - 1);
    if (samples >= fewest_samples && first_ns > TABLE_TOO_BIG && last_ns > first_ns)
        process->interval_ns =
            (int64_t)((double)number_subtract_clamped(last_ns, first_ns) / samples);
}

int firefox_add_thread(struct reader *reader, struct firefox_process *process,
                       struct firefox_thread *thread)
{
    const struct gecko_table *own = thread->own.tables;
    struct firefox_tables *tables =
        own[STACK_TABLE].columns[COLUMN_FRAME].count ? &thread->own : &process->shared;
    if (firefox_resolve_stacks(reader, process, tables) != 0)
        return -1;
    struct text process_name = thread->process_name;
    if (!process_name.size && !text_is(thread->process_type, "default"))
        process_name = thread->process_type;
    struct sampler sampler = {
        .reader = reader, .process = process, .tables = tables, .last_ns = NO_TIME};
    sampler.thread =
        profile_thread(reader->profile, thread->pid, thread->tid, thread->name, process_name);
    add_pauses(&sampler, thread->pauses.values.at);
    tell_of_allocation_markers(reader, &thread->own);

    if (process->is_from_vernier)
        measure_interval(process, &own[SAMPLE_TABLE]);
    bool weighs_bytes = own[SAMPLE_TABLE].weight_type == WEIGHT_BYTES;
    int status = add_table(&sampler, &own[SAMPLE_TABLE], weighs_bytes ? "bytes" : NULL, false);
    if (status == 0)
        status = add_allocations(&sampler, &own[JS_ALLOCATION_TABLE], "js-alloc", false);
    if (status == 0)
        status = add_allocations(&sampler, &own[NATIVE_ALLOCATION_TABLE], "alloc", true);
    object_release(&sampler.metadata);
    return status;
}

/* samply on Linux usually samples only running threads, so their time is no wall-clock time. */
void firefox_finish_metrics(struct profile *profile)
{
    if (!profile->metrics.count)
        samples_time_metric(profile);
    for (uint32_t wall = 0; wall < profile->metrics.count; wall++) {
        uint32_t off_cpu = profile->metrics.at[wall].waiting;
        if (off_cpu != NO_ID && off_cpu != wall && !profile->metrics.at[off_cpu].magnitude) {
            profile_drop_metric(profile, off_cpu);
            profile_drop_metric(profile, wall);
            return;
        }
    }
}
