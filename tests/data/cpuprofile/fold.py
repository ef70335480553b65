"""Folds a V8 profile by walking each sample's parents: python3 fold.py FILE samples|time|bytes"""
import collections
import json
import sys

file = json.load(open(sys.argv[1]))
metric = sys.argv[2]


def join_chunks(events):
    """Of a trace's CPU profiles, the one that lasts longest."""
    profiles = collections.defaultdict(lambda: {"nodes": [], "samples": [], "timeDeltas": []})
    for event in events:
        if event["name"] == "ProfileChunk":
            data = event["args"]["data"]
            for key, values in profiles[event["id"]].items():
                values += data.get(key) or data.get("cpuProfile", {}).get(key, [])
    return max(profiles.values(), key=lambda profile: sum(profile["timeDeltas"][1:]))


if "traceEvents" in file:
    file = join_chunks(file["traceEvents"])
if "head" in file:
    file["nodes"] = [file["head"]]
    for node in file["nodes"]:
        file["nodes"] += node["children"]
        node["children"] = [child["id"] for child in node["children"]]
nodes = {node["id"]: node for node in file["nodes"]}
for node in nodes.values():
    for child in node.get("children", []):
        nodes[child]["parent"] = node["id"]


def stack(node):
    if "parent" not in node:
        return []
    frame = node["callFrame"]
    place = frame.get("url") and f" {frame['url'].split('/')[-1]}:{frame['lineNumber'] + 1}"
    return stack(nodes[node["parent"]]) + [frame["functionName"] or f"(anonymous{place or ''})"]


if metric == "bytes":
    weights = [(node["id"], node["selfSize"]) for node in nodes.values()]
elif metric == "samples":
    weights = [(sample, 1) for sample in file["samples"]]
else:
    weights = zip(file["samples"], (1000 * delta for delta in file["timeDeltas"][1:]))
totals = collections.Counter()
for node, weight in weights:
    totals[";".join(stack(nodes[node]))] += weight
print(*sorted(f"{path} {total}" for path, total in totals.items() if total), sep="\n")
