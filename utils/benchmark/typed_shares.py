"""Prints how much of each library's containers has a type. Run it by utils/bench-types."""

import argparse
import json
import re
import subprocess
from collections import Counter
from pathlib import Path

SOURCES = Path(__file__).resolve().parent / "containers"
PACKAGES: dict[str, list[str]] = {
    "abseil": ["absl_flat_hash_map", "absl_node_hash_map", "absl_btree", "absl_cord"],
    "boost": [],
    "qt": ["Qt5Core"],
    "llvm": [],
    "protobuf": ["protobuf"],
}
TEXT = re.compile(r"(QString|QByteArray|absl::Cord) data")
LARGEST = 10


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def flags_of(library: str, llvm: Path, folder: Path) -> list[str]:
    flags = []
    if library == "llvm":
        flags = [f"-I{llvm}/include", f"-L{llvm}/lib", "-lLLVM"]
    if library == "protobuf":
        output_of("protoc", f"-I{SOURCES}", f"--cpp_out={folder}", "orders.proto")
        flags = [f"-I{folder}", f"{folder}/orders.pb.cc"]
    if PACKAGES[library]:
        flags += output_of("pkg-config", "--cflags", "--libs", *PACKAGES[library]).split()
    return flags


def peak_by_type(library: str, build: Path, llvm: Path) -> Counter[str]:
    folder = build / "bench-types"
    folder.mkdir(exist_ok=True)
    program, profile = folder / library, folder / f"{library}.mprof"
    output_of(build / "bin/memprof-c++", "-std=c++20", "-O2", "-fPIC", "-w",
              SOURCES / f"{library}.cpp", *flags_of(library, llvm, folder), "-o", program)
    output_of("env", f"MEMPROF_OUTPUT={profile}", program)
    exported = json.loads(output_of(build / "bin/memprof", "export", "--format", "json", profile))
    peak: Counter[str] = Counter()
    for record in exported["records"]:
        if record["allocator"] == "heap":
            peak[record["type"] or "<unknown>"] += record["peak_bytes"]
    return peak


def kind_of(name: str) -> str:
    if "user::" in name:
        return "name the element"
    if TEXT.fullmatch(name):
        return "are a named string's"
    return "have no type" if name == "<unknown>" else "have another type"


def main() -> None:
    parser = argparse.ArgumentParser(prog="utils/bench-types")
    parser.add_argument("build", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("llvm", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("libraries", nargs="*", metavar="LIBRARY")
    options = parser.parse_args()
    for library in options.libraries:
        if library not in PACKAGES:
            parser.error(f"no program for '{library}'; there are {', '.join(PACKAGES)}")
    for library in options.libraries or PACKAGES:
        peak = peak_by_type(library, options.build.resolve(), options.llvm)
        kinds: Counter[str] = Counter()
        for name, size in peak.items():
            kinds[kind_of(name)] += size
        shares = (f"{size / peak.total():.1%} {kind}" for kind, size in kinds.most_common())
        print(f"{library}: of {peak.total():,} bytes at the peak, {', '.join(shares)}")
        for name, size in peak.most_common(LARGEST):
            print(f"  {size / peak.total():6.1%}  {name}")


if __name__ == "__main__":
    main()
