# shellcheck shell=bash
# The file and its static picture. tests/browser/ tests the viewer.
TEXT=$DATA/perf-script/threads.txt

# usage: rect NAME FILE; the attributes of a frame's rectangle
rect() {
    grep -oP "<title[^>]*>$1 \(.*?</title><rect \K[^/]*" "$2"
}

test_the_picture_has_titles_fills_and_proportions() {
    printf 'main;a 3000\nmain;b 1000\nmain;speck 1\n' >in.txt
    prof svg --static --width 424 in.txt >out.svg
    has "$(cat out.svg)" '>a \(3,000, 74.98%\)</title><rect x="12" y="[0-9]+" width="299.1" height="17" fill="#[0-9a-f]{6}"'
    lacks "$(cat out.svg)" 'speck|<script|<style|<metadata|samples'
    has "$(prof svg --minwidth 0 in.txt)" speck
    lacks "$(prof svg --minwidth 30% in.txt)" '<title>b '
    prof svg in.txt | prof collapse | cmp in.txt -
}

test_any_name_leaves_the_file_well_formed() {
    need xmllint
    local odd=$'<script>]]>&"\033\xff--\xef\xbf\xbf' encoding
    printf 'a\0b;%s;é 1 k=%s\n' "$odd" "$odd" >in.txt
    for encoding in UTF-8 ISO-8859-1; do
        prof svg --title "$odd" --subtitle "$odd" --notes "$odd-" --countname "$odd" --nametype "$odd" \
            --fonttype "$odd" --encoding "$encoding" in.txt >out.svg
        equal "$(xmllint --xpath 'count(//*[local-name()="script"])' out.svg)" 1
        prof collapse --meta out.svg | cmp - <(prof collapse --meta in.txt)
    done
    refuses 'extension of ASCII' svg --encoding UTF-16 in.txt
}

test_rsvg_draws_it() {
    need rsvg-convert
    prof svg "$TEXT" | rsvg-convert >full.png
    prof svg --static "$TEXT" | rsvg-convert | cmp full.png -
    ! prof svg --focus main "$TEXT" | rsvg-convert | cmp -s full.png - || fail "the frames are not drawn"
}

test_it_is_read_back_without_loss() {
    local file
    for file in "$TEXT" "$DATA/perf-script/two-events.txt"; do
        prof svg -q "$file" >out.svg
        prof svg out.svg | cmp out.svg -
    done
    prof convert "$DATA/svg/version1.svg" | jq -c '.profiles' | cmp - <(prof convert "$TEXT" | jq -c '.profiles')
    prof svg --static "$TEXT" | prof collapse -q | cmp - "$DATA/perf-script/threads.folded"
    sed 's/version="1">/version="2">/' out.svg | refuses 'newer prof' collapse
    sed 's/<data>..../<data>AAAA/' out.svg | refuses 'damaged' collapse
}

test_the_viewer_is_small_ascii_and_offline() {
    prof svg <<<'a 1' >out.svg
    [ "$(wc -c <out.svg)" -lt 170000 ]
    lacks "$(cat out.svg)" '[^ -~]'
    equal "$(grep -oE 'https?://[^"]*' out.svg | sort -u)" $'http://www.w3.org/1999/xhtml\nhttp://www.w3.org/2000/svg'
}

test_options_arrange_the_frames() {
    printf 'm;b 1\nm;a 2\nm;b 3\n' >in.txt
    prof svg --flamechart --inverted --height 20 --width 624 in.txt >chart.svg
    equal "$(rect '[mab]' chart.svg | cut -d ' ' -f 1-3 | sort | paste -sd '|')" \
        'x="112" y="102" width="199.2"|x="12" y="102" width="99.2"|x="12" y="82" width="599.2"|x="312" y="102" width="299.2"'
    prof svg --view left-heavy --total 12 --factor 1000 --countname bytes in.txt >heavy.svg
    has "$(cat heavy.svg)" '<title>b \(4,000 bytes, 33.33%\)</title><rect x="12" '
    warns 'total is less' svg --total 1 in.txt
    refuses 'minwidth' svg --minwidth wide in.txt
}

test_colours_follow_the_palette() {
    echo 'main;java/util/Map.get;sys_read_[k] 1' >in.txt
    prof svg in.txt >one.svg && prof svg <<<'other;main 1' >two.svg
    equal "$(rect main one.svg | grep -o 'fill.*')" "$(rect main two.svg | grep -o 'fill.*')"
    prof svg --colors java --bgcolors '#102030' in.txt >java.svg
    has "$(rect java/util/Map.get java.svg)" '#[3-6].[c-f].[3-6].'
    has "$(rect sys_read java.svg)" '#[b-f].[5-9].00'
    has "$(cat java.svg)" 'fill="#102030"'
    prof svg --random in.txt | cmp - <(prof svg --random in.txt)
    echo 'main->rgb(1,2,3)' >palette.map
    prof svg --cp --hash in.txt >kept.svg
    has "$(rect main kept.svg)" '#010203'
    equal "$(wc -l <palette.map)" 3
}

test_attributes_add_links_and_titles() {
    need xmllint
    printf 'f\thref=https://example.org/?a&b\ttitle=Mine\tclass=hot\tg_extra=class="twice" data-x="<"\n' >attributes
    prof svg --nameattr attributes <<<'f 1' >out.svg
    xmllint --noout out.svg
    has "$(cat out.svg)" '<a class="hot" data-x="&lt;" href="https://example.org/\?a&amp;b" target="_top"><title>Mine<'
    printf 'f\thref=src/f.html\ttarget=code\ng\thref=javascript:x\n' >attributes
    warns 'leaves out 1 link' svg --nameattr attributes <<<'f;g 1'
    has "$(grep 'id="settings"' actual.out)" 'src/f.html&quot;,&quot;code'
}

