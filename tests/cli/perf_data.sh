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
    { event && record 70 0 "$(words 1)"; } | recording >in.data
    refuses 'Intel PT.*perf script --itrace' collapse in.data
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

build_arm() {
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
}

test_aarch64_is_unwound() {
    build_arm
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

test_aarch64_link_register_gives_the_caller_of_a_leaf() {
    build_arm
    # The chains of a leaf, of a function before it has saved x30, and of one after.
    {
        event 0x1027 $((1 << 30))
        mapped 1 7 0x401000 0x1000 0x1000 /arm
        record 9 2 "$(words 0)$(stamp 2 7)$(words 3 "$IN_USER" 0x401010 0x401003 2 0x2a00000040100b)"
        record 9 2 "$(words 0)$(stamp 3 7)$(words 2 "$IN_USER" 0x401004 2 0x401003)"
        record 9 2 "$(words 0)$(stamp 4 7)$(words 3 "$IN_USER" 0x401008 0x401003 2 0x401010)"
    } | recording >in.data
    prints collapse --strict --no-comm --symfs root in.data <<<$'_start;caller 2\n_start;caller;leaf 1'
}

test_branches_are_no_stack_unless_they_are_calls() {
    jit_map 7 '1000 10 main' '1010 10 parse' '1020 10 scan'
    local head branches
    head="$(words 0x1025)$(stamp 2 7)$(words 2 "$IN_USER" 0x1025)"
    branches=$(words 0x1015 0x1020 0 0x1005 0x1010 0)
    # Any branch; then calls; then calls with the hardware's index and counters.
    { event 0x827 0 1 0 1 8 && mapped 1 7 0x1000 0x1000 0 //anon && record 9 2 "$head$(words 2)$branches"; } |
        recording >in.data
    warns 'branches that -b recorded are left out' collapse --no-comm --symfs root in.data
    equal "$(cat actual.out)" 'scan 1'
    { event 0x827 0 1 0 1 0x801 && mapped 1 7 0x1000 0x1000 0 //anon && record 9 2 "$head$(words 2)$branches"; } |
        recording >in.data
    prints collapse --strict --no-comm --symfs root in.data <<<'main;parse;scan 1'
    {
        event 0x827 0 1 0 1 0xa0801
        mapped 1 7 0x1000 0x1000 0 //anon
        record 9 2 "$head$(words 2 31)$branches$(words 0 0)"
    } | recording >in.data
    prints collapse --strict --no-comm --symfs root in.data <<<'main;parse;scan 1'
}

test_filtered_samples_are_not_lost() {
    { event && sample 1 7 7 16 && record 13 0x8000 "$(words 30)$(stamp 3 7)"; } | recording >in.data
    prints collapse --strict in.data <<<':7;[unknown] 1'
}

test_what_is_newer_is_warned_of() {
    { event && sample 1 7 7 16; } | recording | sed 1s/PERFILE2/PERFILE3/ >in.data
    warns 'version 3 of perf.data' collapse in.data
    equal "$(cat actual.out)" ':7;[unknown] 1'
    { event && sample 1 7 7 16 && record 40 0 "$(stamp 2 7)"; } | recording >in.data
    warns 'type 40, which is newer' collapse in.data
    { event $((IP_TID_TIME_CHAIN | 1 << 40)) && sample 1 7 7 16; } | recording >in.data
    warns 'fields that are newer' collapse in.data
}

test_a_folder_has_its_files_merged_by_time() {
    mkdir in.data
    { event && record 80 0 "$(words 24 1)"; } | recording >in.data/data
    { sample 20 7 7 16 && end_round && end_round && sample 40 7 7 16; } | bytes >in.data/data.0
    { named 10 7 7 first && named 30 7 7 second; } | bytes >in.data/data.1
    prints collapse --strict in.data <<<$'first;[unknown] 1\nsecond;[unknown] 1'
    refuses 'name the folder' collapse in.data/data
    refuses 'max-input' collapse --max-input 100 in.data
}

test_a_kcore_folder_has_the_kernels_symbols() {
    kernel_recording
    mkdir -p kcore/kcore_dir
    mv in.data kcore/data
    printf 'ffffffff%s\n' '81000000 T _text' '81000100 T vfs_read' >kcore/kcore_dir/kallsyms
    prints collapse --strict --no-comm kcore <<<'vfs_read;[ext4.ko];bpf_prog_1 1'
}

test_unwinding_follows_the_frame_pointer_through_jit_code() {
    need_library elfutils
    jit_map 7 '1000 10 outer' '1010 10 inner'
    {
        # The registers are bp, sp and ip.
        event 0x3007 0x1c0
        feature 6 x86_64
        mapped 1 7 0x1000 0x1000 0 //anon
        record 9 2 "$(words 0)$(stamp 2 7)$(words 2 0x8008 0x8000 0x1015 32 0 0 0x1005 0 32)"
    } | recording >in.data
    prints collapse --strict --no-comm --symfs root in.data <<<'outer;inner 1'
}

test_off_cpu_samples_come_last_and_may_lie_in_raw_bytes() {
    jit_map 7 '1000 10 main' '1010 10 read'
    local chain last=$((-1 << 32))
    chain=$(words 3 "$IN_USER" 0x1011 0x1001)
    {
        event 0x127 0 1 10
        record 78 0 "$(words 2 1)$(string offcpu-time)"
        mapped 1 7 0x1000 0x1000 0 //anon
        record 9 2 "$(words 0)$(stamp $last 7)$(words 5000)$chain"
    } | recording >in.data
    prints collapse --metric off-cpu --no-comm --symfs root in.data <<<'main;read 5000'
    {
        event 0x507 0 1 10
        record 78 0 "$(words 2 1)$(string offcpu-time)"
        mapped 1 7 0x1000 0x1000 0 //anon
        record 9 2 "$(words 0)$(stamp 9000 0)$(words 1)$(sized "$(little 4 7 7)$(words 5000)$chain$(little 4 0 0 0)")"
    } | recording >in.data
    prints collapse --metric off-cpu --no-comm --symfs root in.data <<<'main;read 5000'
}

test_switches_give_waits() {
    jit_map 7 '1000 10 nap' '1010 10 write'
    local format
    format=$(string "$(printf 'ID: 9\nformat:\n' && printf '\tfield:%s;\toffset:%s;\tsize:%s;\tsigned:1;\n' \
        'pid_t prev_pid' 0 4 'long prev_state' 4 8)")
    {
        event 0x427 0 2 9
        record 78 0 "$(words 2 1)$(string sched:sched_switch)"
        record 66 0 "$(little 4 $((${#format} / 2)) 0)" && printf %s "$format"
        mapped 1 7 0x1000 0x1000 0 //anon
        record 9 2 "$(words 0)$(stamp 1000 7)$(words 1 0x1001)$(little 4 12 7 1 0)"
        record 14 0x2000 "$(stamp 1000 7)"
        record 14 0 "$(stamp 4000 7)"
        record 9 2 "$(words 0)$(stamp 5000 7)$(words 1 0x1011)$(little 4 12 7 2 0)"
        record 14 0x2000 "$(stamp 5000 7)"
        record 14 0 "$(stamp 5500 7)"
    } | recording >in.data
    prints collapse --metric off-cpu --no-comm --symfs root in.data <<<$'nap 3000\nwrite 500'
    prints collapse --metric off-cpu --label state=disk --no-comm --symfs root in.data <<<'write 500'
}

test_the_kernels_own_timing_of_a_sleep_gives_a_wait() {
    jit_map 7 '1000 10 nap'
    local formats
    local layout='ID: %s\nformat:\n\tfield:%s;\toffset:0;\tsize:4;\tsigned:1;\n\tfield:%s;\toffset:4;\tsize:8;\tsigned:1;\n'
    # shellcheck disable=SC2059
    formats=$(string "$(printf "$layout" 9 'pid_t prev_pid' 'long prev_state' 10 'pid_t pid' 'u64 delay')")
    {
        # With two events, each record says whose it is.
        event 0x10427 0 2 9 1 && event 0x10427 0 2 10 2
        record 78 0 "$(words 2 1)$(string sched:sched_switch)"
        record 78 0 "$(words 2 2)$(string sched:sched_stat_sleep)"
        record 66 0 "$(little 4 $((${#formats} / 2)) 0)" && printf %s "$formats"
        record 1 2 "$(little 4 7 7)$(words 0x1000 0x1000 0)$(string //anon)$(stamp 1 7)$(words 1)"
        record 9 2 "$(words 1 0)$(stamp 1000 7)$(words 1 0x1001)$(little 4 12 7 1 0)"
        record 9 2 "$(words 2 0)$(stamp 4100 8)$(words 0)$(little 4 12 7 3000 0)"
    } | recording >in.data
    prints collapse --metric off-cpu --no-comm --symfs root in.data <<<'nap 3000'
}

# usage: simpleperf_recording FEATURE HEX; the feature has the symbols
simpleperf_recording() {
    local kallsyms
    kallsyms=$(bare_string $'ffffffff81000000 T _stext\nffffffff81000100 T vfs_read\n')
    kallsyms=$(record 32769 0 "$(sized "${kallsyms%00}")")
    {
        event
        record 80 0 "$(words 129)$(bare_string event_type_info)$(bare_string own-clock,1,0)"
        record 80 0 "$(words "$1")$2"
        record 32772 0 "${kallsyms:0:40}" && record 32772 0 "${kallsyms:40}" && record 32773 0 ''
        mapped 0 -1 0xffffffff81000000 0x10000 0 '[kernel.kallsyms]'
        mapped 1 7 0x7000 0x1000 0x2000 /system/lib64/libc.so
        mapped_file 1 7 0x40 0x10 0x900 '[JIT app cache]' 0 0 0 0x4004
        # The chain lacks the sample's own address.
        record 9 1 "$(words 0xffffffff81000110)$(stamp 2 7)$(words 3 "$IN_USER" 0x7015 0x45)"
    } | recording >in.data
}

test_simpleperf_carries_its_symbols() {
    local libc jit name
    libc="$(bare_string /system/lib64/libc.so)$(little 4 2)$(words 0x30)$(little 4 1)"
    libc+="$(words 0x40)$(little 4 16)$(bare_string __dl__Z4readv)$(words 0x2000)"
    jit="$(bare_string '[JIT app cache]')$(little 4 2)$(words 0)$(little 4 1)"
    jit+="$(words 0x40)$(little 4 16)$(bare_string shop.Cart.add)"
    simpleperf_recording 128 "$(sized "$libc")$(sized "$jit")"
    prints collapse --strict --no-comm --metric own-clock in.data <<<'shop.Cart.add;read;vfs_read 1'
    # A process's own map names code that no record maps.
    jit="$(bare_string perf-7.map)$(little 4 4)$(words 0)$(little 4 1)"
    jit+="$(words 0x40)$(little 4 16)$(bare_string script)"
    simpleperf_recording 128 "$(sized "$libc")$(sized "$jit")"
    prints collapse --strict --no-comm in.data <<<'script;read;vfs_read 1'
    simpleperf_recording 128 "$(sized "$libc")$(sized "${jit:0:60}")"
    warns 'list of symbols is damaged' collapse in.data

    name=$(bare_string /system/lib64/libc.so)
    libc="$(field 1 "${name%00}")10021830$(field 4 "08401010$(field 3 72656164)")$(field 6 088040)"
    simpleperf_recording 132 "$(sized "$libc")"
    prints collapse --strict --no-comm in.data <<<'[[JIT app cache]];read;vfs_read 1'
}

test_the_cache_may_be_set_elsewhere_and_hold_an_unstripped_copy() {
    build_tiny
    local folder=.build-id/${TINY_ID:0:2}/${TINY_ID:2}
    mkdir -p "elsewhere/$folder" "root/.debug/$folder"
    cp "$TINY" "elsewhere/$folder/elf"
    printf '[report]\n\tdir = /\n[buildid]\n\tdir = %s # shared\n' "$PWD/elsewhere" >.perfconfig
    HOME=$PWD prints collapse "$RECORDINGS/chains.data" <"$RECORDINGS/chains.named.folded"
    cp "$TINY" "root/.debug/$folder/elf"
    objcopy --strip-all "$TINY"
    is_named chains
}

test_mini_debug_info() {
    build_tiny
    need xz
    objcopy --only-keep-debug "$TINY" mini
    objcopy --strip-debug mini
    xz mini
    objcopy --strip-all --add-section .gnu_debugdata=mini.xz "$TINY"
    [[ $(ldd "$PROF") == *liblzma* ]] || skip "needs a prof built with liblzma"
    is_named chains
}

test_a_binary_without_program_headers() {
    build_tiny
    printf '\0\0' | dd of="$TINY" bs=1 seek=56 conv=notrunc status=none
    is_named chains
}

test_without_a_build_id_the_inode_tells_files_apart() {
    build_tiny
    local inode start
    inode=$(stat -c %i "$TINY")
    start=$(nm "$TINY" | awk '$3 == "_start" { print "0x" $1 }')
    {
        event
        mapped_file 1 7 0x401000 0x1000 0x1000 "$PWD/$TINY" 0 0 "$inode"
        mapped_file 1 8 0x401000 0x1000 0x1000 "$PWD/$TINY" 0 0 $((inode + 1))
        sample 2 7 7 "$start"
        sample 3 8 8 "$start"
    } | recording >in.data
    warns 'tiny is not the file that was recorded' collapse in.data
    equal "$(cat actual.out)" $':7;_start 1\n:8;[tiny] 1'
    prints collapse --symfs / in.data <<<$':7;_start 1\n:8;_start 1'
}

test_a_running_container_has_its_own_files() {
    build_tiny
    need unshare pgrep mkfifo
    unshare --pid --mount --fork true 2>/dev/null || skip "needs the right to make namespaces"
    local pid inode start
    start=$(nm "$TINY" | awk '$3 == "_start" { print "0x" $1 }')
    mkfifo ready finish
    unshare --pid --mount --fork sh -c 'exec 3>ready 4<finish
        mount -t tmpfs none /tmp && cat >/tmp/contained && echo "1000 10 jitted" >/tmp/perf-1.map
        stat -c %i /tmp/contained >&3; cat <&4' <"$TINY" &
    exec 3<ready 4>finish
    read -r inode <&3
    pid=$(pgrep -P $!)
    {
        event
        mapped_file 1 "$pid" 0x401000 0x1000 0x1000 /tmp/contained 0 0 "$inode"
        mapped 1 "$pid" 0x1000 0x1000 0 //anon
        sample 2 "$pid" "$pid" 0x1005 "$start"
    } | recording >in.data
    prints collapse --strict --no-comm in.data <<<'_start;jitted 1'
    exec 4>&-
    wait
}

test_unnamed_code_keeps_its_address_in_pprof() {
    need go
    prof convert -q --to pprof "$RECORDINGS/chains.data" -o out.pb.gz
    local raw
    raw=$(go tool pprof -raw -symbolize=none out.pb.gz)
    has "$raw" "0x401000/0x402000/0x1000 /opt/demo/profile/tiny $TINY_ID *\$"
    has "$raw" ': 0x4010[0-9a-f]{2} M=1'
}

# Two static functions of one name, two overloads, and a function that is inlined from a header.
build_namesakes() {
    need_library elfutils
    need g++ nm
    mkdir -p root one two
    printf '%s\n' 'static inline __attribute__((always_inline)) void poke(void) {' \
        '    __asm__ volatile("nop\nin_poke: nop");' '}' >poke.h
    printf '%s\n' '#include "../poke.h"' 'static void work(void) {' '    poke();' '}' \
        'int main(void) { work(); }' >one/util.c
    printf '%s\n' 'static void work(void) { __asm__ volatile("in_work: nop"); }' \
        'void other(void) { work(); }' >two/util.c
    printf '%s\n' 'void add(int) { __asm__ volatile("in_int: nop"); }' \
        'void add(long) { __asm__ volatile("in_long: nop"); }' >add.cpp
    sed -i -E 's/(in_[a-z]+):/.hidden \1\\n\1:/' poke.h two/util.c add.cpp
    (cd one && gcc "$@" -c util.c) && (cd two && gcc "$@" -c util.c)
    build_and_sample "$@" one/util.o two/util.o add.cpp
}

# usage: build_and_sample G++_ARGUMENT...; a sample at each label that starts with in_
build_and_sample() {
    g++ -no-pie -Wl,-Ttext-segment=0x400000 "$@" -o root/app
    {
        event
        mapped 1 7 0x400000 0x10000 0 /app
        for address in $(nm root/app | awk '$3 ~ /^in_/ { print "0x" $1 }'); do
            sample 2 7 7 "$IN_USER" "$address"
        done
    } | recording >in.data
}

test_code_that_is_declared_nowhere_has_the_file_of_its_lines() {
    need_library elfutils
    need g++ nm
    mkdir root
    printf '%s\n' 'int main() { [] { __asm__ volatile("nop\n.hidden in_it\nin_it: nop"); }(); }' >lambda.cpp
    printf '%s\n' 'spin: nop' '.hidden in_spin' 'in_spin: nop' '.section .note.GNU-stack,"",%progbits' >spin.s
    build_and_sample -g lambda.cpp spin.s
    equal "$(prof collapse --by file --no-comm --symfs root in.data | sed 's,.*/,,')" $'lambda.cpp 1\nspin.s 1'
    has "$(prof top --to json --symfs root in.data)" 'lambda.*"file":"[^"]*/lambda.cpp"'
}

test_functions_are_told_apart_by_where_they_are_declared() {
    local options top
    for options in -gdwarf-2 -gdwarf-4 '-gdwarf-5 -gz'; do
        # shellcheck disable=SC2086
        build_namesakes $options
        top=$(prof top --to json --symfs root in.data | tr '{' '\n')
        has "$top" "\"work\",\"self\":1,.*\"$(pwd -P)/one/util.c\",\"line\":2"
        has "$top" "\"work\",\"self\":1,.*\"$(pwd -P)/two/util.c\",\"line\":1"
        has "$top" '"add","self":2,.*add.cpp"'
    done
}

test_dwarf_may_be_compressed_with_zstd() {
    need_library zstd
    build_namesakes -g
    objcopy --compress-debug-sections=zstd root/app || skip "needs binutils 2.40"
    has "$(prof collapse --by line --symfs root in.data)" ';poke poke.h:2 1$'
}

test_lines_go_through_inlining() {
    build_namesakes -g
    has "$(prof collapse --by line --no-comm --symfs root in.data)" '^work util.c:3;poke poke.h:2 1$'
    has "$(prof collapse --meta --no-comm --symfs root in.data)" '^work 1 .*"line":3'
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
    local way
    for way in fp dwarf,32768; do
        perf record -q -e cpu-clock -F 999 --call-graph "$way" -o "${way%,*}.data" \
            node --perf-basic-prof "$RECORDINGS/programs/orders.js" 200
    done
    # perf 6.1 waits forever for addr2line on node's own binary, and cannot unwind JIT code.
    agrees_with_perf_script fp.data --no-inline
    has "$(cat actual.folded)" 'JS:.fib'
    has "$(prof collapse -q dwarf.data)" ';node::Start;.*;JS:.fib[^;]*;JS:.fib'
    prof collapse -q --meta fp.data dwarf.data | grep -o '/tmp/perf-[0-9]*\.map' | sort -u | xargs rm
}

test_live_output_is_the_same_for_any_number_of_jobs() {
    need_perf g++
    g++ -O2 -g "$RECORDINGS/programs/index.cpp" -o index
    # Several processes, so that mappings change while earlier samples are being unwound.
    perf record -q -e cpu-clock -F 19999 --call-graph dwarf,2048 -m 1024 -o in.data \
        sh -c './index 100 && ./index 100 && ./index 100 && ./index 100'
    local format
    for format in speedscope pprof svg; do
        prof convert -q -j 1 --to "$format" in.data -o one
        prof convert -q -j 7 --to "$format" in.data -o many
        cmp one many
    done
}

test_live_folder_of_threads() {
    need_perf cc
    cc -O2 -g -fno-omit-frame-pointer -pthread "$RECORDINGS/programs/family.c" -o family
    perf record -q -e cpu-clock -g --threads -o in.data ./family 100 || skip "needs perf 5.18"
    agrees_with_perf_script in.data
    has "$(cat actual.folded)" '^worker_1;'
}

test_stubs_of_functions_whose_address_is_taken() {
    need_library elfutils
    need cc objdump
    [ "$(uname -m)" = x86_64 ] || skip "needs an x86-64 compiler"
    local options stub
    echo 'int puts(const char *), (*kept)(const char *); int main(void) { kept = puts; return puts(""); }' >main.c
    for options in -fcf-protection=none -Wl,-z,ibtplt; do
        cc -fPIE -pie "$options" main.c -o main
        stub=$(objdump -d -j .plt.got main | awk '$2 == "<puts@plt>:" { print "0x" $1 }')
        [ -n "$stub" ] || skip "needs a linker that makes .plt.got"
        { event && mapped 1 7 0x400000 0x10000 0 "$PWD/main" && sample 2 7 7 $((0x400000 + stub)); } |
            recording >in.data
        prints collapse in.data <<<':7;puts@plt 1'
    done
}

test_live_go_has_its_inlined_names_and_whole_stacks() {
    need_perf go
    cat >main.go <<'EOF'
package main

var sum uint64

func mix(x uint64) uint64 { return (x*x + 7) / (x%13 + 1) }

//go:noinline
func checksum() {
	for i := uint64(0); i < 60_000_000; i++ {
		sum += mix(i)
	}
}

func main() { checksum() }
EOF
    go build -o main main.go
    perf record -q -e cpu-clock -F 999 --call-graph dwarf -o in.data ./main
    prof collapse -q in.data >stacks
    has "$(cat stacks)" '^main;runtime.goexit[^;]*;runtime.main;main.main;main.checksum;main.mix '
    equal "$(awk '/checksum;main.checksum/' stacks)" ''
}

test_a_damaged_record_does_not_hide_a_wrong_gzip_checksum() {
    { cat "$RECORDINGS/pipe.data" && head -c 1000000 /dev/zero; } | gzip >sound.gz
    warns 'a record is damaged' collapse sound.gz
    { head -c -8 sound.gz && echo 1234567; } | refuses 'gzip data is damaged' collapse
}

test_live_lines_leave_the_names_of_functions_as_they_are() {
    need_perf cc
    cc -O2 -g "$RECORDINGS/programs/sorter.c" -o sorter
    perf record -q -e cpu-clock --call-graph dwarf -o in.data ./sorter 50
    prof convert -q in.data -o in.pb.gz
    # With libc's debug package, the callers of main have other names in DWARF than as symbols.
    prof collapse -q --by line in.data | grep -o '^.*;main[:; ]' | sort -u >direct
    prof collapse -q --by line in.pb.gz | grep -o '^.*;main[:; ]' | sort -u >converted
    has "$(cat direct)" ';_start'
    diff direct converted
}
