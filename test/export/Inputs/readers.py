"""Checks that each export's real reader finds the totals of the JSON export.

Usage: readers.py MEMPROF PROFILE [ALLOCATOR]. Prints the totals.
"""

import json
import pathlib
import re
import subprocess
import sys

FLAMEGRAPH = "/usr/share/perl5/Devel/NYTProf/flamegraph.pl"
DHAT_CHECK = str(pathlib.Path(__file__).with_name("dhat_check.js"))

memprof, profile = sys.argv[1:3]
allocator = sys.argv[3] if len(sys.argv) > 3 else "heap"


def run(*command: str, quiet: bool = True) -> str:
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if done.returncode or (quiet and done.stderr):
        sys.exit(f"{' '.join(command)}: status {done.returncode}\n{done.stderr}")
    return done.stdout


def export(name: str, *options: str) -> str:
    path = f"{profile}.{name}"
    if allocator != "heap":
        options += ("--allocator", allocator)
    run(memprof, "export", "--format", name, profile, "-o", path, *options, quiet=False)
    return path


def expect(figure: str, pattern: str, text: str, slack: float = 0) -> None:
    match = re.search(pattern, text, re.MULTILINE)
    found = int(match[1].replace(",", "")) if match else None
    if found is None or abs(found - totals[figure]) > slack:
        sys.exit(f"{figure} is {totals[figure]}, but {pattern} is {found} in:\n{text}")


def check_pprof(name: str) -> None:
    path = export(name)
    figures = {
        "alloc_objects": "calls",
        "alloc_space": "bytes",
        "inuse_objects": "live_calls",
        "inuse_space": "live",
    }
    if name == "pprof":
        figures["peak_space"] = "peak"
    # pprof scales the text's samples itself. It truncates where we round, and
    # takes the live blocks' own mean size.
    scales = name == "heap-text" and ours["sample_bytes"] > 1
    for index, figure in figures.items():
        options = [f"-sample_index={index}", "-unit=B", "-top", "-nodecount=1"]
        text = run("go", "tool", "pprof", *options, path, quiet=name == "pprof")
        slack = 2 * len(records) + totals[figure] / 1000 if scales else 0
        expect(figure, r" of (\d+)B? total", text, slack)


def check_dhat() -> None:
    text = run("node", DHAT_CHECK, "--strict", export("dhat"))
    expect("bytes", r"Total: +([\d,]+) bytes", text)
    expect("calls", r"Total: .* in ([\d,]+) blocks", text)
    expect("peak", r"At t-gmax: +([\d,]+) bytes", text)
    expect("live", r"At t-end: +([\d,]+) bytes", text)
    expect("live_calls", r"At t-end: .* in ([\d,]+) blocks", text)


def check_massif() -> None:
    text = run("ms_print", export("massif"))
    peak = re.findall(r"(\d+) \(peak\)", text)[0]
    last = int(re.findall(r"Number of snapshots: (\d+)", text)[0]) - 1
    expect("peak", rf"^ *{peak} +[\d,]+ +([\d,]+) ", text)
    expect("live", rf"^ *{last} +[\d,]+ +([\d,]+) ", text)


def check_folded() -> None:
    for metric in ("peak", "live", "bytes", "calls", "temporaries"):
        path = export("folded", "--metric", metric)
        if totals[metric]:
            expect(metric, r"<title>all \(([\d,]+) ", run("perl", FLAMEGRAPH, path))
        elif pathlib.Path(path).read_text():
            sys.exit(f"{path} should be empty")


def total(key: str) -> int:
    return sum(record[key] for record in records)


ours = json.loads(run(memprof, "export", "--format", "json", profile, quiet=False))
records = [record for record in ours["records"] if record["allocator"] == allocator]
totals = {
    "calls": total("alloc_calls"),
    "bytes": total("alloc_bytes"),
    "peak": total("peak_bytes"),
    "live": total("alloc_bytes") - total("free_bytes"),
    "live_calls": total("alloc_calls") - total("free_calls"),
    "temporaries": total("temporary_calls"),
}

check_pprof("pprof")
check_pprof("heap-text")
check_dhat()
check_massif()
check_folded()
print(*(f"{name}={value}" for name, value in totals.items()))
