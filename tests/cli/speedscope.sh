# shellcheck shell=bash

# usage: file PROFILE_MEMBERS [FILE_MEMBERS]; the frames are a, b and c
file() {
    echo "{${2:+$2,}\"shared\":{\"frames\":[{\"name\":\"a\"},{\"name\":\"b\"},{\"name\":\"c\"}]},"
    echo "\"profiles\":[{$1}]}"
}

# usage: events O0@5 C0@7...
events() {
    echo "\"events\":[$(sed -E 's/([OC])([^@]*)@([^ ]*)/{"type":"\1","frame":\2,"at":\3}/g; s/ /,/g' <<<"$*")]"
}

# The events of the JSON on standard input, as `events` takes them.
events_of() {
    sed -En 's/^\{"type":"([OC])","frame":([0-9]+),"at":([0-9]+)\}.*/\1\2@\3/p' | xargs
}

with_time() {
    echo '# prof: {"version":1,"metric":"time","unit":"nanoseconds"}'
    cat
}

test_profiles_are_threads() {
    local info
    info=$(prof info --to json "$DATA/speedscope/py-spy.json")
    has "$info" '"name":"samples","unit":"count","total":15'
    has "$info" 'scanner\\"","total":120000000'
    has "$info" '"exporter":"py-spy@0.4.2"'
    file '"name":"t","samples":[[0]],"weights":[1]},{"name":"t","samples":[[0]],"weights":[2]' >twins
    has "$(prof info --to json twins)" '"name":"t #2","total":2'
}

test_perfview_frames_become_threads_modules_and_notes() {
    has "$(prof info --to json "$DATA/speedscope/perfview.json")" '"pid":700,"tid":702,"total":20000000'
    has "$(prof collapse --meta "$DATA/speedscope/perfview.json")" \
        '^Till.Printer.Run 20000000 \{"state":"CPU_TIME".*"module":"Till"'
}

test_a_perfview_view_of_allocations_is_told() {
    sed 's/UNMANAGED_CODE_TIME/Type System.String/' "$DATA/speedscope/perfview.json" >in
    warns 'view of allocations' collapse in
}

test_another_unit_is_another_metric() {
    warns '"wall" has another unit; --metric time' collapse "$DATA/speedscope/units.json"
    file '"unit":"furlongs","samples":[[0]],"weights":[1.5]' >in
    warns 'unit "furlongs" is unknown' collapse in
    equal "$(cat actual.out)" 'a 1.5'
    prints collapse -q --unit ms in <<<'a 1500000'
}

test_closes_of_one_instant_come_in_any_order() {
    file "$(events O0@0 O1@1 O0@3 C1@7 C0@7 C2@7 O2@7 C0@8)" >in
    prints collapse in <<<$'a 2\na;b 2\na;b;a 4'
}

test_wrong_events_are_refused() {
    file "$(events O0@0 O1@1 C0@2 C1@3)" | refuses 'not nested' collapse
    file "$(events O0@0 C0@1 C0@1)" | refuses 'not nested' collapse
    file "$(events O0@0 O1@1 C1@2)" | refuses 'frame 0 is never closed' collapse
    file "$(events O0@5 C0@4)" | refuses 'earlier than the one before' collapse
    file "$(events O3@0 C3@1)" | refuses 'frame 3 is used, but .* 3 frames' collapse
    file "$(events O-1@0)" | refuses 'an event needs' collapse
    file '"events":[7]' | refuses 'an event needs' collapse
    file "\"unit\":\"seconds\",$(events O0@1e30)" | refuses 'too large' collapse
}

test_wrong_samples_are_refused() {
    file '"samples":[[0],[1]],"weights":[1]' | refuses '2 samples but fewer weights' collapse
    file '"samples":[[0]],"weights":[1,2]' | refuses 'more weights' collapse
    file '"samples":[0],"weights":[1]' | refuses 'list of frame indexes' collapse
    file '"samples":[["a"]],"weights":[1]' | refuses 'list of frame indexes' collapse
    file '"samples":[[0]],"weights":[null]' | refuses 'no number' collapse
    file '"samples":[[0]],"weights":["x"]' | refuses 'no number' collapse
    file '"samples":[[0],[0]],"weights":[9e18,9e18]' | refuses overflows collapse
    file '"samples":[],"weights":[]' | refuses 'no samples' collapse
}

