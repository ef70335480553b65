# shellcheck shell=bash

test_kinds_and_other_members_are_kept() {
    prof collapse --meta "$DATA/d3-flame-graph/totals.json" >meta
    has "$(grep 'sys_read' meta)" '"kind":"kernel"'
    has "$(grep '^main;parse ' meta)" '"delta":-2'
}

test_a_unit_may_be_given() {
    prints collapse --unit ms "$DATA/d3-flame-graph/short.json" \
        <<<$'main 250000\nmain;parse 1250000\nmain;render 1000000'
}

test_values_only_at_the_leaves() {
    echo '{"name":"a","children":[{"name":"b","children":[{"name":"c","value":3}]}]}' >tree
    prints collapse --strict tree <<<'a;b;c 3'
}

test_own_values_are_told() {
    echo '{"name":"root","value":0,"children":[{"name":"a","value":1,"children":[{"name":"b","value":5}]}]}' >tree
    warns "taken as the node's own" collapse tree
    equal "$(cat actual.out)" $'a 1\na;b 5'
    echo '{"name":"a","value":99,"children":[{"name":"b","value":100}]}' >tree
    warns 'a node weighs less than its children' collapse tree
    equal "$(cat actual.out)" 'a;b 100'
}

test_other_trees_are_refused() {
    echo '{"type":"root","children":[{"type":"text","value":"Hello"}]}' >tree
    refuses 'a number as its "value"' collapse tree
}
