"""twoclocks render"""

import re
from pathlib import Path
from typing import Annotated

import typer

from algorithms.api import InputError
from app.cli import options as o
from app.cli.outputs import check_outputs, write_somewhere
from app.cli.progress import INTERRUPTED, exit_status, pool_for_run, progress_bar, run_with_progress
from app.cli.saving import RunSaver
from app.run import Budget
from app.text.validation import unknown

PARTS = ("window", "stage", "chart", "insight")
SMALLEST, LARGEST = (640, 480), (7680, 4320)


def command(
    out: Annotated[Path, typer.Option(help="FILE.png, FILE.svg or FILE.gif.")],
    file: o.File = None,
    world: o.World = None,
    algorithm: o.Algorithm = None,
    preset: o.Preset = None,
    scene: o.SceneName = None,
    lesson: o.LessonFile = None,
    seed: o.Seed = None,
    assignments: o.Assignments = None,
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
    for kind, name, valid in (("part", part, PARTS), ("theme", theme, tuple(THEMES))):
        if name not in valid:
            raise unknown(kind, name, valid)
    pixels = _size(size)
    check_outputs(o.files_read(assignments, file, lesson, *plugin or []), [out])
    o.load_plugins(plugin)
    scenes = o.choose_lesson(lesson)
    opening = o.choose_run(file, world, algorithm, preset, seed, assignments, scene, scenes)
    budget = o.choose_budget(evaluations, steps) or (Budget(0) if file else opening.budget())
    if budget.evaluations:
        saver = RunSaver(opening)
        with pool_for_run(workers) as pool:
            _, interrupted = run_with_progress(opening, budget, pool, saver)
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
        if SMALLEST[0] <= width <= LARGEST[0] and SMALLEST[1] <= height <= LARGEST[1]:
            return width, height
    ends = ("x".join(map(str, end)) for end in (SMALLEST, LARGEST))
    raise InputError(f"--size must be WIDTHxHEIGHT from {' to '.join(ends)}, not {text!r}.")