test_a_stack_past_the_limit_is_refused() {
    file "\"samples\":[[$(seq -s, 1000001)]],\"weights\":[1]" | refuses 'deeper than the limit' collapse
}

test_threads_share_a_clock_and_keep_their_gaps() {
    local json
    json=$(prof convert "$DATA/speedscope/perfview.json")
    equal "$(grep -c '"type":"evented".*"startValue":0,"endValue":25000000' <<<"$json")" 2
    equal "$(events_of <<<"$json")" 'O0@5000000 C0@25000000 O1@0 O2@0 C2@10000000 C1@10000000'
    file "\"unit\":\"nanoseconds\",$(events O0@10 O1@10 C1@20 C0@20 O0@21 C0@30)" >in
    equal "$(prof convert in | events_of)" 'O0@0 O1@0 C1@10 C0@10 O0@11 C0@20'
}

test_without_time_stamps_samples_keep_their_order() {
    has "$(printf 'b 1\na;b 2\nb 3\n' | prof convert | tr -d '\n')" \
        '"type":"sampled".*"unit":"none".*"samples":\[\[1\],\[0,1\],\[1\]\],"weights":\[1,2,3\]'
}

test_frames_that_differ_only_by_line_are_one() {
    prof convert >out <<'END'
f 1 {"prof.frames":[{"file":"a.c","line":30}]}
f 1 {"prof.frames":[{"file":"a.c","line":15,"kind":"jit"}]}
f 1 {"prof.frames":[{"file":"a.c","line":12}]}
f 1 {"prof.frames":[{"file":"b.c","line":7}]}
END
    equal "$(grep -o '"file":[^}]*' out | sort)" \
        $'"file":"a.c","line":12,"prof.declares":true\n"file":"a.c","line":15,"prof.kind":"jit"\n"file":"b.c","line":7'
}

test_version_1_is_read_whole() {
    prints collapse --meta "$DATA/speedscope/version-1.json" <<'END'
# prof: {"version":1,"metric":"wall","unit":"nanoseconds","info":{"host":"till-2"}}
main 600 {"prof.frames":[{"file":"till.c","line":9,"module":"till","kind":"native"}]}
main;_Z4scanv 800 {"calls":3,"item":"tea","prof.origin":{"input":"monday.log","at":14,"count":2,"weight":600},"prof.frames":[{"file":"till.c","line":9,"module":"till","kind":"native"},{}]}
main;beep 0 {"beep":true,"prof.origin":{"input":"monday.log","at":15},"prof.frames":[{"file":"till.c","line":9,"module":"till","kind":"native"},{}]}
END
    prof convert <"$DATA/speedscope/version-1.json" >once
    has "$(cat once)" '^\{"pid":700,"tid":701,"name":"scanner","process":"till"\}'
    has "$(cat once)" '^\{"thread":1,"start":900,"end":2000,"reason":"disk"\}'
    prof convert <once >twice
    cmp once twice
}

test_metadata_and_fractions_survive() {
    with_time >in <<'END'
main;fetch 1200.5 {"calls":3,"request":{"url":"/a?b=\"1\"","tags":[1,null]}}
main;parse 300 file=feed.xml
main;fetch 7
main;fetch 20 {"request":"other"}
main;idle 0 {"why":"waiting"}
main;parse 100 file=feed.xml
END
    prof convert in | prof collapse --meta | diff -u <(prof collapse --meta in) -
    lacks "$(prof convert --no-meta in)" 'feed.xml|prof.notes'
}

test_names_are_final_in_what_prof_wrote() {
    printf 'Thread (7);Till!Main();(anonymous);_Z4scanv;CPU_TIME 4\n' >in
    prof convert in | prof collapse | cmp in -
}

test_a_profile_that_weighs_nothing_survives() {
    echo 'main 0' | prof convert >out
    has "$(cat out)" '"samples":\[\]'
    prints collapse out </dev/null
}

test_negative_weights_are_refused() {
    echo 'main -4' | refuses 'negative weights.*--to pprof' convert
}

