# shellcheck shell=bash

# A profile's metadata, without what differs from file to file.
details() {
    prof collapse --meta "$@" | sed '1d; s/"input":"[^"]*"//g'
}

# As the Collector's file exporter writes a message.
with_size() {
    local size
    size=$(wc -c <"$1")
    printf '%b' "\\0\\0\\x$(printf %02x $((size / 256)))\\x$(printf %02x $((size % 256)))"
    cat "$1"
}

test_otlp_profile_keeps_frames_attributes_and_links() {
    local line
    line=$(details "$DATA/otlp/bakery-1.10.pb" | grep knead)
    has "$line" '"process.executable.name":"bakery","batch":"rye"'
    has "$line" '"trace":"4bf92f3577b34da6a3ce929d0e0e4736","span":"00f067aa0ba902b7"'
    has "$line" '"file":"bakery.cc","line":17,"module":"/usr/bin/bakery","kind":"native"'
    has "$line" '"line":8,[^}]*"kind":"inlined"'
    has "$(details --metric off_cpu "$DATA/otlp/bakery-1.10.pb")" '"module":"vmlinux","kind":"kernel"'
    has "$(prof collapse --no-demangle "$DATA/otlp/bakery-1.10.pb")" '_ZN4oven4bakeEi'
}

test_otlp_releases_and_encodings_agree() {
    local file info
    for file in "$DATA"/otlp/bakery-*; do
        equal "$(details "$file")" "$(details "$DATA/otlp/bakery-1.10.pb")"
        info=$(prof info "$file")
        has "$info" '^Duration +1.00 s'
        has "$info" '150.00 ms .* baker \(71\)'
        has "$info" '150.00 ms .* cashier \(72\)'
    done
    equal "$(details "$DATA/otlp/checkout.json")" "$(details "$DATA/otlp/checkout.pb")"
}

test_otlp_names_the_release() {
    local release
    for release in 1.5 1.7 1.8 1.9 1.10; do
        has "$(prof info "$DATA/otlp/bakery-$release.pb")" "^OTLP release .*$release"
    done
}

test_otlp_waits_are_stamped_at_their_end() {
    has "$(prof convert --metric off_cpu "$DATA/otlp/bakery-1.10.pb" | tr -d '\n')" \
        '"at":60000000[,}].*"at":800000000[,}]'
}

test_otlp_trace_keeps_attributes_status_and_events() {
    prof collapse --meta "$DATA/otlp/checkout.json" >out
    has "$(cat out)" '"items":\["tea","cups"\],"total":12.5,"cached":false,"tag.calls":7'
    has "$(cat out)" '"service":"payments","instance":"payments-1","span.kind":"server"'
    has "$(cat out)" '"error.message":"bank is down","error":true,"events":\[\{"event":"retry","attempt":2,'
    has "$(cat out)" '"payments shard":"3"'
}

test_otlp_reads_what_tempo_and_jaeger_answer() {
    local spans='[{"scopeSpans":[{"spans":[{"traceId":"S/kvNXezTaajzpKdDg5HNg==","spanId":"APBnqgupArc=",
        "name":"ask","kind":"SPAN_KIND_CLIENT","startTimeUnixNano":"10","endTimeUnixNano":17,
        "status":{"code":"STATUS_CODE_ERROR"},"attributes":[{"key":"nested","value":{"kvlistValue":
        {"values":[{"key":"a","value":{"doubleValue":"NaN"}},{"key":"b","value":{}},
        {"key":"c","value":{"doubleValue":0.30000000000000004}}]}}}]}]}]}]' document
    for document in "{\"batches\":$spans}" "{\"trace\":{\"resourceSpans\":$spans}}" \
        "{\"result\":{\"resourceSpans\":$spans}}"; do
        has "$(prof collapse --meta <<<"$document")" \
            '^ask 7 .*"span.kind":"client","nested":\{"a":"nan","b":null,"c":0.30000000000000004\},"error":true'
    done
}

