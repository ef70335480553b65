# shellcheck shell=bash

test_a_logs_prefixes_and_cached_modules_change_nothing() {
    sed -e '3a import time: cached    | cached     |   os' -e 's/^/web-1 | /' \
        "$DATA/importtime/json.txt" >log
    prints collapse --strict log <"$DATA/importtime/json.folded"
}

test_imports_without_their_importer_are_told() {
    printf 'import time: %s\n' '5 | 5 | os' '3 | 3 |     _json' '4 | 7 |   json.decoder' >short
    warns 'lack the row of the module that made them' collapse short
    equal "$(cat actual.out)" $'(unfinished);json.decoder 4000\n(unfinished);json.decoder;_json 3000\nos 5000'
}

test_mixed_and_broken_rows_are_told() {
    printf 'import time: %s\n' '90 | 90 |   a' '5 | 5 |   b' '4 | 9 | c' >mixed
    warns 'mixed their rows' collapse mixed
    echo 'import time: 12 |' >>mixed
    warns 'mixed:4: skipped a row' collapse mixed
}
