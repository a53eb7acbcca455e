"""A challenge is a scene with a task for the student. It is marked by running it afresh."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, Literal, NamedTuple

import numpy as np
from pydantic import Field, PositiveInt

from algorithms.api import InputError
from app.catalog.labs import Data
from app.lessons import conditions
from app.lessons.scenes import Scene, Sentences, locate
from app.opening import Opening, run_to_budget
from app.run import Run
from app.run.loops.evolution import EvolutionLoop
from app.run.record import Record
from app.spec import SECTIONS, Spec
from app.text.validation import parse
from resources import FOLDER

MAX_SEARCH = 5000  # the most steps to search for one that suits a `sum` challenge


class Requirement(Data):
    """One thing that must be true of the result."""

    holds: str
    otherwise: str  # the message on failure, filled in from the first failed run
    on: PositiveInt | None = None  # on how many of the seeds it must hold; None means all


class Challenge(Scene):
    """`question` sets the task, `takeaway` is shown on passing, and only `controls` may change."""

    kind: Literal["settings", "sum", "design"] = "settings"  # what the student hands in
    hint: Sentences
    seeds: PositiveInt = 1  # how many runs it is marked on; their seeds count up from `seed`
    when: str = ""  # a `sum` asks about the first step after `evaluations` that meets this
    tests: tuple[Requirement, ...] = Field(min_length=1)


class _File(Data):
    challenges: tuple[Challenge, ...]


class Submission(NamedTuple):
    """What a student hands in for marking. Every other setting is the challenge's own."""

    settings: Mapping[str, Any] = {}
    seed: int = 0  # the seed that a `sum` challenge was set with
    answer: float | None = None  # the answer to a `sum` challenge
    genome: tuple[float, ...] = ()  # the genome for a `design` challenge


class Grade(NamedTuple):
    """Whether an attempt passed, and what to tell the student."""

    passed: bool
    words: str


@cache
def challenges() -> dict[str, Challenge]:
    """Every challenge by name, in the course's order."""
    path = FOLDER / "challenges.toml"
    listed = parse(_File, tomllib.loads(path.read_text(encoding="utf-8")), path.name)
    return {challenge.name: challenge for challenge in listed.challenges}


def titles(challenge: Challenge) -> list[str]:
    """The titles of the settings that the student may change."""
    specs = challenge.specs()
    places = (locate(name, specs) for name in challenge.controls)
    return [specs[lane].declared(part)[key].title for lane, part, key in places]


def own_settings(challenge: Challenge, spec: Spec) -> dict[str, Any]:
    """The values, in this spec, of the settings that the student may change."""
    places = {name: locate(name, [spec]) for name in challenge.controls}
    return {name: spec.settings[part][key] for name, (_, part, key) in places.items()}


def handed_in(challenge: Challenge, specs: Sequence[Spec]) -> dict[str, Any]:
    """The student's settings from the open runs. Raise `InputError` if any others were changed."""
    settings = own_settings(challenge, specs[0])
    changed = [
        declared.title
        for spec, wanted in zip(specs, challenge.specs(settings), strict=True)
        for part in SECTIONS
        for key, declared in spec.declared(part).items()
        if spec.settings[part][key] != wanted.settings[part][key]
    ]
    if challenge.kind == "design" and specs[0].seed != challenge.seed:
        changed.append("Seed")
    if changed:
        raise InputError(f"“{changed[0]}” is not yours to change here. Press Start again.")
    return settings


def pose(challenge: Challenge, seed: int) -> tuple[Record, str]:
    """Set a `sum` challenge. Return its run, stopped before the step asked about, and the text."""
    run, known = _step_to_ask(challenge, seed)
    question = fill_in(challenge.question, known)
    run.step_back()
    run.record.fork([])  # forget the step, which would give the answer away
    return run.record, question


def mark(challenge: Challenge, attempt: Submission) -> Grade:
    """Run an attempt from the start, and check the challenge's tests in order."""
    if foreign := attempt.settings.keys() - set(challenge.controls):
        raise InputError(f"{min(foreign)} is not yours to change here.")
    if challenge.kind == "sum":
        results = [_step_to_ask(challenge, attempt.seed)[1] | {"answer": attempt.answer}]
    else:
        seeds = range(challenge.seed, challenge.seed + challenge.seeds)
        openings = [challenge.opening(seed, attempt.settings) for seed in seeds]
        if built_in := _built_in_map(challenge, openings[0]):
            return Grade(False, f"“{built_in}” comes with the lab. Change it into one of your own.")
        results = [_result(opening, attempt.genome) for opening in openings]
    for test in challenge.tests:
        failed = [known for known in results if not conditions.holds(test.holds, known)]
        if len(results) - len(failed) < (test.on or len(results)):
            words = fill_in(test.otherwise, failed[0])
            if len(results) > 1:
                words += f" That is so in {len(failed)} of {len(results)} runs."
            return Grade(False, words)
    return Grade(True, fill_in(challenge.takeaway, results[0]))


def fill_in(words: str, known: Mapping[str, Any]) -> str:
    """Words with each `{expression}` replaced by its value, to two decimal places.

    Thousands have no comma, which half the world would read as a decimal mark.
    """

    def spelled(match: re.Match[str]) -> str:
        value = conditions.evaluate(match[1], known)
        if isinstance(value, str):
            return value
        return f"{round(float(value), 2) + 0.0:.10g}".replace("-", "−")

    return re.sub(r"\{(.+?)\}", spelled, words)


def _built_in_map(challenge: Challenge, opening: Opening) -> str:
    """The map's name, if the student has handed in a built-in map instead of their own."""
    spec = opening.records[0].spec
    for key, declared in spec.declared("world").items():
        if declared.from_file and f"world.{key}" in challenge.controls:
            return declared.choices.get(spec.settings["world"][key], "")
    return ""


def _result(opening: Opening, genome: Sequence[float]) -> dict[str, Any]:
    runs = run_to_budget(opening)
    known = conditions.facts(runs)
    if len(genome) and isinstance(loop := runs[0].loop, EvolutionLoop):
        scores = loop.problem.evaluate(np.array([genome]))
        details = {name: column[0] for name, column in scores.details.items()}
        known["design"] = details | {"fitness": scores.fitness[0]}
    return known


def _step_to_ask(challenge: Challenge, seed: int) -> tuple[Run, dict[str, Any]]:
    """Run up to and including the step that a `sum` asks about. Return the run and its facts."""
    (run,) = run_to_budget(challenge.opening(seed))
    for _ in range(MAX_SEARCH):
        before = run.loop.algorithm.insight()
        run.step()
        known = {"before": before, "step": run.loop.last_step, "settings": run.loop.spec.settings}
        if conditions.holds(challenge.when, known):
            return run, known
    raise InputError("These numbers give nothing to work out. Press Start again.")
