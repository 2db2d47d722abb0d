"""Replace templates by the text that they show within a sentence, and drop the others."""

import re

MAX_NESTING = 40  # MediaWiki's own limit; it also keeps the copying of inner text linear

_ARGUMENT = re.compile(r"\|((?:[^|\[]++|\[\[[^\[\]]*+\]\]|\[)*+)")
_NAMED = re.compile(r"\s*+([\w -]{1,30}+)=")

# These link to an article that only another language has so far.
_INTERLANGUAGE = frozenset(
    {"仮リンク", "ill", "ill2", "illm", "日本語版にない記事リンク", "link-interwiki"}
)
# The name of a template -> the position of the argument that it shows.
_SHOWN = {
    **dict.fromkeys(("lang", "rtl-lang", "color", "fontsize", "font color", "transl", "script"), 2),
    **dict.fromkeys(
        (
            *("読み仮名", "読み仮名 ruby不使用", "読み", "ruby", "ルビ", "ruby-ja", "nihongo"),
            *("nowrap", "nobr", "small", "smaller", "big", "larger", "b", "em", "strong", "u"),
            *(
                "unicode",
                "jis2004フォント",
                "補助漢字フォント",
                "拡張漢字",
                "cp932フォント",
                "linktext",
            ),
            *("要出典範囲", "要検証範囲", "独自研究範囲", "疑問点範囲", "誰範囲", "いつ範囲"),
            *("en", "de", "fr", "it", "es", "la", "el", "ru", "zh", "ko", "snamei", "sname"),
            *("visible anchor", "vanchor", "vanc", "abbr", "math", "mvar", "center", "formatnum"),
        ),
        1,
    ),
}
# These only arrange a list in columns.
_COLUMNS = frozenset(
    {"columns-list", "column-list", "div col", "colbegin", "plainlist", "flatlist"}
)
_SIGNS = {"!": "|", "=": "=", "・": "・", "ndash": "–", "mdash": "—", "nbsp": " ", "'": "'"}


def expand_templates(text: str) -> str:
    """`柴犬は{{仮リンク|日本犬|en|X}}の一種` gives `柴犬は[[日本犬]]の一種`."""
    first, *pieces = text.split("{{")
    if not pieces:
        return text
    parts = [first.replace("}}", "")]
    opened: list[int] = []  # where in `parts` each unclosed template starts
    for piece in pieces:
        inner, *closed = piece.split("}}")
        opened.append(len(parts))
        parts.append(inner)
        for after in closed:
            if opened:
                start = opened.pop()
                parts[start:] = [_shown(parts[start:]) if len(opened) < MAX_NESTING else ""]
            parts.append(after)
    return "".join(parts)


def _shown(parts: list[str]) -> str:
    name = parts[0].partition("|")[0].strip().lower().replace("_", " ")
    position = _SHOWN.get(name) or name.startswith("lang-")
    if not (position or name in _INTERLANGUAGE or name in _COLUMNS):
        return _SIGNS.get(name, "")
    arguments = _arguments("".join(parts))
    if position:
        return arguments.get(str(int(position)), "")
    if name in _COLUMNS:
        return "\n" + max(arguments.values(), key=len, default="") + "\n"
    target, label = arguments.get("1", ""), arguments.get("label")
    return f"[[{target}|{label}]]" if label else f"[[{target}]]"


def _arguments(body: str) -> dict[str, str]:
    arguments: dict[str, str] = {}
    position = 0
    for argument in _ARGUMENT.findall(body):
        if named := _NAMED.match(argument):
            arguments[named[1].strip()] = argument[named.end() :].strip()
        else:
            position += 1
            arguments[str(position)] = argument.strip()
    return arguments
