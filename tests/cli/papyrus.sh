# shellcheck shell=bash

test_each_stack_is_a_thread() {
    has "$(prof info "$DATA/papyrus/script.log")" '30.00 ms .* stack \(12\)'
}

test_calls_keep_their_object() {
    has "$(prof collapse --meta "$DATA/papyrus/script.log")" 'OnActivate 96000000 .*"object":"TownGate \(00018A56\)"'
    equal "$(prof collapse --metric calls "$DATA/papyrus/script.log" | total)" 3
}

test_joined_logs_are_summed() {
    cat "$DATA/papyrus/script.log" "$DATA/papyrus/script.log" >both
    equal "$(prof collapse --strict both | total)" 260000000
}

test_other_lines_are_skipped_aloud() {
    sed '3i 1005:JUMP:11' "$DATA/papyrus/script.log" >odd
    warns 'odd:3: skipped "1005:JUMP:11"' collapse odd
    cmp actual.out "$DATA/papyrus/script.folded"
}

test_the_games_ordinary_log_is_no_profile() {
    printf '%s\n' '[05/01/2024 - 12:00:00PM] Papyrus log opened (PC)' '[05/01/2024 - 12:00:01PM] VM is thawing...' >log
    refuses 'not a profile' collapse log
}
