"""Scenes and lessons: TOML with Markdown text. `docs/lessons.md` describes the format."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, NonNegativeInt, PositiveInt, StringConstraints, field_validator

from algorithms.api import InputError
from app.catalog.labs import Data, PlannedChange, Preset, preset
from app.catalog.setting_files import read_text
from app.lessons import conditions
from app.opening import Opening, from_plan
from app.run import change_log
from app.spec import MAX_SEED, SECTIONS, Section, Spec, preset_specs
from app.text.validation import parse, unknown
from resources import FOLDER

MAX_SCENES = 200
MAX_CONTROLS = 3
MAX_CHANGES = 5000
MAX_DEPTH = 12  # of tables and lists inside each other
NOTES = {"plain": bool, "numbers": bool, "layer": str, "cell": int, "action": int}
"""The options of the stage that a scene's `notes` may set, with their types."""
CHAPTERS = ("learning", "evolution")  # the files of the built-in tour, in its order
_LONG_NAME = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){101}""")
"""Finds a dotted key of over 100 parts, which tomllib reads in quadratic time. No map matches."""
_LONG_NUMBER = re.compile(r"(?<![0-9A-Fa-f_])[0-9A-Fa-f_]{1000}")
"""Finds a number of 1,000 digits or more. tomllib needs over 100 bytes for each digit."""

Overrides = Mapping[str, Any] | None  # settings by name, such as {"world.legs": 6}
Line = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]
Sentences = Annotated[str, StringConstraints(strip_whitespace=True, max_length=400)]


class Odds(Data):
    """In how many runs out of how many a claim held, if it depends on chance."""

    held: NonNegativeInt
    of: PositiveInt


class Scene(Preset):
    """A live lab with a question for the class, and a takeaway to show afterwards."""

    name: Line
    title: Line
    about: str = ""
    chapter: str = Field("", max_length=100)
    question: Sentences = ""
    takeaway: Sentences = ""
    explain: str = Field("", max_length=10_000)  # Markdown for the top of the Explain tab
    seed: int = Field(0, ge=0, le=MAX_SEED)
    controls: tuple[str, ...] = Field((), max_length=MAX_CONTROLS)
    """Settings to show: `world.KEY`, `algorithm.KEY`, or `rival.KEY` of the rival's algorithm."""
    cards: bool = True  # False hides the chart and the view, so that the stage is larger
    reveal: dict[str, Any] = Field({})  # live settings to change when the takeaway is shown
    check: str = ""  # the takeaway as a condition on the result
    odds: Odds | None = None
    changes: tuple[PlannedChange, ...] = Field((), max_length=MAX_CHANGES)
    rate: float | None = Field(None, gt=0, le=1_000_000)
    names: tuple[Line, Line] | None = None

    @field_validator("notes")
    @classmethod
    def _are_notes(cls, notes: dict[str, Any]) -> dict[str, Any]:
        kinds = {bool: "true or false", str: "text", int: "a whole number"}
        for name, note in notes.items():
            if name not in NOTES:
                raise unknown("note", name, NOTES)
            if type(note) is not NOTES[name]:
                raise ValueError(f"{name} must be {kinds[NOTES[name]]}")
        return notes

    @field_validator("check")
    @classmethod
    def _is_a_condition(cls, check: str) -> str:
        if check:
            conditions.parse(check)
        return check

    def specs(self, settings: Overrides = None) -> list[Spec]:
        return preset_specs(self, self.seed, settings)

    def opening(self, seed: int | None = None, settings: Overrides = None) -> Opening:
        """The scene's runs, at their start."""
        return from_plan(self, self.seed if seed is None else seed, settings)


class _Titled(Data):
    title: Line


class Lesson(Data):
    title: Line
    scenes: tuple[Scene, ...] = Field(min_length=1, max_length=MAX_SCENES)

    def place(self, name: str) -> int:
        """A scene's index."""
        names = [scene.name for scene in self.scenes]
        if name not in names:
            raise unknown("scene", name, names)
        return names.index(name)


def locate(name: str, specs: list[Spec]) -> tuple[int, Section, str]:
    """The lane, section and key of a setting that a scene names."""
    valid: dict[str, tuple[int, Section, str]] = {}
    for section in SECTIONS:
        valid |= {f"{section}.{key}": (0, section, key) for key in specs[0].declared(section)}
    if len(specs) > 1:
        valid |= {f"rival.{key}": (1, "algorithm", key) for key in specs[1].declared("algorithm")}
    if name not in valid:
        raise unknown("setting", name, valid)
    return valid[name]


