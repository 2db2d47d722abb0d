"""A quicker start, by keeping libraries from importing what kb's commands never use."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module


@contextmanager
def hidden(*modules: str) -> Iterator[None]:
    """Within the block, those of these modules that are not yet imported seem not to exist."""
    absent = [name for name in modules if name not in sys.modules]
    sys.modules.update(dict.fromkeys(absent))  # type: ignore[arg-type]
    try:
        yield
    finally:
        for name in absent:
            del sys.modules[name]


def import_driver_alone() -> None:
    """Neo4j's driver loads these only to accept their arrays as parameters."""
    with hidden("numpy", "pandas", "pyarrow"):
        import_module("neo4j")
