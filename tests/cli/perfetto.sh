# shellcheck shell=bash

# usage: wrap KEY; standard input as a protobuf field, whose key is given in escapes
wrap() {
    local payload size
    payload=$(mktemp -p .)
    cat >"$payload"
    printf '%b' "$1"
    for ((size = $(wc -c <"$payload"); size > 127; size >>= 7)); do
        printf '%b' "\\x$(printf %x $((size & 127 | 128)))"
    done
    printf '%b' "\\x$(printf %x "$size")"
    cat "$payload"
}

test_annotations_of_every_type_are_metadata() {
    local out
    out=$(prof collapse -q --meta "$DATA/perfetto/slices.pftrace")
    has "$out" '"user":"guest","all":\[true,-2,18446744073709551615,0.1,"inf","0xff",null,'
    has "$out" '\{"k":\[1,2\],"bad":"\["\}\],"old":\{"a":1,"b":\["x"\]\},"posted from":"Start"'
    has "$out" '"status":0'
    has "$out" '\{"file":"shop.cc","line":12,"module":"app"\},\{"file":"io.cc","line":3,'
    has "$out" '"os":"Linux"'
}

test_late_descriptors_name_threads_on_one_clock() {
    local out
    out=$(prof convert -q --to chrome-trace "$DATA/perfetto/slices.pftrace")
    has "$out" '"pid":7,.*"process_name".*"name":"shop"'
    has "$out" '"pid":7,"tid":8,"name":"thread_name".*"name":"ui"'
    has "$out" '"pid":7,.*"thread_name".*"name":"Network"'
    has "$out" '"tid":8,"ts":10,"dur":90,"name":"main"'
    has "$out" '"tid":8,"ts":20,"dur":20,"name":"load"'
}

test_samples_have_their_threads_and_late_symbols() {
    local trace=$DATA/perfetto/samples.pftrace
    has "$(prof info "$trace")" 'worker \(8\)'
    has "$(prof collapse --meta "$trace")" '"file":"hash.h","line":5,[^}]*"kind":"inlined"'
    has "$(prof collapse --meta "$trace")" '"kind":"kernel"'
    equal "$(prof collapse --metric copied "$trace")" 'run;copy 64'
    equal "$(prof collapse --metric alloc "$trace")" 'main;Cart::add;hash 500'
}

test_joined_traces_tell_of_their_samples() {
    cat "$DATA"/perfetto/{slices,samples}.pftrace >both.pftrace
    warns 'metric samples' collapse both.pftrace
    cmp actual.out "$DATA/perfetto/slices.folded"
}

test_compressed_packets_are_read() {
    gzip <"$DATA/perfetto/slices.pftrace" | wrap '\x92\x03' | wrap '\x0a' >packed.pftrace
    prints collapse -q packed.pftrace <"$DATA/perfetto/slices.folded"
    need zstd
    zstd <"$DATA/perfetto/slices.pftrace" | wrap '\xaa\x08' | wrap '\x0a' >packed.pftrace
    prints collapse -q packed.pftrace <"$DATA/perfetto/slices.folded"
}

test_losses_are_told() {
    local said
    warns 'builds on lost ones' collapse "$DATA/perfetto/losses.pftrace"
    said=$(cat actual.err)
    has "$said" 'a name or a stack is missing'
    has "$said" 'without a time stamp'
    has "$said" 'packets were dropped'
    has "$said" 'samples were dropped'
    has "$said" 'ftrace'
}

test_a_heap_graph_is_told() {
    { cat "$DATA/perfetto/slices.pftrace" && printf '\x08\x07' | wrap '\xc2\x03' | wrap '\x0a'; } >in.pftrace
    warns 'heap graph' collapse in.pftrace
}

test_damage_is_told() {
    local trace=$DATA/perfetto/slices.pftrace
    { cat "$trace" && printf '\x0a\x09\x40'; } >cut.pftrace
    warns 'cut short' collapse cut.pftrace
    cmp actual.out "$DATA/perfetto/slices.folded"
    { cat "$trace" && printf '\x0a\x03\x5a\x01\x48'; } >bad.pftrace
    warns 'packet 14 is damaged' collapse bad.pftrace
    { cat "$trace" && printf '\x10\x01'; } >bad.pftrace
    refuses 'offset [0-9]+: .*no packet' collapse --from perfetto bad.pftrace
}

test_text_that_parses_as_a_packet_is_not_claimed() {
    printf '\n\x20%s' 'PaPaPaPaPaPaPaPaPaPaPaPaPaPaPa 5' >in.folded
    has "$(prof info --to json in.folded)" '"format":"folded"'
}
