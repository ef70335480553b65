#include "shapes/waiting.h"

void waiting_add_state(struct object *metadata, enum wait_state state)
{
    static const char *const names[] = {[WAIT_STATE_SLEEPING] = "sleeping",
                                        [WAIT_STATE_PREEMPTED] = "preempted",
                                        [WAIT_STATE_DISK] = "disk"};
    object_add_text(metadata, "state", text_of(names[state]));
}

void waiting_add_label(struct object *metadata, enum wait_kind kind)
{
    static const char *const names[] = {
        [WAIT_IDLE] = "idle",   [WAIT_LOCK] = "lock", [WAIT_CONDITION] = "condition",
        [WAIT_SLEEP] = "sleep", [WAIT_IO] = "io",     [WAIT_CPU] = "cpu",
    };
    object_add_text(metadata, "wait", text_of(names[kind]));
}

uint32_t waiting_metric(struct profile *profile, uint32_t wall)
{
    uint32_t part = profile_metric(profile, TEXT("off-cpu"), profile->metrics.at[wall].unit);
    profile->metrics.at[part].is_sampled = profile->metrics.at[wall].is_sampled;
    profile->metrics.at[part].waiting = profile->metrics.at[wall].waiting = part;
    return part;
}

uint32_t waiting_metric_alone(struct profile *profile)
{
    uint32_t metric = profile_metric(profile, TEXT("off-cpu"), UNIT_NANOSECONDS);
    profile->metrics.at[metric].waiting = metric;
    return metric;
}
