# shellcheck shell=bash
# Timing for the benchmarks, which run in the build folder and keep their inputs in $WORK.
set -euo pipefail
export LC_ALL=C PATH=$PWD:$PWD/bench:$PATH
WORK=${WORK:-${TMPDIR:-/tmp}/prof-bench}
RUNS=${RUNS:-5}
mkdir -p "$WORK"
cd "$WORK"

# usage: once FILE COMMAND_LINE; makes an input unless it is there
once() {
    [ -s "$1" ] || { bash -c "$2" >"$1.part" && mv "$1.part" "$1"; }
}

has() {
    command -v "$1" >/dev/null
}

# usage: measure COMMAND_LINE; prints milliseconds and peak kilobytes
measure() {
    local start=$EPOCHREALTIME
    command time -f %M -o peak bash -c "$1" >/dev/null 2>errors || { cat errors >&2 && return 1; }
    echo "$(((${EPOCHREALTIME/./} - ${start/./}) / 1000)) $(tail -n 1 peak)"
}

# usage: compare COMMAND_LINE...
# Runs them in turn, so that a drift in the machine's speed meets them all, and prints each one's
# median time, that as a multiple of the first's, and its peak memory. A slow one runs only once.
compare() {
    local run i first='' milliseconds kilobytes
    rm -f times.*
    for ((run = 0; run < RUNS; run++)); do
        for ((i = 1; i <= $#; i++)); do
            if [ "$run" = 0 ] || [ "$(cut -d ' ' -f 1 "times.$i" | head -n 1)" -lt 5000 ]; then
                measure "${!i}" >>"times.$i"
            fi
        done
    done
    for ((i = 1; i <= $#; i++)); do
        read -r milliseconds kilobytes < <(sort -n "times.$i" | awk '{ line[NR] = $0 } END { print line[int((NR + 1) / 2)] }')
        first=${first:-$milliseconds}
        awk -v ms="$milliseconds" -v first="$first" -v kb="$kilobytes" -v line="${!i}" \
            'BEGIN { printf "%8d ms %7.2fx %7.0f MB  %s\n", ms, ms / first, kb / 1024, line }'
    done
    echo
}
