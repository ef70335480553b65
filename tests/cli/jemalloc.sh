# shellcheck shell=bash

test_a_live_profile_has_the_names_and_bytes_that_jeprof_shows() {
    need cc jeprof
    cc -O0 -g -pthread -o granary "$DATA/jemalloc/granary.c" -ljemalloc || skip 'needs libjemalloc'
    MALLOC_CONF=prof:true,prof_final:true,lg_prof_sample:14,prof_prefix:live ./granary
    prof collapse --focus '^store$' live.*.heap >out 2>err
    ! grep -q 'without elfutils' err || skip 'needs elfutils'
    has "$(cat out)" ';store [0-9]+$'
    equal "$(total <out)" \
        "$(jeprof --text --show_bytes granary live.*.heap | awk '$NF == "store" { print $4 }')"
}

test_threads_share_what_their_stack_stands_for() {
    printf '%s\n' heap_v2/0 't*: 4: 40 [0: 0]' 't7: 3: 30 [0: 0] night shift' '@ 0x11' \
        't*: 4: 40 [0: 0]' 't7: 3: 30 [0: 0]' MAPPED_LIBRARIES: >in
    prints collapse --strict --group-by thread in <<<$'(no thread);0x10 10\nnight shift;0x10 30'
    equal "$(prof collapse -q --symfs no-binaries --group-by thread "$DATA/jemalloc/granary.heap" |
        total)" 1796892
}

test_the_names_that_jeprof_raw_lists_are_used() {
    printf '%s\r\n' '--- symbol' binary=app '0x0000000000000011 prof_backtrace' \
        '0x0000000000000020 je_malloc_default--imalloc' \
        '0x0000000000000030 fill(int)<0000000000000028>--Cursor::operator--()--grow' \
        '0x0000000000000040 main' --- '--- heap' heap_v2/0 't*: 4: 40 [0: 0]' \
        '@ 0x11 0x21 0x31 0x41 0x51' 't*: 4: 40 [0: 0]' MAPPED_LIBRARIES: >in
    prints collapse --strict in <<<'0x50;main;fill;Cursor::operator--;grow 40'
    sed '10a stray' in | warns ':11: skipped a line' collapse
}

test_damage_and_later_versions_are_told() {
    head -n 9 "$DATA/jemalloc/granary.heap" | warns 'cut short' collapse
    equal "$(total <actual.out)" 1714398
    sed '8s/t1/u1/' "$DATA/jemalloc/granary.heap" | warns ':8: skipped a line' collapse --symfs none
    sed '1s/v2/v3/' "$DATA/jemalloc/granary.heap" | warns 'version 3' collapse --symfs none
    printf '%s\n' heap_v2/9000000000000000000 't*: 9: 9 [0: 0]' '@ 0x11' 't*: 9: 9 [0: 0]' |
        refuses 'overflows 64 bits' collapse
}
