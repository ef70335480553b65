# shellcheck shell=bash
LOOM=$DATA/procstack/loom.txt

test_threads_and_processes_are_kept() {
    has "$(prof info --to json "$LOOM")" '"pid":8913040,"tid":110231691,"total":2'
    has "$(prof collapse --no-comm "$LOOM")" '^__start;main;usleep;_p_nsleep 2$'
}

test_a_cut_is_told() {
    head -n -1 "$LOOM" >short.txt
    warns 'last stack stops at Loom::weave' collapse short.txt
    head -c -20 "$LOOM" >short.txt
    refuses 'cut short' collapse --strict short.txt
}
