"""A Japanese is-a knowledge base on Neo4j. Start from `KnowledgeBase`."""

from importlib import import_module
from typing import TYPE_CHECKING

from kb.errors import InputError, KBError, ServerError
from kb.table import Table

if TYPE_CHECKING:
    from kb.cluster import on_cluster
    from kb.knowledge_base import KnowledgeBase
    from kb.loaders.corpus.options import TextOptions
    from kb.loaders.pairs.options import PairOptions
    from kb.pipeline.corpus import extract_triples
    from kb.pipeline.decisions import Decision
    from kb.pipeline.settings import Settings
    from kb.pipeline.wikipedia import extract_pairs
    from kb.server.address import Address

__all__ = [
    "Address",
    "Decision",
    "InputError",
    "KBError",
    "KnowledgeBase",
    "PairOptions",
    "ServerError",
    "Settings",
    "Table",
    "TextOptions",
    "extract_pairs",
    "extract_triples",
    "on_cluster",
]

# Imported on use, so that a look-up or a worker process pays only for what it needs.
_MODULES = {
    "Address": "server.address",
    "Decision": "pipeline.decisions",
    "KnowledgeBase": "knowledge_base",
    "PairOptions": "loaders.pairs.options",
    "Settings": "pipeline.settings",
    "TextOptions": "loaders.corpus.options",
    "extract_pairs": "pipeline.wikipedia",
    "extract_triples": "pipeline.corpus",
    "on_cluster": "cluster",
}

if not TYPE_CHECKING:  # type checkers should still notice a misspelt import

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module 'kb' has no attribute {name!r}")
        return getattr(import_module(f"kb.{_MODULES[name]}"), name)
