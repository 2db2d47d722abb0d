"""The one spelling under which a term is stored and looked up."""

import unicodedata

from kb.loaders.errors import InputError

MAX_TERM_LENGTH = 1000  # characters; Neo4j's index keys hold about 8 kB

# Soft hyphen, zero-width space, direction marks, word joiner and BOM come along in pasted text.
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u200e\u200f\u2060\ufeff"))


def normalise(name: str) -> str:
    """NFKC, trimmed, with single spaces: ` ﾊﾟｿｺﾝ ` gives `パソコン`. Case and marks stay."""
    if not name.isprintable():
        name = name.translate(_INVISIBLE)
    return " ".join(unicodedata.normalize("NFKC", name).split())


def checked_name(name: str) -> str:
    """The normalised form of a name that someone typed, or an error if it cannot be a term."""
    if len(name) > MAX_TERM_LENGTH or len(name := normalise(name)) > MAX_TERM_LENGTH:
        raise InputError(f"{name[:20]}… is over {MAX_TERM_LENGTH} characters. Give one term.")
    if not name:
        raise InputError("A term is empty. Give its name.")
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in name):
        raise InputError(f"{name!r} holds a control character or a broken byte. Type it again.")
    return name
