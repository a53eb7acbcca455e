"""Students' files: they work like built-ins, and their mistakes are explained."""

import json
import os
import sys

import numpy as np
import pytest

from algorithms.api import InputError, declarations
from app import catalog, storage
from app.catalog.labs import lab
from app.plugins import loading
from app.run import Budget, Run, frames, run_to
from app.run.record import Moment
from app.run.sources import sources
from app.spec import make_spec
from app.student_code import PluginError

ASK = "        count = self.settings.population\n"
RETURN = "        return self.genomes\n"
SCORE = "    return trial.distance - settings.height_cost * height - (10 if trial.fell else 0)"
BRIEF = {"world.seconds": 2, "algorithm.population": 8}


def run(world, algorithm, evaluations, settings=None):
    return run_to(Run(make_spec(world, algorithm, 0, settings)), Budget(evaluations))


def test_the_templates_learn(plug):
    plug("optimiser", name="climber"), plug("learner", name="expected")
    assert run("landscape", "climber", 1000, {"world.function": "sphere"}).loop.best_so_far > -0.01
    assert run("grid", "expected", 300, {"world.map": "3x3"}).loop.metrics()["greedy_return"] == 100
    assert {"climber", "expected"} <= set(lab("walker").offered()) & set(lab("maze").offered())
    assert "climber" not in lab("grid").offered()


@pytest.mark.parametrize(
    "edits",
    [
        [("gamma", "discount")],
        [("gamma", "patience")],
        [("self.settings.gamma", "0.95"), ("gamma: float = setting(0.95", "x: float = setting(0")],
    ],
)
def test_a_learners_error_is_against_its_own_discount_whatever_its_name(plug, edits):
    plug("learner", name="usual"), plug("learner", *edits)
    usual, mine = (run("grid", name, 20).loop.metrics()["error"] for name in ("usual", "mine"))
    assert mine == pytest.approx(usual)


def test_a_students_defaults_stand_and_their_code_is_shown(plug):
    plugin = plug("optimiser")
    spec = make_spec("maze", "mine")
    assert spec.settings["algorithm"] == {"population": 32, "sigma": 0.08}
    assert sources(spec)["mine.py"].text == plugin.source and plugin.title == "Hill climber"


def test_a_fitness_function_rejudges_the_worlds_own_trials(plug):
    plug("fitness", (SCORE, "    return settings.height_cost - trial.distance"))
    assert next(iter(declarations(make_spec("mine", "ga").model("world")))) == "height_cost"
    request = run("mine", "ga", 1, BRIEF | {"world.height_cost": 3}).loop.view()[0]
    plain = run("walker", "ga", 1, BRIEF).loop.view()[0]
    assert request.scores.fitness.tolist() == (3 - plain.scores.details["distance"]).tolist()
    shown = frames.replay("mine", request).entrants
    assert [entrant.fitness for entrant in shown] == request.scores.fitness.tolist()


def test_a_fitness_of_ones_own_has_none_of_the_labs_caveats(plug):
    plug("fitness")
    assert make_spec("walker", "novelty").caveat() and not make_spec("mine", "novelty").caveat()


def test_a_landscape_of_ones_own_is_climbed_and_drawn(plug):
    bowl = "    return -((trial.genes[0] - 0.8) ** 2 + (trial.genes[1] - 0.3) ** 2)"
    plug("fitness", ('WORLD = "walker"', 'WORLD = "landscape"'), (SCORE, bowl))
    done = run("mine", "cma-es", 600)
    request = done.loop.view()[0]
    assert request.genomes[request.champion] == pytest.approx([0.8, 0.3], abs=0.01)
    heights = frames.replay("mine", request).patches[0].heights
    top = np.array(np.unravel_index(heights.argmax(), heights.shape)) / len(heights)
    assert top == pytest.approx([0.3, 0.8], abs=0.01) and done.loop.solved_at is None


@pytest.mark.parametrize(
    ("kind", "world", "live"), [("optimiser", "landscape", "sigma"), ("learner", "grid", "alpha")]
)
def test_it_rewinds_and_resumes_exactly(plug, tmp_path, kind, world, live):
    plug(kind)
    whole = Run(make_spec(world, "mine"))
    whole.advance(Budget(rounds=5))
    whole.change("algorithm", {live: 0.01})
    whole.advance(Budget(rounds=8))
    storage.save(tmp_path / "a.twoclocks", [whole.record])
    whole.advance(Budget(rounds=12))
    resumed = Run(storage.load(tmp_path / "a.twoclocks")[0])
    resumed.advance(Budget(rounds=12))
    assert resumed.summary()["history"] == whole.summary()["history"]
    assert resumed.loop.algorithm.inner.settings.model_dump()[live] == 0.01
    metrics = whole.loop.metrics()
    whole.seek(Moment(3))
    whole.advance(Budget(rounds=12))
    assert whole.loop.metrics() == metrics


def test_a_built_in_copied_from_the_code_tab_is_a_plug_in(tmp_path):
    (copy := tmp_path / "my_ga.py").write_text(
        sources(make_spec("landscape", "ga"))["algorithms/evolution/ga.py"].text, encoding="utf-8"
    )
    catalog.add_plugin(loading.read(*loading.source_of(copy)))
    ours = run("landscape", "ga", 200)
    settings = {f"algorithm.{k}": v for k, v in ours.record.spec.settings["algorithm"].items()}
    theirs = run("landscape", "my_ga", 200, settings)
    assert theirs.summary()["history"] == ours.summary()["history"]
    assert type(theirs.loop.view()[1]) is type(ours.loop.view()[1])


