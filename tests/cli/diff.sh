# shellcheck shell=bash
# diff and its gate. unit/gate_test.c measures how often the gate is right.
EXAMPLES=$TESTS/../examples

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
Cause: parse grew from 300 to 900, by 60.00% of the old total
  in main › parse

Old total  New total  Change   Of all  Old self  New self  Change  Note        Function
      300        900    +600  +60.00%       300       900    +600              parse
    1,000      1,512    +512  +51.20%         0         0       0              main
      100          0    -100  -10.00%       100         0    -100  gone        old
      600        610     +10   +1.00%       600       610     +10  noise       same
        0          2      +2   +0.20%         0         2      +2  new, noise  fresh
EOF
    equal "$(prof diff --to json --sort self -l 1 old new | jq -c '.functions[] | del(.[].margin?)')" \
        '{"name":"parse","status":"changed","total":{"old":300,"new":900,"change":600,"noise":false},"self":{"old":300,"new":900,"change":600,"noise":false}}'
}

# usage: gate PROF_DIFF_ARGUMENT...; prints the exit status
gate() {
    try_prof diff "$@" >report 2>culprits && echo 0 || echo $?
}

test_the_gate_trips_on_growth_that_noise_does_not_explain() {
    write_sides
    equal "$(gate --fail-over 55 old new) $(head -n 1 culprits)" '1 prof: regression: parse grew from 300 to 900, by 60.00% of the old total'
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
    has "$(cat profile-diff.svg)" '>old \(100 → 0, gone, -10.00% of all\)</title>'
    has "$(cat profile-diff.md)" '^!\[.*\]\(profile-diff.svg\)$'
    "$EXAMPLES/regression-gate" old new 70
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

# usage: write_runs PREFIX PRICE...; a run for each number of samples in price
write_runs() {
    local prefix=$1 run=0 price
    shift
    for price in "$@"; do
        run=$((run + 1))
        printf 'main;handle;%s\n' "price;spin $price" 'parse;spin 20000' 'render 10000' >"$prefix$run"
    done
}

test_several_runs_give_means_in_every_format() {
    printf 'm;a 10\nm;b 3\n' >old1 && echo 'm;a 11' >old2 && printf 'm;a 11\nm;b 1\n' >old3
    echo 'm;a 20' >new1 && echo 'm;a 21' >new2
    prints diff old? --vs new? <<<$'m;a 10.67 20.5\nm;b 1.33 0'
    has "$(prof diff old? --vs new? --to table)" '^Means of 3 old and 2 new runs'
    has "$(prof diff old? --vs new? --to markdown)" '^\| 10.67 \| 20.5 \|'
    has "$(prof diff old? --vs new? --to tree)" '^10.67 +20.5 .* a'
    has "$(prof diff old? --vs new? --to svg --static)" '>a \(10.67 → 20.5'
    equal "$(prof diff old? --vs new? --to json | jq -c '[.runs, .total.old, .total.new]')" '[{"old":3,"new":2},12,20.5]'
    equal "$(prof diff old? --vs new? --to pprof | prof collapse | total)" 9
    refuses 'with --vs between' diff old? --vs
    refuses 'with --vs between' diff old?
}

test_the_spread_between_runs_decides_what_is_noise() {
    write_runs old 10000 10100 9900 10000
    write_runs steady 13000 13100 12900 13000
    write_runs wild 19000 7000 17000 9000
    equal "$(gate --fail-over 5 old? --vs steady?)" 1
    equal "$(gate --fail-over 5 old? --vs wild?)" 0
    has "$(cat culprits)" 'could have missed growth'
    has "$(prof diff --to table old? --vs wild?)" '\+7.50% ± [0-9.]+%, within noise'
}

test_an_outlying_run_is_pointed_out() {
    write_runs old 10000 10100 9900 30000
    write_runs new 10000 10100 9900
    has "$(prof diff --to table old? --vs new?)" '^An outlier: old4 weighs 60,000, where the median of its side is 40,050'
    equal "$(prof diff --to json old? --vs new? | jq -c .outliers)" '["old4"]'
    warns 'an outlier: old4' diff old? --vs new?
}

test_a_gate_with_too_little_evidence_says_what_would_do() {
    echo 'f 300' >old && echo 'f 330' >new
    warns 'missed growth of up to 19.5.%.* about [0-9]+ samples a side would do' diff --fail-over 5 --to table old new
    has "$(cat actual.out)" 'Passes, but on too little evidence'
    refuses 'could have missed' diff --fail-over 5 --strict old new
    echo "f $(grep -oE 'about [0-9]+' actual.err | tr -dc 0-9)" >enough
    has "$(prof diff --fail-over 5 --strict --to table enough enough)" 'Passes: nothing grew'
}

test_detectable_is_the_growth_that_just_trips_the_gate() {
    echo 'f 10000' >old
    local growth
    growth=$(prof diff --to json old old | jq '.detectable * 100 | floor')
    equal "$(gate --fail-over 1 old <(echo "f $((10000 + growth))"))" 0
    equal "$(gate --fail-over 1 old <(echo "f $((10001 + growth))"))" 1
}

test_a_gate_with_nothing_to_compare_is_an_error() {
    echo 'm;before 100' >old && echo 'm;after 900' >new
    refuses 'nothing is left of NEW' diff --fail-over 5 --focus before old new
    refuses 'nothing is left of either side' diff --fail-over 5 --focus neither old new
}

test_an_idle_side_is_only_an_error_for_a_gate() {
    with_unit cpu nanoseconds 'm;f 100' >old
    prof convert -q --focus nothing old -o idle.pb.gz
    warns 'no samples' diff old idle.pb.gz
    equal "$(cat actual.out)" 'm;f 100 0'
    warns 'normalize does nothing' diff --normalize old idle.pb.gz
    equal "$(cat actual.out)" 'm;f 100 0'
    refuses 'no samples' diff --fail-over 5 old idle.pb.gz
}

test_counts_against_a_unit_earn_a_warning() {
    warns 'without a unit are compared with nanoseconds' diff <(echo 'f 1') <(with_unit cpu nanoseconds 'f 1')
}

test_the_cause_leads_and_failing_rows_are_never_cut() {
    write_runs old 10000 && write_runs new 16000
    equal "$(gate --fail-over 5 --to table --limit 1 old1 new1)" 1
    equal "$(head -n 2 culprits)" 'prof: regression: price grew from 10,000 to 16,000, by 15.00% of the old total
prof:   in main › handle › price › spin'
    equal "$(awk '/FAIL/ { print $NF }' report | xargs)" 'price spin handle main'
    equal "$(gate --fail-over 5 --to json --limit 1 old1 new1)" 1
    equal "$(jq -c '[.causes[].name, (.functions | length)]' report)" '["price",4]'
    has "$(prof diff -n --to table old1 new1)" '^Normalised'
}

test_a_diff_as_a_tree_is_cut_by_change_and_depth() {
    write_runs old 10000 && write_runs new 16000
    echo 'main;handle;render 10' >>new1
    has "$(prof diff --to tree old1 new1)" '\+15.00% .*spin$'
    lacks "$(prof diff --to tree old1 new1)" 'render'
    has "$(prof diff --to tree --min 0 old1 new1)" 'render'
    lacks "$(prof diff --to tree --depth 3 old1 new1)" '\+15.00% .*spin$'
}

test_a_terminal_gets_a_table_that_fits() {
    need script
    echo "main;$(printf 'long%.0s' {1..40}) 1000" >old && sed 's/1000/2000/' old >new
    NO_COLOR=1 script -qec "stty cols 80; '$PROF' diff old old --vs new new" /dev/null </dev/null | tr -d '\r' >screen
    has "$(cat screen)" 'Old +New +Of all +± +Note +Function'
    equal "$(jq -Rs 'split("\n") | map(select(length > 80)) | length' screen)" 0
}

# usage: closures FORMAT NUMBER:WEIGHT[:CALLEE]...
closures() {
    local format=$1 closure number weight callee
    shift
    for closure in "$@"; do
        IFS=: read -r number weight callee <<<"$closure"
        echo "main;${format//@/$number}${callee:+;$callee} $weight"
    done
}

test_renumbered_closures_pair_and_a_new_one_is_caught() {
    local format
    # shellcheck disable=SC2016
    for format in 'main.main.func@' 'main.run.func1.@' 'Shop.lambda$main$@' 'Shop+<>c.<Main>b__0_@' \
        'main::{lambda()#@}::operator()' '(anonymous namespace)::f::{lambda(int)#@}::operator()' \
        'main::$_@::operator()' 'shop::main::{closure#@}'; do
        closures "$format" 1:4000 2:2500 >old
        closures "$format" 2:4100 3:2400 >new
        equal "$(gate --fail-over 5 old new)" 0
        diff report <(closures "$format" '2:4000 4100' '3:2500 2400')
        closures "$format" 1:2500 2:3700 3:2300 >new
        equal "$(gate --fail-over 5 old new)" 1
        equal "$(head -n 1 culprits)" "prof: regression: ${format//@/1} grew from 0 to 2,500, by 38.46% of the old total"
    done
}

test_closures_pair_by_their_callees_but_not_by_stray_ones() {
    closures f.func@ 1:4000:hash 2:3000:sort >old
    closures f.func@ 1:3000:sort 2:4000:hash >new
    prints diff old new <<<$'main;f.func1;sort 3000 3000\nmain;f.func2;hash 4000 4000'
    closures f.func@ 1:4000 1:5:interrupt 2:3000 >old
    closures f.func@ 2:4000 3:3000 3:5:interrupt >new
    has "$(prof diff old new)" '^main;f.func2 4000 4000$'
}

test_a_closure_that_is_gone_is_not_the_one_with_its_name() {
    closures f.func@ 1:900:hash 2:3000:sort >old
    closures f.func@ 1:3000:sort >new
    prints diff old new <<<$'main;f.func1 (old);hash 900 0\nmain;f.func1;sort 3000 3000'
}

# shellcheck disable=SC2016
test_the_first_closure_and_the_classes_of_lambdas_pair_too() {
    prints diff <(echo "f::'lambda'() 9") <(echo "f::'lambda0'() 8") <<<"f::'lambda0'() 9 8"
    printf 'S.lambda$m$0_[%s] 50\n' i j >old
    has "$(prof diff old <(echo 'S.lambda$m$1_[j] 100'))" '^S.lambda\$m\$1 100 100$'
    echo 'S$$Lambda$14/0x0000000800c03000.run 10' >old1 && echo 'S$$Lambda$15/0x0000000800c04a00.run 10' >old2
    prints diff old? --vs <(echo 'S$$Lambda/0x00007f0000001200.run 10') <<<'S$$Lambda.run 10 10'
}

test_a_new_function_is_one_function_whatever_its_lines_and_kinds() {
    echo 'm;a 10000' >old
    printf 'm;%s\n' 'a 8400' 'fresh (a.py:1) 400' 'fresh (a.py:2) 400' 'read 400' 'read_[k] 400' >new
    equal "$(gate --fail-over 5 old new)" 1
    equal "$(cat report)" $'m;a 10000 8400\nm;fresh (a.py) 0 800\nm;read 0 800'
}

# usage: process COMMAND FUNCTION SAMPLES; perf's text
process() {
    for _ in $(seq "$3"); do printf '%s 1 1.000000: 1000 cpu-clock:\n\t1 %s (/bin/%s)\n\n' "$1" "$2" "$1"; done
}

test_one_program_pairs_under_two_names() {
    { process perf-exec execve 1 && process app-main work 20 && process app-main '[unknown]' 9; } >old
    { process app-pr work 20 && process app-pr '[unknown]' 9; } >new
    prints diff old new <<<$'app-pr;[app-pr] 9000 9000\napp-pr;work 20000 20000\nperf-exec;execve 1000 0'
    equal "$(gate --fail-over 5 --by module old new)" 0
    prof collapse old >old.folded && prof collapse new >new.folded
    equal "$(gate --fail-over 5 old.folded new)" 0
    equal "$(gate --fail-over 5 old.folded new.folded)" 0
    has "$(cat culprits)" "'app-main' and 'app-pr' run the same code"
}

test_a_program_does_not_pair_with_a_function() {
    process app main 5 >old
    prints diff -q old <(echo 'main 7') <<<$'app;main 5000 0\nmain 0 7'
    prints diff -q old <(echo 'serve;parse 7') <<<$'app;main 5000 0\nserve;parse 0 7'
}

test_different_programs_do_not_pair() {
    { process make wait 5 && process gcc lex 5; } >old
    { process make wait 5 && process rustc borrow 5; } >new
    prints diff old new <<<$'gcc;lex 5000 0\nmake;wait 5000 5000\nrustc;borrow 0 5000'
    has "$(prof diff --to table <(echo 'main;f 9') <(echo 'start;main;f 9'))" 'new.* start$'
}

# shellcheck disable=SC2016
test_the_example_gate_records_the_versions_in_turns() {
    export PATH=${PROF%/*}:$PATH RUNS=4
    write_sides
    local status=0
    "$EXAMPLES/regression-gate" --record 'printf o >>order; cp old "$PROFILE"' \
        'printf n >>order; cp new "$PROFILE"' || status=$?
    equal "$status $(cat order)" '1 onnoonno'
    has "$(cat profile-diff.md)" 'Means of 4 old and 4 new runs'
    has "$(cat profile-diff.md)" 'Cause: parse grew'
    "$EXAMPLES/regression-gate" --record 'cp old "$PROFILE"' 'cp new "$PROFILE"' 70
    "$EXAMPLES/regression-gate" --record 'cp old "$PROFILE"' false || status=$?
    equal "$status" 2
}

test_a_drawn_diff_keeps_its_noise_when_it_is_drawn_again() {
    write_runs old 10000 10100 9900 10000
    write_runs wild 19000 7000 17000 9000
    prof diff old? --vs wild? -o diff.svg
    has "$(cat diff.svg)" ', noise\)</title>'
    equal "$(prof svg diff.svg | grep -o '<title>.*</title>')" "$(grep -o '<title>.*</title>' diff.svg)"
}

# usage: placed STACK WEIGHT FILE:LINE...; a line of --meta text, with each frame's declaration
placed() {
    local place frames=()
    for place in "${@:3}"; do
        frames+=("{\"file\":\"${place%:*}\",\"line\":${place##*:},\"declares\":true}")
    done
    (IFS=, && echo "$1 $2 {\"prof.frames\":[${frames[*]}]}")
}

test_namesakes_are_joined_if_one_side_cannot_tell_them_apart() {
    { placed 'main;run' 3000 m.js:1 a.js:1 && placed 'main;run' 1000 m.js:1 b.js:1; } >exact
    { placed 'main;run' 3000 m.js:1 a.js:1 && placed 'main;run' 1000 m.js:1 a.js:9; } >lines
    prof collapse exact >plain
    echo 'main;run 4000 {"prof.frames":[{"file":"m.js"},{"file":"a.js"}]}' >files
    local pair
    for pair in 'plain exact' 'exact plain' 'files lines' 'lines files'; do
        # shellcheck disable=SC2086
        equal "$pair $(gate --fail-over 5 --to table $pair) $(tail -n 1 report)" "$pair 0 No function changed."
    done
    equal "$(gate --fail-over 5 <(echo 'main;run 2000') exact) $(head -n 1 culprits)" \
        '1 prof: regression: run grew from 2,000 to 4,000, by 100.00% of the old total'
    { placed 'main;run' 1000 m.js:1 a.js:1 && placed 'main;run' 3000 m.js:1 b.js:1; } >shifted
    equal "$(gate --fail-over 5 exact shifted)" 1
    { placed 'main;exec' 3000 m.js:1 a.js:1 && placed 'main;run' 1000 m.js:1 b.js:1; } >renamed
    equal "$(gate --fail-over 5 --rename '^exec$=run' renamed exact)" 0
}

test_a_baseline_of_the_first_release_pairs_though_it_mixed_siblings() {
    echo 'main;run 4000 {"prof.frames":[{"file":"m.js","line":1},{"file":"a.js","line":1}]}' >old
    { placed 'main;run' 3000 m.js:1 a.js:1 && placed 'main;run' 1000 m.js:1 b.js:1; } >new
    equal "$(gate --fail-over 5 --to table old new) $(tail -n 1 report)" '0 No function changed.'
    has "$(cat culprits)" "such as 'run', count as one"
}

# usage: callbacks FILE:LINE:COLUMN:SAMPLES...; V8's profile of anonymous functions, 1 ms a sample
callbacks() {
    printf '%s\n' "$@" | jq -Rs 'split("\n")[:-1] | map(split(":")) | to_entries | {
        nodes: ([{id: 1, callFrame: {functionName: "(root)"}, children: map(.key + 2)}] + map({id: (.key + 2),
            callFrame: {functionName: "", url: .value[0], lineNumber: (.value[1] | tonumber - 1),
                columnNumber: (.value[2] | tonumber - 1)}})),
        samples: map(.key as $key | range(.value[3] | tonumber) | $key + 2)} |
        .startTime = 0 | .endTime = 1000 * (.samples | length) | .timeDeltas = [0] + (.samples[1:] | map(1000))'
}

test_an_anonymous_function_is_one_though_only_some_runs_show_its_sibling() {
    callbacks /a.js:3:10:100 >old1 && callbacks /a.js:3:10:100 /a.js:3:40:2 >old2
    callbacks /a.js:3:10:150 >new1 && callbacks /a.js:3:10:150 /a.js:3:40:2 >new2
    prints diff -q -m samples old? --vs new? <<<$'(anonymous a.js:3:10) 100 150\n(anonymous a.js:3:40) 1 1'
}

test_anonymous_functions_pair_within_their_own_file() {
    callbacks /old/a/index.js:5:1:300 /old/b/index.js:6:1:200 >old
    callbacks /new/a/index.js:7:1:300 /new/b/index.js:6:1:200 >new
    equal "$(gate --fail-over 5 --to table old new) $(tail -n 1 report)" '0 No function changed.'
    callbacks /a-1/lib/index.js:5:1:300 /b-1/lib/index.js:20:1:200 >old
    callbacks /a-2/lib/index.js:7:1:300 /b-2/lib/index.js:22:1:200 >new
    equal "$(gate --fail-over 5 --to table old new) $(tail -n 1 report)" '0 No function changed.'
}

test_files_pair_by_their_ends() {
    placed f 3000 /old/app/main.go:1 >old && placed f 3100 /new/app/main.go:1 >new
    equal "$(gate --fail-over 5 --by file old new) $(cat report)" '0 /new/app/main.go 3000 3100'
    placed f 3200 /ci/app/main.go:1 >other
    equal "$(gate --fail-over 5 --by file old other --vs new) $(cat report)" '0 /new/app/main.go 3100 3100'
}

test_a_name_with_its_line_pairs_with_a_function_in_that_file() {
    printf 'main (a.py:%s\n' '3) 1000' '4);run (b.py:2) 2000' >spelled
    { placed main 1000 /srv/a.py:1 && placed 'main;run' 2000 /srv/a.py:1 /srv/b.py:1; } >exact
    equal "$(gate --fail-over 5 spelled exact) $(cat report)" $'0 main 1000 1000\nmain;run 2000 2000'
    equal "$(gate --fail-over 5 --to table exact spelled) $(tail -n 1 report)" '0 No function changed.'
}

test_a_name_with_a_semicolon_pairs_with_its_folded_form() {
    prof convert --rename ':=;' <<<'sort[struct { a int: b int }] 3000' >exact
    prof collapse exact >plain
    equal "$(gate --fail-over 5 --to table plain exact) $(tail -n 1 report)" '0 No function changed.'
}

test_normalising_does_not_round_weight_from_one_function_to_another() {
    printf '%s 1\n' 'main;h'{001..500}';'{alloc,parse} >old
    printf '%s 1\n' 'main;h'{001..250}';'{alloc,parse} >new
    equal "$(gate -n --fail-over 5 --to json old new)" 0
    equal "$(jq -c '[.functions[] | select(.name == "parse" or .name == "h500") | .total.old]' report)" '[1,250]'
    equal "$(gate -n --fail-over 5 old new)" 0
    prof diff -n old new | cmp - report
    lacks "$(cat report)" '\.'
}

test_a_tree_judges_noise_as_the_table_does() {
    local run
    for run in 1 2 3; do
        printf 'main;%s\n' "gc $((run * 20000))" "parse $((20000 + run))" >"old$run"
        printf 'main;%s\n' "gc $((run * 20000))" "parse $((25000 + run))" >"new$run"
        printf 'main;%s\n' "gc $((90000 - run * 20000))" "parse $((run * 20000))" >"even$run"
        printf 'main;%s\n' "gc $((85000 - run * 20000))" "parse $((5000 + run * 20000))" >"shifted$run"
    done
    has "$(prof diff --to tree old? --vs new?)" '25,002 .* parse$'
    has "$(prof diff --to tree even? --vs shifted?)" '45,000 .* parse \(noise\)$'
}

test_reversed_stacks_have_the_same_cause() {
    write_runs old 10000 && write_runs new 16000
    equal "$(gate --fail-over 5 --reverse --group-by process old1 new1) $(head -n 1 culprits)" \
        '1 prof: regression: price grew from 10,000 to 16,000, by 15.00% of the old total'
    has "$(cat report)" '^[^;]+;spin;price;handle;main 10000 16000$'
    has "$(prof diff --reverse --to tree old1 new1 | grep -A 1 callers)" '30,000 +36,000 .* spin$'
}

test_a_baseline_with_first_lines_is_known_to_keep_siblings_apart() {
    { placed 'main;run' 1000 m.js:1 a.js:1 && placed 'main;f;run' 3000 m.js:1 m.js:5 b.js:1; } >old
    { placed 'main;run' 3000 m.js:1 a.js:1 && placed 'main;run' 1000 m.js:1 b.js:1; } >new
    equal "$(gate --fail-over 5 old new)" 1
}

test_a_baseline_without_columns_pairs_with_all_functions_of_a_line() {
    callbacks /a.js:3:10:300 /a.js:3:40:200 >new
    echo '(anonymous a.js:3) 500' >old
    equal "$(gate --fail-over 5 -m samples old new) $(cat report)" '0 (anonymous a.js:3) 500 500'
    callbacks /a.js:3:10:300 >old
    equal "$(gate --fail-over 5 old new) $(head -n 1 culprits | cut -d ' ' -f 3,4)" '1 (anonymous a.js:3:40)'
}

test_stored_runs_name_anonymous_functions_as_the_originals_do() {
    callbacks /a.js:3:10:100 >one && callbacks /a.js:3:10:100 /a.js:3:40:2 >two
    local writer
    for writer in pprof speedscope otlp svg 'folded --meta'; do
        # shellcheck disable=SC2086
        prof convert --to $writer one >stored1 && prof convert --to $writer two >stored2
        equal "$(prof collapse stored1)" "$(prof collapse one)"
        equal "$writer $(prof top stored1 stored2)" "$writer $(prof top one two)"
    done
}
