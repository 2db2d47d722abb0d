"""Write commands.md from the program's own help: `make docs`."""

import inspect
from pathlib import Path

import typer

from kb.cli.main import COMMANDS, make_app

PAGE = Path(__file__).with_name("commands.md")
INTRODUCTION = """# Commands

Generated from the program by `make docs`. Every command that works on a knowledge base takes
`--home FOLDER` (default: `KB_HOME`), which is left out below.
"""


def describe(parameter):
    name = ", ".join(f"`{flag}`" for flag in (*parameter.opts, *parameter.secondary_opts))
    if parameter.param_type_name == "argument":
        name = f"`{parameter.name.upper()}{'…' * (parameter.nargs == -1)}`"
    parts = [parameter.help or ""]
    if choices := parameter.type_descriptor.choices:
        parts.append("One of " + ", ".join(map(str, choices)) + ".")
    if parameter.default not in (None, False, (), ""):
        parts.append(f"Default: `{parameter.default}`.")
    return f"| {name} | {' '.join(parts).strip()} |"


def page():
    program = typer.main.get_command(make_app())
    lines = [INTRODUCTION]
    for heading in dict.fromkeys(heading for _, heading in COMMANDS.values()):
        lines.append(f"## {heading}\n")
        for name in (name for name, (_, under) in COMMANDS.items() if under == heading):
            command = program
            for word in name.split():
                command = command.commands[word]
            lines += [f"### kb {name}\n", inspect.cleandoc(command.help) + "\n"]
            if rows := [describe(one) for one in command.params if one.name != "home"]:
                lines.append("\n".join(["| Takes | Meaning |", "|---|---|", *rows, ""]))
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
