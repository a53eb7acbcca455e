"""A student's algorithm saves, rewinds and repeats, wherever it keeps its state and its chance."""

import json
import random
import textwrap
from pathlib import Path

import numpy as np
import pytest

from algorithms.api import InputError
from app import catalog, storage
from app.catalog.labs import lab
from app.plugins import loading
from app.run import Budget, Run
from app.run.record import Moment
from app.run.sources import sources
from app.spec import make_spec
from app.storage import edited_plugins
from app.student_code import PluginError

FIXTURES = Path(__file__).parent / "fixtures"
OPTIMISER = """\
import functools, heapq, itertools, random, re, enum
from collections import *
from dataclasses import dataclass, field
import numpy as np
from algorithms.api import Optimiser, Settings, setting
{top}
class Mine(Optimiser):
    total = []
    def __init__(self, settings, space, rng):
        super().__init__(settings, space, rng)
{start}
    def ask(self):
        x = self.rng.random()
{step}
        return np.full((1, self.space.genes), y % 1)
    def tell(self, scores):
        pass
    def double(self, x):
        return 2 * x
"""
NODE = """
class Node:
    __slots__ = ("parent", "x")
    def __init__(self, parent, x):
        self.parent, self.x = parent, x
"""
STYLES = {
    "alias": ("", "self.a = np.zeros(2); self.both = [self.a]", "self.both[0] += x; y = self.a[0]"),
    "view": ("", "self.q = np.zeros((2, 2)); self.a = self.q[1]", "self.a += x; y = self.q.sum()"),
    "growing": ("", "self.a = np.zeros(1)", "self.a = np.append(self.a, x); y = self.a.sum()"),
    "ragged": ("", "self.a = []", "self.a += [[x] * len(self.a)]; y = sum(map(sum, self.a))"),
    "closure": ("", "a = []; self.add = lambda x: a.append(x) or sum(a)", "y = self.add(x)"),
    "late lambda": ("", "self.f = abs", "y = self.f(x); self.f = lambda z, k=x: z + k + x"),
    "method": ("", "self.f = np.tanh", "y = self.f(x); self.f = self.double if x < .5 else np.sin"),
    "bound rng": ("", "self.draw = rng.random", "y = self.draw()"),
    "bound others": (
        "",
        "self.draw = random.Random(rng.random()).random; self.a = []; self.add = self.a.append",
        "self.add(self.draw()); y = sum(self.a)",
    ),
    "partial": ("", "self.f = functools.partial(rng.normal, 0)", "y = self.f(x)"),
    "own class": (NODE, "self.n = Node(None, 0)", "self.n = Node(self.n, x); y = self.n.parent.x"),
    "own dict": (
        "class Tally(dict):\n    def __missing__(self, key): return 0",
        "self.t = Tally(); self.t.owner = self",
        "self.t[x < 0.5] += self.t.owner.rng.random(); y = sum(self.t.values())",
    ),
    "keys": (
        "@dataclass(frozen=True)\nclass Cell:\n    x: int\nP = namedtuple('P', 'c')",
        "self.t = defaultdict(lambda: np.zeros(space.genes))",
        "self.c = Cell(int(x * 3)); self.t[P(self.c)] += x; y = self.t[P(Cell(1))][0]",
    ),
    "enum": (
        "Mode = enum.Enum('Mode', 'A B')",
        "self.mode = Mode.A",
        "y = x * (self.mode is Mode.A); self.mode = Mode.B if x < 0.5 else Mode.A",
    ),
    "local class": (
        "",
        "self.P = namedtuple('P', 'x'); self.last = self.P(0)",
        "y = self.last.x; self.last = self.P(x)",
    ),
    "global": ("count = 0\nWORD = re.compile('a')", "pass", "global count; count += x; y = count"),
    "global alias": ("SEEN = []", "self.seen = SEEN", "self.seen.append(x); y = sum(SEEN)"),
    "class attribute": ("", "pass", "self.total.append(x); y = sum(Mine.total)"),
    "default": ("def add(x, to=[]):\n    to.append(x)\n    return sum(to)", "pass", "y = add(x)"),
    "global chance": (
        "from random import gauss\nOWN = np.random.default_rng()",
        "np.random.seed(); self.own = np.random.default_rng()",
        "y = np.random.rand() + gauss(0, 1) + OWN.random() + self.own.random()",
    ),
    "fixed seeds": (
        "np.random.seed(42); SEED = 7; OWN = np.random.default_rng(SEED)",
        "random.seed(0)",
        "y = np.random.rand() + random.random() + OWN.random()",
    ),
    "counters": (
        "import logging; IDS = itertools.count(0.1, 0.3)",
        "self.n, self.log = itertools.count(), logging.getLogger('mine')",
        "y = x * next(self.n) + next(IDS)",
    ),
    "order of sets": (
        "",
        "self.t = defaultdict(set); assert isinstance({1}, set)",
        "s = self.t[0]; s.update(self.rng.random(30)); s -= set(list(s)[::2]); s.pop()\n"
        "y = list(s)[3] + next(iter(s | {x}))",
    ),
    "inner built-in": (
        "from algorithms.evolution.ga import *",
        "self.ga = GeneticAlgorithm(GaSettings(), space, rng)",
        "g = self.ga.ask(); self.ga.tell(Scores(g[:, 0], g)); y = g.sum()",
    ),
}


