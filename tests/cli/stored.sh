# shellcheck shell=bash
# What earlier releases stored opens whole. data/stored/README.md says where the files come from.

# usage: contents_of FILE; all that the file holds, in a form that every release can print
contents_of() {
    local metric
    prof info --to json "$1" | jq -c '{metric, duration_ns, info, threads: [.threads[].name]}'
    for metric in $(prof info --to json "$1" | jq -r '.metrics[].name'); do
        echo "metric $metric"
        prof collapse -q --metric "$metric" --group-by thread "$1"
    done
    echo metadata
    prof collapse -q --meta "$1" | sed -n 's/^[^#][^{]* {/{/p' |
        jq -c '.["prof.frames"] |= (. // [] | map([.file, .line, .module, .kind]))'
    echo 'time order'
    prof convert -q "$1" | jq -c '.shared.frames as $frames | .profiles[] |
        [.name, .startValue, (.events // [] | map([.type, .at, $frames[.frame].name]))]'
}

test_files_of_the_first_release_open_whole() {
    need jq
    local file count=0
    for file in "$DATA"/stored/*.{folded,json.gz,svg.gz}; do
        echo "$file"
        contents_of "$file" | diff -u <(gzip -dc "${file%.gz}.contents.gz") -
        count=$((count + 1))
    done
    equal "$count" 12
}
