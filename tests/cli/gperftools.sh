# shellcheck shell=bash

# usage: build_with LIBRARY
build_with() {
    need cc
    cc -O0 -g -o orchard "$DATA/gprof/orchard.c" -Wl,--no-as-needed "-l$1" || skip "needs lib$1"
}

# usage: collapse_with_names FILE [OPTION...]; the output is in named.folded
collapse_with_names() {
    prof collapse "$@" >named.folded 2>actual.err
    ! grep -q 'without elfutils' actual.err || skip 'needs elfutils'
}

test_a_live_cpu_profile_has_names() {
    build_with profiler
    CPUPROFILE=live.cpu CPUPROFILE_FREQUENCY=1000 ./orchard 100000 2>profiler.err
    collapse_with_names live.cpu --metric samples
    has "$(cat named.folded)" ';main;plant;dig [0-9]+$'
    equal "$(total <named.folded)" "$(sed -n 's|^PROFILE: .* = \([0-9]*\)/.*|\1|p' profiler.err)"
}

test_a_live_heap_profile_has_names_and_lines() {
    build_with tcmalloc
    HEAPPROFILE=live ./orchard
    collapse_with_names live.0001.heap
    has "$(cat named.folded)" ';main;plant 8192$'
    has "$(prof collapse -q --meta live.0001.heap)" 'orchard.c","line":[0-9]+,"module":"[^"]*/orchard"'
}

test_missing_binaries_are_told_and_stay_as_modules() {
    warns 'have no names' collapse --meta --symfs no-binaries "$DATA/gperftools/orchard.cpu"
    has "$(cat actual.out)" '"module":"/opt/demo/stacks/orchard"'
}

test_metrics() {
    has "$(prof info -q --to json "$DATA/gperftools/orchard.cpu")" '"metric":"cpu".*"samples","unit":"count"[^}]*"total":48'
    has "$(prof info -q --to json "$DATA/gperftools/orchard.heap")" \
        '"metric":"inuse_space".*"total":2,.*"total":8192,.*"total":3,.*"total":9192,"role":"weight","sampled":false'
    has "$(prof collapse --meta "$DATA/gperftools/go.heap")" '"file":"/opt/demo/main.go","line":12'
}

test_damage_is_told() {
    head -c 44 "$DATA/gperftools/big-endian-32.cpu" >short.cpu
    warns 'cut short' collapse short.cpu
    equal "$(cat actual.out)" '0x2000;0x1010 4000000'
    printf 'heap profile: 1: 8 [1: 8] @ heapprofile\n1: 8 [1: 8] @ 0x11 zz\n1: 8 [\n' >odd.heap
    warns 'odd.heap:2: skipped "zz"' collapse odd.heap
    has "$(cat actual.err)" 'odd.heap:3: skipped a line that is no record'
}

test_cuts_are_told() {
    head -n 3 "$DATA/gperftools/go.heap" >short.heap
    refuses 'cut short' collapse --strict short.heap
    head -c -3 "$DATA/gperftools/big-endian-32.cpu" >short.cpu
    refuses 'memory map .* is cut short' collapse --strict short.cpu
}

test_a_later_heap_profile_is_told() {
    printf 'heap profile: 1: 8 [1: 8] @ heap_v3/1\n1: 8 [1: 8] @ 0x11\nMAPPED_LIBRARIES:\n' >in
    warns 'version 3 of heap profile' collapse in
    equal "$(cat actual.out)" '0x10 8'
}

test_bad_input_is_refused() {
    printf 'heap profile: 1: 8 [1: 8] @ heap_v2/9000000000000000000\n9: 9 [9: 9] @ 0x11\n' >huge.heap
    refuses 'overflows 64 bits' collapse huge.heap
    refuses 'neither a CPU nor a heap profile' collapse --from gperftools "$DATA/gprof/orchard.txt"
}

test_an_early_go_heap_profile_needs_no_trailer() {
    printf '%s\n' 'heap profile: 1: 64 [1: 64] @ heap/2' '1: 64 [1: 64] @ 0x401000 0x402000' >old.heap
    equal "$(prof collapse --strict old.heap | total)" 64
}
