# shellcheck shell=bash

# "NAME COST" for each function that ends a folded stack on standard input.
self_costs() {
    awk '{ cost = $NF; sub(/ [^ ]*$/, ""); sub(/.*;/, ""); self[$0] += cost }
         END { for (name in self) printf "%s %.0f\n", name, self[name] }' | sort
}

# The same from callgrind_annotate's table of one event, for a program in C.
annotated_self_costs() {
    sed -n 's/^ *\([0-9][0-9,]*\) ([ 0-9.]*%)  [^:]*:\(.*\)/\2 \1/p' |
        sed "s/ \[.*\] / /; s/'[0-9]* / /; s/@@*GLIBC[^ ]*//; s/,//g" | self_costs
}

# usage: equals_callgrind_annotate FILE EVENT
equals_callgrind_annotate() {
    callgrind_annotate --auto=no --threshold=100 --show="$2" --sort="$2" "$1" >annotated.txt
    prof collapse --strict --metric "$2" "$1" >live.folded
    diff -u <(annotated_self_costs <annotated.txt) <(self_costs <live.folded)
}

test_a_live_recording_equals_callgrind_annotate() {
    need cc valgrind callgrind_annotate
    cc -O0 -g -o orchard "$DATA/gprof/orchard.c"
    valgrind -q --tool=callgrind --callgrind-out-file=plain.out ./orchard
    equals_callgrind_annotate plain.out Ir
    equal "$(total <live.folded)" "$(awk '/PROGRAM TOTALS/ { gsub(/,/, ""); print $1 }' annotated.txt)"
    # With a cache simulation, the summary that callgrind_annotate prints exceeds the sum of the costs.
    valgrind -q --tool=callgrind --cache-sim=yes --dump-instr=yes --collect-jumps=yes \
        --callgrind-out-file=detailed.out ./orchard
    equals_callgrind_annotate detailed.out Ir
    equals_callgrind_annotate detailed.out Dw
}

test_self_costs_are_exact_through_cycles() {
    prof collapse --strict "$DATA/callgrind/orchard.callgrind" >orchard.folded
    equal "$(total <orchard.folded)" 17375
    equal "$(self_costs <orchard.folded | grep -E '^(graft|prune) ')" $'graft 41\nprune 2842'
    has "$(cat orchard.folded)" ';main;graft;prune;graft;prune;graft;dig '
}

test_a_dense_graph_does_not_explode() {
    awk 'BEGIN { print "events: Ir"
        for (f = 0; f < 100; f++) {
            print "fn=f" f "\n1 " 1000000 + f
            for (g = 0; g < 100; g++) print "cfn=f" g "\ncalls=1 1\n1 " 100000 + f * g
        } }' >dense.out
    prof collapse dense.out >dense.folded
    diff -u <(seq 0 99 | awk '{ print "f" $1, 1000000 + $1 }' | sort) <(self_costs <dense.folded)
    [ "$(wc -l <dense.folded)" -lt 50000 ]
}

test_small_flows_are_spread_over_their_callers() {
    awk 'BEGIN { print "events: Ir\nfn=big\n1 1000000000"
        print "fn=a\ncfn=hub\ncalls=1 1\n1 1000\nfn=b\ncfn=hub\ncalls=1 1\n1 3000\nfn=hub"
        for (f = 0; f < 400; f++) print "cfn=f" f "\ncalls=1 1\n1 10"
        for (f = 0; f < 400; f++) print "fn=f" f "\n1 10" }' >hub.out
    has "$(prof collapse hub.out | grep '^a;' | total)" '^(9[5-9]|10[0-5])0$'
}

test_cost_that_no_caller_explains_starts_a_stack() {
    printf 'events: Ir\nfn=main\ncfn=tick\ncalls=1 1\n1 30\nfn=tick\n1 100\n' >partial.out
    prints collapse partial.out <<<$'main;tick 30\ntick 70'
}

test_the_estimate_is_owned_up_to() {
    has "$(prof info --to json "$DATA/callgrind/pantry.xdebug")" '"paths":"estimated from the call graph'
    lacks "$(prof info --to json "$DATA/callgrind/flat.cachegrind")" '"paths"|"calls"'
}

test_calls_threads_and_sources_are_kept() {
    local input=$DATA/callgrind/threads.callgrind
    equal "$(prof collapse --metric calls "$input" | self_costs)" $'read 4\nspin<int> 4'
    has "$(prof info --to json "$input")" '"pid":4100,"tid":2,"total":50.*"command":"./loom 4"'
    has "$(prof collapse --meta "$input")" '"file":"loom.cpp","line":20,"module":"/opt/demo/loom"'
}

test_xdebug_2_counts_microseconds() {
    sed 's/^events:.*/events: Time Memory/' "$DATA/callgrind/pantry.xdebug" >old.xdebug
    has "$(prof info --to json old.xdebug)" '"Time","unit":"nanoseconds","total":35514000.*"Memory","unit":"bytes"'
}

test_damage_is_told() {
    head -n 40 "$DATA/callgrind/pantry.xdebug" >short.xdebug
    warns 'cut short' collapse short.xdebug
    printf 'events: Ir\nfn=(7)\n1 5\nwhat is this\ntotals: 6\n' >odd.out
    warns 'name \(7\) is never defined' collapse odd.out
    has "$(cat actual.err)" 'odd.out:4: skipped a line'
    has "$(cat actual.err)" 'add up to 5, but totals: says 6'
}

test_bad_input_is_refused() {
    local pattern body
    while IFS='|' read -r pattern body; do
        printf '# callgrind format\nevents: Ir\n%b\n' "$body" >bad.out
        refuses "$pattern" collapse --meta bad.out
    done <<EOF
bad.out:3: a cost line needs|1 5
more costs than events|fn=f\n1 5 6
no cost that fits|fn=f\n1 five
overflows 64 bits|fn=f\n1 9223372036854775807\n2 1
overflows 64 bits|events: Time_(10ns)\nfn=f\n1 9223372036854775807
needs fn= and cfn=|fn=f\ncalls=1 1
needs a count|fn=f\ncfn=g\ncalls=many
may name only|positions: a b c d
limit of 64|events: $(seq -s ' ' -f 'e%g' 65)
EOF
}
