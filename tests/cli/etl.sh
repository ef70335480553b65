# shellcheck shell=bash

x64=$DATA/etl/x64.etl

test_samples_belong_to_the_thread_that_had_their_tid_then() {
    local info
    info=$(prof info --strict --to json "$x64")
    has "$info" '"name":"main","process":"Shop","pid":40,"tid":41,"total":3500000'
    has "$info" '"name":"copier","process":"Backup","pid":60,"tid":41,"total":500000'
    has "$info" '"process":"System","pid":4,"tid":8,"total":500000'
    has "$info" '"duration_ns":7500000'
    has "$info" '"os":"Windows 10.0.19045","cpus":"2"'
}

test_frames_keep_their_modules_and_samples_their_states() {
    local meta
    meta=$(prof collapse --meta "$x64")
    has "$meta" '"module":"ntdll","kind":"native"\},\{"module":"Shop","kind":"jit"'
    has "$meta" '\{"state":"DPC".*"module":"ntoskrnl","kind":"kernel"'
    has "$meta" '^\[ntoskrnl\] 500000 \{"state":"interrupt"'
}

test_what_is_left_out_is_told() {
    warns 'idle processors, 1 in all' collapse "$x64"
    warns 'native code is named by its module.*Save View' collapse "$x64"
    refuses 'lost 7 events' collapse --strict "$DATA/etl/x86.etl"
}

test_the_other_files_of_a_zip_are_no_profiles() {
    need zip
    cp "$x64" shop.etl
    echo 'Collection took 10' >PerfViewLogFile.txt
    zip -q shop.etl.zip shop.etl PerfViewLogFile.txt
    prints collapse --strict shop.etl.zip <"$DATA/etl/time.folded"
}

test_a_cut_or_damaged_trace_gives_what_it_has() {
    head -c -1 "$x64" >bad.etl
    warns 'cut short' collapse --metric samples bad.etl
    equal "$(total <actual.out)" 2
    { head -c -100 "$x64"; head -c 100 /dev/zero; } >bad.etl
    warns 'cannot be unpacked' collapse --metric samples bad.etl
    equal "$(total <actual.out)" 2
    cat "$x64" "$DATA/etl/README.md" >bad.etl
    warns 'the trace is damaged' collapse bad.etl
    cmp actual.out "$DATA/etl/time.folded"
    { cat "$x64"; head -c 4096 /dev/zero; } >filled.etl
    prints collapse --strict filled.etl <"$DATA/etl/time.folded"
}

test_refusals_give_the_way_out() {
    head -c 400 "$x64" >bad.etl
    refuses 'no CPU samples; record with' collapse bad.etl
    head -c 200 "$x64" >bad.etl
    refuses 'header is missing, cut short or damaged' collapse bad.etl
}

test_waits_have_states_and_kinds_and_add_up_to_wall() {
    local file=$DATA/etl/switches.etl
    prints collapse --metric wall --label state=preempted "$file" <<<'Shop.Program.Main;Shop.Cart.Add 1000000'
    prints collapse --metric wall --label wait=sleep "$file" <<<'Shop.Program.Main 4000000'
    prints collapse --metric wall --label wait=idle "$file" <<<'(no stack) 14000000'
    equal "$(prof collapse --metric wall --label wait=lock "$file" | total)" 8000000
    equal "$(prof collapse --metric wall "$file" | total)" 33000000
}
