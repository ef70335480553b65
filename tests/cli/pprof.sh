# shellcheck shell=bash

# These encode protocol buffers as hex, which `bytes` turns into a file.
varint() {
    local value=$1
    while ((value < 0 || value > 127)); do
        printf %02x $((value & 127 | 128))
        value=$((value >> 7 & (1 << 57) - 1))
    done
    printf %02x "$value"
}

# usage: numbers FIELD=VALUE...
numbers() {
    local pair
    for pair in "$@"; do
        varint $((${pair%=*} << 3))
        varint "${pair#*=}"
    done
}

# usage: nested FIELD HEX...
nested() {
    local payload
    payload=$(printf %s "${@:2}")
    varint $(($1 << 3 | 2))
    varint $((${#payload} / 2))
    printf %s "$payload"
}

# usage: record FIELD FIELD=VALUE...
record() {
    nested "$1" "$(numbers "${@:2}")"
}

# The string table: the empty string, and then these from index 1.
string_table() {
    local text
    for text in '' "$@"; do
        nested 6 "$(printf %s "$text" | od -An -v -tx1 | tr -d ' \n')"
    done
}

bytes() {
    printf %b "$(sed 's/../\\x&/g')"
}

# usage: function_at ID NAME_INDEX; a function, and a location of the same id in it
function_at() {
    record 5 1="$1" 2="$2"
    nested 4 "$(numbers 1="$1")" "$(record 4 1="$1")"
}

# usage: with_main STRING...; adds to the hex on standard input the type cpu/count and, as location
# 1, main. The strings given start at index 4.
with_main() {
    {
        record 1 1=1 2=2
        function_at 1 3
        cat
        string_table cpu count main "$@"
    } | bytes
}

test_labels_inlining_and_lines_are_kept() {
    local meta
    meta=$(prof collapse --meta "$DATA/pprof/cpu.pb.gz")
    has "$meta" '"metric":"cpu","unit":"nanoseconds".*"period":"10000000 nanoseconds"'
    has "$meta" 'main.mix 230000000 \{"route":"/checkout".*"prof.samples":23.*"line":17,[^}]*"kind":"inlined"[^}]*\}\]'
    has "$(prof collapse --meta "$DATA/pprof/allocs.pb.gz")" '"data":\{"bytes":4096\}[^}]*"weight":40960'
}

test_ids_may_be_sparse_and_numbers_unpacked() {
    {
        function_at 2 4
        function_at $((1 << 62)) 5
        record 2 1=$((1 << 62)) 1=2 1=1 2=-7
        record 2 2=3
    } | with_main mid leaf >in
    prints collapse in <<<$'(no stack) 3\nmain;mid;leaf -7'
}

test_units_are_scaled_and_types_of_one_name_stay_apart() {
    {
        record 1 1=1 2=4
        record 1 1=5 2=6
        record 1 1=7 2=8
        record 2 1=1 2=1 2=2 2=3 2=4
    } | with_main milliseconds space kilobytes pages objects >in
    local info
    info=$(prof info --to json in)
    has "$info" '"metric":"pages","metrics":\[\{"name":"cpu","unit":"count"[^}]*"total":1[,}]'
    has "$info" '\{"name":"cpu#2","unit":"nanoseconds"[^}]*"total":2000000[,}]'
    has "$info" '\{"name":"space","unit":"bytes"[^}]*"total":3072[,}]'
    has "$info" '\{"name":"pages","unit":"count"[^}]*"total":4[,}]'
    prof convert in -o out.pb.gz
    gzip -dc out.pb.gz | grep -aq objects
}

test_a_type_without_a_unit_has_none_unless_one_is_given() {
    { record 1 1=3 && record 2 1=1 2=1 2=2; } | with_main >in
    has "$(prof info --to json in)" '"name":"main","unit":"none"[^}]*"total":2[,}]'
    prints collapse --unit KiB in <<<'main 2048'
}

test_code_without_a_name_is_called_after_its_place() {
    {
        record 3 1=1 5=4
        record 3 1=2 5=5
        record 4 1=2 2=1 3=$((0x1234))
        record 4 1=3 3=$((0xbeef))
        record 4 1=4 2=2 3=$((0x99))
        record 5 1=5 4=6
        nested 4 "$(numbers 1=5)" "$(record 4 1=5)"
        record 2 1=4 1=5 1=3 1=2 1=1 2=1
    } | with_main /lib/libtill.so '[kernel.kallsyms]' /srv/app.js >in
    prints collapse in <<<'main;[libtill.so];0xbeef;(anonymous app.js);[[kernel.kallsyms]] 1'
    has "$(prof collapse --addrs in)" '^main;\[libtill.so <1234>\];0xbeef;'
    has "$(prof collapse --meta in)" '"kind":"kernel"\}\]'
}

# usage: build_till [CC_OPTION...]
build_till() {
    printf 'int scan(void) { return 7; }\nint main(void) { return scan(); }\n' >till.c
    cc -g -fPIE -pie "$@" -Wl,--build-id=0x0123456789abcdef -o till till.c
}

# usage: in_till BUILD_ID; one sample at the start of the function scan in ./till
in_till() {
    {
        record 3 1=1 2=$((0x500000)) 5=4 6=5
        record 4 1=2 2=1 3=$((0x500000 + 0x$(nm till | awk '$3 == "scan" { print $1 }')))
        record 2 1=2 1=1 2=1
    } | with_main "$PWD/till" "$1"
}

test_a_binary_of_the_right_build_names_its_code() {
    need cc nm
    build_till
    in_till 0123456789abcdef | prof collapse --meta >out 2>err
    ! grep -q 'without elfutils' err || skip "needs elfutils"
    has "$(cat out)" '^main;scan 1 .*till.c","line":1,'
    in_till fedcba9876543210 | warns 'not the build that was recorded' collapse
    equal "$(cat actual.out)" 'main;[till] 1'
    in_till '' | warns 'no build id; --symfs' collapse
    equal "$(cat actual.out)" 'main;[till] 1'
    equal "$(in_till '' | prof collapse --symfs /)" 'main;scan 1'
}

test_a_mapping_of_all_memory_or_none_has_the_linkers_addresses() {
    local limit
    need cc nm
    build_till -fno-PIE -no-pie
    for limit in 0 -1; do
        {
            record 3 1=1 3="$limit" 5=4 6=5
            record 4 1=2 2=1 3=$((0x$(nm till | awk '$3 == "scan" { print $1 }')))
            record 2 1=2 1=1 2=1
        } | with_main "$PWD/till" 0123456789abcdef | prof collapse >out 2>err
        ! grep -q 'without elfutils' err || skip "needs elfutils"
        equal "$(cat out)" 'main;scan 1'
    done
}

test_overloads_with_mangled_system_names_are_one_function() {
    {
        record 5 1=2 2=4 3=5 4=7 5=10
        record 5 1=3 2=4 3=6 4=7 5=20
        nested 4 "$(numbers 1=2)" "$(record 4 1=2)"
        nested 4 "$(numbers 1=3)" "$(record 4 1=3)"
        record 2 1=2 2=1
        record 2 1=3 2=2
    } | with_main put _Z3puti _Z3putl till.cc >in
    has "$(prof top --to json in)" '"name":"put"[^}]*"self":3,'
    has "$(prof convert --to pprof in | prof top --to json)" '"name":"put"[^}]*"self":3,'
}

test_system_names_are_demangled() {
    {
        record 5 1=2 3=4
        nested 4 "$(numbers 1=2)" "$(record 4 1=2)"
        record 2 1=2 2=1
    } | with_main _ZN4till4scanEv >in
    prints collapse --no-demangle in <<<'_ZN4till4scanEv 1'
    prof collapse in >out 2>err
    [ ! -s err ] || skip "needs libiberty"
    equal "$(cat out)" 'till::scan 1'
}

test_labels_become_threads_and_notes() {
    nested 2 "$(numbers 1=1 2=5)" "$(record 3 1=4 2=5)" "$(record 3 1=6 2=7)" "$(record 3 1=8 2=3)" \
        "$(record 3 1=9 3=12 4=10)" "$(record 3 1=8 2=1)" |
        with_main 'thread name' scanner 'thread id' 701 tag delay ms >in
    has "$(prof info --to json in)" '"name":"scanner","tid":701,"total":5'
    has "$(prof collapse --meta in)" '^main 5 \{"delay":"12 ms","tag":\["main","cpu"\],'
}

test_comments_and_patterns_are_facts() {
    { record 2 1=1 2=1 && numbers 13=4 13=5 7=3; } | with_main first second >in
    has "$(prof info --to json in)" '"comment":"first","comment 2":"second","drop_frames":"main"'
    prints collapse in <<<'main 1'
}

# usage: pruned DROP KEEP; stacks through main, new(int), sample and keep, which are strings 3 to 6
pruned() {
    {
        function_at 2 4
        function_at 3 5
        function_at 4 6
        # Location 5 is sample, inlined in new(int), inlined in keep.
        nested 4 "$(numbers 1=5)" "$(record 4 1=3)" "$(record 4 1=2)" "$(record 4 1=4)"
        record 2 1=3 1=2 1=1 2=1
        record 2 1=3 1=5 1=1 2=2
        record 2 1=3 1=2 1=1 1=2 2=4
        record 2 1=3 1=5 2=8
        numbers 7=7 8=8
    } | with_main 'new(int)' sample keep "$1" "$2"
}

# The expected stacks are those of `go tool pprof -traces`.
test_drop_frames_cuts_stacks_as_pprof_does() {
    local cut=$'keep;sample 8\nmain 1\nmain;keep 2\nnew(int);main 4'
    pruned 'new|kee.' keep >in
    prints collapse in <<<"$cut"
    equal "$(prof convert --to pprof in | prof collapse)" "$cut"
    has "$(pruned ne '' | prof collapse)" '^main;new\(int\);sample 1$'
    pruned '(n)\1ew|new' '' | warns 'drop_frames is refused: .*back-reference' collapse
    has "$(cat actual.out)" '^main;new\(int\);sample 1$'
    pruned new '(' | warns 'keep_frames is refused' collapse
    has "$(cat actual.out)" '^main;new\(int\);sample 1$'
}

test_unnamed_code_can_be_named_after_a_conversion() {
    need cc nm
    build_till
    in_till '' | prof convert -q -o kept.pb.gz
    { in_till '' && { numbers 7=6 && nested 6 7363616e; } | bytes; } | prof convert -q -o cut.pb.gz
    prof collapse --symfs / kept.pb.gz >out 2>err
    ! grep -q 'without elfutils' err || skip "needs elfutils"
    equal "$(cat out)" 'main;scan 1'
    equal "$(prof collapse kept.pb.gz 2>&1)" 'main;[till] 1'
    prints collapse --symfs / cut.pb.gz <<<'main 1'
}

test_groups_and_declarations_survive() {
    local group='{"group":true}' far='{"file":"a.h","line":3,"first_line":9,"declared_in":"a.c"}'
    local first='{"file":"m.js","line":1,"col":5,"declares":true}'
    local second='{"file":"m.js","line":1,"col":80,"declares":true}'
    local one='{"file":"o.cc","line":2,"declares":true,"overloads":true}'
    local other='{"file":"o.cc","line":7,"declares":true,"overloads":true}'
    {
        echo '# prof: {"version":1}'
        echo "run;run 1 {\"prof.frames\":[$group,{}]}"
        echo "run;far 2 {\"prof.frames\":[$group,$far]}"
        echo "e;e 4 {\"prof.frames\":[$first,$second]}"
        echo "put;put 8 {\"prof.frames\":[$one,$other]}"
    } >in
    has "$(prof top in)" 'e \(m.js:1:80\)'
    for writer in pprof otlp; do
        prof convert --to "$writer" in >out
        equal "$(prof top --to json out)" "$(prof top --to json in)"
        equal "$(prof collapse --meta out | grep -v '^#')" "$(prof collapse --meta in | grep -v '^#')"
    done
}

test_damage_is_refused() {
    record 2 1=9 2=1 | with_main | refuses 'location that is not listed' collapse
    record 2 1=1 2=1 2=1 | with_main | refuses 'one value for each type' collapse
    nested 2 "$(nested 2 80)" | with_main | refuses 'sample is malformed' collapse
    function_at 2 99 | with_main | refuses 'string is missing' collapse
    function_at 1 3 | with_main | refuses concatenated collapse
    { record 5 2=3 && record 5 2=3; } | with_main | refuses 'have no id' collapse
    numbers 9=5 9=6 | with_main | refuses concatenated collapse
    nested 4 "$(numbers 1=2)" "$(record 4 1=8)" | with_main | refuses 'function that is not' collapse
    nested 4 08 | with_main | refuses 'record is malformed' collapse --from pprof
    nested 6 78 | with_main | refuses 'first string' collapse
    string_table | bytes | refuses 'no sample type' collapse --from pprof
    with_main </dev/null | refuses 'no samples' collapse
    gzip -dc "$DATA/pprof/cpu.pb.gz" >whole
    head -c -1 whole | refuses 'offset [0-9]+: .*cut short' collapse
}

test_limits_are_refused() {
    nested 4 "$(numbers 1=2)" "$(printf '22020801%.0s' {0..1024})" | with_main |
        refuses 'limit of 1,024' collapse
    { record 1 1=3 2=4 && record 2 1=1 2=1 2=$((1 << 62)); } | with_main seconds |
        refuses overflows collapse
    nested 2 "$(numbers 1=1 2=1)" "$(printf '1a0408041004%.0s' {1..20})" |
        with_main "$(printf %0500d 0)" | refuses 'labels to be held.*--max-input' collapse --meta --max-input 4000
}

test_a_later_version_is_refused() {
    numbers 13=4 | with_main '# prof: {"version":2}' | refuses 'version 2.*newer prof' collapse
}

test_threads_metrics_and_facts_survive() {
    prof convert "$DATA/speedscope/version-1.json" -o out.pb.gz
    gzip -t out.pb.gz
    equal "$(prof info --to json out.pb.gz | sed 's/"pprof"/"speedscope"/')" \
        "$(prof info --to json "$DATA/speedscope/version-1.json")"
    has "$(prof collapse --meta out.pb.gz)" '^main;beep 0 \{"beep":"true",'
}

test_flat_metadata_survives_and_nested_is_told() {
    echo 'main 5 {"pid":7,"zero":0,"ratio":0.5,"tags":["a",2],"request":{"url":"/"}}' >in
    warns 'left out nested metadata' convert in -o out.pb.gz
    has "$(prof collapse --meta out.pb.gz)" \
        '^main 5 \{"pid":7,"ratio":"0.5","tags":\["a",2\],"zero":0,"prof.origin"'
    has "$(prof collapse --meta out.pb.gz)" '^# prof: \{"version":1\}$'
}

test_names_are_final_in_what_prof_wrote() {
    printf '_Z4scanv;(anonymous);inner_[i];innermost_[i];read_[k] 4\nalone_[i] -2\n' | sort >in
    prof convert --to pprof in | prof collapse | cmp in -
}

test_a_profile_that_weighs_nothing_survives() {
    echo 'main 0' | prof convert -o out.pb.gz
    prints collapse out.pb.gz </dev/null
}

test_fractions_are_refused_only_in_the_chosen_metric() {
    local units=$DATA/speedscope/units.json
    refuses "'weight' has fractions" convert --to pprof --metric weight "$units"
    warns "left out the metric 'weight'" convert "$units" -o out.pb.gz
    prints collapse --metric time out.pb.gz <"$DATA/speedscope/units.time.folded"
    printf 'a 0.5\na 1.5\n' | prof convert -o whole.pb.gz
    prints collapse whole.pb.gz <<<'a 2'
}

test_raw_text_reads_as_the_file_that_it_was_printed_from() {
    local hide='1d; s/"input":"[^"]*"//g; s/"prof.origin":{[^}]*}//g'
    equal "$(prof collapse --meta "$DATA/pprof/cpu.raw" | sed "$hide")" \
        "$(prof collapse --meta "$DATA/pprof/cpu.pb.gz" | sed "$hide")"
    sed '/^Mappings/,$d' "$DATA/pprof/cpu.raw" | refuses 'cut short' collapse
    sed '/^Locations/i oops' "$DATA/pprof/cpu.raw" | refuses 'no such line: "oops"' collapse
}

test_raw_text_may_have_spaces_units_and_unnamed_code() {
    cat >in <<'END'
PeriodType:
Period: 0
Samples:
space/kilobytes[dflt] cpu time/nanoseconds
          2          5: 2 1
                note:[a b] route:[/x]
                bytes:[64] delay:[12 ms 3 ms]
Locations
     1: 0x0 operator new /my code/new.cc:7 s=3(_Znwm)
     2: 0x1100 M=1
Mappings
1: 0x1000/0x2000/0x0 /my code/till
END
    prof collapse -q --meta in >out
    grep -qF 'operator new;[till] 2048 {"bytes":64,"delay":["12 ms","3 ms"],"note":"a b","route":"/x"' out
    has "$(cat out)" '"file":"/my code/new.cc","line":7,.*"module":"/my code/till"'
    equal "$(prof collapse -q --metric 'cpu time' in | total)" 5
}

# The length of the comment, from 1,280 to 1,407 bytes, ends in the byte of a line break.
test_a_comment_is_not_taken_for_the_header_of_folded_stacks() {
    printf '# prof: {"version":1,"info":{"command":"%01300d"}}\nmain;a 1\n' 0 >in.txt
    prof convert in.txt -o out.pb.gz
    prints collapse out.pb.gz <<<'main;a 1'
}
