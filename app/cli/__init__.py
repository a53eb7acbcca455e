"""The command line: each command is a module with a function named `command`."""

import sys
from importlib import import_module

from algorithms.api import InputError
from app import VERSION
from app.cli.terminal import spell_out_odd_characters
from app.cli.window_only import open_window
from app.pool.worker import WorkerDied, WorkerError

COMMANDS = {  # each command and its module here
    "open": "window",
    "list": "listing",
    "run": "running",
    "render": "rendering",
    "compare": "compare",
    "cluster": "cluster",
    "template": "template",
    "repertoire": "repertoire",
    "install-shortcut": "shortcut",
}


def run_command_line(arguments: list[str]) -> int:
    """Carry out a command and return its exit status: 2 for bad input."""
    spell_out_odd_characters()
    if len(arguments) == 1 and arguments[0].lower().endswith((".twoclocks", ".toml")):
        arguments = ["open", *arguments]
    try:
        return _dispatch(arguments) if arguments else open_window(None)
    except (InputError, WorkerDied, WorkerError) as error:
        print(f"twoclocks: {error}", file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1


def _dispatch(arguments: list[str]) -> int:
    import typer

    if arguments == ["--version"]:
        print(f"Two Clocks {VERSION}")
        return 0
    cli = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    about = "Watch evolution and learning happen. With no command: the window."
    cli.callback(help=about)(lambda: None)  # Typer attaches the general help to a callback
    for name, module in COMMANDS.items():
        if arguments[0] == name or arguments[0] not in COMMANDS:  # import only what is needed
            cli.command(name)(import_module(f"{__name__}.{module}").command)
    try:
        cli(arguments, prog_name="twoclocks")
    except SystemExit as ended:
        return int(ended.code or 0)
    return 0
