# shellcheck shell=bash

test_each_map_is_a_metric() {
    warns 'first map, calls; .*: depth, h, s' collapse "$DATA/bpftrace/orchard.txt"
    has "$(prof info --to json "$DATA/bpftrace/two-stacks.txt")" '"name":"samples","unit":"count","total":50'
}

test_keys_modules_and_sources_are_kept() {
    has "$(prof collapse --meta --metric depth "$DATA/bpftrace/orchard.txt")" '"module":"/opt/demo/stacks/orchard"'
    local out
    out=$(prof collapse --meta "$DATA/bpftrace/two-stacks.txt")
    has "$out" '"key1":"loom"'
    has "$out" '"file":"/opt/demo/loom.c","line":8,"kind":"inlined"'
}

test_what_is_left_out_is_told() {
    printf '@bytes[loom]: 3\n@[\n    f+1\n]: text\n@[\n    g+1\n@[\n    h+1\n]: 2\nLost 5 events\n' >mixed.txt
    warns 'left out @bytes' collapse mixed.txt
    has "$(cat actual.err)" 'value is no number'
    has "$(cat actual.err)" 'stack that has no value'
    has "$(cat actual.err)" 'lost events'
    equal "$(cat actual.out)" 'h 2'
}

test_maps_are_found_after_much_other_output() {
    { echo 'Attaching 2 probes...' && seq -f 'opened file %g' 20000 && printf '@[\n    f+1\n]: 2\n'; } >long.txt
    prints collapse long.txt <<<'f 2'
}
