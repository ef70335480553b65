# shellcheck shell=bash
# The viewer's model, which needs no browser. tests/browser/ tests what a user sees.

test_the_viewer_and_the_command_line_agree() {
    need node
    [ "$(node -p 'parseInt(process.versions.node)')" -ge 18 ] || skip "needs Node.js 18 or later"
    local file
    for file in "$TESTS"/viewer/*.test.js; do
        node "$file" >report || fail "$(grep -A 30 '^not ok' report || cat report)"
    done
}
