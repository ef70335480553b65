"""Prints each function's own nanoseconds and calls, as Python's pstats reads them."""
import pstats
import sys

rows = pstats.Stats(sys.argv[1]).stats
print("\n".join(sorted(f"{key[2]} {round(row[2] * 1e9)} {row[1]}" for key, row in rows.items() if row[2])))