test_a_later_version_or_a_damaged_key_is_refused() {
    local one='"samples":[[0]],"weights":[1]' metric='{"name":"m","unit":"count"}' members
    file "$one" '"prof":{"version":2}' | refuses 'version 2.*newer prof' collapse
    for members in \
        '"version":0' \
        '"metrics":[]' \
        '"metrics":[{"name":"m","unit":"hours"}]' \
        "\"metrics\":[$metric,$metric]" \
        "\"metrics\":[$metric],\"notes\":[{\"data\":7}]" \
        "\"metrics\":[$metric],\"stacks\":[1,0]" \
        "\"metrics\":[$metric],\"stacks\":[0,3]" \
        "\"metrics\":[$metric],\"cells\":[{\"stack\":1}]" \
        "\"metrics\":[$metric],\"cells\":[{\"stack\":0,\"weights\":[1]}]" \
        "\"metrics\":[$metric],\"cells\":[{\"stack\":0,\"weights\":[0.5]}]"; do
        file "$one" "\"prof\":{\"version\":1,$members}" | refuses 'key is damaged' collapse
    done
}

test_edits_that_lose_something_are_told() {
    local key='"prof":{"version":1,"metrics":[{"name":"m","unit":"nanoseconds"}]}'
    file "\"unit\":\"nanoseconds\",$(events O0@0 C0@5),\"prof.notes\":[1,5]" "$key" >in
    warns 'metadata lost its weights' collapse --meta in
    file '"samples":[[0]],"weights":[1]},{"name":"heap","unit":"bytes"' "$key" >in
    warns 'skipped "heap"' collapse in
}

test_what_prof_wrote_can_be_chosen_from_by_time_and_label() {
    local filter
    prof convert "$DATA/speedscope/perfview.json" -o out.json
    for filter in '--time=5ms..8ms' '--label=state=CPU_TIME' '--thread=701'; do
        prof collapse "$filter" "$DATA/speedscope/perfview.json" | prints collapse "$filter" out.json
    done
    prints collapse --time 5ms..8ms --label state=UNMANAGED_CODE_TIME out.json \
        <<<'Till.Program.Main;Till.Basket.Total 1500000'
}

# usage: roles PROFILE...; the metrics of another producer's file with these profiles
roles() {
    local IFS=,
    echo "{\"shared\":{\"frames\":[{\"name\":\"f\"}]},\"profiles\":[$*]}" |
        prof info -q --to json | jq -c '[.metrics[] | [.name, .role, .sampled, .samples]] | sort'
}

test_only_sampled_time_has_the_count_behind_it() {
    need jq
    local time='{"unit":"seconds","samples":[[0]],"weights":[1]}'
    local bytes='{"unit":"bytes","samples":[[0]],"weights":[1]}'
    local events='{"unit":"seconds","events":[{"type":"O","frame":0,"at":0},{"type":"C","frame":0,"at":1}]}'
    has "$(roles "$time")" '\["time","weight",true,"samples"\]'
    has "$(roles "$time" "$bytes")" '\["bytes","weight",false,null\].*\["time","weight",true,null\]'
    has "$(roles "$time" "$events")" '\["time","weight",false,null\]'
}

test_a_range_takes_part_of_a_run_of_equal_samples() {
    printf 'app 7 1.%03d000: 1000000 cpu-clock:\n\t401000 spin (/bin/app)\n\n' {0..999} >in.txt
    prof convert in.txt -o out.json
    prints collapse --time 200ms..300ms out.json <<<'app;spin 100000000'
}

test_a_function_without_a_file_takes_none_from_another_module() {
    cat >in.json <<'EOF'
{"$schema":"https://www.speedscope.app/file-format-schema.json","shared":{"frames":[
{"name":"futex_wait","file":"futex.h","line":146,"prof.module":"libc.so.6"},
{"name":"futex_wait","prof.module":"[kernel.kallsyms]"}]},
"profiles":[{"type":"sampled","unit":"none","samples":[[0],[1]],"weights":[1,2]}]}
EOF
    prof convert in.json -o out.json
    has "$(prof collapse --by file out.json)" '^futex.h 1$'
}
