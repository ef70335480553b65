#include "model/profile.h"

#include "base/escape.h"

#define MAX_FACTS 1024

void profile_add_fact(struct profile *profile, struct text key, struct text value)
{
    if (!(profile->keep & KEEP_METADATA) || !value.size || profile->facts.count == MAX_FACTS)
        return;
    uint32_t key_string = profile_string(profile, key);
    for (size_t i = 0; i < profile->facts.count; i++)
        if (profile->facts.at[i].key == key_string)
            return;
    ARRAY_PUSH(profile->facts, (struct fact){key_string, profile_string(profile, value)});
}

void profile_add_label_unit(struct profile *profile, struct text key, struct text unit)
{
    struct fact pair = {profile_string(profile, key), 0};
    pair.value = profile_string(profile, unit);
    for (size_t i = 0; i < profile->label_units.count; i++)
        if (memcmp(&profile->label_units.at[i], &pair, sizeof pair) == 0)
            return;
    if (profile->label_units.count < MAX_FACTS)
        ARRAY_PUSH(profile->label_units, pair);
}

void profile_format_facts(const struct profile *profile, struct buffer *out)
{
    buffer_add_byte(out, '{');
    for (size_t i = 0; i < profile->facts.count; i++) {
        buffer_add_string(out, i ? "," : "");
        escape_json(out, profile_text(profile, profile->facts.at[i].key));
        buffer_add_byte(out, ':');
        escape_json(out, profile_text(profile, profile->facts.at[i].value));
    }
    buffer_add_byte(out, '}');
}
