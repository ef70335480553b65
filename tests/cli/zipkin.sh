# shellcheck shell=bash

test_zipkin_keeps_services_tags_and_annotations() {
    local line
    line=$(prof collapse --meta "$DATA/zipkin/checkout.json" | grep ';charge 25000000')
    has "$line" '"service":"payments","span.kind":"server","http.response.status_code":"502"'
    has "$line" '"error.message":"bank is down".*"error":true'
    has "$line" '"events":\[\{"event":"retry","after":"20.00 ms"\}\]'
}

test_zipkin_joins_the_parts_of_a_span() {
    equal "$(prof collapse --metric calls "$DATA/zipkin/shared.json" | total)" 7
    prints collapse --metric errors "$DATA/zipkin/shared.json" <<<'get /;call;try east 1'
    prof collapse --meta "$DATA/zipkin/shared.json" >out
    has "$(cat out)" 'try east 20000 .*"error.message":"sent late"'
    has "$(cat out)" 'call 30000 .*"remote":"2001:db8::1"'
}

test_zipkin_version_1_has_services_and_tags() {
    has "$(prof collapse --meta "$DATA/zipkin/version1.json")" 'render 25000 .*"service":"back","lc":"views"'
}

test_zipkin_skips_a_span_without_an_id() {
    echo '[{"traceId":"1","duration":1},{"traceId":"1","id":"2","duration":3}]' >in.json
    warns 'skipped a span without an id' collapse in.json
    equal "$(cat actual.out)" '(unnamed) 3000'
}
