#include "shapes/perf/events.h"

#include "model/carry.h"

/* "cpu-clock" of "cpu-clock:u" and "cpu-clock/freq=99/", and "sched" of "sched:sched_switch". */
static struct text base_of(struct text name)
{
    return text_head(name, MIN(text_find_byte(name, ':'), text_find_byte(name, '/')));
}

static enum perf_event_kind kind_of(struct text name, bool has_period)
{
    struct text base = base_of(name);
    struct text tracepoint = base_of(text_after(name, base.size + 1));
    if (has_period && (text_is(base, "cpu-clock") || text_is(base, "task-clock")))
        return PERF_EVENT_CLOCK;
    if (has_period && text_is(base, "offcpu-time"))
        return PERF_EVENT_OFF_CPU;
    if (text_is(base, "context-switches") || text_is(base, "cs"))
        return PERF_EVENT_SWITCH_COUNT;
    if (text_is(base, "sched") && text_is(tracepoint, "sched_switch"))
        return PERF_EVENT_SWITCH;
    if (text_is(base, "sched") &&
        (text_is(tracepoint, "sched_waking") || text_is(tracepoint, "sched_wakeup")))
        return PERF_EVENT_WAKING;
    if (text_is(base, "sched") &&
        (text_is(tracepoint, "sched_stat_sleep") || text_is(tracepoint, "sched_stat_blocked")))
        return PERF_EVENT_SLEPT;
    return PERF_EVENT_OTHER;
}

/* Whether the event is counted by one kind of core of a processor that may have several. */
static bool is_of_one_core_kind(struct text name)
{
    static const char *const intel[] = {"cpu_core", "cpu_atom", "cpu_lowpower", NULL};
    struct text unit = base_of(name);
    bool is_core = text_is_any(unit, intel) || text_starts(unit, "armv7_") ||
                   text_starts(unit, "armv8_") || text_starts(unit, "armv9_") ||
                   (text_starts(unit, "apple_") && text_ends(unit, "_pmu"));
    struct text rest = text_after(name, unit.size);
    return is_core && text_drop_prefix(&rest, "/") && is_word_character(text_first(rest));
}

/* cpu_core/cycles/P is cycles:P, and cpu_core/cycles,period=9/u is cycles/period=9/u. */
static void name_for_all_cores(struct buffer *out, struct text name)
{
    text_take_until(&name, '/');
    struct text terms = text_take_until(&name, '/');
    if (text_find_byte(terms, '=') < text_find_byte(terms, ',')) {
        buffer_add_string(out, "cpu"); /* a raw event, which has no name of its own */
    } else {
        buffer_add(out, text_take_until(&terms, ','));
    }
    if (terms.size) {
        buffer_add_byte(out, '/');
        buffer_add(out, terms);
        buffer_add_byte(out, '/');
    } else if (name.size && name.at[0] != ':') {
        buffer_add_byte(out, ':');
    }
    buffer_add(out, name);
}

/* Returns the weight's metric. */
static uint32_t add_metrics(struct profile *profile, struct text name, enum perf_event_kind kind,
                            uint32_t *count_metric)
{
    bool is_time = kind == PERF_EVENT_CLOCK || kind == PERF_EVENT_OFF_CPU;
    uint32_t metric = profile_metric(profile, name, is_time ? UNIT_NANOSECONDS : UNIT_COUNT);
    struct buffer count_name = {0};
    buffer_add(&count_name, name);
    buffer_add_string(&count_name, " samples");
    *count_metric = profile_samples_metric(profile, buffer_text(&count_name));
    buffer_release(&count_name);
    profile_mark_sampled(profile, metric, *count_metric);
    return metric;
}

struct perf_event perf_event_named(struct profile *profile, struct text name, bool has_period)
{
    if (!name.size)
        name = has_period ? TEXT("period") : TEXT("events");
    struct perf_event event = {kind_of(name, has_period), NO_ID, NO_ID, NO_ID, NO_ID};
    if (is_of_one_core_kind(name)) {
        struct buffer plain = {0};
        name_for_all_cores(&plain, name);
        event.all_cores_period_metric =
            add_metrics(profile, buffer_text(&plain), event.kind, &event.all_cores_count_metric);
        buffer_release(&plain);
    }
    event.period_metric = add_metrics(profile, name, event.kind, &event.count_metric);
    return event;
}

