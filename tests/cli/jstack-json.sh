# shellcheck shell=bash

quay=$DATA/jstack-json/quay.json

test_threads_have_their_locks_and_waits() {
    local meta
    meta=$(prof collapse --meta --metric wall "$quay")
    has "$meta" 'Quay.lift 1 \{"state":"BLOCKED","waits_for":"java.lang.Object","wait":"lock"'
    has "$meta" 'Net.accept 1 \{"state":"RUNNABLE","holds":"java.lang.Object","wait":"idle"'
    has "$(prof info --to json "$quay")" '"name":"loader","pid":[0-9]+,"tid":23'
    meta=$(prof collapse --meta --metric wall "$DATA/jstack-json/actuator.json")
    has "$meta" '"waits_for":"shop.Cart","wait":"lock".*"file":"shop/Cart.kt","line":40'
    has "$meta" '"holds":"shop.Cart"'
}

test_dumps_may_follow_each_other() {
    cat "$quay" "$quay" >two.json
    equal "$(prof collapse two.json | total)" $((2 * $(total <"$DATA/jstack-json/quay.folded")))
}

test_spring_boot_1_has_only_the_list() {
    sed -e 's/^{"threads"://' -e '$s/}$//' "$DATA/jstack-json/actuator.json" >list.json
    prints collapse --metric wall list.json <"$DATA/jstack-json/actuator.wall.folded"
}

test_a_cut_dump_gives_its_whole_threads() {
    head -n 8 "$DATA/jstack-json/actuator.json" >cut.json
    warns 'cut short' collapse --metric wall cut.json
    equal "$(cat actual.out)" "shop.Till\$\$Lambda.run;shop.Cart.total 1"
}
