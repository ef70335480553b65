# The folded stacks of one key of DHAT's program points.
.ftbl as $frames
| [.pps[] | {weight: .[$key], stack: [.fs | reverse[] | $frames[.]
    | sub("^0x[0-9A-F]+: "; "") | sub("^\\?\\?\\? \\(in .*/(?<name>.*)\\)$"; "[\(.name)]")
    | sub(" ?\\(.*"; "")] | join(";")}]
| group_by(.stack)[] | select(map(.weight) | add > 0) | "\(.[0].stack) \(map(.weight) | add)"
