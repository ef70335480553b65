/* Every format, in the order that `prof formats` lists them. */
#include "formats/format.h"

#define FORMATS(ROW)                                                                               \
    ROW(bcc)                                                                                       \
    ROW(bpftrace)                                                                                  \
    ROW(callgrind)                                                                                 \
    ROW(chrome_trace)                                                                              \
    ROW(cpuprofile)                                                                                \
    ROW(dtrace)                                                                                    \
    ROW(etl)                                                                                       \
    ROW(firefox)                                                                                   \
    ROW(folded)                                                                                    \
    ROW(folded_diff)                                                                               \
    ROW(gdb)                                                                                       \
    ROW(gperftools)                                                                                \
    ROW(gprof)                                                                                     \
    ROW(jfr)                                                                                       \
    ROW(jstack)                                                                                    \
    ROW(nettrace)                                                                                  \
    ROW(perf_data)                                                                                 \
    ROW(perf_script)                                                                               \
    ROW(perfetto)                                                                                  \
    ROW(perfview)                                                                                  \
    ROW(pprof)                                                                                     \
    ROW(safari)                                                                                    \
    ROW(speedscope)                                                                                \
    ROW(stackprof)                                                                                 \
    ROW(stap)                                                                                      \
    ROW(svg)                                                                                       \
    ROW(v8_heap)                                                                                   \
    ROW(v8_log)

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
