"""twoclocks render"""

import re
from pathlib import Path
from typing import Annotated

import typer

from algorithms.api import InputError
from app.cli import options as o
from app.cli.progress import INTERRUPTED, exit_status, progress_bar, run_with_progress
from app.cli.saving import RunSaver, check_outputs, write_somewhere
from app.run import Budget
from app.text.validation import unknown

PARTS = ("window", "stage", "chart", "insight")


@o.takes_run_choice
def command(
    out: Annotated[Path, typer.Option(help="FILE.png, FILE.svg or FILE.gif.")],
    choice: o.RunChoice,
    evaluations: o.Evaluations = None,
    steps: o.Steps = None,
    workers: o.Workers = None,
    plugin: o.PluginFiles = None,
    present: Annotated[bool, typer.Option("--present", help="As in present mode.")] = False,
    size: Annotated[str, typer.Option(help="The window's WIDTHxHEIGHT.")] = "1920x1080",
    theme: Annotated[str, typer.Option(help="light, dark or projector.")] = "light",
    part: Annotated[
        str | None, typer.Option(help="window, stage, chart or insight. A GIF's is the stage.")
    ] = None,
) -> None:
    """Run, then draw the result to a file. It needs no screen."""
    from ui.kit.theme import THEMES
    from ui.shell.render import render

    if out.suffix.lower() not in (".png", ".svg", ".gif"):
        raise InputError(f"--out must end in .png, .svg or .gif, not {out.name!r}.")
    part = part or ("stage" if out.suffix.lower() == ".gif" else "window")
    if part not in PARTS:
        raise unknown("part", part, PARTS)
    if theme not in THEMES:
        raise unknown("theme", theme, THEMES)
    pixels = _size(size)
    check_outputs(
        o.files_read(choice.assignments, choice.file, choice.lesson, *plugin or []), [out]
    )
    o.load_plugins(plugin)
    opening, scenes = choice.opening(), choice.scenes
    budget = o.choose_budget(evaluations, steps) or (Budget(0) if choice.file else opening.budget())
    if budget.evaluations:
        saver = RunSaver(opening)
        _, interrupted = run_with_progress(saver, budget, workers)
        saver.finish()
        if interrupted:
            raise typer.Exit(INTERRUPTED)

    def draw(path: Path) -> None:
        with progress_bar(path.name) as show:
            render(opening, scenes, path, pixels, theme, present, part, lambda done: show(done, ""))

    raise typer.Exit(exit_status(write_somewhere(out, draw), interrupted=False))


def _size(text: str) -> tuple[int, int]:
    if found := re.fullmatch(r"\s*(\d{1,5})\s*[xX×]\s*(\d{1,5})\s*", text):
        width, height = map(int, found.groups())
        if 640 <= width <= 7680 and 480 <= height <= 4320:
            return width, height
    raise InputError(f"--size must be WIDTHxHEIGHT from 640x480 to 7680x4320, not {text!r}.")
