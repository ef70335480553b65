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
    has "$stacks" 'draw .*"module":"libxul.so","kind":"native".*"line":1,"col":1,"kind":"interpreted".*"file":"https://example.com/app.js","line":14,"kind":"jit","first_line":12,"first_col":5'
    stacks=$(prof collapse --meta "$DATA/firefox/shared.json")
    has "$stacks" '"file":"main.cpp","line":5,"module":"shop"'
    has "$stacks" '"kind":"inlined".*"module":"\[kernel.kallsyms\]","kind":"kernel"'
    has "$(prof collapse --meta "$DATA/firefox/panel.json")" 'scroll .*"module":"libxul.so".*"kind":"jit"'
}

test_a_profile_without_symbols_says_where_to_get_them() {
    warns 'samply load' collapse --meta "$DATA/firefox/samply.json"
    has "$(cat actual.out)" '"module":"spin"'
}

test_flags_say_which_values_are_present() {
    local file
    for file in flags.json flags.jslb; do
        prints collapse --by line --metric samples "$DATA/firefox/$file" <<EOF
main;(anonymous app.js:9) app.js:11 2
main;(anonymous app.js:9) app.js:11;price cart.ts:32 1
main;0x20 1
main;Wait (for work) 3
main;inlined 1
EOF
        has "$(prof collapse --meta "$DATA/firefox/$file")" '^main;inlined .*"category":"Other".*"kind":"inlined"'
        has "$(prof info --to json "$DATA/firefox/$file")" '"duration_ns":8250000'
    done
}

test_a_newer_version_is_told() {
    sed 's/Version": 75/Version": 76/' "$DATA/firefox/flags.json" >in.json
    warns 'version 76 of the Firefox' collapse in.json
    sed 's/"version": 32/"version": 37/' "$DATA/firefox/gecko.json" >in.json
    warns 'version 37 of the Gecko' collapse in.json
}

test_damaged_slabs_are_refused() {
    head -c 1500 "$DATA/firefox/flags.jslb" >cut.jslb
    refuses 'cut short: a slab' collapse cut.jslb
    head -c 30 "$DATA/firefox/flags.jslb" >cut.jslb
    refuses 'cut short in its table' collapse cut.jslb
    # One slab of JSON, which stands for the slab that the loop names.
    for fault in 0:circle '1:does not list'; do
        printf '\xdc\xdfJSLB\1\0\1\0\0\0\1\0\0\0\0\0\0\0\x0a\0\0\0\x20\0\0\0\x08\0\0\0{"\x24s":%s}' \
            "${fault%:*}" >bad.jslb
        refuses "${fault#*:}" collapse bad.jslb
    done
}

test_an_idle_category_waits() {
    equal "$(prof collapse --metric off-cpu --label wait=idle "$DATA/firefox/flags.json")" \
        'main;Wait (for work) 3000000'
    equal "$(prof collapse --metric wall "$DATA/firefox/flags.json" | total)" 8000000
}

test_samply_waits_agree_with_the_context_switches() {
    local waited
    waited=$(prof collapse -q --metric off-cpu "$DATA/firefox/nap.json" | total)
    # perf script has 312.7 ms, and a sample stands for 5 ms.
    ((waited > 290000000 && waited < 335000000)) || fail "it waited for $waited ns"
    equal "$(prof collapse -q --metric wall --label state=waiting "$DATA/firefox/nap.json" | total)" "$waited"
}

# usage: with_cpu UNIT DELTAS; four samples, a millisecond apart
with_cpu() {
    one_thread "{\"stack\": [0, 0, 0, 0], \"time\": [1, 2, 3, 4], \"threadCPUDelta\": [$2]}" |
        sed "s/\"interval\": 1/&, \"sampleUnits\": {\"threadCPUDelta\": \"$1\"}/" >in.json
}

test_a_sample_with_little_cpu_use_waits() {
    with_cpu ns 0,900000,0,100000
    equal "$(prof collapse --metric off-cpu in.json)" 'f 2000000'
    with_cpu 'variable CPU cycles' 0,900000,0,100000
    equal "$(prof collapse --metric off-cpu in.json)" 'f 1000000'
}

test_there_is_no_wall_clock_where_waits_were_not_sampled() {
    with_cpu ns 0,0,0,0
    refuses 'no metric' collapse --metric wall in.json
    with_cpu ns 0,900000,900000,100000
    refuses 'no metric' collapse --metric wall in.json
}

test_allocation_markers_are_told() {
    sed 's/"0x9000"/&, "Native allocation"/' "$DATA/firefox/gecko.json" >in.json
    warns "left out a thread's allocations" collapse in.json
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

test_verniers_interval_is_that_of_its_time_stamps() {
    one_thread '{"stack": [0, 0, 0], "time": [100, 101, 151], "weight": [2, 100, 1]}' |
        sed 's,"interval": 1,&\, "product": "Ruby/Vernier",' >in.json
    prints collapse in.json <<<'f 51500000'
    prints collapse --time 1ms..2ms in.json <<<'f 50000000'
}
