# shellcheck shell=bash

test_rows_keep_their_thread_state_and_time() {
    local file=$DATA/xctrace/time-profile.xml
    has "$(prof collapse --meta "$file")" '"state":"Blocked"[^]]*"weight":5000000'
    has "$(prof info "$file")" '2.00 ms .* worker \(15392\)'
    has "$(prof info "$file")" 'Duration +7.00 ms'
}

test_frames_keep_their_source() {
    local line
    line=$(prof collapse --meta "$DATA/xctrace/time-profile.xml" | grep Cart)
    has "$line" '"file":"/opt/demo/cart.h".*"line":24'
    has "$line" '"module":"/opt/demo/demo"'
    has "$line" '"core":"CPU 6 \(P Core\)"'
}

test_what_is_missing_is_told() {
    head -n 5 "$DATA/xctrace/time-profile.xml" >short
    warns 'cut short' collapse short
    equal "$(total <actual.out)" 2000000
    sed 's/<backtrace ref="9"/<backtrace ref="8"/' "$DATA/xctrace/time-profile.xml" >dangling
    warns 'dangling:5: left out ref="8"' collapse dangling
    has "$(cat actual.out)" '^\(no stack\) 2000000$'
}

test_other_exports_are_refused_with_the_way_out() {
    echo '<?xml version="1.0"?><trace-toc><run number="1"/></trace-toc>' >toc
    refuses 'table of contents.*--xpath' collapse toc
    echo '<trace-query-result><node><row><string>a</string></row></node></trace-query-result>' >log
    refuses 'no row has a backtrace' collapse log
    sed 's/>1000000</>soon</' "$DATA/xctrace/time-profile.xml" >words
    refuses '<weight> holds "soon"' collapse words
}

test_a_table_without_rows_has_no_samples() {
    echo '<trace-query-result><node><schema name="time-profile"/></node></trace-query-result>' >idle.xml
    refuses 'no samples' collapse idle.xml
}
