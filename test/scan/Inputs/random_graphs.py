"""Usage: random_graphs.py MEMPROF PROGRAM FIRST_SEED LAST_SEED

Has random-graphs.cpp build a graph for each seed, and checks each node's holding against the rules.
"""

import json
import os
import random
import subprocess
import sys
from collections import Counter, namedtuple

LINK, WORD, POINTER, OWNER = range(4)
SINGLE = {
    "Base::Inherited": OWNER,
    "Node::Strong": OWNER,
    "Node::Maybe": OWNER,
    "Wire::Odd": POINTER,
    "number": WORD,
    "Node::Weak": LINK,
}
MULTIPLE = {"Node::Vector": OWNER, "Node::List": OWNER, "Node::Map": OWNER, "Node::Hash": OWNER}
MEMBERS = {**SINGLE, **MULTIPLE, "Node::Raw": POINTER, "popped": None}
ROOTS = {"Owned": OWNER, "Seen": POINTER, "Mine": POINTER, "(mapping)": WORD}
LAST_STEP = {"Owned": "Registry::Slots", "number": "Node::Number"}
ROOT = -1

Edge = namedtuple("Edge", "source how index target rank")


def make_graph(chance):
    count = chance.choice([1, 3, 10, 40, 150])
    edges = {}
    for _ in range(int(count * chance.uniform(0.5, 2.5))):
        source, how = chance.randrange(count), chance.choice(list(MEMBERS))
        index = chance.randrange(2 if how == "Node::Raw" else 100 if how in MULTIPLE else 1)
        edges[source, how, index] = Edge(source, how, index, chance.randrange(count), MEMBERS[how])
    for _ in range(chance.randrange(7)):
        how, index = chance.choice(list(ROOTS)), chance.randrange(4)
        edges[ROOT, how, index] = Edge(ROOT, how, index, chance.randrange(count), ROOTS[how])
    return count, list(edges.values())


def reach(start, edges):
    found, more = set(), {start}
    while more:
        found |= more
        more = {e.target for e in edges if e.source in more} - found
    return found


def check(count, edges, scan):
    assert not scan["warnings"], scan["warnings"]
    held = {int(h["labels"]["node"]): h for h in scan["holdings"] if "node" in h["labels"] and h["bytes"] > 200}
    assert sorted(held) == list(range(count)) and all(h["calls"] == 1 for h in held.values())
    edges = [e for e in edges if e.rank is not None]
    reachable = reach(ROOT, edges)
    for node, holding in held.items():
        assert (holding["state"] == "reachable") == (node in reachable), (node, holding)

    # Each set of nodes that reach each other, and that no other reaches, has one lost block.
    below = {node: reach(node, edges) for node in held if node not in reachable}
    above = {node: frozenset(other for other in below if node in below[other]) for node in below}
    sources = {above[node] for node in below if above[node] <= below[node]}
    lost = [node for node in held if held[node]["state"] == "lost"]
    assert Counter(above[node] for node in lost) == Counter(sources), (lost, sources)
    assert sum(h["calls"] for h in scan["holdings"] if h["state"] == "lost") == len(sources)
    owning = [e for e in edges if e.rank == OWNER]
    with_owning_cycle = [n for n in lost if any(e.source in reach(n, owning) for e in owning if e.target == n)]
    assert len(with_owning_cycle) <= sum(cycle["count"] for cycle in scan["cycles"]) <= len(lost)

    live = [e for e in edges if e.source in reachable and e.source != e.target]
    best = [e for e in live if e.rank == max(other.rank for other in live if other.target == e.target)]
    owned = reach(ROOT, best)
    for node in owned - {ROOT}:
        path, claims = held[node]["path"], [e for e in best if e.target == node]
        assert path[-1] in {LAST_STEP.get(e.how, e.how) for e in claims if e.source in owned}, (node, path, claims)
        assert any(e.source == ROOT and e.how == path[0] and node in reach(e.target, best) for e in best), (node, path)
        holders = {(e.source, e.how) for e in claims if e.rank != LINK}
        outside = {holder for holder in holders if holder[0] not in reach(node, live)}
        if len(holders) == 1 or len(outside) > 1:
            assert held[node]["shared"] == (len(holders) > 1), (node, holders)
    return Counter(owned=len(owned) - 1, lost=len(lost), cycles=len(with_owning_cycle))


def main(memprof, program, first, last):
    seen = Counter()
    for seed in range(int(first), int(last) + 1):
        print("seed", seed)
        count, edges = make_graph(random.Random(seed))
        script = f"{count}\n" + "".join(f"{e.source} {e.how} {e.index} {e.target}\n" for e in edges)
        run = [memprof, "run", "-o", "graph.mprof", "--report", os.devnull, "--", program]
        # Leftover words in a new block would be edges that the model lacks.
        wiped = {**os.environ, "GLIBC_TUNABLES": "glibc.malloc.perturb=255:glibc.malloc.tcache_count=0"}
        subprocess.run(run, input=script, text=True, check=True, env=wiped)
        profile = json.loads(subprocess.check_output([memprof, "export", "--format", "json", "graph.mprof"]))
        seen += check(count, edges, profile["scans"][0])
    print(seen)
    assert len(seen) == 3, "the seeds miss a kind of node"


main(*sys.argv[1:])
