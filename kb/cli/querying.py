"""`kb query` and `kb check`."""

import json
import re
import sys
from collections.abc import Iterable
from typing import Annotated, Any

import typer

from kb.api.lookups import as_saved
from kb.cli.options import FormatOption, HomeOption
from kb.cli.output import say, show
from kb.errors import InputError
from kb.knowledge_base import KnowledgeBase

_ASSIGNMENT = re.compile(r"\$?(\w+)(:?)=(.*)", re.DOTALL)
# What comes before a parameter that Cypher compares with a name.
_AS_NAME = r"(?i:\b(?:name|folded)\s*(?::|=|<>)|\b(?:STARTS|ENDS)\s+WITH|\bCONTAINS)\s*"
_NAME_PARAMETERS = ("name", "term", "other", "hypernym", "hyponym", "text")


def query(
    statement: Annotated[
        str | None,
        typer.Argument(
            metavar="[NAME-OR-CYPHER]",
            help="A saved query's name, Cypher, or - to read Cypher from standard input.",
        ),
    ] = None,
    param: Annotated[
        list[str] | None,
        typer.Option(
            "--param",
            "-p",
            metavar="K=V",
            help="A parameter; may repeat. Names stay text (007, NULL). K:=JSON sets the type.",
        ),
    ] = None,
    write: Annotated[bool, typer.Option("--write", help="Let your Cypher write.")] = False,
    source: Annotated[
        bool, typer.Option("--show", help="Print the saved query and its parameters; run nothing.")
    ] = False,
    form: FormatOption = None,
    home: HomeOption = None,
) -> None:
    """Run a saved query or your own Cypher. With no argument, list the saved ones."""
    with KnowledgeBase(home) as base:
        if statement is None:
            show(base.saved_queries(), form)
            say("Run one: kb query ancestors --param term=柴犬. Read one: kb query score --show.")
            return
        if statement == "-":
            statement = sys.stdin.read()
        if source:
            saved = as_saved(statement)
            print(saved.text if saved else statement, end="")
        else:
            show(base.query(statement, parse_parameters(statement, param or ()), write=write), form)


def check(
    sample: Annotated[
        int,
        typer.Option(min=1, max=10**9, metavar="N", help="How many terms to score anew."),
    ] = 50,
    examples: Annotated[
        int, typer.Option(min=0, max=10**9, metavar="N", help="How many of each finding to list.")
    ] = 5,
    form: FormatOption = None,
    home: HomeOption = None,
) -> None:
    """Check the graph's rules, and its scores against networkx. Exits with 1 on a fault."""
    with KnowledgeBase(home) as base:
        table = base.check(sample=sample, examples=examples)
    show(table, form)
    if failed := [row["check"] for row in table if row["status"] == "failed"]:
        say(f"Failed: {', '.join(failed)}.")
        raise typer.Exit(1)
    say("All checks passed.")


def parse_parameters(statement: str, assignments: Iterable[str]) -> dict[str, Any]:
    """Values for `k=v` and `k:=json`, typed by the saved query or by their use in the Cypher."""
    saved = as_saved(statement)
    values = {}
    for assignment in assignments:
        parts = _ASSIGNMENT.fullmatch(assignment)
        if not parts:
            raise InputError(f"--param takes NAME=VALUE, such as term=柴犬, not {assignment}.")
        key, is_json, value = parts.groups()
        if is_json:
            values[key] = _from_json(key, value)
        elif saved:
            declared = saved.parameters.get(key)
            values[key] = _from_json(key, value) if declared and declared.kind != "text" else value
        elif key in _NAME_PARAMETERS or re.search(rf"{_AS_NAME}\${key}\b", statement):
            values[key] = value
        else:
            values[key] = _guessed(key, value)
    return values


def _from_json(key: str, value: str) -> Any:
    try:
        return json.loads(value, parse_int=_integer)
    except (ValueError, RecursionError) as error:
        raise InputError(
            f'{key} takes a number, true, false or JSON such as ["犬"], not {value[:80]}.'
        ) from error


def _integer(digits: str) -> int:
    if abs(number := int(digits)) >= 2**63:
        raise ValueError("more than the 64 bits of Neo4j's integers")
    return number


def _guessed(key: str, value: str) -> Any:
    """A list, map, boolean or number, unless reading it so would lose its spelling (1.10)."""
    try:
        parsed = _from_json(key, value)
    except InputError:
        return value
    if isinstance(parsed, list | dict):
        return parsed
    lossless = isinstance(parsed, int | float) and json.dumps(parsed) == value
    return parsed if lossless and value not in ("NaN", "Infinity", "-Infinity") else value
