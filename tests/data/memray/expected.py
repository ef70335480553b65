"""Prints the folded stacks of a capture's peak, as memray's own reader gives them."""
import collections
import sys

import memray

reader = memray.FileReader(sys.argv[1])
stacks = collections.Counter()
for record in reader.get_high_watermark_allocation_records(merge_threads=False):
    trace = record.hybrid_stack_trace() if reader.metadata.has_native_traces else record.stack_trace()
    names = [name.replace("<unknown>", "[unknown]") for name, _, _ in reversed(list(trace))]
    stacks[";".join(names) or "(no stack)"] += record.size
for stack in sorted(stacks):
    print(stack, stacks[stack])
