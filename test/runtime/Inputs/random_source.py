"""Writes a random program that logs each allocation and free with its true stack.

Calls go only to later functions, so no stack folds. random_prelude.h has the rest.
"""

import random

FUNCTIONS = 14
TYPE_SIZES = (1, 2, 8, 8, 24)
BRANCH_LEVELS = 9

# Each is the call, and the type, objects and origin that the log gives its block.
ALLOCATIONS = (
    ("new {T}[n]", 'true, "{T}", n'),
    ("malloc(n * sizeof({T}))", 'false, "{T}", n'),
    ("calloc(n, sizeof({T}))", 'false, "{T}", n'),
    ("realloc(s.block, n * sizeof({T}))", 'false, "{T}", n'),
    ("same(n * sizeof({T}))", 'false, "{T}", n'),
    ("forced(2 * n * sizeof({T}))", 'false, "?", 1'),
    ("half(2 * n * sizeof({T}))", 'false, "?", 1'),
)

# Each is a call, and what leaving it early may do.
CALLS = (
    *[("{f}(HERE);", "outer")] * 3,
    ("Body *volatile f = {f}; f(HERE);", "outer"),
    ("for (int i = draw(3); i > 0; --i) {f}(HERE);", "outer"),
    ("try {{ {f}(HERE); }} catch (int) {{}}", "{nullptr, true}"),
    ("plainCatch({f}, HERE);", "{nullptr, true}"),
    ("jmp_buf here; exits.target = &here; if (!setjmp(here)) {f}(HERE);", "{}"),
    ("plainSetjmp({f}, HERE);", "{}"),
    ("inHandler({f}, HERE);", "{outer.target, false}"),
    ("runThread({f});", "{}"),
)

OTHERS = (
    "drawSlot();",
    "nestRegionsTo(start.regions - 2 + draw(5));",
    "if (exits.catches) throw 1;",
    "if (exits.target) longjmp(*exits.target, 1);",
)


def allocation(rng: random.Random) -> str:
    call, logged = rng.choice(ALLOCATIONS)
    return (
        "for (long n = drawCount(sizeof({T})), i = drawRepeats(); i > 0; --i) {{"
        f" Slot &s = drawSlot({int(call.startswith('realloc'))}); void *p = {call};"
        f" keep(s, p, {logged},"
        " n * sizeof({T}), HERE); }}"
    ).format(T=f"T{rng.randrange(len(TYPE_SIZES))}")


def statement(rng: random.Random, later: range) -> list[str]:
    """Most calls have an allocation just before them and just after."""
    if later and rng.random() < 0.55:
        call, exits = rng.choice(CALLS)
        call = call.format(f=f"f{rng.choice(later)}")
        lines = [f"const Exits outer = exits; exits = {exits}; {call} exits = outer;"]
        if rng.random() < 0.5:
            lines.insert(0, allocation(rng))
        if rng.random() < 0.8:
            lines.append(allocation(rng))
    else:
        lines = [allocation(rng) if rng.random() < 0.3 else rng.choice(OTHERS)]
    return [f"if (draw({rng.choice([1, 1, 2, 5])}) == 0) {{", *lines, "}"]


def function(rng: random.Random, index: int) -> list[str]:
    style = rng.choice(["", "inline", "__attribute__((noinline))"])
    lines = [f"{style} void f{index}(const Frame &caller) {{"]
    for _ in range(rng.randint(3, 5)):
        lines += statement(rng, range(index + 1, FUNCTIONS))
    return [*lines, "steps = 1;", "}"]


def branches() -> list[str]:
    """A tree of calls, with which a program fills the tables before it starts."""
    lines = [
        "void leaf(const Frame &caller) {",
        'keep(drawSlot(), malloc(sizeof(T2)), false, "T2", 1, sizeof(T2), HERE); }',
    ]
    callee = "leaf"
    for level in reversed(range(BRANCH_LEVELS)):
        lines += [
            f"__attribute__((noinline)) void branch{level}(const Frame &caller) {{",
            f"if (path >> {BRANCH_LEVELS - 1 - level} & 1) {callee}(HERE);",
            f"else {callee}(HERE); }}",
        ]
        callee = f"branch{level}"
    return lines


def generate(seed: int) -> str:
    rng = random.Random(seed)
    lines = ['#include "random_prelude.h"']
    lines += [f"struct T{i} {{ char bytes[{size}]; }};" for i, size in enumerate(TYPE_SIZES)]
    lines += branches()
    for index in reversed(range(FUNCTIONS)):
        lines += function(rng, index)
    return "\n".join(lines) + "\n"
