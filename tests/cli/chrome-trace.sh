# shellcheck shell=bash

# usage: slices 'PHASE NAME TS [DUR]'...; a trace of one thread, where the name - is none
slices() {
    local event phase name ts dur
    echo '['
    for event in "$@"; do
        read -r phase name ts dur <<<"$event"
        echo "{\"ph\":\"$phase\",\"name\":\"${name#-}\",\"ts\":$ts${dur:+,\"dur\":$dur}},"
    done
}

test_args_of_a_begin_and_its_end_are_merged() {
    local out
    out=$(prof collapse -q --meta "$DATA/chrome-trace/slices.json")
    has "$out" '^main;load 59500 \{"calls":1,"file":"a.txt","state":"done","rows":12,.*"at":3'
    has "$out" '"prof.frames":\[\{"file":"shop.py","line":4\},\{"module":"io"\}\]'
    has "$out" '"info":\{"version":"shop 1.2"\}'
}

test_threads_have_their_names_and_async_tracks_share_lanes() {
    local out
    out=$(prof convert -q --to chrome-trace "$DATA/chrome-trace/slices.json")
    has "$out" '"pid":7,"tid":7,"name":"thread_name".*"name":"ui"'
    has "$out" '"process_name".*"name":"GPU 0"'
    has "$out" '"thread_name".*"name":"stream 7"'
    prof convert --to chrome-trace --metric async "$DATA/chrome-trace/slices.json" >async.json
    equal "$(grep -o 'Async[^"]*' async.json)" $'Async net\nAsync net #2'
}

test_a_cpu_profile_is_on_the_profiled_thread() {
    local out
    out=$(prof convert -q --to chrome-trace "$DATA/chrome-trace/chunks.json")
    has "$out" '"pid":1,"tid":2,"ts":5,"dur":70,"name":"tick"'
    lacks "$out" '"tid":9'
}

test_other_metrics_and_timeless_events_are_told() {
    warns 'metric slices' collapse --strict "$DATA/chrome-trace/chunks.json"
    warns 'metric async' collapse --strict "$DATA/chrome-trace/slices.json"
    has "$(cat actual.err)" 'takes no time \(2 times'
}

test_perfview_states_are_metadata() {
    local out
    out=$(prof collapse --meta "$DATA/chrome-trace/perfview.json")
    has "$out" '"state":"BLOCKED_TIME"\}[^]]*"weight":3000000'
    has "$out" '"module":"Shop"'
}

test_a_stray_end_is_skipped() {
    slices 'E a 0' 'E - 0' 'B a 1' 'E b 2' 'E a 4' >trace.json
    warns 'event 1: skipped an end without a begin, of a \(3 times' collapse trace.json
    equal "$(cat actual.out)" 'a 3000'
    refuses 'strict' collapse --strict trace.json
}

test_an_end_may_be_listed_before_its_begin() {
    slices 'B job 0' 'E poke 5' 'B poke 5' 'E poke 9' 'B poke 9' 'E job 100' >trace.json
    equal "$(prof collapse --strict trace.json)" 'job 100000'
    equal "$(prof collapse --metric calls trace.json)" $'job 1\njob;poke 2'
    # With an end to spare, the trace started inside a slice.
    slices 'E poke 5' 'B poke 5' 'E poke 9' >trace.json
    warns 'event 1: skipped an end' collapse trace.json
    equal "$(cat actual.out)" 'poke 4000'
}

test_the_longest_slice_keeps_its_args_though_its_child_has_the_time() {
    echo '[{"ph":"X","name":"get","ts":0,"dur":5,"args":{"url":"/quick"}},
        {"ph":"X","name":"get","ts":10,"dur":90,"args":{"url":"/slow"}},
        {"ph":"X","name":"query","ts":10,"dur":89}]' >trace.json
    has "$(prof collapse --meta --meta-limit 1 trace.json)" '"/slow"'
}

# usage: cpu_profile ID SOURCE START NAME DELTAS; of three samples, on the lines 4, 4 and 6
cpu_profile() {
    local event="\"ph\":\"P\",\"pid\":1,\"tid\":1,\"id\":$1,\"ts\":$3"
    cat <<EOF
{$event,"name":"Profile","args":{"data":{"startTime":$3,"source":"$2"}}},
{$event,"name":"ProfileChunk","args":{"data":{"timeDeltas":[$5],"lines":[4,4,6],"cpuProfile":{
 "nodes":[{"id":1,"callFrame":{"functionName":"$4","url":"a.js","lineNumber":2}}],"samples":[1,1,1]}}}},
EOF
}

