# shellcheck shell=bash

test_frames_keep_their_source_and_the_profile_its_command() {
    local file
    for file in counts.prof json.prof; do
        prof collapse --meta "$DATA/ghc/$file" >meta
        has "$(head -n 1 meta)" '"command":"demo'
        has "$(grep -m 1 'Main.fib ' meta)" '"file":"Demo.hs","line":10.*"file":"Demo.hs","line":4'
    done
}

test_reports_before_ghc_8_have_no_source_column() {
    sed -E 's/ SRC / /; s/ (<[a-z-]+>|Demo.hs:[^ ]+) / /' "$DATA/ghc/counts.prof" >old
    prints collapse old <"$DATA/ghc/counts.time.folded"
}

test_what_the_text_leaves_out_is_told() {
    sed '/^   squares/d' "$DATA/ghc/shares.prof" >gap
    warns 'leave out 51% of the stated totals; \+RTS -P' collapse gap
    sed '$a stray' "$DATA/ghc/counts.prof" >stray
    warns 'skipped "stray"' collapse stray
    head -n 11 "$DATA/ghc/counts.prof" >flat
    refuses 'ends before its tree' collapse flat
}

test_json_keys_come_in_any_order() {
    cat >reordered <<'END'
{"profile": {"children": [{"more": {"ticks": 9, "children": [{}]}, "ticks": 2, "id": 2},
                          {"id": 3, "ticks": 4}], "id": 1, "ticks": 1},
 "tick_interval": 500,
 "cost_centres": [{"label": "MAIN", "module": "MAIN", "id": 1},
                  {"label": "go", "module": "Lib", "id": 2}]}
END
    warns 'cost centre 3 is not listed' collapse reordered
    diff -u - actual.out <<'END'
MAIN 500000
MAIN;Lib.go 1000000
MAIN;[unknown] 2000000
END
    sed 's/"ticks": 4/"ticks": "many"/' reordered >words
    refuses '"ticks" is not a number' collapse words
}
