# shellcheck shell=bash

# usage: printed LABEL; the numbers on that line of Valgrind's summary
printed() {
    sed -n "s/^==[0-9]*== $1: *//p" summary | tr -cd '0-9 ' | xargs
}

# usage: totals FILE METRIC...
totals() {
    local metric
    for metric in "${@:2}"; do prof collapse --strict --metric "$metric" "$1" | total; done | xargs
}

test_live_recordings_equal_valgrinds_summary() {
    need g++ valgrind
    g++ -g "$DATA/heaptrack/shelf.cpp" -o shelf
    valgrind --tool=dhat --dhat-out-file=heap.json ./shelf 2>summary
    equal "$(totals heap.json alloc allocations)" "$(printed Total)"
    equal "$(totals heap.json peak peak-blocks)" "$(printed 'At t-gmax')"
    equal "$(totals heap.json leaked leaked-blocks)" "$(printed 'At t-end')"
    equal "$(totals heap.json written)" "$(printed Writes)"
    valgrind --tool=dhat --mode=copy --dhat-out-file=copy.json ./shelf 2>summary
    equal "$(totals copy.json copied copies)" "$(printed Total)"
}

test_lines_and_lifetimes_are_kept() {
    has "$(prof collapse --by line --metric leaked "$DATA/dhat/shelf.json")" '^main shelf.cpp:32;'
    has "$(prof collapse --meta "$DATA/dhat/shelf.json")" '"most bytes":30000,"mean lifetime":[0-9]+'
    has "$(prof collapse --by line "$DATA/dhat/rust-ad-hoc.json")" '::drop warp.rs:41 70'
    has "$(prof info --to json "$DATA/dhat/rust-ad-hoc.json")" '"name":"units","unit":"count"'
}

test_damage_is_told() {
    sed 's/"dhatFileVersion":2/"dhatFileVersion":3/' "$DATA/dhat/shelf.json" >new.json
    warns "version 3 of DHAT's format" collapse new.json
    echo '{"dhatFileVersion": 2, "pps": [{"tb": 1, "fs": [1]}], "ftbl": ["[root]"]}' >bad.json
    refuses 'point 1 has a frame that "ftbl" lacks' collapse bad.json
    echo '{"dhatFileVersion": 2, "pps": [{"tb": -1, "fs": []}]}' >bad.json
    refuses '"tb" is no count' collapse bad.json
}

test_inlined_namesakes_are_told_apart_by_their_files() {
    echo '{"dhatFileVersion": 2, "pps": [{"tb": 40, "fs": [1]}, {"tb": 30, "fs": [2, 3, 4]}], "ftbl": ["[root]",
        "0x300: grow (pool.h:4)", "0x100: grow (pool.h:4)", "0x100: grow (list.h:9)", "0x100: main (shop.c:3)"]}' >inlined
    equal "$(prof top --to json inlined | jq -r '.functions[] | select(.name == "grow") | "\(.file) \(.self) \(.total)"')" \
        $'pool.h 70 70\nlist.h 0 30'
}
