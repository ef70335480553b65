# shellcheck shell=bash

test_a_diff_has_both_sides() {
    prints collapse "$DATA/flamebearer/double.json" <<<$'added;grow 300\nmain 100\nmain;parse 500'
    has "$(prof svg "$DATA/flamebearer/double.json")" 'parse \(400 B → 500 B'
}

test_samples_are_counted_unless_they_are_nanoseconds() {
    equal "$(prof collapse --metric samples "$DATA/flamebearer/single.json" | total)" 12
    sed 's/"sampleRate": 100/&0000000/' "$DATA/flamebearer/single.json" >graph
    equal "$(prof collapse graph | total)" 12
    refuses 'choose from: time$' collapse --metric samples graph
}

test_the_query_api_and_early_versions() {
    echo '{"flamegraph":{"names":["total","f"],"levels":[{"values":["0","5","0","0"]},{"values":["0","5","5","1"]}]}}' >graph
    prints collapse graph <<<'f 5'
    echo '{"names":["total","f"],"levels":[[0,5,0,0],[0,5,5,1]],"numTicks":5,"sampleRate":10}' >graph
    prints collapse graph <<<'f 500000000'
}

test_damage_is_told() {
    sed 's/\[3, 4, 4, 5\]/[0, 4, 4, 5]/' "$DATA/flamebearer/single.json" >graph
    refuses 'a bar stands on no bar' collapse graph
    sed 's/\[3, 4, 4, 5\]/[3, 4, 4, 6]/' "$DATA/flamebearer/single.json" >graph
    refuses 'one of the "names"' collapse graph
    sed 's/"version": 1/"version": 2/' "$DATA/flamebearer/single.json" >graph
    warns 'version 2 of flamebearer' collapse graph
}

test_weights_without_a_unit_are_no_samples() {
    local weight
    for weight in 30000000 33000000; do
        printf '{"flamegraph":{"names":["total","f"],"levels":[[0,%d,0,0],[0,%d,%d,1]]}}' \
            "$weight" "$weight" "$weight" >"$weight.json"
    done
    refuses 'choose from: weight$' collapse --metric samples 30000000.json
    with_unit weight count 'f 30000000' >old
    with_unit weight count 'f 33000000' >new
    equal "$(prof diff -q --fail-over 20 --to json 30000000.json 33000000.json | jq -c '[.. | .detectable? // empty]')" \
        "$(prof diff -q --fail-over 20 --to json old new | jq -c '[.. | .detectable? // empty]')"
}
