# shellcheck shell=bash

test_lines_count_from_one_in_both_forms() {
    has "$(prof collapse --meta "$DATA/cpuprofile/primes.cpuprofile")" \
        ';listPrimes [0-9]+ .*primes.js","line":6\}\]'
    has "$(prof collapse --meta "$DATA/cpuprofile/nested.cpuprofile")" '^main .*app.js","line":2\}'
}

test_deoptimisation_reasons_are_metadata() {
    local out
    out=$(prof collapse --meta --metric samples "$DATA/cpuprofile/nested.cpuprofile")
    has "$out" '^main 1 \{"deoptimized":"TryCatchStatement"'
    lacks "$out" 'no reason'
}

# usage: profile MEMBERS; of a profile whose nodes are a (1) and b (2)
profile() {
    echo "{\"nodes\":[{\"id\":1,\"callFrame\":{\"functionName\":\"a\"}},
        {\"id\":2,\"callFrame\":{\"functionName\":\"b\"}}],$1}" >in.cpuprofile
}

test_samples_are_sorted_by_time() {
    profile '"timeDeltas":[10,-4,9],"samples":[1,2,1]'
    equal "$(prof collapse in.cpuprofile)" $'a 5000\nb 4000'
}

test_samples_without_times_share_the_recording() {
    profile '"samples":[1,2,1],"startTime":10,"endTime":40'
    equal "$(prof collapse in.cpuprofile)" $'a 20000\nb 10000'
}

test_damage_is_told() {
    profile '"samples":[1,7,2],"timeDeltas":[1,1]'
    warns 'never defined' collapse --metric samples in.cpuprofile
    has "$(cat actual.err)" 'have no time'
    equal "$(cat actual.out)" $'[unknown] 1\na 1\nb 1'
    profile '"samples":[1],"timeDeltas":[null]'
    refuses 'offset [0-9]+: .*microseconds' collapse in.cpuprofile
}
