"""Candidates from an article's layout: every class above an item is a possible hypernym of it.

This is the first step of Sumida et al., as Yamada et al. 2011 (section 3) describe it.
"""

import re
from collections.abc import Iterator
from itertools import repeat
from typing import NamedTuple

from kb.loaders.wikipedia.candidates import LAYOUT, Candidates, Hyponym, Setting
from kb.loaders.wikipedia.headings import Heading, Role, read_heading
from kb.loaders.wikipedia.items import Item, Link, read_items
from kb.loaders.wikipedia.lexicon import OWNED, PERSON
from kb.loaders.wikipedia.nouns import (
    PERSON_NAME,
    PLACE_NAME,
    Noun,
    analyse,
    analyse_title,
    is_list_title,
    split_title,
)
from kb.loaders.wikipedia.outline import Element, Node
from kb.loaders.wikipedia.tables import name_cells

_NEXT_MARKS = {
    mark: number
    for number, marks in enumerate(("（(【〈", "-–—−－―…:：", "、，,", "。", "『「", "<\n"), 2)
    for mark in marks
} | {"": 0}

# These are used for every list item, where an enum's look-up shows.
_ELSEWHERE, _TERM, _ITEM, _TABLE = Link.ELSEWHERE, Element.TERM, Element.ITEM, Element.TABLE
_CLASS, _NAME, _INDEX, _KINDS = Role.CLASS, Role.NAME, Role.INDEX, Role.KINDS
_ATTRIBUTE, _BACK_MATTER, _OTHER = Role.ATTRIBUTE, Role.BACK_MATTER, Role.OTHER
_SAMPLE = 10  # items, which show what a list is like
_NAME_SIGN = re.compile(r"[ -~]")

Listed = tuple[Item, Element, int]  # with the number of items below it
# The fields of `Setting` from `distance` to `same_kind_above`.
Surroundings = tuple[int, int, int, int, int, int, bool, bool, bool, bool, bool]


class Ancestor(NamedTuple):
    heading: Heading
    element: Element
    prose: int = 0


class Likeness(NamedTuple):
    """The shares of a list's first items that look a certain way. As in `Setting`."""

    linked: float
    quoted: float
    sentence: float
    place: float
    person: float
    ending: float


class LayoutReader:
    """Walks the outline of one article."""

    def __init__(self, found: Candidates, title: str, page_kind: int) -> None:
        self._found, self._title, self._page_kind = found, title, page_kind
        self._subject = split_title(title)[0]
        self._is_list = is_list_title(self._subject)
        self._lists: list[tuple[list[Listed], list[Ancestor]]] = []

    def read(self, root: Node) -> None:
        heading, element = read_heading(self._subject), Element.HEADING
        if not self._is_list:
            is_class = heading.role is _CLASS and self._page_kind != PERSON and not heading.modified
            heading = heading if is_class and heading.alternatives == 1 else Heading(_NAME)
            element = Element.TITLE
        self._visit(root, [Ancestor(heading, element)], bool(heading.classes))
        # Each step runs over the whole page, which keeps its data in the processor's cache.
        hyponyms = [_hyponyms(listed) for listed, _ in self._lists]
        for members, (listed, path) in zip(hyponyms, self._lists, strict=True):
            self._propose(members, _likeness(listed, members), path)

    def _visit(self, node: Node, path: list[Ancestor], has_class: bool) -> None:
        """Gather the lists below a node. `has_class`: one of the `path` names a class."""
        listed: list[Listed] = []
        for child in node.children:
            element, children = child.element, child.children
            if not (has_class or children):
                continue
            if element is _TABLE:
                if rows := list(self._table_rows(child, path)):
                    self._lists.append((rows, path))
                continue
            heading = read_heading(child.markup) if element <= _TERM else None
            if heading and heading.role is _BACK_MATTER:
                continue
            is_read = not heading or (has_class and heading.role <= _NAME)
            items, labelled = read_items(child.markup) if is_read else ([], [])
            if has_class and not (heading and (heading.announces_list or heading.modified)):
                for item in items:
                    listed.append((item, element, len(children) + len(labelled)))
            if children or labelled:
                heading = heading or _as_heading(child, items)
                if heading.role is not _BACK_MATTER:
                    longer = [*path, Ancestor(heading, element, child.prose)]
                    under_class = has_class or bool(heading.classes)
                    if labelled and under_class:
                        self._lists.append(([(item, _ITEM, 0) for item in labelled], longer))
                    self._visit(child, longer, under_class)
        if listed:
            self._lists.append((listed, path))

    def _table_rows(self, table: Node, path: list[Ancestor]) -> Iterator[Listed]:
        heads = tuple(noun.head for ancestor in path for noun in ancestor.heading.classes)
        for cell in name_cells(table.markup, heads, guess=self._is_list):
            for item in read_items(cell.partition("\n")[0])[0]:
                yield item, _TABLE, 0

    def _propose(self, hyponyms: list[Hyponym], likeness: Likeness, path: list[Ancestor]) -> None:
        registered = self._found.register(hyponyms)
        names = [name for _, name, _, _ in registered]
        parent = path[-1]
        for depth, (heading, element, _) in enumerate(path):
            if not heading.classes:
                continue
            shares = [_fitting_share(names, hypernym) for hypernym in heading.classes]
            for hypernym, share in zip(heading.classes, shares, strict=True):
                setting = Setting(  # keywords would take several times as long
                    LAYOUT,
                    self._page_kind,
                    heading.alternatives,
                    heading.modified,
                    bool(hypernym.word_class.endings),
                    element,
                    heading.announces_list,
                    hypernym.name in self._subject,
                    *_surroundings(hypernym, path, depth),
                    parent.heading.role,
                    parent.prose,
                    len(names),
                    *likeness,
                    share,
                    sum(shares) - share,
                )
                if hypernym.name in OWNED and not self._is_list and depth:
                    hypernym = analyse(f"{self._subject}の{hypernym.name}")
                self._found.pair(registered, hypernym, setting, self._title)


