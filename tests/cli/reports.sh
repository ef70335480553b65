# shellcheck shell=bash
# merge, top and diff.
EXAMPLES=$TESTS/../examples

# usage: with_unit METRIC UNIT LINE...
with_unit() {
    printf '# prof: {"version":1,"metric":"%s","unit":"%s"}\n' "$1" "$2"
    printf '%s\n' "${@:3}"
}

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
}

test_a_fleet_merges_in_stages_as_in_one() {
    need parallel
    mkdir fleet
    for host in $(seq 9); do with_unit cpu nanoseconds "main;f$((host % 4)) $host" >"fleet/$host"; done
    PATH=${PROF%/*}:$PATH HOME=$PWD BATCH=2 "$EXAMPLES/merge-fleet" fleet all.pb.gz
    prof collapse --meta all.pb.gz | diff - <(prof merge --meta fleet/*)
}

test_top_counts_recursion_once() {
    with_unit time nanoseconds 'main;walk;walk;leaf 3000000 calls=6' 'main;walk 1000000 calls=2' >in.txt
    prints top in.txt <<'EOF'
Total time: 4.00 ms

   Self   Self%    Total   Total%  Calls   Per call  Function
3.00 ms  75.00%  3.00 ms   75.00%      6  500.00 µs  leaf
1.00 ms  25.00%  4.00 ms  100.00%      2    2.00 ms  walk
   0 ns   0.00%  4.00 ms  100.00%      0             main
EOF
    equal "$(prof top --to json --sort total --limit 2 in.txt | jq -c '[.functions[].name]')" '["walk","main"]'
    equal "$(prof top --to json --function '^walk$' in.txt | jq -c '.functions[] | [.callers, .callees] | map(map([.name, .weight]))')" \
        '[[["main",4000000],["walk",3000000]],[["leaf",3000000],["walk",3000000]]]'
    has "$(prof top --function leaf in.txt)" 'Callers of leaf'
    has "$(prof top --to markdown <<<'a|<b> 1')" '\| a\\\|&lt;b&gt; \|$'
}

test_top_agrees_with_go_tool_pprof() {
    need go
    local recording
    recording=$(find "$DATA/pprof" -name '*cpu*' ! -name '*.folded' | sort | head -n 1)
    HOME=$PWD go tool pprof -symbolize=none -top -unit=ns -nodefraction=0 -nodecount=0 "$recording" |
        awk '$2 ~ /%$/ && $1 != "flat" { sub(/ \(.*inline\)$/, ""); printf "%s %.0f %.0f\n", $6, $1, $4 }' | sort >expected
    [ -s expected ]
    prof top --to json "$recording" | jq -r '.functions[] | "\(.name) \(.self) \(.total)"' | sort | diff expected -
}

write_sides() {
    printf 'main;parse 300\nmain;old 100\nmain;same 600\n' >old
    printf 'main;parse 900\nmain;fresh 2\nmain;same 610\n' >new
}

test_diff_prints_two_counts_as_difffolded_does() {
    write_sides
    prints diff old new <<<$'main;fresh 0 2\nmain;old 100 0\nmain;parse 300 900\nmain;same 600 610'
    prints diff -n old new <<<$'main;fresh 0 2\nmain;old 151 0\nmain;parse 454 900\nmain;same 907 610'
    prints diff -s <(echo 'f 0xab12;g 1') <(echo 'f 0xcd;g 2') <<<'f 0x...;g 1 2'
    equal "$(prof diff old new --to pprof | prof collapse | total)" 512
    refuses 'units differ' diff <(with_unit a bytes 'f 1') <(with_unit a nanoseconds 'f 1')
    refuses 'two profiles' diff old
}

test_diff_matches_functions_and_not_their_spelling() {
    printf 'app-1/2;read_[k] 1\napp-1/2;run (x.py:10) 2\n(anonymous a.js:5) 3\n(anonymous a.js:9) 4\n(anonymous b.js:1) 5\n' >old
    printf 'app-7/8;read 1\napp-7/8;run (x.py:14) 2\n(anonymous a.js:9) 3\n(anonymous a.js:13) 4\n' >new
    prints diff old new <<'EOF'
(anonymous a.js:13) 4 4
(anonymous a.js:9) 3 3
(anonymous b.js:1) 5 0
app-7/8;read 1 1
app-7/8;run (x.py:14) 2 2
EOF
}

test_diff_reports_rank_and_mark_changes() {
    write_sides
    prints diff --to table old new <<'EOF'
Total: 1,000 → 1,512 (+51.20%)

Old total  New total  Change   Of all  Old self  New self  Change  Note        Function
      300        900    +600  +60.00%       300       900    +600              parse
    1,000      1,512    +512  +51.20%         0         0       0              main
      100          0    -100  -10.00%       100         0    -100  gone        old
      600        610     +10   +1.00%       600       610     +10  noise       same
        0          2      +2   +0.20%         0         2      +2  new, noise  fresh
EOF
    equal "$(prof diff --to json --sort self -l 1 old new | jq -c '.functions[]')" \
        '{"name":"parse","status":"changed","total":{"old":300,"new":900,"change":600,"noise":false},"self":{"old":300,"new":900,"change":600,"noise":false}}'
}

# usage: gate PROF_DIFF_ARGUMENT...; prints the exit status
gate() {
    try_prof diff "$@" >report 2>culprits && echo 0 || echo $?
}

test_the_gate_trips_on_growth_that_noise_does_not_explain() {
    write_sides
    equal "$(gate --fail-over 55 old new) $(cat culprits)" '1 prof: regression: parse grew from 300 to 900, by 60.00% of the old total'
    equal "$(gate --fail-over 60 old new)" 0
    equal "$(gate --fail-over 1 <(echo 'f 100') <(echo 'f 110'))" 0
    equal "$(gate --fail-over 1 <(with_unit a bytes 'f 100') <(with_unit a bytes 'f 110'))" 1
    equal "$(gate --fail-over 1 <(with_unit t nanoseconds 'f 100000 prof.samples=100') <(with_unit t nanoseconds 'f 110000 prof.samples=110'))" 0
}

test_the_example_gate_writes_its_report_and_picture() {
    write_sides
    export PATH=${PROF%/*}:$PATH
    "$EXAMPLES/regression-gate" old old
    ! "$EXAMPLES/regression-gate" old new || fail "the regression passed"
    has "$(cat profile-diff.md)" 'FAIL \| parse'
    has "$(cat profile-diff.svg)" '<title>old \(100 → 0, gone\)</title>'
    has "$(prof top "$EXAMPLES/metadata.folded")" 'Per call'
}

test_anonymous_functions_pair_though_sampling_misses_some() {
    printf 'm;(anonymous a.js:%s\n' '10) 1' '50) 1000' >old
    printf 'm;(anonymous a.js:%s\n' '50) 1000' '90) 1' >new
    has "$(prof diff old new)" ':50\) 1000 1000'
    printf 'm;(anonymous a.js:%s\n' '3) 1' '12) 1' '52) 1000' >new
    prints diff old new <<<$'m;(anonymous a.js:12) 1 1\nm;(anonymous a.js:3) 0 1\nm;(anonymous a.js:52) 1000 1000'
    printf 'm;(anonymous a.js:%s\n' '10) 1000' '50) 1' >new
    equal "$(gate --fail-over 5 old new)" 1
}

test_weight_that_moves_within_a_function_is_no_regression() {
    printf 'f (a.py:1) 1000\nf (a.py:2) 3000\nread 1\nread_[k] 900\n' >old
    printf 'f (a.py:1) 3000\nf (a.py:2) 1000\nread 900\nread_[k] 1\n' >new
    equal "$(gate --fail-over 5 old new) $(cat report)" $'0 f (a.py) 4000 4000\nread 901 901'
    equal "$(gate --fail-over 5 --by line old new)" 1
    prints diff --pid <(echo 'app-1;f 2') <(echo 'app-7;f 3') <<<'app-7;f 2 3'
}

test_diffs_merge_into_a_diff() {
    prints merge <(echo 'a 1 0') <(echo 'a 2 4') <<<'a 3 4'
}
