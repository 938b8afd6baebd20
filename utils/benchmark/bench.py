"""Measures MemProf and its peers against plain builds. Run it by utils/bench."""

import argparse
import json
import re
import shutil
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path

SOURCES = Path(__file__).resolve().parent / "workloads"
DUKTAPE = ["-I/usr/share/duktape", "/usr/share/duktape/duktape.c"]
WORKLOADS = {
    "json": ["json.cpp"],
    "interpreter": ["interpreter.c", *DUKTAPE],
    "threads": ["threads.cpp"],
    "graph": ["graph.cpp"],
    "images": ["images.c"],
    "trees": ["trees.cpp"],
}
JEMALLOC = {"LD_PRELOAD": "libjemalloc.so.2"}
PARTS = ["workloads", "scale", "pools", "pauses", "scans"]
SLOW_ROUNDS = 3
COMPILE_ROUNDS = 5


@dataclass
class Variant:
    name: str
    build: str
    env: dict[str, str] = field(default_factory=dict)
    prefix: list[str] = field(default_factory=list)
    base: str = "plain"
    slow: bool = False


VARIANTS = [
    Variant("MemProf exact", "memprof"),
    Variant("plain", "plain"),
    Variant("MemProf sampled", "memprof", {"MEMPROF_SAMPLE": "512k"}),
    Variant("heaptrack", "plain", prefix=["heaptrack", "-o", "heaptrack"], slow=True),
    Variant("jemalloc", "plain", JEMALLOC),
    Variant("jemalloc sampled", "plain",
            JEMALLOC | {"MALLOC_CONF": "prof:true,prof_final:true"}, base="jemalloc"),
    Variant("-fmemory-profile", "clang", slow=True),
]


@dataclass
class Run:
    seconds: float
    rss_kib: int
    profile_bytes: int
    output: str


def fastest(runs: list[Run]) -> Run:
    return min(runs, key=lambda run: run.seconds)


class Bench:
    def __init__(self, build: Path, rounds: int) -> None:
        self.tools = build / "bin"
        self.folder = build / "bench"
        self.rounds = rounds
        self.folder.mkdir(exist_ok=True)
        version = subprocess.check_output([self.tools / "memprof-cc", "--version"], text=True)
        self.clang = Path(re.findall(r"InstalledDir: (.*)", version)[0])

    def compile(self, build: str, arguments: list[str], *flags: str) -> tuple[Path, float]:
        source = SOURCES / arguments[0]
        is_c = source.suffix == ".c"
        compiler = (self.tools / ("memprof-cc" if is_c else "memprof-c++") if build == "memprof"
                    else self.clang / ("clang" if is_c else "clang++"))
        program = self.folder / f"{source.stem}-{build}{''.join(flags)}"
        command = [str(compiler), "-O2", "-w", *flags, str(source), *arguments[1:], "-lm", "-o", str(program)]
        command += [] if is_c else ["-std=c++20"]
        command += ["-fmemory-profile"] if build == "clang" else []
        start = time.perf_counter()
        subprocess.run(command, check=True)
        return program, time.perf_counter() - start

    def run(self, command: list[str], env: dict[str, str]) -> Run:
        """Runs in an empty folder: whatever is there afterwards is the profile."""
        scratch = self.folder / "scratch"
        shutil.rmtree(scratch, ignore_errors=True)
        scratch.mkdir()
        settings = [f"{key}={value}" for key, value in ({"MEMPROF_OUTPUT": "profile"} | env).items()]
        start = time.perf_counter()
        # A child of Python's would start with Python's own peak RSS.
        done = subprocess.run(["/usr/bin/time", "-f", "%M", "env", *settings, *command],
                              cwd=scratch, check=True, capture_output=True, text=True)
        seconds = time.perf_counter() - start
        size = sum(file.stat().st_size for file in scratch.iterdir())
        return Run(seconds, int(done.stderr.split()[-1]), size, done.stdout)

    def best(self, commands: list[list[str]], rounds: int) -> list[Run]:
        turns = [[self.run(command, {}) for command in commands] for _ in range(rounds)]
        return [fastest([turn[index] for turn in turns]) for index in range(len(commands))]


def ratio(values: list[float], bases: list[float]) -> str:
    """The median of the rounds' own ratios, and their middle half."""
    each = [value / base for value, base in zip(values, bases)]
    low, median, high = statistics.quantiles(each, method="inclusive") if len(each) > 1 else each * 3
    return f"{median:.2f} ({low:.2f}-{high:.2f})"


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_heading(title: str, *columns: str) -> None:
    print(f"\n{title}\n")
    print_row(*columns)
    print_row(*["---"] * len(columns))


