# shellcheck shell=bash

test_threads_keep_their_names_and_ids() {
    has "$(prof info "$DATA/sample/report.txt")" '^ *100 .* disk writer \(7002\)'
    has "$(prof info "$DATA/sample/report.txt")" '^ *3 .* demo.jobs'
    has "$(prof info "$DATA/sample/report.txt")" 'com.apple.main-thread \(7001\)'
}

test_frames_keep_their_source_and_the_report_its_facts() {
    prof collapse --meta "$DATA/sample/report.txt" >meta
    has "$(grep 'Cart::add ' meta)" '"file":"cart.cpp".*"line":4'
    has "$(grep 'Cart::add ' meta)" '"module":"demo app"'
    has "$(head -n 1 meta)" '"os":"macOS 14.4 \(23E214\)"'
}

test_a_trimmed_report_is_read_without_its_time() {
    sed -n '/^Call graph/,$p' "$DATA/sample/report.txt" >trimmed
    prints collapse trimmed <"$DATA/sample/samples.folded"
    refuses "no metric 'time'" collapse --metric time trimmed
}

test_joined_reports_are_summed() {
    cat "$DATA/sample/report.txt" "$DATA/sample/report.txt" >both
    equal "$(prof collapse both | total)" 406
}

test_a_damaged_graph_is_refused() {
    sed 's/+   90 main/+     90 main/' "$DATA/sample/report.txt" >skips
    refuses 'skips:14: this row is at level 3, but there is no row at level 2' collapse skips
    sed 's/+   90 main/+    90 main/' "$DATA/sample/report.txt" >odd
    refuses 'odd:14: .*indentation' collapse odd
    sed 's/90 main/main/' "$DATA/sample/report.txt" >bare
    refuses 'bare:14: .*not a count and a name' collapse bare
    head -n 9 "$DATA/sample/report.txt" >header
    refuses 'ends before its "Call graph:"' collapse header
}

test_doubtful_graphs_earn_a_warning() {
    head -n 15 "$DATA/sample/report.txt" >short
    warns 'ends inside its call graph' collapse short
    equal "$(total <actual.out)" 100
    sed 's/90 main/80 main/' "$DATA/sample/report.txt" >light
    warns 'weighs less than its children' collapse light
}
