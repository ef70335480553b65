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

# usage: for_each_text_fixture FORMAT FILTER...; the filtered file must give the clean one's stacks
for_each_text_fixture() {
    local folder=$DATA/$1 words
    shift
    while read -r -a words <&3; do
        if [ "${#words[@]}" = 0 ] || [[ ${words[0]} == '#'* || ${words[1]} == refuse:* ]]; then continue; fi
        if [ ! -f "$folder/${words[0]}" ] || ! iconv -f UTF-8 -t UTF-8 "$folder/${words[0]}" >clean 2>/dev/null ||
            ! grep -Iq . clean; then continue; fi
        echo "case: ${words[*]}"
        sed -e '1s/^\xef\xbb\xbf//' -e 's/\r$//' clean | "$@" | prof collapse -q "${words[@]:2}" | diff -u "$folder/${words[1]}" -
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

each_format_reads_text_as_people_save_it() {
    for_each_text_fixture "$1" as_windows_saves_it
    for_each_text_fixture "$1" with_a_prompt_above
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
