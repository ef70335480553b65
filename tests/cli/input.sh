# shellcheck shell=bash
# Packing, encodings and limits.
TEXT=$DATA/perf-script/threads.txt
STACKS=$DATA/perf-script/threads.folded

test_packing_is_undone_in_any_nesting() {
    need zstd zip
    { head -c 5000 "$TEXT" | gzip && tail -c +5001 "$TEXT" | gzip; } >members.gz
    zstd -q --long=30 <members.gz >both.zst
    zip -q all.zip both.zst
    prof collapse members.gz | cmp "$STACKS" -
    prof collapse all.zip | cmp "$STACKS" -
    gzip <all.zip | prof collapse | cmp "$STACKS" -
    gzip <all.zip | gzip | refuses 'limit of 4' collapse
}

test_long_folded_text_that_starts_like_json() {
    local root
    for root in '[unknown]' '{main}'; do
        seq 20000 | sed "s/.*/$root;f& 1/" >stacks
        prof collapse stacks | prof svg | prof collapse | total >sum
        equal "$(cat sum)" 20000
    done
}

test_a_zip_is_the_sum_of_its_profiles() {
    need zip
    echo 'a 1' >a.folded && echo 'a 2' >b.folded && echo 'Some notes.' >notes.txt
    zip -q all.zip a.folded b.folded notes.txt
    warns 'all.zip/notes.txt: skipped' collapse all.zip
    equal "$(cat actual.out)" 'a 3'
}

test_damaged_packing_is_refused() {
    need zstd zip
    gzip <"$TEXT" >whole.gz && zstd -q <"$TEXT" >whole.zst && zip -q -j whole.zip "$TEXT"
    head -c 500 whole.gz | refuses 'gzip data is cut short' collapse
    head -c 500 whole.zst | refuses 'zstd data is cut short' collapse
    head -c 500 whole.zip | refuses 'zip is .*cut short' collapse
    { head -c -8 whole.gz && echo 1234567; } | refuses 'gzip data is damaged' collapse
}

test_each_gzip_member_must_have_its_checksum_and_size() {
    seq -f 'main;work%.0f 1' 200000 | gzip >large.gz && echo 'main 1' | gzip >small.gz
    { head -c -8 large.gz && printf 1234 && tail -c 4 large.gz; } >checksum.gz
    { head -c -4 large.gz && printf 1234; } >size.gz
    for jobs in 1 2; do
        equal "$(cat small.gz large.gz small.gz | prof collapse -j "$jobs" --hide '^work')" 'main 200002'
        cat small.gz checksum.gz small.gz | refuses 'gzip data is damaged' collapse -j "$jobs"
        refuses 'gzip data is damaged' collapse -j "$jobs" size.gz
    done
}

# usage: for_each_saved_fixture FORMAT FILTER...; the filtered file must give the clean one's stacks.
# One that is no text is packed twice instead, as when a web server packs a download again.
for_each_saved_fixture() {
    local folder=$DATA/$1 words
    shift
    while read -r -a words <&3; do
        if [ "${#words[@]}" = 0 ] || [[ ${words[0]} == '#'* || ${words[1]} == refuse:* ]]; then continue; fi
        [ -f "$folder/${words[0]}" ] || continue
        echo "case: ${words[*]}"
        if iconv -f UTF-8 -t UTF-8 "$folder/${words[0]}" >clean 2>/dev/null && grep -Iq . clean; then
            sed -e '1s/^\xef\xbb\xbf//' -e 's/\r$//' clean | "$@"
        else
            gzip <"$folder/${words[0]}" | gzip
        fi | prof collapse -q "${words[@]:2}" | diff -u "$folder/${words[1]}" -
    done 3<"$folder/cases"
}

as_windows_saves_it() {
    printf '\xff\xfe'
    sed 's/$/\r/' | iconv -f UTF-8 -t UTF-16LE
}

with_a_prompt_above() {
    printf '\xef\xbb\xbf\nme@box:~$ cat profile\n'
    cat
}

each_format_reads_a_file_as_people_save_it() {
    for_each_saved_fixture "$1" as_windows_saves_it
    for_each_saved_fixture "$1" with_a_prompt_above
}

test_json_is_found_by_a_key_that_comes_late() {
    { echo '{"padding":[' && seq -f '"%0100g",' 60000 && echo '0],"traceEvents":[{"ph":"X","name":"f","ts":1,"dur":2,"pid":1,"tid":1}]}'; } >late.json
    # shellcheck disable=SC2002
    equal "$(cat late.json | prof collapse)" 'f 2000'
    refuses 'max-input' collapse --max-input 1M late.json
}

