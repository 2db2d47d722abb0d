"""A Japanese is-a knowledge base on Neo4j. Start from `KnowledgeBase`."""

from typing import TYPE_CHECKING

from kb.errors import InputError, KBError, ServerError
from kb.table import Table

if TYPE_CHECKING:
    from kb.knowledge_base import KnowledgeBase

__all__ = ["InputError", "KBError", "KnowledgeBase", "ServerError", "Table"]


def __getattr__(name: str) -> object:
    # Lazy, so that worker processes import the loaders without the whole API.
    if name == "KnowledgeBase":
        from kb.knowledge_base import KnowledgeBase

        return KnowledgeBase
    raise AttributeError(name)