@pytest.fixture
def load(tmp_path):
    def load(source, name="mine", folder="."):
        (tmp_path / folder).mkdir(exist_ok=True)
        (path := tmp_path / folder / f"{name}.py").write_text(source, encoding="utf-8")
        catalog.add_plugin(plugin := loading.read(*loading.source_of(path)))
        return plugin

    return load


def optimiser(top, start, step):
    start, step = (textwrap.indent(lines, " " * 8) for lines in (start, step))
    return OPTIMISER.format(top=top, start=start, step=step)


def to_round(start, rounds):
    run = start if isinstance(start, Run) else Run(start)
    run.advance(Budget(rounds=rounds))
    return run


def reopened(run, tmp_path):
    storage.save(tmp_path / "a.twoclocks", [run.record])
    return Run(*storage.load(tmp_path / "a.twoclocks"))


def history(run):
    return run.record.history.as_lists()


def assert_unbroken(spec, tmp_path, rounds=9):
    """Saving early, and rewinding while looking at every round, change nothing."""
    whole = to_round(spec, rounds)
    assert history(to_round(reopened(to_round(spec, 3), tmp_path), rounds)) == history(whole)
    rewound = to_round(spec, 6)
    rewound.seek(Moment(2))
    rewound.record.fork([])
    while rewound.round < rounds:
        rewound.loop.view()
        rewound.next_round()
    assert history(rewound) == history(whole)
    return whole


@pytest.mark.parametrize("style", STYLES)
def test_state_in_any_style_survives(load, tmp_path, style):
    load(optimiser(*STYLES[style]))
    whole = assert_unbroken(make_spec("landscape", "mine"), tmp_path)
    assert len(set(history(whole)["best"])) > 2
    assert history(to_round(make_spec("landscape", "mine", 1), 9)) != history(whole)


def test_double_q_goes_on_learning(load, tmp_path):
    load((FIXTURES / "double_q.py.txt").read_text(encoding="utf-8"), "double_q")
    whole = assert_unbroken(make_spec("grid", "double_q"), tmp_path, rounds=60)
    assert np.abs(whole.loop.algorithm.inner.q).max() > 1


@pytest.mark.parametrize("chance", ["random", "np.random", "self.rng"])
def test_looking_at_a_policy_that_uses_the_wrong_chance_changes_nothing(plug, tmp_path, chance):
    plug(
        "learner",
        ("from algorithms", "import random\nimport numpy as np\nfrom algorithms"),
        ("self.best_action(state, rng)", f"self.best_action(state, {chance})"),
        ("self.rng.random()", f"({chance}).random()"),
    )
    before = random.getstate(), np.random.get_state()[2]  # noqa: NPY002
    assert_unbroken(make_spec("grid", "mine"), tmp_path)
    assert (random.getstate(), np.random.get_state()[2]) == before  # noqa: NPY002


@pytest.mark.parametrize(
    ("world", "name"),
    [(world, name) for world in ("landscape", "puzzle-box") for name in lab(world).offered()]
    + [("grid", "sarsa"), ("grid", "dyna-q")],
)
def test_a_copy_of_any_built_in_survives(load, tmp_path, world, name):
    load(next(iter(sources(make_spec(world, name)).values())).text)
    assert_unbroken(make_spec(world, "mine"), tmp_path)


