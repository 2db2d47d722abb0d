"""The one spelling under which a term is stored and looked up."""

import unicodedata

MAX_TERM_LENGTH = 1000  # characters; Neo4j's index keys hold about 8 kB

# Soft hyphen, zero-width space, direction marks, word joiner and BOM come along in pasted text.
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u200e\u200f\u2060\ufeff"))


def normalise(name: str) -> str:
    """NFKC, trimmed, with single spaces: ` ﾊﾟｿｺﾝ ` gives `パソコン`. Case and marks stay."""
    if not name.isprintable():
        name = name.translate(_INVISIBLE)
    return " ".join(unicodedata.normalize("NFKC", name).split())
