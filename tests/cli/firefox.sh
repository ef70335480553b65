# shellcheck shell=bash

# usage: one_thread SAMPLES [STACK_TABLE]; a processed profile with the one function f
one_thread() {
    local stacks='{"frame": [0], "prefix": [null]}'
    cat <<EOF
{"meta": {"preprocessedProfileVersion": 2, "interval": 1}, "threads": [{"samples": $1,
 "stackTable": ${2:-$stacks}, "frameTable": {"func": [0]},
 "funcTable": {"name": [0], "isJS": [true]}, "stringArray": ["f (a.js:3)"]}]}
EOF
}

test_subprocesses_keep_their_own_clocks() {
    about=$(prof info --to json "$DATA/firefox/gecko.json")
    has "$about" '"duration_ns":1003000000'
    has "$about" '"pid":100,"tid":100,"total":10000000'
    has "$about" '"pid":200,"tid":201,"total":2000000'
    has "$about" '"product":"Firefox","os":"Linux x86_64"'
}

test_metrics() {
    equal "$(prof collapse --metric cpu "$DATA/firefox/gecko.json" | total)" 2000
    equal "$(prof collapse --metric cpu "$DATA/firefox/shared.json" | total)" 1000000
    equal "$(prof collapse --metric samples "$DATA/firefox/shared.json" | total)" 6
    equal "$(prof collapse --metric js-alloc "$DATA/firefox/shared.json")" 'main;(anonymous a.js:9) 64'
    equal "$(one_thread '{"stack": [0, 0], "weight": [2, 0.25]}' | prof collapse --metric samples)" 'f 2.25'
    equal "$(one_thread '{"stack": [0], "weight": [9], "weightType": "bytes"}' | prof collapse --metric bytes)" 'f 9'
}

test_categories_are_inherited_from_callers() {
    has "$(prof collapse --meta "$DATA/firefox/gecko.json")" 'Paint 2000000 .*"category":"Layout","subcategory":"Reflow"'
}

test_frames_have_sources_libraries_and_kinds() {
    stacks=$(prof collapse --meta "$DATA/firefox/gecko.json")
    has "$stacks" 'draw .*"module":"libxul.so","kind":"native".*"line":1,"kind":"interpreted".*"file":"https://example.com/app.js","line":14,"kind":"jit"'
    stacks=$(prof collapse --meta "$DATA/firefox/shared.json")
    has "$stacks" '"file":"main.cpp","line":5,"module":"shop"'
    has "$stacks" '"kind":"inlined".*"module":"\[kernel.kallsyms\]","kind":"kernel"'
    has "$(prof collapse --meta "$DATA/firefox/panel.json")" 'scroll .*"module":"libxul.so".*"kind":"jit"'
}

test_a_profile_without_symbols_says_where_to_get_them() {
    warns 'samply load' collapse --meta "$DATA/firefox/samply.json"
    has "$(cat actual.out)" '"module":"spin"'
}

test_refusals() {
    one_thread '{"stack": [1]}' >bad.json
    refuses 'sample 0 names a stack that is not in the table' collapse bad.json
    one_thread '{"stack": [0]}' '{"frame": [1], "prefix": [null]}' >bad.json
    refuses 'stack 0 names a frame' collapse bad.json
    one_thread '{"stack": [0]}' '{"frame": [0, 0], "prefix": [1, 0]}' >bad.json
    refuses 'stack 0 has a prefix that does not come before it' collapse bad.json
    one_thread '{"stack": [0], "weight": [1e30]}' >bad.json
    refuses 'too large' collapse bad.json
    one_thread '[{"frames": []}]' >bad.json
    refuses 'before version 3' collapse bad.json
    echo '{"meta": {"stackwalk": 1}, "threads": ["{"]}' >bad.json
    refuses 'subprocess.* not valid JSON' collapse bad.json
}
