"""Damaged maps, mazes, lessons, saved runs and journals: each is refused, or else it works.

A case is made from the seed and its number alone. The file of one that fails is kept.
"""

import gc
import json
import random
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from functools import cache
from pathlib import Path

from PySide6.QtWidgets import QApplication

from algorithms.api import InputError
from app import storage
from app.catalog import labs
from app.catalog.setting_files import parse_assignments
from app.experiments.design import Question
from app.experiments.findings import analyse
from app.experiments.report import write_report
from app.experiments.running import JOURNAL, Experiment
from app.folders import home
from app.lessons import conditions
from app.lessons.capture import table_of
from app.lessons.scenes import read_lesson, tour
from app.opening import fresh, from_file
from app.pool import Pool
from app.run import Budget, Run, frames
from app.run.record import Moment
from app.spec import make_spec
from benchmarks.claims import Verdict
from benchmarks.endurance import _mutations as mutate
from benchmarks.endurance._capped import capped, describe
from benchmarks.windows import real_window, until
from sim.grid.maps import BUILT_IN, map_of
from sim.records.maze_file import write_maze
from sim.records.maze_maps import MAPS
from ui.shell.render import freeze_stages

SECONDS, MEGABYTES = 10, 500
"""The most time and memory that one case may take."""
REFUSAL_SECONDS, REFUSAL_LENGTH = 2, 2500
ROOT = Path(__file__).parents[2]
FIXTURES = ROOT / "tests" / "app" / "fixtures"
QUESTION = Question(world="landscape", algorithms=("ga", "random"), seeds=3, budget=60)


def small(world, algorithm):
    """Settings that make a round cheap."""
    spec = make_spec(world, algorithm)
    wanted = {"algorithm.population": 4, "world.runs": 4, "world.max_steps": 200}
    known = {f"{s}.{k}": d for s in spec.settings for k, d in spec.declared(s).items()}
    return {name: max(size, known[name].low) for name, size in wanted.items() if name in known}


def exercise(opening):
    """Do all that the window asks of its workers, then save the runs and open them again."""
    runs = [Run(record) for record in opening.records]
    for run in runs:
        start = run.round
        run.loop.reproduces()
        look(run)
        run.advance(Budget(rounds=start + 2))
        run.step()
        look(run)
        run.summary()
        for earlier in range(max(1, start - 1), start + 1):
            run.seek(Moment(earlier))
            look(run)
    storage.save(path := home(f"again{storage.SUFFIX}"), opening.records)
    storage.load(path)
    if check := getattr(opening.plan, "check", ""):
        with suppress(InputError):  # its names are known only once there are results
            conditions.holds(check, conditions.facts(runs))


def look(run):
    if request := frames.frame_of(run).request:
        frames.replay(run.record.spec.world, request)


class Maps:
    suffix, count, world, key = ".txt", 600, "grid", "map"
    algorithms = ("q-learning", "dyna-q", "value-iteration", "policy-iteration")
    use = staticmethod(exercise)

    def sample(self, rng):
        rows = map_of(rng.choice([name for name in BUILT_IN if name != "rooms"])).rows
        forms = "\n".join(rows), "\r\n".join(map(",".join, rows)), json.dumps(rows)
        return rng.choice(forms) + "\n"

    def make(self, rng):
        text = self.sample(rng)
        if rng.random() < 0.1:
            return mutate.of_bytes(rng, text.encode())
        return mutate.of_text(rng, text).encode()

    def read(self, path):
        algorithm = self.algorithms[path.stat().st_size % len(self.algorithms)]
        settings = parse_assignments(self.world, [f"world.{self.key}={path}"])
        return fresh([make_spec(self.world, algorithm, 0, small(self.world, algorithm) | settings)])


class Mazes(Maps):
    count, world = 400, "maze"
    algorithms = ("novelty", "map-elites", "neat", "q-learning")

    def sample(self, rng):
        return write_maze(rng.choice(list(MAPS.values())))


