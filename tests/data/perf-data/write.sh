# shellcheck shell=bash
# Writes recordings in perf's pipe form, for what no perf at hand can record. Each function prints
# hex digits, and `recording` turns them into bytes.

# usage: little BYTES NUMBER...
little() {
    local size=$1 number i
    shift
    for number in "$@"; do
        for ((i = 0; i < size; i++)); do printf %02x $((number >> 8 * i & 255)); done
    done
}

words() {
    little 8 "$@"
}

# With a NUL after it, padded to whole words.
string() {
    printf %s "$1" | od -An -v -tx1 | tr -d ' \n'
    printf "%0$((16 - ${#1} % 8 * 2))d" 0
}

# usage: record TYPE MISC HEX...
record() {
    local type=$1 misc=$2 body
    shift 2
    printf -v body %s "$@"
    little 4 "$type"
    little 2 "$misc" $((8 + ${#body} / 2))
    printf %s "$body"
}

IN_KERNEL=-128 IN_USER=-512 DEFERRED=-640
IP_TID_TIME_CHAIN=0x27
export IN_KERNEL IN_USER DEFERRED

# usage: event [FIELDS [REGISTERS [TYPE CONFIG [ID [BRANCHES]]]]]; by default cpu-clock with a period of 1
event() {
    record 64 0 "$(little 4 "${3:-1}" 96)" \
        "$(words "${4:-0}" 1 "${1:-$IP_TID_TIME_CHAIN}" 0 $((1 << 18)) 0 0 0)" \
        "$(words "${6:-0}" "${2:-0}" 0 "${5:-1}")"
}

# usage: feature NUMBER STRING
feature() {
    local text
    text=$(string "$2")
    record 80 0 "$(words "$1")$(little 4 $((${#text} / 2)))$text"
}

# usage: stamp TIME PID [TID]; what ends a record that is no sample
stamp() {
    little 4 "$2" "${3:-$2}"
    words "$1"
}

# usage: named TIME PID TID COMMAND
named() {
    record 3 0 "$(little 4 "$2" "$3")$(string "$4")$(stamp "$1" "$2" "$3")"
}

# usage: forked TIME PARENT PID TID
forked() {
    record 7 0 "$(little 4 "$3" "$2" "$4" "$2")$(words "$1")$(stamp "$1" "$2")"
}

# usage: mapped TIME PID START SIZE OFFSET PATH; PID -1 is the kernel
mapped() {
    record 1 $(($2 < 0 ? 1 : 2)) "$(little 4 "$2" "$2")$(words "$3" "$4" "$5")$(string "$6")" \
        "$(stamp "$1" "$2")"
}

# usage: mapped_file TIME PID START SIZE OFFSET PATH MAJOR MINOR INODE [PROTECTION]
mapped_file() {
    record 10 2 "$(little 4 "$2" "$2")$(words "$3" "$4" "$5")$(little 4 "$7" "$8")$(words "$9" 0)" \
        "$(little 4 "${10:-5}" 2)$(string "$6")$(stamp "$1" "$2")"
}

# usage: sample TIME PID TID CHAIN...
sample() {
    record 9 2 "$(words 0)$(stamp "$1" "$2" "$3")$(words $(($# - 3)) "${@:4}")"
}

end_round() {
    record 68 0 ''
}

# With a NUL after it, and no padding.
bare_string() {
    printf '%s\0' "$1" | od -An -v -tx1 | tr -d ' \n'
}

# usage: sized HEX; its size in 32 bits before it
sized() {
    printf %s "$(little 4 $((${#1} / 2)))$1"
}

# usage: field NUMBER HEX; a protobuf field of fewer than 128 bytes
field() {
    printf %s "$(little 1 $(($1 << 3 | 2)) $((${#2} / 2)))$2"
}

# These two read the hex digits from standard input.
bytes() {
    printf %b "$(sed 's/../\\x&/g')"
}

recording() {
    printf PERFILE2
    { words 16 && cat; } | bytes
}
