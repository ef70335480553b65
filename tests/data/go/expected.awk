# Folds the stacks of a file that depot.go wrote, apart from prof. Each record weighs its first
# figure, or `weight` if that is set. Sort the output.
function fold() {
    if (count != "") sums[stack == "" ? "(no stack)" : stack] += weight ? weight : count
    count = stack = ""
}
function call(name) {
    if (name != "runtime.goexit") stack = name (stack == "" ? "" : ";" stack)
}
/^[0-9 ]+@/ { fold(); count = $1 }
/^#\t0x[0-9a-f]+\t/ { sub(/\+0x.*/, "", $3); call($3) }
/^goroutine .*:$/ { fold(); count = 1 }
/^[^#\t].*\)$/ { sub(/\([^(]*\)$/, ""); call($0) }
/frames elided/ { call("(frames elided)") }
END { fold(); for (stack in sums) print stack, sums[stack] }
