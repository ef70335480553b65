# shellcheck shell=bash
# shellcheck disable=SC2016 # DTrace's frames hold backticks

test_frames_keep_their_module_and_kind() {
    local out
    out=$(prof collapse --meta "$DATA/dtrace/kernel-and-user.txt")
    has "$out" '"module":"zfs","kind":"kernel"'
    has "$out" '"module":"libc.so.1","kind":"native"'
}

test_other_keys_become_metadata() {
    has "$(prof collapse --meta "$DATA/dtrace/keys-last.txt")" '"key1":"Web Content","key2":"4101"'
}

test_unit_makes_counts_a_time() {
    has "$(prof info --to json --unit us "$DATA/dtrace/keys-last.txt")" \
        '"name":"time","unit":"nanoseconds","total":250000'
}

test_losses_are_told() {
    printf '\tunix`idle\n\t3\n\n\tunix`swtch\n' >short.txt
    warns 'last stack, which has no count' collapse short.txt
    equal "$(cat actual.out)" 'idle 3'
    printf 'dtrace: 12 aggregation drops on CPU 1\n\tunix`idle\n\t3\n' >drops.txt
    refuses 'DTrace lost data' collapse --strict drops.txt
}

test_a_count_that_overflows_is_refused() {
    printf '\tunix`idle\n\t99999999999999999999\n' >big.txt
    refuses 'big.txt:2: .* fits 64 bits' collapse big.txt
}

test_prose_with_backticks_is_refused() {
    printf 'Steps:\n\n    run `make` first\n    2\n' >notes.txt
    refuses 'not a profile' collapse notes.txt
}

test_a_last_sample_without_its_blank_line_is_cut() {
    head -n -2 "$DATA/dtrace/probes.txt" >short.txt
    warns 'no blank line after it' collapse short.txt
    equal "$(total <actual.out)" 2
}

test_frames_may_start_with_a_digit() {
    {
        echo 'node 700 5000: profile-1ms:'
        printf '              %s\n' '0x3f10a0 LazyCompile:*sum cart.js:3' '3d.js:draw' '0x4021f0 node`Invoke+0x2' 'node`main+0x8'
        echo
    } >named.txt
    prints collapse --strict named.txt <<<'node;main;Invoke;3d.js:draw;LazyCompile:*sum cart.js:3 1'
    has "$(prof collapse --meta named.txt)" '"module":"node"'
    printf '%17s\n%14s0x3f10a0 sum\n%14snode`main+0x8\n%17s%17s\n' 4101 '' '' 12 5 >keyed.txt
    prints collapse --strict --from dtrace --label key1=4101 --label key2=12 keyed.txt <<<'main;sum 5'
}

test_the_remarks_of_a_helper_are_frames() {
    {
        printf '              %s\n' 'python`eval+0x1c' '  [ my shop.py:3 (pay) ]' 'python`eval+0x2c' '  [ a `b` c ]'
        printf '  %-40s%17s\n' python 7
    } >helper.txt
    prints collapse --strict --by line helper.txt <<<'a `b` c;eval;pay my shop.py:3;eval 7'
    has "$(prof collapse --meta helper.txt)" '"kind":"interpreted"'
}
