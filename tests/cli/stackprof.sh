# shellcheck shell=bash

test_a_sample_stands_for_the_interval() {
    equal "$(prof collapse "$DATA/stackprof/cpu.json" | total)" $((9 * 2000000))
    equal "$(prof collapse --metric objects "$DATA/stackprof/object.json" | total)" $((60 * 1000))
}

test_facts_and_sources() {
    has "$(prof info --to json "$DATA/stackprof/cpu.json")" '"mode":"cpu".*"shop":"demo","tills":"\[1,2\]"'
    stacks=$(prof collapse --meta "$DATA/stackprof/cpu.json")
    has "$stacks" 'cart.rb","line":5'
    has "$stacks" '\{"kind":"native"\}'
}

test_deltas_give_time_stamps() {
    has "$(prof info --to json "$DATA/stackprof/deltas.json")" '"duration_ns":8000000'
}

test_estimated_paths_keep_self_counts() {
    warns 'estimated.*raw: true' collapse --metric samples "$DATA/stackprof/summary.json"
    equal "$(total <actual.out)" 19
    equal "$(grep -E 'Cart#price [0-9]+$' actual.out | total)" 15
}

test_bad_raw_samples() {
    echo '{"gc_samples": 0, "raw": [1, 7, 2, 3, 7]}' >cut.json
    warns 'stops inside a stack' collapse cut.json
    equal "$(cat actual.out)" '[unknown] 2'
    echo '{"gc_samples": 0, "raw": [1, 7, -2]}' >bad.json
    refuses '"-2" in "raw" is no count' collapse bad.json
    echo '{"gc_samples": 0, "raw": [1, "f", 2]}' >bad.json
    refuses "no frame's id" collapse bad.json
    echo '{"gc_samples": 0, "mode": "cpu", "interval": 1000, "raw": [1, 7, 9000000000000000]}' >bad.json
    refuses 'overflow' collapse bad.json
}
