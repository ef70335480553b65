# shellcheck shell=bash

test_two_counts_make_a_diff_only_on_every_line() {
    printf 'a;worker 1 5\na;worker 2 6\n' >in.txt
    prints collapse in.txt <<<'a;worker 11'
    prof collapse --from folded in.txt >out.txt
    equal "$(head -n 1 out.txt)" '# prof: {"version":1,"counts":1}'
    prof collapse out.txt | cmp out.txt -
    { seq -f 'a;b %g 1' 30000 && echo 'c 1'; } | prof collapse | tail -n 1 >last
    equal "$(cat last)" 'c 1'
}

test_bad_lines_warn_and_bad_text_is_refused() {
    printf 'a 1\n7\nb 2\nno weight\nc 3\n' >in.txt
    warns 'in.txt:2: skipped .*"7" \(2 times' collapse in.txt
    equal "$(prof collapse -q in.txt 2>&1)" $'a 1\nb 2\nc 3'
    refuses 'most of its lines' collapse --from folded "$DATA/folded/prose.txt"
    refuses 'empty' collapse /dev/null
    refuses 'JSON' collapse <<<$'{\n"a": 1\n}'
    refuses 'XML' collapse <<<'<?xml version="1.0"?><a/>'
    refuses 'CR alone' collapse <<<$'a 1\rb 2'
}

test_sums_are_exact_or_refused() {
    equal "$(printf 'a 9007199254740993\na 2\n' | prof collapse)" 'a 9007199254740995'
    equal "$(printf 'a 0.1\na 0.2\n' | prof collapse)" 'a 0.3'
    refuses 'overflows' collapse <<<$'a 9223372036854775807\na 1'
    refuses 'overflows' collapse <<<'a 9223372036854775808'
    refuses 'overflows' collapse <<<$'a 9223372036854775807\nb 0.5'
}

test_both_forms_of_metadata_are_read() {
    printf '%s\n' 'a;f {x} 1 {"n":"2 {}","calls":3}' 'a;g k=v 4 calls=7 file=feed.xml size=12' 'a;h 5 k=1 6' >in.txt
    prints collapse in.txt <<<$'a;f {x} 1\na;g k=v 4\na;h 5 k=1 6'
    prints collapse --meta in.txt <<'EOF'
# prof: {"version":1}
a;f {x} 1 {"calls":3,"n":"2 {}","prof.origin":{"input":"in.txt","at":1}}
a;g k=v 4 {"calls":7,"file":"feed.xml","size":12,"prof.origin":{"input":"in.txt","at":2}}
a;h 5 k=1 6
EOF
}

test_version_1_is_read_whole_and_a_later_one_is_refused() {
    local writer
    for writer in folded speedscope svg; do
        prof convert --meta --to "$writer" "$DATA/folded/version1.txt" | prof collapse --meta | diff "$DATA/folded/version1.txt" -
    done
    refuses 'newer prof' collapse <<<$'# prof: {"version":2}\na 1'
}

test_merged_blocks_keep_each_entry_under_its_origins() {
    printf 'f 1 calls=1 k=a\nf 2 calls=2 k=a\nf 9 k=b\n' >one
    printf 'f 4 k=a\nf 0.5 k=c\n' >two
    equal "$(prof merge --meta --meta-limit 2 one two | tail -n 1)" \
        'f 16.5 {"calls":3,"prof.entries":[{"data":{"k":"b"},"origins":[{"input":"one","at":3,"weight":9}]},{"data":{"k":"a"},"origins":[{"input":"one","at":1,"count":2,"weight":3},{"input":"two","at":1,"weight":4}]}],"prof.left_out":1}'
    equal "$(prof merge --meta --no-meta one two | tail -n 1)" 'f 16.5 {"calls":3}'
}

test_a_name_cannot_become_a_comment() {
    equal "$(prof collapse --rename 'a=# a' <<<'a;b 1' | prof collapse)" '#_a;b 1'
}

test_the_number_of_jobs_changes_nothing() {
    local jobs
    seq -f 'main;a_function_with_a_long_name_%06g 1' 50000 >half
    { cat half && echo 'main;late 0.5 k=v' && cat half; } >in.txt
    prof svg -j1 in.txt >one.svg
    for jobs in 2 3; do
        prof svg "-j$jobs" in.txt | cmp one.svg -
    done
}

test_other_text_whose_lines_end_in_numbers_is_refused() {
    refuses 'not a profile' collapse <<<$'Process, Stack, Weight\napp, main/sum, 1.5\napp, main;scan, 2.5'
    refuses 'not a profile' collapse <<<$'name; calls; time\nsum; 3; 15\nscan; 1; 25'
    refuses 'not a profile' collapse <<<$'name\tcalls\ttime\nsum\t3\t15\nscan\t1\t25'
    refuses 'not a profile' collapse <<<$'workers: 4\ntimeout: 30\nname: shop'
    refuses 'not a profile' collapse <<<$'[pool]\nworkers = 4\ntimeout = 30'
    refuses 'not a profile' collapse <<<$'cpu0 10 20 30 40\ncpu1 11 21 31 41'
    refuses 'not a profile' collapse <<<$'Problems\n  in "a.py", line 3\n  in "b.py", line 7'
}

test_stacks_of_one_frame_are_read() {
    local stacks=$'-[Shop add:] 4\nRegExp: a+ 2\noperator= 1\nsort rows 3\nworker 7 5'
    equal "$(prof collapse <<<"$stacks")" "$stacks"
}

test_names_survive_folded_text() {
    need jq
    local name stack
    for name in 'a\tb' 'a\t' 'a ' 'a  ' '\ufeffa' 'pid:' 'a, b,' '  a' '12:00:00 a' 'a    b'; do
        for stack in 0 0,0; do
            echo "{\"shared\":{\"frames\":[{\"name\":\"$name\"}]},\"profiles\":[{\"unit\":\"none\",
                \"samples\":[[$stack]],\"weights\":[5]}]}" >in.json
            prof collapse in.json >plain
            prof collapse --meta in.json >meta
            prof diff in.json in.json >changes
            for text in plain meta changes; do
                equal "$(prof convert $text | jq -c '[.shared.frames[].name]')" "$(jq -c '[.shared.frames[].name]' in.json)"
            done
        done
    done
}

test_blanks_before_a_count_only_line_it_up() {
    equal "$(prof collapse <<<$'main;a    1\nmain;a\t2\nmain;bcd 30')" $'main;a 3\nmain;bcd 30'
}

test_py_spys_samples_without_frames_are_counted() {
    printf 'main (a.py:1);f (a.py:3) 5\n 2\nmain (a.py:1) 1\n' >in.txt
    equal "$(prof collapse --strict in.txt | head -n 1)" '(no stack) 2'
}

test_a_last_line_without_an_end_is_read_and_told() {
    { seq -f 'main;f%g 1' 100 && printf 'main;last 12'; } >cut.txt
    warns ':101: the last line has no end' collapse --strict cut.txt
    equal "$(total <actual.out)" 112
    equal "$(printf 'main;a 1\nmain;b 2' | prof collapse 2>&1)" $'main;a 1\nmain;b 2'
}

test_doubted_stacks_name_the_way_to_read_them() {
    printf 'draw: 3\nsetFrame: 4\n' >selectors.txt
    refuses 'say --from folded' collapse selectors.txt
    equal "$(prof collapse --from folded selectors.txt | tail -n 2)" "$(cat selectors.txt)"
}
