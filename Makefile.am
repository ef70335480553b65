AM_CPPFLAGS = -I$(srcdir)/src $(DEPS_CFLAGS)
AM_CFLAGS = -std=c11 -pthread $(WARNING_CFLAGS)
ARFLAGS = cr
LDADD = libprof.a

bin_PROGRAMS = prof
prof_SOURCES = src/main.c

# Everything but main, so that the tests can link it.
noinst_LIBRARIES = libprof.a
nodist_libprof_a_SOURCES = viewer_assets.c
libprof_a_SOURCES = \
	src/base/arena.c \
	src/base/arena.h \
	src/base/base64.c \
	src/base/base64.h \
	src/base/buffer.c \
	src/base/buffer.h \
	src/base/deflater.c \
	src/base/deflater.h \
	src/base/error.c \
	src/base/error.h \
	src/base/escape.c \
	src/base/escape.h \
	src/base/hash.c \
	src/base/hash.h \
	src/base/index.c \
	src/base/index.h \
	src/base/keyed.c \
	src/base/keyed.h \
	src/base/limits.h \
	src/base/lock.h \
	src/base/map.c \
	src/base/map.h \
	src/base/memory.c \
	src/base/memory.h \
	src/base/number.c \
	src/base/number.h \
	src/base/object.c \
	src/base/object.h \
	src/base/output.c \
	src/base/output.h \
	src/base/parallel.c \
	src/base/parallel.h \
	src/base/path.c \
	src/base/path.h \
	src/base/pool.c \
	src/base/pool.h \
	src/base/real.c \
	src/base/real.h \
	src/base/regex.c \
	src/base/regex.h \
	src/base/scan.c \
	src/base/scan.h \
	src/base/scan_block.c \
	src/base/search.h \
	src/base/short_name.c \
	src/base/short_name.h \
	src/base/statistics.c \
	src/base/statistics.h \
	src/base/text.c \
	src/base/text.h \
	src/base/time_units.h \
	src/base/utf8.c \
	src/base/utf8.h \
	src/base/vector.h \
	src/base/warnings.c \
	src/base/warnings.h \
	src/base/worker.h \
	src/cli/cmd_collapse.c \
	src/cli/cmd_convert.c \
	src/cli/cmd_diff.c \
	src/cli/cmd_formats.c \
	src/cli/cmd_info.c \
	src/cli/cmd_merge.c \
	src/cli/cmd_render.c \
	src/cli/cmd_source.c \
	src/cli/cmd_top.c \
	src/cli/cmd_tree.c \
	src/cli/command.c \
	src/cli/command.h \
	src/cli/conversion.c \
	src/cli/conversion.h \
	src/cli/destination.c \
	src/cli/destination.h \
	src/cli/dispatch.c \
	src/cli/dispatch.h \
	src/cli/help.c \
	src/cli/help.h \
	src/cli/inputs.c \
	src/cli/inputs.h \
	src/cli/option_rows.c \
	src/cli/options.c \
	src/cli/options.h \
	src/cli/progress.c \
	src/cli/progress.h \
	src/cli/run.c \
	src/cli/run.h \
	src/formats/art_trace/art_trace.c \
	src/formats/art_trace/file.c \
	src/formats/art_trace/file.h \
	src/formats/async_profiler_html/async_profiler_html.c \
	src/formats/async_profiler_html/flame.c \
	src/formats/async_profiler_html/flame.h \
	src/formats/async_profiler_html/page.c \
	src/formats/async_profiler_html/page.h \
	src/formats/async_profiler_html/tree_view.c \
	src/formats/async_profiler_html/tree_view.h \
	src/formats/austin/austin.c \
	src/formats/austin/mojo.c \
	src/formats/austin/mojo.h \
	src/formats/austin/recording.c \
	src/formats/austin/recording.h \
	src/formats/bcc/allocations.c \
	src/formats/bcc/allocations.h \
	src/formats/bcc/bcc.c \
	src/formats/bcc/frames.c \
	src/formats/bcc/frames.h \
	src/formats/bcc/waits.c \
	src/formats/bcc/waits.h \
	src/formats/bpftrace.c \
	src/formats/callgrind/callgrind.c \
	src/formats/callgrind/contexts.c \
	src/formats/callgrind/contexts.h \
	src/formats/callgrind/event_units.c \
	src/formats/callgrind/event_units.h \
	src/formats/callgrind/functions.c \
	src/formats/callgrind/functions.h \
	src/formats/chrome_trace/chrome_trace.c \
	src/formats/chrome_trace/event.c \
	src/formats/chrome_trace/event.h \
	src/formats/chrome_trace/recordings.c \
	src/formats/chrome_trace/recordings.h \
	src/formats/chrome_trace/samples.c \
	src/formats/chrome_trace/samples.h \
	src/formats/chrome_trace/slices.c \
	src/formats/chrome_trace/slices.h \
	src/formats/chrome_trace/trace.c \
	src/formats/chrome_trace/trace.h \
	src/formats/chrome_trace/write.c \
	src/formats/chrome_trace/write.h \
	src/formats/cpuprofile.c \
	src/formats/d3_flame_graph.c \
	src/formats/dhat.c \
	src/formats/dtrace.c \
	src/formats/du/du.c \
	src/formats/du/du_lines.c \
	src/formats/du/du_lines.h \
	src/formats/etl/etl.c \
	src/formats/etl/kernel.c \
	src/formats/etl/kernel.h \
	src/formats/etl/kernel_join.c \
	src/formats/etl/xpress.c \
	src/formats/etl/xpress.h \
	src/formats/faulthandler.c \
	src/formats/firefox/firefox.c \
	src/formats/firefox/frames.c \
	src/formats/firefox/frames.h \
	src/formats/firefox/process.c \
	src/formats/firefox/process.h \
	src/formats/firefox/samples.c \
	src/formats/firefox/samples.h \
	src/formats/firefox/slabs.c \
	src/formats/firefox/slabs.h \
	src/formats/firefox/stacks.c \
	src/formats/firefox/stacks.h \
	src/formats/firefox/table.c \
	src/formats/firefox/table.h \
	src/formats/flamebearer.c \
	src/formats/folded/census.c \
	src/formats/folded/census.h \
	src/formats/folded/folded.c \
	src/formats/folded/folded.h \
	src/formats/folded/line.c \
	src/formats/folded/line.h \
	src/formats/folded/metadata.h \
	src/formats/folded/metadata_read.c \
	src/formats/folded/metadata_write.c \
	src/formats/folded/read.c \
	src/formats/folded/write.c \
	src/formats/format.h \
	src/formats/gdb/backtrace_lines.c \
	src/formats/gdb/backtrace_lines.h \
	src/formats/gdb/gdb.c \
	src/formats/ghc/centres.c \
	src/formats/ghc/centres.h \
	src/formats/ghc/ghc.c \
	src/formats/ghc/json.c \
	src/formats/ghc/json.h \
	src/formats/ghc/text.c \
	src/formats/ghc/text.h \
	src/formats/go/go.c \
	src/formats/go/header.c \
	src/formats/go/header.h \
	src/formats/go/labels.c \
	src/formats/go/labels.h \
	src/formats/go/records.c \
	src/formats/go/records.h \
	src/formats/go/traceback.c \
	src/formats/go/traceback.h \
	src/formats/gperftools/cpu.c \
	src/formats/gperftools/gperftools.c \
	src/formats/gperftools/gperftools.h \
	src/formats/gperftools/heap.c \
	src/formats/gprof.c \
	src/formats/har/har.c \
	src/formats/har/url.c \
	src/formats/har/url.h \
	src/formats/heaptrack.c \
	src/formats/importtime.c \
	src/formats/instruments/bundle.c \
	src/formats/instruments/bundle.h \
	src/formats/instruments/deep_copy.c \
	src/formats/instruments/deep_copy.h \
	src/formats/instruments/form.c \
	src/formats/instruments/form.h \
	src/formats/instruments/instruments.c \
	src/formats/jaeger.c \
	src/formats/java_exceptions/header.c \
	src/formats/java_exceptions/header.h \
	src/formats/java_exceptions/java_exceptions.c \
	src/formats/javacore.c \
	src/formats/jemalloc.c \
	src/formats/jfr/chunk.c \
	src/formats/jfr/chunk.h \
	src/formats/jfr/clocks.c \
	src/formats/jfr/clocks.h \
	src/formats/jfr/jfr.c \
	src/formats/jfr/stacks.c \
	src/formats/jfr/stacks.h \
	src/formats/jfr/types.c \
	src/formats/jfr/types.h \
	src/formats/jstack/jstack.c \
	src/formats/jstack/titles.c \
	src/formats/jstack/titles.h \
	src/formats/jstack_json.c \
	src/formats/ljp.c \
	src/formats/massif.c \
	src/formats/memray.c \
	src/formats/ncdu.c \
	src/formats/nettrace/eventpipe.c \
	src/formats/nettrace/eventpipe.h \
	src/formats/nettrace/nettrace.c \
	src/formats/nettrace/nettrace.h \
	src/formats/nettrace/nettrace_rows.c \
	src/formats/otlp/dictionary.c \
	src/formats/otlp/dictionary.h \
	src/formats/otlp/encoder.c \
	src/formats/otlp/encoder.h \
	src/formats/otlp/json.c \
	src/formats/otlp/json.h \
	src/formats/otlp/keys.h \
	src/formats/otlp/message.c \
	src/formats/otlp/message.h \
	src/formats/otlp/otlp.c \
	src/formats/otlp/profiles.c \
	src/formats/otlp/profiles.h \
	src/formats/otlp/revision.c \
	src/formats/otlp/revision.h \
	src/formats/otlp/rows.c \
	src/formats/otlp/rows.h \
	src/formats/otlp/traces.c \
	src/formats/otlp/traces.h \
	src/formats/otlp/write.c \
	src/formats/otlp/write.h \
	src/formats/papyrus.c \
	src/formats/perf_data/backlog.c \
	src/formats/perf_data/backlog.h \
	src/formats/perf_data/carried.c \
	src/formats/perf_data/carried.h \
	src/formats/perf_data/container.c \
	src/formats/perf_data/container.h \
	src/formats/perf_data/crew.c \
	src/formats/perf_data/crew.h \
	src/formats/perf_data/header.c \
	src/formats/perf_data/header.h \
	src/formats/perf_data/jit_map.c \
	src/formats/perf_data/jit_map.h \
	src/formats/perf_data/kernel.c \
	src/formats/perf_data/kernel.h \
	src/formats/perf_data/modules.c \
	src/formats/perf_data/modules.h \
	src/formats/perf_data/naming.c \
	src/formats/perf_data/naming.h \
	src/formats/perf_data/order.c \
	src/formats/perf_data/order.h \
	src/formats/perf_data/read.c \
	src/formats/perf_data/recording.c \
	src/formats/perf_data/recording.h \
	src/formats/perf_data/records.c \
	src/formats/perf_data/records.h \
	src/formats/perf_data/sites.c \
	src/formats/perf_data/sites.h \
	src/formats/perf_data/spaces.c \
	src/formats/perf_data/spaces.h \
	src/formats/perf_data/stacks.c \
	src/formats/perf_data/stacks.h \
	src/formats/perf_data/tasks.c \
	src/formats/perf_data/tasks.h \
	src/formats/perf_data/tracepoints.c \
	src/formats/perf_data/tracepoints.h \
	src/formats/perf_data/tracer.c \
	src/formats/perf_data/tracer.h \
	src/formats/perf_script/arguments.c \
	src/formats/perf_script/arguments.h \
	src/formats/perf_script/chains.c \
	src/formats/perf_script/chains.h \
	src/formats/perf_script/jit_maps.c \
	src/formats/perf_script/jit_maps.h \
	src/formats/perf_script/lines.c \
	src/formats/perf_script/lines.h \
	src/formats/perf_script/probe.c \
	src/formats/perf_script/probe.h \
	src/formats/perf_script/records.c \
	src/formats/perf_script/records.h \
	src/formats/perf_script/samples.c \
	src/formats/perf_script/samples.h \
	src/formats/perf_script/script.c \
	src/formats/perf_script/sources.c \
	src/formats/perf_script/sources.h \
	src/formats/perfetto/annotations.c \
	src/formats/perfetto/annotations.h \
	src/formats/perfetto/clocks.c \
	src/formats/perfetto/clocks.h \
	src/formats/perfetto/descriptors.c \
	src/formats/perfetto/descriptors.h \
	src/formats/perfetto/events.c \
	src/formats/perfetto/events.h \
	src/formats/perfetto/packets.c \
	src/formats/perfetto/packets.h \
	src/formats/perfetto/perfetto.c \
	src/formats/perfetto/samples.c \
	src/formats/perfetto/samples.h \
	src/formats/perfetto/stacks.c \
	src/formats/perfetto/stacks.h \
	src/formats/perfetto/trace.c \
	src/formats/perfetto/trace.h \
	src/formats/perfview.c \
	src/formats/pmcstat.c \
	src/formats/pprof/encoder.c \
	src/formats/pprof/encoder.h \
	src/formats/pprof/labels.c \
	src/formats/pprof/labels.h \
	src/formats/pprof/locations.c \
	src/formats/pprof/locations.h \
	src/formats/pprof/mappings.c \
	src/formats/pprof/mappings.h \
	src/formats/pprof/pprof.c \
	src/formats/pprof/prune.c \
	src/formats/pprof/prune.h \
	src/formats/pprof/raw.c \
	src/formats/pprof/raw.h \
	src/formats/pprof/read.c \
	src/formats/pprof/read.h \
	src/formats/pprof/schema.h \
	src/formats/pprof/symbols.c \
	src/formats/pprof/symbols.h \
	src/formats/pprof/tables.c \
	src/formats/pprof/tables.h \
	src/formats/pprof/thread_labels.c \
	src/formats/pprof/thread_labels.h \
	src/formats/pprof/write.c \
	src/formats/pprof/write.h \
	src/formats/procstack.c \
	src/formats/pstats/marshal.c \
	src/formats/pstats/marshal.h \
	src/formats/pstats/outer_calls.c \
	src/formats/pstats/outer_calls.h \
	src/formats/pstats/pstats.c \
	src/formats/py_spy_dump.c \
	src/formats/pyinstrument.c \
	src/formats/safari.c \
	src/formats/sample.c \
	src/formats/simpleperf.c \
	src/formats/speedscope/extras.h \
	src/formats/speedscope/extras_read.c \
	src/formats/speedscope/extras_write.c \
	src/formats/speedscope/import.c \
	src/formats/speedscope/import.h \
	src/formats/speedscope/layout.c \
	src/formats/speedscope/layout.h \
	src/formats/speedscope/read.c \
	src/formats/speedscope/speedscope.c \
	src/formats/speedscope/speedscope.h \
	src/formats/speedscope/track.c \
	src/formats/speedscope/track.h \
	src/formats/speedscope/write.c \
	src/formats/stackprof.c \
	src/formats/stap.c \
	src/formats/svg/drawing.c \
	src/formats/svg/drawing.h \
	src/formats/svg/page.c \
	src/formats/svg/payload.h \
	src/formats/svg/payload_read.c \
	src/formats/svg/payload_write.c \
	src/formats/svg/preorder.c \
	src/formats/svg/preorder.h \
	src/formats/svg/svg.c \
	src/formats/table.c \
	src/formats/v8_heap.c \
	src/formats/v8_log/code_map.c \
	src/formats/v8_log/code_map.h \
	src/formats/v8_log/raw.c \
	src/formats/v8_log/raw.h \
	src/formats/v8_log/ticks.c \
	src/formats/v8_log/ticks.h \
	src/formats/v8_log/v8_log.c \
	src/formats/vsprof.c \
	src/formats/vtune.c \
	src/formats/wcp.c \
	src/formats/xctrace.c \
	src/formats/xdebug.c \
	src/formats/zipkin.c \
	src/input/archive.c \
	src/input/archive.h \
	src/input/decompress.c \
	src/input/decompress.h \
	src/input/file.c \
	src/input/file.h \
	src/input/gzip_check.c \
	src/input/gzip_check.h \
	src/input/input.c \
	src/input/input.h \
	src/input/layer.h \
	src/input/members.h \
	src/input/unpack.c \
	src/input/unpack.h \
	src/input/zip.c \
	src/input/zip.h \
	src/load/batch.c \
	src/load/batch.h \
	src/load/detect.c \
	src/load/detect.h \
	src/load/load.c \
	src/load/load.h \
	src/load/metric_choice.c \
	src/load/metric_choice.h \
	src/load/pipeline.c \
	src/load/pipeline.h \
	src/load/unread.c \
	src/load/unread.h \
	src/model/captions.c \
	src/model/captions.h \
	src/model/carry.c \
	src/model/carry.h \
	src/model/cells.c \
	src/model/copy.c \
	src/model/copy.h \
	src/model/diff_noise.h \
	src/model/entries.c \
	src/model/entries.h \
	src/model/facts.c \
	src/model/frame.c \
	src/model/frame.h \
	src/model/locations.c \
	src/model/metric.c \
	src/model/profile.c \
	src/model/profile.h \
	src/model/ranking.c \
	src/model/ranking.h \
	src/model/threads.c \
	src/model/timeline.c \
	src/model/timeline.h \
	src/model/tree.c \
	src/model/tree.h \
	src/model/unit.c \
	src/model/unit.h \
	src/model/weights.c \
	src/model/weights.h \
	src/parse/csv.c \
	src/parse/csv.h \
	src/parse/cursor.h \
	src/parse/date.c \
	src/parse/date.h \
	src/parse/json.c \
	src/parse/json.h \
	src/parse/json_stream.c \
	src/parse/json_stream.h \
	src/parse/numeral.c \
	src/parse/numeral.h \
	src/parse/plist.c \
	src/parse/plist.h \
	src/parse/position.c \
	src/parse/position.h \
	src/parse/protobuf.c \
	src/parse/protobuf.h \
	src/parse/xml.c \
	src/parse/xml.h \
	src/reader/held.h \
	src/reader/parts.c \
	src/reader/parts.h \
	src/reader/probe.h \
	src/reader/reader.c \
	src/reader/reader.h \
	src/render/attributes.c \
	src/render/attributes.h \
	src/render/color.c \
	src/render/color.h \
	src/render/excerpts.c \
	src/render/excerpts.h \
	src/render/options.h \
	src/render/palette.c \
	src/render/palette.h \
	src/render/picture.c \
	src/render/picture.h \
	src/render/placement.c \
	src/render/placement.h \
	src/render/render.c \
	src/render/render.h \
	src/render/scene.c \
	src/render/scene.h \
	src/render/typical.c \
	src/render/typical.h \
	src/render/viewer.c \
	src/render/viewer.h \
	src/report/block_noise.c \
	src/report/block_noise.h \
	src/report/call_tree.c \
	src/report/call_tree.h \
	src/report/causes.c \
	src/report/causes.h \
	src/report/changes.c \
	src/report/changes.h \
	src/report/changes_write.c \
	src/report/changes_write.h \
	src/report/functions.c \
	src/report/functions.h \
	src/report/info.c \
	src/report/info.h \
	src/report/line_weights.c \
	src/report/line_weights.h \
	src/report/listing.c \
	src/report/listing.h \
	src/report/noise.c \
	src/report/noise.h \
	src/report/pruned_tree.c \
	src/report/pruned_tree.h \
	src/report/source_texts.c \
	src/report/source_texts.h \
	src/report/table.c \
	src/report/table.h \
	src/report/top.c \
	src/report/top.h \
	src/report/verdict.c \
	src/report/verdict.h \
	src/shapes/addresses.c \
	src/shapes/addresses.h \
	src/shapes/blocking.c \
	src/shapes/blocking.h \
	src/shapes/callgraph/graph.c \
	src/shapes/callgraph/graph.h \
	src/shapes/callgraph/lines.c \
	src/shapes/callgraph/lines.h \
	src/shapes/callgraph/order.c \
	src/shapes/callgraph/order.h \
	src/shapes/callgraph/paths.c \
	src/shapes/dotnet/code.c \
	src/shapes/dotnet/code.h \
	src/shapes/dotnet/fields.c \
	src/shapes/dotnet/fields.h \
	src/shapes/dotnet/names.c \
	src/shapes/dotnet/names.h \
	src/shapes/dotnet/tally.c \
	src/shapes/dotnet/tally.h \
	src/shapes/dotnet/waits.c \
	src/shapes/dotnet/waits.h \
	src/shapes/go_frames.c \
	src/shapes/go_frames.h \
	src/shapes/heap_sampling.c \
	src/shapes/heap_sampling.h \
	src/shapes/java/lines.c \
	src/shapes/java/lines.h \
	src/shapes/java/names.c \
	src/shapes/java/names.h \
	src/shapes/java/threads.c \
	src/shapes/java/threads.h \
	src/shapes/java/waits.c \
	src/shapes/java/waits.h \
	src/shapes/lanes.c \
	src/shapes/lanes.h \
	src/shapes/levels.h \
	src/shapes/located/chains.c \
	src/shapes/located/chains.h \
	src/shapes/located/functions.c \
	src/shapes/located/functions.h \
	src/shapes/located/values.c \
	src/shapes/located/values.h \
	src/shapes/native.c \
	src/shapes/native.h \
	src/shapes/nesting.c \
	src/shapes/nesting.h \
	src/shapes/outline.c \
	src/shapes/outline.h \
	src/shapes/perf/causes.c \
	src/shapes/perf/causes.h \
	src/shapes/perf/events.c \
	src/shapes/perf/events.h \
	src/shapes/perf/names.c \
	src/shapes/perf/names.h \
	src/shapes/perf/scripts.c \
	src/shapes/perf/scripts.h \
	src/shapes/perf/sleeps.c \
	src/shapes/perf/sleeps.h \
	src/shapes/perf/waits.c \
	src/shapes/perf/waits.h \
	src/shapes/perf/wall.c \
	src/shapes/perf/wall.h \
	src/shapes/python.c \
	src/shapes/python.h \
	src/shapes/sampled.c \
	src/shapes/sampled.h \
	src/shapes/scheduler/scheduler.c \
	src/shapes/scheduler/scheduler.h \
	src/shapes/scheduler/waits.c \
	src/shapes/scheduler/waits.h \
	src/shapes/script.c \
	src/shapes/script.h \
	src/shapes/sheet.c \
	src/shapes/sheet.h \
	src/shapes/slices/floating.c \
	src/shapes/slices/nest.c \
	src/shapes/slices/pair.c \
	src/shapes/slices/tracks.c \
	src/shapes/slices/tracks.h \
	src/shapes/spans/json.c \
	src/shapes/spans/link.c \
	src/shapes/spans/spans.c \
	src/shapes/spans/spans.h \
	src/shapes/spans/weigh.c \
	src/shapes/stacks/counted.c \
	src/shapes/stacks/counted.h \
	src/shapes/stacks/stack.c \
	src/shapes/stacks/stack.h \
	src/shapes/stored.h \
	src/shapes/stored_frames.c \
	src/shapes/stored_meanings.c \
	src/shapes/stretches.c \
	src/shapes/stretches.h \
	src/shapes/v8_lines.c \
	src/shapes/v8_lines.h \
	src/shapes/v8_nodes.c \
	src/shapes/v8_nodes.h \
	src/shapes/valgrind.c \
	src/shapes/valgrind.h \
	src/shapes/waiting.c \
	src/shapes/waiting.h \
	src/shapes/xcode.c \
	src/shapes/xcode.h \
	src/symbols/call_frames.c \
	src/symbols/call_frames.h \
	src/symbols/code_frame.h \
	src/symbols/debug_info.c \
	src/symbols/debug_info.h \
	src/symbols/demangle.c \
	src/symbols/demangle.h \
	src/symbols/elf_file.c \
	src/symbols/elf_file.h \
	src/symbols/elf_packed.c \
	src/symbols/elf_packed.h \
	src/symbols/elf_symbols.c \
	src/symbols/elf_symbols.h \
	src/symbols/files.c \
	src/symbols/files.h \
	src/symbols/line_table.c \
	src/symbols/line_table.h \
	src/symbols/ranges.c \
	src/symbols/ranges.h \
	src/symbols/script_syntax.c \
	src/symbols/script_syntax.h \
	src/symbols/source_map.c \
	src/symbols/source_map.h \
	src/symbols/source_map_files.c \
	src/symbols/source_map_files.h \
	src/symbols/source_map_functions.c \
	src/symbols/source_map_functions.h \
	src/symbols/spelling.c \
	src/symbols/spelling.h \
	src/symbols/symbol_list.c \
	src/symbols/symbol_list.h \
	src/symbols/symbol_table.c \
	src/symbols/symbol_table.h \
	src/symbols/symbolizer.c \
	src/symbols/symbolizer.h \
	src/symbols/unwinder.c \
	src/symbols/unwinder.h \
	src/transform/alignment.c \
	src/transform/alignment.h \
	src/transform/anonymous.c \
	src/transform/anonymous.h \
	src/transform/compare.c \
	src/transform/compare.h \
	src/transform/file_pairs.c \
	src/transform/file_pairs.h \
	src/transform/identity.c \
	src/transform/identity.h \
	src/transform/labels.c \
	src/transform/labels.h \
	src/transform/limit.c \
	src/transform/limit.h \
	src/transform/means.c \
	src/transform/means.h \
	src/transform/merge.c \
	src/transform/merge.h \
	src/transform/namesakes.c \
	src/transform/namesakes.h \
	src/transform/pairing.c \
	src/transform/pairing.h \
	src/transform/pattern.c \
	src/transform/pattern.h \
	src/transform/programs.c \
	src/transform/programs.h \
	src/transform/rename.c \
	src/transform/rename.h \
	src/transform/reshape.c \
	src/transform/reshape.h \
	src/transform/runs.c \
	src/transform/runs.h \
	src/transform/samples.c \
	src/transform/samples.h \
	src/transform/stable_name.c \
	src/transform/stable_name.h \
	src/transform/stacks.c \
	src/transform/stacks.h \
	src/transform/unbundle.c \
	src/transform/unbundle.h

