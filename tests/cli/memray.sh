# shellcheck shell=bash

header=allocator,num_allocations,size,tid,thread_name,stack_trace

test_threads_lines_and_objects_are_kept() {
    prints collapse --thread 'packer 1' --metric inuse_objects "$DATA/memray/shop.csv" \
        <<<$'(no stack) 2\n_bootstrap;_bootstrap_inner 1'
    has "$(prof collapse --by line "$DATA/memray/shop.csv")" 'main shop.py:36;run shop.py:20 3000001$'
}

test_native_names_may_hold_the_separators() {
    printf '%s\n' "$header" 'MMAP,1,8,-1,merged thread,"operator||(A, A);a.cc;3|<[u8; 4]>::f;a.rs;2|g;a.py;1"' \
        'MALLOC,1,5,-1,merged thread,g;a.py;1' >table
    prints collapse --label allocator=MMAP table <<<'g;<[u8: 4]>::f;operator|| 8'
}

test_damage_is_told() {
    printf '%s\n' "$header" 'MALLOC,1,8,1,0x1,f;a.py;1|main' >table
    refuses 'table:2: .*function;file;line' collapse table
    printf '%s\n' "$header" 'MALLOC,1,8,1,0x1,f;a.py;1' 'Total,1,8,,,' >summed
    warns 'summed:3: skipped a row without a thread' collapse summed
    equal "$(cat actual.out)" 'f 8'
    printf '%s\nMALLOC,1,8,1,0x1,f;a.py;1\nMALLOC,1,9,1,0x1,g;a.py;1' "$header" >short
    warns 'last line' collapse short
    equal "$(cat actual.out)" 'f 8'
}
