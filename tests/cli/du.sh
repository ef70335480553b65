# shellcheck shell=bash

test_du_keeps_dates_and_the_path() {
    prof collapse --meta "$DATA/du/dated.txt" >out
    has "$(cat out)" 'plum.jam 70001 \{"modified":"2025-01-02 03:04"'
    has "$(cat out)" '"unit":"bytes".*"path":"/opt/demo/larder/pantry"'
    equal "$(prof collapse --metric entries "$DATA/du/dated.txt" | total)" 13
}

test_du_reads_lines_in_any_order() {
    sort -rn "$DATA/du/dated.txt" >in.txt
    prints collapse --strict in.txt <"$DATA/du/bytes.folded"
}

test_du_gives_a_folder_what_is_filtered_out() {
    grep -a -e plum -e 'pantry$' "$DATA/du/bytes.txt" >in.txt
    prints collapse in.txt <<<$'pantry 1042370\npantry;jars;plum.jam 70001'
}

test_du_reads_a_copy_from_a_terminal() {
    printf '$ du -ab --time .\n7       2025-01-02 03:04        ./a b\n10      2025-01-02 03:04        .\n' >in.txt
    warns 'skipped a line' collapse --meta in.txt
    has "$(cat actual.out)" '^\.;a b 7 \{"modified":"2025-01-02 03:04"'
}

test_du_tells_padding_from_names_that_end_in_a_space() {
    sed 's/$/  /' "$DATA/du/dated.txt" >in.txt
    prints collapse in.txt <"$DATA/du/bytes.folded"
    printf '1\ta/b /c\n3\ta/b \n7\ta\n' >in.txt
    equal "$(prof collapse in.txt | grep -v '^# ')" $'a 4\na;b  2\na;b ;c 1'
}

test_du_reads_the_root_folder_and_line_breaks() {
    printf '%s\0' $'5\t/a\nb' $'6\t/c' $'12\t/' >in.txt
    prints collapse in.txt <<<$'/ 1\n/;a b 5\n/;c 6'
}

test_du_units() {
    warns 'look like KiB' collapse "$DATA/du/blocks.txt"
    equal "$(prof collapse --unit bytes "$DATA/du/blocks.txt" 2>&1 | total)" 132
    printf '8\ta/b\n24\ta\n' >in.txt
    warns 'read as bytes.*--unit KiB' collapse in.txt
    prints collapse --unit KiB in.txt <<<$'a 16384\na;b 8192'
    printf '1,5M\ta\n2kB\tb\n  0B\tc\n1.6M\ttotal\n' >in.txt
    warns 'du rounded' collapse in.txt
    equal "$(cat actual.out)" $'a 1572864\nb 2000'
    printf '9223372036854775807\ta/b\n9223372036854775807\ta\n' >in.txt
    refuses 'past 64 bits' collapse --unit KiB in.txt
}

test_du_keeps_a_file_called_total() {
    printf '5\tnotes\n7\ttotal\n' >in.txt
    prints collapse --from du in.txt <<<$'notes 5\ntotal 7'
}

test_du_tells_what_it_loses() {
    { echo "du: cannot read directory 'pantry/safe': Permission denied" && cat "$DATA/du/bytes.txt"; } >in.txt
    refuses 'in.txt:1: du itself left something out' collapse --strict in.txt
    printf '9\ta/b\n5\ta\n' >in.txt
    warns 'smaller than what is in it' collapse --from du in.txt
    equal "$(cat actual.out)" 'a;b 9'
    { cat "$DATA/du/bytes.txt" && head -n 1 "$DATA/du/bytes.txt"; } >in.txt
    warns 'listed again' collapse in.txt
    cmp actual.out "$DATA/du/bytes.folded"
}

test_du_does_not_claim_other_tables() {
    tr '\n' '\r' <"$DATA/du/dated.txt" >in.txt
    refuses 'not a profile' collapse in.txt
    printf '3\tapples\n5\tpears\n' >in.txt
    refuses 'not a profile' collapse in.txt
    printf '200\t/api/a\n200\t/api\n404\t/api/a\n200\t/api\n' >in.txt
    refuses 'not a profile' collapse in.txt
    printf '12\thttps://a.example/x\n7\thttps://a.example/y\n' >in.txt
    refuses 'not a profile' collapse in.txt
}

test_a_cut_path_is_skipped() {
    printf '9\tsrv/logs/a\n20\tsrv/logs\n5\tsrv/ma' >short.txt
    warns 'cut short' collapse --unit bytes short.txt
    equal "$(cat actual.out)" $'logs 11\nlogs;a 9'
    tr '\n' '\0' <short.txt >nul.txt
    warns 'cut short' collapse --unit bytes nul.txt
    equal "$(cat actual.out)" $'logs 11\nlogs;a 9'
}
