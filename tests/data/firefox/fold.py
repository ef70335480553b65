"""Counts the samples of each stack in samply's tables: python3 fold.py samply.json"""
import collections
import json
import sys

totals = collections.Counter()
for thread in json.load(open(sys.argv[1]))["threads"]:
    for stack, weight in zip(thread["samples"]["stack"], thread["samples"]["weight"]):
        names = []
        while stack is not None:
            func = thread["frameTable"]["func"][thread["stackTable"]["frame"][stack]]
            names.insert(0, thread["stringArray"][thread["funcTable"]["name"][func]])
            stack = thread["stackTable"]["prefix"][stack]
        totals[";".join(names)] += weight
for path, total in sorted(totals.items()):
    print(path, total)