@pytest.mark.parametrize(
    ("top", "start", "step", "words"),
    [
        ("", "self.n = itertools.cycle('a')", "y = x", "self.n holds a cycle"),
        ("", "pass", "self.s = [(n for n in 'a')]; y = x", "self.s holds a generator"),
        ("IDS = itertools.cycle('a')", "pass", "y = x", "IDS holds a cycle"),
        ("class Big(float): pass", "self.b = Big(1)", "y = x", "self.b holds a Big"),
    ],
)
def test_state_that_cannot_be_kept_is_refused_in_the_first_round(load, top, start, step, words):
    load(optimiser(top, start, step))
    with pytest.raises(PluginError, match=f"^mine.py: {words}, which cannot be saved"):
        to_round(make_spec("landscape", "mine"), 1)


@pytest.mark.parametrize("path", sorted(FIXTURES.glob("*.twoclocks")), ids=lambda path: path.stem)
def test_a_plug_ins_run_in_format_1_goes_on_as_if_never_saved(load, path):
    name = path.stem.removeprefix("format-1-")
    load((FIXTURES / f"{name}.py.txt").read_text(encoding="utf-8"), name)
    (record,) = storage.load(path)
    assert not record.changes and len(record.history) in (3, 4)
    resumed, whole = history(to_round(record, 40)), history(to_round(record.spec, 40))
    column = "return" if "return" in whole else "best"
    assert resumed[column] == pytest.approx(whole[column])


@pytest.mark.parametrize("name", ["model_dump", "parse_raw", "__init__", "model_config"])
def test_a_saved_run_cannot_call_up_a_librarys_method(load, tmp_path, name):
    load(optimiser("", "self.f = self.double", "y = self.f(x)"))
    run = to_round(make_spec("landscape", "mine"), 1)
    values = run.record.checkpoints[1]["algorithm"]["student"]["values"]
    values["self.f"] |= {"name": name, "of": {"$kind": "named", "name": "self.settings"}}
    with pytest.raises(InputError, match="unknown method"):
        reopened(run, tmp_path)


def test_a_noisy_fitness_scores_an_individual_alike_anywhere(load):
    load(
        "import random\nimport numpy as np\nWORLD = 'xor'\nOWN = np.random.default_rng()\n"
        "def fitness(trial, settings):\n"
        "    return random.random() + np.random.rand() + OWN.random()"
    )
    first, second = (Run(make_spec("mine", "ga", seed)).loop.world.problem() for seed in (0, 1))
    genomes = first.space.sample(np.random.default_rng(0), 5)
    scores = first.evaluate(genomes).fitness.tolist()
    assert scores == second.evaluate(genomes[::-1]).fitness.tolist()[::-1]
    assert len(set(scores)) == 5


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("return trial.fitness", ""),
        ("return random.Random(3).random()", ""),
        ("return random.Random().random()", "makes a Random without a seed"),
        ("return time.time()", "reads the clock"),
        ("return stats.norm.rvs()", "calls rvs without a random_state"),
        ("return SEEN.append(1) or len(SEEN)", "keeps SEEN from one trial to the next"),
    ],
)
def test_what_cannot_repeat_is_told_why(load, line, words):
    plugin = load(f"WORLD = 'xor'\nSEEN = []\ndef fitness(trial, settings):\n    {line}")
    expected = f"A seed may not repeat the runs of mine.py: line 4 {words}."
    assert plugin.unrepeatable == (words and expected)


@pytest.mark.parametrize(
    ("top", "start", "words"),
    [
        ("", "self.seen = {1}; list(self.seen)", "use sorted(self.seen)"),
        ("", "self.seen = {1}; sorted(self.seen)", ""),
        ("@functools.cache\ndef luck(n): return random.random()", "pass", "in a cache"),
        ("@functools.cache\ndef square(n): return n * n", "pass", ""),
        ("", "self.own = random.Random(42)", "alike whatever the seed"),
        ("", "self.own = random.Random(rng.random())", ""),
    ],
)
def test_an_algorithm_that_a_seed_does_not_govern_is_told_why(load, top, start, words):
    caution = load(optimiser(top, start, "y = x")).unrepeatable
    assert words in caution and bool(words) == bool(caution)


def test_an_optimiser_without_rescore_is_not_held_back_by_old_scores(plug, tmp_path):
    plug("optimiser", ("def rescore(", "def unused("))
    run = to_round(make_spec("landscape", "mine", 0, {"world.function": "sphere"}), 20)
    run.change("world", {"shift": 0.1})
    resumed = reopened(to_round(run, 22), tmp_path)
    assert history(to_round(resumed, 50)) == history(to_round(run, 50))
    assert run.loop.algorithm.inner.best_fitness == run.loop.best_so_far > -0.01


