# shellcheck shell=bash

test_a_module_holds_until_another_is_printed() {
    prof collapse -q --meta "$DATA/pmcstat/graph.txt" >meta
    has "$(grep ^copyout meta)" 'frames":\[\{"module":"/boot/kernel/kernel","kind":"kernel"'
    has "$(grep ^main meta)" 'frames":\[\{"module":"/usr/local/bin/demo","kind":"native"'
}

test_other_counters_are_named() {
    warns 'several counters.*--metric branch-misses' collapse "$DATA/pmcstat/graph.txt"
}

test_what_is_missing_is_told() {
    head -n 7 "$DATA/pmcstat/graph.txt" >short
    warns 'hold 200 of the 300 samples' collapse short
    sed '5a # a remark' "$DATA/pmcstat/graph.txt" >remark
    warns 'remark:6: skipped "# a remark"' collapse remark
    cmp actual.out "$DATA/pmcstat/samples.folded"
}

test_a_cut_in_the_last_tree_is_told() {
    head -n -2 "$DATA/pmcstat/graph.txt" >short
    warns 'no blank line ends the last tree' collapse short
}
