/* From a thread's tables of samples and allocations to weights. */
#include "base/number.h"
#include "formats/firefox/process.h"

struct sampler {
    struct reader *reader;
    const struct firefox_process *process;
    const struct firefox_tables *tables; /* those that hold the stacks */
    uint32_t thread;
    uint32_t samples, time, cpu, bytes; /* metrics, or NO_ID */
    struct object metadata;
};

static struct text describe(struct sampler *sampler, struct firefox_place place)
{
    if (!reader_wants_metadata(sampler->reader))
        return TEXT("");
    object_add_text(&sampler->metadata, "category", firefox_category_name(sampler->process, place));
    if (place.subcategory) /* the first is always "Other" */
        object_add_text(&sampler->metadata, "subcategory",
                        firefox_subcategory_name(sampler->process, place));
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

static bool add_sample(struct sampler *sampler, const struct gecko_table *table, size_t row,
                       uint32_t cell, int64_t time_ns)
{
    struct profile *profile = sampler->reader->profile;
    int64_t weight = table_millionths(table, COLUMN_WEIGHT, row);
    weight = weight == TABLE_NULL ? TABLE_ONE : weight;
    if (weight == TABLE_TOO_BIG)
        return false;
    if (sampler->bytes != NO_ID) {
        add_millionths(profile, cell, sampler->bytes, weight, time_ns);
        return true;
    }
    int64_t span_ns = weight;
    int64_t count = TABLE_ONE;
    if (table->weight_type == WEIGHT_SAMPLES) {
        int64_t interval_ns = sampler->process->interval_ns;
        count = weight;
        if (!scale(weight, interval_ns, &span_ns))
            return false;
        /* samply joins an idle thread's samples, and stamps them with the time of the last. */
        if (span_ns > interval_ns && time_ns != NO_TIME)
            time_ns = number_subtract_clamped(time_ns, span_ns - interval_ns);
    }
    add_millionths(profile, cell, sampler->samples, count, time_ns);
    if (sampler->time != NO_ID)
        profile_add(profile, cell, sampler->time, span_ns, time_ns);

    int64_t cpu = table_millionths(table, COLUMN_CPU_DELTA, row);
    int64_t cpu_ns;
    if (sampler->cpu == NO_ID || cpu == TABLE_NULL)
        return true;
    if (cpu == TABLE_TOO_BIG || !scale(cpu, sampler->process->cpu_unit_ns, &cpu_ns))
        return false;
    profile_add(profile, cell, sampler->cpu, cpu_ns, time_ns);
    return true;
}

static void choose_metrics(struct sampler *sampler, const struct gecko_table *table,
                           const char *bytes_name)
{
    struct profile *profile = sampler->reader->profile;
    sampler->samples = sampler->time = sampler->cpu = sampler->bytes = NO_ID;
    if (bytes_name) {
        sampler->bytes = profile_metric(profile, text_of(bytes_name), UNIT_BYTES);
        return;
    }
    sampler->samples = profile_metric(profile, TEXT("samples"), UNIT_COUNT);
    if (sampler->process->interval_ns || table->weight_type == WEIGHT_MILLISECONDS)
        sampler->time = profile_metric(profile, TEXT("time"), UNIT_NANOSECONDS);
    if (sampler->process->cpu_unit_ns && table->columns[COLUMN_CPU_DELTA].count)
        sampler->cpu = profile_metric(profile, TEXT("cpu"), UNIT_NANOSECONDS);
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
        uint32_t cell =
            reader_cell(reader, place.id, sampler->thread, describe(sampler, place), row + 1);
        if (!add_sample(sampler, table, row, cell, time_ns))
            return reader_fail(reader, "the weight of sample %zu is too large", row);
    }
    return 0;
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
    struct sampler sampler = {.reader = reader, .process = process, .tables = tables};
    sampler.thread =
        profile_thread(reader->profile, thread->pid, thread->tid, thread->name, process_name);
    add_pauses(&sampler, thread->pauses.values.at);

    bool weighs_bytes = own[SAMPLE_TABLE].weight_type == WEIGHT_BYTES;
    int status = add_table(&sampler, &own[SAMPLE_TABLE], weighs_bytes ? "bytes" : NULL, false);
    if (status == 0)
        status = add_table(&sampler, &own[JS_ALLOCATION_TABLE], "js-alloc", false);
    if (status == 0)
        status = add_table(&sampler, &own[NATIVE_ALLOCATION_TABLE], "alloc", true);
    object_release(&sampler.metadata);
    return status;
}
