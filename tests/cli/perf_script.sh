# shellcheck shell=bash
THREADS=$DATA/perf-script/threads.txt

# usage: sample HEADER SYMBOL...; leaf first
sample() {
    echo "$1"
    shift
    printf '\t          401100 %s (/opt/app)\n' "$@"
    echo
}

test_threads_time_and_header_are_kept() {
    prof info --to json "$THREADS" >info.json
    equal "$(jq -c '[.threads[].name], [.metrics[] | [.name, .unit]], .info["perf version"]' info.json)" \
        '["db worker","tally"]
[["cpu-clock","nanoseconds"],["samples","count"]]
"6.1.187"'
    equal "$(jq '.metrics[1].total' info.json)" "$(grep -c 'cpu-clock: $' "$THREADS")"
}

test_modules_kinds_and_source_lines_are_kept() {
    has "$(prof collapse --meta "$DATA/perf-script/srcline.txt")" \
        '\{"file":"tally.c","line":37,"module":"/opt/demo/rec/tally","kind":"native"'
    has "$(prof collapse --meta "$DATA/perf-script/odd.txt")" '\{"module":"/opt/demo/q","kind":"inlined"\}'
}

test_any_header_field_may_be_absent() {
    local header
    for header in 'a b 12' 'a b 12/13' 'a b 12 [001]' 'a b 12 cycles:' 'a b 12 1.000001:' 'a b' \
        'a b 12/13 [001] K 1.000000001: cycles:u: ' 'a b 1.000001: cycles:'; do
        sample "$header" leaf main >in.txt
        prints collapse in.txt <<<'a_b;main;leaf 1'
    done
    sample 'a 1    12     250000 cycles:' leaf >in.txt
    prints collapse in.txt <<<'a_1;leaf 250000'
    sample '   12 ' leaf >in.txt
    prints collapse in.txt <<<'leaf 1'
    printf '%16s %5d %16x %s\n' 'a b' 12 4096 'leaf (/x)' >in.txt
    prints collapse in.txt <<<'a_b;leaf 1'
    printf '%16s %5d 1.000001: cycles: %16x %s\n' a 12 4096 'leaf+0x1 (/x) ilen: 2 insn: f2 0f' >in.txt
    prints collapse in.txt <<<'a;leaf 1'
    sample '   12 1.000001:  9 cycles:' leaf >in.txt
    prints collapse in.txt <<<'leaf 9'
}

test_flags_shape_the_root_and_the_names() {
    sample 'a 12 1.000001: cycles:' _Z4leafv '[unknown]' >in.txt
    prints collapse --no-comm in.txt <<<'[app];leaf 1'
    prints collapse --pid --addrs --no-demangle in.txt <<<'a-?;[app <401100>];_Z4leafv 1'
}

test_other_events_are_named_in_a_warning() {
    warns 'showing the event page-faults; --metric chooses another: cpu-clock' collapse "$DATA/perf-script/two-events.txt"
    equal "$(prof collapse --event-filter cpu-clock --metric samples "$DATA/perf-script/two-events.txt" | total)" \
        "$(grep -c 'cpu-clock: $' "$DATA/perf-script/two-events.txt")"
}

test_tracepoint_arguments_become_metadata() {
    sample 'a 12 [000] 1.000001: sched:sched_switch: prev_comm=db 1 prev_state=S ==> next_pid=0' schedule >in.txt
    has "$(prof collapse --meta in.txt)" '"prev_comm":"db 1","prev_state":"S","next_pid":"0"'
    prints collapse --label prev_state=S in.txt <<<'a;schedule 1'
}

test_stray_lines_are_counted_once() {
    { echo '$ perf script' && cat "$THREADS" && echo 'Warning: 2 out of order events'; } >in.txt
    warns '^prof: warning: in.txt:1: skipped .*perf script" \(2 times in all\)$' collapse in.txt
    cmp actual.out "$DATA/perf-script/threads.folded"
    refuses 'strict' collapse --strict in.txt
    sample 'a 12 1.000001: cycles:' leaf main | head -c -12 >cut.txt
    warns 'cut short' collapse cut.txt
}

test_a_chain_that_ends_like_the_last_one_is_not_taken_for_it() {
    printf 'a 1 1.000001: c:\n\t %s (/x)\n\t 2 main (/x)\n\n' '1 run' '1 1 run' '1 run' >in.txt
    prints collapse in.txt <<<$'a;main;1 run 1\na;main;run 2'
}

test_the_number_of_jobs_changes_nothing() {
    local writer jobs
    awk 'BEGIN { srand(1); for (i = 0; i < 20000; i++) {
        printf "w%d %d %.6f: 1000 cpu-clock:\n", i % 3, 100 + i % 7, 5 + i / 1000
        for (depth = int(rand() * 12); depth >= 0; depth--)
            printf "\t%16x f%d+0x1 (/opt/m%d)\n", 4096 + depth, depth + int(rand() * 2), i / 9000
        print (i == 15000 ? "\nstray" : "") } }' >big.txt
    for writer in folded speedscope pprof svg; do
        prof convert -j1 --to "$writer" big.txt >one 2>one.err
        for jobs in 2 4; do
            prof convert "-j$jobs" --to "$writer" big.txt 2>many.err | cmp one -
            cmp one.err many.err
        done
    done
    has "$(cat one.err)" "big.txt:$(grep -n stray big.txt | cut -d: -f1):"
    equal "$(prof collapse -q big.txt | total)" 20000000
}

test_a_live_recording_goes_through_the_pipeline() {
    need perf cc
    cc -g -O0 -fno-omit-frame-pointer -pthread "$DATA/perf-script/tally.c" -o tally
    perf record -q -N -e cpu-clock -g -o perf.data ./tally || skip "perf cannot record here"
    perf script | prof collapse | prof svg >out.svg
    has "$(prof collapse out.svg)" '^tally;.*main;hash_rows [0-9]+$'
    equal "$(prof collapse out.svg | total)" "$(perf script -F period | total)"
}
