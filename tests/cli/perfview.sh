# shellcheck shell=bash
# PerfView's stack files, and through them the XML parser.

view=$DATA/perfview/view.perfView.xml

# usage: interned FRAMES STACKS SAMPLES
interned() {
    echo "<StackSource><Frames>$1</Frames><Stacks>$2</Stacks><Samples>$3</Samples></StackSource>"
}

# usage: simple SAMPLES
simple() {
    printf '<StackSource><Samples>%b</Samples></StackSource>\n' "$1"
}

test_thread_and_process_frames_become_threads() {
    local info
    info=$(prof info --to json "$view")
    has "$info" '"name":"Startup Thread","process":"shop","pid":40,"tid":41,"total":10375000'
    has "$info" '"name":"","process":"shop","pid":40,"tid":42,"total":2000000'
    has "$info" '"arguments of shop \(40\)":"--port 80 \(test\)"'
    has "$info" '"notes":"after the cache change"'
}

test_states_and_modules_become_metadata() {
    local meta
    meta=$(prof collapse --meta "$view")
    has "$meta" '\.Add 7125000 \{"state":"CPU_TIME".*"count":2.*"module":"Shop","kind":"jit"'
    has "$meta" 'Main 250000 \{"state":"READIED_TIME \(waiting for cpu\)"'
    has "$meta" '\{"stack":"broken".*"module":"ntoskrnl","kind":"kernel"'
}

test_allocations_keep_their_types_and_ask_for_a_unit() {
    local file=$DATA/perfview/allocations.perfView.xml
    warns 'say --unit bytes' collapse "$file"
    prof collapse --meta --unit bytes "$file" >meta 2>warnings
    [ ! -s warnings ]
    has "$(cat meta)" '"metric":"alloc","unit":"bytes"'
    has "$(cat meta)" '\{"type":"System.Byte\[\]","heap":"large"\}.*"weight":800024'
    refuses 'furlongs' collapse --unit furlongs "$file"
}

test_a_view_as_windows_saves_it() {
    need zip
    { printf '\xef\xbb\xbf'; sed 's/$/\r/' "$view"; } >shop.perfView.xml
    zip -q shop.View1.perfView.xml.zip shop.perfView.xml
    prints collapse shop.View1.perfView.xml.zip <"$DATA/perfview/view.time.folded"
    { printf '\xff\xfe'; sed 's/utf-8/utf-16/' "$view" | iconv -t UTF-16LE; } >wide.xml
    prints collapse wide.xml <"$DATA/perfview/view.time.folded"
}

test_perfcollect_zip_is_read_by_its_perf_script_text() {
    need zip
    mkdir shop.trace
    echo 'Starting collection' >shop.trace/perfcollect.log
    printf '%s\n' '.NET Finalizer 40/42 [001] 5.000000: 1000000 cpu-clock:' \
        $'\t7f0010 start_thread (/usr/lib/libc.so.6)' >shop.trace/perf.data.txt
    zip -qr shop.trace.zip shop.trace
    prints collapse --strict shop.trace.zip <<<'.NET_Finalizer;start_thread 1000000'
}

test_files_without_stacks_say_what_to_save() {
    printf '\x14\0\0\0!FastSerialization.1\4\4\1Microsoft.Diagnostics.Tracing.Etlx.TraceLog' >cache
    refuses 'etlx.*give prof the \.etl' collapse cache
    printf '\x14\0\0\0!FastSerialization.1\4\4\1GCHeapDump' >heap
    refuses 'gcdump.*Save View' collapse heap
    printf 'Name;Exc %%;Exc;Exc Ct\n"main";1,5;3;;3\n' >table
    refuses 'CSV export has no stacks' collapse table
}

test_broken_references_are_refused() {
    local frame='<Frame ID="0">main</Frame>' sample='<Sample StackID="0"/>'
    interned "$frame" '<Stack ID="0" CallerID="0" FrameID="0"/>' "$sample" >in.xml
    refuses 'in.xml:1: stack 0 is among its own callers' collapse in.xml
    interned "$frame" '<Stack ID="0" CallerID="9" FrameID="0"/>' "$sample" >in.xml
    refuses 'stack 9 is used but not defined' collapse in.xml
    interned "$frame" '<Stack ID="0" CallerID="-1" FrameID="4000000000"/>' "$sample" >in.xml
    refuses 'frame 4000000000 is used but not defined' collapse in.xml
    interned "$frame" '<Stack ID="0"/><Stack ID="0"/>' "$sample" >in.xml
    refuses 'stack 0 is defined twice' collapse in.xml
    interned "$frame" '<Stack ID="first"/>' "$sample" >in.xml
    refuses "ID is 'first', not a whole number" collapse in.xml
}

