# shellcheck shell=bash
SHELF=$DATA/heaptrack/shelf.txt

test_a_live_recording_equals_heaptrack_print() {
    need g++ heaptrack heaptrack_print
    local metric
    g++ -g -O2 "$DATA/heaptrack/shelf.cpp" -fno-builtin -o shelf
    heaptrack -o recording ./shelf >log 2>&1
    for metric in peak leaked allocations; do
        heaptrack_print -f recording.* --disable-builtin-suppressions -F printed \
            --flamegraph-cost-type "$metric" >log
        equal "$(prof collapse --strict --metric "$metric" recording.* | total)" "$(total <printed)"
    done
}

test_bytes_and_temporary_allocations_are_summed() {
    equal "$(prof collapse --metric alloc "$SHELF" | total)" $((72704 + 30000 + 12000 + 5 * 40 + 20000))
    prints collapse --metric temporary "$SHELF" <<<'main;shop::label 5'
}

test_inlined_functions_have_their_lines() {
    prints collapse --by line --metric leaked "$SHELF" \
        <<<'main shelf.cpp:32;shop::Shelf::fill shelf.cpp:14;reserve shelf.cpp:7 20000'
    has "$(prof collapse --meta --metric leaked "$SHELF")" '"line":7,[^}]*"kind":"inlined"'
}

test_versions() {
    sed -E '1s/3$/2/; s/^s [0-9a-f]+ /s /' "$SHELF" >old.txt
    prints collapse --strict old.txt <"$DATA/heaptrack/peak.folded"
    sed '1s/3$/4/' "$SHELF" >new.txt
    warns "version 4 of heaptrack's format" collapse new.txt
}

test_damage_is_told() {
    head -n -6 "$SHELF" >short.txt
    warns 'cut short' collapse short.txt
    sed 's/^+ 4$/+ 5/' "$SHELF" >bad.txt
    refuses '"\+ 5" is damaged' collapse bad.txt
    sed 's/^+ 1$/- 1/' "$SHELF" >bad.txt
    refuses '"- 1" is damaged' collapse bad.txt
    cat "$SHELF" "$SHELF" >twice.txt
    refuses 'a second recording' collapse twice.txt
    printf 'v 10400 3\nx 7 ./shelf\n' >raw.txt
    refuses 'heaptrack_interpret' collapse raw.txt
}