test_of_two_cpu_profiles_of_one_thread_one_is_kept() {
    { echo '[' && cpu_profile 1 '' 1 short 0,2,2 && cpu_profile 2 '' 2 long 0,5,5; } >trace.json
    warns 'left out a CPU profile' collapse trace.json
    equal "$(cat actual.out)" 'long 10000'
    { cpu_profile 3 Internal 3 internal 0,1,1 && cpu_profile 4 Inspector 20 later 0,3,3; } >>trace.json
    equal "$(prof collapse -q trace.json)" $'internal 2000\nlater 6000'
}

test_a_chunk_gives_each_sample_its_line() {
    { echo '[' && cpu_profile 1 '' 1 f 0,2,3; } >trace.json
    equal "$(prof collapse --by line --metric samples trace.json)" $'f a.js:4 2\nf a.js:6 1'
}

test_time_cuts_slices_beside_samples() {
    { echo '[{"ph":"X","name":"run","ts":1,"dur":100},' && cpu_profile 1 '' 1 f 0,20,30; } >trace.json
    equal "$(prof collapse --metric slices --time 10us..25us trace.json)" 'run 15000'
    equal "$(prof collapse -q --time 10us..25us trace.json)" 'f 30000'
}

test_an_open_slice_ends_with_its_thread_or_its_parent() {
    slices 'B a 0' 'B b 1' 'B c 2' 'E b 4' 'X d 5' 'X e 6 3' >trace.json
    warns 'never ends.*3 times' collapse --strict trace.json
    equal "$(cat actual.out)" $'a 2000\na;b 1000\na;b;c 2000\na;d 1000\na;d;e 3000'
}

test_rounding_does_not_swallow_a_sibling() {
    slices 'X a 0 10.001' 'X b 10 10' 'X c 15 5.001' >trace.json
    prints collapse --strict trace.json <<EOF
a 10000
b 5000
b;c 5000
EOF
}

test_a_real_overlap_is_told() {
    slices 'X a 0 10' 'X b 2 11' >trace.json
    warns 'event 2: two slices overlap' collapse trace.json
    equal "$(cat actual.out)" $'a 2000\na;b 8000'
}

test_calls_that_take_no_time_keep_their_callers() {
    slices 'B a 0' 'B last 5' 'E - 5' 'E - 5' 'B next 5' 'E - 5' 'B b 5' 'E - 6' >trace.json
    prints collapse --metric calls trace.json <<EOF
a 1
a;last 1
b 1
next 1
EOF
}

test_clang_writes_the_inner_of_two_equal_slices_first() {
    slices 'X first 0 5' 'X second 0 5' >trace.json
    equal "$(prof collapse trace.json)" 'first;second 5000'
    echo '{"ph":"X","tid":2,"name":"Total first","ts":0,"dur":5,"args":{"avg ms":0}}]' >>trace.json
    equal "$(prof collapse trace.json)" 'second;first 5000'
}

test_epoch_times_keep_their_nanoseconds() {
    slices 'B a 1700000000000000.001' 'E a 1700000000000000.004' >trace.json
    equal "$(prof collapse trace.json)" 'a 3'
}

test_ids_are_the_same_as_numbers_strings_and_floats() {
    echo '[{"ph":"B","name":"a","pid":1,"tid":"2","ts":0},{"ph":"E","pid":1.0,"tid":2,"ts":1}]' >trace.json
    equal "$(prof collapse --strict trace.json)" 'a 1000'
}

test_losses_are_told() {
    { slices 'X a 0 1' 'X b null 1' && printf '{"name":"c"},{"ph":"X","ts'; } >trace.json
    warns 'cut short' collapse trace.json
    has "$(cat actual.err)" 'no time in microseconds'
    has "$(cat actual.err)" 'without "ph"'
    equal "$(cat actual.out)" 'a 1000'
    echo '{"traceEvents":[],"systemTraceEvents":"# tracer: nop","samples":[{"ts":1},{"sf":1}],
        "stackFrames":{"1":{"name":"a","parent":2},"2":{"name":"b","parent":1}}}' >trace.json
    warns 'among its own callers' collapse trace.json
    has "$(cat actual.err)" 'systemTraceEvents'
    has "$(cat actual.err)" 'sample without a stack'
    equal "$(cat actual.out)" 'b;a 1'
}

test_held_events_are_limited() {
    awk 'BEGIN { print "["; for (i = 0; i < 50000; i++) print "{\"ph\":\"B\",\"ts\":1}," }' >trace.json
    refuses 'events to be held.*--max-input' collapse --max-input 1000000 trace.json
}

test_the_writer_joins_samples_and_leaves_gaps() {
    slices 'X a 10 5' 'X b 11 1.5' 'X a 20 1' | prof convert --to chrome-trace >out.json
    equal "$(grep -o '"ts".*"name":"."' out.json)" '"ts":0,"dur":5,"name":"a"
"ts":1,"dur":1.5,"name":"b"
"ts":10,"dur":1,"name":"a"'
    prof convert --to chrome-trace out.json | cmp - out.json
}

