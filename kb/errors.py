"""Every error that the API raises on purpose."""

from kb.loaders.errors import InputError, KBError

__all__ = ["InputError", "KBError", "ServerError"]


class ServerError(KBError):
    """Neo4j could not be installed, started or reached."""
