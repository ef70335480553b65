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
