#include "shapes/located/values.h"

#include "base/escape.h"
#include "base/number.h"

static bool has_fractions(const struct metric *metric)
{
    int64_t one = number_power_of_ten(metric->decimals);
    for (size_t i = 0; metric->decimals && i < metric->weights.values.count; i++)
        if (metric->weights.values.at[i] % one)
            return true;
    return false;
}

bool located_check_whole(const struct profile *profile, uint32_t metric, const char *format,
                         struct warnings *warnings, struct error *error)
{
    const char *name = profile_text(profile, profile->metrics.at[metric].name).at;
    if (!has_fractions(&profile->metrics.at[metric]))
        return true;
    if (metric == profile->metric || metric == profile->baseline)
        error_set(error,
                  "'%s' has fractions, and %s holds only whole numbers; "
                  "--to speedscope, folded and svg keep them",
                  name, format);
    else
        warnings_add(warnings, false, "left out the metric '%s', as %s cannot hold its fractions",
                     name, format);
    return false;
}

struct text located_unit(const struct profile *profile, uint32_t metric)
{
    const struct metric *column = &profile->metrics.at[metric];
    if (column->unit == UNIT_COUNT && column->unit_word)
        return profile_text(profile, column->unit_word);
    return text_of(column->unit == UNIT_NONE ? "" : unit_name(column->unit));
}

void located_format_amount(struct profile *profile, struct buffer *json, struct text key,
                           int64_t number, struct text unit)
{
    struct buffer amount = {0};
    number_format(&amount, number, 0);
    buffer_add_byte(&amount, ' ');
    buffer_add(&amount, unit);
    escape_json(json, buffer_text(&amount));
    buffer_release(&amount);
    profile_add_label_unit(profile, key, unit);
}

bool located_parse_amount(const struct profile *profile, struct text key, struct text value,
                          int64_t *number, struct text *unit)
{
    if (!number_parse_integer(text_take_until(&value, ' '), number))
        return false;
    *unit = value;
    for (size_t i = 0; i < profile->label_units.count; i++)
        if (text_equal(profile_text(profile, profile->label_units.at[i].key), key) &&
            text_equal(profile_text(profile, profile->label_units.at[i].value), value))
            return true;
    return false;
}
