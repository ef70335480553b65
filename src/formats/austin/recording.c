#include "formats/austin/recording.h"

#include "shapes/waiting.h"

static const char *const mode_names[] = {[AUSTIN_WALL] = "wall",
                                         [AUSTIN_CPU] = "cpu",
                                         [AUSTIN_MEMORY] = "memory",
                                         [AUSTIN_FULL] = "full"};

int recording_add_setting(struct recording *recording, struct text key, struct text value)
{
    if (!text_is(key, "map"))
        profile_add_fact(recording->reader->profile, key, value);
    recording->has_end =
        text_is(key, "duration") || (recording->has_end && !text_is(key, "austin"));
    if (!text_is(key, "mode"))
        return 0;
    size_t mode = 0;
    while (mode < COUNT_OF(mode_names) && !text_is(value, mode_names[mode]))
        mode++;
    if (mode == COUNT_OF(mode_names))
        return reader_fail(recording->reader, "prof does not know Austin's mode \"%.*s\"",
                           TEXT_ARGS(value));
    if (recording->has_metrics && mode != recording->mode)
        return reader_fail(recording->reader,
                           "a recording of another mode starts here; name each file by itself");
    recording->mode = (enum austin_mode)mode;
    return 0;
}

static uint32_t add_metric(struct profile *profile, const char *name, enum unit unit)
{
    uint32_t metric = profile_metric(profile, text_of(name), unit);
    profile_mark_sampled(profile, metric, NO_ID);
    return metric;
}

static void add_metrics(struct recording *recording)
{
    struct profile *profile = recording->reader->profile;
    enum austin_mode mode = recording->mode;
    if (recording->has_metrics)
        return;
    recording->has_metrics = true;
    if (mode != AUSTIN_MEMORY)
        recording->time =
            add_metric(profile, mode == AUSTIN_CPU ? "cpu" : "wall", UNIT_NANOSECONDS);
    if (mode == AUSTIN_FULL) {
        recording->cpu = add_metric(profile, "cpu", UNIT_NANOSECONDS);
        recording->off_cpu = waiting_metric(profile, recording->time);
    }
    if (mode == AUSTIN_MEMORY || mode == AUSTIN_FULL) {
        recording->grown = add_metric(profile, "alloc", UNIT_BYTES);
        recording->shrunk = add_metric(profile, "freed", UNIT_BYTES);
    }
    recording->samples = profile_samples_metric(profile, TEXT("samples"));
    if (mode != AUSTIN_MEMORY)
        profile_mark_sampled(profile, recording->time, recording->samples);
}

int recording_add_sample(struct recording *recording, struct austin_sample sample)
{
    struct profile *profile = recording->reader->profile;
    int64_t time_ns;
    if (__builtin_mul_overflow(sample.time_us, 1000, &time_ns) || sample.memory_bytes == INT64_MIN)
        return reader_fail(recording->reader, "a sample's weight overflows 64 bits");
    add_metrics(recording);
    uint32_t cell = profile_cell(profile, sample.node, sample.thread);
    profile_add(profile, cell, recording->samples, 1, NO_TIME);
    if (recording->mode != AUSTIN_MEMORY)
        profile_add(profile, cell, recording->time, time_ns, NO_TIME);
    if (recording->mode == AUSTIN_FULL)
        profile_add(profile, cell, sample.is_idle ? recording->off_cpu : recording->cpu, time_ns,
                    NO_TIME);
    if (sample.memory_bytes > 0)
        profile_add(profile, cell, recording->grown, sample.memory_bytes, NO_TIME);
    if (sample.memory_bytes < 0)
        profile_add(profile, cell, recording->shrunk, -sample.memory_bytes, NO_TIME);
    return 0;
}

uint32_t recording_invalid_frame(struct recording *recording)
{
    return profile_named_frame(recording->reader->profile, TEXT("(invalid stack)"));
}

uint32_t recording_collector_frame(struct recording *recording)
{
    return profile_named_frame(recording->reader->profile, TEXT("(garbage collector)"));
}

uint32_t recording_kernel_frame(struct recording *recording, struct text name)
{
    return profile_frame(recording->reader->profile,
                         &(struct frame_texts){.name = name, .kind = FRAME_KERNEL});
}

void recording_finish(struct recording *recording, bool is_cut)
{
    add_metrics(recording);
    if (is_cut)
        reader_lose(recording->reader, "the file is cut short; its last sample is left out");
    else if (!recording->has_end)
        reader_warn(recording->reader,
                    "the duration that Austin writes last is missing; the file may be cut short");
}