if HAVE_AVX2
noinst_LIBRARIES += libavx2.a
libavx2_a_SOURCES = src/base/scan_block.c
libavx2_a_CFLAGS = $(AM_CFLAGS) -mavx2 -DFOR_AVX2
LDADD += libavx2.a
endif

viewer_files = \
	src/render/viewer/address.js \
	src/render/viewer/amounts.js \
	src/render/viewer/app.js \
	src/render/viewer/bands.js \
	src/render/viewer/changes.js \
	src/render/viewer/colors.js \
	src/render/viewer/cover.js \
	src/render/viewer/details.js \
	src/render/viewer/dom.js \
	src/render/viewer/export.js \
	src/render/viewer/facts.js \
	src/render/viewer/flame_layout.js \
	src/render/viewer/flame_view.js \
	src/render/viewer/function_table.js \
	src/render/viewer/heat.js \
	src/render/viewer/heat_view.js \
	src/render/viewer/host.js \
	src/render/viewer/keys.js \
	src/render/viewer/labels.js \
	src/render/viewer/lanes.js \
	src/render/viewer/lines.js \
	src/render/viewer/main.js \
	src/render/viewer/minimap.js \
	src/render/viewer/neighbours.js \
	src/render/viewer/overlaps.js \
	src/render/viewer/painter.js \
	src/render/viewer/payload.js \
	src/render/viewer/range_box.js \
	src/render/viewer/reversed.js \
	src/render/viewer/sandwich_view.js \
	src/render/viewer/search.js \
	src/render/viewer/search_box.js \
	src/render/viewer/selection.js \
	src/render/viewer/shape.js \
	src/render/viewer/slices.js \
	src/render/viewer/source_panel.js \
	src/render/viewer/spans.js \
	src/render/viewer/state.js \
	src/render/viewer/surface.js \
	src/render/viewer/thread_menu.js \
	src/render/viewer/time_layout.js \
	src/render/viewer/time_view.js \
	src/render/viewer/toolbar.js \
	src/render/viewer/tooltip.js \
	src/render/viewer/tracks.js \
	src/render/viewer/tree.js \
	src/render/viewer/waits.js \
	src/render/viewer/viewer.css

