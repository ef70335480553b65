# shellcheck shell=bash

traces=$DATA/ljp/traces.txt

test_lines_are_kept() {
    has "$(prof top --by line "$traces")" '42 .* com.shop.Cart.total .*Cart.java:40'
}

test_a_stack_that_could_not_be_walked_keeps_its_samples() {
    { echo '5 ' && cat "$traces"; } >failed.txt
    has "$(prof collapse --strict failed.txt)" '^\(no stack\) 5$'
}

test_files_may_follow_each_other() {
    cat "$traces" "$traces" >two.txt
    equal "$(prof collapse --strict two.txt | total)" 104
}

test_a_cut_stack_is_skipped_and_told() {
    head -n 6 "$traces" >cut.txt
    warns 'cut short' collapse cut.txt
    equal "$(total <actual.out)" 42
}
