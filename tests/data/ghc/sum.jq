# Sums a key of a JSON profile's tree by stack.
(.cost_centres | map({key: "\(.id)", value: (if .src_loc == "<built-in>" then .label else "\(.module).\(.label)" end)}) | from_entries) as $names
| def rows($above): ($above + [$names["\(.id)"]]) as $stack
    | {stack: ($stack | join(";")), weight: .[$key]}, (.children[] | rows($stack));
[.profile | rows([])] | group_by(.stack)[] | (map(.weight) | add) as $sum
| select($sum > 0) | "\(.[0].stack) \($sum * $factor)"
