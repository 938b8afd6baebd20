"""Checks a file's EXPECT, HELD, CYCLE and MEMORY lines against profiles.

usage: expect.py MEMPROF FILE PROFILE-OR-FOLDER...

A line holds filters, which pick records from all the profiles, and figures that
the sum of those records must have. The last three kinds pick from a scan: its
holdings, its cycles or its account. docs/building.md lists the terms.
"""

import fnmatch
import json
import operator
import re
import shlex
import subprocess
import sys
from pathlib import Path

COUNTERS = (
    "alloc_calls", "alloc_objects", "alloc_bytes",
    "free_calls", "free_objects", "free_bytes",
    "peak_bytes", "temporary_calls",
)
HELD = ("calls", "objects", "bytes", "unused_bytes", "pinned_bytes")
CYCLE = ("count", "bytes")
PARTS = ("live", "rounding", "pinned", "free", "mapped", "stacks", "data", "files", "profiler", "other")
FIGURES = {
    "EXPECT": (*COUNTERS, "live_calls", "live_bytes", "records", "profiles", "finished"),
    "HELD": (*HELD, "scans", "verdicts"),
    "CYCLE": (*CYCLE, "scans"),
    "MEMORY": ("rss", *PARTS),
}
RELATIONS = {"=": operator.eq, "<=": operator.le, ">=": operator.ge}
EXPECT = re.compile(r"\s*(?://|/\*|\*|#|;)\s*(EXPECT|HELD|CYCLE|MEMORY):\s*(.*?)\s*(?:\*/)?")


def frame_is(frame, wanted):
    """Matches NAME or NAME:LINE, whatever the scope and the parameters."""
    name, line = re.fullmatch(r"(.*?)(?::(\d+))?", wanted).groups()
    named = re.search(rf"(^|::){re.escape(name)}($|[(<\[])", frame["function"])
    return bool(named) and (line is None or frame["line"] == int(line))


def has_frames(stack, pattern):
    wanted = pattern.removesuffix("$").split("<")
    starts = range(len(stack) - len(wanted) + 1)
    if pattern.endswith("$"):
        starts = starts[-1:]
    return any(all(map(frame_is, stack[start:], wanted)) for start in starts)


def has_label(record, pair):
    key, value = pair.split(":", 1)
    return record["labels"].get(key) == value


def passes_through(record, function):
    return any(frame_is(frame, function) for frame in record["stack"])


BLOCK_FILTERS = {
    "type": lambda r, name: (r["type"] or "?").replace(" ", "") == name.replace(" ", ""),
    "type_like": lambda r, glob: fnmatch.fnmatchcase(r["type"] or "", glob),
    "in": passes_through,
    "not_in": lambda r, function: not passes_through(r, function),
    "stack": lambda r, pattern: has_frames(r["stack"], pattern),
    "label": has_label,
}
FILTERS = {
    "EXPECT": {**BLOCK_FILTERS, "allocator": lambda r, name: r["allocator"] == name},
    "HELD": {
        **BLOCK_FILTERS,
        "state": lambda h, states: h["state"] in states.split(","),
        "root": lambda h, name: h["path"][0] == name or h["path"][0].endswith(f"::{name}"),
        "member": lambda h, step: h["path"][-1] == step,
        "through": lambda h, step: step in h["path"],
        "path": lambda h, steps: h["path"] == steps.split(">"),
        "shared": lambda h, answer: h["shared"] == (answer == "yes"),
    },
    "CYCLE": {"members": lambda c, members: set(c["members"]) == set(members.split(","))},
    "MEMORY": {},
}


def parse(kind, expectation):
    """Returns the filters, the figures and the scan's name."""
    filters, figures, scan = [], [], "exit"
    for term in shlex.split(expectation):
        match = re.fullmatch(r"(\w+)(<=|>=|=)(.*)", term)
        if match and match[1] in FIGURES[kind]:
            figures.append((match[1], match[2], int(match[3])))
        elif match and match[1] in FILTERS[kind] and match[2] == "=":
            filters.append((match[1], match[3]))
        elif term.startswith("scan=") and kind != "EXPECT":
            scan = match[3]
        else:
            sys.exit(f"unknown term in {kind}: {term}")
    if not figures:
        sys.exit(f"{kind} asserts nothing: {expectation}")
    if kind == "EXPECT" and all(key != "allocator" for key, _ in filters):
        filters.append(("allocator", "heap"))
    return filters, figures, scan


def choose(kind, filters, rows):
    return [row for row in rows if all(FILTERS[kind][key](row, value) for key, value in filters)]


def sums(rows, names):
    return {name: sum(row[name] for row in rows) for name in names}


def record_figures(filters, profiles):
    records = choose("EXPECT", filters, (record for profile in profiles for record in profile["records"]))
    found = sums(records, COUNTERS)
    found["live_calls"] = found["alloc_calls"] - found["free_calls"]
    found["live_bytes"] = found["alloc_bytes"] - found["free_bytes"]
    found["records"] = len(records)
    found["profiles"] = len(profiles)
    found["finished"] = sum(profile["finished"] for profile in profiles)
    return found