FITNESS = """\
from algorithms.api import Settings, setting
WORLD = "xor"
class Mine(Settings):
    {name}: float = setting({bonus}, "Bonus", "", low=0, high=999, live=True)
def fitness(trial, settings):
    return trial.fitness + settings.{name}
"""


def test_an_edited_fitness_scores_afresh_from_a_marked_change(load, tmp_path):
    load(FITNESS.format(name="old", bonus=50.0))
    run = to_round(make_spec("mine", "map-elites"), 2)
    run.change("world", {"old": 100})
    before = history(to_round(run, 4))
    load(FITNESS.format(name="new", bonus=0.0))
    run = reopened(run, tmp_path)
    assert "mine.py edited" in edited_plugins.notice(run.record) and history(run) == before
    best = history(to_round(run, 6))["best_so_far"]
    assert best[3] > 100 and 4 >= best[5] >= best[4] > 0
    assert run.loop.view()[1].elite_fitness.max() <= 4
    again = reopened(run, tmp_path)
    again.seek(Moment(1))
    assert again.round == again.record.earliest == 4 and not edited_plugins.notice(again.record)
    again.change("algorithm", {"sigma": 0.3})
    assert history(to_round(again, 5))["best_so_far"][4] <= 4


def test_an_edited_optimiser_is_announced_and_may_gain_columns(twoclocks, write, tmp_path):
    saved, line = tmp_path / "a.twoclocks", "--workers 1 --json --evaluations"
    start = f"run --world landscape --algorithm mine {line} 64 --out"
    assert twoclocks(start, saved, "--plugin", write("optimiser"))[0] == 0
    readings = "    def readings(self):\n        return {'extra': 7}\n\n    def tell("
    path = write("optimiser", ("    def tell(", readings))
    _, printed, said = twoclocks(f"run {line} 128", saved, "--plugin", path)
    assert "mine.py edited" in said and "after generation 2" in said
    assert json.loads(printed)["history"]["extra"] == [None, None, 7, 7]


@pytest.mark.parametrize("saved_by_the_release", [False, True])
@pytest.mark.parametrize(
    ("old", "new", "restarts"),
    [
        ("Double Q", "Twin Q", False),
        ("        self.tables =", "        self.log = []\n        self.tables =", False),
        ("self.tables", "self.both", True),
        ("self.a", "self.first", True),
    ],
)
def test_an_edited_learner_keeps_its_state_only_if_that_fits(
    load, tmp_path, saved_by_the_release, old, new, restarts
):
    load(source := (FIXTURES / "double_q.py.txt").read_text(encoding="utf-8"), "double_q")
    path = FIXTURES / "format-1-double_q.twoclocks"
    before = Run(*storage.load(path))
    if not saved_by_the_release:
        storage.save(path := tmp_path / "a.twoclocks", [before.record])
    load(source.replace(old, new), "double_q")
    run = Run(*storage.load(path))
    assert ("starts again" in edited_plugins.notice(run.record)) == restarts
    table = run.loop.algorithm.inner.q.copy()
    assert np.array_equal(table, before.loop.algorithm.inner.q * (not restarts))
    assert np.count_nonzero(to_round(run, 30).loop.algorithm.inner.q != table) > 20


def test_a_number_that_an_edit_sets_otherwise_takes_effect(load, tmp_path):
    start, step = "self.width = {}; self.count = 0", "self.count += 1; y = x * self.width"
    load(optimiser("", start.format(0.2), step))
    run = to_round(make_spec("landscape", "mine"), 3)
    load(optimiser("", start.format(0.9), step))
    inner = reopened(run, tmp_path).loop.algorithm.inner
    assert (inner.width, inner.count) == (0.9, 3)


def test_two_files_of_one_name_both_load_and_a_saved_run_finds_its_own(load, tmp_path):
    files = {folder: optimiser("", "pass", f"y = x * {folder}") for folder in "12"}
    assert [load(files[folder], folder=folder).name for folder in "121"] == [
        *("mine", "mine-2", "mine")
    ]
    whole = to_round(make_spec("landscape", "mine-2"), 5)
    storage.save(tmp_path / "a.twoclocks", [to_round(whole.record.spec, 2).record])
    catalog.set_plugins([])
    for folder in "21":
        load(files[folder], folder=folder)
    (record,) = storage.load(tmp_path / "a.twoclocks")
    assert not record.changes and history(to_round(record, 5)) == history(whole)
