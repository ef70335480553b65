# shellcheck shell=bash
# Other people's programs must read what prof writes. tests/browser/ has those that need a browser.

go_pprof() {
    go tool pprof -symbolize=none -nodefraction=0 "$@" 2>pprof.err || fail "$(cat pprof.err)"
}

# "NAME SELF TOTAL" for each function, without units.
go_top() {
    go_pprof -top "$@" |
        awk 'rows { printf "%s %.0f %.0f\n", $6, $1, $4 } $1 == "flat" { rows = 1 }' | sort
}

test_go_shows_a_converted_recording_as_it_shows_the_original() {
    need go
    prof convert "$DATA/pprof/cpu.pb.gz" -o cpu.pb.gz
    has "$(go_top -unit=ns cpu.pb.gz)" '^main.price 80000000 380000000$'
    equal "$(go_pprof -top -lines cpu.pb.gz)" "$(go_pprof -top -lines "$DATA/pprof/cpu.pb.gz")"
    equal "$(go_pprof -tags cpu.pb.gz)" "$(go_pprof -tags "$DATA/pprof/cpu.pb.gz")"
    equal "$(go_top -diff_base "$DATA/pprof/cpu.pb.gz" cpu.pb.gz)" ''
}

test_go_sees_no_difference_between_a_file_and_its_copy() {
    local file
    need go
    for file in cpu allocs; do
        prof convert "$DATA/pprof/$file.pb.gz" -o copy.pb.gz
        has "$(go_top copy.pb.gz)" '^main\.'
        equal "$(go_top -addresses -diff_base "$DATA/pprof/$file.pb.gz" copy.pb.gz)" ''
        equal "$(go_pprof -raw copy.pb.gz | grep '^Period')" \
            "$(go_pprof -raw "$DATA/pprof/$file.pb.gz" | grep '^Period')"
    done
}

test_go_builds_with_a_merged_profile() {
    need go
    go help build | grep -e -pgo >/dev/null || skip "needs Go 1.21 or later"
    prof merge "$DATA/pprof/started.pb.gz" "$DATA/pprof/started.pb.gz" -o merged.pb.gz
    # Without imports, as the build compiles each of them again.
    printf 'package kiosk\n\nfunc Mix(n int) int { return n * 31 }\n' >mix.go
    go build -pgo merged.pb.gz mix.go
    go tool preprofile -i merged.pb.gz >merged.edges
    go tool preprofile -i "$DATA/pprof/started.pb.gz" >original.edges
    has "$(cat merged.edges)" '^main.price$'
    equal "$(cat merged.edges)" "$(awk 'NF == 2 { $2 *= 2 } 1' original.edges)"
}

test_go_finds_the_addresses_of_unnamed_code() {
    local raw
    need go
    prof convert -q --symfs no-binaries "$DATA/gperftools/big-endian-32.cpu" -o out.pb.gz
    raw=$(go_pprof -raw out.pb.gz)
    has "$raw" '^ +[0-9]+: 0x1010 M=1 '
    has "$raw" '^1: 0x1000/0x3000/0x0 \[vdso\] +$'
}

test_go_filters_by_numbers_with_units() {
    need go
    printf '%b' '\x0a\x04\x08\x01\x10\x02\x12\x0c\x08\x01\x10\x05\x1a\x06\x08\x04\x18\x0c\x20\x05' \
        '\x22\x06\x08\x01\x22\x02\x08\x01\x2a\x04\x08\x01\x10\x03' \
        '\x32\x00\x32\x03cpu\x32\x05count\x32\x04main\x32\x05delay\x32\x02ms' >in
    has "$(prof collapse --meta in)" '"delay":"12 ms"'
    prof merge in in -o out.pb.gz
    equal "$(go_top -tagfocus=delay=11000us:13000us out.pb.gz)" 'main 10 10'
    equal "$(go_top -tagfocus=delay=13ms: out.pb.gz)" ''
}

test_go_finds_every_metric_and_the_chosen_one_first() {
    need go
    prof convert --metric inuse_objects "$DATA/pprof/allocs.pb.gz" -o heap.pb.gz
    has "$(go_pprof -top heap.pb.gz)" '^Type: inuse_objects$'
    has "$(go_top heap.pb.gz)" '^main.stock 10 10$'
    has "$(go_top -unit=B -sample_index=alloc_space heap.pb.gz)" '^main.stock 71680 71680$'
}