test_otlp_sums_the_messages_of_a_file() {
    cat "$DATA/otlp/bakery-1.10.json" "$DATA/otlp/bakery-1.5.json" >in.json
    equal "$(prof collapse --metric samples in.json | total)" 12
    { with_size "$DATA/otlp/bakery-1.10.pb" && with_size "$DATA/otlp/bakery-1.9.pb"; } >in.pb
    equal "$(prof collapse --metric samples in.pb | total)" 12
    head -c $(($(wc -c <in.pb) - 9)) in.pb >part.pb
    warns 'last message is cut short' collapse --metric samples part.pb
    equal "$(total <actual.out)" 6
    with_size "$DATA/otlp/checkout.pb" >in.pb
    prints collapse in.pb <"$DATA/otlp/checkout.folded"
}

test_otlp_gives_old_samples_a_value_for_each_type() {
    cat >in.json <<EOF
{"resourceProfiles":[{"scopeProfiles":[{"profiles":[{"stringTable":["","heap","count","KiB","f"],
  "sampleType":[{"typeStrindex":1,"unitStrindex":2},{"typeStrindex":1,"unitStrindex":3}],
  "sample":[{"locationsLength":1,"value":[3,2]}],"locationIndices":[0],
  "locationTable":[{"line":[{}]}],"functionTable":[{"nameStrindex":4}]}]}]}]}
EOF
    prints collapse in.json <<<'f 3'
    prints collapse --metric heap_bytes in.json <<<'f 2048'
}

test_otlp_tells_what_it_loses() {
    sed 's/"stackIndex": 4/"stackIndex": 99/' "$DATA/otlp/bakery-1.10.json" >in.json
    warns 'outside the table of stacks' collapse --metric samples in.json
    has "$(cat actual.out)" '^\(no stack\) 2$'
    sed 's/"locationsLength": 1/"locationsLength": 9/' "$DATA/otlp/bakery-1.7.json" >in.json
    refuses "outside its profile's list" collapse --strict in.json
    sed 's/"nameStrindex": 10/"nameStrindex": 99/' "$DATA/otlp/bakery-1.10.json" >in.json
    refuses 'outside the table of strings' collapse --strict in.json
    sed 's/"period": "50"/"period": "often"/' "$DATA/otlp/bakery-1.10.json" >in.json
    refuses "wrong type for 'period'" collapse --strict in.json
    sed 's/"endTimeUnixNano"/"unknown"/' "$DATA/otlp/checkout.json" >in.json
    refuses 'lacks a start or an end' collapse --strict in.json
    cat "$DATA/otlp/checkout.json" "$DATA/otlp/bakery-1.10.json" >in.json
    warns 'spans are left out' collapse in.json
    cmp actual.out "$DATA/otlp/bakery.folded"
}

test_otlp_refusals() {
    cat "$DATA/otlp/bakery-1.10.pb" "$DATA/otlp/bakery-1.10.pb" >in.pb
    refuses 'several dictionaries' collapse in.pb
    head -c 500 "$DATA/otlp/bakery-1.10.pb" >in.pb
    refuses 'cut short' collapse in.pb
    head -c 500 "$DATA/otlp/bakery-1.10.json" >in.json
    refuses 'first message is cut short' collapse in.json
    sed 's/"dictionary"/"other"/' "$DATA/otlp/bakery-1.10.json" >in.json
    refuses 'no table of strings' collapse in.json
    sed 's/"values": \["2"\]/"values": ["9000000000000000000"]/' "$DATA/otlp/bakery-1.10.json" >in.json
    refuses 'past 64 bits' collapse in.json
    { cat "$DATA/otlp/bakery-1.5.pb" && printf '\x32\x00'; } >in.pb
    refuses 'OTLP 1.6' collapse in.pb
    # A ProfileContainer, with an id and a start.
    printf '\x0a\x1f\x12\x1d\x12\x1b\x0a\x10%s\x11%s' sixteen-bytes-id 8--bytes >in.pb
    refuses 'OTLP 1.3' collapse in.pb
}

test_otlp_does_not_claim_metrics() {
    # One resource with one scope, and a metric named "load".
    printf '\x0a\x0a\x12\x08\x12\x06\x0a\x04load' >in.pb
    refuses 'not a profile' collapse in.pb
}
