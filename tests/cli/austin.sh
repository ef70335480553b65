# shellcheck shell=bash

test_plain_text_is_folded_stacks_unless_asked() {
    has "$(prof info --to json "$DATA/austin/wall.txt")" '^\{"format":"folded"'
    prints collapse --from austin "$DATA/austin/wall.txt" <"$DATA/austin/wall-txt-wall.folded"
}

test_lines_and_threads_are_kept() {
    local name
    for name in full.txt wall.mojo; do
        has "$(prof collapse --by line "$DATA/austin/$name")" 'main shop.py:35;Cart.run shop.py:15;spin'
        equal "$(prof collapse --group-by thread "$DATA/austin/$name" | cut -d';' -f1 | sort -u | wc -l)" 2
    done
}

test_colons_own_lines_and_memory() {
    printf '%s\n' '# austin: 3.3.0' '# mode: memory' 'P1;T1f;C:\a.py:f;L3;:INVALID: 64' \
        'P1;T1f;a.py:f:3;/lib/x.so:ns::g:0;kernel:sys_brk:0 -32' '# duration: 9' >text
    prints collapse --from austin --by line --metric alloc text <<<'f a.py:3;(invalid stack) 64'
    prints collapse --from austin --metric freed text <<<'f;ns::g;sys_brk 32'
}

test_version_1_keeps_each_processs_keys_apart() {
    local frame='\3\7\2\3\4\5\7'
    # shellcheck disable=SC2059
    printf "MOJ\1\2\1a\0\13\2a.py\0\13\3f\0$frame\11\1\2\2b\0\13\2b.py\0\13\3g\0$frame\11\2\2\1a\0\5\7\11\4" >mojo
    warns 'duration .* is missing' collapse mojo
    equal "$(cat actual.out)" $'f 5000\ng 2000'
}

test_frames_may_be_defined_before_the_first_sample() {
    printf 'MOJ\1\13\2a.py\0\13\3f\0\3\7\2\3\4\2\1a\0\5\7\11\1\1duration\0009\0' >mojo
    prints collapse --strict mojo <<<'f 1000'
}

test_version_4_repeats_stacks_and_has_tasks() {
    {
        printf 'MOJ\4\2\1\0Main\0\13\2a.py\0\13\3f\0\13\4x.so\0\13\5c\0'
        printf '\3\7\2\3\1\1\1\1\3\10\4\5\0\0\0\0\5\7\5\10\11\1'
        printf '\16\1\0\5\7\11\77\17\1\2'
        printf '\2\1\0Main\0\15\11\2\2\1\0Main\0\5\10\15\11\4\1duration\0009\0'
    } >mojo
    warns 'suspended tasks are left out' collapse --thread Main mojo
    equal "$(cat actual.out)" $'f 2000\nf;c 5000'
}

test_damage_is_told() {
    head -c 2000 "$DATA/austin/wall.mojo" >short
    warns 'cut short' collapse short
    printf 'MOJ\3\177' >mojo
    refuses 'no event of type 127' collapse mojo
    printf 'MOJ\7\2\1\0a\0\5\7\11\1' >mojo
    warns 'version 7 of MOJO' collapse mojo
    has "$(cat actual.err)" 'a frame that the file does not define'
    cat "$DATA/austin/full.txt" "$DATA/austin/wall.txt" >mixed
    refuses 'another mode' collapse mixed
}
