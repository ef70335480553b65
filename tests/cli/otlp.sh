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

# As async-profiler writes release 1.9: a value and an attribute that are not packed.
test_otlp_lists_need_not_be_packed() {
    local tables='\x12\x00\x12\x04\x1a\x02\x08\x01\x1a\x00\x1a\x02\x08\x02\x2a\x00\x2a\x03cpu\x2a\x04main'
    tables+='\x2a\x0bthread.name\x32\x00\x32\x0a\x08\x03\x12\x06\x0a\x04oven\x3a\x00\x3a\x03\x0a\x01\x01'
    # usage: with_sample SIX_BYTES
    with_sample() {
        printf '%b' '\x0a\x10\x12\x0e\x12\x0c\x0a\x02\x08\x01\x12\x06' "$1" '\x12\x3d' "$tables"
    }
    with_sample '\x08\x01\x10\x01\x18\x01' >older.pb
    prints collapse --thread oven older.pb <<<'main 1'
    with_sample '\x08\x01\x10\x01\x20\x07' >newer.pb
    prints collapse --thread oven newer.pb <<<'main 7'
    with_sample '\x08\x01\x20\x07\x30\x01' >later.pb
    warns 'later OTLP release' collapse later.pb
    equal "$(cat actual.out)" 'main 7'
}

test_otlp_reads_the_collectors_zstd_files() {
    local file
    need zstd
    for file in bakery-1.10.json bakery-1.9.pb; do
        zstd -qc "$DATA/otlp/$file" >frame
        { with_size frame && with_size frame; } >in
        if ! try_prof collapse --metric samples in >out 2>err; then
            has "$(cat err)" 'without libzstd'
            skip 'needs libzstd'
        fi
        equal "$(total <out)" 12
        head -c -5 in >part
        warns 'last message is cut short' collapse --metric samples part
        equal "$(total <actual.out)" 6
    done
}

test_otlp_metrics_have_roles() {
    local info
    info=$(prof info --to json "$DATA/otlp/bakery-1.10.pb")
    has "$info" '"name":"samples"[^}]*"role":"samples"'
    has "$info" '"name":"time"[^}]*"sampled":true,"samples":"samples"'
    lacks "$info" '"name":"off_cpu"[^}]*"samples"'
}

test_otlp_output_keeps_threads_times_frames_and_metadata() {
    local file=$DATA/otlp/bakery-1.10.pb metric choice
    prof convert "$file" -o out.otlp
    for metric in time samples off_cpu; do
        for choice in --time=0..300ms --time=300ms..850ms --thread=cashier; do
            equal "$(prof collapse -q --metric $metric $choice out.otlp)" \
                "$(prof collapse -q --metric $metric $choice "$file")"
        done
    done
    equal "$(details out.otlp | sed 's/"prof.origin":{[^}]*}//g')" \
        "$(details "$file" | sed 's/"prof.origin":{[^}]*}//g')"
}

test_otlp_output_keeps_nested_metadata_and_final_names() {
    local metadata='"thread.id":7,"request":{"url":"/","tags":[0,0.5,false,null]},"empty":""'
    echo "_Z4scanv;inner_[i] -5 {$metadata,\"calls\":2}" | prof convert -o out.otlp
    equal "$(prof collapse out.otlp)" '_Z4scanv;inner_[i] -5'
    prof collapse --meta out.otlp >out
    grep -qF "$metadata," out
    has "$(cat out)" '"calls":2'
    has "$(prof info --to json out.otlp)" '"unit":"none"'
    echo 'main 0.5' | refuses 'fractions, and OTLP holds only whole numbers' convert --to otlp
}
