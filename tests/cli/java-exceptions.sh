# shellcheck shell=bash

log=$DATA/java-exceptions/shop.log

test_a_trace_has_its_class_and_role_but_no_message() {
    prints collapse --label role=thrown "$log" <<<'Shop.main;Shop.pay 1'
    prints collapse --label exception=java.io.IOException "$log" <<<'Shop.main;Shop.pay;Shop.open 1'
    equal "$(prof collapse --label role=cause "$log" | total)" 2
    has "$(prof collapse --meta --label role=suppressed "$log")" '"exception":"java.lang.IllegalStateException"'
    lacks "$(prof collapse --meta "$log")" jammed
}

test_a_cause_without_its_effect_is_told() {
    sed -n '/^Caused by/,/ more$/{p;/ more$/q;}' "$log" >cause.log
    warns 'lacks its outer frames' collapse cause.log
    equal "$(total <actual.out)" 1
}

test_a_log_with_a_thread_dump_far_down_is_a_dump() {
    { cat "$log" && seq -f 'request %g done.' 9000 && cat "$DATA/jstack/ferry.txt"; } >long.log
    prints collapse long.log <"$DATA/jstack/ferry.folded"
}

test_the_traces_of_other_runtimes_are_not_taken() {
    printf '%s\n' 'Error: no' '    at Object.run (/srv/app.js:1:2)' >node.log
    refuses 'not a profile' collapse node.log
    printf '%s\n' 'System.Exception: no' '   at Shop.Main(String[] args) in Shop.cs:line 4.' >dotnet.log
    refuses 'not a profile' collapse dotnet.log
}

test_a_last_line_is_kept_unless_it_is_cut() {
    printf %s "$(cat "$DATA/java-exceptions/logback.log")" >pasted.log
    prints collapse --strict pasted.log <"$DATA/java-exceptions/logback.folded"
    head -c -5 pasted.log >cut.log
    refuses 'cut short' collapse --strict cut.log
}

test_labels_come_from_the_header_of_their_own_trace() {
    local input=$DATA/java-exceptions/headers.log
    prints collapse --ignore headless --group-by label:role --group-by label:exception "$input" <<'END'
role=cause;exception=shop.Locked;shop.Till.cause 1
role=cause;exception=shop.Locked;shop.Till.prefixedCause 1
role=thrown;exception=Empty;shop.Till.noPackage 1
role=thrown;exception=Jammed;shop.Till.uncaught 1
role=thrown;exception=java.lang.IllegalArgumentException;shop.Till.afterQuote 1
role=thrown;exception=java.lang.IllegalStateException;shop.Till.longMessage 1
role=thrown;exception=java.sql.SQLException;shop.Till.inRecord 1
role=thrown;exception=shop.Closed;shop.Till.afterFrameless 1
role=thrown;exception=shop.Closed;shop.Till.prefixed 1
role=thrown;exception=shop.Till$OutOfStock;shop.Till.afterWarning 1
END
    lacks "$(prof collapse --meta --focus headless "$input")" '"exception":'
}

test_a_header_is_found_after_megabytes_of_other_lines() {
    { seq -f 'request %g done.' 300000 && cat "$log"; } >long.log
    prints collapse --label exception=java.lang.RuntimeException long.log <<<'Shop.main;Shop.pay 1'
}
