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
    head -n -3 "$DATA/callgrind/orchard.callgrind" | head -c -2 >short.out
    warns 'last line' collapse short.out
    printf 'events: Ir\nfn=f\n1 50' >by-hand.out
    prints collapse --strict by-hand.out <<<'f 50'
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

# "LINE SELF TOTAL" for orchard.c, from callgrind_annotate's listing, where "=>" marks a call.
annotated_lines() {
    awk '/^-- Auto-annotated source/ { listing = /orchard.c/; line = 0; next }
         line && /^---/ { listing = 0 }
         !listing || !/^ *([0-9][0-9,]*|\.) / { next }
         { cost = $1; gsub(/[,.]/, "", cost) }
         !/ => / { self[++line] = cost + 0 }
         { all[line] += cost }
         END { for (line in all) if (all[line]) print line, self[line], all[line] }' | sort -n
}

# The same from folded stacks by line. Like callgrind_annotate, it counts each level of a recursion.
folded_lines() {
    awk '{ cost = $NF; sub(/ [^ ]*$/, ""); depth = split($0, frames, ";")
           for (i = 1; i <= depth; i++)
               if (sub(/.* orchard\.c:/, "", frames[i])) { all[frames[i]] += cost; self[frames[i]] += i == depth ? cost : 0 } }
         END { for (line in all) print line, self[line], all[line] }' | sort -n
}

test_lines_equal_callgrind_annotate() {
    need cc valgrind callgrind_annotate
    cp "$DATA/gprof/orchard.c" .
    cc -O0 -g -o orchard orchard.c
    # callgrind_annotate lists the calls of only one of a function's recursion levels.
    valgrind -q --tool=callgrind --separate-recs=1 --callgrind-out-file=plain.out ./orchard
    callgrind_annotate --auto=yes --context=1000 --threshold=100 plain.out | annotated_lines >expected
    prof collapse --by line plain.out | folded_lines >actual
    [ "$(wc -l <expected)" -gt 20 ]
    diff -u <(cut -d ' ' -f 1,2 expected) <(cut -d ' ' -f 1,2 actual)
    # A line's total holds the estimated paths below it.
    equal "$(join --nocheck-order expected actual | awk '($3 - $5) ^ 2 > ($3 / 50 + 150) ^ 2')" ''
}

test_each_call_site_gets_its_cost() {
    printf '%s\n' 'events: Ir' 'fl=a.c' 'fn=main' '3 5' 'cfn=f' 'calls=1 10' '4 60000' 'fi=a.h' '20 7' \
        'cfi=a.c' 'cfn=f' 'calls=1 10' '+1 40000' 'fn=f' '10 50000' '11 50000' >sites.out
    prof collapse --by line sites.out >lines
    equal "$(grep -v ';' lines)" $'main a.c:3 5\nmain a.h:20 7'
    equal "$(grep '^main a.h:21;' lines | total) $(grep ';f a.c:11 ' lines | total)" '40000 50000'
    has "$(grep '^main a.c:4;f a.c:10 ' lines | total)" '^(29|30)[0-9]{3}$'
}

test_cachegrind_names_the_file_of_the_lines() {
    printf '%s\n' 'desc: I1 cache: 32768 B' 'events: Ir' 'fl=a.c' 'fn=main' '3 5' 'fl=a.h' 'fn=main' '9 7' >flat.out
    warns 'cut short' collapse --by line flat.out
    equal "$(cat actual.out)" $'main a.c:3 5\nmain a.h:9 7'
    equal "$(prof top -q --to json flat.out | jq '.functions | length')" 1
}

test_a_dump_without_costs_has_no_samples() {
    printf '%s\n' 'version: 1' 'pid: 4100' 'part: 3' 'events: Ir' 'summary: 0' 'totals: 0' >idle.out
    refuses 'no samples' collapse idle.out
}

test_a_newer_version_is_told() {
    printf '%s\n' 'version: 2' 'events: Ir' 'fn=f' '1 5' >new.out
    warns "version 2 of Callgrind's format" collapse new.out
}

# usage: named_by HEADER NAME...; the stacks of a file in which each of those functions costs 1
named_by() {
    { printf '%s\nevents: Ir\n' "$1" && printf 'fn=%s\n1 1\n' "${@:2}" && echo "totals: $(($# - 1))"; } | prof collapse
}

test_apostrophes_belong_to_the_names_of_other_tools() {
    local names=("<method 'get' of 'dict' objects>" "<method 'get' of 'Queue' objects>" "fold'" "go'2")
    equal "$(named_by 'creator: yappi' "${names[@]}")" "$(printf '%s 1\n' "${names[@]}" | sort)"
    equal "$(named_by '' "${names[@]}")" "$(printf '%s 1\n' "${names[@]::3}" go | sort)"
}

