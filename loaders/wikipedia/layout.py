"""Candidates from an article's layout: every class above an item is a possible hypernym of it.

This is the first step of Sumida et al., as Yamada et al. 2011 (section 3) describe it.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kb.loaders.wikipedia.candidates import LAYOUT, Candidates, Hyponym, Mention, Setting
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

# These run for every list item, where an enum's look-up and a named tuple's constructor show.
_ELSEWHERE, _TERM, _TABLE = Link.ELSEWHERE, Element.TERM, Element.TABLE
_new = tuple.__new__
_SAMPLE = 10  # items, which show what a list is like
_NAME_SIGN = re.compile(r"[ -~]")

Listed = tuple[Item, Element, int]  # with the number of items below it


class Ancestor(NamedTuple):
    heading: Heading
    element: Element
    prose: int = 0


class LayoutReader:
    """Walks the outline of one article."""

    def __init__(self, found: Candidates, title: str, page_kind: int) -> None:
        self._found, self._title, self._page_kind = found, title, page_kind
        self._subject = split_title(title)[0]
        self._is_list = is_list_title(self._subject)

    def read(self, root: Node) -> None:
        heading = read_heading(self._subject)
        if self._is_list:
            self._visit(root, [Ancestor(heading, Element.HEADING)])
            return
        is_class = heading.role is Role.CLASS and self._page_kind != PERSON and not heading.modified
        heading = heading if is_class and heading.alternatives == 1 else Heading(Role.NAME)
        self._visit(root, [Ancestor(heading, Element.TITLE)])

    def _visit(self, node: Node, path: list[Ancestor]) -> None:
        has_class = any(ancestor.heading.classes for ancestor in path)
        listed: list[Listed] = []
        for child in node.children:
            if child.element is _TABLE:
                if has_class:
                    self._propose(list(self._table_rows(child, path)), path)
                continue
            if not (has_class or child.children):
                continue
            is_heading = child.element <= _TERM
            heading = read_heading(child.markup) if is_heading else None
            if heading and heading.role is Role.BACK_MATTER:
                continue
            items: list[Item] = []
            labelled: list[Item] = []
            if (
                (has_class and heading.role <= Role.NAME)
                if heading
                else (has_class or child.children)
            ):
                items, labelled = read_items(child.markup)
            if has_class and not (heading and (heading.announces_list or heading.modified)):
                below = len(child.children) + len(labelled)
                for item in items:
                    listed.append((item, child.element, below))
            if child.children or labelled:
                heading = heading or _as_heading(child, items)
                if heading.role is not Role.BACK_MATTER:
                    longer = [*path, Ancestor(heading, child.element, child.prose)]
                    if labelled and (has_class or heading.classes):
                        self._propose([(item, Element.ITEM, 0) for item in labelled], longer)
                    self._visit(child, longer)
        self._propose(listed, path)

    def _table_rows(self, table: Node, path: list[Ancestor]) -> Iterator[Listed]:
        heads = tuple(noun.head for ancestor in path for noun in ancestor.heading.classes)
        for cell in name_cells(table.markup, heads, guess=self._is_list):
            for item in read_items(cell.partition("\n")[0])[0]:
                yield item, Element.TABLE, 0

    def _propose(self, listed: Sequence[Listed], path: list[Ancestor]) -> None:
        if not listed:
            return
        names = [item.name for item, _, _ in listed]
        hyponyms = [_hyponym(*one, n < _SAMPLE) for n, one in enumerate(listed)]
        positions = self._found.register(hyponyms)
        shared = self._shared_setting(hyponyms, path[-1])
        for depth, ancestor in enumerate(path):
            if not (classes := ancestor.heading.classes):
                continue
            shares = [
                sum([name.endswith(endings) for name in names]) / len(names)
                for endings in map(_member_endings, classes)
            ]
            for hypernym, share in zip(classes, shares, strict=True):
                setting = _placed(shared, hypernym, path, depth, share, sum(shares) - share)
                if hypernym.name in self._subject:
                    setting = setting._replace(in_title=True)
                if hypernym.name in OWNED and not self._is_list and depth:
                    hypernym = analyse(f"{self._subject}の{hypernym.name}")
                self._found.pair(positions, hypernym, setting, self._title)

    def _shared_setting(self, hyponyms: Sequence[Hyponym], parent: Ancestor) -> Setting:
        siblings, hyponyms = len(hyponyms), hyponyms[:_SAMPLE]
        count = len(hyponyms)
        forms = [hyponym.noun.form for hyponym in hyponyms]
        first_proper = [form.first_proper for form in forms]
        return Setting(
            LAYOUT,
            self._page_kind,
            parent_role=parent.heading.role,
            prose=parent.prose,
            siblings=siblings,
            linked_share=sum([one.mention.link >= _ELSEWHERE for one in hyponyms]) / count,
            quoted_share=sum([one.mention.quoted for one in hyponyms]) / count,
            sentence_share=sum([form.verbs or form.particles > 1 for form in forms]) / count,
            place_share=first_proper.count(PLACE_NAME) / count,
            person_share=first_proper.count(PERSON_NAME) / count,
            ending_share=sum([form.ending_kind > 0 for form in forms]) / count,
        )


def _as_heading(node: Node, items: list[Item]) -> Heading:
    """What a list item means for the items below it."""
    if not items:
        return read_heading(node.markup)
    item = items[0]
    # A linked title with a digit, a Latin letter or a space names one thing.
    is_name = item.quoted or (item.link is Link.WHOLE and _NAME_SIGN.search(item.name))
    return Heading(Role.NAME) if is_name else read_heading(item.name)


def _hyponym(item: Item, element: Element, children: int, sampled: bool) -> Hyponym:
    name, sense, link, quoted, rest, in_series = item
    is_title = quoted or link >= _ELSEWHERE
    noun = analyse_title(name, sampled or children > 0) if is_title else analyse(name)
    next_mark = _NEXT_MARKS.get(rest.lstrip()[:1], 1)
    mention = element, link, quoted, in_series, next_mark, len(rest), children, bool(sense)
    return _new(Hyponym, (noun, sense, _new(Mention, mention), rest))


def _placed(
    shared: Setting, hypernym: Noun, path: list[Ancestor], depth: int, share: float, rival: float
) -> Setting:
    """Add what stands between the ancestor at `depth` and its descendants. Indexes do not count."""
    heading, element, _ = path[depth]
    between = [step for step in path[depth + 1 :] if step.heading.role is not Role.INDEX]
    roles = [step.heading.role for step in between]
    classes = [noun for step in between for noun in step.heading.classes]
    above = [noun for step in path[:depth] for noun in step.heading.classes]
    kind = hypernym.word_class.kind
    members = [noun.name.endswith(_member_endings(hypernym)) for noun in classes]
    return shared._replace(
        alternatives=heading.alternatives,
        modified=heading.modified,
        has_endings=bool(hypernym.word_class.endings),
        hypernym_element=element,
        announces_list=heading.announces_list,
        distance=len(between),
        classes_between=roles.count(Role.CLASS),
        names_between=roles.count(Role.NAME),
        attributes_between=roles.count(Role.ATTRIBUTE) + roles.count(Role.OTHER),
        kinds_between=roles.count(Role.KINDS),
        items_between=sum([step.element >= Element.ITEM for step in between]),
        same_kind_between=any(_akin(noun, hypernym) for noun in classes),
        other_kind_between=any(noun.word_class.kind not in (0, kind) for noun in classes),
        member_between=any(members),
        other_subject_between=element is Element.TITLE
        and not (all(members) or Role.KINDS in roles),
        same_kind_above=any(_akin(hypernym, noun) for noun in above),
        fitting_share=share,
        rival_share=rival,
    )


def _akin(lower: Noun, upper: Noun) -> bool:
    return lower.name.endswith(upper.head) or 0 < lower.word_class.kind == upper.word_class.kind


def _member_endings(hypernym: Noun) -> tuple[str, ...]:
    """How names of the class's members end: in 河川 itself, or in 川."""
    return hypernym.head, *hypernym.word_class.endings
