#include "shapes/dotnet/fields.h"

#include "base/time_units.h"
#include "base/utf8.h"

#include <math.h>

void cursor_wide_string(struct cursor *cursor, struct buffer *out)
{
    struct text rest = cursor->rest;
    size_t size = 0;
    while (size + 1 < rest.size && (rest.at[size] || rest.at[size + 1]))
        size += 2;
    utf8_add_utf16(out, cursor_bytes(cursor, size));
    cursor_u16(cursor);
}

int64_t ticks_to_ns(uint64_t ticks, uint64_t start, uint64_t ticks_per_second)
{
    uint64_t span = ticks < start ? start - ticks : ticks - start;
    uint64_t seconds = MIN(span / ticks_per_second, INT64_MAX / SECOND_NS - 1);
    double fraction = (double)(span % ticks_per_second) / (double)ticks_per_second;
    int64_t size = (int64_t)seconds * SECOND_NS + llround(fraction * SECOND_NS);
    return ticks < start ? -size : size;
}