class Repertoires(Maps):
    count, world, key = 60, "broken-leg", "repertoire"
    algorithms = ("trial-and-error",)

    def sample(self, rng):
        lines = (ROOT / "sim" / "broken_leg" / "repertoire.csv").read_text().split()
        return "\n".join([*lines[: rng.choice((2, 4))], ""])


class Lessons:
    suffix, count = ".toml", 1000
    use = staticmethod(exercise)

    @staticmethod
    @cache
    def sample(place):
        """A scene of the tour, made cheap, with its changes brought forward and its map as text."""
        scene = tour().scenes[place]
        table, spec = table_of(scene), scene.opening().records[0].spec
        table["set"] = table.get("set", {}) | small(scene.world, scene.algorithm)
        if scene.world == "grid":
            table["set"]["world.map"] = map_of(spec.settings["world"]["map"]).text
        if scene.rival:
            table["rival_set"] = table.get("rival_set", {}) | small(scene.world, scene.rival)
        for cue in table.get("changes", ()):
            cue["round"] = min(1, cue.get("round", 0))
        return table, spec

    def make(self, rng):
        return mutate.of_lesson(rng, *self.sample(rng.randrange(len(tour().scenes))))

    def read(self, path):
        return read_lesson(path).scenes[0].opening()


class SavedRuns:
    suffix, count = storage.SUFFIX, 1200
    read, use = staticmethod(from_file), staticmethod(exercise)

    @staticmethod
    @cache
    def sample(source):
        """One of the tests' files, or two rounds of a pairing."""
        if not isinstance(source, Path):
            run = Run(make_spec(*source, 0, small(*source)))
            run.advance(Budget(rounds=2))
            storage.save(source := home(f"sample{storage.SUFFIX}"), [run.record])
        data = source.read_bytes()
        spec = json.loads(mutate.members_of(data)["run.json"])["runs"][0]["spec"]
        return data, make_spec(spec["world"], spec["algorithm"])

    def make(self, rng):
        sources = [*sorted(FIXTURES.glob(f"*{storage.SUFFIX}")), *labs.pairings()]
        return mutate.of_saved_run(rng, *self.sample(rng.choice(sources)))


class Journals:
    suffix, count = ".jsonl", 40

    @staticmethod
    @cache
    def sample():
        experiment = Experiment(QUESTION.design(), home("sample"))
        list(experiment.run(Pool()))
        analyse(experiment.design, experiment.outcomes)
        return experiment.journal.read_text(encoding="utf-8")

    def make(self, rng):
        if rng.random() < 0.2:
            return mutate.of_bytes(rng, self.sample().encode())
        entries = [json.loads(line) for line in self.sample().split("\n") if line]
        outcome = rng.choice(entries)["outcome"]
        curve = outcome.pop("curve")
        mutate.of_tree(rng, rng.choice((outcome, outcome, curve)), (None,))
        outcome["curve"] = curve
        return "\n".join(map(json.dumps, entries)).encode()

    def read(self, path):
        (folder := home("resumed")).mkdir(exist_ok=True)
        (folder / JOURNAL).write_bytes(path.read_bytes())
        return Experiment(QUESTION.design(), folder)

    def use(self, experiment):
        list(experiment.run(Pool()))
        findings = analyse(experiment.design, experiment.outcomes)
        write_report(findings, experiment.outcomes, experiment.journal.parent)


def case(kind, seed, number):
    """Write a case's file."""
    path = home(f"{type(kind).__name__.lower()}-{seed}-{number}{kind.suffix}")
    path.write_bytes(kind.make(random.Random(path.stem)))
    return path


def attempt(kind, path):
    """Try a case. Return "refused" or "worked"; any fault raises an error."""
    started = time.process_time()
    try:
        found = kind.read(path)
    except InputError as error:
        assert time.process_time() - started < REFUSAL_SECONDS, f"a slow refusal: {error}"
        assert path.name in str(error), f"a refusal that does not name the file: {error}"
        assert len(str(error).encode()) < REFUSAL_LENGTH, "a refusal that is too long to read"
        return "refused"
    kind.use(found)
    return "worked"


