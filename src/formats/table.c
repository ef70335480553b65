/* Every format, in the order that `prof formats` lists them. */
#include "formats/format.h"

#define FORMATS(ROW)                                                                               \
    ROW(folded)                                                                                    \
    ROW(folded_diff)                                                                               \
    ROW(perf_script)

#define DECLARE(name) extern const struct format name##_format;
#define POINT_AT(name) &name##_format,

FORMATS(DECLARE)

const struct format *const formats[] = {FORMATS(POINT_AT) NULL};

const struct format *format_named(const char *name)
{
    const struct format *const *format = formats;
    while (*format && strcmp((*format)->name, name) != 0)
        format++;
    return *format;
}
