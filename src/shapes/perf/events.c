#include "shapes/perf/events.h"

/* Until the event is chosen, each event's metric is followed by its count's, named so. */
#define COUNT_PREFIX "samples of "

struct perf_event perf_event_named(struct profile *profile, struct text name, bool has_period)
{
    static const char *const clocks[] = {"cpu-clock", "task-clock", NULL};
    if (!name.size)
        name = has_period ? TEXT("period") : TEXT("events");
    struct text base = text_head(name, MIN(text_find_byte(name, ':'), text_find_byte(name, '/')));
    bool is_time = has_period && text_is_any(base, clocks);
    struct buffer count_name = {0};
    buffer_add_string(&count_name, COUNT_PREFIX);
    buffer_add(&count_name, name);
    struct perf_event event;
    event.period_metric = profile_metric(profile, name, is_time ? UNIT_NANOSECONDS : UNIT_COUNT);
    event.count_metric = profile_metric(profile, buffer_text(&count_name), UNIT_COUNT);
    buffer_release(&count_name);
    return event;
}

static const char *list_events(const struct profile *profile, uint32_t first, struct buffer *list)
{
    for (uint32_t i = first; i < profile->metrics.count; i += 2)
        buffer_printf(list, "%s%s", i > first ? ", " : "",
                      profile_text(profile, profile->metrics.at[i].name).at);
    return buffer_string(list);
}

/* The event's metric, or NO_ID with an error. */
static uint32_t choose_event(struct reader *reader)
{
    const struct profile *profile = reader->profile;
    const char *filter = reader->options->perf.event_filter;
    const char *name = filter ? filter : reader->options->metric;
    uint32_t event = name ? profile_match_metric(profile, text_of(name)) : NO_ID;
    if (event != NO_ID && event % 2 == 0)
        return event;
    struct buffer list = {0};
    if (filter)
        reader_fail(reader, "there is no event '%s'; choose from: %s", filter,
                    list_events(profile, 0, &list));
    else if (profile->metrics.count > 2)
        reader_warn(reader, "showing the event %s; --metric chooses another: %s",
                    profile_text(profile, profile->metrics.at[0].name).at,
                    list_events(profile, 2, &list));
    buffer_release(&list);
    return filter ? NO_ID : 0;
}

int perf_events_finish(struct reader *reader)
{
    struct profile *profile = reader->profile;
    if (!profile->metrics.count || profile->fault.failed)
        return 0;
    struct reader whole_file = *reader;
    whole_file.input = NULL;
    uint32_t event = choose_event(&whole_file);
    if (event == NO_ID)
        return -1;
    profile->metric = event;
    profile->metrics.at[event + 1].name = profile_string(profile, TEXT("samples"));
    for (uint32_t i = (uint32_t)profile->metrics.count; i-- > 0;)
        if (i / 2 != event / 2 && (i % 2 || reader->options->perf.event_filter))
            profile_drop_metric(profile, i);
    return 0;
}
