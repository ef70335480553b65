# shellcheck shell=bash

core=$DATA/javacore/javacore.txt

test_threads_have_their_states_locks_and_lines() {
    local meta
    meta=$(prof collapse --meta --metric wall "$core")
    has "$meta" '"state":"RUNNABLE","holds":"com.shop.Till".*"file":"com/shop/Bank.java","line":16,"kind":"jit"'
    has "$meta" '"state":"BLOCKED","waits_for":"com.shop.Till","wait":"lock"'
    has "$meta" '"state":"WAITING","wait":"sleep"'
    has "$(prof info --to json "$core")" '"name":"main","pid":4100,"tid":4101'
}

test_the_command_line_stays_out() {
    local all
    all=$(prof collapse --meta "$core" && prof info --to json "$core")
    has "$all" '"jvm":"JRE 17'
    lacks "$all" swordfish
}

test_dumps_may_follow_each_other() {
    { cat "$core" && sed s/13:250/14:750/ "$core"; } >two.txt
    prints collapse two.txt <<<'com.shop.Main.main;com.shop.Bank.pay 2'
    has "$(prof info --to json two.txt)" '"duration_ns":1500000000'
}

test_a_cut_dump_is_told() {
    head -n 30 "$core" >cut.txt
    refuses 'cut short' collapse --strict cut.txt
}
