"""Runs programs that know their own profile, and compares it with MemProf's.

usage: random_programs.py CXX MEMPROF FOLDER FIRST-SEED LAST-SEED

Each program runs many times, starting near the limits of docs/boundaries.md.
"""

import json
import os
import random
import re
import string
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

from random_source import generate

MAX_REGIONS = 64

# A type, a region, the frames, and the name of a figure.
Figures = Counter[tuple[str, ...]]


class Start(NamedTuple):
    depth: int  # Slots in use when a thread enters its first random function.
    size: int  # Half of the blocks have about this many bytes.
    burst: int  # A few allocations repeat this often.
    stacks: int  # Each makes one bucket, and about three contexts and edges.
    threads: int  # They allocate once, and stay idle.
    regions: int
    state: int


# The random calls go on from each of these, and so cross the limit just above.
DEPTHS = (2, *(edge - below for edge in (119, 503, 1006) for below in range(6)))
SIZES = (16, 126, 128, 160, 32 << 10, 65535, 1 << 25)
BURSTS = (1, 1, 1, 254, 256, 383)
STACKS = (0, 0, 5, 24, 52, 70, 108, 144, 220)
THREADS = (0, 0, 0, 0, 0, 6, 7, 8, 254)
REGIONS = (0, 0, 1, MAX_REGIONS - 1, MAX_REGIONS + 1)


def starts(seed: int) -> list[Start]:
    """Has each value of each list, in combinations that depend on the seed."""
    rng = random.Random(seed)
    runs = range(len(DEPTHS))
    columns = [
        rng.sample([values[run % len(values)] for run in runs], len(runs))
        for values in (DEPTHS, SIZES, BURSTS, STACKS, THREADS, REGIONS)
    ]
    return [Start._make([*row, rng.getrandbits(31)]) for row in zip(*columns)]


def end_of_size_class(size: int) -> int:
    step = 1 if size <= 16 else 8 if size <= 128 else 1 << (size - 1).bit_length() - 3
    return -(-size // step) * step


def logged_profile(log: str) -> Figures:
    figures: Figures = Counter()
    blocks = {}
    region_path = "/".join((string.ascii_lowercase * 3)[:MAX_REGIONS])
    for event, block, *rest in map(str.split, log.splitlines()):
        if event == "alloc":
            name, objects, size, regions, *stack = rest
            record = (name, region_path[: 2 * int(regions)].rstrip("/"), *stack)
            blocks[block] = record, int(objects), int(size)
            figures[(*record, f"up to {end_of_size_class(int(size))} bytes")] += 1
        record, *amounts = blocks[block]
        for figure, amount in zip(("calls", "objects", "bytes"), (1, *amounts)):
            figures[(*record, f"{event}_{figure}")] += amount
    return figures


def measured_profile(profile: Any) -> Figures:
    figures: Figures = Counter()
    for found in profile["records"]:
        frames = [f"{frame['function'].split('(')[0]}:{frame['line']}" for frame in found["stack"]]
        # A wrapper's frame is absent where its tail call became a jump.
        stack = [frame for frame in frames if not frame.startswith("wrap")]
        # The rest are libc's blocks, and exceptions.
        if stack == frames and not re.fullmatch(r"T\d", found["type"] or ""):
            continue
        record = (found["type"] or "?", found["labels"].get("region", ""), *stack)
        for event in ("alloc", "free"):
            for figure in ("calls", "objects", "bytes"):
                figures[(*record, f"{event}_{figure}")] += found[f"{event}_{figure}"]
        for sizes in found["sizes"]:
            figures[(*record, f"up to {sizes['max_size']} bytes")] += sizes["alloc_calls"]
    return +figures


def fault_in_run(memprof: str, start: Start) -> str:
    """Is empty if there is none."""
    run = subprocess.run(["./random", *map(str, start)], stdout=subprocess.PIPE, text=True)
    if run.returncode:
        return f"the program ended with status {run.returncode}"
    profile = json.loads(subprocess.check_output([memprof, "export", "--format", "json", "random.mprof"]))
    wanted, found = logged_profile(run.stdout), measured_profile(profile)
    if not wanted or wanted != found:
        return f"missing {list((wanted - found).items())[:3]}\nextra {list((found - wanted).items())[:3]}"
    return "\n".join(line for line in profile["warnings"] if "regions nested deeper" not in line)


def main() -> None:
    cxx, memprof, folder, first, last = sys.argv[1:]
    inputs = Path(__file__).resolve().parent
    Path(folder).mkdir(exist_ok=True)
    os.chdir(folder)
    os.environ["MEMPROF_OUTPUT"] = "random.mprof"
    matches = 0
    for seed in range(int(first), int(last) + 1):
        Path("random.cpp").write_text(generate(seed))
        for level in ("-O0", "-O2"):
            subprocess.run([cxx, level, "-w", "-pthread", f"-I{inputs}", "random.cpp", "-o", "random"], check=True)
            for start in starts(seed):
                if fault := fault_in_run(memprof, start):
                    sys.exit(f"seed {seed} at {level}, {start}:\n{fault}")
                matches += 1
    print(f"{matches} profiles match")


if __name__ == "__main__":
    main()