def test_an_exception_shows_the_students_own_line(plug):
    plugin = plug("optimiser", (ASK, "        count = np.ones(3) @ np.ones(4)\n"))
    line = plugin.source.splitlines().index("        count = np.ones(3) @ np.ones(4)") + 1
    with pytest.raises(PluginError) as caught:
        run("landscape", "mine", 1)
    assert str(caught.value).startswith(
        f"mine.py, line {line}, in ask:\n    count = np.ones(3) @ np.ones(4)\nValueError: matmul"
    )


@pytest.mark.parametrize(
    ("kind", "old", "new", "words"),
    [
        ("optimiser", RETURN, "        return self.genomes.T\n", r"\(n, 2\).*shape \(2, 32\)"),
        ("optimiser", RETURN, "        pass\n", "is `return` missing"),
        ("optimiser", RETURN, "        return [[0.1], [0.2, 0.3]]\n", "shape"),
        ("optimiser", RETURN, "        return self.genomes + 1\n", "from 0 to 1.*np.clip"),
        ("optimiser", RETURN, "        return self.genomes * np.nan\n", "gave nan"),
        ("optimiser", RETURN, "        return self.genomes[:0]\n", "1 to 10,000 individuals"),
        ("optimiser", ASK, "        raise SystemExit\n", "in ask.*SystemExit"),
        ("optimiser", ASK, "        self.ask()\n", "RecursionError"),
        ("optimiser", "self.best = None", "self.best, self.x = None, np", "self.x holds a module"),
        ("optimiser", "def tell(", "def told(", "MyOptimiser must define tell"),
        ("optimiser", "def ask(self):", "def ask(self)", r"line \d+:\n    def ask.*SyntaxError"),
        ("optimiser", "import numpy as np", "import nompy", "No module named 'nompy'"),
        ("optimiser", ", low=1, high=1000", "", "population needs a range"),
        ("optimiser", "setting(32,", "setting(0,", "population must be a whole number from 1"),
        ("optimiser", "    sigma: float", "    x: int = 1\n    sigma: float", "x must be declared"),
        ("optimiser", "(Optimiser)", "", "Start from a template"),
        ("learner", "return self.best_action(state, self.rng)", "return 4", "from 0 to 3.*gave 4"),
        ("learner", "return old, target, self.q[state][action]", "pass", "three numbers"),
        ("learner", "return lambda state: self.best_action(state, rng)", "pass", "a function"),
        ("learner", "self.q", "self.table", "self.q must be a table"),
        ("fitness", SCORE, "    return trial.genes", r"one number.*shape \(\d+,\)"),
        ("fitness", "trial.distance", "trial.speed", "no 'speed'. It has: genes, fitness"),
        ("fitness", 'WORLD = "walker"', 'WORLD = "grid"', "set WORLD to one of 'walker'"),
        ("fitness", "height_cost", "legs", "walker already has a setting legs"),
        ("fitness", "(trial, settings)", "(genes)", "two arguments"),
    ],
)
def test_a_mistake_is_explained(plug, kind, old, new, words):
    starts = {"optimiser": ("landscape", "mine"), "learner": ("grid", "mine")}
    with pytest.raises(InputError, match=f"(?s)^mine.py.*{words}"):
        plug(kind, (old, new))
        run(*starts.get(kind, ("mine", "ga")), 2, BRIEF if kind == "fitness" else None)


def test_only_a_worker_imports_it_and_an_endless_import_is_stopped(write, tmp_path, monkeypatch):
    mark = f"import os; open({str(tmp_path / 'pid')!r}, 'a').write(str(os.getpid()))\nimport numpy"
    loading.load_plugin(write("optimiser", ("import numpy", mark), name="watched"))
    make_spec("maze", "watched", settings={"algorithm.sigma": 0.5})
    assert (tmp_path / "pid").read_text() != str(os.getpid())
    assert not [name for name in sys.modules if "watched" in name]
    monkeypatch.setattr(loading, "PATIENCE", 0.3)
    with pytest.raises(PluginError, match="endless loop"):
        loading.load_plugin(write("optimiser", ("import numpy", "while True: pass\nimport numpy")))


def test_a_saved_run_names_its_plug_in_and_never_loads_it(plug, tmp_path):
    plug("optimiser")
    storage.save(saved := tmp_path / "a.twoclocks", [run("landscape", "mine", 50).record])
    catalog.set_plugins([])
    with pytest.raises(InputError, match=r"needs the plug-in mine\.py"):
        storage.load(saved)
    assert not catalog.PLUGINS


def test_on_the_command_line_workers_agree_and_printing_leaves_json_alone(twoclocks, write):
    path = write("fitness", (SCORE, f"    print('hello')\n{SCORE}"))
    line = "run --world mine --algorithm ga --set algorithm.population=16 --evaluations 32 --json"
    one, two = (twoclocks(line, "--plugin", path, "--workers", count) for count in (1, 2))
    assert json.loads(one[1])["history"] == json.loads(two[1])["history"]


def test_templates_never_overwrite_and_built_ins_keep_their_names(twoclocks, tmp_path):
    assert twoclocks("template learner", tmp_path / "sarsa.py")[0] == 0
    assert "exists" in twoclocks("template optimiser", tmp_path / "sarsa.py")[2]
    assert "taken by a built-in" in twoclocks("list --plugin", tmp_path / "sarsa.py")[2]
    assert "There is none" in twoclocks("list --plugin", tmp_path / "absent.py")[2]
