/* Every format, in the order that `prof formats` lists them. */
#include "formats/format.h"

#define FORMATS(ROW)                                                                               \
    ROW(art_trace)                                                                                 \
    ROW(async_profiler_html)                                                                       \
    ROW(austin)                                                                                    \
    ROW(bcc)                                                                                       \
    ROW(bpftrace)                                                                                  \
    ROW(callgrind)                                                                                 \
    ROW(chrome_trace)                                                                              \
    ROW(cpuprofile)                                                                                \
    ROW(d3_flame_graph)                                                                            \
    ROW(dhat)                                                                                      \
    ROW(dtrace)                                                                                    \
    ROW(du)                                                                                        \
    ROW(etl)                                                                                       \
    ROW(faulthandler)                                                                              \
    ROW(firefox)                                                                                   \
    ROW(flamebearer)                                                                               \
    ROW(folded)                                                                                    \
    ROW(folded_diff)                                                                               \
    ROW(gdb)                                                                                       \
    ROW(ghc)                                                                                       \
    ROW(go)                                                                                        \
    ROW(gperftools)                                                                                \
    ROW(gprof)                                                                                     \
    ROW(har)                                                                                       \
    ROW(heaptrack)                                                                                 \
    ROW(importtime)                                                                                \
    ROW(instruments)                                                                               \
    ROW(jaeger)                                                                                    \
    ROW(java_exceptions)                                                                           \
    ROW(javacore)                                                                                  \
    ROW(jemalloc)                                                                                  \
    ROW(jfr)                                                                                       \
    ROW(jstack)                                                                                    \
    ROW(jstack_json)                                                                               \
    ROW(ljp)                                                                                       \
    ROW(massif)                                                                                    \
    ROW(memray)                                                                                    \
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
    ROW(procstack)                                                                                 \
    ROW(pstats)                                                                                    \
    ROW(py_spy_dump)                                                                               \
    ROW(pyinstrument)                                                                              \
    ROW(safari)                                                                                    \
    ROW(sample)                                                                                    \
    ROW(simpleperf)                                                                                \
    ROW(speedscope)                                                                                \
    ROW(stackprof)                                                                                 \
    ROW(stap)                                                                                      \
    ROW(svg)                                                                                       \
    ROW(svg_page)                                                                                  \
    ROW(v8_heap)                                                                                   \
    ROW(v8_log)                                                                                    \
    ROW(vsprof)                                                                                    \
    ROW(vtune)                                                                                     \
    ROW(wcp)                                                                                       \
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
