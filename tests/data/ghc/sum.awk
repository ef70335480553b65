# Sums a column of a report's tree by stack. `back` counts columns from the right, from 0.
/^COST CENTRE.* no\. / { in_tree = 1; next }
in_tree && NF {
    depth = match($0, /[^ ]/)
    name = $3 == "<built-in>" ? $1 : $2 "." $1
    stack[depth] = depth > 1 ? stack[depth - 1] ";" name : name
    sums[stack[depth]] += $(NF - back) * factor
}
END { for (path in sums) if (sums[path]) printf "%s %.0f\n", path, sums[path] }
