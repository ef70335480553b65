# shellcheck shell=bash
# What counts as one function, and what a metric means.

# usage: speedscope FRAMES SAMPLES WEIGHTS; each is the inside of a JSON array
speedscope() {
    printf '{"shared":{"frames":[%s]},"profiles":[{"type":"sampled","name":"t","unit":"none",
        "startValue":0,"endValue":1,"samples":[%s],"weights":[%s]}],
        "%s":"https://www.speedscope.app/file-format-schema.json"}' "$1" "$2" "$3" "\$schema"
}

# usage: perf_samples COUNT EVENT PERIOD FUNCTION; the command is app
perf_samples() {
    awk -v count="$1" -v event="$2" -v period="$3" -v name="$4" 'BEGIN {
        for (i = 0; i < count; i++)
            printf "app 7 %d.%06d: %d %s:\n\t10 %s (/bin/app)\n\n", i / 1000, i % 1000 * 1000, period, event, name }'
}

test_namesakes_in_two_files_are_two_functions() {
    need jq
    speedscope '{"name":"run","file":"/srv/slow.py"},{"name":"run","file":"/srv/fast.py"}' '[0],[1]' 30,10 >in.json
    local writer
    for writer in speedscope pprof svg otlp; do
        prof convert --to "$writer" in.json >converted
        equal "$writer $(prof top --to json converted | jq -c '[.functions[] | [.name, .file, .self]]')" \
            "$writer "'[["run","/srv/slow.py",30],["run","/srv/fast.py",10]]'
    done
    has "$(prof collapse --meta in.json | prof top)" '30 .* run \(slow.py\)'
    has "$(prof svg --static in.json)" 'run \(fast.py\)'
    prints collapse in.json <<<'run 40'
}

test_namesakes_in_one_file_are_told_apart_by_their_lines() {
    speedscope '{"name":"render","file":"app.js","line":26,"col":1},{"name":"render","file":"app.js","line":90,"col":1},
        {"name":"alone","file":"app.js","line":5}' '[0],[1],[2]' 3,2,1 >in.json
    has "$(prof top in.json)" ' render \(app.js:26\)'
    has "$(prof top in.json)" ' render \(app.js:90\)'
    lacks "$(prof top in.json)" 'alone \('
}

test_a_pasted_caption_chooses_one_namesake() {
    speedscope '{"name":"run","file":"/srv/a.js","line":26,"col":1},{"name":"run","file":"/srv/a.js","line":90,"col":1},
        {"name":"run","file":"/srv/data.js","line":26,"col":1}' '[0],[1],[2]' 4,2,1 >in.json
    prints collapse --strict --focus 'run (a.js:90)' in.json <<<'run 2'
    prints collapse --focus 'run (srv/a.js:26:1)' in.json <<<'run 4'
    prints collapse --ignore 'run (a.js)' in.json <<<'run 1'
    has "$(prof top --function 'run (data.js)' in.json)" 'Callers of run \(data.js\)$'
    lacks "$(prof top --function 'run (data.js)' in.json)" 'run \(a.js'
    warns 'matched nothing' collapse --focus 'run (b.js)' in.json
    warns 'matched nothing' diff --ignore 'run (a.js:90)' in.json in.json
    speedscope '{"name":"run","file":"a.js"},{"name":"run","file":"lib/a.js"}' '[0],[1]' 4,2 >in.json
    prints collapse --focus 'run (a.js)' in.json <<<'run 4'
}

test_anonymous_functions_on_one_line_gain_their_columns() {
    local node='{"id":%d,"callFrame":{"functionName":"","url":"file:///min.js","lineNumber":%d,"columnNumber":%d}}'
    # shellcheck disable=SC2059
    printf '{"nodes":[{"id":1,"callFrame":{"functionName":"(root)"},"children":[2,3,4]},'"$node,$node,$node"'],
        "startTime":0,"endTime":40,"samples":[2,2,3,4],"timeDeltas":[0,10,10,10]}' 2 0 9 3 0 49 4 6 0 >in.json
    printf '%s\n' '(anonymous min.js:1:10) 2' '(anonymous min.js:1:50) 1' '(anonymous min.js:7) 1' >expected
    prints collapse --metric samples in.json <expected
    prof convert in.json | prof collapse --metric samples | cmp expected -
}

test_a_root_that_groups_is_no_function() {
    need jq
    { perf_samples 1 cycles 1 app && perf_samples 3 cycles 1 other; } >in.txt
    equal "$(prof top --to json in.txt | jq -c '[.functions[] | select(.name == "app") | [.self, .total, .module]]')" \
        '[[1,1,"/bin/app"],[0,4,null]]'
    prints collapse --by module in.txt <<<'app;app 4'
    prints collapse --hide '^app$' in.txt <<<$'(no stack) 1\nother 3'
}

test_each_event_keeps_its_own_count_of_samples() {
    { perf_samples 1000 cpu-clock 1000000 work && perf_samples 3 page-faults 1 work; } >old.txt
    { perf_samples 2000 cpu-clock 1000000 work && perf_samples 3 page-faults 1 work; } >new.txt
    local ending status
    for ending in pb.gz svg json; do
        prof convert -q --metric page-faults old.txt -o "old.$ending"
        prof convert -q --metric page-faults new.txt -o "new.$ending"
        status=0
        try_prof diff --metric cpu-clock --fail-over 5 "old.$ending" "new.$ending" >report 2>&1 || status=$?
        equal "$ending $status" "$ending 1"
    done
}

test_a_metric_means_what_it_says_and_not_what_it_is_called() {
    need jq
    printf '# prof: {"metric":"samples","unit":"count","role":"weight"}\nmain 5\n' >in.txt
    equal "$(prof convert --to pprof in.txt | prof info --to json | jq -r '.metrics[0].role')" weight
    equal "$(perf_samples 1 cycles 9 f | prof info --to json | jq -c '[.metrics[] | [.name, .role]]')" \
        '[["cycles","weight"],["samples","samples"]]'
}

test_metrics_pair_by_name_in_any_order() {
    { perf_samples 1 cycles 100 f && perf_samples 1 instructions 7 f; } >a.txt
    { perf_samples 1 instructions 20 f && perf_samples 1 cycles 3000 f; } >b.txt
    prints merge -q a.txt b.txt <<<'app;f 3100'
    prints merge -q b.txt a.txt <<<'app;f 27'
}

test_a_default_that_is_zero_gives_way() {
    { perf_samples 1 cycles 0 f && perf_samples 1 instructions 7 f; } >in.txt
    warns "'cycles' is zero" collapse in.txt
    equal "$(cat actual.out)" 'app;f 7'
}

test_an_idle_input_adds_nothing_and_is_told() {
    speedscope '' '' '' >idle.json
    echo 'main 2' >busy.txt
    warns 'idle.json.*no samples' merge idle.json busy.txt
    equal "$(cat actual.out)" 'main 2'
    refuses 'no samples' merge idle.json idle.json
}

test_many_events_need_memory_only_for_their_weights() {
    if grep -qaE '__[at]san_init' "$PROF"; then skip 'sanitizers need more address space'; fi
    awk 'BEGIN { for (event = 0; event < 2000; event++) for (stack = 0; stack < 50; stack++)
        printf "app 1 1.%06d: 1 probe:e%d:\n\t10 f%d_%d (/a)\n\n", stack, event, event, stack }' >in.txt
    (ulimit -v 400000 && prof convert -q -j 1 --to pprof --metric probe:e7 in.txt -o out.pb.gz)
    equal "$(prof collapse out.pb.gz | total)" 50
}