def scan_figures(kind, filters, scans):
    if kind == "MEMORY":
        return {"rss": scans[-1]["memory"]["rss"], **scans[-1]["memory"]["parts"]}
    key, names = ("holdings", HELD) if kind == "HELD" else ("cycles", CYCLE)
    found = sums(choose(kind, filters, (row for scan in scans for row in scan[key])), names)
    return {**found, "scans": len(scans), "verdicts": sum(scan["verdict"] for scan in scans)}


def find_mismatches(kind, expectation, profiles):
    filters, figures, name = parse(kind, expectation)
    scans = [scan for profile in profiles for scan in profile["scans"] if scan["name"] == name]
    if kind == "EXPECT":
        found = record_figures(filters, profiles)
    elif not scans:
        return [f"no scan named {name}"]
    elif kind == "MEMORY" and not scans[-1]["memory"]:
        return ["no account of the resident set"]
    else:
        found = scan_figures(kind, filters, scans)
    return [
        f"{name}={found[name]}"
        for name, relation, value in figures
        if not RELATIONS[relation](found[name], value)
    ]


def find_contradictions(scan):
    """Yields what is wrong with a scan's figures, whatever the program."""
    holdings, memory = scan["holdings"], scan["memory"]
    lost = [holding for holding in holdings if holding["state"] != "reachable"]
    if any("damaged" in warning for warning in scan["warnings"]):
        yield "it is damaged, or breaks a rule of model/Scan.h"
    if any(holding["calls"] == 0 for holding in holdings):
        yield "a holding has no block"
    if lost and all(holding["state"] == "indirect" for holding in lost):
        yield "blocks are indirect, but none is lost"
    if sum(cycle["count"] for cycle in scan["cycles"]) > sum(h["calls"] for h in lost if h["state"] == "lost"):
        yield "there are more cycles than lost blocks"
    if any(cycle["bytes"] > sum(holding["bytes"] for holding in lost) for cycle in scan["cycles"]):
        yield "a cycle holds more than is lost"
    if not memory:
        return
    if abs(sum(memory["parts"].values()) - memory["rss"]) > memory["rss"] / 100:
        yield f"the parts do not add up to the resident set: {memory}"
    # Each holding's share may be rounded up.
    if sum(holding["pinned_bytes"] for holding in holdings) > memory["parts"]["pinned"] + len(holdings):
        yield "its holdings pin more than is pinned"
    if scan["verdict"] and memory["parts"]["live"] > sum(holding["bytes"] for holding in holdings):
        yield "more live bytes are resident than are held"


def read_expectations(path):
    """Yields each line's number, kind and text, with @+N turned into a line number."""
    for number, line in enumerate(path.read_text().splitlines(), 1):
        if match := EXPECT.fullmatch(line):
            yield number, match[1], re.sub(r"@([+-]\d+)", lambda m: str(number + int(m[1])), match[2])


def read_profiles(tool, paths):
    for path in paths:
        for file in sorted(path.iterdir()) if path.is_dir() else [path]:
            export = subprocess.run([tool, "export", "--format", "json", file], stdout=subprocess.PIPE)
            if export.returncode:
                sys.exit(f"cannot read {file}")
            yield json.loads(export.stdout)


def describe_stack(stack):
    return " < ".join(f"{frame['function']}:{frame['line']}" for frame in stack[:8])


def show_records(profiles, limit=40):
    print("The records were:")
    for record in [record for profile in profiles for record in profile["records"]][:limit]:
        counters = " ".join(f"{name}={record[name]}" for name in COUNTERS)
        print(f"  {record['allocator']} {record['type'] or '?'} {counters}\n    {describe_stack(record['stack'])}")


def show_scan(scan, limit=60):
    print(f"The scan {scan['name']} of process {scan['pid']} was:")
    for line in (*scan["warnings"], *scan["cycles"], scan["memory"]):
        print(f"  {line}")
    for held in sorted(scan["holdings"], key=lambda holding: -holding["bytes"])[:limit]:
        figures = " ".join(f"{name}={held[name]}" for name in HELD)
        state = held["state"] + (" shared" if held["shared"] else "")
        print(f"  {state} {'>'.join(held['path'])} {held['type'] or '?'} {figures}\n    {describe_stack(held['stack'])}")


def main():
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    tool, source, *paths = map(Path, sys.argv[1:])
    expectations = list(read_expectations(source))
    if not expectations:
        sys.exit(f"{source} has no EXPECT line")
    profiles = list(read_profiles(tool, paths))
    failed = set()
    for number, kind, expectation in expectations:
        if mismatches := find_mismatches(kind, expectation, profiles):
            failed.add(kind)
            print(f"{source}:{number}: expected {expectation}, found {' '.join(mismatches)}")
    if "EXPECT" in failed:
        show_records(profiles)
    scans = [scan for profile in profiles for scan in profile["scans"]]
    for scan in scans:
        for contradiction in find_contradictions(scan):
            failed.add("HELD")
            print(f"{source}: in the scan {scan['name']}, {contradiction}")
    if failed - {"EXPECT"}:
        for scan in scans:
            show_scan(scan)
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main())
