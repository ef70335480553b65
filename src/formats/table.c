/* Every format, in the order that `prof formats` lists them. */
#include "formats/format.h"

#define FORMATS(ROW)                                                                               \
    ROW(bcc)                                                                                       \
    ROW(bpftrace)                                                                                  \
    ROW(callgrind)                                                                                 \
    ROW(chrome_trace)                                                                              \
    ROW(cpuprofile)                                                                                \
    ROW(dtrace)                                                                                    \
    ROW(du)                                                                                        \
    ROW(etl)                                                                                       \
    ROW(firefox)                                                                                   \
    ROW(folded)                                                                                    \
    ROW(folded_diff)                                                                               \
    ROW(gdb)                                                                                       \
    ROW(ghc)                                                                                       \
    ROW(gperftools)                                                                                \
    ROW(gprof)                                                                                     \
    ROW(har)                                                                                       \
    ROW(instruments)                                                                               \
    ROW(jaeger)                                                                                    \
    ROW(jfr)                                                                                       \
    ROW(jstack)                                                                                    \
    ROW(massif)                                                                                    \
    ROW(ncdu)                                                                                      \
    ROW(nettrace)                                                                                  \
    ROW(otlp)                                                                                      \
    ROW(papyrus)                                                                                   \
    ROW(perf_data)                                                                                 \
    ROW(perf_script)                                                                               \
    ROW(perfetto)                                                                                  \
    ROW(perfview)                                                                                  \
    ROW(pmcstat)                                                                                   \
    ROW(pprof)                                                                                     \
    ROW(safari)                                                                                    \
    ROW(sample)                                                                                    \
    ROW(speedscope)                                                                                \
    ROW(stackprof)                                                                                 \
    ROW(stap)                                                                                      \
    ROW(svg)                                                                                       \
    ROW(v8_heap)                                                                                   \
    ROW(v8_log)                                                                                    \
    ROW(vsprof)                                                                                    \
    ROW(vtune)                                                                                     \
    ROW(xctrace)                                                                                   \
    ROW(xdebug)                                                                                    \
    ROW(zipkin)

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
