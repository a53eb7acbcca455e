"""twoclocks open"""

import typer

from app.cli import options as o
from app.cli.window_only import open_window
from app.opening import fresh
from app.plugins.loading import first_spec


@o.takes_run_choice
def command(choice: o.RunChoice, plugin: o.PluginFiles = None) -> None:
    """Open the window, on a run if one is named."""
    loaded = o.load_plugins(plugin)
    if choice.file and choice.file.suffix.lower() == ".toml":
        choice.file, choice.lesson = None, choice.file
    opening = None
    if choice != o.RunChoice():
        opening = choice.opening()
    elif loaded:
        opening = fresh([first_spec(loaded[-1])])
    raise typer.Exit(open_window(opening, choice.scenes))
