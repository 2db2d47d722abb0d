"""Train the attachment model: `python -m kb.loaders.text.training TREEBANK.knp.gz`."""

import argparse
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numba import njit

from kb.loaders.files import open_text
from kb.loaders.text import attachment
from kb.loaders.text.attachment import (
    HIDDEN_UNITS,
    OWN,
    SLOTS,
    Floats,
    Ints,
    Model,
    add_vectors,
    pair_slots,
    side_slots,
)
from kb.loaders.text.parser import Parse, Parser
from kb.loaders.text.parts import read_content, read_tail
from kb.loaders.text.phrases import phrases
from kb.loaders.text.trees import Tree

# To try other values, score them with --hold-out and not on a test set.
MIN_FEATURE_COUNT = 5
EPOCHS = 14
LEARNING_RATE = 0.03
FEATURE_DROPOUT = 0.2

_BUNSETSU = re.compile(r"\* (-?\d+)[DPIA]")
_OTHER_MARKUP = re.compile(r"# S-ID|\+ -?\d+[DPIA]")


def read_knp(path: Path) -> Iterator[Tree]:
    """The bunsetsu trees of a file in KNP's format."""
    units: list[str] = []
    heads: list[int] = []
    with open_text(path) as lines:
        for line in lines:
            if line.rstrip() == "EOS":
                if max(heads, default=0) < len(units):  # the corpus has a few broken trees
                    yield Tree.of(units, heads)
                units, heads = [], []
            elif bunsetsu := _BUNSETSU.match(line):
                units.append("")
                heads.append(int(bunsetsu[1]))
            elif not _OTHER_MARKUP.match(line):
                units[-1] += line.partition(" ")[0].strip()


def _common_features(trees: Sequence[Tree]) -> dict[str, int]:
    counts: Counter[str] = Counter()
    for tree in trees:
        for phrase in phrases("".join(tree.units)):
            counts.update(read_content(phrase.content).features)
            counts.update(read_tail(phrase.tail).features)
    common = sorted(name for name, count in counts.items() if name and count >= MIN_FEATURE_COUNT)
    return {name: row for row, name in enumerate(["", *common])}


def _choices(gold: Parse) -> tuple[Ints, Ints]:
    """The slots of all candidates, and for each choice (first candidate, right one, end)."""
    rows, heads = gold.rows(), gold.head.copy()
    candidates: list[Ints] = []
    choices = []
    start = 0
    for end in gold.ends().tolist():
        for child in range(end - 2, start - 1, -1):
            chain = [child + 1]
            while chain[-1] < end - 1:
                chain.append(int(heads[chain[-1]]))
            if heads[child] not in chain:  # a crossing dependency, or phrases cut differently
                heads[child] = next(head for head in chain if head > heads[child])
            elif len(chain) > 1:
                first = len(candidates)
                choices.append((first, first + chain.index(heads[child]), first + len(chain)))
                for head in chain:
                    slots = np.empty(SLOTS, np.int32)
                    side_slots(rows, child, 0, child - 1 if child > start else -1, child + 1, slots)
                    side_slots(rows, head, 1, head - 1, heads[head], slots[OWN:])
                    pair_slots(rows, heads, child, head, end, slots[2 * OWN :])
                    candidates.append(slots)
        start = end
    return np.array(candidates), np.array(choices, np.int32)


@njit(cache=True, fastmath=True)
def _epoch(
    candidates: Ints,
    choices: Ints,
    kept: Ints,
    vectors: Floats,
    output: Floats,
    squares: Floats,
) -> None:
    """One pass of AdaGrad on the softmax loss. `kept` marks the slots that dropout spares."""
    for turn in range(len(choices)):
        first, right, end = choices[turn]
        slots = candidates[first:end][:, np.flatnonzero(kept[turn])]
        hidden = np.zeros((end - first, len(output)), np.float32)
        for candidate in range(end - first):
            add_vectors(vectors, slots[candidate], hidden[candidate])
        hidden = np.maximum(hidden / np.float32(1 - FEATURE_DROPOUT), np.float32(0))
        scores = (hidden * output).sum(axis=1)
        errors = np.exp(scores - scores.max())
        errors /= errors.sum()
        errors[right - first] -= 1
        for candidate in range(end - first):
            if abs(errors[candidate]) < 1e-3:
                continue
            gradient = errors[candidate] * output * (hidden[candidate] > 0)
            square = (gradient * gradient).mean()
            for slot in slots[candidate]:
                squares[slot] += square
                step = np.float32(LEARNING_RATE / np.sqrt(squares[slot]))
                for unit in range(len(output)):
                    vectors[slot, unit] -= step * gradient[unit]


def train(trees: Sequence[Tree], seed: int = 0) -> Model:
    """Fit a model. The result is the mean of the weights over the later epochs."""
    random = np.random.default_rng(seed)
    features = _common_features(trees)
    size = attachment.PAIR_ROWS + len(features) * attachment.ROLES
    vectors = np.zeros((size, HIDDEN_UNITS), np.float32)
    # Half of the units vote for a candidate and half against it; only their inputs are learnt.
    output = np.resize(np.array([2, -2], np.float32), HIDDEN_UNITS) / np.float32(HIDDEN_UNITS**0.5)
    candidates, choices = _choices(
        Parser(model=Model.rounded(features, vectors, output)).adopt(trees)
    )
    frequent = np.bincount(candidates.ravel(), minlength=size) > 500
    vectors[frequent] = random.normal(0, 0.05, (frequent.sum(), HIDDEN_UNITS))
    squares = np.full(size, 0.01, np.float32)
    mean = np.zeros_like(vectors)
    for epoch in range(EPOCHS):
        kept = (random.random((len(choices), SLOTS)) >= FEATURE_DROPOUT).astype(np.int32)
        _epoch(candidates, random.permutation(choices), kept, vectors, output, squares)
        if epoch >= EPOCHS // 2:
            mean += vectors / (EPOCHS - EPOCHS // 2)
    return Model.rounded(features, mean, output)


def accuracy(model: Model, trees: Sequence[Tree]) -> float:
    """The share of phrases that get the treebank's head."""
    parser = Parser(model=model)
    gold = parser.adopt(trees)
    return float((parser.parse(gold.sentences).head == gold.head)[gold.head >= 0].mean())


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("treebank", type=Path)
    arguments.add_argument("--out", type=Path, default=attachment.MODEL_FILE)
    arguments.add_argument(
        "--hold-out", action="store_true", help="score on a tenth of the file, and save nothing"
    )
    options = arguments.parse_args()
    trees = [tree for tree in read_knp(options.treebank) if len(tree.units) > 1]
    if options.hold_out:
        held = [tree for number, tree in enumerate(trees) if number // 50 % 10 == 0]
        rest = [tree for number, tree in enumerate(trees) if number // 50 % 10]
        print(f"Attachment accuracy on {len(held)} sentences: {accuracy(train(rest), held):.4f}")
    else:
        train(trees).save(options.out)
        print(f"Trained on {len(trees)} sentences and wrote {options.out}")


if __name__ == "__main__":
    main()
