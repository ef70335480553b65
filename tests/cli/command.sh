# shellcheck shell=bash
# Usage, where output goes, and what happens when it cannot.
TEXT=$DATA/perf-script/threads.txt

# usage: on_terminal COMMAND_LINE
on_terminal() {
    need script
    TERM=xterm script -qec "stty cols 70; $1" /dev/null
}

test_mistakes_are_named_with_the_way_out() {
    refuses 'Usage: prof COMMAND'
    refuses "unknown command 'colapse'" colapse
    refuses 'try .prof svg' "$TEXT"
    refuses 'unknown option --bogus; see .prof top --help' top --bogus
    refuses 'does not take --title' collapse --title x
    refuses 'needs a value' collapse -o
    refuses 'whole number above 0' collapse -j0
    refuses 'takes function\|line' top --by colour
    refuses 'cannot write svg; --to takes table' top -o x.svg
    refuses 'unknown format' collapse --from nope
    refuses 'missing.txt: cannot open' collapse "$TEXT" missing.txt
    refuses 'this is a folder' collapse .
    refuses "no metric 'alloc'; choose from: cpu-clock, samples" collapse --metric alloc "$TEXT"
    has "$(prof --help)" '^  top +List functions'
    has "$(prof --version)" '^prof [0-9]+\.[0-9]+\.[0-9]+$'
}

test_the_ending_of_the_output_chooses_the_format() {
    local pair
    for pair in svg:svg folded:folded pb.gz:pprof pprof:pprof otlp:otlp json:speedscope; do
        prof merge "$TEXT" -o "out.${pair%:*}"
        equal "$(prof info --to json "out.${pair%:*}" | jq -r .format)" "${pair#*:}"
    done
    prof top "$TEXT" -o top.json && prof top "$TEXT" -o top.md
    equal "$(jq -r .metric top.json)" cpu-clock
    has "$(cat top.md)" '^\| Self \|'
}

test_a_failure_leaves_the_old_file_and_nothing_else() {
    mkdir out && echo old >out/file
    refuses 'not a profile' collapse -o out/file "$DATA/folded/prose.txt"
    (ulimit -f 1 && refuses 'out/file: cannot write' svg -o out/file "$TEXT")
    equal "$(ls -A out) $(cat out/file)" 'file old'
    refuses 'No space left' collapse -o /dev/full "$TEXT"
    refuses 'No such file' collapse -o no/such/folder "$TEXT"
}

test_a_signal_leaves_no_temporary_file() {
    local status=0
    mkdir out && mkfifo pipe
    "$PROF" collapse -o out/file pipe &
    exec 4<>pipe
    until [[ $(ls -A out) == .prof-* ]]; do kill -0 $!; done
    kill -TERM $!
    wait $! || status=$?
    equal "$status $(ls -A out)" '143 '
}

test_output_may_be_an_input_a_link_or_a_device() {
    printf 'b 1\na 2\n' >file && chmod 640 file && ln -s file link
    prof collapse file -o link
    equal "$(readlink link) $(stat -c %a file) $(cat file)" $'file 640 a 2\nb 1'
    { echo first && prof collapse file -o /dev/stdout; } >both
    equal "$(cat both)" $'first\na 2\nb 1'
}

test_a_closed_pipe_ends_it_quietly() {
    seq -f 'function_%g 1' 100000 >in.txt
    equal "$({ prof collapse in.txt 2>err || true; } | head -n 1)$(cat err)" 'function_1 1'
    (trap '' PIPE && prof collapse in.txt 2>err | head -n 1 >first)
    equal "$(cat err)" ''
}

test_a_terminal_gets_usage_and_no_binary() {
    has "$(on_terminal "$PROF collapse" || true)" 'Name a file, or pipe one in'
    has "$(on_terminal "$PROF svg $TEXT" || true)" 'not for a terminal; add .-o out.svg'
}