def measure_workload(bench: Bench, name: str) -> None:
    programs = {build: bench.compile(build, WORKLOADS[name])[0] for build in ("plain", "memprof", "clang")}
    compiles: dict[str, list[float]] = {"plain": [], "memprof": []}
    for _ in range(min(COMPILE_ROUNDS, bench.rounds)):
        for build, times in compiles.items():
            times.append(bench.compile(build, WORKLOADS[name], "-g")[1])

    expected = bench.run([str(programs["plain"])], {}).output
    runs: dict[str, list[Run]] = {variant.name: [] for variant in VARIANTS}
    for turn in range(bench.rounds):
        # The machine's speed drifts, so no variant keeps its place.
        for variant in VARIANTS[::-1] if turn % 2 else VARIANTS:
            if turn < SLOW_ROUNDS or not variant.slow:
                run = bench.run([*variant.prefix, str(programs[variant.build])], variant.env)
                runs[variant.name].append(run)
                if expected not in run.output:
                    sys.exit(f"{name} printed something else under {variant.name}")

    plain = fastest(runs["plain"])
    print_heading(f"{name}: {plain.seconds:.2f} s and {plain.rss_kib / 1024:.1f} MiB plain",
                  "Profiler", "Time", "Peak RSS", "Binary size", "Compile time", "Profile, KiB")
    for variant in VARIANTS:
        if variant.name == "plain":
            continue
        own, base = runs[variant.name], runs[variant.base]
        print_row(variant.name + ("" if variant.base == "plain" else f", against {variant.base}"),
                  ratio([run.seconds for run in own], [run.seconds for run in base]),
                  ratio([run.rss_kib for run in own], [run.rss_kib for run in base]),
                  f"{programs[variant.build].stat().st_size / programs['plain'].stat().st_size:.2f}",
                  ratio(compiles["memprof"], compiles["plain"]) if variant.build == "memprof" else "",
                  own[0].profile_bytes // 1024)


def measure_scale(bench: Bench) -> None:
    plain, profiled = (str(bench.compile(build, ["blocks.c"])[0]) for build in ("plain", "memprof"))
    print_heading("What exact profiling adds for each block that is made, held and freed",
                  "Live blocks", "Threads", "Nanoseconds", "Bytes")
    for blocks, threads in ((10**6, 1), (10**7, 1), (10**8, 1), (10**7, 2), (10**7, 64)):
        base, own = bench.best([[program, str(blocks), str(threads)] for program in (plain, profiled)], SLOW_ROUNDS)
        print_row(f"{blocks:,}", threads, f"{(own.seconds - base.seconds) * 1e9 / blocks:.1f}",
                  f"{(own.rss_kib - base.rss_kib) * 1024 / blocks:.1f}")

    base, own = bench.best([[plain, "0", "0"], [profiled, "0", "0"]], 200)
    print(f"\nAn empty program takes {(own.seconds - base.seconds) * 1e3:.2f} ms longer.")

    parser = str(bench.compile("memprof", WORKLOADS["json"])[0])
    short, long = bench.best([[parser, "10"], [parser, "100"]], 1)
    print(f"Ten times the rounds of json leave {long.profile_bytes / short.profile_bytes:.2f} times the profile.")

    def totals(rate: str) -> list[int]:
        bench.run([parser], {"MEMPROF_SAMPLE": rate})
        text = subprocess.check_output(
            [bench.tools / "memprof", "export", "--format", "json", bench.folder / "scratch/profile"], text=True)
        return [int(re.findall(rf'"{key}": ?(\d+)', text)[0]) for key in ("alloc_calls", "alloc_bytes", "peak_bytes")]

    exact, sampled = totals("1"), [totals("64k") for _ in range(bench.rounds)]
    for index, figure in enumerate(("calls", "bytes", "peak")):
        errors = [run[index] / exact[index] - 1 for run in sampled]
        print(f"Sampled at 64 KiB, json's {figure}: {min(errors):+.1%} to {max(errors):+.1%}.")


def measure_pools(bench: Bench) -> None:
    plain = str(bench.compile("plain", ["pools.c"])[0])
    profiled = str(bench.compile("memprof", ["pools.c", f"-fmemprof-pools={SOURCES / 'slab.pools'}"])[0])
    kinds, blocks = ("heap", "arena", "pool", "reset"), 10**7
    print_heading("A block that is made and freed: nanoseconds in all, of which added, and bytes added",
                  "Live blocks a thread", "Threads", *kinds)
    for live, threads in ((100, 1), (100, 2), (blocks, 1), (blocks, 2)):
        cells = []
        for kind in kinds:
            arguments = [kind, str(live), str(blocks // live), str(threads)]
            base, own = bench.best([[program, *arguments] for program in (plain, profiled)], 2 * SLOW_ROUNDS)
            cell = f"{own.seconds * 1e9 / blocks:.0f}, {(own.seconds - base.seconds) * 1e9 / blocks:.0f}"
            if live == blocks:
                cell += f", {(own.rss_kib - base.rss_kib) * 1024 / blocks / threads:.1f}"
            cells.append(cell)
        print_row(f"{live:,}", threads, *cells)


def measure_pauses(bench: Bench) -> None:
    print_heading("Pauses, in microseconds",
                  "Build", "Longest while stacks are new", "Longest afterwards", "A fork")
    for build in ("plain", "memprof"):
        program = str(bench.compile(build, ["pauses.c"])[0])
        runs = [map(int, bench.run([program], {}).output.split()) for _ in range(SLOW_ROUNDS)]
        print_row(build, *map(statistics.median, zip(*runs)))


def measure_scans(bench: Bench) -> None:
    profiled = str(bench.compile("memprof", ["sessions.cpp"])[0])
    # `env` would take a name with `=` in it for a variable.
    checker = bench.compile("plain", ["sessions.cpp"], "-fsanitize=leak")[0]
    sanitized = str(checker.replace(checker.with_name("sessions-leak")))
    tool = str(bench.tools / "memprof")
    print_heading("A scan of sessions.cpp, beside LeakSanitizer's check",
                  "Blocks", "Resident heap", "LeakSanitizer", "Pause", "Whole scan", "The tool's memory", "Profile")
    for blocks in (10**6, 3 * 10**6, 10**7):
        sessions = str(blocks // 4)
        # Outside `memprof run` nothing scans, and the program exits with an error.
        unscanned = ["sh", "-c", '! "$0" "$1"', profiled, sessions]
        scanned = [tool, "run", "--scan", "none", "-o", "profile", "--report", "/dev/null", "--", profiled, sessions]
        rounds = [[bench.run(command, {}) for command in ([sanitized, sessions], unscanned, scanned)]
                  for _ in range(2 * SLOW_ROUNDS - 1)]
        check = statistics.median(float(turn[0].output) for turn in rounds)
        pause = statistics.median(float(turn[2].output) for turn in rounds)
        whole = statistics.median(turn[2].seconds - turn[1].seconds for turn in rounds)
        exported = subprocess.check_output([tool, "export", "--format", "json", bench.folder / "scratch/profile"])
        parts = json.loads(exported)["scans"][0]["memory"]["parts"]
        heap = sum(parts[name] for name in ("live", "rounding", "pinned", "free"))
        last = rounds[-1][2]
        print_row(f"{blocks:,}", f"{heap / 2**20:.0f} MiB", f"{check:.2f} s",
                  f"{pause:.2f} s ({pause / check:.2f})", f"{whole:.2f} s ({whole / check:.2f})",
                  f"{last.rss_kib / 1024:.0f} MiB ({last.rss_kib * 1024 / heap:.2f})",
                  f"{last.profile_bytes // 1024} KiB")


def main() -> None:
    parser = argparse.ArgumentParser(prog="utils/bench")
    parser.add_argument("build", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("parts", nargs="*", default=PARTS)
    parser.add_argument("--rounds", type=int, default=21)
    parser.add_argument("--only", type=lambda names: names.split(","), default=list(WORKLOADS))
    args = parser.parse_intermixed_args()
    if unknown := {*args.parts} - {*PARTS} | {*args.only} - {*WORKLOADS}:
        parser.error(f"no part or workload is named {', '.join(sorted(unknown))}")
    if args.rounds < 1:
        parser.error("--rounds must be at least 1")
    bench = Bench(args.build, args.rounds)
    if "workloads" in args.parts:
        for name in args.only:
            measure_workload(bench, name)
    if "scale" in args.parts:
        measure_scale(bench)
    if "pools" in args.parts:
        measure_pools(bench)
    if "pauses" in args.parts:
        measure_pauses(bench)
    if "scans" in args.parts:
        measure_scans(bench)


if __name__ == "__main__":
    main()
