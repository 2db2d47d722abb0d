"""One-way synonym rules in Solr's format, which Elasticsearch and OpenSearch read too."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import BinaryIO

from kb.export.output import write_lines
from kb.export.selection import Hierarchy, Selection

_SYNTAX = re.compile(r"[\\,]|=(?=>)|^#")

_HEADER = """\
# One-way rules: a search for a term also finds its kinds. Apply them at search time only.
# A search analyser for Elasticsearch or OpenSearch, with the kuromoji plugin:
#
#   "analysis": {
#     "tokenizer": {
#       "ja": {"type": "kuromoji_tokenizer", "mode": "search", "discard_compound_token": true}
#     },
#     "filter": {
#       "kinds": {"type": "synonym_graph", "synonyms_path": "synonyms.txt", "updateable": true}
#     },
#     "analyzer": {
#       "ja_index": {"tokenizer": "ja", "filter": ["cjk_width", "lowercase"]},
#       "ja_search": {"tokenizer": "ja", "filter": ["cjk_width", "lowercase", "kinds"]}
#     }
#   }
#
# Put stop-word and part-of-speech filters after "kinds": before it, they break rules.
"""


def escape(name: str) -> str:
    return _SYNTAX.sub(r"\\\g<0>", name)


def write_synonyms(selection: Selection, file: BinaryIO, depth: int, fan_out: int) -> None:
    """`犬, イヌ => 犬, イヌ, 柴犬`: at most `fan_out` kinds, from at most `depth` steps down."""
    selection.leave_out_names(aliases=False)
    write_lines(file, [_HEADER])
    write_lines(file, _rules(selection, depth, fan_out))


def _rules(selection: Selection, depth: int, fan_out: int) -> Iterator[str]:
    hierarchy, aliases, left_out = Hierarchy(selection.edges), selection.aliases, selection.left_out

    @cache
    def searchable(name: str) -> bool:
        # Kuromoji discards punctuation and symbols, and Lucene refuses a name that leaves nothing.
        found = any(character.isalnum() for character in name)
        left_out["names with no letter or digit, which Lucene refuses"] += not found
        return found

    for term in selection.terms():
        own = list(filter(searchable, [term, *aliases.get(term, ())]))
        if not own:
            continue
        if len(own) > fan_out + 1:
            left_out["aliases past the fan-out"] += len(own) - fan_out - 1
            del own[fan_out + 1 :]
        kinds: list[str] = []
        seen = {term}
        levels = hierarchy.levels([term])
        for parents in islice(levels, depth):
            level = sorted({n for p in parents for n in hierarchy.children.get(p, ())} - seen)
            seen.update(level)
            variants = [alias for name in level for alias in aliases.get(name, ())]
            kinds += filter(searchable, level + variants)
        left_out["branches that go on below the depth"] += len(next(levels, ()))
        left_out["kinds past the fan-out"] += len(kinds[fan_out:])
        if kinds or len(own) > 1:
            left = ", ".join(map(escape, own))
            yield f"{left} => {', '.join([left, *map(escape, kinds[:fan_out])])}"