test_a_terminal_gets_colour_cut_names_and_no_control_codes() {
    printf 'evil\033[2J;%0200d_end 5\n' 0 >in.txt
    has "$(on_terminal "$PROF top in.txt")" $'\033\\[1mSelf'
    on_terminal "NO_COLOR=1 $PROF top in.txt; $PROF collapse in.txt" | tr -d '\r' >shown
    lacks "$(cat shown)" $'\033'
    equal "$(grep '0…' shown | LC_ALL=C.UTF-8 wc -m)" 71
}

test_progress_shows_on_a_terminal_after_a_second() {
    has "$(on_terminal "{ echo a 1; sleep 1.5; } | $PROF collapse")" 'prof: read 4 B'
}

test_locale_and_time_zone_change_nothing() {
    prof svg "$TEXT" >plain.svg
    LC_ALL=de_DE.UTF-8 TZ=Asia/Tokyo prof svg <"$TEXT" | cmp plain.svg -
}

test_a_file_that_shrinks_is_refused() {
    local status=0
    need strace
    seq -f 'function_%g 1' 100000 >in.txt
    # The delay holds prof between opening the file and reading it.
    ASAN_OPTIONS=detect_leaks=0 strace -o trace -P "$PWD/in.txt" -e trace=read,lseek -e inject=read:delay_enter=1000000:when=1 \
        "$PROF" collapse -j1 in.txt >out 2>err &
    until grep -qs lseek trace; do kill -0 $! || skip "strace cannot run here"; done
    truncate -s 1000 in.txt
    wait $! || status=$?
    equal "$status $(cat out)" '2 '
    has "$(cat err)" 'shrank'
}

test_an_ending_that_promises_another_format_is_told() {
    warns 'out.png will hold svg' svg "$TEXT" -o out.png
    has "$(head -c 300 out.png)" '<svg'
}

test_warnings_stay_out_of_the_output_when_standard_error_is_closed() {
    printf 'a;b 1\nnot a stack\na;c 2\na;d 3\n' >in.txt
    prof collapse in.txt -o out.folded 2>&-
    equal "$(paste -sd '|' out.folded)" 'a;b 1|a;c 2|a;d 3'
}

test_names_do_not_become_links_in_markdown() {
    local report
    report=$(printf 'https://example.org/a;www.example.org;me@example.org 1\n' | prof top --to markdown)
    has "$report" example
    lacks "$report" 'https://|www\.|me@example'
}

test_json_escapes_what_would_turn_a_terminals_text_around() {
    has "$(printf 'a\xe2\x80\xaeb 1\n' | prof top --to json)" '"a\\u202eb"'
}

test_bad_files_are_skipped_only_when_asked() {
    echo 'main 2' >good.txt
    refuses 'prose.txt' merge good.txt "$DATA/folded/prose.txt" missing.txt good.txt
    warns 'prose.txt' merge --keep-going good.txt "$DATA/folded/prose.txt" missing.txt good.txt
    has "$(cat actual.err)" 'missing.txt'
    equal "$(cat actual.out)" 'main 4'
    refuses 'prose.txt' merge --keep-going --strict good.txt "$DATA/folded/prose.txt"
    refuses 'missing.txt' merge --keep-going missing.txt "$DATA/folded/prose.txt"
}

test_the_number_of_jobs_changes_no_merge() {
    local files=() copy jobs
    for copy in {1..30}; do
        files+=("$DATA/pprof/cpu.pb.gz" "$TEXT" "$DATA/cpuprofile/primes.cpuprofile")
    done
    for jobs in 1 2 7; do
        prof merge -j "$jobs" --to pprof "${files[@]}" 2>"said.$jobs" >"sum.$jobs"
        cmp sum.1 "sum.$jobs" && cmp said.1 "said.$jobs"
    done
    equal "$(prof collapse sum.7 | total)" "$((copy * $(prof merge -q "${files[@]:0:3}" | total)))"
}
