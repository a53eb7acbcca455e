"""The options that several commands share, and what they mean together."""

import math
import os
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from algorithms.api import InputError
from app.catalog import labs
from app.catalog.setting_files import parse_assignments
from app.lessons.scenes import Lesson, read_lesson, tour
from app.opening import Opening, fresh, from_file, from_preset
from app.plugins.loading import load_plugin
from app.run import Budget
from app.spec import make_spec
from app.student_code import Plugin

File = Annotated[Path | None, Argument(help="A saved run to continue.", metavar="[FILE.twoclocks]")]
World = Annotated[str | None, Option("--world", help="A world: see `twoclocks list`.")]
Algorithm = Annotated[str | None, Option("--algorithm", help="An algorithm of that world.")]
Preset = Annotated[str | None, Option("--preset", help="A preset, in place of both.")]
SceneName = Annotated[str | None, Option("--scene", help="A scene of the tour, or of --lesson.")]
LessonFile = Annotated[
    Path | None, Option("--lesson", help="A lesson file to take the scene from.")
]
Seed = Annotated[int | None, Option("--seed", help="The seed of the search; 0 if not given.")]
Assignments = Annotated[
    list[str] | None,
    Option("--set", help="world.KEY=VALUE or algorithm.KEY=VALUE; may be repeated."),
]
Evaluations = Annotated[
    int | None, Option("--evaluations", "--episodes", help="Run to this total of episodes.")
]
Steps = Annotated[int | None, Option("--steps", help="Run to this total of simulator steps.")]
Workers = Annotated[int | None, Option("--workers", help="Processes that share the work.")]
Cluster = Annotated[
    str | None, Option("--cluster", help="Send the work to this Dask scheduler.", metavar="ADDRESS")
]
PluginFiles = Annotated[
    list[Path] | None,
    Option("--plugin", help="Run your own Python file, which is then known by its name less .py."),
]
Json = Annotated[bool, Option("--json", help="Print one JSON object.")]


def load_plugins(paths: list[Path] | None) -> list[Plugin]:
    return [load_plugin(path) for path in paths or []]


def choose_run(
    file: Path | None,
    world: str | None,
    algorithm: str | None,
    preset: str | None,
    seed: int | None,
    assignments: list[str] | None,
    scene: str | None = None,
    lesson: Lesson | None = None,
) -> Opening:
    """The run that the options name."""
    if sum(map(bool, (file, world or algorithm, preset, scene or lesson))) != 1:
        raise InputError(
            "Give one of: --world with --algorithm, --preset, --scene, or a saved file."
        )
    if scene or lesson:
        lesson = lesson or tour()
        found = lesson.scenes[lesson.place(scene) if scene else 0]
        return found.opening(seed, parse_assignments(found.world, assignments or []))
    if file:
        if seed is not None or assignments:
            raise InputError("A saved run keeps its seed and settings: leave out --seed and --set.")
        return from_file(file)
    if preset:
        settings = parse_assignments(labs.preset(preset).world, assignments or [])
        return from_preset(preset, seed or 0, settings)
    if not world:
        raise InputError(f"--algorithm needs --world. Valid: {', '.join(labs.labs())}.")
    if not algorithm:
        raise InputError(
            f"--world needs --algorithm. Valid: {', '.join(labs.lab(world).offered())}."
        )
    settings = parse_assignments(world, assignments or [])
    return fresh([make_spec(world, algorithm, seed or 0, settings)])


def files_read(assignments: list[str] | None, *paths: Path | None) -> list[Path]:
    """The files that a command reads: these, and any that `--set` names.

    A value may not be a valid path. `os.path` then returns False, where `Path` would raise.
    """
    named = [Path(each.partition("=")[2].strip()) for each in assignments or []]
    found = (Path(os.path.expanduser(path)) for path in [*paths, *named] if path)  # noqa: PTH111
    return [path for path in found if os.path.isfile(path)]  # noqa: PTH113


def choose_budget(evaluations: int | None, steps: int | None) -> Budget | None:
    """The budget that the options name, if any."""
    if evaluations is not None and steps is not None:
        raise InputError("Give --evaluations or --steps, not both.")
    for name, value in (("--evaluations", evaluations), ("--steps", steps)):
        if value is not None and not 1 <= value <= 10**15:
            raise InputError(f"{name} must be a whole number from 1 to 10^15, not {value}.")
    return Budget(evaluations or math.inf, steps or math.inf) if evaluations or steps else None


def choose_lesson(path: Path | None) -> Lesson | None:
    return read_lesson(path) if path else None
