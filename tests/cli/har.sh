# shellcheck shell=bash

test_har_keeps_the_details_of_a_request() {
    prof collapse --meta "$DATA/har/shop.har" >out
    has "$(cat out)" 'missing.json [0-9]+ .*"method":"GET","url":"http://127.0.0.1:[0-9]+/missing.json","status":404'
    has "$(cat out)" ';old [0-9]+ .*"status":302,"redirect":"[^"]*/new/place\?code=REDACTED"'
    has "$(cat out)" ';login [0-9]+ .*"method":"POST".*"size":7,"timings":\{.*"wait":"[0-9.]+ ms"'
    has "$(cat out)" 'items\?page=2&access_token=REDACTED'
    has "$(cat out)" '"creator":"Playwright 1.66'
}

test_har_keeps_no_secret() {
    local file
    for file in "$DATA"/har/*.har; do
        has "$(cat "$file")" hunter2
        lacks "$(prof collapse --meta <"$file" 2>&1)" 'hunter2|ada'
        lacks "$(prof info --to json "$file" 2>&1)" hunter2
    done
}

test_har_redacts_no_more_than_the_secrets() {
    prof collapse --meta "$DATA/har/awkward.har" >out
    has "$(cat out)" '"url":"https://shop.example/cart\?q=tea&API%5FKey=REDACTED"'
    has "$(cat out)" '/go\?next=REDACTED&x=REDACTED&REDACTED&flag".*"redirect":"//other.example/"'
    has "$(cat out)" '"url":"https://shop.example/reset/REDACTED/","status":0,"failure":"net::ERR_FAILED"'
    has "$(cat out)" '"url":"data:text/plain".*"cache":"memory"'
    has "$(cat out)" '"page":"https://shop.example/\?password=REDACTED"'
}

test_har_metrics() {
    prints collapse --metric transferred "$DATA/har/awkward.har" <<<'shop.example;cart 120'
    prints collapse --metric size "$DATA/har/awkward.har" <<<'shop.example;cart 50'
    equal "$(prof collapse --metric errors "$DATA/har/awkward.har" | total)" 2
    equal "$(prof collapse --metric calls "$DATA/har/awkward.har" | total)" 6
}

test_har_orders_requests_across_time_zones() {
    local info
    info=$(prof info "$DATA/har/awkward.har")
    has "$info" '^Duration +3.50 s'
    has "$info" '16.25 ms .* lane 1'
    has "$info" '7.50 ms .* lane 2'
}

test_har_tells_what_it_loses() {
    echo '{"log":{"entries":[{"time":1},{"time":2,"startedDateTime":"soon","request":{"url":"/a"}}]}}' >in.har
    warns 'entry without a URL' collapse in.har
    equal "$(cat actual.out)" '(no host);a 2000000'
    head -n 2 "$DATA/har/awkward.har" >in.har
    warns 'cut short' collapse in.har
    equal "$(cat actual.out)" 'shop.example;cart 10000000'
    head -c 60 "$DATA/har/awkward.har" >in.har
    refuses 'cut short before its first entry' collapse in.har
}

test_har_of_a_newer_major_version_is_told() {
    echo '{"log":{"version":"2.0","entries":[{"time":1,"request":{"url":"http://example.com/"}}]}}' >in.har
    warns 'version 2 of HAR' collapse in.har
}
