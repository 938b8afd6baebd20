"""Compares the totals of a JSON profile on stdin with those in a Memcheck log."""

import json
import re
import sys
from pathlib import Path

usage = re.search(r"([\d,]+) allocs, [\d,]+ frees, ([\d,]+) bytes", Path(sys.argv[1]).read_text())
theirs = [int(number.replace(",", "")) for number in usage.groups()]
totals = json.load(sys.stdin)["totals"]
ours = [totals["alloc_calls"], totals["alloc_bytes"]]
assert ours == theirs and ours[0] > 10_000, (ours, theirs)