test_bad_samples_are_refused() {
    simple '\n<Sample Metric="1,5">main</Sample>' >in.xml
    refuses "in.xml:2: .*Metric is '1,5'" collapse in.xml
    simple '<Sample Time="noon">main</Sample>' >in.xml
    refuses "Time is 'noon'" collapse in.xml
    simple '<Sample Metric="0.001">a</Sample><Sample Metric="9000000000000000000">a</Sample>' >in.xml
    refuses 'overflows' collapse --unit count in.xml
    echo '{"StackSource":{"Samples":[{"Metric":1}]}}' >in.json
    refuses 'has no Stack' collapse in.json
}

test_a_cut_file_gives_its_whole_samples() {
    sed '/ID="2" Time/{s/ \/>/ /;q;}' "$view" >cut.xml
    warns 'cut short' collapse cut.xml
    equal "$(total <actual.out)" 3125000
    refuses 'cut short' collapse --strict cut.xml
    head -n 9 "$view" >cut.xml
    refuses 'cut short before its first whole sample' collapse cut.xml
    head -n 5 "$DATA/perfview/simple.perfView.json" >cut.json
    warns 'cut short' collapse cut.json
    equal "$(total <actual.out)" 7500000
}

test_xml_with_a_doctype_is_refused() {
    echo 'from another file' >other.txt
    {
        echo '<!DOCTYPE StackSource SYSTEM "other.txt">'
        simple '<Sample>main</Sample>'
    } >in.xml
    refuses 'line 1: .*DOCTYPE' collapse in.xml
    {
        echo '<!DOCTYPE StackSource [<!ENTITY name SYSTEM "other.txt">]>'
        simple '<Sample>&name;</Sample>'
    } >in.xml
    refuses 'DOCTYPE' collapse --from perfview in.xml
    lacks "$(cat actual.err)" 'another file'
}

test_a_tag_has_at_most_1000_attributes() {
    simple "<Sample$(printf ' a%s="="' {1..1000})>main</Sample>" >in.xml
    prints collapse in.xml <<<'main 1000000'
    simple "<Sample$(printf " a%s='>'" {1..1001})>main</Sample>" >in.xml
    refuses 'more attributes than the limit of 1,000' collapse in.xml
    simple "<!--$(printf ' a%s=""' {1..2000})--><Sample>main</Sample>" >in.xml
    prints collapse in.xml <<<'main 1000000'
}

test_malformed_xml_names_its_line() {
    { printf '\n\n'; simple '\n<Sample>main</Stack>'; } >in.xml
    refuses 'line 4: malformed XML' collapse in.xml
    cat "$view" "$view" >twice.xml
    refuses 'malformed XML' collapse twice.xml
}

test_characters_that_xml_forbids_are_not_fatal() {
    simple '<Sample>a\x01b&#x1B;c&#0;d\xffe&#xD800;&#233;&amp;#1;<![CDATA[<f>]]></Sample>' >in.xml
    prints collapse in.xml <<<'a␁b␛c␀d�e�é&#1:<f> 1000000'
}

test_characters_survive_the_ends_of_pieces() {
    awk 'BEGIN {
        print "<StackSource><Samples>"
        for (i = 0; i < 40000; i++) print "<Sample>größe€&#1;&lt;</Sample>"
        print "</Samples></StackSource>"
    }' >in.xml
    prints collapse --metric samples in.xml <<<'größe€␁< 40000'
}

test_xml_nesting_has_a_limit() {
    awk 'BEGIN { printf "<StackSource>"; for (i = 0; i < 1000000; i++) printf "<a>" }' >in.xml
    refuses 'deeper than the limit' collapse in.xml
}

test_blocked_time_is_off_cpu() {
    simple '<Sample Metric="5">BLOCKED_TIME\nSystem!System.Threading.Monitor.Enter(object)\nmain</Sample>
        <Sample Metric="3">DISK_TIME\nmain</Sample><Sample Metric="2">CPU_TIME\nmain</Sample>' >in.xml
    equal "$(prof collapse --metric wall in.xml | total)" 10000000
    prints collapse --metric off-cpu --label wait=lock in.xml <<<'main;System.Threading.Monitor.Enter 5000000'
    prints collapse --metric off-cpu --label wait=io in.xml <<<'main 3000000'
    simple '<Sample>main</Sample>' >in.xml
    refuses 'choose from: time, samples$' collapse --metric wall in.xml
}
