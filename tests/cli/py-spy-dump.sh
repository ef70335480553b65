# shellcheck shell=bash

test_text_and_json_give_the_same_threads_and_lines() {
    local name
    for name in locals.txt dump.json; do
        prints collapse -q --by line --thread Main "$DATA/py-spy-dump/$name" \
            <<<'<module> shop.py:42;main shop.py:38;pause shop.py:29 1'
        cat "$DATA/py-spy-dump/$name" "$DATA/py-spy-dump/$name" >twice
        equal "$(prof collapse -q twice | total)" 4
    done
}

test_active_threads_are_samples() {
    sed '/MainThread/s/idle/active+gil/' "$DATA/py-spy-dump/locals.txt" >dump
    prints collapse -q --metric samples dump <<<'<module>;main;pause 1'
    prints collapse -q --label gil=true dump <<<'<module>;main;pause 1'
    prints collapse -q --metric off-cpu dump <<<'_bootstrap;_bootstrap_inner;run;pause 1'
}

test_c_functions_have_their_library() {
    has "$(prof top --to json "$DATA/py-spy-dump/native.txt")" '"clock_nanosleep".*"module":"libc.so.6"'
}

test_what_is_left_out_is_told() {
    warns 'variables are left out' collapse --meta "$DATA/py-spy-dump/locals.txt"
    lacks "$(cat actual.out)" seconds
    printf 'Thread 0x1A (idle)\n    f (a (copy).py:1)\n    main (sh' >short
    warns 'short:3: skipped "main \(sh"' collapse --by file short
    equal "$(cat actual.out)" 'a (copy).py 1'
}

test_subprocesses_count_once_in_each_dump_with_their_own_threads() {
    local dump=$DATA/py-spy-dump/repeated.txt
    warns 'printed a subprocess again' collapse --strict "$dump"
    cat "$dump" "$dump" >twice
    prints collapse -q --group-by process twice <<'END'
python family.py (10);<module>;parent 2
python family.py (10);run;parent 4
python family.py (20);<module>;child 2
python family.py (20);run;child 2
python family.py (30);<module>;grandchild 2
python family.py (40);<module>;sibling 2
END
}