test_go_chooses_threads_and_metadata_by_their_labels() {
    need go
    prof convert "$DATA/speedscope/perfview.json" -o till.pb.gz
    equal "$(go_top -unit=ns -tagfocus=tid=702 till.pb.gz)" 'Till.Printer.Run 20000000 20000000'
    has "$(go_top -unit=ns -tagfocus=state=UNMANAGED till.pb.gz)" '^Till.Program.Main 0 3500000$'
}

test_go_leaves_names_and_plain_weights_alone() {
    need go
    printf 'main;_Z4scanv 5\nmain;vector<int>::at(long) 3\n' | prof convert -o plain.pb.gz
    equal "$(go_top plain.pb.gz)" $'_Z4scanv 5 5\nmain 0 8\nvector<int>::at(long) 3 3'
    has "$(go_pprof -top plain.pb.gz)" 'of 8 total$'
}

test_go_measures_a_diff_against_the_old_side() {
    need go
    printf 'main;gone 30\nmain;kept 20\n' >old.folded
    printf 'main;added 15\nmain;kept 25\n' >new.folded
    prof diff old.folded new.folded -o diff.pb.gz
    equal "$(go_top diff.pb.gz)" $'added 15 15\ngone -30 -30\nkept 5 5\nmain 0 -10'
    has "$(go_pprof -top diff.pb.gz)" 'of 50 total$'
}

# Go's total counts negative weights as positive, so the self weights are added up instead.
each_format_has_the_same_total_in_go() {
    local words unit
    need go
    while read -r -a words <&3; do
        if [ "${#words[@]}" = 0 ] || [[ ${words[0]} == '#'* || ${words[1]} == refuse:* ]]; then
            continue
        fi
        if ! try_prof convert -q "${words[@]:2}" "$DATA/$1/${words[0]}" -o out.pb.gz 2>actual.err; then
            has "$(cat actual.err)" fractions
            continue
        fi
        unit=$(go_pprof -raw out.pb.gz | tr ' ' '\n' | sed -n 's|.*/\(.*\)\[dflt\]$|\1|p')
        equal "$(go_top -unit="$unit" out.pb.gz | awk '{ print $(NF - 1) }' | total)" \
            "$(total <"$DATA/$1/${words[1]}")"
    done 3<"$DATA/$1/cases"
}

# OTLP_PYTHON names a Python that has the package opentelemetry-proto, if the usual one does not.
need_otlp_schema() {
    "${OTLP_PYTHON:-python3}" -c 'import opentelemetry.proto.profiles.v1development.profiles_pb2 as p
assert p.Sample.VALUES_FIELD_NUMBER == 4' 2>/dev/null || skip 'needs opentelemetry-proto 1.44 or later'
}

# usage: decode_otlp stacks|samples PROF_ARGUMENT...
decode_otlp() {
    prof convert -q "${@:2}" -o out.otlp
    "${OTLP_PYTHON:-python3}" "$DATA/otlp/decode.py" out.otlp "$1"
}

test_the_official_schema_finds_the_stacks_in_otlp() {
    need_otlp_schema
    decode_otlp stacks "$DATA/pprof/cpu.pb.gz" | diff -u "$DATA/pprof/cpu.folded" -
    decode_otlp stacks --metric inuse_objects "$DATA/pprof/allocs.pb.gz" |
        diff -u "$DATA/pprof/allocs.inuse_objects.folded" -
    decode_otlp stacks "$DATA/otlp/checkout.json" | diff -u "$DATA/otlp/checkout.folded" -
}

test_the_official_schema_finds_threads_times_and_links_in_otlp() {
    local sample
    need_otlp_schema
    sample=$(decode_otlp samples "$DATA/otlp/bakery-1.10.pb" | grep 'knead.*"time/nanoseconds"')
    has "$sample" '"batch":\{"stringValue":"rye"\}'
    has "$sample" '"thread.id":\{"intValue":"71"\},"thread.name":\{"stringValue":"baker"\}'
    has "$sample" '"resource":\{"process.executable.name":\{"stringValue":"bakery"\}'
    has "$sample" '"span":"00f067aa0ba902b7"'
    has "$sample" '"times":\[17[0-9]{17}[],].*"values":\[50000000[],]'
}
