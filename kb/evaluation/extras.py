"""The optional packages that plots need."""

from importlib.util import find_spec

from kb.errors import KBError


def require_plotting() -> None:
    """Fail before an evaluation's long part if its plots could not be drawn."""
    if not (find_spec("matplotlib") and find_spec("matplotlib_fontja")):
        raise KBError("Plots need an extra. Run: pip install 'japanese-isa-kb[plot]'")
