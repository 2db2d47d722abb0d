"""The saved queries against a bare indexed look-up, and `kb hypernyms` against a driver script.

    python benchmarks/queries.py HOME

HOME is a built knowledge base. Every query runs warm, in turn with the bare look-up, on one open
session with auto-commit, which is the quickest way to run that look-up. Terms are a seeded sample
of those for which the query has something to say.
"""

import argparse
import os
import random
import subprocess
import sys
import time
from pathlib import Path
from statistics import median, quantiles

from kb import KnowledgeBase
from kb.graph import saved

BARE = "MATCH (term:Term {name: $term}) RETURN term.name"
SCRIPT = """import neo4j, os, sys
driver = neo4j.GraphDatabase.driver(os.environ["URI"], auth=(os.environ["NAME"], os.environ["KEY"]))
print(driver.execute_query(sys.argv[1], term=sys.argv[2], database_=os.environ["DB"]).records)
"""


def having(base, pattern):
    query = f"MATCH (term:Term) WHERE EXISTS {{ {pattern} }} RETURN collect(term.name)"
    return sorted(base.graph.read(query).rows[0][0])


def workloads(base, size):
    """Label, saved query, budget in bare look-ups, and the parameters of each call."""
    chance = random.Random(0)
    hyponyms = having(base, "(term)-[:IS_A]->()")
    hypernyms = having(base, "(term)<-[:IS_A]-()")
    placed = having(base, "(term)-[:SIMILAR_TO]->()")

    def calls(**pools):
        if not all(pools.values()):
            return []
        return [{key: chance.choice(pool) for key, pool in pools.items()} for _ in range(size)]

    for name in ("ancestors", "siblings", "origin"):
        yield name, name, 5, calls(term=hyponyms)
    for name in ("descendants", "acquisitions"):
        yield name, name, 5, calls(term=hypernyms)
    for name in ("similar", "evidence"):
        yield name, name, 5, calls(term=placed)
    yield "is-a", "is-a", None, calls(term=hyponyms, hypernym=hypernyms)
    for name in ("path", "common-hypernyms"):
        yield name, name, None, calls(term=hyponyms, other=hyponyms)
    yield "search, a whole name", "search", None, calls(text=hyponyms)
    yield "search, one character", "search", None, calls(text=[name[-1] for name in hyponyms])
    yield "score, stored neighbours, top 10", "score", 20, calls(term=placed, limit=[10])

    # A hundred unrelated neighbours share fewer ancestors than real ones, so this is the hard case.
    lists = [
        [{"name": name, "weight": chance.random()} for name in chance.sample(hyponyms, count)]
        for count in [min(100, len(hyponyms))] * size
    ]
    given = calls(term=placed or hyponyms, neighbours=lists, k=[100], smin=[0], limit=[10])
    yield "score, k = 100 passed in, top 10", "score", 20, given

    ((hub, children),) = base.graph.read(
        "MATCH (term:Term) RETURN term.name, COUNT { (term)<-[:IS_A]-() } AS n "
        "ORDER BY n DESC LIMIT 1"
    ).rows
    yield f"descendants of the largest hub ({children:,})", "descendants", None, calls(term=[hub])


def seconds(session, query, parameters):
    start = time.perf_counter()
    list(session.run(query, parameters))
    return time.perf_counter() - start


def compare_queries(base, size, rounds):
    loads = [load for load in workloads(base, size) if load[-1]]
    print("| Query | Median ms | 95th percentile ms | Bare look-up ms | Ratio | Budget |")
    print("|---|---|---|---|---|---|")
    with base.graph.session() as session:
        for label, name, budget, calls in loads:
            query = saved.get(name)
            bound = [query.bind(call) for call in calls]
            for _ in range(rounds):  # only the last round counts; the others warm the JVM
                ours, bare = [], []
                for call in bound:
                    ours.append(seconds(session, query.text, call))
                    bare.append(seconds(session, BARE, {"term": call.get("term") or call["text"]}))
            print(
                f"| {label} | {median(ours) * 1000:.2f} | {quantiles(ours, n=20)[-1] * 1000:.2f} "
                f"| {median(bare) * 1000:.2f} | {median(ours) / median(bare):.1f} "
                f"| {budget or ''} |",
                flush=True,
            )


def compare_commands(base, runs):
    address = base.graph.address
    environment = os.environ | {
        "URI": address.bolt,
        "NAME": address.user,
        "KEY": address.password,
        "DB": address.database,
        "KB_HOME": str(base.home.path),
    }
    term = random.Random(0).choice(having(base, "(term)-[:IS_A]->()"))
    program = str(Path(sys.executable).with_name("kb"))
    commands = {
        "three-line driver script": [sys.executable, "-c", SCRIPT, BARE, term],
        "kb hypernyms": [program, "hypernyms", "--", term],
        "kb hypernyms, as a tree": [program, "hypernyms", "--format", "table", "--", term],
        "kb siblings, as a table": [program, "siblings", "--format", "table", "--", term],
    }
    times = {label: [] for label in commands}
    for _ in range(runs):
        for label, command in commands.items():
            start = time.perf_counter()
            subprocess.run(command, env=environment, check=True, capture_output=True)
            times[label].append(time.perf_counter() - start)
    script = median(times["three-line driver script"])
    print("\n| Command | Median ms | Ratio (budget 1.5) |\n|---|---|---|")
    for label, values in times.items():
        print(f"| {label} | {median(values) * 1000:.0f} | {median(values) / script:.2f} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("home", type=Path)
    parser.add_argument("--terms", type=int, default=300, help="calls of each query in a round")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--runs", type=int, default=9, help="runs of each command; 0 skips them")
    arguments = parser.parse_args()
    with KnowledgeBase(arguments.home) as base:
        compare_queries(base, arguments.terms, arguments.rounds)
        if arguments.runs:
            compare_commands(base, arguments.runs)


if __name__ == "__main__":
    main()
