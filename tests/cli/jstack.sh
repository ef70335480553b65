# shellcheck shell=bash

test_states_and_locks_are_metadata() {
    local out
    out=$(prof collapse --meta --metric wall "$DATA/jstack/ferry.txt")
    has "$out" '"state":"BLOCKED","waits_for":"java.lang.Object"'
    has "$out" '"state":"TIMED_WAITING","holds":"java.lang.Object"'
    has "$out" '"file":"Thread.java","line":840,"module":"java.base"'
}

test_threads_times_and_facts_are_kept() {
    local out
    out=$(prof info --to json "$DATA/jstack/ferry.txt")
    has "$out" '"name":"pilot \\"A\\" #1","tid":23953'
    has "$out" '"duration_ns":1000000000,'
    has "$out" '"jvm":"OpenJDK 64-Bit Server VM'
    has "$(prof info --to json "$DATA/jstack/server.log")" '"deadlock"'
    has "$(prof info --to json "$DATA/jstack/mxbean.txt")" '"name":"deckhand","tid":13'
}

test_a_dump_of_waiting_threads_points_to_wall() {
    tail -n 2 "$DATA/jstack/mxbean.txt" >waiting.txt
    warns 'no thread is RUNNABLE; --metric wall' collapse waiting.txt
}

test_a_shortened_stack_is_told() {
    { cat "$DATA/jstack/mxbean.txt" && printf '\t...\n'; } >short.txt
    refuses 'lacks its outer frames' collapse --strict short.txt
}

test_an_exception_is_no_dump() {
    head -n 3 "$DATA/jstack/server.log" >error.log
    refuses 'not a profile' collapse error.log
}

test_a_label_chooses_a_state() {
    prints collapse --metric wall --label state=BLOCKED "$DATA/jstack/ferry.txt" <<'EOF'
java.lang.Thread.run;Ferry$$Lambda.run;Ferry.dock 2
EOF
}
