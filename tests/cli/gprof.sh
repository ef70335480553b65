# shellcheck shell=bash

test_a_flat_profile_says_what_it_lacks() {
    warns 'only a flat profile' collapse "$DATA/gprof/flat.txt"
    lacks "$(prof info -q --to json "$DATA/gprof/flat.txt")" '"paths"'
}

test_damage_is_told() {
    grep -m 1 -B 99 '^\[4\]' "$DATA/gprof/orchard.txt" >short.txt
    warns 'cut short' collapse short.txt
    sed 's/^\[5\].*/[5] plant/; s/ main \[1\]$/ main/' "$DATA/gprof/orchard.txt" >broken.txt
    warns 'lacks its times or its name' collapse broken.txt
    has "$(cat actual.err)" 'skipped the caller "main"'
}

test_a_run_without_samples_points_to_calls() {
    sed 's/0\.[0-9][0-9]  /0.00  /g' "$DATA/gprof/orchard.txt" >quick.txt
    warns 'too short for a sample' collapse quick.txt
}

test_a_live_report_with_its_explanations() {
    need cc gprof
    cc -O0 -g -pg -o orchard "$DATA/gprof/orchard.c" || skip 'needs cc -pg'
    ./orchard
    gprof orchard >report.txt
    prints collapse --strict --metric calls report.txt <"$DATA/gprof/orchard.calls.folded"
}

test_line_by_line_names_give_their_source() {
    sed 's/ dig \[2\]/ dig (orchard.c:9 @ 11c9) [2]/' "$DATA/gprof/orchard.txt" >lines.txt
    prints collapse lines.txt <"$DATA/gprof/orchard.folded"
    has "$(prof collapse --meta lines.txt)" '"file":"orchard.c","line":9'
}

test_functions_that_only_the_flat_profile_has_are_counted() {
    sed '/ name  *$/a\ 10.00      0.00     0.07                             _mcount' "$DATA/gprof/orchard.txt" >more.txt
    warns '_mcount is only in the flat profile' collapse more.txt
    diff -u <(echo '_mcount 70000000' && cat "$DATA/gprof/orchard.folded") actual.out
}

test_a_flat_profile_has_calls() {
    equal "$(prof collapse -q --metric calls "$DATA/gprof/flat.txt" | total)" 13
}

test_time_is_estimated_from_samples() {
    equal "$(prof info --to json "$DATA/gprof/orchard.txt" | jq -c '[.metrics[] | [.role, .sampled]]')" \
        '[["weight",true],["samples",true],["calls",false]]'
}
