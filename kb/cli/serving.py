"""Commands for the server, its console and backups."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from kb.cli.options import HomeOption
from kb.cli.output import say
from kb.knowledge_base import KnowledgeBase

File = Annotated[Path, typer.Argument(metavar="FILE", help="The backup, a zip file.")]


def start(home: HomeOption = None) -> None:
    """Start the local Neo4j and print its address. Other commands start it when they need it."""
    with KnowledgeBase(home) as base:
        address = base.start()
        if base.own_server:
            say("KB_NEO4J_URI names a server of your own. It answers, so nothing was started.")
    print(address.bolt)


def stop(home: HomeOption = None) -> None:
    """Stop the local Neo4j, once any change under way has finished."""
    with KnowledgeBase(home) as base:
        say("Neo4j has stopped." if base.stop() else f"Neo4j was not running for {base.home.path}.")


def browse(
    open_browser: Annotated[
        bool, typer.Option("--open/--no-open", help="Open a web browser, or only print the URL.")
    ] = True,
    home: HomeOption = None,
) -> None:
    """Open the Neo4j Browser, with our style, a guide and the saved queries."""
    with KnowledgeBase(home) as base:
        console = base.browse()
    print(console.url, flush=True)
    sign_in = f"Sign in as {console.address.user} with the password"
    if console.files:
        say(f"{sign_in} in KB_NEO4J_PASSWORD. If the Browser is elsewhere, set KB_NEO4J_CONSOLE.")
        say(f"For our style and saved queries, drop the files in {console.files} on its window.")
    elif sys.stderr.isatty():
        say(f"{sign_in} {console.address.password}")
    else:  # a log is no place for a password
        say(f"{sign_in} in {console.password_file}")
    if open_browser:
        import webbrowser

        webbrowser.open(console.url)


def backup(
    file: File,
    force: Annotated[bool, typer.Option("--force", help="Replace FILE if it exists.")] = False,
    home: HomeOption = None,
) -> None:
    """Write the whole knowledge base, decisions included, to one file."""
    with KnowledgeBase(home) as base:
        base.backup(file, overwrite=force)
    say(f"Wrote {file} ({file.stat().st_size / 1e6:,.1f} MB).")


def restore(
    file: File,
    force: Annotated[
        bool, typer.Option("--force", help="Replace the knowledge base in the home.")
    ] = False,
    home: HomeOption = None,
) -> None:
    """Fill the home from a backup, all or nothing."""
    with KnowledgeBase(home) as base:
        base.restore(file, overwrite=force)
        say(f"Restored {file} into {base.home.path}.")
