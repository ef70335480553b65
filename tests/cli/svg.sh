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
    [ "$(wc -c <out.svg)" -lt 100000 ]
    lacks "$(cat out.svg)" '[^ -~]'
    equal "$(grep -oE 'https?://[^"]*' out.svg | sort -u)" $'http://www.w3.org/1999/xhtml\nhttp://www.w3.org/2000/svg'
}

test_options_arrange_the_frames() {
    printf 'm;b 1\nm;a 2\nm;b 3\n' >in.txt
    prof svg --flamechart --inverted --height 20 --width 624 in.txt >chart.svg
    equal "$(rect '[mab]' chart.svg | cut -d ' ' -f 1-3 | sort | paste -sd '|')" \
        'x="112" y="103" width="199.2"|x="12" y="103" width="99.2"|x="12" y="83" width="599.2"|x="312" y="103" width="299.2"'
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
}

test_a_diff_shows_what_is_gone_and_colours_by_total() {
    printf 'm;gone 10 0\nm;p;leaf 10 20\nm;same 5 5\n' | prof svg >diff.svg
    has "$(cat diff.svg)" '<title>p \(10 → 20, \+100.00%\)</title>'
    equal "$(rect '(gone|p|same)' diff.svg | grep -o '#[^"]*' | paste -sd ' ')" '#1d4fa8 #ed9a89 #e4e4e7'
    prof svg --negate diff.svg >negated.svg
    has "$(rect gone negated.svg)" '#b42318'
}
