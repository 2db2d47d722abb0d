"""An article's layout as a tree of headings, definition terms, list items and tables."""

import re
from dataclasses import dataclass, field
from enum import IntEnum

MAX_LIST_DEPTH = 8  # deeper items count as this deep, which bounds an item's ancestors


class Element(IntEnum):
    TITLE = 1
    HEADING = 2
    TERM = 3  # `; term`, or a line in bold
    ITEM = 4
    DESCRIPTION = 5  # `: [[link]]`
    TABLE = 6


@dataclass(slots=True)
class Node:
    element: Element
    markup: str
    children: list["Node"] = field(default_factory=list)
    prose: int = 0  # characters of running text between it and the next node


_LINE = re.compile(r"\n(={1,6}+|:*+\{\||[*#:;]++|''')([^\n]*+)")
_TABLE_EDGE = re.compile(r"\n:*+(?:\|\}|\{\||==)|\Z")
_TERM = re.compile(r"(?:[^:\[]++|\[\[[^\[\]]*+\]\]|\[)*+")
_BOLD_LEVEL, _LIST_LEVEL = 7, 8
_ELEMENTS = {"*": Element.ITEM, "#": Element.ITEM, ":": Element.DESCRIPTION, ";": Element.TERM}


def outline(title: str, markup: str) -> Node:
    """The tree of a page's `visible_markup`, with the title as its root."""
    markup = "\n" + markup
    root = last = Node(Element.TITLE, title)
    path, levels = [root], [0]
    end = 0
    for line in _LINE.finditer(markup):
        marks, text = line.groups()
        mark = marks[-1]
        if mark == ":" and not text.lstrip().startswith("[["):
            continue  # an indented paragraph
        if mark in _ELEMENTS:
            node = Node(_ELEMENTS[mark], text, [])
            # A term stands just above the items that have as many marks.
            level = _LIST_LEVEL + 2 * min(len(marks), MAX_LIST_DEPTH) - (mark == ";")
            if mark == ";" and ":" in text and (term := _TERM.match(text)):
                node.markup = term[0]
                if (description := text[term.end() + 1 :].lstrip()).startswith("[["):
                    node.children.append(Node(Element.DESCRIPTION, description))
        elif mark == "=":
            node, level = Node(Element.HEADING, text.rstrip("= \t")), len(marks)
        elif mark == "|" and (edge := _TABLE_EDGE.search(markup, line.end())):
            node, level = Node(Element.TABLE, markup[line.end() : edge.start()]), _LIST_LEVEL + 2
        elif text.rstrip().endswith("'''") and text.count("'''") == 1:
            node, level = Node(Element.TERM, text.rstrip("' ")), _BOLD_LEVEL
        else:
            continue
        last.prose, last, end = line.start() - end, node, line.end()
        while levels[-1] >= level:
            del path[-1], levels[-1]
        path[-1].children.append(node)
        if mark != "|":
            path.append(node)
            levels.append(level)
    last.prose = len(markup) - end
    return root
