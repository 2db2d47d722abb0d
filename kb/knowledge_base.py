"""The Python API."""

from kb.api.building import Building
from kb.api.checking import Checking
from kb.api.curation import Curation
from kb.api.serving import Serving
from kb.api.lookups import Lookups
from kb.api.placing import Placing


class KnowledgeBase(
    Building,
    Curation,
    Serving,
    Placing,
    Lookups,
    Checking,
):
    """A Japanese is-a knowledge base: everything that the `kb` commands do.

    >>> with KnowledgeBase("my-home") as base:
    ...     base.build(pairs=["taxonomy.tsv"], corpus=["text/"])
    ...     for row in base.suggest(["深川めし"]):
    ...         print(row["hypernym"], row["score"])
    """
