# shellcheck shell=bash
# merge, and how the functions and metrics of several inputs pair.
EXAMPLES=$TESTS/../examples

test_merge_pairs_metrics_by_unit() {
    with_unit cpu nanoseconds 'a 1' >one && with_unit wall nanoseconds 'a 2' >two
    with_unit alloc bytes 'a 4' >three && echo 'a 8' >plain
    prints merge --meta plain one two < <(with_unit cpu nanoseconds 'a 11')
    prints merge --metric cpu plain one <<<'a 9'
    refuses 'units differ' merge plain one three
}

test_merge_reads_a_list_of_files() {
    echo 'a 1' >'one file' && echo 'a 2' >two
    equal "$(printf 'one file\r\n\r\ntwo\r\n' | prof merge --files-from - two)" 'a 5'
    equal "$(printf 'one file\0two\0' | prof merge --files-from -)" 'a 3'
    equal "$(prof merge --files-from <(echo 'one file') --files-from <(echo two))" 'a 3'
}

test_a_fleet_merges_in_stages_as_in_one() {
    need parallel
    mkdir fleet
    for host in $(seq 9); do with_unit cpu nanoseconds "main;f$((host % 4)) $host" >"fleet/$host"; done
    PATH=${PROF%/*}:$PATH HOME=$PWD BATCH=2 "$EXAMPLES/merge-fleet" fleet all.pb.gz
    prof collapse --meta all.pb.gz | diff - <(prof merge --meta fleet/*)
}

test_diffs_merge_into_a_diff() {
    prints merge <(echo 'a 1 0') <(echo 'a 2 4') <<<'a 3 4'
}

# usage: declared NAME FILE LINE SAMPLES...; a V8 profile with one function for each four words
declared() {
    jq -n '[$ARGS.positional | _nwise(4)] | to_entries | map({id: (.key + 2), hitCount: (.value[3] | tonumber),
            callFrame: (.value | {functionName: .[0], url: .[1], lineNumber: (.[2] | tonumber), columnNumber: 0})}) |
        {nodes: ([{id: 1, callFrame: {functionName: "(root)"}, children: map(.id)}] + .), startTime: 0, endTime: 1000}' --args "$@"
}

# usage: rows FILE...
rows() {
    prof top -m samples --to json "$@" | jq -r '[.functions[] | "\(.name) \(.file) \(.self)"] | sort | join(", ")'
}

test_paths_pair_by_their_ends() {
    declared run /ci/1/src/slow.py 1 10 run /ci/1/src/fast.py 1 1 >one
    declared run /home/src/slow.py 1 20 run /home/src/fast.py 1 2 >two
    equal "$(rows one two)" 'run /ci/1/src/fast.py 3, run /ci/1/src/slow.py 30'
    equal "$(prof diff -m samples --to json one two | jq -c '[.functions[].self | [.old, .new]]')" '[[10,20],[1,2]]'
}

test_files_that_lie_side_by_side_stay_apart() {
    declared run /app/a/util.py 1 10 main /app/main.py 1 5 >one
    declared run /app/b/util.py 1 20 main /app/main.py 1 5 >two
    equal "$(rows one two)" 'main /app/main.py 10, run /app/a/util.py 10, run /app/b/util.py 20'
}

test_functions_that_moved_in_their_file_pair() {
    declared render app.js 10 100 render app.js 30 5 >one
    declared render app.js 14 110 render app.js 34 6 >two
    equal "$(rows one two)" 'render app.js 11, render app.js 210'
    equal "$(prof diff -m samples --to json one two | jq -c '[.functions[].self | [.old, .new]]')" '[[100,110],[5,6]]'
}

test_a_namesake_that_one_run_missed_has_not_moved() {
    declared render app.js 10 100 render app.js 30 5 >one
    declared render app.js 10 100 render app.js 50 6 >two
    equal "$(rows one two)" 'render app.js 200, render app.js 5, render app.js 6'
}

# usage: events EVENT:PERIOD...; perf's text with one sample for each
events() {
    local event
    for event in "$@"; do printf 'app 1 1.000000: %s %s:\n\t1 f (/app)\n\n' "${event#*:}" "${event%:*}"; done
}

# usage: totals FILE...; each weight, with the count of its samples
totals() {
    prof info --to json "$@" | jq -r '(.metrics | map({(.name): .total}) | add) as $totals |
        [.metrics[] | select(.role == "weight") | "\(.name) \(.total) \($totals[.samples // ""])"] | sort | join(", ")'
}

test_metrics_pair_by_name_and_counts_follow_their_weights() {
    events cycles:100 cycles:100 page-faults:1 >one
    events page-faults:1 page-faults:1 page-faults:1 cycles:100 >two
    prints merge -q one two <<<'app;f 300'
    prints merge -q two one <<<'app;f 4'
    equal "$(totals one two)" 'cycles 300 3, page-faults 4 4'
    prof merge -q two one -o both.pb.gz
    equal "$(totals both.pb.gz)" 'cycles 300 3, page-faults 4 4'
    equal "$(prof diff -q --to json one two | jq -c '.total | [.old, .new]')" '[200,100]'
}

test_a_count_that_misses_part_of_its_weight_is_not_used() {
    events cpu-clock:1000 >one
    with_unit cpu-clock nanoseconds 'app;f 5000' >two
    equal "$(totals one two)" 'cpu-clock 6000 null'
    equal "$(totals two one)" 'cpu-clock 6000 null'
}

test_keep_going_skips_what_cannot_be_read_and_names_it() {
    echo 'a 1' >good && echo '{"no":"profile"}' >bad
    with_unit alloc bytes 'a 4' >heap && with_unit cpu nanoseconds 'a 2' >clock
    refuses bad merge good bad good
    warns 'skipped bad' merge --keep-going bad good missing good
    has "$(cat actual.err)" 'skipped .*missing'
    equal "$(cat actual.out)" 'a 2'
    warns 'skipped heap.*units differ' merge --keep-going clock heap clock
    equal "$(cat actual.out)" 'a 4'
    refuses 'skipped bad' merge --keep-going --strict good bad
    refuses 'none of the inputs' merge --keep-going bad missing
    refuses 'skipped bad' merge --keep-going bad
    has "$(cat actual.err)" 'none of the inputs'
}

test_keep_going_gives_the_same_sum_with_any_number_of_threads() {
    for i in $(seq 10 73); do if ((i % 10)); then echo "a $i"; else echo '{}'; fi >"in$i"; done
    for jobs in 1 4; do
        warns 'skipped in70' merge --keep-going -j "$jobs" in*
        equal "$(cat actual.out) $(grep -c skipped actual.err)" 'a 2376 7'
    done
}
