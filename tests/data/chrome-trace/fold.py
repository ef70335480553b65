"""Lists the slices that cover each microsecond of clang's trace: python3 fold.py sum.json"""
import collections
import json
import sys

events = json.load(open(sys.argv[1]))["traceEvents"]
# clang writes a slice as it ends, so the later of two equal ones is outside.
slices = [e for e in reversed(events) if e["ph"] == "X" and not e["name"].startswith("Total ")]
slices.sort(key=lambda e: (e["ts"], -e["dur"]))
stacks = collections.defaultdict(list)
for event in slices:
    for microsecond in range(event["ts"], event["ts"] + event["dur"]):
        stacks[microsecond].append(event["name"])
for path, count in sorted(collections.Counter(map(";".join, stacks.values())).items()):
    print(path, 1000 * count)
