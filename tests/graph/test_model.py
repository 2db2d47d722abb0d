"""Random runs of the commands, against a model that recomputes everything from scratch."""

import random

import networkx as nx
import pytest
from graphs import edges, snapshot

from kb import InputError, KnowledgeBase
from kb.graph.batches import Batch, History
from kb.graph.plan import Found, make_plan
from kb.graph.view import View
from kb.loaders.rows import Alias, Pair, PairSet
from kb.pipeline import offers

NAMES = ["犬", "猫", "鳥", "魚", "動物", "生物", "ペット"]


class Model:
    """Batches as (verb, source, pairs, replaces), with none of the product's machinery."""

    def __init__(self):
        self.batches = {}

    def active(self):
        cancelled, kept = set(), []
        for number, (verb, source, pairs, replaces) in sorted(self.batches.items(), reverse=True):
            if number in cancelled:
                continue
            if verb == "undo":
                cancelled.add(pairs)
                continue
            kept.append((verb, pairs))
            if replaces:
                cancelled |= {n for n, batch in self.batches.items() if batch[1] == source}
        return kept[::-1]

    def edges(self):
        active = self.active()
        decided = {pair: verb for verb, pairs in active for pair in pairs if verb in DECIDING}
        rejected = {pair for pair, verb in decided.items() if verb == "reject"}
        laid = nx.DiGraph()
        laid.add_nodes_from(NAMES)
        for wanted, edge_type in (("accept", "IS_A"), ("load", "IS_A"), ("acquire", "ACQUIRED")):
            for pair in (pair for verb, pairs in active if verb == wanted for pair in pairs):
                open_pair = pair not in rejected and pair not in laid.edges
                if open_pair and not nx.has_path(laid, pair[1], pair[0]):
                    laid.add_edge(*pair, type=edge_type)
        found = {"IS_A": [], "ACQUIRED": [], "REJECTED": sorted(rejected)}
        for hyponym, hypernym, edge_type in sorted(laid.edges(data="type")):
            found[edge_type].append((hyponym, hypernym))
        return found


DECIDING = ("accept", "reject")


def some_pairs(rng):
    return list(dict.fromkeys(tuple(rng.sample(NAMES, 2)) for _ in range(rng.randint(1, 4))))


def step(base, model, rng):
    verb = rng.choice(["load", "load", "acquire", "accept", "reject", "undo", "undo"])
    source, pairs, replaces = None, some_pairs(rng), False
    try:
        if verb == "undo":
            pairs = rng.choice([*model.batches, 1])
            change = base.undo(pairs)
        elif verb in DECIDING:
            pairs = pairs[:1]
            change = getattr(base, verb)(*pairs[0])
        else:
            source = verb + rng.choice("12")
            replaces = rng.random() < 0.3
            # The model ranks a pair by its newest version, so a version repeats no older pair.
            older = {p for b in model.batches.values() if b[1] == source for p in b[2]}
            if not (pairs := [pair for pair in pairs if pair not in older]):
                return
            change = base.add_pairs(
                pairs, source=source, replace=replaces, acquired=verb == "acquire"
            )
    except InputError as error:
        assert any(cause in str(error) for cause in ("cycle", "already undone", "no batch"))
        return
    model.batches[change.batch] = verb, source, pairs, replaces


def add_own_data(base):
    base.graph.write(
        "MERGE (dog:Term {name: '犬'}) ON CREATE SET dog.kb = true "
        "SET dog:Favourite, dog.note = 'mine' CREATE (dog)-[:SEEN_AT {n: 1}]->(:Park)"
    )


def own_data(base):
    query = "MATCH (dog:Favourite)-[seen:SEEN_AT]->(:Park) RETURN dog.name, dog.note, seen.n"
    return base.graph.read(query).rows


def check(base, model):
    expected = model.edges()
    assert {edge_type: edges(base, edge_type) for edge_type in expected} == expected
    assert own_data(base) == [("犬", "mine", 1)]
    used = {name for pairs in expected.values() for pair in pairs for name in pair}
    assert set(base.graph.read("MATCH (n:Term) RETURN n.name").column("n.name")) == used | {"犬"}


@pytest.mark.parametrize("seed", range(4))
def test_the_graph_follows_the_model(base, seed):
    rng, model = random.Random(seed), Model()
    add_own_data(base)
    for _ in range(35):
        step(base, model, rng)
        check(base, model)


def test_the_graph_follows_the_model_across_backup_and_restore(base, tmp_path):
    rng, model = random.Random(9), Model()
    add_own_data(base)
    for _ in range(12):
        step(base, model, rng)
    base.backup(tmp_path / "backup")
    saved, graph = dict(model.batches), snapshot(base)
    for _ in range(8):
        step(base, model, rng)
        check(base, model)
    assert snapshot(base) != graph
    base.restore(tmp_path / "backup", overwrite=True)
    model.batches = saved
    assert snapshot(base) == graph
    for _ in range(12):
        step(base, model, rng)
        check(base, model)


@pytest.mark.parametrize("seed", range(6))
def test_local_changes_give_what_deriving_everything_gives(base, seed):
    """With aliases, senses, shortcuts and cycles, where a change reaches beyond its own rows."""
    rng = random.Random(seed)
    for _ in range(25):
        a, b = rng.sample(NAMES, 2)
        rows = [
            Pair(*pair, rng.random(), "layout", rng.choice(["", "", "小説"]))
            for pair in some_pairs(rng) + some_pairs(rng)
        ]
        batch = Batch("load wikipedia", rng.choice("xy"), replaces=True)
        dump = offers.offer_pairs(batch, PairSet(rows, [Alias(a, b)] * rng.randint(0, 1)))
        last = len(base.history()) if base.totals()["batches"] else 1
        verb, *arguments = rng.choice(
            [
                *[("_load", [dump], False)] * 3,
                *[("undo", rng.randint(1, last))] * 3,
                ("add_pairs", some_pairs(rng)),
                ("accept", a, b),
                ("reject", a, b),
                ("alias", a, b),
                ("not_a_term", a),
                ("remove", a),
            ]
        )
        try:
            getattr(base, verb)(*arguments)
        except InputError:
            continue
        with base.store.writing() as writer:
            nothing = View(writer.ledger, History([]))
            whole = make_plan(writer.ledger, nothing, writer.view, lambda _names: Found())
            present = writer.read(NAMES)
        assert present.edges == whole.added
        assert set(present.nodes) == set(whole.new_nodes)
        assert nx.is_directed_acyclic_graph(nx.DiGraph(edges(base)))


@pytest.mark.parametrize("seed", range(10))
def test_planning_after_each_batch_equals_planning_once(tmp_path, seed):
    plans = []
    for stepwise in (True, False):
        rng = random.Random(seed)
        with KnowledgeBase(tmp_path).store.writing() as writer:
            for number in range(6):
                rows = [Pair(*pair, rng.random(), "layout") for pair in some_pairs(rng)]
                found = PairSet(rows, [Alias(*rng.sample(NAMES, 2))] * (number == 3))
                batch = Batch("load", rng.choice("xyz"), replaces=rng.random() < 0.5)
                offer = offers.offer_pairs(batch, found, acquired=rng.random() < 0.3)
                writer.stage(offer.batch, offer.rows)
                if stepwise:
                    writer.plan()
            plan = writer.plan()
            plans.append((plan.added, plan.left_out, sorted(plan.new_nodes)))
    assert plans[0] == plans[1]
    assert plans[0][0]
