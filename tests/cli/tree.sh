# shellcheck shell=bash
# prof tree, and prof diff --to tree.

write_profile() {
    printf '%s\n' 'main;parse;lex 500' 'main;parse 100' 'main;draw;lex 200' 'main;draw;fill 195' 'main;log 5' >profile
}

# usage: on_screen COLUMNS ROWS PROF_ARGUMENTS
on_screen() {
    need script
    NO_COLOR=1 script -qec "stty cols $1 rows $2; '$PROF' $3" /dev/null | tr -d '\r'
}

test_the_tree_is_heaviest_first_and_says_what_it_leaves_out() {
    write_profile
    prints tree profile <<'EOF'
Total weight: 1,000

Total    Share  Self  Function
1,000  100.00%        main
  600   60.00%   100  ├ parse
  500   50.00%   500  │ lex
  395   39.50%        └ draw
  200   20.00%   200    ├ lex
  195   19.50%   195    └ fill

Left out: 1 branch under 1%. Together they weigh 5 (0.50%), which the totals above include; --min 0 shows all.
EOF
    has "$(prof tree --min 0.5 profile)" '└ log$'
    has "$(prof tree --depth 2 profile)" '4 branches under 1% or below level 2\. .* 900 .*--min 0 --depth 0 shows all'
    has "$(prof tree --to markdown profile)" '^\| 195 \| 19.50% \| 195 \| &ensp;&ensp;└&ensp;fill \|$'
}

test_json_nests_the_branches() {
    write_profile
    prints tree --min 30 --to json profile <<'EOF'
{"metric":"weight","unit":"none","total":1000,"total_percent":100.0000,"children":[
{"name":"main","self":0,"total":1000,"total_percent":100.0000,"left_out":5,"children":[
{"name":"parse","self":100,"total":600,"total_percent":60.0000,"children":[
{"name":"lex","self":500,"total":500,"total_percent":50.0000,"children":[]}]},
{"name":"draw","self":0,"total":395,"total_percent":39.5000,"left_out":395,"children":[]}]}]}
EOF
}

test_reverse_shows_callers() {
    write_profile
    equal "$(prof tree --reverse --depth 2 profile | sed -n 4,6p)" \
        $'  700  70.00%  ├ lex\n  500  50.00%  │ ├ parse\n  200  20.00%  │ └ draw'
    prof tree --reverse --group-by input --to json profile >tree.json
    has "$(cat tree.json)" '"name":"profile","group":true,"self":0,'
    has "$(cat tree.json)" '"name":"lex","self":700,'
    has "$(cat tree.json)" '"name":"parse","self":0,"total":500,'
}

test_long_runs_and_recursion_take_one_line() {
    printf '%s\n' 'main;a;b;c;d;sort 20' 'main;a;b;c;d;sort;sort 30' 'main;a;b;c;d;sort;sort;sort 10' \
        'main;a;b;c;d;sort;sort;sort;swap 40' >profile
    prints tree profile <<'EOF'
Total weight: 100

Total    Share  Self  Function
  100  100.00%        main
  100  100.00%        ⋮ 4 calls, down to d
  100  100.00%    60  3 levels of sort
   40   40.00%    40  swap
EOF
    awk 'BEGIN { for (i = 0; i < 50000; i++) printf "f%d;", i; print "leaf 1" }' >deep
    has "$(prof tree deep)" '49999 calls, down to f49999$'
    equal "$(prof tree --to json deep | grep -c '"name"')" 50001
}

test_a_diff_leads_to_changes_that_cancel() {
    write_profile
    sed 's/lex 500/lex 600/; s/fill 195/fill 95/' profile >new
    equal "$(prof diff --to tree profile new | sed -n '/Of all/,$p')" '  Old    New   Of all  Function
1,000  1,000    0.00%  main
  395    295  -10.00%  ├ draw
  195     95  -10.00%  │ fill
  600    700  +10.00%  └ parse
  500    600  +10.00%    lex'
    has "$(prof diff --to tree profile profile)" '^No call path has changed'
}

test_a_terminal_gets_bars_and_names_that_fit() {
    echo 'main;shop::storage::detail::Table<std::pair<int, long>, std::allocator<int> >::find_slot 3' >profile
    has "$(on_screen 60 24 'tree profile')" '100.00%  ██████ +3  .*Table<…>::find_slot$'
    has "$(on_screen 60 24 'top profile')" '100.00%  (detail::)?Table<…>::find_slot$'
    has "$(prof tree profile)" 'std::allocator<int> >::find_slot$'
    has "$(prof tree --short-names profile)" ' shop::storage::detail::Table<…>::find_slot$'
}

test_a_folded_run_does_not_hide_the_program_between_its_libraries() {
    prof tree --metric off-cpu --label wait=lock "$TESTS/../examples/waiting/shop.txt.gz" >waits
    has "$(cat waits)" '⋮ 4 calls, down to lock_ledger$'
}

test_a_terminal_gets_one_screen_unless_min_is_given() {
    awk 'BEGIN { for (i = 1; i <= 30; i++) print "main;f" i, (i <= 8 ? 70 : 20) }' >profile
    equal "$(on_screen 100 24 'tree profile' | grep -c ' f[0-9]')" 8
    has "$(on_screen 100 24 'tree profile')" 'to fit the screen: 22 branches under 2.5%'
    equal "$(on_screen 100 24 'tree --min 1 profile' | grep -c ' f[0-9]')" 30
    equal "$(prof tree profile | grep -c ' f[0-9]')" 30
    # Here any larger share would leave nothing to see.
    sed -i 's/ 70$/ 20/' profile
    equal "$(on_screen 100 24 'tree profile' | grep -c ' f[0-9]')" 30
}
