# shellcheck shell=bash
# Jaeger's reader, and through it what all the readers of spans share.

# usage: span ID PARENT NAME START DURATION; the times are microseconds
span() {
    printf '{"traceID":"1","spanID":"%s","references":[{"refType":"CHILD_OF","spanID":"%s"}],' "$1" "$2"
    printf '"operationName":"%s","startTime":%s,"duration":%s}\n' "$3" "$4" "$5"
}

# Makes a trace of the spans on standard input.
trace() {
    echo "{\"spans\":[$(paste -sd,)]}"
}

test_jaeger_keeps_services_tags_and_logs() {
    local line
    line=$(prof collapse --meta "$DATA/jaeger/checkout.json" | grep ';charge 25000000')
    has "$line" '"service":"payments","instance":"192.0.2.7"'
    has "$line" '"http.status_code":502,"error":true'
    has "$line" '"events":\[\{"event":"retry","attempt":2,"after":"20.00 ms"\}\],"duration":"35.00 ms"'
    has "$line" '"trace":"4bf92f3577b34da6a3ce929d0e0e4736"'
    has "$line" '"module":"payments"'
    has "$(prof info --to json "$DATA/jaeger/checkout.json")" '"payments jaeger.version":"Go-2.30.0"'
}

test_jaeger_tag_named_calls_is_no_count_of_calls() {
    has "$(prof collapse --meta "$DATA/jaeger/checkout.json")" 'load cart 15000000 \{"calls":1,.*"tag.calls":7'
}

test_jaeger_counts_spans_and_errors() {
    equal "$(prof collapse --metric calls "$DATA/jaeger/checkout.json" | total)" 7
    prints collapse --metric errors "$DATA/jaeger/checkout.json" <<<'GET /checkout;POST /charge;charge 1'
}

test_jaeger_tags_are_labels() {
    equal "$(prof collapse --label service=payments "$DATA/jaeger/checkout.json" | total)" 35000000
    prints collapse --label error=true "$DATA/jaeger/checkout.json" <<<'GET /checkout;POST /charge;charge 25000000'
}

test_jaeger_puts_concurrent_spans_in_lanes() {
    local info
    info=$(prof info "$DATA/jaeger/checkout.json")
    has "$info" '^Duration +130.00 ms'
    has "$info" '^Threads +2$'
    # The receipt outlives the root, and takes the lane that the payment has left.
    has "$info" '85.00 ms .* lane 1'
    has "$info" '85.00 ms .* lane 2'
}

test_jaeger_concurrent_children_count_once_against_their_parent() {
    { span a 0 root 1 100 && span b a one 11 60 && span c a two 21 60 && span d a three 31 10; } |
        trace >in.json
    prints collapse in.json <<EOF
root 30000
root;one 60000
root;three 10000
root;two 60000
EOF
    prints collapse --metric critical in.json <<EOF
root 30000
root;one 10000
root;two 60000
EOF
}

test_jaeger_children_outside_their_parent_take_nothing_from_it() {
    { span a 0 root 100 10 && span b a early 1 50 && span c a late 200 7; } | trace >in.json
    prints collapse in.json <<<$'root 10000\nroot;early 50000\nroot;late 7000'
    prints collapse --metric critical in.json <<<'root 10000'
}

test_jaeger_makes_roots_of_orphans_and_cycles() {
    span a ff orphan 1 5 | trace >in.json
    warns "parent of span 'orphan' is missing" collapse --strict in.json
    equal "$(cat actual.out)" 'orphan 5000'
    { span a b hen 1 9 && span b a egg 2 3 && span c c self 1 1; } | trace >in.json
    warns "'hen' is its own ancestor.*2 times" collapse in.json
    equal "$(cat actual.out)" $'hen 6000\nhen;egg 3000\nself 1000'
}

test_jaeger_reads_a_deep_chain() {
    awk 'BEGIN { for (i = 50000; i > 0; i--)
        printf "{\"spanID\":\"%d\",\"parentSpanID\":\"%d\",\"startTime\":1,\"duration\":2}\n", i, i - 1 }' |
        trace >in.json
    has "$(prof info in.json)" '^Depth +50,?000'
}

test_jaeger_process_ids_hold_within_one_trace() {
    cat >in.json <<EOF
[{"processes":{"p1":{"serviceName":"east"}},
  "spans":[{"traceID":"1","spanID":"a","operationName":"x","startTime":1,"duration":1,"processID":"p1"}]},
 {"spans":[{"traceID":"2","spanID":"a","operationName":"y","startTime":1,"duration":2,"processID":"p1",
            "references":[{"refType":"CHILD_OF","traceID":"1","spanID":"a"}]},
           {"traceID":"2","spanID":"b","operationName":"z","startTime":1,"duration":3,
            "process":{"serviceName":"north"}}],
  "processes":{"p1":{"serviceName":"west"}}}]
EOF
    prof collapse --meta in.json >out
    has "$(cat out)" '^x 1000 .*"service":"east"'
    has "$(cat out)" '^y 2000 .*"service":"west"'
    has "$(cat out)" '^z 3000 .*"service":"north"'
}

test_jaeger_tells_what_it_loses() {
    { span a 0 good 1 5 && span b a backwards 1 -5 && echo '{"spanID":"c"}'; } | trace >in.json
    warns 'span b ends before it starts' collapse in.json
    has "$(cat actual.err)" 'skipped a span without'
    equal "$(cat actual.out)" 'good 5000'
    sed 's/"errors": null/"errors": [{"code": 404, "msg": "trace not found"}]/' \
        "$DATA/jaeger/checkout.json" >in.json
    refuses 'trace not found' collapse --strict in.json
}

test_jaeger_cut_short() {
    head -n 3 "$DATA/jaeger/checkout.json" >in.json
    warns 'cut short' collapse in.json
    equal "$(cat actual.out)" $'SELECT card 10000000\nload cart 15000000'
    head -c 120 "$DATA/jaeger/checkout.json" >in.json
    refuses 'cut short before its first span' collapse in.json
}

test_jaeger_ranks_a_span_by_its_whole_duration() {
    { span a 0 get 1 5 && span b 0 get 10 90 && span c b query 10 89 && span d b query 11 80; } |
        trace >in.json
    has "$(prof collapse --meta --meta-limit 1 in.json)" '^get 6000 .*"span":"b"'
}

test_jaeger_lists_lanes_from_the_lowest_up() {
    equal "$(prof convert "$DATA/jaeger/checkout.json" | jq -c '[.profiles[].name]')" '["lane 1","lane 2"]'
}
