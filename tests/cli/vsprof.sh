# shellcheck shell=bash

test_frames_keep_their_source_and_the_process_its_name() {
    has "$(prof collapse --meta "$DATA/vsprof/sampled.csv" | grep find)" 'map.h".*"line":1204'
    has "$(prof info "$DATA/vsprof/sampled.csv")" '8,735 .* demo.exe'
}

test_times_are_milliseconds_and_the_first_level_may_be_any() {
    printf '%s\n' 'Level,Function Name,Elapsed Inclusive Time' '1,main,"1,000.50"' '2,work,0.25' >tree
    prints collapse tree <<'END'
main 1000250000
main;work 250000
END
}

test_percentages_of_no_total_are_left_out() {
    printf '%s\n' 'Level,Function Name,Number of Calls,Elapsed Exclusive Time %' '1,main,3,100' >tree
    warns 'only percentages' collapse tree
    equal "$(cat actual.out)" 'main 3'
}

test_bad_cells_are_refused() {
    sed 's/"4,000"/"4,000.25"/' "$DATA/vsprof/instrumented.csv" >tree
    refuses 'tree:4: "4,000.25" under "Number of Calls" is not a count' collapse tree
    sed 's/^3,/5,/' "$DATA/vsprof/instrumented.csv" >tree
    refuses 'tree:5: this row is at level 5' collapse tree
    printf '%s\n' 'Level,Function Name' '1,main' >tree
    refuses 'no column has samples, times or calls' collapse tree
}

test_lines_may_end_in_a_lone_carriage_return() {
    tr '\n' '\r' <"$DATA/vsprof/sampled.csv" >mac.csv
    prints collapse mac.csv <"$DATA/vsprof/sampled.folded"
}
