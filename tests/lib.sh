# shellcheck shell=bash
# What the tests in cli/ have at hand, besides $PROF, $TESTS and $DATA.
set -eEu -o pipefail
trap 'echo "${BASH_SOURCE[0]##*/}:$LINENO: failed: $BASH_COMMAND" >&2' ERR

# A failure fails the test even where the shell drops its status, as it does in "$(prof ...)".
prof() {
    local status=0
    "$PROF" "$@" || status=$?
    # 141 is the end of a program whose reader has closed the pipe, as head does.
    [ "$status" = 0 ] || [ "$status" = 141 ] || echo "prof $*: exit $status" >>"${FAILURES:-/dev/stderr}"
    return "$status"
}

# For a run that may fail; the test must look at its status.
try_prof() {
    "$PROF" "$@"
}

fail() {
    echo "$*" >&2
    exit 1
}

skip() {
    echo "$*"
    exit 77
}

# usage: need PROGRAM...
need() {
    local program
    for program in "$@"; do
        command -v "$program" >/dev/null || skip "needs $program"
    done
}

# usage: equal ACTUAL EXPECTED
equal() {
    [ "$1" = "$2" ] || fail "$(printf 'expected:\n%s\nbut got:\n%s' "$2" "$1")"
}

# usage: has TEXT REGEX, lacks TEXT REGEX
has() {
    grep -aEq -- "$2" <<<"$1" || fail "$(printf 'expected /%s/ in:\n%s' "$2" "${1:0:3000}")"
}

lacks() {
    ! grep -aEq -- "$2" <<<"$1" || fail "$(printf 'did not expect /%s/ in:\n%s' "$2" "${1:0:3000}")"
}

# usage: prints PROF_ARGUMENT... <<EOF; the expected output is on standard input
prints() {
    prof "$@" >actual.out </dev/null
    diff -u - actual.out
}

# usage: refuses REGEX PROF_ARGUMENT...; exit 2, a message that matches, and no output
refuses() {
    local pattern=$1 status=0
    shift
    try_prof "$@" >actual.out 2>actual.err || status=$?
    [ "$status" = 2 ] || fail "prof $*: expected exit 2, got $status: $(cat actual.err)"
    [ ! -s actual.out ] || fail "prof $*: refused, but wrote output"
    has "$(cat actual.err)" "$pattern"
}

# usage: warns REGEX PROF_ARGUMENT...; exit 0 and a warning that matches; output is in actual.out
warns() {
    local pattern=$1
    shift
    prof "$@" >actual.out 2>actual.err
    has "$(cat actual.err)" "$pattern"
}

# The sum of the folded stacks on standard input.
total() {
    awk '!/^# / { sum += $NF } END { printf "%.0f\n", sum }'
}

# usage: with_unit METRIC UNIT LINE...; prints folded stacks that have a unit
with_unit() {
    printf '# prof: {"version":1,"metric":"%s","unit":"%s"}\n' "$1" "$2"
    printf '%s\n' "${@:3}"
}
