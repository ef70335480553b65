# shellcheck shell=bash

test_a_deep_copy_has_threads_where_it_has_headings() {
    prof info "$DATA/instruments/time.txt" >about
    has "$(cat about)" '60.00 s .* Main Thread \(15391\)'
    has "$(cat about)" '1.00 s .* _dispatch_worker_thread3 \(15392\)'
}

test_a_deep_copy_of_allocations_has_counts() {
    prints collapse --metric count "$DATA/instruments/allocations.txt" <<'END'
main;grow 1000
main;load 200
main;strdup 3
END
}

test_a_deep_copy_with_odd_amounts_is_refused() {
    sed 's/511.50 KB/511.50 ms/' "$DATA/instruments/allocations.txt" >mixed
    refuses 'mixed:4: .*not an amount like the others' collapse mixed
    sed 's/511.50 KB/511.50 mJ/' "$DATA/instruments/allocations.txt" >joules
    refuses 'not in a unit that prof knows' collapse joules
}

test_a_bundle_is_read_from_a_zip_also_on_a_pipe() {
    prints collapse -q "$DATA/instruments/demo.trace.zip" <"$DATA/instruments/bundle.folded"
    # shellcheck disable=SC2002
    cat "$DATA/instruments/demo.trace.zip" | prof collapse -q | cmp - "$DATA/instruments/bundle.folded"
}

test_a_bundle_keeps_runs_threads_lines_and_time() {
    local bundle=$DATA/instruments/demo.trace
    warns 'runs are summed' collapse --meta "$bundle"
    has "$(grep 'größe 2000000' actual.out)" '"line":9.*"line":3'
    has "$(grep vm_fault actual.out)" '"kind":"kernel"'
    has "$(grep other_main actual.out)" '"run":"2","core":2'
    has "$(prof info -q "$bundle")" '4.00 ms .* Main Thread \(15391\)'
    has "$(prof info -q "$bundle")" 'Duration +4.00 ms'
}

test_a_damaged_bundle_is_explained() {
    cp -R "$DATA/instruments/demo.trace" copy
    chmod -R u+w copy
    local core=copy/corespace/run1/core
    truncate -s 100 $core/stores/store-1/bulkstore
    warns 'ends inside a row' collapse copy
    truncate -s 40 $core/uniquing/arrayUniquer/integeruniquer.data
    warns 'backtrace 8 is missing or damaged' collapse copy
    echo nonsense >$core/stores/store-1/bulkstore
    refuses 'laid out in a way that prof does not know' collapse copy
    rm $core/stores/store-1/bulkstore
    refuses 'store-1/bulkstore is missing' collapse copy
    rm -r copy/corespace/run*/core/stores/store-1
    refuses 'no Time Profiler table' collapse copy
    truncate -s 200 copy/form.template
    refuses 'form.template is damaged' collapse copy
}

test_a_bundle_without_symbols_gives_addresses() {
    cp -R "$DATA/instruments/demo.trace" copy
    chmod -R u+w copy
    sed -i 's/PFTSymbolData/PFTOtherThing/g' copy/form.template
    warns 'no symbols that prof can read' collapse copy
    has "$(cat actual.out)" '^0x100001010;0x100002004 2000000$'
}

test_missing_rows_are_told() {
    printf '%s\t%s\t%s\n' Weight 'Self Weight' 'Symbol Name' '4.00 s' '1.00 s' main '2.00 s' '2.00 s' ' work' >short.txt
    warns "rows hold 75% of the tree's weight" collapse short.txt
}

test_a_cut_before_the_last_name_makes_up_no_frame() {
    printf 'Bytes Used\tCount\tSymbol Names\n3 Bytes\t2\tmain\n1 Bytes\t1\t ' >cut.txt
    warns 'stops before its name' collapse cut.txt
    equal "$(cat actual.out)" 'main 3'
}
