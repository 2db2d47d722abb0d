"""Which articles are held out. Nothing is trained or tuned on them."""

import hashlib

# NICT's extractor was run on these, so they are kept for the comparison with it.
_COMPARED = frozenset({"チーズ", "ワイン"})


def is_test_article(title: str) -> bool:
    """Two titles in five, by their hash: the same in every dump of any year."""
    return title in _COMPARED or hashlib.sha256(title.encode()).digest()[0] % 5 < 2
