# shellcheck shell=bash

test_threads_keep_their_names_and_ids() {
    has "$(prof info --to json "$DATA/gdb/gdb.txt")" '"name":"watch \(1\) #2","tid":23349'
    has "$(prof info --to json "$DATA/gdb/lldb.txt")" '"name":"watch \(1\) #2","pid":23351'
    has "$(prof info --to json "$DATA/gdb/eu-stack.txt")" '"pid":23351,"tid":23353'
}

test_frames_keep_their_source_and_inlining() {
    has "$(prof collapse --meta "$DATA/gdb/gdb.txt")" \
        '"line":43,"kind":"native"\},\{"file":"kiln.cpp","line":30,"kind":"inlined"\}'
    has "$(prof collapse --meta "$DATA/gdb/gdb.txt" | grep -c inlined)" '^1$'
    has "$(prof collapse --meta "$DATA/gdb/lldb.txt")" '"file":"kiln.cpp","line":30,"module":"kiln","kind":"inlined"'
    has "$(prof collapse --meta "$DATA/gdb/eu-stack.txt")" '/kiln.cpp","line":26,"module":"/opt/demo/stacks/kiln"'
    has "$(prof collapse --meta "$DATA/gdb/core.txt")" '"file":"loom.cpp","line":40.*"file":"loom.cpp","line":31'
}

test_repeated_sessions_add_up() {
    local name
    for name in gdb lldb eu-stack core; do
        cat "$DATA/gdb/$name.txt" "$DATA/gdb/$name.txt" >twice.txt
        equal "$(prof collapse -q twice.txt | total)" $((2 * $(prof collapse -q "$DATA/gdb/$name.txt" | total)))
    done
}

test_a_shortened_backtrace_is_told() {
    printf '#0  f () at a.c:1\n#1  0x4004f6 in g () at a.c:2\n(More stack frames follow...)\n' >short.txt
    refuses 'lacks its outer frames' collapse --strict short.txt
    grep -v '^#3 ' "$DATA/gdb/eu-stack-plain.txt" >gap.txt
    refuses 'gap.txt:6: frame #3 is missing' collapse --strict gap.txt
}

test_other_numbered_lists_are_refused() {
    printf '#0 /srv/index.php(12): run()\n#1 {main}\n' >php.log
    refuses 'not a profile' collapse php.log
    printf '#0 0x4004f6 in f /src/a.c:1:2\n#1 0x400612 in main /src/a.c:9:2\n' >sanitizer.log
    refuses 'not a profile' collapse sanitizer.log
}

test_a_cut_invents_no_frame() {
    local backtrace='#0  f () at a.c:1\n#1  0x4004f6 in g () at a.c:2\n#2  0x400512 in main () at a.c:3\n'
    printf %b "$backtrace$backtrace" >whole.txt
    head -c -16 whole.txt >short.txt
    warns 'cut short' collapse short.txt
    lacks "$(cat actual.out)" '^ma;'
    head -n -1 whole.txt >short.txt
    warns 'last stack stops at g, which has a caller' collapse short.txt
    head -n 2 whole.txt >short.txt
    warns 'not where its thread starts' collapse short.txt
}

test_a_place_without_a_line_is_a_library() {
    printf '%s\n' '#0  0x00007f01 in poll () at /lib64/libc.so.6' '#1  0x00007f02 in  () at /lib64/libdraw.so' \
        '#2  0x00004003 in main () at app.c:4' >in.txt
    prints collapse in.txt <<<'main;[libdraw.so];poll 1'
    prints collapse --by module in.txt <<<'[unknown];libdraw.so;libc.so.6 1'
}

test_an_indented_backtrace_reads_like_another() {
    printf '%s\n' '#0  0x00007f01 in poll (' '    n=1) at poll.c:9' '#1  0x00004003 in main () at app.c:4' >in.txt
    equal "$(sed 's/^/    /' in.txt | prof collapse --by line)" 'main app.c:4;poll poll.c:9 1'
    printf '%s\n' '    #0 0x4f01 in grow /src/app.c:12' '    #1 0x7f02 in start (/lib/libc.so.6+0x27249)' >>in.txt
    prints collapse in.txt <<<'main;poll 1'
}
