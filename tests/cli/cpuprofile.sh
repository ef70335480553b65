# shellcheck shell=bash

test_places_count_from_one_in_both_forms() {
    has "$(prof collapse --meta "$DATA/cpuprofile/primes.cpuprofile")" \
        '"file":"node:internal/modules/run_main","line":155,"col":31,"declares":true'
    has "$(prof collapse --meta "$DATA/cpuprofile/nested.cpuprofile")" '^main .*app.js","line":2,'
}

test_anonymous_functions_of_one_line_stay_apart() {
    echo '{"samples":[1,2,2,3],"nodes":[
        {"id":1,"callFrame":{"functionName":"","url":"a.js","lineNumber":0,"columnNumber":9}},
        {"id":2,"callFrame":{"functionName":"","url":"a.js","lineNumber":0,"columnNumber":29}},
        {"id":3,"callFrame":{"functionName":"","url":"a.js","lineNumber":1,"columnNumber":4}}]}' >in.json
    prints collapse in.json <<EOF
(anonymous a.js:1:10) 1
(anonymous a.js:1:30) 2
(anonymous a.js:2) 1
EOF
}

test_deoptimisation_reasons_are_metadata() {
    local out
    out=$(prof collapse --meta --metric samples "$DATA/cpuprofile/nested.cpuprofile")
    has "$out" '^main 1 \{"deoptimized":"TryCatchStatement"'
    lacks "$out" 'no reason'
}

# usage: profile MEMBERS; of a profile whose nodes are a (1) and b (2)
profile() {
    echo "{\"nodes\":[{\"id\":1,\"callFrame\":{\"functionName\":\"a\"}},
        {\"id\":2,\"callFrame\":{\"functionName\":\"b\"}}],$1}" >in.cpuprofile
}

test_samples_are_sorted_by_time() {
    profile '"timeDeltas":[10,-4,9],"samples":[1,2,1]'
    equal "$(prof collapse in.cpuprofile)" $'a 5000\nb 4000'
}

test_samples_without_times_share_the_recording() {
    profile '"samples":[1,2,1],"startTime":10,"endTime":40'
    equal "$(prof collapse in.cpuprofile)" $'a 20000\nb 10000'
}

test_damage_is_told() {
    profile '"samples":[1,7,2],"timeDeltas":[1,1]'
    warns 'never defined' collapse --metric samples in.cpuprofile
    has "$(cat actual.err)" 'have no time'
    equal "$(cat actual.out)" $'[unknown] 1\na 1\nb 1'
    profile '"samples":[1],"timeDeltas":[null]'
    refuses 'offset [0-9]+: .*microseconds' collapse in.cpuprofile
}

test_time_is_estimated_from_the_samples() {
    has "$(prof info --to json "$DATA/cpuprofile/primes.cpuprofile")" \
        '"name":"time"[^}]*"sampled":true,"samples":"samples"'
}

# usage: ticked MEMBERS; of a profile whose f had 4 hits: 2 on line 5, 1 on line 7, and 1 on none
ticked() {
    echo '{"nodes":[{"id":1,"callFrame":{"functionName":"f","url":"a.js","lineNumber":2},"hitCount":4,
        "positionTicks":[{"line":7,"ticks":1},{"line":5,"ticks":2}]},
        {"id":2,"callFrame":{"functionName":"sort","url":"","lineNumber":-1},"hitCount":1,
        "positionTicks":[{"line":6,"ticks":1}]}],'"$1}" >in.cpuprofile
}

test_position_ticks_share_out_samples_and_time() {
    ticked '"samples":[1,1,1,1,2,2],"timeDeltas":[0,1,37,1,1,5]'
    prints collapse --by line in.cpuprofile <<EOF
f a.js 10000
f a.js:5 20000
f a.js:7 10000
sort 5000
EOF
    equal "$(prof collapse --by line --metric samples in.cpuprofile | cut -d' ' -f3 | xargs)" '1 2 1'
    equal "$(prof convert --to pprof in.cpuprofile | prof collapse)" "$(prof collapse in.cpuprofile)"
}

test_position_ticks_share_out_hit_counts() {
    ticked '"startTime":0,"endTime":50'
    has "$(prof collapse --by line in.cpuprofile)" '^f a.js:5 20000$'
    echo '{"head":{"functionName":"f","url":"a.js","lineNumber":3,"hitCount":3,
        "positionTicks":[{"line":4,"ticks":1},{"line":5,"ticks":2}],"children":[]}}' >in.cpuprofile
    equal "$(prof collapse --by line in.cpuprofile)" $'f a.js:4 1\nf a.js:5 2'
}
