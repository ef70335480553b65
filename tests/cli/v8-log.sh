# shellcheck shell=bash

test_a_raw_log_names_the_command_that_adds_symbols() {
    warns 'node --prof-process --preprocess' collapse "$DATA/v8-log/moves.log"
}

test_raw_and_preprocessed_logs_agree_on_time() {
    prof collapse -q "$DATA/v8-log/fib.log.gz" | prints collapse "$DATA/v8-log/fib.json.gz"
}

test_frames_have_sources_and_kinds() {
    stacks=$(prof collapse -q --meta "$DATA/v8-log/moves.log")
    has "$stacks" '"file":"/srv/my shop/a.js","line":1,"kind":"interpreted"'
    has "$stacks" '"file":"C:\\\\shop\\\\b.js","line":2,"kind":"jit"'
    has "$stacks" '"module":"/usr/bin/node","kind":"native"'
}

test_deoptimizations_and_collections_are_notes() {
    has "$(prof collapse --meta "$DATA/v8-log/fib.json.gz")" '"deoptimized":"not a Smi"'
    has "$(prof collapse --meta "$DATA/v8-log/native.json")" 'libc.*"state":"GC","deoptimized":"wrong map"'
}

test_bad_lines_are_counted() {
    { cat "$DATA/v8-log/moves.log"; printf '%s\n' tick,0x1,soon code-move,0x1 code-creation,JS; } >bad.log
    warns 'bad.log:18: skipped a malformed tick line .3 times' collapse bad.log
    cmp actual.out "$DATA/v8-log/moves.folded"
}

test_json_that_is_cut_short_keeps_its_whole_ticks() {
    printf '{"code": [{"name": "f", "type": "CPP"}], "ticks": [{"tm": 1, "s": [0, 0]}, {"tm": 2, "s": [0' >cut.json
    warns 'cut short' collapse --metric samples cut.json
    equal "$(cat actual.out)" 'f 1'
    head -c 200 "$DATA/v8-log/native.json" >cut.json
    refuses 'cut short' collapse cut.json
}
