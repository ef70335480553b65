# shellcheck shell=bash

shop=$DATA/simpleperf/shop.trace

test_threads_modules_and_kinds_are_kept() {
    has "$(prof info --strict --to json "$shop")" '"name":"clerk","pid":40,"tid":41'
    has "$(prof collapse --meta "$shop")" '"file":"com/shop/Cart.java","module":"/data/app/base.apk","kind":"jit"'
    equal "$(prof collapse --metric samples "$shop" | total)" 3
}

test_a_wait_has_its_kind() {
    prints collapse --metric off-cpu --label wait=sleep "$shop" \
        <<<'__start_thread;com.shop.Bank.pay;java.lang.Thread.sleep;schedule 20000000'
}

test_a_cut_report_is_told() {
    head -c -4 "$shop" >cut.trace
    warns 'cut short' collapse cut.trace
    cmp actual.out "$DATA/simpleperf/clock.folded"
    head -c 200 "$shop" >cut.trace
    refuses 'cut short before the names' collapse cut.trace
}

test_a_newer_version_is_told() {
    { printf 'SIMPLEPERF\2\0' && tail -c +13 "$shop"; } >new.trace
    warns "version 2 of simpleperf's report" collapse new.trace
}
