"""A quicker start for commands that send the driver nothing but plain values."""

import sys
from importlib import import_module


def import_driver_alone() -> None:
    """Import the driver without numpy, pandas and pyarrow, which take it longer than itself.

    It loads them only to accept their arrays as parameters. They can still be imported later.
    """
    hidden = [name for name in ("numpy", "pandas", "pyarrow") if name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        import_module("neo4j")
    finally:
        for name in hidden:
            del sys.modules[name]
