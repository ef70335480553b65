# shellcheck shell=bash

test_goroutines_have_their_state_wait_and_creator() {
    local meta
    meta=$(prof collapse -q --meta "$DATA/go/dump.txt")
    has "$meta" '^time.Sleep 1 \{"goroutine":[0-9]+,"state":"sleep","wait":"sleep","created_by":"main.main"'
    has "$meta" '"file":"sync/mutex.go","line":46,"kind":"inlined"'
    equal "$(prof collapse -q --label wait=lock "$DATA/go/dump.txt" | total)" 2
    equal "$(prof collapse -q --label 'state=chan receive' "$DATA/go/dump.txt" | total)" 3
    equal "$(prof collapse -q --metric off-cpu "$DATA/go/dump.txt" | total)" 7
    has "$(prof info -q "$DATA/go/panic.txt")" '^cause +panic: out of tea$'
}

test_headers_keep_minutes_locks_and_labels() {
    cat >in <<'END'
goroutine 17 [select (no cases), 12 minutes, locked to thread labels:{"state": "a]\x41", "b": "\\\u00e9"}]:
main.park()
	C:/My Code/depot.go:5 +0x1d
END
    prof collapse --strict --meta in >out
    grep -qF '"state":"select (no cases)","wait":"condition","waited":"12 minutes","locked":true,"tag.state":"a]A","b":"\\é"' out
    has "$(cat out)" '"file":"C:/My Code/depot.go","line":5'
}

test_a_dump_is_found_in_a_log() {
    {
        echo '2024/05/01 12:00:01 serving (port 80)'
        sed 's/^/May  1 12:00:02 depot[7]: /; s/\t/        /' "$DATA/go/panic.txt"
        echo 'May  1 12:00:03 systemd[1]: depot.service: failed (exit 2)'
    } >in
    prof collapse -q --strict in | cmp - "$DATA/go/panic.folded"
    { echo 'dumping 1' && cat "$DATA/go/goroutine.txt" && echo 'done 2'; } >in
    prof collapse --strict in | cmp - "$DATA/go/goroutine.folded"
}

test_dumps_in_one_file_are_summed() {
    equal "$(cat "$DATA/go/dump.txt" "$DATA/go/panic.txt" | prof collapse -q | total)" 16
    equal "$(cat "$DATA/go/goroutine.txt" "$DATA/go/goroutine.txt" | prof collapse | total)" 16
}

test_c_code_ancestors_and_the_runtimes_stack() {
    cat >in <<'END'
goroutine 5 [syscall]:
non-Go function
	pc=0x7f01
weigh
	/src/scale.c:9 pc=0x7f02
panic({0x4a2f20?, 0x4e1c30?})
	/go/src/runtime/panic.go:770 +0x132
created by main.main
	/src/depot.go:9 +0x1
[originating from goroutine 1]:
main.main(...)
	/src/depot.go:9 +0x1

goroutine 1 [running]:
	goroutine running on other thread; stack unavailable

runtime stack:
runtime.throw({0x4b, 0x5})
	/go/src/runtime/panic.go:1023 +0x5c
END
    warns "no goroutine's" collapse --strict in
    equal "$(cat actual.out)" $'(no stack) 1\nruntime.gopanic;weigh;0x7f01 1'
}

test_cuts_and_stray_lines_are_told() {
    local bytes
    sed -n '/^goroutine .*Mutex.Lock/,/^created/p' "$DATA/go/panic.txt" | sed 11q >whole
    for bytes in 0 30 50; do
        head -c $(($(wc -c <whole) - bytes)) whole | warns 'last goroutine is cut short' collapse
        has "$(cat actual.out)" '^(main.\(\*shelf\[...\]\).restock;)?sync.\(\*Mutex\).Lock;'
    done
    sed '3a 12:00:01 ready' whole | refuses "among a goroutine's frames" collapse --strict
    head -n 5 "$DATA/go/goroutine.txt" | warns '5 of its total are missing' collapse
    head -n 6 "$DATA/go/mutex.txt" | warns 'last stack is cut short' collapse
    head -c 50 "$DATA/go/goroutine.txt" | try_prof collapse >out 2>err || true
    has "$(cat err)" 'cut short'
    lacks "$(cat out)" 0x
}

test_profiles_keep_labels_and_lines() {
    prof collapse --meta "$DATA/go/goroutine.txt" >out
    grep -qF '.await 3 {"route":"/tea \"é\"","shop":"7",' out
    has "$(prof top --by line "$DATA/go/goroutine.txt")" 'depot.go:22'
}

test_contention_is_scaled_only_once() {
    equal "$(prof collapse --metric contentions "$DATA/go/mutex.txt" | total)" 8
    equal "$(prof collapse --metric contentions "$DATA/go/block.txt" | total)" 11
    printf -- '--- mutex:\ncycles/second=2000000000\nsampling period=5\n800 3 @ 0x11\n\n' >old
    prints collapse old <<<'0x10 2000'
    prints collapse --metric contentions old <<<'0x10 15'
}

test_bad_input_is_refused() {
    printf -- '--- mutex:\ncycles/second=0\n800 3 @ 0x11\n' | refuses 'how many cycles' collapse
    printf -- '--- mutex:\ncycles/second=1\n9000000000000000000 3 @ 0x11\n' | refuses overflow collapse
    echo 'goroutine 1 is busy' | refuses 'neither a goroutine nor' collapse --from go
}

test_the_frames_tell_what_an_older_semaphore_is_for() {
    {
        printf 'goroutine 1 [semacquire]:\nsync.runtime_Semacquire(0x1)\n\t/go/sema.go:62 +0x25\n'
        printf 'sync.(*WaitGroup).Wait(0x1)\n\t/go/waitgroup.go:139 +0x52\n\n'
        printf 'goroutine 6 [semacquire]:\nsync.runtime_SemacquireMutex(0x1)\n\t/go/sema.go:77 +0x25\n'
        printf 'created by main.main\n\t/src/main.go:9 +0x25\n'
    } >dump
    prints collapse --label wait=lock dump <<<'sync.runtime_SemacquireMutex 1'
    prints collapse --label wait=condition dump <<<'sync.(*WaitGroup).Wait;sync.runtime_Semacquire 1'
}
