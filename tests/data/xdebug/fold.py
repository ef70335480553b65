"""Each call's exit less its entry, less its callees' time: python3 fold.py tabbed.xt"""
import collections
import decimal
import re
import sys

totals = collections.Counter()
calls = []
for line in open(sys.argv[1]):
    fields = line.rstrip("\n").split("\t")
    if len(fields) < 5 or fields[2] not in ("0", "1"):
        continue
    now = int(decimal.Decimal(fields[3]) * 10**9)
    if fields[2] == "0":
        name = re.sub(r"\{closure:.*/(.*:\d+)-\d+\}", r"(anonymous \1)", fields[5])
        calls.append((name + ("::" + fields[7] if fields[7] else ""), now))
    else:
        names = [name for name, _ in calls]
        lasted = now - calls.pop()[1]
        totals[";".join(names)] += lasted
        totals[";".join(names[:-1])] -= lasted
for path, total in sorted(totals.items()):
    if path and total:
        print(path, total)
