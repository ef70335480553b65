# shellcheck shell=bash

test_sizes_are_bytes_and_frames_have_their_source() {
    local out
    out=$(prof collapse --strict --meta "$DATA/v8-heap/primes.heapprofile")
    has "$out" '"metric":"inuse_space","unit":"bytes"'
    has "$out" '"file":"node:internal/modules/run_main","line":155'
}

test_samples_are_counted() {
    echo '{"samples":[{"nodeId":2},{"nodeId":2},{"nodeId":9}],
        "head":{"id":2,"selfSize":64,"callFrame":{"functionName":"f"}}}' >in.heapprofile
    equal "$(prof collapse --metric samples in.heapprofile)" 'f 2'
}

test_a_deep_tree_is_read() {
    awk 'BEGIN {
        printf "{\"head\":"
        for (i = 0; i < 100000; i++) printf "{\"callFrame\":{\"functionName\":\"f\"},\"children\":["
        printf "{\"selfSize\":8}"
        for (i = 0; i < 100000; i++) printf "]}"
        print "}" }' >in.heapprofile
    equal "$(prof collapse in.heapprofile | awk -F';' '{ print NF, $NF }')" '100001 (anonymous) 8'
}
