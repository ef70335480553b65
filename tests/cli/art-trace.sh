# shellcheck shell=bash

dual=$DATA/art-trace/dual.trace
streamed=$DATA/art-trace/streamed.trace

test_threads_files_and_calls_are_kept() {
    has "$(prof info --strict --to json "$streamed")" '"name":"clerk","pid":40,"tid":42,"total":1005000'
    has "$(prof collapse --meta "$dual")" '"file":"com/shop/Bank.kt"'
    equal "$(prof collapse --metric calls "$dual" | total)" 4
}

test_what_the_two_clocks_differ_by_is_off_cpu() {
    prints collapse --metric off-cpu --thread clerk "$dual" \
        <<<'com.shop.Bank.pay;java.lang.Thread.sleep 998000'
}

test_a_full_buffer_is_told() {
    LC_ALL=C sed s/overflow=false/overflow=true/ "$dual" >full.trace
    refuses 'buffer was full' collapse --strict full.trace
}

test_a_cut_trace_gives_its_whole_records() {
    head -c -1 "$dual" >cut.trace
    warns 'cut short' collapse cut.trace
    equal "$(total <actual.out)" 1065000
    head -c -20 "$streamed" >cut.trace
    warns 'cut short' collapse cut.trace
    cmp actual.out "$DATA/art-trace/time.folded"
    head -c 100 "$dual" >cut.trace
    refuses 'header is missing, cut short' collapse cut.trace
}

test_a_later_layout_is_refused_with_the_way_out() {
    { printf 'SLOW\5\0' && head -c 26 /dev/zero; } >new.trace
    refuses 'version 5 .*profiler-output-version 1' collapse new.trace
}
