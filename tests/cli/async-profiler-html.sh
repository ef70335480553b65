# shellcheck shell=bash

pages=$DATA/async-profiler-html

# The self weight of Shop.price in the folded stacks on standard input.
price() {
    grep 'Shop.price [0-9]*$' | total
}

test_kinds_follow_each_version_s_palette() {
    local page
    for page in v2.0 v4.5; do
        has "$(prof collapse --meta "$pages/$page.html")" '"file":"com/shop/Cart.java","kind":"inlined"'
        has "$(prof collapse --meta "$pages/$page.html")" '\{"kind":"native"\},\{"kind":"kernel"\}'
    done
}

test_thread_frames_become_threads() {
    prof collapse --strict "$pages/threads.html" >stacks
    equal "$(total <stacks)" 16
    equal "$(price <stacks)" 10
    lacks "$(cat stacks)" 'tid=|0x0000'
    equal "$(prof collapse --thread clerk "$pages/threads.html" | total)" 5
}

test_a_tree_view_is_read() {
    prof collapse --strict "$pages/tree.html" >stacks
    equal "$(total <stacks)" 21
    equal "$(price <stacks)" 16
}

test_an_old_tree_view_of_callers_is_turned_round() {
    printf '%s\n' '<!DOCTYPE html>' '<title>Tree view</title>' \
        '<div style="padding-left: 25px;">Backtrace view, total samples: 1,200 </div>' '<ul class="tree">' \
        '<li><div>[0] 100.00% 1,200</div><span class="green"> Queue&lt;int&gt;::pop</span>' '<ul>' \
        '<li><div>[1] 100.00% 1,200</div><span class="green"> shop/Till.run</span>' '</ul>' '</ul>' >old.html
    prints collapse --strict old.html <<<'shop.Till.run;Queue<int>::pop 1200'
}

test_the_unit_is_the_page_s_or_the_user_s() {
    sed 's/Flame Graph/Lock profile (ns)/' "$pages/v4.5.html" >locks.html
    has "$(prof collapse --meta locks.html)" '"metric":"time","unit":"nanoseconds"'
    has "$(prof collapse --meta --unit bytes "$pages/v4.5.html")" '"metric":"bytes","unit":"bytes"'
}

test_a_graph_that_may_be_reversed_is_told() {
    sed 's/inverted = false/inverted = true/' "$pages/v4.5.html" >icicle.html
    warns 'if it was made with --reverse' collapse icicle.html
}

test_damage_is_told() {
    head -n -4 "$pages/v4.5.html" >cut.html
    warns 'cut short' collapse cut.html
    equal "$(total <actual.out)" 1280
    sed 's/^u([0-9]*/u(9999/' "$pages/v4.5.html" >bad.html
    refuses 'bad.html:[0-9]+: this frame is malformed' collapse bad.html
    sed 's/^f(2,/f(7,/' "$pages/v2.0.html" >bad.html
    refuses 'no row at level 6' collapse bad.html
    printf '%s\n' '<!DOCTYPE html>' '<pre id="executionsHeatmap">' >heat.html
    refuses 'heat map.*\.jfr' collapse heat.html
}
