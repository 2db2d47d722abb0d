"""The saved queries: the files of `cypher/`, which ship in the package."""

from functools import cache
from importlib.resources import files


@cache
def text(name: str) -> str:
    """The text of `cypher/<name>.cypher`; the program's own are named `internal/<name>`."""
    return files("kb.cypher").joinpath(f"{name}.cypher").read_text(encoding="utf-8")
