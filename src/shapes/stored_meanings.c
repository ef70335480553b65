#include "shapes/stored.h"

struct meaning {
    enum metric_role role;
    bool is_sampled;
    struct text samples; /* the name of its count, or empty */
    struct text waiting; /* likewise, of the part of it that is waiting */
};

/* A profiler's ticks stand behind its time or events, and not behind its bytes or calls. */
static struct meaning usual_meaning(const struct profile *profile, uint32_t id, bool has_samples)
{
    const struct metric *metric = &profile->metrics.at[id];
    struct text name = profile_text(profile, metric->name);
    if (metric->unit == UNIT_COUNT && text_is(name, "samples"))
        return (struct meaning){ROLE_SAMPLES, true, name};
    if (metric->unit == UNIT_COUNT && text_is(name, "calls"))
        return (struct meaning){ROLE_CALLS};
    bool is_ticked =
        has_samples && (metric->unit == UNIT_NANOSECONDS || metric->unit == UNIT_COUNT);
    return (struct meaning){ROLE_WEIGHT, is_ticked,
                            is_ticked && id == profile->metric ? TEXT("samples") : TEXT("")};
}

static bool has_usual_samples(const struct profile *profile)
{
    uint32_t samples = profile_find_metric(profile, TEXT("samples"));
    return samples != NO_ID && profile->metrics.at[samples].unit == UNIT_COUNT;
}

static struct text name_of(const struct profile *profile, uint32_t metric)
{
    return profile_text(profile, metric == NO_ID ? 0 : profile->metrics.at[metric].name);
}

static struct meaning meaning_of(const struct profile *profile, uint32_t id)
{
    const struct metric *metric = &profile->metrics.at[id];
    return (struct meaning){metric->role, metric->is_sampled, name_of(profile, metric->samples),
                            name_of(profile, metric->waiting)};
}

static void set_meaning(struct profile *profile, uint32_t id, struct meaning meaning)
{
    struct metric *metric = &profile->metrics.at[id];
    metric->role = meaning.role;
    metric->is_sampled = meaning.is_sampled;
    metric->samples = meaning.samples.size ? profile_find_metric(profile, meaning.samples) : NO_ID;
    metric->waiting = meaning.waiting.size ? profile_find_metric(profile, meaning.waiting) : NO_ID;
}

static bool same_meaning(struct meaning a, struct meaning b)
{
    return a.role == b.role && a.is_sampled == b.is_sampled && text_equal(a.samples, b.samples) &&
           text_equal(a.waiting, b.waiting);
}

static void add_meaning(struct object *out, struct meaning meaning)
{
    object_add_text(out, "role", text_of(metric_role_name(meaning.role)));
    object_add_flag(out, "sampled", meaning.is_sampled);
    object_add_text(out, "samples", meaning.samples);
    object_add_text(out, "waiting", meaning.waiting);
}

void stored_assume_meanings(struct profile *profile)
{
    bool has_samples = has_usual_samples(profile);
    for (uint32_t i = 0; i < profile->metrics.count; i++)
        set_meaning(profile, i, usual_meaning(profile, i, has_samples));
}

void stored_add_meanings(struct object *out, const struct profile *profile)
{
    bool has_samples = has_usual_samples(profile);
    struct object all = {0};
    struct object one = {0};
    for (uint32_t i = 0; i < profile->metrics.count; i++) {
        if (same_meaning(meaning_of(profile, i), usual_meaning(profile, i, has_samples)))
            continue;
        add_meaning(&one, meaning_of(profile, i));
        buffer_add(object_key(&all, profile_text(profile, profile->metrics.at[i].name)),
                   object_finish(&one));
    }
    struct text meanings = object_finish(&all);
    if (meanings.size)
        buffer_add(object_key(out, TEXT("meanings")), meanings);
    object_release(&all);
    object_release(&one);
}

void stored_add_lone_meaning(struct object *header, const struct profile *profile, bool has_samples)
{
    struct meaning meaning = meaning_of(profile, profile->metric);
    meaning.waiting = TEXT("");
    if (meaning.role != ROLE_SAMPLES)
        meaning.samples = has_samples ? TEXT("samples") : TEXT("");
    if (!same_meaning(meaning, usual_meaning(profile, profile->metric, has_samples)))
        add_meaning(header, meaning);
}

void stored_read_meaning(struct profile *profile, uint32_t metric, const struct json *object)
{
    for (enum metric_role role = ROLE_WEIGHT; role <= ROLE_CALLS; role++)
        if (text_is(json_text(json_get(object, "role")), metric_role_name(role)))
            set_meaning(profile, metric,
                        (struct meaning){role, json_is_true(json_get(object, "sampled")),
                                         json_text(json_get(object, "samples")),
                                         json_text(json_get(object, "waiting"))});
}

void stored_read_meanings(struct profile *profile, const struct json *meanings)
{
    stored_assume_meanings(profile);
    JSON_FOR_EACH (meaning, meanings) {
        uint32_t metric = profile_find_metric(profile, meaning->key);
        if (metric != NO_ID)
            stored_read_meaning(profile, metric, meaning);
    }
}
