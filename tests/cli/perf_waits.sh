# shellcheck shell=bash
# off-cpu and wall from perf script text. Times below are in milliseconds after 1 s.
EXAMPLE=$TESTS/../examples/waiting

# usage: event TID MILLISECOND TEXT [SYMBOL...]; leaf first
event() {
    local command=app
    [ "$1" != 0 ] || command=swapper
    printf '%s %d [000] 1.%03d000: %s\n' "$command" "$1" "$2" "$3"
    shift 3
    [ $# = 0 ] || { printf '\t          401100 %s (/opt/app)\n' "$@" && echo; }
}

# usage: switch TID MILLISECOND STATE NEXT_TID SYMBOL...
switch() {
    event "$1" "$2" "sched:sched_switch: prev_comm=app prev_pid=$1 prev_prio=120 prev_state=$3 ==> \
next_comm=app next_pid=$4 next_prio=120" "${@:5}"
}

# usage: leave TID MILLISECOND SYMBOL..., return_at TID MILLISECOND, run TID MILLISECOND
leave() {
    event "$1" "$2" '1 context-switches/period=1/:' "${@:3}"
    event "$1" "$2" 'PERF_RECORD_SWITCH OUT'
}

return_at() {
    event "$1" "$2" 'PERF_RECORD_SWITCH IN'
}

run() {
    event "$1" "$2" '1000000 cpu-clock:' work
}

# usage: near NANOSECONDS NAME TIMINGS; within 5% of what the program measured for NAME
near() {
    awk -v got="$1" -v name="$2" '$1 == name { found = got > 0.95 * $2 && got < 1.05 * $2 }
        END { exit !found }' "$3" || fail "$2 weighs $1, but the program says: $(grep "$2" "$3")"
}

# usage: waits_agree RECORDING TIMINGS
waits_agree() {
    local name
    for name in query_database await_order lock_ledger; do
        near "$(prof collapse -m off-cpu --focus "^$name$" "$1" | total)" "$name" "$2"
    done
}

test_a_recording_agrees_with_the_programs_own_clock() {
    local file=$EXAMPLE/shop.txt.gz
    waits_agree "$file" "$EXAMPLE/timings.txt"
    near "$(prof collapse --strict -m wall --thread pages "$file" | total)" serve_pages "$EXAMPLE/timings.txt"
    near "$(prof collapse -m wall --thread orders "$file" | total)" take_orders "$EXAMPLE/timings.txt"
    near "$(prof collapse -m wall --label wait=lock "$file" | total)" lock_ledger "$EXAMPLE/timings.txt"
    has "$(prof collapse --meta -m off-cpu --focus lock_ledger "$file")" \
        '"state":"sleeping","wait":"lock","waker":"pages \([0-9]+\)","waker_function":"serve_pages"'
}

test_a_live_recording_agrees_too() {
    need perf cc
    cc -g -O0 -pthread "$EXAMPLE/shop.c" -o shop
    perf record -q -N -e context-switches/period=1/ --switch-events --call-graph dwarf,2048 \
        ./shop >timings.txt || skip "perf cannot record here"
    perf script --no-inline --show-switch-events --show-task-events >in.txt
    grep -q lock_ledger in.txt || skip "perf may not sample the kernel here"
    waits_agree in.txt timings.txt
}

test_wall_is_running_and_waiting() {
    { run 5 0 && leave 5 1 do_nanosleep nap && return_at 5 11 && run 5 11; } >in.txt
    warns 'chooses another: context-switches/period=1/, wall, off-cpu$' collapse in.txt
    prints collapse -m wall in.txt <<<$'app;nap;do_nanosleep 10000000\napp;work 2000000'
    prints collapse -m wall --label wait=sleep in.txt <<<'app;nap;do_nanosleep 10000000'
    prints collapse -m off-cpu --time 3ms..7ms in.txt <<<'app;nap;do_nanosleep 4000000'
    prints collapse -m off-cpu --event-filter cpu-clock in.txt <<<'app;nap;do_nanosleep 10000000'
    equal "$(prof convert -m wall in.txt | jq -c '[.profiles[0].events[].at] | unique')" \
        '[0,1000000,11000000,12000000]'
}

test_the_whole_system_needs_no_switch_records() {
    {
        switch 5 0 D 6 read_file
        switch 6 10 R+ 7 compute
        switch 7 30 S 0 nap
        event 0 35 '1000000 cpu-clock:' do_idle
        switch 0 40 R 5 do_idle
        run 5 41
        switch 5 50 X 6 do_exit
        run 6 100
    } >in.txt
    prints collapse -q -m wall in.txt <<EOF
app;compute 40000000
app;nap 70000000
app;read_file 40000000
app;work 2000000
EOF
    prints collapse -q -m off-cpu --label state=disk in.txt <<<'app;read_file 40000000'
    prints collapse -q -m off-cpu --label state=preempted in.txt <<<'app;compute 40000000'
    prints collapse -q -m off-cpu --label state=sleeping in.txt <<<'app;nap 70000000'
    sed -E 's/prev_comm=.*prev_pid=([0-9]+) .*prev_state=([^ ]+) .*next_pid=([0-9]+) .*/a:b:\1 [120] \2 ==> c d:\3 [120]/' \
        in.txt >short.txt
    equal "$(prof collapse -q -m off-cpu short.txt)" "$(prof collapse -q -m off-cpu in.txt)"
}

test_two_events_of_one_switch_are_one_wait() {
    { switch 5 0 D 6 read_file && leave 5 0 read_file && return_at 6 0 && return_at 5 20; } >in.txt
    prints collapse --strict -m off-cpu --label state=disk in.txt <<<'app;read_file 20000000'
    prints collapse --strict -m off-cpu in.txt <<<'app;read_file 20000000'
}

test_threads_start_and_end_asleep() {
    {
        event 5 0 'PERF_RECORD_FORK(5:7):(5:5)'
        return_at 7 2
        leave 7 3 until_exit
        return_at 6 30
        event 7 43 'PERF_RECORD_EXIT(5:7):(5:5)'
        leave 6 50 until_end
        run 5 100
    } >in.txt
    prints collapse -m off-cpu --tid in.txt <<EOF
app-?/6;(no stack) 30000000
app-?/6;until_end 50000000
app-?/7;(no stack) 2000000
app-?/7;until_exit 40000000
EOF
    { run 5 0 && return_at 6 30 && leave 6 50 until_end && run 5 100; } >in.txt
    warns '1 threads first ran well after the start.*--show-task-events' collapse -m off-cpu in.txt
    equal "$(cat actual.out)" 'app;until_end 50000000'
}

test_lost_events_lose_no_time_in_silence() {
    { leave 5 0 first && run 5 10 && run 5 19 && return_at 5 50; } >in.txt
    warns '2 waits lack their switch in or out, so their 41 ms' collapse -m off-cpu in.txt
    equal "$(cat actual.out)" $'app;(no stack) 31000000\napp;first 10000000'
    refuses 'strict' collapse --strict -m off-cpu in.txt
    { leave 5 0 first && return_at 5 10 && event 5 20 'PERF_RECORD_SWITCH OUT preempt' && return_at 5 25; } >in.txt
    warns '1 of 2 switches have no stack' collapse -m off-cpu --label state=preempted in.txt
    equal "$(cat actual.out)" 'app;(no stack) 5000000'
}

test_an_interrupt_is_not_blamed_on_the_thread_that_it_met() {
    {
        leave 5 0 nap
        event 6 9 'sched:sched_waking: comm=app pid=5 prio=120 target_cpu=000' \
            try_to_wake_up hrtimer_wakeup hrtimer_interrupt compute
        return_at 5 10
    } >in.txt
    has "$(prof collapse --meta -m off-cpu in.txt)" '"waker":"\(interrupt\)","waker_function":"hrtimer_wakeup"'
}

test_what_a_recording_lacks_is_told_with_the_command() {
    { switch 5 0 S 0 nap && switch 5 10 S 0 nap; } >in.txt
    warns 'counted and not timed; record with: perf record .*--switch-events' collapse in.txt
    equal "$(cat actual.out)" 'app;nap 2'
    refuses 'do not say when their threads came back' collapse -m off-cpu in.txt
    refuses 'no context switches with stacks; record with' collapse -m wall "$DATA/perf-script/threads.txt"
    { leave 5 0 nap && return_at 5 10; } >in.txt
    refuses 'add -e cpu-clock' collapse -m wall in.txt
}

test_perf_record_off_cpu_gives_the_same_metric() {
    {
        run 5 0
        event 5 701 '700000000 offcpu-time:' long_nap
        event 5 0 '2500 offcpu-time:' short_naps | sed 's/ 1\.000000:/ 18446744069.414584:/'
    } >in.txt
    prints collapse --strict -m off-cpu in.txt <<<$'app;long_nap 700000000\napp;short_naps 2500'
    equal "$(prof collapse -m wall in.txt | total)" 701002500
    head -n 6 in.txt >timed.txt
    prints collapse -m off-cpu --time 0s..101ms timed.txt <<<'app;long_nap 100000000'
}

test_the_number_of_jobs_changes_no_wait() {
    local jobs
    {
        leave 5 0 nap
        awk 'BEGIN { for (i = 0; i < 60000; i++)
            printf "app %d %.6f: 1000 cpu-clock:\n\t          401100 work (/opt/app)\n\n", i == 50000 ? 5 : 6, 2 + i / 1000 }'
    } >in.txt
    for jobs in 1 3; do
        prints collapse -q "-j$jobs" -m off-cpu in.txt <<<'app;nap 51000000000'
    done
}

