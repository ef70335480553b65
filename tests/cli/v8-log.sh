# shellcheck shell=bash

test_a_raw_log_names_the_command_that_adds_symbols() {
    warns 'node --prof-process --preprocess' collapse "$DATA/v8-log/moves.log"
}

test_raw_and_preprocessed_logs_agree_on_time() {
    prof collapse -q "$DATA/v8-log/fib.log.gz" | prints collapse "$DATA/v8-log/fib.json.gz"
}

test_frames_have_sources_and_kinds() {
    stacks=$(prof collapse -q --meta "$DATA/v8-log/moves.log")
    has "$stacks" '"file":"/srv/my shop/a.js","line":1,"col":5,"kind":"interpreted"'
    has "$stacks" '"file":"C:\\\\shop\\\\b.js","line":2,"col":5,"kind":"jit"'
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

test_a_name_may_hold_a_space_and_a_slash() {
    printf '%s\n' v8-version,11,3,244,8,-node.16,0 \
        'code-creation,JS,10,1,0x100,16,GET /cart /srv/my shop/a.js:2:13,0x9,~' \
        'code-creation,JS,10,1,0x200,16,a / b node:http:7:1,0x9,~' tick,0x101,5,0,0x0,0,0x201 >in.log
    has "$(prof collapse -q --meta in.log)" '^a / b;GET /cart .*"node:http".*"file":"/srv/my shop/a.js"'
}