@cache
def tour() -> Lesson:
    """The lecture tour. Its scenes are checked by the tests, not at every start."""
    paths = [FOLDER / "lessons" / f"{name}.toml" for name in CHAPTERS]
    parts = [parse_lesson(path.read_text(encoding="utf-8"), path.name) for path in paths]
    scenes = [s.model_copy(update={"chapter": part.title}) for part in parts for s in part.scenes]
    return Lesson(title="Lecture tour", scenes=tuple(scenes))


def read_lesson(path: Path) -> Lesson:
    """A teacher's lesson, with every scene checked. It loads and runs nothing else."""
    try:
        lesson = parse_lesson(read_text(path), str(path))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    for number, scene in enumerate(lesson.scenes, 1):
        check_scene(scene, f"{path}: scene {number}")
    return lesson


def check_scene(scene: Scene, origin: str) -> None:
    """Raise `InputError`, naming the field, if a scene has a wrong name or value."""
    field = "world, algorithm or set"
    try:
        specs = scene.specs()
        field = "changes"
        for record in scene.opening().records if scene.changes else ():
            change_log.check_commands(record.spec, record.changes)
        field = "controls"
        for name in scene.controls:
            locate(name, specs)
        field = "reveal"
        for name, value in scene.reveal.items():
            lane, section, key = locate(name, specs)
            specs[lane].live_changed(section, {key: value})
    except InputError as error:
        raise InputError(f"{origin}: {field}: {error}") from None


def parse_lesson(text: str, origin: str) -> Lesson:
    """A lesson from its text. `origin` names the text in error messages."""
    data = _read_toml(text, origin)
    listed = data.get("scenes")
    if not isinstance(listed, list) or not 1 <= len(listed) <= MAX_SCENES:
        raise InputError(f"{origin} must have 1 to {MAX_SCENES} scenes, each under [[scenes]].")
    scenes = [parse_scene(given, f"{origin}: scene {n}") for n, given in enumerate(listed, 1)]
    names = [scene.name for scene in scenes]
    for index, name in enumerate(names):
        if name in names[:index]:
            taken = f"{name!r} is taken by an earlier scene"
            raise InputError(f"{origin}: scene {index + 1}: name: {taken}.")
    return parse(Lesson, data | {"scenes": scenes}, origin)


def parse_scene(given: Any, origin: str) -> Scene:
    """A scene from its table in a file, which may start from a preset."""
    if not isinstance(given, dict):
        raise InputError(f"{origin} must be a table: begin it with [[scenes]].")
    fields = dict(given)
    for key in ("set", "rival_set", "reveal"):
        if isinstance(fields.get(key), dict):
            fields[key] = _dotted(fields[key])
    if "preset" in fields:
        try:
            base = preset(str(fields.pop("preset"))).model_dump(exclude_unset=True)
        except InputError as error:
            raise InputError(f"{origin}: preset: {error}") from None
        for key in ("set", "rival_set"):
            if key in base and isinstance(fields.get(key), dict):
                fields[key] = base[key] | fields[key]
        fields = base | fields
    if "name" not in fields:  # any mistake in the title is then reported as the title's
        fields["name"] = parse(_Titled, {"title": fields.get("title", "")}, origin).title
    return parse(Scene, fields, origin)


def _dotted(table: dict[str, Any]) -> dict[str, Any]:
    """Flatten nested tables, so that `world.legs = 6` means the same as `"world.legs" = 6`."""
    flat: dict[str, Any] = {}
    for key, value in table.items():
        if isinstance(value, dict):
            flat |= {f"{key}.{name}": setting for name, setting in value.items()}
        else:
            flat[key] = value
    return flat


def _read_toml(text: str, origin: str) -> dict[str, Any]:
    """Parse a user's TOML, and refuse any value that a saved run could not hold."""
    for pattern, kind in ((_LONG_NAME, "name"), (_LONG_NUMBER, "number")):
        if found := pattern.search(text):
            line = text.count("\n", 0, found.start()) + 1
            raise InputError(f"{origin}: line {line} has a {kind} that is too long.")
    try:
        data = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{origin} is not valid TOML: {error!s:.300}.") from None
    _check_value(data, origin, ())
    return data


def _check_value(value: Any, origin: str, place: tuple[str | int, ...]) -> None:
    if len(place) > MAX_DEPTH:
        fault = "is nested too deeply"
    elif isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value, 1):
            _check_value(item, origin, (*place, key))
        return
    elif not isinstance(value, int | float | str):
        fault = "is a date or a time. Put it in quotes"
    elif isinstance(value, str) or -(2**63) <= value < 2**63:
        return
    else:
        fault = "is not a number that a lesson can hold"
    raise InputError(f"{origin}: {'.'.join(map(str, place)):.200} {fault}.")
