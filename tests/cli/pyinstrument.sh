# shellcheck shell=bash

test_a_session_has_lines_samples_and_its_thread() {
    local session=$DATA/pyinstrument/shop.pyisession
    has "$(prof collapse --by line --thread MainThread "$session")" \
        'main shop.py:35;Cart.run shop.py:15;spin shop.py:10;sum '
    has "$(cat "$session")" "\"sample_count\": $(prof collapse --metric samples "$session" | total),"
}

test_a_report_has_first_lines() {
    has "$(prof top --to json "$DATA/pyinstrument/shop.json")" '"Cart.run".*shop.py","line":14'
}

test_own_time_and_threads_are_no_frames() {
    cat >report <<'EOF'
{"root_frame":{"function":"Main","file_path":"<thread>","line_no":7,"time":3,"children":[
  {"function":"f","file_path":"a.py","line_no":1,"time":3,"children":[
    {"function":"[self]","time":1,"children":[]},{"function":"[await]","time":2,"children":[]}]}]}}
EOF
    prints collapse --thread Main report <<<$'f 1000000000\nf;[await] 2000000000'
}

test_damage_is_told() {
    echo '{"frame_records":[[["f"]]]}' >session
    refuses 'a record is not a list of frames and a time' collapse session
    echo '{"root_frame":{"function":"f"}}' >report
    refuses 'a frame has no "time"' collapse report
}
