# shellcheck shell=bash

test_each_snapshot_with_a_tree_is_a_metric() {
    refuses 'choose from: snapshot-2, peak, snapshot-8$' collapse --metric x "$DATA/massif/massif.out"
}

test_frames_keep_their_source_and_the_file_its_facts() {
    prof collapse --meta "$DATA/massif/massif.out" >meta
    has "$(head -n 1 meta)" '"unit":"bytes".*"command":"./heap".*"peak snapshot":"5"'
    has "$(grep fill meta)" '"file":"heap.cpp","line":14'
    has "$(prof collapse -q --meta "$DATA/massif/no-peak.out")" '"/opt/demo \(old\)/libz.so.1"'
}

test_a_missing_peak_is_told() {
    warns 'has 900 bytes, but the heap reached 1000' collapse "$DATA/massif/no-peak.out"
    head -n 19 "$DATA/massif/massif.out" >treeless
    refuses 'no snapshot has a tree' collapse treeless
}

test_damage_is_told() {
    head -n 14 "$DATA/massif/no-peak.out" >short
    warns 'ends inside the tree of snapshot 0' collapse short
    equal "$(total <actual.out)" 900
    sed '/Table/d' "$DATA/massif/no-peak.out" >gap
    refuses "gap:17: .* no row of snapshot 0's tree" collapse gap
    sed '5a stray' "$DATA/massif/massif.out" >stray
    warns 'stray:6: skipped "stray"' collapse stray
}

test_the_peak_is_kept_however_many_trees_come_before_it() {
    local i
    {
        head -n 3 "$DATA/massif/massif.out"
        for i in {100..220}; do
            printf '%s\n' "snapshot=$i" heap_tree=detailed 'n1: 8 (heap)' ' n0: 8 0x1: f (f.c:1)'
        done
        tail -n +4 "$DATA/massif/massif.out"
    } >many
    warns 'after the first 100 trees' collapse many
    cmp actual.out "$DATA/massif/peak.folded"
}

test_a_program_that_never_allocates_has_no_samples() {
    head -n 11 "$DATA/massif/massif.out" >idle
    refuses 'no samples' collapse idle
}

test_inlined_namesakes_are_told_apart_by_their_files() {
    printf '%s\n' 'desc: (none)' 'cmd: ./shop' 'time_unit: i' 'snapshot=0' 'heap_tree=peak' 'n3: 78 (heap)' \
        ' n0: 40 0x300: grow (pool.h:4)' \
        ' n1: 30 0x100: grow (pool.h:4)' '  n1: 30 0x100: grow (list.h:9)' '   n0: 30 0x100: main (shop.c:3)' \
        ' n1: 8 0x200: walk (a.h:1)' '  n1: 8 0x200: walk (a.h:1)' '   n1: 8 0x210: walk (b.h:2)' '    n0: 8 0x210: walk (b.h:2)' >inlined
    equal "$(prof top --to json inlined | jq -r '.functions[] | select(.name == "grow") | "\(.file) \(.self) \(.total)"')" \
        $'pool.h 70 70\nlist.h 0 30'
    equal "$(prof top --to json inlined | jq '[.functions[] | select(.name == "walk")] | length')" 1
}
