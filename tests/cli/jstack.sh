# shellcheck shell=bash

test_states_and_locks_are_metadata() {
    local out
    out=$(prof collapse --meta --metric wall "$DATA/jstack/ferry.txt")
    has "$out" '"state":"BLOCKED","waits_for":"java.lang.Object"'
    has "$out" '"state":"TIMED_WAITING","holds":"java.lang.Object"'
    has "$out" '"file":"java/lang/Thread.java","line":840,"module":"java.base"'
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
    has "$(prof info --to json error.log)" '"format":"java-exceptions"'
}

test_a_label_chooses_a_state() {
    prints collapse --metric wall --label state=BLOCKED "$DATA/jstack/ferry.txt" <<'EOF'
java.lang.Thread.run;Ferry$$Lambda.run;Ferry.dock 2
EOF
}

test_each_wait_has_its_kind() {
    leaves() {
        prof collapse --metric off-cpu --label "$1" "$DATA/jstack/quay.txt" | sed 's/.*;//'
    }
    equal "$(leaves wait=lock)" $'jdk.internal.misc.Unsafe.park 1\nQuay.lift 1'
    equal "$(leaves wait=sleep)" 'java.lang.VirtualThread.parkNanos 1'
    has "$(leaves wait=idle)" 'Net.accept 1'
    has "$(leaves wait=idle)" 'Continuation.run 1'
    equal "$(leaves 'wait!=idle' | total)" 3
    has "$(prof collapse --meta --metric wall "$DATA/jstack/quay.txt")" \
        'Quay.lift 1 \{"state":"BLOCKED","waits_for":"java.lang.Object","wait":"lock"'
}

test_a_timer_is_idle_only_between_its_tasks() {
    printf '%s\n' '"a" Id=1 WAITING' ' at java.lang.Object.wait(Native Method)' \
        ' at java.util.TimerThread.mainLoop(Timer.java:537)' \
        '"b" Id=2 WAITING' ' at java.lang.Object.wait(Native Method)' ' at Task.run(Task.java:3)' \
        ' at java.util.TimerThread.mainLoop(Timer.java:566)' >timers.txt
    prints collapse --metric wall --label wait=idle timers.txt \
        <<<'java.util.TimerThread.mainLoop;java.lang.Object.wait 1'
    prints collapse --metric wall --label wait=condition timers.txt \
        <<<'java.util.TimerThread.mainLoop;Task.run;java.lang.Object.wait 1'
}

test_each_client_is_found_by_its_own_spelling() {
    local part
    awk -v RS= '{ print > ("part" NR) }' "$DATA/jstack/clients.txt"
    for part in part{1..7}; do
        has "$(prof collapse --meta --metric wall "$part")" \
            '^shop.Till.run;shop.Cart.total 1 \{"state":"BLOCKED",.*"wait":"lock".*"file":"shop/Cart.java","line":40'
    done
    for part in part{1..4}; do
        has "$(prof collapse --meta --metric wall "$part")" '"waits_for":"shop.Cart"'
    done
}

test_a_dump_without_states_is_judged_by_its_stacks() {
    warns "lacks its threads' states" collapse "$DATA/jstack/stateless.txt"
    equal "$(cat actual.out)" 'java.lang.VirtualThread.run;Quay.load 1'
}

test_a_cut_dump_is_told() {
    prof collapse --strict "$DATA/jstack/ferry.txt" >whole.out
    head -n 16 "$DATA/jstack/ferry.txt" >cut.txt
    refuses 'a dump is cut short' collapse --strict cut.txt
    head -n 8 "$DATA/jstack/quay.txt" >cut.txt
    refuses 'a dump is cut short' collapse --strict cut.txt
    { head -n 2 "$DATA/jstack/mxbean.txt" && printf '\tat app//Ferry.ma'; } >cut.txt
    warns 'cut' collapse cut.txt
    equal "$(cat actual.out)" 'java.util.HashMap.get 1'
}

test_a_pasted_dump_needs_no_last_line_break() {
    printf %s "$(cat "$DATA/jstack/clients.txt")" >pasted.txt
    prints collapse --strict --metric wall pasted.txt <"$DATA/jstack/clients.wall.folded"
}

test_jrockit_keeps_its_packages() {
    printf '%s\n' '"Main Thread" id=1 idx=0x4 tid=4101 prio=5 alive, in native' \
        '    at java/lang/Object.wait(J)V(Native Method)' \
        '    at com/shop/Till.find(Ljava/lang/String;)[Lcom/shop/Item;(Native Method)' \
        '    at com/shop/Till.open(Till.java:12)[optimized]' \
        '    at app//Shop.run(Shop.java:5)' '    at java.base/java.lang.Thread.run(Thread.java:8)' '' >jrockit.txt
    prints collapse -q --metric wall jrockit.txt \
        <<<'java.lang.Thread.run;Shop.run;com.shop.Till.open;com.shop.Till.find;java.lang.Object.wait 1'
    prints collapse -q --metric wall --by file jrockit.txt \
        <<<'java/lang/Thread.java;Shop.java;com/shop/Till.java;java/lang/Object.java 1'
}
