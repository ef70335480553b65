# shellcheck shell=bash

test_a_sample_ends_at_its_time_stamp() {
    about=$(prof info --to json "$DATA/safari/timeline.json")
    has "$about" '"duration_ns":101000000'
    has "$about" '"name":"samples","unit":"count","total":3'
    has "$about" '"name":"Timeline Recording 1"'
}

test_frames_have_their_sources() {
    has "$(prof collapse --meta "$DATA/safari/timeline.json")" '"file":"https://example.com/app.js\?v=2","line":20'
}

test_an_expression_is_the_line_that_ran() {
    sed 's/"name": "draw",/& "expressionLocation": {"line": 22, "column": 9},/' \
        "$DATA/safari/timeline.json" >in.json
    has "$(prof collapse --by line in.json)" 'draw app.js.*:22 '
}

test_a_newer_version_is_told() {
    sed 's/"version": 1/"version": 2/' "$DATA/safari/timeline.json" >in.json
    warns 'version 2 of Safari' collapse in.json
}

test_each_target_is_a_thread() {
    about=$(prof info --to json "$DATA/safari/workers.json")
    has "$about" '"name":"worker.js"[^}]*"total":3000000'
    has "$about" '"name":"page"[^}]*"total":2000000'
}

test_missing_durations_are_told() {
    sed 's/, 1e-3//' "$DATA/safari/timeline.json" >short.json
    warns '3 samples but 2 durations' collapse short.json
    equal "$(total <actual.out)" 3000000
}

test_refusals() {
    sed 's/1e-3/-1/' "$DATA/safari/timeline.json" >bad.json
    refuses 'duration is not a number of seconds' collapse bad.json
    echo '{"recording": {"instrumentTypes": []}}' >empty.json
    refuses 'JavaScript & Events' collapse empty.json
}