test_valgrinds_contexts_are_told_from_apostrophes_in_a_name() {
    local name
    for name in f "<Row<'a, 'b> as From<&'a str>>::from" "apply<(u8, &'a u8)>" "split::<'+'>" \
        "main::'lambda'(int)::operator()" "run<main::'lambda0'()>"; do
        equal "$(named_by 'creator: callgrind-3.19.0' "$name" "$name'2" "$name'2'g'main" "$name'g<'a>")" "$name 4"
    done
    equal "$(named_by 'creator: callgrind-3.19.0' "Row::at() &'2" "Row::at() const &&'main")" 'Row::at 2'
}

test_fi_right_before_a_function_names_its_file() {
    printf '%s\n' 'events: Ticks' 'fi=shop.py' 'fn=main' '1 4' 'cfn=load' 'cfi=cart.py' 'calls=1 5' '1 60' \
        'fi=cart.py' 'fn=load' '5 60' 'fi=tax.py' 'fn=load' '8 7' >lsprof.out
    prints collapse --strict --by file lsprof.out <<<$'shop.py 4\nshop.py;cart.py 60\ntax.py 7'
    printf '%s\n' 'events: Ir' 'fl=a.c' 'fn=f' 'fi=a.h' '1 4' 'cfi=a.c' 'cfn=g' 'calls=1 5' '1 6' 'fn=g' '5 6' >inlined.out
    prints collapse --strict --by line inlined.out <<<$'f a.h:1 4\nf a.h:1;g a.c:5 6'
}

test_a_call_without_a_file_finds_the_only_function_of_its_name() {
    printf '%s\n' 'events: Ir' 'fl=cart.c' 'fn=load' '5 60' 'fl=tax.c' 'fn=rate' '8 2' 'cfn=load' 'calls=1 5' '9 20' \
        'fl=shop.c' 'fn=main' '1 4' 'cfn=load' 'calls=2 5' '2 40' 'cfn=rate' 'calls=1 8' '3 22' >calls.out
    prints collapse --strict calls.out <<<$'main 4\nmain;load 40\nmain;rate 2\nmain;rate;load 20'
    has "$(prof collapse --by line calls.out)" '^main shop.c:3;rate tax.c:9;load cart.c:5 20$'
    sed 's/^cfn=rate/cfl=other.c\n&/' calls.out >elsewhere.out
    has "$(prof collapse elsewhere.out)" '^rate;load 20$'
    printf '%s\n' 'fl=other.c' 'fn=rate' '1 7' >>calls.out
    warns 'several files define their callee, such as "rate"' collapse calls.out
    equal "$(total <actual.out)" 73
}

test_xdebug_2_0_is_known_by_its_version() {
    printf '%s\n' 'version: 0.9.6' 'events: Time' 'fl=cart.php' 'fn=load' '3 60' \
        'fl=shop.php' 'fn={main}' 'summary: 64' '0 4' 'cfn=load' 'calls=1 0 0' '3 60' >early.out
    prints collapse --strict early.out <<<$'{main} 4000\n{main};load 60000'
    has "$(prof info --to json early.out)" '"Time","unit":"nanoseconds"'
    lacks "$(prof collapse --by line early.out)" 'cart.php:3'
    has "$(prof collapse --by line early.out)" '^\{main\} shop.php:3;load'
    head -n 5 early.out >short.out
    warns 'cut short' collapse short.out
}

test_each_event_has_its_own_roots() {
    printf '%s\n' 'events: A B' 'fn=main' 'cfn=tick' 'calls=1 1' '1 30 80' 'fn=tick' '1 100 80' >two.out
    prints collapse two.out <<<$'main;tick 30\ntick 70'
    prints collapse --metric B two.out <<<'main;tick 80'
    sed 's/A B/B A/; s/^1 \(.*\) 80/1 80 \1/' two.out >swapped.out
    prints collapse --metric A swapped.out <<<$'main;tick 30\ntick 70'
    prof convert --to pprof swapped.out -o all.pb.gz
    prints collapse --metric A all.pb.gz <<<$'main;tick 30\ntick 70'
}

test_events_that_do_not_add_up_follow_one_that_does() {
    printf '%s\n' 'events: hits microseconds' 'fn=main' '1 1 4' 'cfn=load' 'calls=2 5' '1 2 600' 'fn=load' '5 500 600' >hits.out
    prints collapse --metric microseconds hits.out <<<$'main 4\nmain;load 600'
    prints collapse hits.out <<<$'main 1\nmain;load 500'
    prints collapse --metric calls hits.out <<<'main;load 2'
    # load frees what read allocated.
    printf '%s\n' 'events: Time Memory_(bytes)' 'fn=main' 'cfn=load' 'calls=1 5' '1 9 0' \
        'fn=load' '5 2 0' 'cfn=read' 'calls=1 8' '6 7 4096' 'fn=read' '8 7 4096' >freed.out
    prints collapse --metric 'Memory_(bytes)' freed.out <<<'main;load;read 4096'
}
