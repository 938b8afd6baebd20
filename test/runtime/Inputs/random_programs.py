"""Generates programs that know their own profile, and compares it with MemProf's.

usage: random_programs.py CXX MEMPROF FOLDER FIRST-SEED LAST-SEED

Each function is given the true stack as a linked list of (function, line), and
logs every allocation and free with it. Calls go only to later functions, so no
stack folds, and none is a tail call.
"""

import json
import os
import random
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

FUNCTIONS = 14
TYPES = 5
SLOTS = 16

PRELUDE = r"""
#include <pthread.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

struct Frame { const Frame *caller; const char *function; int line; };
#define HERE Frame{caller, __func__, __LINE__}
struct Slot { void *block; long id; bool fromNew; } slots[SLOTS];
static long blocks;
static unsigned state = 1;
static volatile int steps;
static jmp_buf *target;
static int catchers;

static unsigned draw(unsigned bound) { return ((state = state * 1103515245 + 12345) >> 16) % bound; }

static void forget(Slot &slot) {
  if (slot.block) printf("free %ld\n", slot.id);
  slot.block = nullptr;
}
static void release(Slot &slot) {
  slot.fromNew ? operator delete[](slot.block) : free(slot.block);
  forget(slot);
}
static void keep(Slot &slot, void *block, bool fromNew, const char *type, long count, long size, const Frame &at) {
  forget(slot);
  slot = {block, ++blocks, fromNew};
  printf("alloc %ld %s %ld %ld", blocks, type, count, count * size);
  for (const Frame *frame = &at; frame; frame = frame->caller) printf(" %s:%d", frame->function, frame->line);
  puts("");
}
"""


def statement(rng, index):
    """One line of function `index`. A jump never skips a try block, nor a throw a setjmp."""
    later = range(index + 1, FUNCTIONS)
    kind = rng.choice(["new", "malloc", "realloc", "free", "throw", "jump"]
                      + (["call"] * 4 + ["indirect", "loop", "try", "setjmp", "thread"] if later else []))
    callee = f"f{rng.choice(later)}" if later else ""
    name = f"T{rng.randrange(TYPES)}"
    pick = "Slot &s = slots[draw(SLOTS)]; long n = 1 + draw(40);"
    keep = f'"{name}", n, sizeof({name}), HERE);'
    save = "Frame at = HERE; jmp_buf *outer = target; int caught = catchers;"
    restore = "target = outer; catchers = caught;"
    body = {
        "new": f"{pick} release(s); void *p = new {name}[n]; keep(s, p, true, {keep}",
        "malloc": f"{pick} release(s); void *p = malloc(n * sizeof({name})); keep(s, p, false, {keep}",
        "realloc": f"{pick} if (s.fromNew) release(s); void *p = realloc(s.block, n * sizeof({name})); keep(s, p, false, {keep}",
        "free": "release(slots[draw(SLOTS)]);",
        "throw": "if (catchers) throw 1;",
        "jump": "if (target) longjmp(*target, 1);",
        "call": f"Frame at = HERE; {callee}(&at);",
        "indirect": f"Frame at = HERE; void (*volatile f)(const Frame *) = {callee}; f(&at);",
        "loop": f"Frame at = HERE; for (int i = draw(3); i > 0; --i) {callee}(&at);",
        "try": f"{save} target = nullptr; catchers = 1; try {{ {callee}(&at); }} catch (int) {{}} {restore}",
        "setjmp": f"{save} jmp_buf here; target = &here; catchers = 0; if (!setjmp(here)) {callee}(&at); {restore}",
        "thread": f"{save} target = nullptr; catchers = 0; pthread_t t;"
                  f" pthread_create(&t, nullptr, start_{callee}, nullptr); pthread_join(t, nullptr); {restore}",
    }[kind]
    return f"  if (draw({rng.choice([1, 1, 2, 5])}) == 0) {{ {body} }}"


def generate(seed):
    rng = random.Random(seed)
    lines = [f"#define SLOTS {SLOTS}", PRELUDE]
    lines += [f"struct T{i} {{ long fields[{1 + i // 2}]; }};" for i in range(TYPES)]
    for index in reversed(range(FUNCTIONS)):
        style = rng.choice(["static", "static inline", "", "__attribute__((noinline)) static"])
        lines.append(f"{style} void f{index}(const Frame *caller) {{")
        lines += [statement(rng, index) for _ in range(rng.randint(3, 6))]
        lines += ["  steps = 1;", "}"]
        lines.append(f"void *start_f{index}(void *) {{ const Frame *caller = nullptr;"
                     f" Frame at = HERE; f{index}(&at); return nullptr; }}")
    calls = " ".join(f"f{index}(&at);" for index in range(4))
    lines.append("int main() { const Frame *caller = nullptr; Frame at = HERE;"
                 f" for (int i = 0; i < 50; ++i) {{ {calls} }} }}")
    return "\n".join(lines) + "\n"


def logged_profile(log):
    figures, blocks = Counter(), {}
    for event, block, *rest in map(str.split, log.splitlines()):
        if event == "alloc":
            blocks[block] = rest
        name, objects, size, *stack = blocks[block]
        for figure, amount in (("calls", 1), ("objects", objects), ("bytes", size)):
            figures[name, *stack, f"{event}_{figure}"] += int(amount)
    return figures


def measured_profile(profile):
    figures = Counter()
    for record in profile["records"]:
        if not re.fullmatch(r"T\d", record["type"] or ""):
            continue
        stack = [f"{frame['function'].split('(')[0]}:{frame['line']}" for frame in record["stack"]]
        for event in ("alloc", "free"):
            for figure in ("calls", "objects", "bytes"):
                figures[record["type"], *stack, f"{event}_{figure}"] += record[f"{event}_{figure}"]
    return +figures


def main():
    cxx, memprof, folder, first, last = sys.argv[1:]
    Path(folder).mkdir(exist_ok=True)
    os.chdir(folder)
    os.environ["MEMPROF_OUTPUT"] = "random.mprof"
    matches = 0
    for seed in range(int(first), int(last) + 1):
        Path("random.cpp").write_text(generate(seed))
        for level in ("-O0", "-O2"):
            subprocess.run([cxx, level, "-w", "-pthread", "random.cpp", "-o", "random"], check=True)
            wanted = logged_profile(subprocess.check_output(["./random"], text=True))
            export = subprocess.check_output([memprof, "export", "--format", "json", "random.mprof"])
            found = measured_profile(json.loads(export))
            if not wanted or wanted != found:
                sys.exit(f"seed {seed} at {level}:\nmissing {list((wanted - found).items())[:3]}"
                         f"\nextra {list((found - wanted).items())[:3]}")
            matches += 1
    print(f"{matches} profiles match")


if __name__ == "__main__":
    main()