# usage: repeat TEXT TIMES
repeat() {
    awk -v text="$1" -v times="$2" 'BEGIN { while (times-- > 0) printf "%s", text }'
}

test_each_limit_is_named() {
    { repeat 'f;' 999999 && echo 'f 1'; } >deep.txt
    equal "$(prof info --to json deep.txt | jq .depth)" 1000000
    { repeat 'f;' 1000000 && echo 'f 1'; } >deeper.txt
    refuses 'deeper than the limit of 1,000,000' collapse deeper.txt
    refuses 'deeper than the limit' collapse < <(echo 'a 1 1.000001: cycles:' && yes $'\t 1 f (/x)')
    { repeat 'abcdefgh' 131073 && echo ' 1'; } >name.txt
    refuses 'limit of 1 MiB' collapse name.txt
    { echo 'a 1' && head -c 67200000 /dev/zero | tr '\0' x; } >line.txt
    refuses 'limit of 64 MiB' collapse line.txt
    { echo '[{"traceId":"1","id":"2","localEndpoint":{},"annotations":[' && repeat 1, 500000; } >record.json
    refuses 'max-input' collapse --max-input 1M record.json
    repeat '[' 1000001 >nested.json
    refuses 'nests deeper than the limit' collapse nested.json
}

test_the_fuzzers_seeds_and_findings_replay() {
    local replay=${PROF%/*}/tests/fuzz/replay
    need "$replay"
    find "$DATA" "$TESTS/fuzz/regressions" -type f -print0 | xargs -0 "$replay"
}

test_large_packed_input_is_the_same_for_any_jobs() {
    need zstd
    local packed jobs
    seq -f 'main;a_function_with_a_long_name_%07g 1' 200000 >stacks
    { head -n 120000 stacks | gzip -1 && head -c 9 /dev/zero && tail -n +120001 stacks | gzip -1; } >in.gz
    { head -n 120000 stacks | zstd -q && tail -n +120001 stacks | zstd -q; } >in.zst
    for packed in in.gz in.zst; do
        for jobs in 1 2; do
            prof collapse "-j$jobs" "$packed" | cmp stacks -
            head -c -5 "$packed" | refuses 'data is cut short' collapse "-j$jobs"
            { cat "$packed" && echo garbage; } | refuses 'data is damaged' collapse "-j$jobs"
        done
    done
}

test_a_last_line_without_an_end_is_skipped_and_told() {
    printf '#0  0x1000 in scan () at a.c:1\n#1  0x2000 in main () at a.c:9\n#2  0x3000 in _sta' >cut.txt
    warns 'cut.txt: skipped the last line' collapse --from gdb cut.txt
    equal "$(cat actual.out)" 'main;scan 1'
    refuses 'skipped the last line' collapse --strict --from gdb cut.txt
    equal "$(printf 'a 1\nb 2' | prof collapse --strict)" $'a 1\nb 2'
}

test_a_comma_may_follow_the_last_event() {
    local event='{"ph":"X","pid":1,"tid":1,"name":"a","ts":0,"dur":2}'
    equal "$(prof collapse <<<"[$event,]")" 'a 2000'
    equal "$(printf '{"traceEvents":[%s,%300000s],"more":[1]}' "$event" '' | prof collapse)" 'a 2000'
    refuses 'offset 55: invalid JSON' collapse <<<"[$event,,]"
    refuses 'offset 57: invalid JSON' collapse <<<"[$event,] ]"
}

# usage: trace_with_a_string BYTES
trace_with_a_string() {
    printf '[{"ph":"X","pid":1,"tid":1,"ts":1,"dur":1,"name":"a","args":{"a":"'
    head -c "$1" /dev/zero | tr '\0' a
    echo '"}}]'
}

test_a_json_string_has_a_limit() {
    trace_with_a_string $(((64 << 20) + 1)) >long.json
    refuses 'JSON string is longer than the limit of 64 MiB' collapse long.json
    refuses 'JSON string is longer than the limit of 64 MiB' collapse < <(printf '{"a":"' && yes | tr -d '\n')
}

test_memory_may_run_out_inside_a_library() {
    local file megabytes status
    (ulimit -v 200000 && "$PROF" --version >/dev/null 2>&1) || [ $? = 2 ] || skip 'sanitizers need more address space'
    trace_with_a_string 30000000 >in.json
    { printf '<StackSource a="' && head -c 30000000 /dev/zero | tr '\0' a && echo '"/>'; } >in.xml
    for file in in.json in.xml; do
        for megabytes in 70 88 110; do
            status=0
            (ulimit -v $((megabytes << 10)) && exec "$PROF" collapse -j1 "$file" -o out) 2>>errors || status=$?
            has "$status" '^[02]$'
        done
    done
    has "$(cat errors)" 'out of memory'
    lacks "$(ls -A)" '^\.prof-'
}

# usage: demangled SYMBOL
demangled() {
    printf 'app 1 1.0: 1 cycles:\n\t1000 %s+0x1 (/bin/app)\n' "$1" | prof collapse --no-comm
}

test_a_symbol_that_would_never_end_stays_mangled() {
    local type=iiE digit symbol
    for digit in {1..9} {A..Z}; do
        type="S0_I${type}S${digit}_E"
    done
    type=1PI$type
    for symbol in "_Z1fI${type}Evv" "_Z1fIDp${type}Evv" _RINvC1a1fFGzzzzzzzzz_EuE _RNvC1a1fIC1bFGzzzzzzzzz_EuE; do
        equal "$(demangled "$symbol")" "$symbol 1"
    done
    [ "$(demangled _Z1fv)" != '_Z1fv 1' ] || skip 'needs libiberty'
    equal "$(demangled _Z7displayI1PIS0_IiiES1_EEvv)" 'display<P<P<int, int>, P<int, int> > > 1'
    equal "$(demangled _RINvC1a10CFGBuilderFG0_EuE)" "a::CFGBuilder::<for<'a, 'b> fn()> 1"
}

test_invalid_json_is_called_that_before_its_format_is_known() {
    refuses 'offset 9: invalid JSON' collapse <<<'[{"pid":NaN,"ph":"X"}]'
    refuses 'offset 2: invalid JSON' collapse <<<"{'nodes': []}"
    refuses 'JSON, but cut short' collapse <<<'{"a":[1,'
    refuses 'not a profile in any format' collapse <<<'[INFO] started'
    equal "$(prof collapse <<<'{main};run 2')" '{main};run 2'
}

test_notes_in_a_zip_are_no_stacks() {
    need zip
    echo 'main;run 5' >stacks.txt && echo 'Version 2.0' >about.txt && printf '\1\2' >data.bin
    echo 'idle 1' >idle.folded && echo 'idle 2' >monday && echo 'idle 3' >tuesday
    zip -q mixed.zip stacks.txt about.txt idle.folded && zip -q none.zip about.txt data.bin
    zip -q flat.zip monday tuesday
    warns 'mixed.zip/about.txt: skipped' collapse mixed.zip
    equal "$(cat actual.out)" $'idle 1\nmain;run 5'
    refuses 'no profile in this zip' collapse none.zip
    prints collapse --strict flat.zip <<<'idle 5'
}

test_formats_that_are_not_read_are_named_with_a_way_out() {
    printf 'memray\0\14\0\0\0' | refuses 'memray transform csv' collapse
    printf '\4\42\115\30\100\100\300\1\2\0\0\362\0memray\0\14' | refuses 'memray transform csv' collapse
    printf '\4\42\115\30\100\100\300\4\0\0\200a 1\n' | refuses 'lz4cat' collapse
    printf 'go 1.22 trace\0\0\0\1' | gzip | refuses 'go tool trace -pprof' collapse
    printf 'go 1.5 trace\0\0\0\0\1' | refuses 'go tool trace -pprof' collapse
    printf 'JAVA PROFILE 1.0.2\0\0\0\0\10' | refuses 'heap dump \(HPROF\).*JFR.start' collapse
    refuses 'stackcollapse-hprof' collapse <<<'JAVA PROFILE 1.0.1, created Fri Mar 14 09:26:53 2025'
    refuses 'pyinstrument -r session' collapse <<<'<!DOCTYPE html><script>var pyinstrumentHTMLRenderer='
    refuses "xperf's CSV.*\.etl" collapse <<<$'BeginHeader\r\n   P-Start,  TimeStamp,  Process Name ( PID)\r'
    equal "$(prof collapse <<<'BeginHeader;memray 1')" 'BeginHeader;memray 1'
}

test_packing_that_is_not_undone_is_named() {
    need bzip2 xz tar zip
    bzip2 <"$TEXT" | refuses 'bzcat FILE' collapse
    xz -0 <"$TEXT" | refuses 'xzcat FILE' collapse
    echo 'a;b 1' >stacks
    tar -cz stacks | refuses 'tar -xf FILE' collapse
    echo '0.5 0x401000' >Callstacks.txt && echo '0x401000 "app" "main" "a.c" 3' >Symbols.txt
    zip -q capture.sleepy Callstacks.txt Symbols.txt
    refuses 'Very Sleepy.*Callgrind' collapse capture.sleepy
}