# stackcollapse-perf-sched.awk gives app;main;nap 30000 and app;main;load 4000, in microseconds.
test_the_kernels_own_delays_time_the_sleeps() {
    local slept='sched:sched_stat_sleep: comm=app pid=7 delay=30000000 [ns]'
    {
        event 0 1 "$slept" idle
        switch 7 2 S 0 nap main
        event 0 32 "$slept" idle
        event 0 32 "$slept" idle
        switch 7 40 R 9 work main
        switch 7 60 D 0 load main
        event 0 64 'sched:sched_stat_blocked: comm=app pid=7 delay=4000000 [ns]' idle
    } >in
    warns 'only sleeps that began and ended' collapse -m off-cpu in
    equal "$(cat actual.out)" $'app;main;load 4000000\napp;main;nap 30000000'
    prints collapse -q -m off-cpu --label state=disk in <<<'app;main;load 4000000'
}

test_times_since_the_last_line_are_not_taken_for_a_clock() {
    { leave 7 9 nap && return_at 7 2 && leave 7 5 nap && return_at 7 1; } >in
    refuses 'not in order \(as with --deltatime\)' collapse -m off-cpu in
}

test_idle_tasks_are_a_thread_for_each_processor_in_one_process() {
    printf 'swapper 0 [%03d] 1.000000: 5 cpu-clock:\n\t10 idle (/k)\n\n' 0 1 >in.txt
    equal "$(prof collapse --no-comm --group-by thread in.txt | paste -sd '|')" 'swapper/0 (0);idle 5|swapper/1 (0);idle 5'
    prints collapse --no-comm --group-by process in.txt <<<'swapper;idle 10'
}

test_the_duration_includes_a_last_wait() {
    { run 7 0 && leave 7 1 sleep && return_at 7 200; } >in.txt
    has "$(prof info -q in.txt)" '^Duration +200'
}
