# shellcheck shell=bash

linux=$DATA/nettrace/linux.nettrace
reused=$DATA/nettrace/reused.nettrace
shop=$DATA/nettrace/shop.nettrace.gz

# usage: with_bytes FILE OFFSET BYTES; prints the file with those bytes in place
with_bytes() {
    head -c "$2" "$1"
    printf '%b' "$3"
    tail -c +$(($2 + $(printf '%b' "$3" | wc -c) + 1)) "$1"
}

test_the_example_shows_nine_calls_in_order() {
    need jq
    prof convert "$TESTS/../examples/dotnet/turns.nettrace.gz" -o turns.json
    equal "$(jq -r '.profiles[0].type' turns.json)" evented
    equal "$(jq -r '.shared.frames as $frames
        | [.profiles[0].events[] | select(.type == "O") | $frames[.frame].name
           | select(startswith("Program.")) | ltrimstr("Program.")]
        | join(" ")' turns.json)" 'Main A B A B A B A B A'
}

test_a_recording_has_its_threads_and_facts() {
    local info
    info=$(prof info --strict --to json "$shop")
    equal "$(grep -o '"process":"shop"' <<<"$info" | wc -l)" 2
    has "$info" '"command":"[^"]*shop.dll","os":"Linux","architecture":"x64"'
    has "$(prof collapse --meta "$shop")" 'Thread.Sleep [0-9]+ \{"state":"UNMANAGED_CODE_TIME"'
}

test_allocations_have_their_types_and_the_size_that_the_source_says() {
    local meta bytes
    meta=$(prof collapse --meta --metric alloc "$shop")
    has "$meta" 'MakeBuffers [0-9]+ \{"type":"System.Byte\[\]"'
    has "$meta" 'MakeLarge [0-9]+ \{"type":"System.Int64\[\]","heap":"large".*"count":4'
    # Four arrays of 800,000 bytes, give or take a tick.
    bytes=$(prof collapse --metric alloc "$shop" | grep MakeLarge | total)
    [ "$bytes" -ge 3200000 ]
    [ "$bytes" -le 3310000 ]
}

test_a_trace_without_a_rundown_says_why_names_are_missing() {
    warns 'no rundown' collapse "$DATA/nettrace/sampled.nettrace.gz"
}

test_collect_linux_traces_keep_processes_modules_and_kinds() {
    local info
    info=$(prof info --strict --to json "$linux")
    has "$info" '"name":"worker","process":"shop","pid":40,"tid":41,"total":8000000'
    has "$info" '"process":"cron","pid":50,"tid":50,"total":4000000'
    has "$info" '"started":"2025-03-14T09:26:53Z","cpus":"4"'
    has "$(prof collapse --meta "$linux")" '"libhost.so","kind":"native"\},\{"module":"Shop","kind":"jit"'
    has "$(prof collapse --meta --metric off-cpu "$linux")" '"module":"vmlinux","kind":"kernel"'
}

test_dropped_events_are_counted() {
    warns 'dropped 3 events' info --to json "$reused"
    has "$(cat actual.out)" '"process":"Shop","pid":70,"tid":71'
    refuses 'dropped 3 events' collapse --strict "$reused"
}

test_a_cut_trace_gives_what_it_has() {
    head -c -60 "$linux" >cut.nettrace
    warns 'cut short' collapse cut.nettrace
    equal "$(total <actual.out)" 10000000
    head -c -1 "$reused" >cut.nettrace
    warns 'cut short' collapse cut.nettrace
    cmp actual.out "$DATA/nettrace/reused.time.folded"
    head -c 200 "$reused" >cut.nettrace
    refuses 'cut short before its first sample' collapse cut.nettrace
    head -c 70 "$reused" >cut.nettrace
    refuses 'header is cut short' collapse cut.nettrace
}

test_damage_is_told() {
    with_bytes "$linux" 12 '\7' >bad
    refuses 'version 7 .* reads 4 to 6' collapse bad
    with_bytes "$linux" 56 '\3' >bad # the size of a pointer
    refuses 'header is damaged' collapse bad
    { head -c -4 "$linux"; printf '\3\0\0\2abc\0\0\0\0'; } >bad
    warns 'damaged block' collapse bad
    cmp actual.out "$DATA/nettrace/linux.time.folded"
    { head -c -1 "$reused"; echo 'this is no object'; } >bad
    warns 'the trace is damaged' collapse bad
    cat "$linux" "$linux" >bad
    warns 'what follows the end' collapse bad
    refuses 'does not start as a .nettrace' collapse --from nettrace "$DATA/nettrace/cases"
}

test_a_trace_without_samples_says_how_to_record_them() {
    { head -c 102 "$reused"; printf '\1'; } >empty.nettrace
    refuses 'neither samples nor allocations.*SampleProfiler' collapse empty.nettrace
}

test_a_sleep_is_off_cpu_and_part_of_wall() {
    prints collapse --metric wall "$shop" <"$DATA/nettrace/shop.time.folded"
    prof collapse --metric off-cpu --label wait=sleep "$shop" >sleeps
    equal "$(total <sleeps)" "$(grep -F Thread.Sleep "$DATA/nettrace/shop.time.folded" | total)"
    equal "$(prof collapse --metric wall "$linux" | total)" 17000000
}
