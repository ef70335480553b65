# shellcheck shell=bash

test_processes_are_threads() {
    has "$(prof info --to json "$DATA/bcc/profile.txt")" '"name":"Web Content"[^}]*4101[^}]*"total":3'
    has "$(prof info --to json "$DATA/bcc/stackcount.txt")" '"name":"loom"[^}]*4200[^}]*"total":12'
}

test_the_kernel_ends_at_the_delimiter_or_its_entry() {
    has "$(prof collapse --meta "$DATA/bcc/profile.txt")" '\{\},\{"kind":"kernel"\},\{"kind":"kernel"\}\]'
    has "$(prof collapse --meta "$DATA/bcc/offcputime.txt")" \
        '\[\{"module":"libc.so.6"\},\{"kind":"kernel"\},\{"kind":"kernel"\}\]'
}

test_only_the_banner_or_the_user_tells_a_time() {
    has "$(prof info --to json "$DATA/bcc/offcputime.txt")" '"name":"time","unit":"nanoseconds"'
    tail -n +2 "$DATA/bcc/offcputime.txt" >bare.txt
    equal "$(prof collapse bare.txt | total)" 2500
    equal "$(prof collapse --unit us bare.txt | total)" 2500000
}

test_lost_stacks_are_told() {
    { cat "$DATA/bcc/profile.txt" && echo 'WARNING: 8 stack traces could not be displayed.'; } >lost.txt
    refuses 'stack-storage-size' collapse --strict lost.txt
}

test_waits_are_labelled() {
    local input=$DATA/bcc/offwaketime.txt
    equal "$(prof collapse --label wait=lock "$input" | total)" 500000
    equal "$(prof collapse --metric off-cpu --label state=sleeping "$input" | total)" 3500000
    has "$(prof collapse --meta "$input")" '"waker":"weaver 4201"'
    has "$(prof collapse --meta "$input")" '"kind":"kernel"\},\{"kind":"waker"\}'
    has "$(prof info --to json "$input")" '"name":"loom"[^}]*4200[^}]*"total":3500000'
    lacks "$(prof info --to json "$DATA/bcc/profile.txt")" 'off-cpu'
}

test_only_the_last_report_of_memleak_counts() {
    warns 'only its last report' collapse --metric leaked-blocks "$DATA/bcc/memleak.txt"
    equal "$(total <actual.out)" 11
    has "$(prof collapse -q --by line "$DATA/bcc/memleak.txt")" ';grow loom.c:8 160'
    sed 's/Top 10/Top 2/' "$DATA/bcc/memleak.txt" >two.txt
    warns 'only the 2 largest stacks' collapse two.txt
}

test_the_counts_of_profile_are_samples() {
    equal "$(prof info --to json "$DATA/bcc/profile.txt" | jq -r '.metrics[0].role')" samples
}

test_a_banner_alone_has_no_samples() {
    head -n 2 "$DATA/bcc/offcputime.txt" >idle.txt
    refuses 'no samples' collapse idle.txt
}

test_a_banner_above_other_text_is_refused() {
    { head -n 1 "$DATA/bcc/bare-names.txt" && printf '%s\n' 'It failed:' '    no such probe'; } >notes.txt
    refuses 'not a profile' collapse notes.txt
}
