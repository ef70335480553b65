# shellcheck shell=bash
# Puts every case in data/FORMAT/cases through the same checks. data/README.md describes the cases.

# usage: for_each_case FORMAT CHECK; calls CHECK INPUT EXPECTED [OPTION...]
for_each_case() {
    local words
    while read -r -a words <&3; do
        if [ "${#words[@]}" = 0 ] || [[ ${words[0]} == '#'* ]]; then continue; fi
        echo "case: ${words[*]}"
        if [[ ${words[1]} == refuse:* ]]; then
            refuses "${words[1]#refuse:}" collapse "${words[@]:2}" "$DATA/$1/${words[0]}"
        else
            "$2" "$DATA/$1/${words[0]}" "$DATA/$1/${words[1]}" "${words[@]:2}"
        fi
    done 3<"$DATA/$1/cases"
}

check_every_way_in() {
    local input=$1 expected=$2
    shift 2
    prof collapse "$@" "$input" | diff -u "$expected" -
    has "$(prof info -q --to json "$@" "$input")" "^\{\"format\":\"$format\""
    [ -f "$input" ] || return 0
    prof collapse -q --from "$format" "$@" "$input" | cmp "$expected" -
    # shellcheck disable=SC2002
    cat "$input" | prof collapse -q "$@" | cmp "$expected" -
    gzip -c "$input" | prof collapse -q "$@" | cmp "$expected" -
}

each_format_reads_a_file_a_pipe_and_gzip() {
    format=$1
    for_each_case "$1" check_every_way_in
}

check_cut_short() {
    local input=$1 size eighth status
    shift 2
    [ -f "$input" ] || return 0
    gzip -dcf <"$input" >whole
    size=$(wc -c <whole)
    for eighth in 1 3 4 7; do
        status=0
        head -c $((size * eighth / 8)) whole >part
        try_prof collapse --meta "$@" part >actual.out 2>actual.err || status=$?
        [ "$status" = 0 ] || { [ "$status" = 2 ] && [ -s actual.err ] && [ ! -s actual.out ]; } ||
            fail "cut at $eighth/8: exit $status: $(cat actual.err)"
    done
}

each_format_is_read_or_refused_when_cut_short() {
    for_each_case "$1" check_cut_short
}

check_round_trips() {
    local input=$1 expected=$2 writer
    shift 2
    prof collapse -q --meta "$@" "$input" | prof collapse | cmp "$expected" -
    for writer in $(prof formats | awk '$2 == "read" && $3 == "write" { print $1 }'); do
        echo "through $writer"
        if try_prof convert -q --to "$writer" "$@" "$input" >converted 2>actual.err; then
            prof collapse -q converted | diff -u "$expected" -
        else
            has "$(cat actual.err)" 'fraction|negative|not time'
        fi
    done
}

# A line for each metric: its name, unit, total and meaning.
metrics_of() {
    prof info -q --to json "$@" | jq -c '.metrics[]' | sort
}

# These writers hold every metric. A diff is converted to its new side, and pprof has no fractions.
check_every_metric() {
    local input=$1 writer metric
    shift 2
    metrics_of "$@" "$input" >expected
    for writer in speedscope pprof svg; do
        echo "through $writer"
        if ! try_prof convert --to "$writer" "$@" "$input" >"converted.$writer" 2>actual.err; then
            has "$(cat actual.err)" 'fraction|negative'
            rm "converted.$writer"
        elif grep -q 'left out the metric' actual.err; then
            rm "converted.$writer"
        else
            metrics_of "converted.$writer" | diff -u expected -
        fi
    done
    [ "$(wc -l <expected)" -gt 1 ] || return 0
    # Choosing a metric with an option may change what a reader keeps, so compare the writers' files.
    while read -r metric; do
        for writer in converted.*; do
            prof collapse -q --metric "$metric" "$writer" | cksum
        done | uniq >sums
        equal "$metric: $(wc -l <sums)" "$metric: 1"
    done < <(jq -r .name expected)
}

# One case of each input is enough, as every case has all the metrics.
check_every_metric_once() {
    [[ $seen == *" $1 "* ]] || check_every_metric "$@"
    seen+="$1 "
}

each_format_keeps_every_metric() {
    need jq
    seen=' '
    for_each_case "$1" check_every_metric_once
}

each_format_survives_every_writer() {
    for_each_case "$1" check_round_trips
}

test_every_reader_has_fixtures_and_a_manual_entry() {
    local name
    for name in $(prof formats | awk '$2 == "read" { print $1 }'); do
        [ -s "$DATA/$name/cases" ] || fail "$name has no fixtures"
        [ -s "$TESTS/../man/formats/$name.man" ] || fail "$name has no manual entry"
    done
}
