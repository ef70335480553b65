"""Writes flags.json as JsonSlabs: python3 pack.py >flags.jslb"""
import json
import struct
import sys

TYPES = {"B": 1, "i": 4, "I": 5, "d": 7, "json": 10}
slabs = []


def add(value, kind):
    text = json.dumps(value).encode()
    slabs.append((TYPES[kind], text if kind == "json" else struct.pack(f"<{len(value)}{kind}", *value)))
    return {"$s": len(slabs) - 1}


profile = json.load(open("flags.json"))
shared = profile["shared"]
for owner, key, kind in [
    (shared["stackTable"], "frame", "i"),
    (shared["stackTable"], "prefixOffset", "i"),
    (shared["frameTable"], "flags", "B"),
    (shared["frameTable"], "address", "I"),
    (profile["threads"][0]["samples"], "timeDeltas", "d"),
    (shared, "frameTable", "json"),
    (shared, "stringArray", "json"),
    (profile, "threads", "json"),
]:
    owner[key] = add(owner[key], kind)
root = add(profile, "json")["$s"]

head = b"\xdc\xdfJSLB\x01\x00" + struct.pack("<III", 1, len(slabs), root)
start = len(head) + 12 * len(slabs)
body = b""
for kind, data in slabs:
    body += bytes(-(start + len(body)) % 8)
    head += struct.pack("<III", kind, start + len(body), len(data))
    body += data
sys.stdout.buffer.write(head + body)
