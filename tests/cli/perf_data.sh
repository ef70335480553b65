# shellcheck shell=bash
# The perf-data format. data/perf-data/README.md describes the recordings.

RECORDINGS=$DATA/perf-data
TINY=root/opt/demo/profile/tiny
TINY_ID=0123456789abcdef0123456789abcdef01234567
# shellcheck source=tests/data/perf-data/write.sh
source "$RECORDINGS/write.sh"

# usage: need_library NAME; skips if this prof was built without it
need_library() {
    local messages
    messages=$(prof collapse "$RECORDINGS/packed.data" 2>&1 || prof collapse "$RECORDINGS/chains.data" 2>&1)
    [[ $messages != *"built without $1"* ]] || skip "needs a prof built with $1"
}

# usage: build_tiny [BUILD_ID]
build_tiny() {
    need_library elfutils
    need as ld objcopy
    [ "$(uname -m)" = x86_64 ] || skip "needs an x86-64 assembler"
    mkdir -p "${TINY%/*}"
    cp "$RECORDINGS/tiny.s" .
    as -g tiny.s -o tiny.o
    ld -Ttext=0x401000 -z max-page-size=4096 --eh-frame-hdr --build-id="0x${1:-$TINY_ID}" \
        tiny.o -o "$TINY"
}

# usage: is_named RECORDING; with the files below root/
is_named() {
    prints collapse --strict --symfs root "$RECORDINGS/$1.data" <"$RECORDINGS/$1.named.folded"
}

# usage: jit_map PID LINE...
jit_map() {
    mkdir -p root/tmp
    printf '%s\n' "${@:2}" >"root/tmp/perf-$1.map"
}

test_names_come_from_the_binary() {
    build_tiny
    is_named chains
    is_named flat
    has "$(prof collapse --no-demangle --symfs root "$RECORDINGS/chains.data")" ';_ZN4tiny6middleEv;'
}

test_dwarf_stacks_are_unwound() {
    build_tiny
    is_named dwarf
}

test_compressed_records() {
    need_library zstd
    build_tiny
    is_named packed
    prints collapse --symfs root <(cat "$RECORDINGS/packed.data") <"$RECORDINGS/packed.named.folded"
    { event && record 81 0 "$(words 1 2)"; } | recording >damaged.data
    refuses 'no samples' collapse damaged.data
}

