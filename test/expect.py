"""Checks a file's EXPECT lines against profiles.

usage: expect.py MEMPROF FILE PROFILE-OR-FOLDER...

A line holds filters, which pick records from all the profiles, and figures that
the sum of those records must have. docs/building.md lists both.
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
FIGURES = (*COUNTERS, "live_calls", "live_bytes", "records", "profiles", "finished")
RELATIONS = {"=": operator.eq, "<=": operator.le, ">=": operator.ge}
EXPECT = re.compile(r"\s*(?://|/\*|\*|#|;)\s*EXPECT:\s*(.*?)\s*(?:\*/)?")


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


FILTERS = {
    "type": lambda r, name: (r["type"] or "?").replace(" ", "") == name.replace(" ", ""),
    "type_like": lambda r, glob: fnmatch.fnmatchcase(r["type"] or "", glob),
    "in": passes_through,
    "not_in": lambda r, function: not passes_through(r, function),
    "stack": lambda r, pattern: has_frames(r["stack"], pattern),
    "label": has_label,
    "allocator": lambda r, name: r["allocator"] == name,
}


def parse(expectation):
    filters, figures = [], []
    for term in shlex.split(expectation):
        match = re.fullmatch(r"(\w+)(<=|>=|=)(.*)", term)
        if match and match[1] in FIGURES:
            figures.append((match[1], match[2], int(match[3])))
        elif match and match[1] in FILTERS and match[2] == "=":
            filters.append((match[1], match[3]))
        else:
            sys.exit(f"unknown term in EXPECT: {term}")
    if not figures:
        sys.exit(f"EXPECT asserts nothing: {expectation}")
    if all(key != "allocator" for key, _ in filters):
        filters.append(("allocator", "heap"))
    return filters, figures


def find_mismatches(expectation, profiles):
    filters, figures = parse(expectation)
    records = [
        record
        for profile in profiles
        for record in profile["records"]
        if all(FILTERS[key](record, value) for key, value in filters)
    ]
    found = {name: sum(record[name] for record in records) for name in COUNTERS}
    found["live_calls"] = found["alloc_calls"] - found["free_calls"]
    found["live_bytes"] = found["alloc_bytes"] - found["free_bytes"]
    found["records"] = len(records)
    found["profiles"] = len(profiles)
    found["finished"] = sum(profile["finished"] for profile in profiles)
    return [
        f"{name}={found[name]}"
        for name, relation, value in figures
        if not RELATIONS[relation](found[name], value)
    ]


def read_expectations(path):
    """Yields each line's number and text, with @+N turned into a line number."""
    for number, line in enumerate(path.read_text().splitlines(), 1):
        if match := EXPECT.fullmatch(line):
            yield number, re.sub(r"@([+-]\d+)", lambda m: str(number + int(m[1])), match[1])


def read_profiles(tool, paths):
    for path in paths:
        for file in sorted(path.iterdir()) if path.is_dir() else [path]:
            export = subprocess.run([tool, "export", "--format", "json", file], stdout=subprocess.PIPE)
            if export.returncode:
                sys.exit(f"cannot read {file}")
            yield json.loads(export.stdout)


def show_records(profiles, limit=40):
    for record in [record for profile in profiles for record in profile["records"]][:limit]:
        stack = " < ".join(f"{frame['function']}:{frame['line']}" for frame in record["stack"][:8])
        counters = " ".join(f"{name}={record[name]}" for name in COUNTERS)
        print(f"  {record['allocator']} {record['type'] or '?'} {counters}\n    {stack}")


def main():
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    tool, source, *paths = map(Path, sys.argv[1:])
    expectations = list(read_expectations(source))
    if not expectations:
        sys.exit(f"{source} has no EXPECT line")
    profiles = list(read_profiles(tool, paths))
    failed = False
    for number, expectation in expectations:
        if mismatches := find_mismatches(expectation, profiles):
            failed = True
            print(f"{source}:{number}: expected {expectation}, found {' '.join(mismatches)}")
    if failed:
        print("The records were:")
        show_records(profiles)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
