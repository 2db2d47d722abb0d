"""Review in the terminal: one acquisition on the screen, one key for each answer."""

from collections import Counter
from typing import Any

from rich.console import Console
from rich.table import Table as Grid
from rich.text import Text

from kb import InputError, KBError, KnowledgeBase, Table
from kb.api.review_journal import Journal
from kb.cli.keyboard import INTERRUPT, LEFT, RIGHT, Keyboard
from kb.cli.output import printable, readable
from kb.loaders.names import checked_name, normalise
from kb.loaders.pairs.answers import Answer, Choice

_HELP = "a accept  r reject  o other parent  x not a term  s skip  b back  q save, quit"
# With a Japanese input method on, the keys a and o arrive as kana.
_CHOICES = {
    **dict.fromkeys("aあ", Choice.accept),
    **dict.fromkeys("oお", Choice.other),
    **dict.fromkeys(("s", " ", RIGHT), Choice.skip),
    "r": Choice.reject,
    "x": Choice.not_a_term,
}
_BACK = ("b", "\x7f", LEFT)
_QUIT = ("q", INTERRUPT)


class Sitting:
    """Walks through a queue. Every answer is in the journal before the next pair is shown."""

    def __init__(
        self, base: KnowledgeBase, queue: Table, journal: Journal, keys: Keyboard, console: Console
    ) -> None:
        self._base, self._journal, self._keys, self._console = base, journal, keys, console
        self._rows = list(queue)
        self._places: list[int] = []  # of the answered rows
        self._place = 0
        self._notice = ""

    def run(self) -> None:
        """Take keys until the reviewer quits."""
        while True:
            row = self._current()
            # The first explanation loads the vectors, so the pair is shown ahead of it.
            self._draw(row, [])
            if row and not self._keys.waiting() and (explanation := self._explanation(row)):
                self._draw(row, explanation)
            key = self._keys.key()
            key = key if key.isascii() else normalise(key) or " "
            key, self._notice = key.lower(), ""
            if key in _QUIT or (row is None and key in ("\r", "\n")):
                return
            if key in _BACK and self._places:
                self._place = self._places.pop()
                self._notice = f"Taken back: {_spelled(self._journal.take_back())}"
            elif row and key in _CHOICES:
                self._answer(Answer(row["term"], row["hypernym"], _CHOICES[key]))

    def _current(self) -> dict[str, Any] | None:
        """The next row that no earlier answer has settled."""
        answers = self._journal.answers
        struck = {answer.term for answer in answers if answer.choice is Choice.not_a_term}
        placed = {(answer.term, answer.other) for answer in answers}
        while self._place < len(self._rows):
            row = self._rows[self._place]
            pair = row["term"], row["hypernym"]
            if struck.isdisjoint(pair) and pair not in placed:
                return row
            self._place += 1
        return None

    def _answer(self, answer: Answer) -> None:
        try:
            if answer.choice is Choice.other:
                if not (other := self._ask_other(answer.term)):
                    return
                answer = answer._replace(other=other)
            if answer.choice in (Choice.other, Choice.not_a_term):
                self._base.check_answer(answer, self._journal.answers)
        except InputError as error:
            self._notice = str(error)
            return
        self._journal.record(answer)
        self._places.append(self._place)
        self._place += 1
        self._notice = _spelled(answer)

    def _ask_other(self, term: str) -> str:
        typed = self._keys.line(f"(Esc cancels) {term} is a: ")
        if not typed.strip():
            return ""
        name = checked_name(typed)
        if self._base.surroundings(name) is None:
            self._console.print(Text(f"{printable(name)} is a new term. Add it? y/n"))
            return name if normalise(self._keys.key()).lower() == "y" else ""
        return name

    def _draw(self, row: dict[str, Any] | None, explanation: list[tuple[str, str]]) -> None:
        if self._keys.waiting():  # the reviewer is ahead of the screen
            return
        tally = Counter(answer.choice for answer in self._journal.answers)
        done = "".join(f"   {choice} {count}" for choice, count in tally.items())
        place = f"{min(self._place + 1, len(self._rows)):,} of {len(self._rows):,}"
        parts: list[Text | Grid] = [Text(place + done, "dim"), Text()]
        if row is None:
            parts.append(Text("That was the last one. Enter saves; b goes back.", "bold"))
        else:
            term, hypernym = printable(row["term"]), printable(row["hypernym"])
            parts += [Text.assemble((term, "bold"), "  is a  ", (hypernym, "bold cyan")), Text()]
            parts.append(self._evidence(row, explanation))
        parts += [Text(), Text(printable(self._notice), "yellow"), Text(_HELP, "dim")]
        with self._console:  # one write, so that the screen does not flicker
            self._console.clear()
            for part in parts:
                self._console.print(part, no_wrap=part is not parts[-1], overflow="ellipsis")

    def _evidence(self, row: dict[str, Any], explanation: list[tuple[str, str]]) -> Grid:
        term, hypernym = row["term"], row["hypernym"]
        above, below = self._base.surroundings(hypernym) or ([], [])
        nearby = self._rows[max(self._place - 20, 0) : self._place + 20]
        rivals = [
            other["hypernym"] for other in nearby if other["term"] == term and other is not row
        ]
        measure = "score" if row["probability"] is None else "probability"
        facts = [
            (measure, f"{readable(row[measure])}  {row['method'] or ''}".strip()),
            ("similar terms", row["neighbours"]),
            ("hypernym is a", above),
            ("its other kinds", below),
            ("already under", (self._base.surroundings(term) or [[]])[0]),
            ("also proposed", rivals),
        ]
        facts = [fact for fact in facts if fact[1]]
        facts += explanation[: max(self._console.height - len(facts) - 9, 0)]
        grid = Grid.grid(padding=(0, 2), expand=True)
        grid.add_column(style="dim", no_wrap=True)
        grid.add_column(no_wrap=True, overflow="ellipsis", ratio=1)
        for label, value in facts:
            grid.add_row(Text(printable(label)), Text(readable(value)))
        return grid

    def _explanation(self, pair: dict[str, Any]) -> list[tuple[str, str]]:
        """The first rows of each kind of evidence. Pairs loaded for review may have no text."""
        method = None if pair["method"] == "loaded" else pair["method"]
        try:
            evidence = self._base.explain(pair["term"], pair["hypernym"], method)
        except KBError:
            return []
        shown: Counter[str] = Counter()
        lines = []
        for row in evidence:
            shown[row["kind"]] += 1
            if shown[row["kind"]] <= 3:
                cells = (row["evidence"], row["weight"], row["detail"])
                lines.append((row["kind"], "  ".join(filter(None, map(readable, cells)))))
        return lines


def _spelled(answer: Answer) -> str:
    if answer.choice is Choice.not_a_term:
        return f"not a term: {answer.term}"
    return f"{answer.choice}: {answer.term} is a {answer.other or answer.hypernym}"
