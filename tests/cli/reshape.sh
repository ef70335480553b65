# shellcheck shell=bash
TEXT=$DATA/perf-script/threads.txt

# usage: reshapes OPTION... EXPECTED; the expected lines have | between them
reshapes() {
    printf 'm;a;b 1 calls=4 user=x\nm;a;a;c 2 user=y\nm;b;a;b 4 {"req":{"id":7}}\nm 8\n' >in.txt
    equal "$(prof collapse --strict "${@:1:$#-1}" in.txt | paste -sd '|')" "${*: -1}"
}

test_stacks_are_chosen_by_their_frames() {
    reshapes --focus '^b$' 'm;a;b 1|m;b;a;b 4'
    reshapes --focus b --focus c --ignore 'x|^c' 'm;a;b 1|m;b;a;b 4'
    reshapes --root a 'a;a;c 2|a;b 5'
    reshapes --hide a 'm 8|m;b 1|m;b;b 4|m;c 2'
    reshapes --hide . '(no stack) 15'
}

test_stacks_are_reshaped() {
    reshapes --reverse 'b;a;b;m 4|b;a;m 1|c;a;a;m 2|m 8'
    reshapes --fold-recursion 'm 8|m;a;b 1|m;a;c 2|m;b 4'
    equal "$(printf 'a;b;a;c;b 1\na;b;c;b 2\n' | prof collapse --fold-recursion)" $'a;b 2\na;c;b 1'
    reshapes --rename '^(a|b)$=<\1=>' --rename 'm*=' --focus c ';<a=>;<a=>;c 2'
    equal "$(prof collapse --rename '[0-9]+=N' <<<'t1.22;f3 1')" 'tN.N;fN 1'
}

test_folded_recursion_keeps_the_line_that_ran() {
    printf '%s\n' 'f (a.py:3);f (a.py:2) 5' 'f (a.py:3);f (a.py:4);g (a.py:9) 2' >in.txt
    equal "$(prof source --fold-recursion --to json '^f$' in.txt | grep -oE '"line":[0-9]+,"self":[0-9]+,"total":[0-9]+' | xargs)" \
        'line:2,self:5,total:5 line:4,self:0,total:2'
}

test_a_hidden_frame_does_not_give_its_calls_to_its_caller() {
    lacks "$(prof collapse --meta --hide b <<<'a;b 1 calls=4')" calls
}

test_labels_choose_and_group() {
    reshapes --label user=x --label user=y 'm;a;a;c 2|m;a;b 1'
    reshapes --label req.id=7 'm;b;a;b 4'
    reshapes --group-by label:user --hide '[abc]' '(no user);m 12|user=x;m 1|user=y;m 2'
    reshapes --group-by input --focus c 'in.txt;m;a;a;c 2'
}

test_threads_choose_and_group() {
    prof collapse --thread '^db worker$' "$TEXT" | diff - <(grep ^db_worker "$DATA/perf-script/threads.folded")
    has "$(prof collapse --group-by process --group-by thread "$TEXT")" '^tally \([0-9]+\);db worker \([0-9]+\);db_worker;'
}

test_time_keeps_samples_by_stamp_and_cuts_durations() {
    printf 'a 1 %s: 500000000 cpu-clock:\n\t 1 %s (/x)\n\n' 10.000000 f 11.500000 g 12.000000 h >in.txt
    prints collapse --time 1.5s..2s in.txt <<<'a;g 500000000'
    prints collapse --time 2000ms.. in.txt <<<'a;h 500000000'
    prints collapse --time 2us..5us <(echo '[{"ph":"X","name":"f","ts":10,"dur":100,"pid":1,"tid":1}]') <<<'f 3000'
    refuses 'needs time stamps' collapse --time 1s.. <<<'a 1'
    refuses 'FROM..TO' collapse --time 1s in.txt
}

test_a_frame_may_be_a_line_a_file_or_a_module() {
    local lines=$DATA/perf-script/srcline.txt
    has "$(prof collapse --by line "$lines")" ';main tally.c:37;hash_rows tally.c:1[12] '
    equal "$(prof collapse --no-comm --by module "$lines")" "libc.so.6;tally $(prof collapse "$lines" | total)"
    has "$(prof collapse --by file "$lines")" ';tally.c [0-9]+$'
}

test_an_idle_or_invalid_expression_is_told() {
    warns "--hide 'zzz' matched nothing" collapse --hide zzz "$TEXT"
    warns "--label 'a=b' matched nothing" svg --label a=b "$TEXT"
    refuses 'not a valid regular expression' top --focus 'f(' "$TEXT"
}

test_labels_that_a_limit_dropped_are_told() {
    printf 'f 2 user=a id=1\nf 1 user=a id=2\n' | prof collapse --meta --meta-limit 1 >saved
    warns 'labels were left out' collapse --label user=a saved
}

test_a_label_may_be_ruled_out() {
    reshapes --label 'user!=x' 'm 8|m;a;a;c 2|m;b;a;b 4'
    reshapes --label 'user!=x' --label 'user!=y' 'm 8|m;b;a;b 4'
}

test_a_pasted_name_is_a_pattern() {
    printf '%s\n' 'main;sync.(*Mutex).Lock 1' 'main;operator[] 2' 'main;f(int) 4' 'main;g(int) const 8' >in.txt
    prints collapse --strict --focus 'sync.(*Mutex).Lock' in.txt <<<'main;sync.(*Mutex).Lock 1'
    prints collapse --strict --root 'operator[]' in.txt <<<'operator[] 2'
    prints collapse --strict --focus 'f(int)' in.txt <<<'main;f(int) 4'
    warns 'matched nothing' collapse --focus 'g(int)' in.txt
}

test_a_pattern_is_matched_in_one_pass_over_a_long_name() {
    # A matcher that starts again at each letter would need an hour here.
    { printf 'main;' && head -c 1000000 /dev/zero | tr '\0' a && printf ' 1\nmain;ab 2\n'; } >in.txt
    prints collapse --focus 'a.*b' in.txt <<<'main;ab 2'
}

test_reshaping_that_would_outgrow_memory_is_refused() {
    need jq
    # Every frame of one chain has a weight, so the reversed stacks share nothing.
    jq -nc '[range(12000) | {ph: "X", pid: 1, tid: 1, name: "f\(.)", ts: ., dur: (24000 - 2 * .)}]' >chain.json
    refuses 'reverse.*50,000,000' svg --reverse chain.json
    seq -f 'main;f%g 1' 600 | tee a.txt >b.txt
    refuses 'group-by input.*--max-input' svg --max-input 2M --group-by input a.txt b.txt
    equal "$(prof collapse --max-input 2M --group-by input a.txt b.txt | total)" 1200
}

test_a_bound_may_lack_its_lower_number() {
    printf '%s 1\n' b aab aaab >in.txt
    prints collapse --focus '^a{,2}b$' in.txt <<<$'aab 1\nb 1'
}
