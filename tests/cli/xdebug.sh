# shellcheck shell=bash

test_calls_keep_their_site_and_kind_but_not_their_values() {
    local file
    for file in tabbed.xt indented.xt; do
        prof collapse -q --meta "$DATA/xdebug/$file" >meta
        has "$(grep 'add;usleep' meta)" '"called_from":"[^"]*/cart.php:11"'
        lacks "$(cat meta)" tea
    done
    has "$(prof collapse --meta "$DATA/xdebug/tabbed.xt" | grep str_repeat)" '"interpreted"[^}]*\},\{"kind":"native"'
}

test_memory_growth_goes_to_the_call_that_was_running() {
    # 591400 at its exit, less 390632 at its entry
    has "$(prof collapse --metric memory-growth "$DATA/xdebug/tabbed.xt")" 'str_repeat 200768$'
}

test_the_form_for_people_earns_a_warning() {
    warns 'trace_format=1' collapse "$DATA/xdebug/indented.xt"
    has "$(cat actual.out)" 'add;usleep 2100000$'
    sed -E 's/^( +[0-9.]+ +[0-9]+)/\1      +16/' "$DATA/xdebug/indented.xt" >deltas
    prints collapse -q --metric calls deltas <"$DATA/xdebug/calls.folded"
}

test_a_trace_may_start_and_end_anywhere() {
    printf '%b\n' 'TRACE START [2024-05-01 12:00:00]' '3\t7\t1\t0.001\t100' \
        '3\t8\t0\t0.002\t100\tf\t1\t\ta.php\t1' '3\t8\t1\t0.005\t100' '2\t6\t1\t0.006\t100' \
        '2\t9\t0\t0.007\t100\tg\t1\t\ta.php\t2' '3\t10\t0\t0.009\t100\th\t1\t\ta.php\t3' '3\t10' >trace
    warns 'cut short' collapse trace
    has "$(cat actual.err)" 'trace:8: skipped'
    equal "$(cat actual.out)" $'f 3000000\ng 2000000'
}

test_appended_traces_are_summed() {
    cat "$DATA/xdebug/tabbed.xt" "$DATA/xdebug/tabbed.xt" >both
    equal "$(prof collapse --strict both | total)" $((2 * (8751000 - 320000)))
}

test_a_call_is_on_a_line_of_its_caller() {
    has "$(prof collapse --by line "$DATA/xdebug/tabbed.xt")" ';Shop.Cart->add cart.php:11;usleep'
}

test_a_newer_file_format_is_told() {
    sed 's/^File format: 4/File format: 5/' "$DATA/xdebug/tabbed.xt" >trace
    warns 'version 5 of Xdebug' collapse trace
}

test_a_fiber_earns_a_warning() {
    printf '%b\n' 'TRACE START [2024-05-01 12:00:00]' '2\t1\t0\t0.002\t100\tFiber->start\t0\t\ta.php\t1' \
        '2\t1\t1\t0.005\t100' 'TRACE END' >trace
    warns 'a fiber counts its levels' collapse trace
    refuses 'a fiber counts its levels' collapse --strict trace
}
