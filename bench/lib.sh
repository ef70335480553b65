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

# usage: measure COMMAND_LINE; prints milliseconds, milliseconds of CPU and peak kilobytes
measure() {
    local TIMEFORMAT='%3R %3U %3S'
    { time command time -f %M -o peak bash -c "$1" >/dev/null 2>errors; } 2>spent || { cat errors >&2 && return 1; }
    awk -v peak="$(tail -n 1 peak)" '{ print int(1000 * $1), int(1000 * ($2 + $3)), peak }' spent
}

# usage: compare COMMAND_LINE...
# Runs them in turn, so that a drift in the machine's speed meets them all, and prints each one's
# median time, that as a multiple of the first's, its serial share and its peak memory. A slow one
# runs only once. The serial share is the part of the work during which the other cores were idle.
compare() {
    local run i first='' milliseconds cpu kilobytes
    rm -f times.*
    for ((run = 0; run < RUNS; run++)); do
        for ((i = 1; i <= $#; i++)); do
            if [ "$run" = 0 ] || [ "$(cut -d ' ' -f 1 "times.$i" | head -n 1)" -lt 8000 ]; then
                measure "${!i}" >>"times.$i"
            fi
        done
    done
    for ((i = 1; i <= $#; i++)); do
        read -r milliseconds cpu kilobytes < <(sort -n "times.$i" | awk '{ line[NR] = $0 } END { print line[int((NR + 1) / 2)] }')
        first=${first:-$milliseconds}
        awk -v ms="$milliseconds" -v cpu="$cpu" -v cores="$(nproc)" -v first="$first" -v kb="$kilobytes" -v line="${!i}" 'BEGIN {
            serial = cores > 1 && ms < cpu ? (cores * ms - cpu) / (cores - 1) / cpu : 1
            printf "%8d ms %7.2fx %4.0f%% serial %7.0f MB  %s\n", ms, ms / first, 100 * serial, kb / 1024, line }'
    done
    echo
}