test_the_writer_keeps_touching_calls_apart_and_their_args() {
    slices 'X a 0 5' 'X b 0 5' 'X a 5 2' 'X b 5 1' 'X b 6 1' | prof convert --to chrome-trace >out.json
    equal "$(prof collapse --metric time out.json)" 'a;b 7000'
    equal "$(grep -o '"dur":.,"name":"."' out.json | tr -cd '0-9b\n' | xargs)" '5 5b 2 1b 1b'
    echo '[{"ph":"X","name":"get","ts":0,"dur":9,"args":{"url":"/a"}},
        {"ph":"X","name":"query","ts":0,"dur":9}]' >trace.json
    has "$(prof convert --to chrome-trace trace.json)" '"name":"get".*"url":"/a"'
}

test_the_writer_keeps_a_call_whole_across_its_lines() {
    prof convert --to chrome-trace "$DATA/xdebug/tabbed.xt" >out.json
    equal "$(grep -c '"name":"{main}"' out.json)" 1
}

test_any_unit_and_name_survives_the_writer() {
    local unit
    for unit in none count bytes nanoseconds; do
        printf '%s\n' "# prof: {\"version\":1,\"metric\":\"m\",\"unit\":\"$unit\"}" \
            'Thread (1);Total x;f(a.js:1:2) 0.000000001' 'a;a 9000000000' 'a_[k] 2.5' >in.folded
        prof convert --to chrome-trace in.folded -o out.json
        equal "$(prof collapse --meta out.json | head -1)" "$(prof collapse --meta in.folded | head -1)"
        equal "$(prof collapse out.json)" "$(prof collapse in.folded)"
    done
    echo 'a 0' | prof convert --to chrome-trace >out.json
    prints collapse out.json </dev/null
}

test_notes_and_frames_survive_the_writer() {
    printf '%s\n' 'a 1 {"k":1,"prof.frames":[{"file":"a.c","line":3,"module":"m","kind":"jit"}]}' \
        'b 2 k=x' 'b 3 k=y' | prof convert --to chrome-trace >out.json
    local out
    out=$(prof collapse --meta out.json)
    has "$out" '^a 1 \{"k":1,.*\{"file":"a.c","line":3,"module":"m","kind":"jit"\}'
    has "$out" '\{"k":"y"\}[^]]*"weight":3.*\{"k":"x"\}[^]]*"weight":2'
}

test_negative_weights_are_refused() {
    echo 'a -1' >in.folded
    refuses 'negative' convert --to chrome-trace in.folded
}

test_a_header_that_cannot_be_honoured_is_refused() {
    echo '{"prof":{"version":2},"traceEvents":[]}' >trace.json
    refuses 'newer prof' collapse --from chrome-trace trace.json
    echo '{"prof":{"version":1,"unit":"count","decimals":40},"traceEvents":[]}' >trace.json
    refuses 'damaged' collapse trace.json
    echo '{"traceEvents":[{}],"prof":{"version":1,"unit":"count"}}' >trace.json
    refuses 'must come before' collapse trace.json
}

test_pauses_survive_the_writer() {
    echo '{"prof":{"version":1,"metric":"time","unit":"nanoseconds","clock":true},"traceEvents":[
        {"ph":"X","name":"a","ts":0,"dur":1},
        {"ph":"i","name":"GC","cat":"pause","ts":1,"args":{"nanoseconds":500}}]}' >trace.json
    has "$(prof convert --to chrome-trace trace.json)" '"ts":1,"name":"GC".*"nanoseconds":500'
}

test_a_comma_may_follow_the_last_event() {
    { slices 'X a 0 2' && echo ']'; } >trace.json
    equal "$(prof collapse --strict trace.json)" 'a 2000'
}

test_hermes_says_where_a_function_is_declared_and_where_it_ran() {
    echo '{"samples":[{"ts":1,"sf":1},{"ts":2,"sf":2}],"stackFrames":{
        "1":{"name":"(a.js:12:3)","funcLine":"10","funcColumn":"1"},
        "2":{"name":"(a.js:14:3)","funcLine":"10","funcColumn":"1"}}}' >trace.json
    equal "$(prof collapse --metric samples trace.json)" '(anonymous a.js:10) 2'
    has "$(prof collapse --metric samples --by line trace.json)" 'a.js:14 1$'
}

test_a_range_takes_part_of_a_run_of_equal_samples() {
    printf 'app 7 1.%03d000: 1000000 cpu-clock:\n\t401000 spin (/bin/app)\n\n' {0..999} >in.txt
    prof convert --to chrome-trace in.txt -o own.json
    prints collapse --time 200ms..300ms own.json <<<'app;spin 100000000'
    equal "$(prof collapse --time 1ms..3ms "$DATA/chrome-trace/perfview.json" | total)" 2000000
}
