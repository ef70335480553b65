#include "load/batch.h"

#include "base/parallel.h"
#include "load/load.h"
#include "transform/merge.h"

#include <stdio.h>

/*
 * Adding to the one sum cannot be shared between threads, so many inputs are first summed in
 * groups. Their size follows only from the number of inputs, so every -j gives the same bytes.
 */
#define GROUPS_WANTED 16
#define LARGEST_GROUP 256

struct reading {
    const struct batch *batch;
    struct read_options options; /* with each input's share of the threads */
    size_t first, group_size;
    struct buffer leading_metric; /* the first input's default, once that is known */
    enum unit leading_unit;
    bool (*take)(void *context, struct loaded *input);
    void *context;
    bool is_stopped;
};

static void loaded_init(struct loaded *loaded, const char *name, unsigned keep)
{
    *loaded = (struct loaded){.name = name};
    profile_init(&loaded->profile, keep);
}

void loaded_release(struct loaded *loaded)
{
    profile_release(&loaded->profile);
    warnings_release(&loaded->warnings);
    ARRAY_RELEASE(loaded->formats);
}

static void tell_of_no_samples(const struct batch *batch, struct loaded *input, const char *format)
{
    static const char empty[] = "%s: there are no samples in this %s input";
    if (batch->needs_samples) {
        error_set(&input->error, empty, input->name, format);
        return;
    }
    struct warning *warning = warnings_count(&input->warnings, empty, false);
    snprintf(warning->message, sizeof warning->message, empty, input->name, format);
}

static void load_one(const struct reading *reading, const char *path, struct loaded *input)
{
    const struct batch *batch = reading->batch;
    struct profile *profile = &input->profile;
    loaded_init(input, strcmp(path, "-") == 0 ? "stdin" : path, batch->keep);
    struct loader loader = {.options = &reading->options,
                            .warnings = &input->warnings,
                            .error = &input->error,
                            .read_bytes = batch->read_bytes,
                            .has_other_inputs = batch->has_other_inputs};
    if (load_path(&loader, path, profile) != 0)
        return;
    ARRAY_PUSH(input->formats, loader.format);
    if (profile->metric == NO_ID) {
        tell_of_no_samples(batch, input, loader.format->name);
        return;
    }
    uint32_t leading = profile_find_metric(profile, buffer_text(&reading->leading_metric));
    if (reading->leading_metric.size && leading != NO_ID && profile->baseline == NO_ID)
        profile->metric = leading;
    if (reading->leading_metric.size &&
        merge_check_unit(buffer_text(&reading->leading_metric), reading->leading_unit, profile,
                         input->name, &input->error) != 0)
        return;
    input->has_weight = profile->metrics.at[profile->metric].magnitude > 0;
    reshaper_apply_to_input(batch->reshaper, profile, input->name, &input->error);
}

/* False once the sum has failed. */
static bool add_loaded(const struct batch *batch, struct loaded *sum, struct loaded *addend)
{
    if (!addend->error.failed && addend->profile.metric != NO_ID) {
        sum->name = sum->profile.metric == NO_ID ? addend->name : sum->name;
        merge_profile(&sum->profile, &addend->profile, addend->name, &addend->warnings,
                      &addend->error);
    }
    if (addend->error.failed && batch->keeps_going && !sum->profile.fault.failed &&
        !addend->is_sum) {
        warnings_add(&sum->warnings, true, "skipped %s", addend->error.message);
        return true;
    }
    warnings_take(&sum->warnings, &addend->warnings);
    for (size_t i = 0; i < addend->formats.count; i++) {
        size_t place = 0;
        while (place < sum->formats.count && sum->formats.at[place] != addend->formats.at[i])
            place++;
        if (place == sum->formats.count)
            ARRAY_PUSH(sum->formats, addend->formats.at[i]);
    }
    sum->has_weight |= addend->has_weight;
    sum->error = addend->error;
    reshaper_check_sum(batch->reshaper, &sum->profile, batch->options->max_input_bytes,
                       &sum->error);
    return !sum->error.failed;
}

static void *load_group(void *context, size_t group)
{
    const struct reading *reading = context;
    const struct batch *batch = reading->batch;
    size_t first = reading->first + group * reading->group_size;
    struct loaded *sum = memory_new(1, sizeof *sum);
    if (reading->group_size == 1) {
        load_one(reading, batch->paths[first], sum);
        return sum;
    }
    loaded_init(sum, batch->paths[first], batch->keep);
    sum->is_sum = true;
    for (size_t i = first; i < MIN(first + reading->group_size, batch->count) && !sum->error.failed;
         i++) {
        struct loaded input;
        load_one(reading, batch->paths[i], &input);
        add_loaded(batch, sum, &input);
        loaded_release(&input);
    }
    return sum;
}

static bool hand_over(void *context, void *result)
{
    struct reading *reading = context;
    if (!reading->is_stopped)
        reading->is_stopped = !reading->take(reading->context, result);
    loaded_release(result);
    free(result);
    return !reading->is_stopped;
}

/* Reads the next `count` inputs. */
static void read_groups(struct reading *reading, size_t count)
{
    const struct batch *batch = reading->batch;
    size_t groups = (count + reading->group_size - 1) / reading->group_size;
    size_t threads = MAX(MIN(groups, (size_t)batch->options->jobs), 1);
    size_t standard_inputs = 0;
    for (size_t i = 0; i < count; i++)
        standard_inputs += strcmp(batch->paths[reading->first + i], "-") == 0;
    threads = standard_inputs > 1 ? 1 : threads;
    reading->options = *batch->options;
    reading->options.jobs = MAX(batch->options->jobs / (int64_t)threads, 1);
    parallel_run(&(struct parallel_tasks){groups, reading, load_group, hand_over}, threads);
    reading->first += count;
}

void batch_visit(const struct batch *batch, bool (*take)(void *context, struct loaded *input),
                 void *context)
{
    struct reading reading = {.batch = batch, .group_size = 1, .take = take, .context = context};
    read_groups(&reading, batch->count);
}

struct summing {
    const struct batch *batch;
    struct loaded *sum;
};

static bool add_to_sum(void *context, struct loaded *addend)
{
    struct summing *summing = context;
    return add_loaded(summing->batch, summing->sum, addend);
}

void batch_sum(const struct batch *batch, struct loaded *sum)
{
    struct summing summing = {batch, sum};
    struct reading reading = {
        .batch = batch, .group_size = 1, .take = add_to_sum, .context = &summing};
    const struct profile *profile = &sum->profile;
    loaded_init(sum, "", batch->keep);
    size_t group_size = MIN(batch->count / GROUPS_WANTED, LARGEST_GROUP);
    /* A group must know the metric that leads, so the input that has it is read first. */
    while (group_size > 1 && profile->metric == NO_ID && reading.first < batch->count &&
           !reading.is_stopped)
        read_groups(&reading, 1);
    if (profile->metric != NO_ID) {
        const struct metric *leading = &profile->metrics.at[profile->metric];
        buffer_set(&reading.leading_metric, profile_text(profile, leading->name));
        reading.leading_unit = leading->unit;
        reading.group_size = group_size;
    }
    if (!reading.is_stopped)
        read_groups(&reading, batch->count - reading.first);
    buffer_release(&reading.leading_metric);
}
