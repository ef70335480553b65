# shellcheck shell=bash
# prof source: the weights of lines, and where their text may come from.
GO=$DATA/pprof/cpu.pb.gz

# usage: profile_in FILE [LINE]; one function, f, that ran there
profile_in() {
    printf '# prof: {"version":1}\nf 5 {"prof.frames":[{"file":"%s","line":%s}]}\n' "$1" "${2:-1}" >profile
}

# usage: write FILE...; each holds its own path
write() {
    local file
    for file in "$@"; do
        mkdir -p "$(dirname "$file")"
        echo "text of $file" >"$file"
    done
}

# usage: shown PATH [OPTION...]; the file whose text is shown for that path, if any
shown() {
    profile_in "$1"
    prof source -q "${@:2}" f profile | sed -n 's/.*text of //p'
}

# The weights are those of `go tool pprof -list`. mix is inlined in price.
test_inlined_code_counts_on_its_own_line_and_in_the_total_of_its_caller() {
    cp "$DATA/pprof/kiosk.go" .
    prints source --strict -C 1 'mix|price' "$GO" <<'EOF'
Total cpu: 380.00 ms

main.price: self 80.00 ms, total 380.00 ms (100.00%)
    Self      Total  Line  Source
                           kiosk.go
                       21  //go:noinline
30.00 ms   30.00 ms    22  func price(rounds int) {
                       23      for i := 0; i < rounds; i++ {
50.00 ms  350.00 ms  ▶ 24          sum = mix(sum + 1)
                       25      }

main.mix: self 300.00 ms, total 300.00 ms (78.95%)
     Self      Total  Line  Source
                            kiosk.go
                        16  func mix(x uint64) uint64 {
 40.00 ms   40.00 ms  ▶ 17      x ^= x >> 13
260.00 ms  260.00 ms  ▶ 18      return x*0x9e3779b97f4a7c15 + x%1009
                        19  }
EOF
}

test_json_markdown_and_the_choosing_options() {
    cp "$DATA/pprof/kiosk.go" .
    prints source -C 0 --to json mix "$GO" <<'EOF'
{"metric":"cpu","unit":"nanoseconds","total":380000000,"functions":[
{"name":"main.mix","file":"./kiosk.go","self":300000000,"total":300000000,"lines":[
{"line":17,"self":40000000,"total":40000000,"text":"    x ^= x >> 13"},
{"line":18,"self":260000000,"total":260000000,"text":"    return x*0x9e3779b97f4a7c15 + x%1009"}]}
]}
EOF
    has "$(prof source --to markdown mix "$GO")" '^\| 260.00 ms \| 260.00 ms \| ▶ 18 \| (&ensp;){4}return x\\\*0x'
    has "$(prof source --label route=/browse price "$GO")" '^main.price: .* total 90.00 ms'
    equal "$(prof source --sort self --limit 1 . "$GO" | grep -o '^main[^:]*')" main.mix
    warns "'nothing' matched nothing" source nothing "$GO"
    refuses 'not a valid regular expression' source '(' "$GO"
    refuses 'source takes a pattern' source
}

test_a_recursive_line_counts_once_and_py_spy_names_give_lines() {
    printf 'def f(n):\n    a\n    b\n    c\n    return f(n - 1)\n' >a.py
    printf 'f (a.py:5);f (a.py:5);f (a.py:2) 7\nf (a.py:5) 1\n' >profile
    prints source -C 0 f profile <<'EOF'
Total weight: 8

f: self 8, total 8 (100.00%)
Self  Total  Line  Source
                   a.py
   7      7   ▶ 2      a
                   ⋮
   1      8   ▶ 5      return f(n - 1)
EOF
}

test_lines_come_from_java_ruby_and_firefox() {
    mkdir java
    cp "$DATA/jfr/Shop.java" java
    has "$(prof source Shop.price "$DATA/jfr/jdk17.jfr.gz")" '^ +13 +13 +▶ 11 +[a-z]'
    has "$(prof source --source-path "$DATA/stackprof" price "$DATA/stackprof/cpu.json")" '^12.00 ms .*▶ 5 +def price'
    has "$(prof source -q draw "$DATA/firefox/gecko.json")" '^4.00 ms +4.00 ms +▶ 14$'
}

test_a_missing_or_shorter_file_still_gives_the_weights() {
    warns 'kiosk.go is not below the working folder.*--source-path' source mix "$GO"
    has "$(cat actual.out)" '^260.00 ms +260.00 ms +▶ 18$'
    head -n 17 "$DATA/pprof/kiosk.go" >kiosk.go
    warns 'kiosk.go is shorter.*--source-path' source mix "$GO"
    has "$(cat actual.out)" ' 40.00 ms +▶ 17$'
    echo 'main;f 3' >profile
    warns 'does not say which lines of f ran' source '^f' profile
    has "$(cat actual.out)" '3 +3 +\(on no known line\)'
    has "$(prof source -q --to json '^f' profile)" '"no_line":\{"self":3,"total":3\},"lines":\[\]'
}

test_files_are_found_by_the_ends_of_their_paths() {
    write one/util.c two/util.c util.c lib/deep/only.c src/com/shop/Cart.java src/org/other/Cart.java 'web/my app.js'
    equal "$(shown /build/two/util.c)" two/util.c
    equal "$(shown 'C:\\build\\one\\util.c')" one/util.c
    equal "$(shown /build/only.c)" lib/deep/only.c
    has "$(prof source f profile)" 'lib/deep/only.c \(for /build/only.c\)'
    equal "$(shown com/shop/Cart.java)" src/com/shop/Cart.java
    equal "$(shown 'https://example.com/web/my%20app.js?v=2')" 'web/my app.js'
}

test_a_namesake_is_not_taken_for_the_file() {
    write a/src/util.c b/src/util.c util.c shop/encoder.py project/src/lib.rs library/of/others/src/lib.rs
    equal "$(shown /build/src/util.c)" ''
    equal "$(shown json/encoder.py)" ''
    cd project || exit
    equal "$(shown "${PWD%/*}/library/of/others/src/lib.rs")" ''
}

test_a_source_path_comes_before_the_working_folder() {
    write src/a.c old/src/a.c hash.h include/sys/hash.h
    equal "$(shown "$PWD/src/a.c")" src/a.c
    equal "$(shown "$PWD/src/a.c" --source-path old)" old/src/a.c
    equal "$(shown "$PWD/hash.h" --source-path include)" hash.h
    refuses 'hash.h is not a folder' source --source-path hash.h f profile
    refuses 'missing: cannot look for source there' source --source-path missing f profile
}

test_nothing_outside_the_allowed_folders_is_read() {
    write secret.c project-private/key.c project/own.c
    cd project || exit
    ln -s ../secret.c link.c
    ln -s .. up
    ln -s own.c alias.c
    mkfifo pipe.c
    local path
    for path in "${PWD%/*}/secret.c" ../secret.c "$PWD/../secret.c" '..\\secret.c' link.c up/secret.c \
        "file://$PWD/%2e%2e/secret.c" "$PWD-private/key.c" pipe.c; do
        equal "$path: $(shown "$path")" "$path: "
        warns 'found no source' svg --source profile
    done
    equal "$(shown alias.c)" project/own.c
    equal "$(shown link.c --source-path ..)" secret.c
}

test_odd_source_cannot_harm_the_terminal() {
    printf '\xef\xbb\xbfa\033[2Jb\r\n%0500d\r\n' 0 >a.c
    profile_in a.c
    prof source f profile >listing
    has "$(cat listing)" '▶ 1  a.*b$'
    has "$(cat listing)" '2  0{240}…$'
    lacks "$(cat listing)" $'\033|\r'
    printf 'one\0two\n' >a.c
    warns 'source-path' source f profile
    profile_in a.c 4294967295
    has "$(prof source -q -C 9223372036854775807 f profile)" '▶ 4294967295$'
}

test_links_to_a_code_host_start_at_the_working_folder() {
    need jq xmllint
    mkdir -p src/shop && seq 9 >src/shop/cart.c
    echo 'f;g 1 {"prof.frames":[{"file":"/ci/42/src/shop/cart.c","line":3},{"file":"/usr/x.h","line":1}]}' >profile
    prof svg --source-url 'https://code.example/{file}#L{line}' profile >hosted.svg
    equal "$(xmllint --xpath 'string(//*[@id="settings"])' hosted.svg | jq -c '[.linkedPaths, .sources]')" \
        '[{"/ci/42/src/shop/cart.c":"src/shop/cart.c"},null]'
    lacks "$(prof svg --source-url 'vscode://file{file}:{line}' profile)" '"src/shop/cart.c'
}
