"""Prints a metric's folded stacks, from the samples that austin-python reads in a file."""
import collections
import sys

from austin.events import AustinSample
from austin.format.collapsed_stack import AustinFileReader
from austin.format.mojo import MojoStreamReader

path, metric = sys.argv[1:]
events = MojoStreamReader(open(path, "rb")) if path.endswith(".mojo") else AustinFileReader(open(path))
stacks = collections.Counter()
for sample in events:
    if not isinstance(sample, AustinSample):
        continue
    names = [frame.function for frame in sample.frames or () if frame.function != "GC"]
    names += ["(garbage collector)"] * bool(sample.gc)
    time, memory = sample.metrics.time * 1000, sample.metrics.memory or 0
    weight = {"wall": time, "off-cpu": time * bool(sample.idle), "alloc": max(memory, 0)}[metric]
    stacks[";".join(names) or "(no stack)"] += weight
for stack in sorted(stacks):
    if stacks[stack]:
        print(stack, stacks[stack])
