# shellcheck shell=bash

# usage: rows FILE; each function that took time, with its own nanoseconds and its calls
rows() {
    prof top --to json --limit 0 "$1" |
        sed -En 's/^\{"name":"(.*)","self":([1-9][0-9]*),.*"calls":([0-9]+).*/\1 \2 \3/p' |
        sed 's/\\"/"/g' | LC_ALL=C sort
}

test_own_times_and_calls_are_those_of_pstats() {
    rows "$DATA/pstats/cprofile.prof" | diff -u "$DATA/pstats/cprofile.rows" -
    rows "$DATA/pstats/profile.prof" | diff -u "$DATA/pstats/profile.rows" -
}

test_namesakes_stay_apart() {
    prof top --to json "$DATA/pstats/cprofile.prof" >report 2>messages
    equal "$(cat messages)" ''
    has "$(cat report)" '"name":"run".*"file":"shop.py","line":14'
    has "$(cat report)" '"name":"run".*"file":"shop.py","line":19'
}

test_recursion_is_told_and_makes_no_roots() {
    warns 'calls itself through other functions' collapse "$DATA/pstats/imports.prof.gz"
    equal "$(sed -E 's/;.*| [0-9]+$//' actual.out | LC_ALL=C sort -u)" \
        $'<built-in method builtins.exec>\n<method \'disable\' of \'_lsprof.Profiler\' objects>'
}

# pstats gives the script 12.4 ms with its callees, which is all of the time.
test_the_script_is_not_mixed_with_the_modules_that_exec_runs_too() {
    prof collapse -q --by file "$DATA/pstats/imports.prof.gz" >out
    equal "$(grep -c '^[^;]*;<string>;.*;<string>[; ]' out || :)" 0
    equal "$(grep '^[^;]*;<string>[; ]' out | total | cut -c1-3)" 124
}

test_python_2_and_a_samplers_calls() {
    local half='g\0\0\0\0\0\0\340\77' none='i\377\377\377\377'
    # shellcheck disable=SC2059
    printf "{(\3\0\0\0t\1\0\0\0fi\1\0\0\0R\0\0\0\0(\5\0\0\0$none$none$half$half{00" >old
    prints collapse old <<<'f 500000000'
    refuses 'choose from: time$' collapse --metric calls old
}

test_damage_is_told() {
    head -c 300 "$DATA/pstats/tree.prof" >short
    refuses 'cut short' collapse short
    cat "$DATA/pstats/tree.prof" "$DATA/pstats/tree.prof" >twice
    warns 'skipped [0-9]+ bytes after the profile' collapse twice
    printf '\373)\3z\1fi\1\0\0\0z\1gr\0\0\0\0000' >circle
    refuses 'offset 14 holds no value' collapse circle
    printf '\373)\3z\1fi\1\0\0\0\343' >code
    refuses 'holds compiled code' collapse code
    printf '\373)\3z\1fi\1\0\0\0z\1gN0' >empty-row
    refuses 'entry 1 is no function' collapse empty-row
}

test_estimated_paths_are_the_same_in_every_output() {
    local file
    for file in "$DATA"/pstats/{profile.prof,imports.prof.gz} "$DATA/callgrind/orchard.callgrind"; do
        prof convert -q "$file" -o converted.json
        prints collapse converted.json < <(prof collapse -q "$file")
        prints collapse --metric calls converted.json < <(prof collapse -q --metric calls "$file")
    done
}