void perf_event_add(struct profile *profile, struct perf_event event, uint32_t cell, int64_t period,
                    int64_t time_ns)
{
    /* A wait is stamped at its end. Sums of short waits come last, with a stamp of ~0 << 32. */
    if (event.kind == PERF_EVENT_OFF_CPU)
        time_ns = time_ns < 0 ? NO_TIME : time_ns - period;
    profile_add(profile, cell, event.period_metric, period, time_ns);
    profile_add(profile, cell, event.count_metric, 1, time_ns);
    if (event.all_cores_period_metric != NO_ID) {
        profile_add(profile, cell, event.all_cores_period_metric, period, time_ns);
        profile_add(profile, cell, event.all_cores_count_metric, 1, time_ns);
    }
}

static struct text name_of(const struct profile *profile, uint32_t metric)
{
    return profile_text(profile, profile->metrics.at[metric].name);
}

static bool is_event(const struct profile *profile, uint32_t metric)
{
    return profile->metrics.at[metric].role == ROLE_WEIGHT &&
           profile->metrics.at[metric].samples != NO_ID;
}

uint32_t perf_events_find(const struct profile *profile, enum perf_event_kind kind)
{
    for (uint32_t i = 0; i < profile->metrics.count; i++)
        if (is_event(profile, i) &&
            kind_of(name_of(profile, i), profile->metrics.at[i].unit == UNIT_NANOSECONDS) == kind)
            return i;
    return NO_ID;
}

static int refuse_filter(struct reader *reader, const char *filter)
{
    const struct profile *profile = reader->profile;
    struct buffer list = {0};
    for (uint32_t i = 0; i < profile->metrics.count; i++)
        if (is_event(profile, i))
            buffer_printf(&list, "%s%s", list.size ? ", " : "", name_of(profile, i).at);
    reader_fail(reader, "there is no event '%s'; choose from: %s", filter, buffer_string(&list));
    buffer_release(&list);
    return -1;
}

/* What one kind of core counted is no news, as it is part of a sum. */
static void tell_of_others(struct reader *reader, uint32_t event)
{
    const struct profile *profile = reader->profile;
    struct buffer list = {0};
    for (uint32_t i = 0; i < profile->metrics.count; i++)
        if (i != event && profile->metrics.at[i].role == ROLE_WEIGHT &&
            !is_of_one_core_kind(name_of(profile, i)))
            buffer_printf(&list, "%s%s", list.size ? ", " : "", name_of(profile, i).at);
    if (list.size)
        reader_warn(reader, "showing the event %s; --metric chooses another: %s",
                    name_of(profile, event).at, buffer_string(&list));
    buffer_release(&list);
}

/* Drops the other events. The metrics of waiting are none, and stay. */
static void keep_one_event(struct profile *profile)
{
    struct profile kept;
    struct copy copy;
    profile_init(&kept, profile->keep);
    copy_init(&copy, &kept, profile);
    uint32_t count = profile->metrics.at[profile->metric].samples;
    kept.metric = copy_metric(&copy, profile->metric, name_of(profile, profile->metric));
    copy_metric(&copy, count, name_of(profile, count));
    profile_mark_sampled(&kept, kept.metric, copy.metrics[count]);
    profile_mark_sampled(&kept, copy.metrics[count], copy.metrics[count]);
    for (uint32_t i = 0; i < profile->metrics.count; i++)
        if (profile->metrics.at[i].waiting != NO_ID)
            copy_metric(&copy, i, name_of(profile, i));
    for (uint32_t i = 0; i < profile->metrics.count; i++)
        if (profile->metrics.at[i].waiting != NO_ID)
            kept.metrics.at[copy.metrics[i]].waiting = copy.metrics[profile->metrics.at[i].waiting];
    for (uint32_t module = 0; module < profile->modules.count; module++)
        copy_module(&copy, module);
    copy_nodes(&copy);
    copy_cells(&copy);
    carry_and_replace(&copy, profile, NULL);
}

int perf_events_finish(struct reader *reader)
{
    struct profile *profile = reader->profile;
    if (profile->fault.failed)
        return 0;
    if (!profile->metrics.count) {
        profile_samples_metric(profile, TEXT("samples"));
        return 0;
    }
    struct reader whole_file = *reader;
    whole_file.input = NULL;
    const char *filter = reader->options->perf.event_filter;
    const char *name = filter ? filter : reader->options->metric;
    uint32_t named = name ? profile_match_metric(profile, text_of(name)) : NO_ID;
    bool is_event_named = named != NO_ID && is_event(profile, named);
    if (filter && !is_event_named)
        return refuse_filter(&whole_file, filter);
    profile->metric = is_event_named ? named : 0;
    if (named == NO_ID)
        tell_of_others(&whole_file, profile->metric);
    uint32_t count = profile->metrics.at[profile->metric].samples;
    const char *metric = reader->options->metric;
    if (!metric || !text_is(name_of(profile, count), metric))
        profile->metrics.at[count].name = profile_string(profile, TEXT("samples"));
    if (filter)
        keep_one_event(profile);
    return 0;
}
