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
