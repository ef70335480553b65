# shellcheck shell=bash

test_columns_that_add_up_are_metrics() {
    local file
    for file in top-down.csv german.csv; do
        equal "$(prof collapse --metric 'Instructions Retired' "$DATA/vtune/$file" | total)" 98001207500
    done
    refuses 'choose from: time, Instructions Retired$' collapse --metric CPI "$DATA/vtune/top-down.csv"
}

test_frames_keep_their_module_and_file() {
    prof collapse --meta "$DATA/vtune/top-down.csv" >meta
    has "$(grep '^main ' meta)" '"file":"main.cpp"'
    has "$(grep read meta)" '"module":"libc.so.6"'
    lacks "$(cat meta)" Unknown
}

# usage: reads_as SEPARATOR CELL NANOSECONDS [CELL_OF_A_LATER_ROW]
reads_as() {
    printf 'Function Stack%sCPU Time:Self\nf%s%s\ng%s%s\n' "$1" "$1" "$2" "$1" "${4:-0}" >report
    equal "$(prof collapse report | head -n 1)" "f $3"
}

test_numbers_are_read_in_any_locale() {
    reads_as , 1.234 1234000000
    reads_as , '"1,234.5"' 1234500000000
    reads_as , '"1,5"' 1500000000
    reads_as ';' "1'234.5" 1234500000000
    reads_as ';' '1 234,5' 1234500000000
    reads_as '|' 1,23,456.5 123456500000000
    reads_as ';' 0,123 123000000
    reads_as $'\t' 1.234 1234000000000 0,5
    reads_as $'\t' 1.234 1234000000 0.5
    reads_as , 12.5ms 12500000
}

test_doubtful_numbers_are_refused() {
    printf 'Function Stack\tCPU Time:Self\nf\t1.234\n' >report
    refuses 'report:2: "1.234" may have decimals or thousands' collapse report
    printf 'Function Stack;CPU Time:Self\nf;0,5\ng;0.5\n' >report
    refuses 'report:3: "0.5" .* not a number with a decimal comma' collapse report
    printf 'Function Stack,CPU Time:Self\nf,12%%\n' >report
    refuses 'not a time; .*-show-as=values' collapse report
}

test_damaged_tables_are_refused() {
    printf 'Function Stack,CPU Time:Self\nf,1\n g\n' >report
    refuses "report:3: the row \"g\" has 1 of the header's 2 columns" collapse report
    printf 'Function Stack,CPU Time:Self\n"f\nf",1\n "g,1\n' >report
    refuses 'report:4: a quote in this row is never closed' collapse report
    printf 'Function Stack,CPU Time:Self\nf,1,5\n' >report
    refuses 'more columns than the header' collapse report
    printf 'Function Stack,CPU Time:Total\nf,100\n' >report
    refuses 'no column has self times' collapse report
    refuses 'no header with a "Function Stack" column' collapse --from vtune "$DATA/vsprof/sampled.csv"
}

test_a_cut_in_the_last_row_is_told() {
    printf 'Function Stack,CPU Time:Self,Module\nTotal,0,\n main,0.2' >short.csv
    warns 'the table is cut short' collapse short.csv
}

test_a_memory_consumption_report() {
    printf '%s\n' 'Function Stack,Allocation Size:Self,Deallocation Size:Self,Allocations:Self,Module' \
        'Total,,,0,[Unknown]' ' main,512.0,,2,demo' '  grow,8192,4096,5,demo' >memory.csv
    prints collapse --strict memory.csv <<<$'main 512\nmain;grow 8192'
    prints collapse --metric Allocations memory.csv <<<$'main 2\nmain;grow 5'
    has "$(prof info --to json memory.csv)" '"name":"Deallocation Size","unit":"bytes"[^}]*"total":4096'
}
