# shellcheck shell=bash
TEXT=$DATA/perf-script/threads.txt

# Puts standard input into a page.
page() {
    echo '<html><body><h1>Run 12</h1><hr>'
    cat
    echo '</body></html>'
}

test_profs_own_graph_is_read_in_full() {
    prof svg "$TEXT" >graph.svg
    page <graph.svg >inline.html
    echo "<img src=\"data:image/svg+xml;base64,$(base64 <graph.svg | tr -d '\n')\">" | page >address.html
    prof convert --strict graph.svg | jq -c .profiles >expected
    prof convert --strict inline.html | jq -c .profiles | cmp expected -
    prof convert --strict address.html | jq -c .profiles | cmp expected -
}

test_a_graph_far_down_the_page_is_found() {
    { seq -f '<p>row %g' 20000 && cat "$DATA/svg/flamegraph.svg"; } | page >long.html
    prints collapse -q long.html <"$DATA/svg/drawn.folded"
}

test_further_graphs_are_told() {
    cat "$DATA/svg/flamegraph.svg" "$DATA/svg/early.svg" | page >two.html
    warns 'several flame graphs' collapse two.html
    cmp actual.out "$DATA/svg/drawn.folded"
}

test_other_pages_are_refused() {
    echo '<p><svg><title>A logo</title></svg></p>' | page >logo.html
    refuses 'not a profile' collapse logo.html
    refuses 'holds no flame graph' collapse --from svg-page logo.html
    head -n -3 "$DATA/svg/flamegraph.svg" | page | head -n -1 >short.html
    refuses 'cut short' collapse short.html
}
