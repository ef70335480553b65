# shellcheck shell=bash

maps=$DATA/source-maps

# usage: functions MAP PROFILE; those of the program, as "name file:line"
functions() {
    prof top --strict --to json --limit 0 --source-map "$1" "$2" |
        sed -En 's|^\{"name":"([^"]*)".*"file":"file:///opt/demo/shop/src/([a-z]+.ts)","line":([0-9]+).*|\1 \2:\3|p' |
        grep -v '^(anonymous main.ts:1)' | LC_ALL=C sort
}

declared() {
    printf '%s\n' '(anonymous cart.ts:4) cart.ts:4' '(anonymous cart.ts:5) cart.ts:5' \
        'Receipt cart.ts:13' 'fetchAll search.ts:9' 'fuzzySearch search.ts:3' 'get total cart.ts:17' \
        'main main.ts:4' 'priceCart cart.ts:3' 'rank search.ts:5' 'render cart.ts:21' \
        'render search.ts:16' 'resize search.ts:19' 'spin work.ts:1'
}

# usage: profile_of URL NAME LINE COLUMN; one function, whose line and column count from 0
profile_of() {
    printf '{"nodes":[{"id":1,"callFrame":{"functionName":"%s","url":"%s","lineNumber":%s,"columnNumber":%s}}],' \
        "$2" "$1" "$3" "$4"
    echo '"startTime":0,"endTime":2,"samples":[1,1],"timeDeltas":[0,1]}'
}

# For "function p(){}".
small_map='{"version":3,"sources":["a.ts"],"names":["price"],"mappings":"AAEA,SAASA"}'

test_every_build_gives_the_functions_of_the_source() {
    equal "$(functions "$maps/tsc" "$maps/tsc.cpuprofile")" "$(declared)"
    equal "$(functions "$maps/esbuild/app.js.map" "$maps/esbuild.cpuprofile")" "$(declared)"
    equal "$(functions "$maps/inline/app.js" "$maps/inline.cpuprofile")" "$(declared)"
    # terser has put these four into their callers, and made fetchAll anonymous.
    equal "$(functions "$maps/terser" "$maps/terser.cpuprofile")" \
        "$(declared | grep -Ev '^(fuzzySearch|main|priceCart|rank) ')"
}

test_a_minified_bundle_has_the_stacks_of_the_plain_program() {
    prof collapse --root '^main$' --focus '^spin$' "$maps/tsc.cpuprofile" >plain
    prof collapse --root '^main$' --focus '^spin$' --source-map "$maps" "$maps/esbuild.cpuprofile" >bundled
    equal "$(sed -E 's/\.ts:[0-9]+//; s/ [0-9]+$//' bundled)" "$(sed -E 's/\.js:[0-9]+//; s/ [0-9]+$//' plain)"
    equal "$(prof collapse --source-map "$maps" "$maps/esbuild.cpuprofile" | total)" \
        "$(prof collapse "$maps/esbuild.cpuprofile" | total)"
}

test_names_come_from_the_mappings_where_the_sources_are_not_included() {
    sed 's/"sourcesContent"/"other"/' "$maps/esbuild/app.js.map" >app.js.map
    equal "$(functions app.js.map "$maps/esbuild.cpuprofile" | grep -v 'cart.ts:13')" \
        "$(declared | grep -v 'cart.ts:13')"
}

test_a_line_is_kept_only_where_it_can_be_told() {
    has "$(prof collapse -q --by line --source-map "$maps" "$maps/inline.cpuprofile")" 'spin work.ts:3 '
    warns 'some lines are left out' collapse --by line --source-map "$maps" "$maps/esbuild.cpuprofile"
    has "$(cat actual.out)" 'spin work.ts '
    lacks "$(cat actual.out)" 'spin work.ts:'
}

test_a_map_of_another_build_is_not_used() {
    warns 'terser/app.js.map does not fit file:.*/esbuild/app.js, and is not used' \
        collapse --source-map "$maps/terser" "$maps/esbuild.cpuprofile"
    prof collapse "$maps/esbuild.cpuprofile" | cmp actual.out -
    sed 's/"sourcesContent"/"other"/' "$maps/terser/app.js.map" >app.js.map
    warns 'does not fit|another build' collapse --source-map app.js.map "$maps/esbuild.cpuprofile"
    warns 'tsc fits no script in the profile' collapse --source-map "$maps/tsc" "$maps/esbuild.cpuprofile"
}

test_each_side_of_a_diff_finds_its_own_map() {
    mkdir old new
    cp "$maps/esbuild/app.js.map" old
    cp "$maps/terser/app.js.map" new
    prof diff --source-map old --source-map new "$maps/esbuild.cpuprofile" "$maps/terser.cpuprofile" >changes
    has "$(cat changes)" 'main;Receipt;spin [1-9][0-9]* 0$'
    has "$(cat changes)" 'Receipt;spin 0 [1-9]'
}

test_a_map_goes_to_the_script_whose_path_is_most_alike() {
    mkdir dist
    echo "$small_map" >dist/index.js.map
    cat >profile <<'EOF'
{"head":{"functionName":"p","url":"/app/dist/index.js","lineNumber":1,"columnNumber":11,"id":1,"children":[
 {"functionName":"p","url":"/app/node_modules/x/index.js","lineNumber":1,"columnNumber":11,"id":2,"children":[]}]},
 "startTime":0,"endTime":1,"samples":[2,2],"timestamps":[0,1]}
EOF
    has "$(prof collapse --source-map dist profile)" '^price;p '
}

