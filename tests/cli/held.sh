# shellcheck shell=bash
# What a reader must keep until later in its file is bounded, by --max-input or by the depth.

# usage: stops_at_limit FORMAT START REPEATED
stops_at_limit() {
    { printf %s "$2"; printf "$3%.0s" {1..600000}; } >in
    refuses 'to be held in memory take more than the limit of 1000000 bytes; --max-input' \
        collapse --from "$1" --max-input 1000000 in
}

test_tables_and_strings() {
    stops_at_limit firefox '{"threads":[{"samples":{"stack":[' '1,'
    stops_at_limit firefox '{"shared":{"stringArray":[' '"a",'
}

test_a_thread_that_was_added_is_no_longer_held() {
    local thread='{"stringArray":["main"],"funcTable":{"name":[0]},"frameTable":{"func":[0]},
        "stackTable":{"frame":[0],"prefix":[null]},"samples":{"stack":[0]}}'
    { printf '{"meta":{},"libs":[],"threads":['; printf "$thread,%.0s" {1..20000}; echo "$thread]}"; } >in
    prints collapse --from firefox --max-input 1000000 in <<<'main 20001'
}

test_samples_that_wait_for_their_stacks_or_weights() {
    stops_at_limit perfview '<StackSource><Samples>' '<Sample StackID="2"/>'
    stops_at_limit cpuprofile '{"samples":[' '1,'
    stops_at_limit cpuprofile '{"timeDeltas":[' '1,'
    stops_at_limit safari '{"recording":{"sampleStackTraces":[' '{},'
    stops_at_limit safari '{"recording":{"sampleDurations":[' '1,'
    stops_at_limit stackprof '{"raw":[' '1,'
    stops_at_limit stackprof '{"raw_timestamp_deltas":[' '1,'
    stops_at_limit v8-log '{"ticks":[' '{"tm":1},'
    stops_at_limit speedscope '{"profiles":[{"samples":[' '[0],'
    stops_at_limit speedscope '{"profiles":[{"weights":[' '1,'
}

test_requests_and_spans() {
    stops_at_limit har '{"log":{"entries":[' '{"request":{"url":"/"}},'
    stops_at_limit zipkin '[' '{"id":"1"},'
}

test_values_that_are_held_whole() {
    stops_at_limit chrome-trace '{"traceEvents":[{"args":{"a":[' '1,'
    stops_at_limit firefox '{"meta":{"a":[' '1,'
    stops_at_limit ncdu '[1,0,{"a":[' '1,'
    stops_at_limit ghc '{"profile":{"children":[' '{},'
}

# usage: stops_at_depth FORMAT START FRAME
stops_at_depth() {
    refuses 'deeper than the limit of 1,000,000' collapse --from "$1" < <(echo "$2" && yes "$3")
}

test_a_stack_that_never_ends() {
    stops_at_depth bpftrace '@[' '    f+1'
    stops_at_depth jstack '"main" #1 nid=1' '  at Shop.run(Shop.java:1)'
    stops_at_depth v8-log '{"ticks":[{"s":[' '0,0,'
    stops_at_depth xctrace '<trace-query-result><row><backtrace><frame id="1" name="f"/>' '<frame ref="1"/>'
}