test_a_diff_colours_by_weight_and_leaves_noise_grey() {
    printf 'm;gone 1000 0\nm;p;leaf 4000 5000\nm;same 500 500\nm;sliver 1 3\nm;wobble 4499 4497\n' |
        prof svg --minwidth 0 >diff.svg
    has "$(grep '<title>p ' diff.svg)" '\(4,000 → 5,000, \+25.00%, \+10.00% of all\)'
    has "$(grep '<title>sliver ' diff.svg)" '\(1 → 3, \+200.00%, \+0.02% of all, noise\)'
    has "$(grep '<title>same ' diff.svg)" '\(500 → 500, same\)'
    equal "$(rect '(gone|p|same|sliver|wobble)' diff.svg | grep -o '#[^"]*' | paste -sd ' ')" \
        '#3d8fe6 #ee5a3c #e4e4e7 #e4e4e7 #e4e4e7'
    prof svg --negate diff.svg >negated.svg
    has "$(rect gone negated.svg)" '#ee5a3c'
}

test_wall_clock_time_tells_running_from_waiting() {
    prof svg -q --metric wall "$DATA/jfr/async-both.jfr.gz" --static >wall.svg
    has "$(cat wall.svg)" '>running</text>.*>both</text>.*>waiting</text>'
    has "$(cat wall.svg)" '\(([0-9]+) wall, [0-9.]+%, \1 of it waiting\)</title><rect [^>]*#8fbdf5'
    has "$(cat wall.svg)" '%\)</title><rect [^>]*#ffb066'
    lacks "$(prof svg -q --metric wall --colors hot "$DATA/jfr/async-both.jfr.gz" --static)" '>running<'
}

test_a_count_name_does_not_rename_a_unit() {
    warns 'countname is ignored' svg --static --countname samples "$TEXT"
    has "$(cat actual.out)" '>all \([0-9.]+ ms, '
    has "$(prof svg --static --countname us --factor 0.001 "$TEXT")" '>all \([0-9,]+ us, '
}

test_labels_stay_readable() {
    echo 'main 1' >in.txt
    has "$(prof svg --static --fontsize 20 in.txt)" 'height="29"[^>]*><text [^>]*>main<'
    has "$(prof svg --static --height 11 in.txt)" 'height="10"[^>]*><text [^>]*>main<'
    has "$(prof svg --static --colors mem in.txt)" '<text x="16" y="[0-9.]+">main<'
    echo 'main->rgb(0,0,120)' >palette.map
    has "$(prof svg --static --cp in.txt)" 'fill="#fff">main<'
}

test_long_titles_and_the_legend_wrap() {
    local title='one two three four five six'
    prof svg --static --width 200 --title "$title" <<<'a 100 900' >narrow.svg
    equal "$(grep -oP 'font-weight="600">\K[^<]*' narrow.svg | paste -sd '|')" 'one two three|four five six'
    equal "$(grep -oP '<text x="\K[0-9.]+(?=" [^>]*>(less|same, or noise|more)<)' narrow.svg | paste -sd ' ')" '27 82.3 27'
    has "$(prof svg --static --width 200 --title "$title $title" <<<'a 1')" '…</text>'
}

test_rsvg_draws_a_deep_stack() {
    need rsvg-convert
    echo "$(seq -s ';' 5000) 1" >deep.txt
    prof svg --width 60 deep.txt >deep.svg
    rsvg-convert deep.svg >deep.png
    prof collapse deep.svg | cmp deep.txt -
    warns 'the picture ends at 1776 levels' svg --static deep.txt
    has "$(grep '<text' actual.out)" 'cut off at 1776 levels'
}

# rsvg-convert refuses a million elements.
test_many_deep_stacks_make_a_bounded_picture() {
    seq -f "%g;$(seq -s ';' 400) 1" 1000 >deep.txt
    warns 'the picture ends at 19[0-9] levels' svg --static deep.txt
    [ "$(grep -c '<rect' actual.out)" -lt 200000 ]
}

test_deep_long_names_make_a_bounded_picture() {
    need jq
    jq -n '{"$schema": "https://www.speedscope.app/file-format-schema.json", shared: {frames: [{name: ("a" * 10000)}]},
        profiles: [{type: "sampled", name: "t", unit: "none", samples: [[range(100000) | 0]], weights: [1]}]}' >deep.json
    [ "$(prof svg deep.json | wc -c)" -lt 10000000 ]
    [ "$(prof svg -q --static --height 1 deep.json | wc -c)" -lt 70000000 ]
}

test_the_palette_file_survives_a_full_disk() {
    printf 'main->rgb(1,2,3)' | tee palette.map >before.map
    seq -f 'main;function%g 1' 500 >in.txt
    (ulimit -f 1 && refuses 'palette.map: cannot write' svg --cp in.txt)
    cmp before.map palette.map
    prof svg --cp in.txt >out.svg
    equal "$(grep -cxE '[a-z0-9]+->rgb\([0-9,]+\)' palette.map)" 501
}

# The first release reads as far as </profile>, and other readers may skip sections.
test_the_profile_stands_without_its_extras() {
    prof svg -q "$DATA/chrome-trace/slices.json" >out.svg
    sed 's|<extras [^>]*>||; /^<piece>/d; s|</extras>||' out.svg | prof collapse | cmp - <(prof collapse out.svg)
    sed 's/<piece>..../<piece>AAAA/' out.svg | refuses 'damaged' collapse
}

test_the_picture_counts_only_threads_that_have_samples() {
    has "$(prof svg --static --metric wall "$TESTS/../examples/waiting/shop.txt.gz")" ' wall · 3 threads<'
}