test_urls_and_source_roots() {
    profile_of 'https://example.com/js/my%20app.js?v=2' p 0 10 >profile
    local root
    for root in '=https://example.com/js' '../../src=https://example.com/src' '/src/=/src' \
        'webpack://shop/./src=webpack://shop/src'; do
        printf ')]}\047\n{"file":"my app.js","sourceRoot":"%s",%s' "${root%=*}" "${small_map#?}" >renamed.map
        has "$(prof top --to json --source-map renamed.map profile)" \
            "\"name\":\"price\".*\"file\":\"${root#*=}/a.ts\",\"line\":3"
    done
}

test_index_maps() {
    printf '{"version":3,"sections":[{"offset":{"line":0,"column":0},"map":%s},{"offset":{"line":0,"column":20},"map":%s},{"offset":{"line":0,"column":40},"map":{"sources":[],"mappings":""}}]}' \
        "$small_map" "${small_map/price/total}" >app.js.map
    profile_of app.js p 0 10 >first
    profile_of app.js q 0 30 >second
    profile_of app.js r 0 50 >third
    equal "$(prof collapse --source-map . first second third | cut -d' ' -f1)" $'price\nr\ntotal'
}

test_only_what_is_given_is_read() {
    mkdir dist
    echo "$small_map" >app.js.map
    printf 'function p(){}\n//# sourceMappingURL=../app.js.map\n' >dist/app.js
    ln -s ../app.js.map dist/app.js.map
    profile_of "$PWD/app.js" p 0 10 >profile
    warns 'dist fits no script' collapse --source-map dist profile
    has "$(cat actual.out)" '^p '
    refuses 'its source map is in ../app.js.map; give that file' collapse --source-map dist/app.js profile
}

test_damaged_maps_are_refused() {
    local damage
    profile_of app.js p 0 10 >profile
    refuses 'missing.map: cannot open' collapse --source-map missing.map profile
    for damage in 's/SAASA/SAASg/=is damaged' 's/SAASA/SCASA/=source that is not listed' \
        's/SAASA/SAASAA/=is damaged' 's/AAEA/AAFA/=out of range' 's/AAEA/ggggggggggggggBAAA/=is damaged' \
        's/:3/:2/=is not 3' 's/}$//=cut short' 's/"mappings"/"m"/=it lacks' \
        's/"names"/"sections":[{"url":"b.map"}],&/=does not hold its'; do
        sed "${damage%=*}" <<<"$small_map" >app.js.map
        refuses "app.js.map: not a valid source map: .*${damage#*=}" collapse --source-map app.js.map profile
    done
    warns 'not a valid source map.*it is not used' collapse --source-map . profile
}

test_source_comes_from_the_map_or_else_from_the_disk() {
    local hot='▶ 3 +while \(Date.now\(\) < end\)'
    has "$(prof source --strict --source-map "$maps/inline" spin "$maps/inline.cpuprofile")" "$hot"
    warns 'work.ts is not below' source --source-map "$maps/tsc" spin "$maps/tsc.cpuprofile"
    has "$(prof source --source-map "$maps/tsc" --source-path "$maps/src" spin "$maps/tsc.cpuprofile")" "$hot"
}

test_a_function_without_lines_shows_how_it_starts() {
    has "$(prof source -q --source-map "$maps/esbuild" spin "$maps/esbuild.cpuprofile")" ' 1  export function spin'
    # V8 gives no line for a call, which is no reason to warn.
    prof source --source-map "$maps/inline" '^main$' "$maps/inline.cpuprofile" >listing 2>messages
    has "$(cat listing)" ' 4  .*function main'
    lacks "$(cat messages)" 'does not say which lines'
}

test_a_map_cannot_ask_for_any_file() {
    printf 'secret\nsecret\nsecret\n' >a.ts
    mkdir project
    cd project || exit
    echo "${small_map/a.ts/../a.ts}" >app.js.map
    profile_of "$PWD/app.js" p 0 10 >profile
    warns 'a.ts is not below' source --source-map . price profile
    lacks "$(cat actual.out)" secret
}

test_other_formats_of_javascript_profiles() {
    echo "$small_map" >app.js.map
    echo '{"head":{"callFrame":{"functionName":"p","url":"app.js","lineNumber":0,"columnNumber":10},"selfSize":8,"id":1,"children":[]},"samples":[]}' >heap
    printf '{"traceEvents":[{"ph":"I","name":"CpuProfile","pid":1,"tid":1,"ts":2,"args":{"data":{"cpuProfile":%s}}}]}' \
        "$(profile_of app.js p 0 10)" >chrome
    echo '{"version":1,"recording":{"sampleStackTraces":[{"timestamp":1,"stackFrames":[{"name":"p","line":1,"column":11,"url":"app.js"}]}],"sampleDurations":[0.001]}}' >safari
    cat >firefox <<'EOF'
{"meta":{"version":32,"interval":1,"startTime":0},"libs":[],"processes":[],"threads":[{"name":"Main","pid":1,"tid":1,
 "samples":{"schema":{"stack":0,"time":1},"data":[[0,1]]},"stackTable":{"schema":{"prefix":0,"frame":1},"data":[[null,0]]},
 "frameTable":{"schema":{"location":0},"data":[[0]]},"stringTable":["p (https://example.com/app.js:1:11)"]}]}
EOF
    printf 'node 7 1.0: 1 cycles:\n\t1000 JS:*p /app/app.js:1:11+0x4 (/tmp/perf-7.map)\n\n' >jit
    local file
    for file in heap chrome safari firefox jit; do
        has "$file $(prof top --to json --source-map app.js.map "$file")" '"name":"price".*a.ts","line":3'
    done
}
