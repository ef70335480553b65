#include "shapes/waiting.h"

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
