# shellcheck shell=bash
REPORT=$DATA/wcp/report.txt

test_lines_tell_stacks_apart() {
    equal "$(prof collapse --by line "$REPORT" | sed 's/;.* / /')" $'main napper.c:16 3\nmain napper.c:18 3'
}

test_source_and_unknown_frames() {
    printf '%s\n' 'Full stacks with at least one sample:' '' '100.000% ========== (4 samples)' \
        '         1: spin   (at a.c:10)' '            10:|   for (;;) f(at x);' \
        '         2: ??   (at :-1)' '         3: _start   (at :-1)' >report.txt
    prints collapse --strict report.txt <<<'_start;[unknown];spin 4'
}

test_a_cut_is_told() {
    head -n -8 "$REPORT" >short.txt
    warns 'hold 3 of the 6 samples' collapse short.txt
    head -n -3 "$REPORT" >short.txt
    warns 'last stack stops at nap' collapse short.txt
    head -n 40 "$REPORT" >short.txt
    refuses 'ends before its "Full stacks"' collapse short.txt
}
