# shellcheck shell=bash

unpack() {
    gzip -dc "$DATA/jfr/$1.jfr.gz" >"$1.jfr"
}

# usage: patch_bytes FILE OFFSET BYTES
patch_bytes() {
    printf '%b' "$3" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}

test_threads_and_facts() {
    about=$(prof info --to json "$DATA/jfr/jdk17.jfr.gz")
    has "$about" '"name":"café 🛒","pid":[0-9]+,"tid":[0-9]+,"total":6'
    has "$about" '"name":"clerk","pid":[0-9]+,"tid":[0-9]+,"total":3'
    has "$about" '"command":"Shop 300","jvm":"OpenJDK 64-Bit Server VM \(17'
    has "$(prof info --to json "$DATA/jfr/async.jfr.gz")" '"os":"Linux '
}

test_time_is_samples_by_their_period() {
    equal "$(prof collapse --metric time "$DATA/jfr/jdk17.jfr.gz" | total)" $((14 * 10000000))
    equal "$(prof collapse --metric time "$DATA/jfr/async.jfr.gz" | total)" $((47 * 10000000))
    equal "$(prof collapse --metric time "$DATA/jfr/async-wall.jfr.gz" | total)" $((206 * 20000000))
}

test_classes_locks_and_states_are_notes() {
    alloc=$(prof collapse --meta --metric alloc "$DATA/jfr/jdk11.jfr.gz")
    has "$alloc" '"class":"long\[\]"'
    has "$alloc" '"class":"java.lang.String\[\]"'
    has "$(prof collapse --meta --metric lock "$DATA/jfr/jdk17.jfr.gz")" '"lock":"Shop","held by":"clerk"'
    has "$(prof collapse --meta "$DATA/jfr/async-wall.jfr.gz")" '"state":"SLEEPING"'
}

test_frames_have_lines_modules_and_kinds() {
    stacks=$(prof collapse --meta "$DATA/jfr/jdk17.jfr.gz")
    has "$stacks" '"file":"Shop.java","line":11,"kind":"jit"'
    has "$stacks" '"file":"java/lang/Thread.java"'
    has "$stacks" '"kind":"inlined"'
    has "$stacks" '"module":"java.lang","kind":"interpreted"'
    has "$(prof collapse --meta "$DATA/jfr/async-wall.jfr.gz")" '"module":"libjvm.so","kind":"native"'
}

test_system_properties_stay_out() {
    for name in jdk17 async; do
        unpack $name
        grep -aq swordfish $name.jfr
        lacks "$(prof collapse --meta $name.jfr; prof info --to json $name.jfr)" swordfish
    done
}

test_two_samplers_are_told_apart() {
    warns 'two samplers' collapse --meta "$DATA/jfr/jdk25.jfr.gz"
    has "$(cat actual.out)" '"event":"jdk.CPUTimeSample"'
}

test_each_chunk_has_its_own_types_and_constants() {
    unpack jdk11
    unpack jdk17
    cat jdk11.jfr jdk17.jfr jdk11.jfr >three.jfr
    prof collapse "$DATA"/jfr/jdk{11,17,11}.cpu.folded | prints collapse three.jfr
}

test_whole_chunks_survive_what_follows_them() {
    unpack jdk17
    { cat jdk17.jfr; head -c 3000 jdk17.jfr; } >cut.jfr
    warns 'last chunk is cut short' collapse cut.jfr
    cmp actual.out "$DATA/jfr/jdk17.cpu.folded"
    { cat jdk17.jfr; echo more; } >longer.jfr
    warns 'skipped what follows' collapse longer.jfr
    cmp actual.out "$DATA/jfr/jdk17.cpu.folded"
    refuses 'cut short' collapse --strict cut.jfr
}

test_an_unfinished_chunk_is_read() {
    unpack jdk17
    patch_bytes jdk17.jfr 8 '\0\0\0\0\0\0\0\0'
    warns 'last chunk is cut short' collapse jdk17.jfr
    cmp actual.out "$DATA/jfr/jdk17.cpu.folded"
}

test_refusals() {
    unpack async
    head -c 20000 async.jfr >cut.jfr
    refuses 'cut short before its first stacks' collapse cut.jfr
    refuses 'does not start with FLR' collapse --from jfr "$DATA/jfr/Shop.java"
    cp async.jfr bad.jfr
    patch_bytes bad.jfr 4 '\0\0\0\11'
    refuses 'version 0.9 .* not supported' collapse bad.jfr
    cp async.jfr bad.jfr
    patch_bytes bad.jfr 68 '\0'
    refuses '68 bytes into the chunk has an impossible size' collapse bad.jfr
    cp async.jfr bad.jfr
    patch_bytes bad.jfr 73 '\177'
    refuses 'metadata is missing or malformed' collapse bad.jfr
}

test_lines_are_those_that_ran_in_files_named_by_package() {
    has "$(prof top --by line "$DATA/jfr/jdk17.jfr.gz")" '13 .* Shop.price .*Shop.java:11'
    has "$(prof collapse --meta "$DATA/jfr/jdk9.jfr")" '"file":"com/shop/Bank.java","line":40'
}

test_two_clocks_stay_apart() {
    local both=$DATA/jfr/async-both.jfr.gz
    equal "$(prof collapse --metric wall "$both" | total)" $((20 + 175))
    equal "$(prof collapse --metric time "$both" | total)" $((14 * 10000000))
}

test_the_wall_clock_alone_is_the_default_and_has_its_own_interval() {
    local alone=$DATA/jfr/async-alone.jfr.gz
    equal "$(prof collapse "$alone" | total)" $((20 + 160))
    equal "$(prof collapse --metric cpu "$alone" | total)" 20
    equal "$(prof collapse --metric time "$alone" | total)" $((180 * 20000000))
}

test_waits_have_their_kinds() {
    local file=$DATA/jfr/jdk17.jfr.gz
    equal "$(prof collapse --metric lock --label wait=lock "$file")" \
        "$(grep 'Shop.serve [0-9]' "$DATA/jfr/jdk17.waits.folded")"
    equal "$(prof collapse --metric waits --label wait=sleep "$file")" \
        "$(grep Thread.sleep "$DATA/jfr/jdk17.waits.folded")"
    file=$DATA/jfr/async-both.jfr.gz
    has "$(prof collapse --metric wall --label wait=idle "$file")" ReferenceQueue.remove
    lacks "$(prof collapse --metric wall --label wait=idle "$file")" Shop.serve
}

test_a_newer_version_is_told() {
    unpack jdk17
    patch_bytes jdk17.jfr 4 '\0\3\0\0'
    warns 'version 3 of JFR' collapse jdk17.jfr
    cmp actual.out "$DATA/jfr/jdk17.cpu.folded"
}