viewer_assets.c: src/render/embed.sh $(viewer_files)
	$(AM_V_GEN)$(SHELL) $(srcdir)/src/render/embed.sh $(srcdir)/src/render/viewer >$@.tmp && mv $@.tmp $@

# Manual

dist_man_MANS = \
	man/prof-collapse.1 \
	man/prof-convert.1 \
	man/prof-diff.1 \
	man/prof-folded.5 \
	man/prof-formats.1 \
	man/prof-info.1 \
	man/prof-merge.1 \
	man/prof-render.1 \
	man/prof-source.1 \
	man/prof-speedscope.5 \
	man/prof-svg.5 \
	man/prof-top.1 \
	man/prof-tree.1 \
	man/prof.1
nodist_man_MANS = prof-formats.7

format_entries = \
	man/formats/art-trace.man \
	man/formats/async-profiler-html.man \
	man/formats/austin.man \
	man/formats/bcc.man \
	man/formats/bpftrace.man \
	man/formats/callgrind.man \
	man/formats/chrome-trace.man \
	man/formats/cpuprofile.man \
	man/formats/d3-flame-graph.man \
	man/formats/dhat.man \
	man/formats/dtrace.man \
	man/formats/du.man \
	man/formats/etl.man \
	man/formats/faulthandler.man \
	man/formats/firefox.man \
	man/formats/flamebearer.man \
	man/formats/folded-diff.man \
	man/formats/folded.man \
	man/formats/gdb.man \
	man/formats/ghc.man \
	man/formats/go.man \
	man/formats/gperftools.man \
	man/formats/gprof.man \
	man/formats/har.man \
	man/formats/heaptrack.man \
	man/formats/importtime.man \
	man/formats/instruments.man \
	man/formats/jaeger.man \
	man/formats/java-exceptions.man \
	man/formats/javacore.man \
	man/formats/jemalloc.man \
	man/formats/jfr.man \
	man/formats/jstack-json.man \
	man/formats/jstack.man \
	man/formats/ljp.man \
	man/formats/massif.man \
	man/formats/memray.man \
	man/formats/ncdu.man \
	man/formats/nettrace.man \
	man/formats/otlp.man \
	man/formats/papyrus.man \
	man/formats/perf-data.man \
	man/formats/perf-script.man \
	man/formats/perfetto.man \
	man/formats/perfview.man \
	man/formats/pmcstat.man \
	man/formats/pprof.man \
	man/formats/procstack.man \
	man/formats/pstats.man \
	man/formats/py-spy-dump.man \
	man/formats/pyinstrument.man \
	man/formats/safari.man \
	man/formats/sample.man \
	man/formats/simpleperf.man \
	man/formats/speedscope.man \
	man/formats/stackprof.man \
	man/formats/stap.man \
	man/formats/svg-page.man \
	man/formats/svg.man \
	man/formats/v8-heap.man \
	man/formats/v8-log.man \
	man/formats/vsprof.man \
	man/formats/vtune.man \
	man/formats/wcp.man \
	man/formats/xctrace.man \
	man/formats/xdebug.man \
	man/formats/zipkin.man