@cache
def failures_folder():
    return Path(tempfile.mkdtemp(prefix="twoclocks-fuzz-"))


def report(path, fault):
    (failures_folder() / path.name).write_bytes(path.read_bytes())
    print(f"{failures_folder() / path.name}: {fault}", flush=True)


@cache
def warm_up():
    """Import and build here what each child would otherwise have to."""
    for world, lab in labs.labs().items():
        for algorithm in lab.offered():
            make_spec(world, algorithm)
        exercise(fresh([make_spec(world, algorithm, 0, small(world, algorithm))]))
    gc.freeze()


def fuzz(kind, scale, seed):
    warm_up()
    ends, count = Counter(), max(1, round(kind.count * scale))
    for number in range(count):
        path = case(kind, seed, number)
        result = capped(attempt, kind, path, seconds=SECONDS, megabytes=MEGABYTES)
        if result.fault:
            report(path, result.fault)
        ends[result.answer or "faults"] += 1
        path.unlink()
    tally = ", ".join(f"{ends[end]:,} {end}" for end in sorted({*ends, "faults"}))
    yield Verdict("refused or working", f"{count:,} cases: {tally}", not ends["faults"])


def check_maps(scale, seed):
    return fuzz(Maps(), scale, seed)


def check_mazes(scale, seed):
    return fuzz(Mazes(), scale, seed)


def check_repertoires(scale, seed):
    return fuzz(Repertoires(), scale, seed)


def check_lessons(scale, seed):
    return fuzz(Lessons(), scale, seed)


def check_saved_runs(scale, seed):
    return fuzz(SavedRuns(), scale, seed)


def check_journals(scale, seed):
    return fuzz(Journals(), scale, seed)


def accepted(kind, seed, count):
    """Yield the first `count` cases that are not refused."""
    number = 0
    while count:
        path = case(kind, seed, number)
        number += 1
        if capped(lambda: bool(kind.read(path)), seconds=SECONDS, megabytes=MEGABYTES).answer:  # noqa: B023
            count -= 1
            yield kind, path


def draw(cases):
    """Open each case in one window, step it, and paint its stage, chart and insight views."""
    faults, errors = {}, []
    sys.excepthook = lambda _, error, __: errors.append(error)
    with real_window(1280, 720) as window:
        window.workspace.failed.connect(errors.append)
        window.begin(None)
        window.show()
        for kind, path in cases:
            try:
                _draw(window, kind, path)
            except Exception as error:
                errors.append(error)
            if unexpected := [error for error in errors if not isinstance(error, InputError)]:
                faults[path] = describe(unexpected[0])
            errors.clear()
    return faults


def _draw(window, kind, path):
    workspace, insight = window.workspace, window.page.insight
    if isinstance(kind, Lessons):
        window.lessons.player.start(read_lesson(path))
        window.lessons.player.reveal(skip=False)
    else:
        workspace.open(kind.read(path), playing=False)
    for act in (workspace.step, QApplication.processEvents):
        assert until(lambda: workspace.settled), "the window does not settle"
        freeze_stages(window)
        window.grab()
        workspace.timer.start()
        act()
    for _ in insight.options:
        insight.next_option()
        insight.grab()


def check_window(scale, seed):
    warm_up()
    counts = {Maps(): 10, Mazes(): 10, Lessons(): 50, SavedRuns(): 50}
    cases = [
        c for kind, n in counts.items() for c in accepted(kind, seed, max(1, round(n * scale)))
    ]
    result = capped(draw, cases, seconds=SECONDS + 2 * len(cases), megabytes=4 * MEGABYTES)
    for path, fault in (result.answer or {}).items():
        report(path, fault)
    measured = result.fault or f"{len(cases)} cases: {len(result.answer)} faults"
    yield Verdict("what is accepted can be drawn", measured, result.answer == {})
