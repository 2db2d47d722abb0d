"""The Python API."""

from kb.api.attach_evaluation import AttachEvaluation
from kb.api.building import Building
from kb.api.checking import Checking
from kb.api.curation import Curation
from kb.api.exporting import Exporting
from kb.api.lookups import Lookups
from kb.api.placing import Placing
from kb.api.reviewing import Reviewing
from kb.api.serving import Serving
from kb.api.similarity_evaluation import SimilarityEvaluation


class KnowledgeBase(
    AttachEvaluation,
    Checking,
    Building,
    Reviewing,
    Curation,
    Exporting,
    Serving,
    Placing,
    Lookups,
    SimilarityEvaluation,
):
    """A Japanese is-a knowledge base: everything that the `kb` commands do.

    >>> with KnowledgeBase("my-home") as base:
    ...     base.build(pairs=["taxonomy.tsv"], corpus=["text/"])
    ...     for row in base.suggest(["深川めし"]):
    ...         print(row["hypernym"], row["score"])
    """
