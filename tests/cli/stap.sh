# shellcheck shell=bash

test_frames_keep_their_source_module_and_kind() {
    local out
    out=$(prof collapse --meta "$DATA/stap/backtraces.txt")
    has "$out" '"module":"ext4","kind":"kernel"'
    has "$out" '"file":"/opt/demo/loom.cpp","line":31,"module":"/opt/demo/loom","kind":"native"'
}

test_losses_are_told() {
    { cat "$DATA/stap/backtraces.txt" && echo 'done'; } >stray.txt
    warns 'stray.txt:12: skipped a line that is no frame' collapse stray.txt
    { cat "$DATA/stap/backtraces.txt" && echo 'WARNING: Number of errors: 0, skipped probes: 9'; } >lost.txt
    refuses 'SystemTap lost data' collapse --strict lost.txt
}
