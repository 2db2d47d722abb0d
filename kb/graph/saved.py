"""The saved queries: the files of `cypher/`, which ship in the package.

A file's opening comment is its manual, and is read here. The first line describes it, a line
`$name (kind, default …): meaning` declares each parameter, and a `:param` line is an example to
paste into the console. Null gives a parameter its default, in the console as well as here.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from kb.errors import InputError

_PARAMETER = re.compile(r"^// \$(\w+) \((\w+)(?:, default ([^)]+))?\): (.+)$", re.MULTILINE)
_EXAMPLE = re.compile(r"^// (:param .+)$", re.MULTILINE)
_TYPES: dict[str, tuple[type, ...]] = {
    "text": (str,),
    "integer": (int,),
    "fraction": (int, float),
    "boolean": (bool,),
    "list": (list, tuple),
}
_MAXIMUM = {"integer": 2**31 - 1, "fraction": 1}


@dataclass(frozen=True)
class Parameter:
    """One `$name` of a saved query. `default` is in words, and empty if a value is required."""

    name: str
    kind: str
    default: str
    meaning: str

    def __str__(self) -> str:
        return f"{self.name} ({self.default})" if self.default else self.name

    def check(self, value: object) -> None:
        """Refuse a value of the wrong kind, which Cypher would answer with no rows."""
        wrong_boolean = isinstance(value, bool) and self.kind != "boolean"
        if wrong_boolean or not isinstance(value, _TYPES[self.kind]):
            raise InputError(f"{self.name} takes a value of kind {self.kind}, not {value!r}.")
        most = _MAXIMUM.get(self.kind)
        if most and isinstance(value, int | float) and not 0 <= value <= most:
            raise InputError(f"{self.name} must be between 0 and {most}, not {value}.")


@dataclass(frozen=True)
class SavedQuery:
    """A query of the library. `example` is the console command that sets its parameters."""

    name: str
    description: str
    parameters: Mapping[str, Parameter]
    example: str
    text: str

    def bind(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """A checked value for every parameter, with null where the default applies."""
        for name in given.keys() - self.parameters.keys():
            known = ", ".join(self.parameters) or "none"
            raise InputError(f"The query {self.name} has no parameter {name}. It takes: {known}.")
        for name, parameter in self.parameters.items():
            if given.get(name) is not None:
                parameter.check(given[name])
            elif not parameter.default:
                raise InputError(
                    f"The query {self.name} needs {name} ({parameter.meaning}). "
                    f"Add --param {name}=VALUE."
                )
        return {name: given.get(name) for name in self.parameters}


@cache
def text(name: str) -> str:
    """The text of `cypher/<name>.cypher`; the program's own are named `internal/<name>`."""
    return files("kb.cypher").joinpath(f"{name}.cypher").read_text(encoding="utf-8")


@cache
def names() -> tuple[str, ...]:
    """The names of the library's queries, in order."""
    entries = (entry.name for entry in files("kb.cypher").iterdir())
    return tuple(sorted(e.removesuffix(".cypher") for e in entries if e.endswith(".cypher")))


@cache
def get(name: str) -> SavedQuery:
    """One query of the library."""
    if name not in names():
        raise InputError(f"There is no saved query {name}. There are: {', '.join(names())}.")
    source = text(name)
    example = _EXAMPLE.search(source)
    return SavedQuery(
        name=name,
        description=source.partition("\n")[0].removeprefix("// "),
        parameters={fields[0]: Parameter(*fields) for fields in _PARAMETER.findall(source)},
        example=example[1] if example else "",
        text=source,
    )


def library() -> list[SavedQuery]:
    """Every query of the library."""
    return [get(name) for name in names()]