def _as_heading(node: Node, items: list[Item]) -> Heading:
    """What a list item means for the items below it."""
    if not items:
        return read_heading(node.markup)
    item = items[0]
    # A linked title with a digit, a Latin letter or a space names one thing.
    is_name = item.quoted or (item.link is Link.WHOLE and _NAME_SIGN.search(item.name))
    return Heading(Role.NAME) if is_name else read_heading(item.name)


def _hyponyms(listed: list[Listed]) -> list[Hyponym]:
    hyponyms: list[Hyponym] = []
    for (name, sense, link, quoted, rest, in_series), element, children in listed:
        if quoted or link >= _ELSEWHERE:
            noun = analyse_title(name, children > 0 or len(hyponyms) < _SAMPLE)
        else:
            noun = analyse(name)
        next_mark = _NEXT_MARKS.get(rest.lstrip()[:1], 1)
        mention = element, link, quoted, in_series, next_mark, len(rest), children, bool(sense)
        hyponyms.append((noun, sense, mention, rest))
    return hyponyms


def _likeness(listed: list[Listed], hyponyms: list[Hyponym]) -> Likeness:
    linked = quoted = sentences = places = people = endings = 0
    count = min(len(listed), _SAMPLE)
    for position in range(count):
        item, form = listed[position][0], hyponyms[position][0].form
        linked += item.link >= _ELSEWHERE
        quoted += item.quoted
        sentences += form.verbs or form.particles > 1
        places += form.first_proper == PLACE_NAME
        people += form.first_proper == PERSON_NAME
        endings += form.ending_kind > 0
    return Likeness(*[n / count for n in (linked, quoted, sentences, places, people, endings)])


def _fitting_share(names: list[str], hypernym: Noun) -> float:
    return sum(map(str.endswith, names, repeat(_member_endings(hypernym)))) / len(names)


def _surroundings(hypernym: Noun, path: list[Ancestor], depth: int) -> Surroundings:
    """What stands above and below the ancestor at `depth`. Indexes do not count."""
    roles = []
    items = 0
    same_kind = other_kind = member = stranger = same_kind_above = False
    for heading, element, _ in path[depth + 1 :]:
        if heading.role is _INDEX:
            continue
        roles.append(heading.role)
        items += element >= _ITEM
        for noun in heading.classes:
            same_kind |= _akin(noun, hypernym)
            other_kind |= noun.word_class.kind not in (0, hypernym.word_class.kind)
            fits = noun.name.endswith(_member_endings(hypernym))
            member, stranger = member or fits, stranger or not fits
    for heading, _, _ in path[:depth]:
        for noun in heading.classes:
            same_kind_above |= _akin(hypernym, noun)
    return (
        len(roles),
        roles.count(_CLASS),
        roles.count(_NAME),
        roles.count(_ATTRIBUTE) + roles.count(_OTHER),
        roles.count(_KINDS),
        items,
        same_kind,
        other_kind,
        member,
        stranger and path[depth].element is Element.TITLE and _KINDS not in roles,
        same_kind_above,
    )


def _akin(lower: Noun, upper: Noun) -> bool:
    return lower.name.endswith(upper.head) or 0 < lower.word_class.kind == upper.word_class.kind


def _member_endings(hypernym: Noun) -> tuple[str, ...]:
    """How names of the class's members end: in 河川 itself, or in 川."""
    return hypernym.head, *hypernym.word_class.endings
