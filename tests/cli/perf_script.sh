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
}

test_a_cut_invents_no_frame_and_is_told() {
    { sample 'a 12 1.000001: cycles:' leaf main && sample 'a 12 1.000002: cycles:' leaf main; } >in.txt
    head -c -15 in.txt >cut.txt
    warns 'last line, which is cut short' collapse cut.txt
    equal "$(cat actual.out)" $'a;leaf 1\na;main;leaf 1'
    refuses 'strict' collapse --strict cut.txt
    head -n -2 in.txt >cut.txt
    warns 'ends inside a call chain' collapse cut.txt
    head -c -2 in.txt >whole.txt
    equal "$(prof collapse whole.txt 2>&1)" 'a;main;leaf 2'
}

test_samples_need_no_header() {
    { sample '' leaf main && sample '' other main; } | sed 's/ (.*//' >in.txt
    prints collapse --strict in.txt <<<$'main;leaf 1\nmain;other 1'
    printf ' %16x %s\n' 4096 leaf 4100 leaf 8192 'operator new' >in.txt
    echo >>in.txt
    prints collapse --strict in.txt <<<$'leaf 2\noperator new 1'
    printf '%10d  %16x %s\n' 250 4096 leaf 250 4100 leaf >in.txt
    prints collapse --strict in.txt <<<'leaf 500'
    printf '%16s  %16x %s\n' 'a b' 4096 leaf >in.txt
    prints collapse --strict in.txt <<<'a_b;leaf 1'
}

test_branch_records_and_registers_are_no_frames() {
    local trailer
    for trailer in ' 0x401120/0x401100/P/-/-/0  0x401150/0x401110/M/X/A/12/COND/- ' \
        ' main+0x4(/opt/app)/leaf+0x0(/opt/app)/-/-/-/0 ' ' ABI:2    AX:0x1    BX:0x0 '; do
        sample 'a 12 1.000001: cycles:' leaf main | sed "s|^$|$trailer|" >one.txt
        cat one.txt one.txt >in.txt
        prints collapse --strict in.txt <<<'a;main;leaf 2'
        printf '%16s %5d 1.000001: cycles: %16x %s\n' a 12 4096 "leaf+0x1 (/x)$trailer" >in.txt
        prints collapse --strict in.txt <<<'a;leaf 1'
    done
}

test_each_event_has_its_own_count() {
    local file=$DATA/perf-script/two-events.txt
    equal "$(prof info -q --to json "$file" | jq -c '[.metrics[].name]')" \
        '["page-faults","samples","cpu-clock","cpu-clock samples"]'
    equal "$(prof collapse -m 'cpu-clock samples' "$file" | total)" "$(grep -c 'cpu-clock: $' "$file")"
    equal "$(prof collapse -m 'page-faults samples' "$file" | total)" "$(grep -c 'page-faults: $' "$file")"
}

test_kinds_of_core_are_summed() {
    {
        sample 'a 12 1.000001: 2000 cpu_atom/cycles/P:' startup
        sample 'a 12 1.000002: 98000 cpu_core/cycles/P:' hot
    } >in.txt
    equal "$(prof collapse in.txt 2>&1)" $'a;hot 98000\na;startup 2000'
    prints collapse -m cycles:P in.txt <<<$'a;hot 98000\na;startup 2000'
    prints collapse -m samples in.txt <<<$'a;hot 1\na;startup 1'
    prints collapse -m cpu_atom/cycles/P in.txt <<<'a;startup 2000'
    prints collapse --event-filter cycles in.txt <<<$'a;hot 98000\na;startup 2000'
}

test_names_in_perf_maps_give_their_files() {
    sample 'node 12 1.000001: cycles:' 'JS:*get size /srv/my app/a.js:12:9' 'py::run:/srv/b.py' |
        sed 's|/opt/app|/tmp/perf-12.map|' >in.txt
    prints collapse in.txt <<<'node;py::run:/srv/b.py;JS:*get size /srv/my app/a.js:12:9 1'
    equal "$(prof convert in.txt | jq -c '[.shared.frames[] | select(.file) | [.file, .line, .col]] | sort')" \
        '[["/srv/b.py",null,null],["/srv/my app/a.js",12,9]]'
}

test_symfs_names_the_jit_code_that_perf_could_not() {
    sample 'node 12 1.000001: cycles:' '[unknown]' | sed 's|/opt/app|/tmp/perf-12.map|' >in.txt
    mkdir -p root/tmp
    echo '401000 200 render' >root/tmp/perf-12.map
    prints collapse in.txt <<<'node;[perf-12.map] 1'
    prints collapse --symfs root in.txt <<<'node;render 1'
}

test_each_processor_has_its_own_idle_thread() {
    {
        sample 'swapper 0 [000] 1.000001: 1000 cpu-clock:' do_idle
        sample 'swapper 0 [001] 1.000001: 1000 cpu-clock:' do_idle
    } >in.txt
    prints collapse in.txt <<<'swapper;do_idle 2000'
    equal "$(prof info --to json in.txt | jq -c '[.threads[].name] | sort')" '["swapper/0","swapper/1"]'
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

test_a_report_of_times_is_no_recording() {
    printf '%s\n' 'Slowest templates:' '    12 ms: Table<int>::scan (3 times, avg 4 ms)' \
        '     8 ms: Table<char>::scan (2 times, avg 4 ms)' '     5 ms: parse (1 times, avg 5 ms)' >report.txt
    refuses 'not a profile' collapse report.txt
    printf '%s\n' '   4101 probe:vfs_read: (ffffffff8130a2c0)' '   4101 probe:vfs_read: (ffffffff8130a2c0)' >probes.txt
    equal "$(prof collapse probes.txt | total)" 2
}
