# shellcheck shell=bash
# Labels in prof info and prof top.
GO=$DATA/pprof/cpu.pb.gz

write_profile() {
    printf '%s\n' '# prof: {"version":1}' 'a 5 {"tenant":"x","http":{"status":200}}' \
        'b 3 {"tenant":"y","http":{"status":200}}' 'b 2 {"tenant":"x"}' 'c 1' >profile
}

test_info_lists_the_keys() {
    write_profile
    has "$(prof info profile)" '^Labels +http, tenant$'
    has "$(prof info --to json "$GO")" '"labels":\["route"\]'
    has "$(echo 'a 1' | prof info --to json)" '"labels":\[\]'
}

# The weights are those of `go tool pprof -tags`.
test_top_totals_the_values() {
    prints top --by label:route "$GO" <<'EOF'
Total cpu: 380.00 ms

    Total   Share  Label
290.00 ms  76.32%  route=/checkout
 90.00 ms  23.68%  route=/browse
EOF
    has "$(prof top --by label:route --limit 1 "$GO")" '1 of 2 values'
    has "$(prof top --by label:route --to json "$GO")" '"name":"route=/browse","self":90000000,"total":90000000'
}

test_samples_without_the_label_and_keys_inside_objects() {
    write_profile
    prints collapse --by label:http.status profile <<<$'(no http.status) 3\nhttp.status=200 8'
    prints collapse --by label:tenant --focus '^b$' profile <<<$'tenant=x 2\ntenant=y 3'
    refuses 'label:KEY' top --by label: profile
}
