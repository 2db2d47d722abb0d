"""The entry point. Only the module of the command that runs is imported."""

import errno
import logging
import os
import sys
from collections.abc import Sequence
from importlib import import_module

import typer

from kb import progress
from kb.cli.light import import_driver_alone
from kb.cli.output import say
from kb.errors import InputError, KBError

BUILD, PLACE, LOOK, CURATE, KEEP = "Build", "Place", "Look up", "Curate", "Upkeep"

# command: (module and function, heading in the help)
COMMANDS = {
    "demo": ("demo:demo", BUILD),
    "build": ("building:build", BUILD),
    "load pairs": ("loading:load_pairs", BUILD),
    "load wikipedia": ("loading:load_wikipedia", BUILD),
    "load corpus": ("loading:load_corpus", BUILD),
    "extract pairs": ("wikipedia:extract_pairs", BUILD),
    "extract triples": ("triples:extract_triples", BUILD),
    "download jawiki": ("wikipedia:download_jawiki", BUILD),
    "train pairs": ("wikipedia:train_pairs", BUILD),
    "sources": ("loading:sources", BUILD),
    "unload": ("loading:unload", BUILD),
    "tune": ("building:tune", BUILD),
    "similarity": ("building:similarity", BUILD),
    "suggest": ("placing:suggest", PLACE),
    "explain": ("placing:explain", PLACE),
    "acquire": ("building:acquire", PLACE),
    "hypernyms": ("lookups:hypernyms", LOOK),
    "hyponyms": ("lookups:hyponyms", LOOK),
    "siblings": ("lookups:siblings", LOOK),
    "similar": ("lookups:similar", LOOK),
    "path": ("lookups:path", LOOK),
    "search": ("lookups:search", LOOK),
    "query": ("querying:query", LOOK),
    "review": ("reviewing:review", CURATE),
    "accept": ("curation:accept", CURATE),
    "reject": ("curation:reject", CURATE),
    "not-a-term": ("curation:not_a_term", CURATE),
    "add": ("curation:add", CURATE),
    "move": ("curation:move", CURATE),
    "remove": ("curation:remove", CURATE),
    "alias": ("curation:alias", CURATE),
    "history": ("curation:history", CURATE),
    "undo": ("curation:undo", CURATE),
    "check": ("querying:check", KEEP),
    "export": ("exporting:export", KEEP),
    "eval similarity": ("similarity_evaluation:evaluate_similarity", KEEP),
    "eval phrases": ("similarity_evaluation:evaluate_phrases", KEEP),
    "eval draw-phrases": ("similarity_evaluation:draw_phrases", KEEP),
    "status": ("building:status", KEEP),
    "eval attach": ("attach_evaluation:evaluate_attachment", KEEP),
    "eval sample": ("attach_evaluation:draw_sample", KEEP),
    "eval judged": ("attach_evaluation:evaluate_judged", KEEP),
    "start": ("serving:start", KEEP),
    "stop": ("serving:stop", KEEP),
    "backup": ("serving:backup", KEEP),
    "restore": ("serving:restore", KEEP),
    "browse": ("serving:browse", LOOK),
}
GROUPS = {
    "load": "Add one source: pair files, a Wikipedia dump or text.",
    "extract": "Print pairs or triples, without a database.",
    "download": "Fetch public data.",
    "eval": "Measure the methods.",
    "train": "Retrain the models that ship with kb.",
}


def make_app(words: Sequence[str] = ()) -> typer.Typer:
    """The program, with only the command that these words name if they name one."""
    app = typer.Typer(
        name="kb",
        help="A Japanese is-a knowledge base on Neo4j. Start with `kb demo`.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode="markdown",
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_root)
    named = [name for name in COMMANDS if name.split() == list(words[: name.count(" ") + 1])]
    groups: dict[str, typer.Typer] = {"": app}
    for name in named or COMMANDS:
        target, heading = COMMANDS[name]
        module, function = target.split(":")
        group, _, last = name.rpartition(" ")
        if group not in groups:
            groups[group] = typer.Typer(help=GROUPS[group], no_args_is_help=True)
            app.add_typer(groups[group], name=group, rich_help_panel=heading)
        command = getattr(import_module(f"kb.cli.{module}"), function)
        groups[group].command(last, rich_help_panel=None if group else heading)(command)
    return app


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(version("japanese-isa-kb"))
        raise typer.Exit


def _root(
    _: bool = typer.Option(
        False, "--version", help="Print the version.", callback=_print_version, is_eager=True
    ),
) -> None:
    pass


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


def run(words: Sequence[str]) -> int:
    """Run one command line and return its exit code."""
    from kb.cli.bars import show_task

    words = list(words)
    # `kb --home X status` means `kb status --home X`.
    if words and words[0].partition("=")[0] == "--home":
        length = 1 if "=" in words[0] else 2
        home, rest = words[:length], words[length:]
        depth = 2 if rest and rest[0] in GROUPS else 1
        words = rest[:depth] + home + rest[depth:]
    messages = _Messages()
    progress.log.addHandler(messages)
    progress.log.setLevel(logging.INFO)
    shown = progress.display.set(show_task)
    try:
        make_app(words)(words, prog_name="kb")
    except SystemExit as ending:
        return int(ending.code or 0)
    except KBError as error:
        say(f"Error: {error}")
        return 2 if isinstance(error, InputError) else 1
    except OSError as error:
        fix = " Free some space and run the command again." * (error.errno == errno.ENOSPC)
        say(f"Error: {error.filename or 'a file'}: {error.strerror or error}.{fix}")
        return 2 if isinstance(error, FileNotFoundError | IsADirectoryError) else 1
    finally:
        progress.display.reset(shown)
        progress.log.removeHandler(messages)
    return 0


def main() -> None:
    # Results are UTF-8 whatever the locale, so that a pipe never loses a character.
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    # Spinning OpenMP threads would starve Neo4j, which shares the cores.
    os.environ.setdefault("OMP_WAIT_POLICY", "passive")
    if any(COMMANDS[word][1] == LOOK for word in sys.argv[1:2] if word in COMMANDS):
        import_driver_alone()
    sys.exit(run(sys.argv[1:]))