prof-formats.7: man/prof-formats.head $(format_entries) man/prof-formats.tail
	$(AM_V_GEN)(cd $(srcdir) && cat man/prof-formats.head $(format_entries) man/prof-formats.tail) >$@

# Completions

noinst_PROGRAMS = write-completions
write_completions_SOURCES = src/cli/completions.c

bashdir = $(datadir)/bash-completion/completions
zshdir = $(datadir)/zsh/site-functions
fishdir = $(datadir)/fish/vendor_completions.d
# A cross build cannot run the program that writes them.
if !CROSS_COMPILING
bash_DATA = prof.bash
zsh_DATA = _prof
fish_DATA = prof.fish
endif

prof.bash: write-completions$(EXEEXT)
	$(AM_V_GEN)./write-completions bash >$@
_prof: write-completions$(EXEEXT)
	$(AM_V_GEN)./write-completions zsh >$@
prof.fish: write-completions$(EXEEXT)
	$(AM_V_GEN)./write-completions fish >$@

# Tests

harness = tests/unit/harness.c tests/unit/harness.h tests/unit/unit.h
if HAVE_CMOCKA
unit_tests = tests/unit/base_test tests/unit/formats_test tests/unit/gate_test \
	tests/unit/properties_test tests/unit/vectors_test
endif
check_PROGRAMS = $(unit_tests) tests/fuzz/replay
tests_unit_base_test_LDADD = $(LDADD) $(CMOCKA_LIBS)
tests_unit_gate_test_LDADD = $(LDADD) $(CMOCKA_LIBS)
tests_unit_vectors_test_SOURCES = tests/unit/vectors_test.c $(harness)
tests_unit_vectors_test_LDADD = $(LDADD) $(CMOCKA_LIBS)
tests_unit_formats_test_SOURCES = tests/unit/formats_test.c $(harness)
tests_unit_formats_test_LDADD = $(LDADD) $(CMOCKA_LIBS)
tests_unit_properties_test_SOURCES = tests/unit/properties_test.c $(harness)
tests_unit_properties_test_LDADD = $(LDADD) $(CMOCKA_LIBS)
tests_fuzz_replay_SOURCES = tests/fuzz/replay.c tests/fuzz/target.c tests/fuzz/target.h $(harness)
tests_fuzz_fuzzer_SOURCES = tests/fuzz/target.c tests/fuzz/target.h $(harness)
tests_fuzz_fuzzer_LDFLAGS = -fsanitize=fuzzer

