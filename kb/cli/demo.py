"""A small knowledge base to try things on."""

import shlex
from importlib.resources import as_file, files
from pathlib import Path
from typing import Annotated

import typer

from kb import KnowledgeBase
from kb.cli.building import tell_build
from kb.cli.output import Format, say, show
from kb.errors import InputError
from kb.home import data_folder
from kb.table import Table


def demo(
    home: Annotated[
        Path | None,
        typer.Option("--home", metavar="FOLDER", help="Default: one of its own, never KB_HOME."),
    ] = None,
) -> None:
    """Build a small knowledge base from made-up articles and text, and show what it acquired."""
    with (
        KnowledgeBase(home or data_folder() / "demo") as base,
        as_file(files("kb.api") / "data" / "demo-wiki.xml") as dump,
    ):
        base.own_server = None  # made-up data stays out of a server of the user's own
        pairs, text = dump.with_name("demo-pairs.tsv"), dump.with_name("demo-text.txt")
        batches = base.history() if base.store.has_database else ()
        if any(
            row["action"].startswith(("load", "add pairs"))
            and Path(row["file"]).name not in (dump.name, pairs.name, text.name)
            for row in batches
        ):
            raise InputError(f"{base.home.path} holds your own data. Give the demo a new --home.")
        say("Building from a made-up wiki, pair file and text.")
        tell_build(base.build(wikipedia=[dump], pairs=[pairs], corpus=[text]), base)
        best = base.query("review-queue", limit=20)
        rows = [(row["term"], row["hypernym"], row["score"], row["neighbours"][:3]) for row in best]
        show(Table(("unknown term", "is a", "score", "as it is used like"), rows), Format.table)
        print(
            f"\nTry next:\n  export KB_HOME={shlex.quote(str(base.home.path))}\n"
            "  kb explain 深川めし\n  kb hypernyms 柴犬\n  kb review\n  kb browse\n"
            "  kb stop; unset KB_HOME    # when you are done"
        )
