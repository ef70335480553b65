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

# usage: two_lines MEMBERS; a profile in which main calls work on lines 2 and 3
two_lines() {
    echo '{"gc_samples": 0, "frames": {
        "1": {"name": "main", "file": "a.rb", "line": 1, "samples": 1, "edges": {"2": 9}, "lines": {"2": [6, 0], "3": [4, 1]}},
        "2": {"name": "work", "file": "a.rb", "line": 7, "samples": 9, "lines": {"8": [2, 2], "9": [7, 7]}}}'"$1}"
}

test_each_line_gets_its_samples() {
    local members
    for members in '' ', "raw": [2, 1, 2, 9, 1, 1, 1]'; do
        two_lines "$members" | prof collapse -q --by line >lines
        equal "$(grep '^main a.rb:3' lines | total) $(grep ';work a.rb:9 ' lines | total)" '4 7'
        has "$(cat lines)" '^main a.rb:3 1$'
    done
}

test_raw_lines_are_taken_as_they_are() {
    two_lines ', "raw": [2, 1, 2, 6, 2, 1, 2, 3], "raw_lines": [2, 2, 9, 6, 2, 3, 8, 3]' >raw.json
    prints collapse --by line raw.json <<<$'main a.rb:2;work a.rb:9 6\nmain a.rb:3;work a.rb:8 3'
}

test_a_newer_version_is_told() {
    sed 's/"version":1.2/"version":2.0/' "$DATA/stackprof/cpu.json" >new.json
    warns "version 2 of stackprof's format" collapse new.json
}