check-programs: all $(check_PROGRAMS)

check-local: check-programs
	$(srcdir)/tests/layers $(srcdir)/src libprof.a
	@test -n "$(unit_tests)" || echo "The unit tests are left out: they need libcmocka-dev."
	PROF=./prof$(EXEEXT) $(srcdir)/tests/run $(unit_tests)

# Has its own build, since it needs clang's instrumentation.
fuzz:
	$(MKDIR_P) build-fuzz
	$(MAKE) $(AM_MAKEFLAGS) distdir distdir=build-fuzz/source
	$(srcdir)/tests/fuzz/run build-fuzz $(FAMILIES)

# Benchmark

EXTRA_PROGRAMS = bench/make_pprof bench/make_stacks bench/bare_parser tests/fuzz/fuzzer

bench: prof$(EXEEXT) bench/make_pprof$(EXEEXT) bench/make_stacks$(EXEEXT) bench/bare_parser$(EXEEXT)
	$(srcdir)/bench/run $(PARTS)

.PHONY: bench check-programs fuzz

EXTRA_DIST = ARCHITECTURE.md LICENSE NEWS setup install-packages debian docs examples \
	src/render/embed.sh $(viewer_files) \
	man/prof-formats.head man/prof-formats.tail $(format_entries) \
	tests/run tests/layers tests/spark tests/without-libraries tests/lib.sh tests/cli tests/data \
	tests/browser tests/viewer tests/fuzz/run tests/fuzz/regressions \
	bench/run bench/lib.sh bench/programs bench/growth bench/viewer.js \
	.ci .clang-format .clang-tidy eslint.config.js package.json package-lock.json tsconfig.json
CLEANFILES = viewer_assets.c $(nodist_man_MANS) $(bash_DATA) $(zsh_DATA) $(fish_DATA) $(EXTRA_PROGRAMS)
