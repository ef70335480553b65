#include "parse/date.h"

#include "base/number.h"

#include <time.h>

bool date_parse(struct text text, int64_t *time_ns)
{
    char string[64] = "";
    if (!text.size || text.size >= sizeof string)
        return false;
    memcpy(string, text.at, text.size);
    struct tm date = {0};
    const char *end = strptime(string, "%Y-%m-%d", &date);
    end = end && (*end == 'T' || *end == ' ') ? strptime(end + 1, "%H:%M:%S", &date) : NULL;
    int64_t fraction_ns = 0;
    if (end && *end == '.') {
        struct text fraction = {end, 1 + text_span(text_of(end + 1), is_digit)};
        number_parse_decimal(fraction, 9, &fraction_ns);
        end += fraction.size;
    }
    struct tm zone = {0};
    if (end && *end)
        end = strptime(end, "%z", &zone);
    int64_t whole_ns;
    if (end != string + text.size ||
        __builtin_mul_overflow((int64_t)timegm(&date) - zone.tm_gmtoff, 1000000000, &whole_ns))
        return false;
    *time_ns = number_add_clamped(whole_ns, fraction_ns);
    return true;
}

struct date_string date_format(int64_t seconds)
{
    struct date_string date = {""};
    struct tm parts;
    time_t time = (time_t)seconds;
    if (gmtime_r(&time, &parts))
        strftime(date.at, sizeof date.at, "%Y-%m-%d %H:%M:%S UTC", &parts);
    return date;
}
