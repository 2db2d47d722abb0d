"""Category trees, in which a node is more than its name: each その他 is a different one."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field

from kb.loaders.names import normalise
from kb.loaders.pairs import limits
from kb.loaders.pairs.collector import Collector
from kb.loaders.pairs.grid import Grid
from kb.loaders.pairs.layouts import IdColumns, PathColumns
from kb.loaders.rows import Pair

_NO_PARENT = {"", "0", "-1", "-", "null", "none", "nil", "na", "n/a", "nan", "\\n", "root", "なし"}
_LEADING_ID = re.compile(r"(\d+) - (.+)")  # as in Google's product taxonomy

Step = tuple[str, str]  # a name and its ID


@dataclass
class Tree:
    """Named nodes and their parents, of which a node may have several."""

    names: dict[Hashable, str] = field(default_factory=dict)
    links: dict[tuple[Hashable, Hashable], int] = field(default_factory=dict)  # to their line
    ids: list[tuple[Hashable, str]] = field(default_factory=list)

    def collect(self, collector: Collector) -> dict[Hashable, str]:
        """Hand over the pairs and IDs, and return the term that each node became."""
        terms = self._terms()
        if renamed := sorted({term for node, term in terms.items() if term != self.names[node]}):
            collector.note(
                f"{len(renamed):,} names that repeat under different parents are kept apart, "
                f"like {renamed[0]}"
            )
        for (node, parent), line in self.links.items():
            pair = Pair(terms[node], terms[parent], line=line)
            if not collector.has(pair.hyponym, pair.hypernym) and (reason := collector.add(pair)):
                collector.set_aside(line, reason, f"{pair.hypernym} > {pair.hyponym}")
        collector.result.ids += dict.fromkeys((terms[node], code) for node, code in self.ids)
        return terms

    def _terms(self) -> dict[Hashable, str]:
        """Give each repeated name as much of its path as tells it apart: その他 (食品)."""
        parents: dict[Hashable, Hashable] = {}
        for node, parent in self.links:
            parents.setdefault(node, parent)
        namesakes = defaultdict(list)
        for node, name in self.names.items():
            namesakes[name].append(node)
        terms = dict(self.names)
        for name, nodes in namesakes.items():
            if len(nodes) == 1:
                continue
            paths = [self._above(node, parents) for node in nodes]
            different = len(set(paths))
            if different == 1:
                continue
            depth = 1
            while len({path[:depth] for path in paths}) < different:
                depth += 1
            for node, path in zip(nodes, paths, strict=True):
                if path:
                    terms[node] = f"{name} ({' > '.join(reversed(path[:depth]))})"
        return terms

    def _above(self, node: Hashable, parents: dict[Hashable, Hashable]) -> tuple[str, ...]:
        names: list[str] = []
        while node in parents and len(names) < limits.MAX_LEVELS:  # IDs may run in a circle
            node = parents[node]
            names.append(self.names[node])
        return tuple(names)


def read_paths(body: Grid, columns: PathColumns, separator: str, collector: Collector) -> None:
    """Rows that each go down from the top of the tree."""
    tree = Tree()
    nodes: dict[tuple[Hashable, str], Hashable] = {}
    items: dict[Step, Hashable] = {}
    alone = []
    ways = _levels(body, columns) if columns.path is None else _paths(body, columns.path, separator)
    rows = zip(ways, body.column(columns.name), body.column(columns.id), body.lines, strict=True)
    for row, (steps, leaf, leaf_id, line) in enumerate(rows):
        what = "the path has more than {} levels"
        limits.require(body.file, line, len(steps), limits.MAX_LEVELS, what, "Check its separator.")
        steps = [step for step in (*steps, (leaf, "")) if step[0]]
        flaws = (collector.check(name, line) for name, _ in steps)
        if reason := next(filter(None, flaws), None if steps else "no name"):
            collector.set_aside(line, reason, body.text(row))
            continue
        parent: Hashable = None
        for depth, (name, code) in enumerate(steps, 1):
            # 米 > 米 pads a short branch to the table's depth.
            if parent is None or tree.names[parent] != name:
                node = nodes.get((parent, name), len(nodes))
                if leaf_id and depth == len(steps) and (parent, name) not in nodes:
                    node = items.setdefault((name, leaf_id), node)  # one item, listed in two places
                nodes[parent, name] = node
                tree.names[node] = name
                if parent is not None:
                    tree.links.setdefault((node, parent), line)
                parent = node
            if code:
                tree.ids.append((parent, code))
        if leaf_id:
            tree.ids.append((parent, leaf_id))
        if len(steps) == 1:
            alone.append((parent, row))
    _set_aside_unlinked(tree, alone, body, collector)
    tree.collect(collector)


def _paths(body: Grid, column: int, separator: str) -> Iterator[list[Step]]:
    cells = body.column(column)
    numbered = all(map(_LEADING_ID.fullmatch, cells))
    for cell in cells:
        code, path = cell.split(" - ", 1) if numbered else ("", cell)
        *above, last = (normalise(name) for name in path.split(separator))
        yield [*((name, "") for name in above), (last, code)]


def _levels(body: Grid, columns: PathColumns) -> Iterator[list[Step]]:
    """Blank cells at the start of a row mean "as above"."""
    levels = [zip(body.column(n), body.column(code), strict=True) for n, code in columns.levels]
    previous: list[Step] = []
    for steps, leaf in zip(zip(*levels, strict=True), body.column(columns.name), strict=True):
        start = next((n for n, (name, _) in enumerate(steps) if name), len(steps))
        if start == len(steps) and not leaf:
            yield []
            continue
        previous = [*(previous or steps)[:start], *steps[start:]]
        yield previous


def read_ids(body: Grid, columns: IdColumns, collector: Collector) -> None:
    """Rows of ID, parent's ID and name, in any order."""
    tree = Tree()
    cells = [body.column(n) for n in (columns.id, columns.parent_id, columns.name)]
    kept = []
    for row, (code, parent, name, line) in enumerate(zip(*cells, body.lines, strict=True)):
        if reason := collector.check(name, line) if code and name else "no ID or no name":
            collector.set_aside(line, reason, body.text(row))
        elif tree.names.setdefault(code, name) != name:
            message = f"ID {code} is both {tree.names[code]} and {name}. Give each its own ID."
            raise body.error(message, row)
        else:
            tree.ids.append((code, code))
            kept.append((row, code, parent, line))
    alone: list[tuple[Hashable, int]] = []
    for row, code, parent, line in kept:
        if parent not in tree.names:
            parent = parent.removesuffix(".0")  # pandas makes floats of a column with blanks
        if parent == code or (parent not in tree.names and parent.lower() in _NO_PARENT):
            alone.append((code, row))
        elif parent not in tree.names:
            collector.set_aside(line, f"no row has the parent's ID {parent[:50]}", body.text(row))
        elif (first := tree.links.setdefault((code, parent), line)) != line:
            collector.set_aside(line, f"repeats line {first}", body.text(row))
    _set_aside_unlinked(tree, alone, body, collector)
    tree.collect(collector)


def _set_aside_unlinked(
    tree: Tree, alone: list[tuple[Hashable, int]], body: Grid, collector: Collector
) -> None:
    linked = {node for link in tree.links for node in link}
    for node, row in alone:
        if node not in linked:
            collector.set_aside(body.lines[row], "nothing above or below it", body.text(row))
    tree.names = {node: name for node, name in tree.names.items() if node in linked}
    tree.ids = [(node, code) for node, code in tree.ids if node in linked]
