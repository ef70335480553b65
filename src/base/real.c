#include "base/real.h"

#include "base/escape.h"

#include <math.h>
#include <stdio.h>

void real_format_json(struct buffer *out, uint64_t bits)
{
    double value;
    char digits[32];
    memcpy(&value, &bits, sizeof value);
    snprintf(digits, sizeof digits, "%.15g", value);
    if (strtod(digits, NULL) != value)
        snprintf(digits, sizeof digits, "%.17g", value);
    if (isfinite(value))
        buffer_add_string(out, digits);
    else
        escape_json(out, text_of(digits));
}