test_newer_compressed_records_may_split_a_sample() {
    need_library zstd
    need zstd
    local packed size
    packed=$(sample 1 7 7 16 | recording | tail -c +17 | zstd -c | od -An -v -tx1 | tr -d ' \n')
    size=$((${#packed} / 2 - 16))
    {
        event
        record 83 0 "$(words 16)${packed:0:32}"
        record 83 0 "$(words $size)${packed:32}$(little $((8 - size % 8)) 0)"
    } | recording >in.data
    prints collapse --strict in.data <<<':7;[unknown] 1'
}

test_a_caller_has_the_line_of_its_call() {
    build_tiny
    local line
    line=$(grep -n 'call outer' tiny.s | cut -d : -f 1)
    for name in chains dwarf; do
        has "$(prof collapse --srcline --symfs root "$RECORDINGS/$name.data")" \
            ";_start:tiny.s:$line;outer:"
        has "$(prof collapse --meta --symfs root "$RECORDINGS/$name.data")" \
            "tiny.s\",\"line\":$line,\"module\":\"/opt/demo/profile/tiny\",\"kind\":\"native\""
    done
}

test_debug_files_are_found_by_link_and_by_build_id() {
    build_tiny
    objcopy --only-keep-debug "$TINY" "$TINY.debug"
    objcopy --strip-all --add-gnu-debuglink="$TINY.debug" "$TINY"
    is_named dwarf
    mkdir -p "root/usr/lib/debug/.build-id/${TINY_ID:0:2}"
    mv "$TINY.debug" "root/usr/lib/debug/.build-id/${TINY_ID:0:2}/${TINY_ID:2}.debug"
    is_named dwarf
    rm -r root/usr
    prints collapse --symfs root "$RECORDINGS/chains.data" <"$RECORDINGS/chains.folded"
}

test_another_build_is_not_used_but_the_cached_one_is() {
    build_tiny
    mv "$TINY" recorded
    build_tiny "f${TINY_ID:1}"
    for name in chains flat; do
        warns 'tiny is not the build that was recorded' collapse --symfs root "$RECORDINGS/$name.data"
        cmp actual.out "$RECORDINGS/$name.folded"
    done
    mkdir -p "root/.debug/.build-id/${TINY_ID:0:2}/${TINY_ID:2}"
    mv recorded "root/.debug/.build-id/${TINY_ID:0:2}/${TINY_ID:2}/elf"
    is_named chains
    PERF_BUILDID_DIR=root/.debug prints collapse "$RECORDINGS/dwarf.data" \
        <"$RECORDINGS/dwarf.named.folded"
}

test_only_regular_files_are_opened() {
    need_library elfutils
    mkdir -p "${TINY%/*}"
    mkfifo "$TINY"
    warns 'cannot read the binary /opt/demo/profile/tiny' collapse --symfs root "$RECORDINGS/chains.data"
}

test_a_damaged_binary_changes_no_total() {
    build_tiny
    local expected size offset
    expected=$(total <"$RECORDINGS/dwarf.named.folded")
    mv "$TINY" whole
    size=$(wc -c <whole)
    for offset in 32 40 72 $(seq 8192 61 "$size"); do
        cp whole "$TINY"
        printf '\377\377\377\177' | dd of="$TINY" bs=1 seek="$offset" conv=notrunc status=none
        equal "$(prof collapse -q --srcline --symfs root "$RECORDINGS/dwarf.data" | total)" "$expected"
    done
}

test_a_killed_perf_leaves_its_samples() {
    local start size
    read -r start size < <(od -An -j 40 -N 16 -t u8 "$RECORDINGS/chains.data")
    head -c $((start + size)) "$RECORDINGS/chains.data" >in.data
    warns 'cut short after its samples' collapse in.data
    cmp actual.out "$RECORDINGS/chains.folded"
    # Until perf ends, the header says that there are no records.
    dd if=/dev/zero of=in.data bs=1 seek=48 count=8 conv=notrunc status=none
    warns 'perf was killed' collapse --metric cpu-clock:u in.data
    cmp actual.out "$RECORDINGS/chains.folded"
    refuses 'perf was killed' collapse --strict in.data
    head -c $(($(wc -c <"$RECORDINGS/pipe.data") - 500)) "$RECORDINGS/pipe.data" >in.data
    warns 'offset [0-9]+ the recording is cut short' collapse in.data
    has "$(cat actual.out)" '^tiny;'
}

test_facts_threads_and_events() {
    local info
    info=$(prof info -q --to json "$RECORDINGS/chains.data")
    has "$info" '"name":"cpu-clock:u","unit":"nanoseconds"'
    has "$info" '"name":"tiny","process":"tiny","pid":20048,"tid":20048'
    has "$info" '"arch":"x86_64".*"cmdline":"/usr/bin/perf record .* ./tiny"'
    warns 'chooses another: task-clock' collapse "$RECORDINGS/events.data"
    has "$(prof info -q "$RECORDINGS/pipe.data")" 'cpu-clock:u \(default\)'
}

test_samples_meet_the_names_and_mappings_of_their_time() {
    {
        event
        # One CPU's records come a round before another's earlier ones.
        sample 30 7 7 "$IN_USER" 0x1800
        sample 50 7 7 "$IN_USER" 0x1800 0x2800 0x3800
        sample 51 8 8 "$IN_USER" 0x2800
        sample 52 7 9 "$IN_USER" 0x2800
        sample 70 8 8 "$IN_USER" 0x1800 0x9000
        sample 71 0 0 "$IN_USER" 0x1800
        end_round
        named 10 7 7 'first name'
        mapped 20 7 0x1000 0x3000 0 /lib/old.so
        forked 35 7 8 8
        forked 36 7 7 9
        mapped 40 7 0x2000 0x1000 0 /lib/new.so
        named 60 8 8 second
        end_round
    } | recording >in.data
    prints collapse -q --tid --symfs root in.data <<'EOF'
first_name-7/7;[old.so] 1
first_name-7/7;[old.so];[new.so];[old.so] 1
first_name-7/9;[new.so] 1
first_name-8/8;[old.so] 1
second-8/8;[unknown];[old.so] 1
swapper-0/0;[unknown] 1
EOF
}

test_jit_code_has_the_name_that_was_written_last() {
    jit_map 7 '1000 100 JS:~old a.js:1' '1100 20 Lshop/Cart;::add' '0x1000 0x80 JS:*new a.js:9'
    {
        event
        mapped 1 7 0x1000 0x1000 0x1000 //anon
        sample 2 7 7 "$IN_USER" 0x1010 0x1110 0x1200
    } | recording >in.data
    prints collapse --jit --no-comm --symfs root in.data \
        <<<'[perf-7.map]_[j];shop/Cart:::add_[j];JS:*new a.js:9_[j] 1'
    warns 'there is no /tmp/perf-7.map' collapse in.data
}

kernel_recording() {
    {
        event
        feature 4 0.1-other
        mapped 0 -1 0xffffffff81000000 0x10000 0xffffffff81000000 '[kernel.kallsyms]_text'
        mapped 0 -1 0xffffffffc0000000 0x1000 0 /lib/modules/ext4.ko
        record 17 1 "$(words 0xffffffffc1000000)$(little 4 64 1)$(string bpf_prog_1)$(stamp 1 7)"
        sample 2 7 7 "$IN_KERNEL" 0xffffffffc1000010 0xffffffffc0000010 0xffffffff81000110
    } | recording >in.data
}

test_kernel_symbols() {
    kernel_recording
    warns 'another kernel was recorded' collapse --no-comm in.data
    equal "$(cat actual.out)" '[[kernel.kallsyms]];[ext4.ko];bpf_prog_1 1'
    mkdir -p root/proc
    printf 'ffffffff%s\n' '81000000 T _text' '81000100 T vfs_read' '81000200 t next' \
        $'c0000000 t ext4_read\t[ext4]' >root/proc/kallsyms
    prints collapse --kernel --no-comm --symfs root in.data \
        <<<'vfs_read_[k];ext4_read_[k];bpf_prog_1_[k] 1'
    # After another boot, nothing tells where the modules were.
    sed -i s/^ffffffff81/ffffffff9a/ root/proc/kallsyms
    prints collapse -q --no-comm --symfs root in.data <<<'vfs_read;[ext4.ko];bpf_prog_1 1'
}

test_deferred_chains_are_joined() {
    jit_map 7 '1000 10 main' '1010 10 read'
    {
        event
        mapped 1 7 0x1000 0x1000 0 //anon
        sample 2 7 7 "$IN_KERNEL" 1 "$DEFERRED" 41
        sample 3 7 7 "$IN_KERNEL" 2 "$DEFERRED" 41
        record 22 2 "$(words 41 3 "$IN_USER" 0x1011 0x1001)$(stamp 4 7)"
        sample 5 7 7 "$IN_KERNEL" 3 "$DEFERRED" 42
    } | recording >in.data
    prints collapse --addrs --no-comm --symfs root in.data <<'EOF'
[unknown <3>] 1
main;read;[unknown <1>] 1
main;read;[unknown <2>] 1
EOF
}

test_every_field_before_the_stack() {
    {
        event 0x137ff 3
        # The identifier, ip, thread, time, address, id, stream, CPU, period, counter and chain
        record 9 2 "$(words 1 5)$(stamp 9 7)$(words 0 1 1 0 250 77 2 0x10 0x20)" \
            "$(little 4 4 0)$(words 2 0 0 8 0 0)"
    } | recording >in.data
    prints collapse --strict --addrs in.data <<<':7;[unknown <20>];[unknown <10>] 250'
}

test_tracepoint_arguments_are_metadata() {
    local format
    format=$(string "$(printf 'ID: 9\nformat:\n' && printf '\tfield:%s;\toffset:%s;\tsize:%s;\tsigned:%s;\n' \
        'int common_pid' 0 4 1 'int result' 4 4 1 'char comm[4]' 8 4 0 \
        '__data_loc char[] path' 12 4 0 'void * at' 16 8 0 'u8 flags' 16 1 0)")
    {
        event 0x427 0 2 9
        record 78 0 "$(words 2 1)$(string demo:open)"
        record 66 0 "$(little 4 $((${#format} / 2)) 0)" && printf %s "$format"
        record 9 2 "$(words 0)$(stamp 1 7)$(words 1 16)$(little 4 28 7 -2 0x6873 0x30018)" \
            "$(words 255)$(little 4 0x612f)"
    } | recording >in.data
    has "$(prof collapse --meta --metric demo:open in.data)" \
        '\{"result":-2,"comm":"sh","path":"/a","at":"0xff","flags":255,'
}

test_context_switches_are_pauses() {
    {
        event
        sample 1000 7 7 16
        record 14 0x6000 "$(stamp 2000 7)"
        record 14 0 "$(stamp 9000 7)"
        sample 9500 7 7 16
    } | recording >in.data
    has "$(prof convert in.data)" preempted
}

test_lost_and_damaged_records_are_reported() {
    {
        event
        sample 1 7 7 16
        record 2 0 "$(words 1 30)$(stamp 2 7)"
        record 13 0 "$(words 30)$(stamp 3 7)"
        record 9 2 "$(words 0)$(stamp 4 7)$(words 1000)"
        words 9
    } | recording >in.data
    warns 'perf lost 30 samples and kept 1;' collapse in.data
    has "$(cat actual.err)" 'skipped a damaged record of type 9'
    has "$(cat actual.err)" 'a record is damaged; showing the samples before it'
    equal "$(cat actual.out)" ':7;[unknown] 1'
}

test_what_is_refused_names_the_command_that_reads_it() {
    event 0x827 | recording >in.data
    refuses 'branch stacks.*perf script -i in.data \| prof collapse' collapse in.data
    { event && record 70 0 "$(words 1)"; } | recording >in.data
    refuses 'Intel PT.*perf script --itrace' collapse in.data
    { event && record 80 0 "$(words 24 1)"; } | recording >in.data
    refuses 'threads.*perf script' collapse in.data
    mkdir threads.data && touch threads.data/data threads.data/data.0
    refuses 'threads.*perf script -i threads.data ' collapse threads.data
    { event && record 80 0 "$(words 19)"; } | recording >in.data
    refuses 'perf stat' collapse in.data
    printf '2ELIFREP\0\0\0\0\0\0\0\20' >in.data
    refuses 'big-endian.*perf script' collapse in.data
    {
        event 0x3007 1
        feature 6 riscv64
        record 9 2 "$(words 0)$(stamp 1 7)$(words 2 16 8 0 8)"
    } | recording >in.data
    refuses 'cannot unwind.*perf script' collapse in.data
    head -c 200 "$RECORDINGS/chains.data" >in.data
    refuses 'damaged or cut short' collapse in.data
    echo 'PERFILE2 1' >in.data
    prints collapse in.data <<<'PERFILE2 1'
}

test_aarch64_is_unwound() {
    need_library elfutils
    need aarch64-linux-gnu-as aarch64-linux-gnu-ld
    mkdir root
    aarch64-linux-gnu-as -o arm.o <<'EOF'
	.globl _start
_start:	.cfi_startproc
	.cfi_undefined x30
	bl caller
	.cfi_endproc
caller:	.cfi_startproc
	stp x29, x30, [sp, -32]!
	.cfi_def_cfa_offset 32
	.cfi_offset x29, -32
	.cfi_offset x30, -24
	bl leaf
	.cfi_endproc
leaf:	.cfi_startproc
	nop
	ret
	.cfi_endproc
EOF
    aarch64-linux-gnu-ld -Ttext=0x401000 -z max-page-size=4096 arm.o -o root/arm
    # x30, sp and pc. The return address on the stack is signed.
    local registers
    registers="$(words 2)$(printf '%0480d' 0)$(words 0x40100c 0x8000 0x401010)"
    {
        event 0x3007 0x1ffffffff
        mapped 1 7 0x401000 0x1000 0x1000 /arm
        record 9 2 "$(words 0)$(stamp 2 7)$registers$(words 32 0 0x2a000000401004 0 0 32)"
        record 9 2 "$(words 0)$(stamp 3 7)$registers$(words 8 0 8)"
    } | recording >in.data
    warns '1 of 2 stacks start at \[unknown\]' collapse --no-comm --symfs root in.data
    equal "$(cat actual.out)" $'[unknown];caller;leaf 1\n_start;caller;leaf 1'
}

# The rest record programs, and so need a perf that may.

need_perf() {
    need_library elfutils
    need perf "$@"
    export HOME=$PWD # for perf's cache
    perf record -q -e cpu-clock -o trial.data true 2>/dev/null || skip "needs a perf that may record"
}

# usage: agrees_with_perf_script RECORDING [OPTION]; the same total, and 99% on the same stacks
agrees_with_perf_script() {
    perf script -i "$@" | prof collapse -q >expected.folded
    prof collapse -q "$@" >actual.folded
    equal "$(total <actual.folded)" "$(total <expected.folded)"
    # After fork and exec, perf 6.1 may unwind libc by where the parent had it, and lose the stack.
    [ "$1" != dwarf.data ] || sed -i '/^sh;/d' expected.folded
    awk '{ weight = $NF; sub(/ [0-9]+$/, "") }
        NR == FNR { expected[$0] = weight; all += weight; next }
        { same += weight < expected[$0] ? weight : expected[$0] }
        END { print 100 * same / all "% alike"; exit same < 0.99 * all }' \
        expected.folded actual.folded || fail "$(diff expected.folded actual.folded)"
}

# usage: compare_both_ways REGEX COMMAND...; REGEX is in the stacks either way
compare_both_ways() {
    local way
    for way in fp dwarf; do
        perf record -q -e cpu-clock -F 2999 --call-graph "$way" -o "$way.data" "${@:2}"
        agrees_with_perf_script "$way.data" ${SCRIPT_OPTION:+"$SCRIPT_OPTION"}
        has "$(cat actual.folded)" "$1"
    done
}

test_live_c() {
    need_perf cc
    cc -O2 -g -fno-omit-frame-pointer "$RECORDINGS/programs/sorter.c" -o sorter
    compare_both_ways ';on_signal' ./sorter 200
    has "$(cat actual.folded)" ';main;.*;work;.*raise;.*;on_signal;mix '
    has "$(prof collapse -q --inline fp.data)" ';on_signal;mix '
    lacks "$(prof collapse -q fp.data)$(prof collapse -q --no-inline dwarf.data)" ';mix '
}

test_live_cpp() {
    need_perf g++
    g++ -O2 -g "$RECORDINGS/programs/index.cpp" -o index
    compare_both_ways 'engine::Count<' ./index 150
    has "$(prof collapse -q --inline dwarf.data)" ';__invoke_r<[^;]*;__invoke_impl<'
}

test_live_rust() {
    rustc --version >/dev/null 2>&1 || skip "needs rustc"
    rustc -O -g -C force-frame-pointers=yes "$RECORDINGS/programs/words.rs" -o words
    need_perf
    compare_both_ways ';words::main;words::count' ./words 200
}

test_live_threads_and_forks() {
    need_perf cc
    cc -O2 -g -fno-omit-frame-pointer -pthread "$RECORDINGS/programs/family.c" -o family
    compare_both_ways '^worker_1;' ./family 150
    has "$(cat actual.folded)" '^sh;'
    perf record -q -e cpu-clock -g -o - ./family 50 >pipe.data
    perf script -i - <pipe.data | prof collapse -q >expected.folded
    equal "$(prof collapse -q <pipe.data | total)" "$(total <expected.folded)"
}

test_live_node() {
    need_perf node
    # perf 6.1 waits forever for addr2line on node's own binary.
    SCRIPT_OPTION=--no-inline compare_both_ways 'JS:.fib' \
        node --perf-basic-prof "$RECORDINGS/programs/orders.js" 200
    prof collapse -q --meta fp.data dwarf.data | grep -o '/tmp/perf-[0-9]*\.map' | sort -u | xargs rm
}
