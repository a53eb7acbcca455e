"""The options that several commands share, and what they mean together."""

import math
import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, wraps
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from algorithms.api import InputError
from app.catalog import labs
from app.catalog.setting_files import parse_assignments
from app.lessons.scenes import Lesson, read_lesson, tour
from app.opening import Opening, fresh, from_file, from_plan
from app.plugins.loading import load_plugin
from app.run import Budget
from app.spec import make_spec
from app.student_code import Plugin

File = Annotated[Path | None, Argument(help="A saved run to continue.", metavar="[FILE.twoclocks]")]
World = Annotated[str | None, Option(help="A world: see `twoclocks list`.")]
Algorithm = Annotated[str | None, Option(help="An algorithm of that world.")]
Seed = Annotated[int | None, Option(help="The seed of the search; 0 if not given.")]
Assignments = Annotated[
    list[str] | None,
    Option("--set", help="world.KEY=VALUE or algorithm.KEY=VALUE; may be repeated."),
]
Evaluations = Annotated[
    int | None, Option("--evaluations", "--episodes", help="Run to this total of episodes.")
]
Steps = Annotated[int | None, Option(help="Run to this total of simulator steps.")]
Workers = Annotated[int | None, Option(help="Processes that share the work.")]
Cluster = Annotated[
    str | None, Option(help="Send the work to this Dask scheduler.", metavar="ADDRESS")
]
PluginFiles = Annotated[
    list[Path] | None,
    Option("--plugin", help="Run your own Python file, which is then known by its name less .py."),
]
Json = Annotated[bool, Option("--json", help="Print one JSON object.")]


def load_plugins(paths: list[Path] | None) -> list[Plugin]:
    return [load_plugin(path) for path in paths or []]


@dataclass
class RunChoice:
    """The options that say what to run."""

    file: File = None
    world: World = None
    algorithm: Algorithm = None
    preset: Annotated[str | None, Option(help="A preset, in place of both.")] = None
    scene: Annotated[str | None, Option(help="A scene of the tour, or of --lesson.")] = None
    lesson: Annotated[Path | None, Option(help="A lesson file to take the scene from.")] = None
    seed: Seed = None
    assignments: Assignments = None

    @cached_property
    def scenes(self) -> Lesson | None:
        """What the lesson file holds, if one is named."""
        return read_lesson(self.lesson) if self.lesson else None

    def opening(self) -> Opening:
        lesson, assignments = self.scenes, self.assignments or []
        ways = self.file, self.world or self.algorithm, self.preset, self.scene or lesson
        if sum(map(bool, ways)) != 1:
            raise InputError(
                "Give one of: --world with --algorithm, --preset, --scene, or a saved file."
            )
        if self.scene or lesson:
            lesson = lesson or tour()
            scene = lesson.scenes[lesson.place(self.scene) if self.scene else 0]
            return scene.opening(self.seed, parse_assignments(scene.world, assignments))
        if self.file:
            if self.seed is not None or assignments:
                raise InputError(
                    "A saved run keeps its seed and settings: leave out --seed and --set."
                )
            return from_file(self.file)
        if self.preset:
            plan = labs.preset(self.preset)
            return from_plan(plan, self.seed or 0, parse_assignments(plan.world, assignments))
        if not self.world:
            raise InputError(f"--algorithm needs --world. Valid: {', '.join(labs.labs())}.")
        if not self.algorithm:
            offered = labs.lab(self.world).offered()
            raise InputError(f"--world needs --algorithm. Valid: {', '.join(offered)}.")
        settings = parse_assignments(self.world, assignments)
        return fresh([make_spec(self.world, self.algorithm, self.seed or 0, settings)])


def takes_run_choice(command: Callable[..., None]) -> Callable[..., None]:
    """Make Typer see the fields of `RunChoice` in place of a command's parameter `choice`."""
    fields = signature(RunChoice).parameters

    @wraps(command)
    def expanded(**given: Any) -> None:
        choice = RunChoice(**{name: given.pop(name) for name in fields})
        command(choice=choice, **given)

    parameters: list[Parameter] = []
    for name, parameter in signature(command).parameters.items():
        parameters += fields.values() if name == "choice" else [parameter]
    vars(expanded)["__signature__"] = Signature(parameters)
    return expanded


def files_read(assignments: list[str] | None, *paths: Path | None) -> list[Path]:
    """The files that a command reads: these, and any that `--set` names.

    A value may not be a valid path. `os.path` then returns False, where `Path` would raise.
    """
    named = [Path(each.partition("=")[2].strip()) for each in assignments or []]
    found = (Path(os.path.expanduser(path)) for path in [*paths, *named] if path)  # noqa: PTH111
    return [path for path in found if os.path.isfile(path)]  # noqa: PTH113


def choose_budget(evaluations: int | None, steps: int | None) -> Budget | None:
    if evaluations is not None and steps is not None:
        raise InputError("Give --evaluations or --steps, not both.")
    for name, value in (("--evaluations", evaluations), ("--steps", steps)):
        if value is not None and not 1 <= value <= 10**15:
            raise InputError(f"{name} must be a whole number from 1 to 10^15, not {value}.")
    return Budget(evaluations or math.inf, steps or math.inf) if evaluations or steps else None
