# shellcheck shell=bash
# top.
EXAMPLES=$TESTS/../examples

test_top_counts_recursion_once() {
    with_unit time nanoseconds 'main;walk;walk;leaf 3000000 calls=6' 'main;walk 1000000 calls=2' >in.txt
    prints top in.txt <<'EOF'
Total time: 4.00 ms

   Self   Self%    Total   Total%  Calls   Per call  Function
3.00 ms  75.00%  3.00 ms   75.00%      6  500.00 µs  leaf
1.00 ms  25.00%  4.00 ms  100.00%      2    2.00 ms  walk
   0 ns   0.00%  4.00 ms  100.00%      0             main
EOF
    equal "$(prof top --to json --sort total --limit 2 in.txt | jq -c '[.functions[].name]')" '["walk","main"]'
    equal "$(prof top --to json --function '^walk$' in.txt | jq -c '.functions[] | [.callers, .callees] | map(map([.name, .weight]))')" \
        '[[["main",4000000],["walk",3000000]],[["leaf",3000000],["walk",3000000]]]'
    has "$(prof top --function leaf in.txt)" 'Callers of leaf'
    has "$(prof top --to markdown <<<'a|<b> 1')" '\| a\\\|&lt;b&gt; \|$'
}

test_top_agrees_with_go_tool_pprof() {
    need go
    local recording
    recording=$(find "$DATA/pprof" -name '*cpu*' ! -name '*.folded' | sort | head -n 1)
    HOME=$PWD go tool pprof -symbolize=none -top -unit=ns -nodefraction=0 -nodecount=0 "$recording" |
        awk '$2 ~ /%$/ && $1 != "flat" { sub(/ \(.*inline\)$/, ""); printf "%s %.0f %.0f\n", $6, $1, $4 }' | sort >expected
    [ -s expected ]
    prof top --to json "$recording" | jq -r '.functions[] | "\(.name) \(.self) \(.total)"' | sort | diff expected -
}

test_top_reads_the_example_with_metadata() {
    has "$(prof top "$EXAMPLES/metadata.folded")" 'Per call'
}
