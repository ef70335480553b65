# shellcheck shell=bash

test_lines_and_the_crash_are_kept() {
    prints collapse --by line --label current=true "$DATA/faulthandler/crash.txt" \
        <<<'<module> crash.py:13;größe crash.py:5 1'
    has "$(prof info "$DATA/faulthandler/crash.txt")" 'fatal error.*Aborted'
}

test_python_3_14_and_a_logs_prefixes() {
    sed 's/^/web-1 | /' >log <<'EOF'
Thread 0x00000000000000ff [packer 1] (most recent call first):
  File "C:\users\xavier\a.py", line ??? in pause

Current thread's C stack trace (most recent call first):
  Binary file "python", at _Py_DumpStack+0x42 [0x5b27f7d7147e]
Stack (most recent call first):
  File "b.py", line 2 in main
EOF
    warns 'C stack is left out' collapse log
    equal "$(cat actual.out)" $'main 1\npause 1'
    prints collapse -q --thread 'packer 1' --by file log <<<'C:\users\xavier\a.py 1'
}

test_what_is_missing_is_told() {
    printf '%s\n' '  File "a.py", line 1 in lost' 'Stack (most recent call first):' \
        '  Garbage-collecting' '  File "a.py", line 2 in deep' '  ...' >dump
    warns 'dump:1: skipped frames' collapse dump
    has "$(cat actual.err)" 'dump:5: faulthandler stops after 100 frames'
    equal "$(cat actual.out)" 'deep;(garbage collector) 1'
    sed '3s/ File/ Fiwarning: le/' "$DATA/faulthandler/timeout.txt" >mixed
    warns 'mixed:4: other text stands within this stack' collapse mixed
}
