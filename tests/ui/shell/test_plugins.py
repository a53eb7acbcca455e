"""The Your code menu, in the real window."""

import sys

import pytest

from app import storage
from app.catalog.labs import labs, pairings
from app.plugins import loading
from app.run import Budget, Run, run_to
from app.spec import make_spec
from app.student_code import PluginError
from ui.kit import curves
from ui.labs.grid.update import terms
from ui.shell import plugins

ASK = "        count = self.settings.population\n"


def load(lab, path):
    lab.window.plugins.load(path)
    lab.until(lambda: lab.window.plugins.reader is None)


def test_a_plug_in_gets_a_form_and_a_race_and_survives_its_mistakes(lab, write, monkeypatch):
    lab.open("landscape", "ga")
    load(lab, write("optimiser", name="windowed"))
    lab.workspace.race("ga")
    lab.workspace.play(False)
    lab.type_into("Population", "12")
    lab.settle().workspace.step()
    assert len(lab.settle().handle.latest.insight.genomes) == 12
    assert "windowed" in lab.page.algorithms.buttons

    write("optimiser", (ASK, "        count = 1 / 0\n"), name="windowed")
    lab.window.setFocus()
    lab.press("Ctrl+R")
    lab.until(lambda: lab.failures)
    assert isinstance(lab.failures.pop(), PluginError)
    assert "count = 1 / 0\nZeroDivisionError" in lab.window.notice.words.text()

    monkeypatch.setattr(plugins, "SILENCE", 1.0)
    write("optimiser", (ASK, "        while True: pass\n"), name="windowed")
    lab.click(lab.named("Reload"))
    lab.until(lambda: lab.window.notice.accept.text() == "Stop it")
    lab.click(lab.named("Stop it"))
    assert not lab.handle.playing

    load(lab, write("optimiser", ("0.08", "0.25"), name="windowed"))
    lab.until(lambda: lab.handle.latest and lab.handle.latest.evaluations)
    assert lab.workspace.specs[0].settings["algorithm"] == {"population": 12, "sigma": 0.25}
    assert len(lab.workspace.specs) == 2 and not [
        name for name in sys.modules if "windowed" in name
    ]


@pytest.mark.parametrize(("kind", "world"), [("fitness", "fresh"), ("learner", "grid")])
def test_the_menu_writes_a_template_and_runs_it(lab, tmp_path, monkeypatch, kind, world):
    lab.open("landscape", "ga")
    monkeypatch.setattr(plugins, "ask_where", lambda *_: tmp_path / "fresh.py")
    next(a for words, a in lab.window.menus.actions.items() if f" {kind}" in words).trigger()
    lab.until(
        lambda: lab.workspace.specs[0].plugins and lab.handle.shown and lab.handle.shown.evaluations
    )
    assert lab.window.sidebar.buttons[world].isChecked() and not lab.stage.grab().isNull()
    assert "twoclocks_plugin_fresh" not in sys.modules


def test_plug_ins_run_and_paint_in_every_lab_that_offers_them(lab, plug):
    plug("optimiser", ("setting(32,", "setting(4,"), name="climber"), plug("learner", name="table")
    for world in [name for name, each in labs().items() if "climber" in each.offered()]:
        edits = (
            ('WORLD = "walker"', f'WORLD = "{world}"'),
            ("return trial.distance", "return -1  #"),
        )
        plug("fitness", *edits, name=f"own-{world}")
    pairs = [(w, a) for w, a in pairings() if a == "table" or (a == "climber" and w[:4] == "own-")]
    assert len(pairs) >= 8
    for world, algorithm in pairs:
        assert lab.open(world, algorithm).handle.replay is not None, world
        assert not lab.window.grab().isNull()


def test_a_learner_with_no_discount_is_drawn_on_the_grid_and_not_as_q_learning(lab, plug):
    plug("learner", ("self.settings.gamma * ", ""), ("    gamma: float", "    # gamma: float"))
    lab.open("grid", "mine", {"world.map": "3x3"}).handle.move(0)
    stage = lab.settle().stage
    stage.grab()
    captions = [caption for _, caption, _ in terms(stage.display, stage.step, "mine")]
    assert "future" in captions and "best" not in captions


def reload(lab, path):
    """Load a file by the steps of the menu's work, but read it here, which is quicker."""
    lab.window.plugins._take(loading.read(*loading.source_of(path)))
    lab.workspace.play(False)
    lab.until(lambda: lab.page.panel.settings.up_to_date)
    lab.settle().window.grab()


@pytest.mark.parametrize("kind", ["fitness", "optimiser", "learner"])
def test_a_reload_gives_the_new_form_and_keeps_each_value_that_still_fits(lab, write, kind):
    section = "world" if kind == "fitness" else "algorithm"

    def declare(**settings):
        lines = [f"    {name}: {rest}\n" for name, rest in settings.items()]
        head = "class MySettings(Settings):\n"
        walker = [('"walker"', '"xor"'), ("return trial.distance", "return 1  #")]
        reload(lab, write(kind, (head, head + "".join(lines)), *walker * (kind == "fitness")))
        fields = lab.page.panel.settings.forms[0, section].fields
        return {name: field.value for name, field in fields.items() if len(name) == 1}

    wide, narrow = (f'float = setting(1.0, "N", "H", low=0, high={high})' for high in (9, 2))
    lab.open("landscape", "ga")
    assert declare(a=wide, b=wide, c=wide, d=wide) == dict.fromkeys("abcd", 1)
    lab.workspace.race(lab.workspace.specs[0].algorithm)
    lab.workspace.set(0, section, dict.fromkeys("abcd", 5))
    tick = 'bool = setting(False, "N", "H")'
    assert declare(b=narrow, c=tick, d=wide, e=wide) == {"b": 1, "c": False, "d": 5, "e": 1}
    assert "“N” cannot be 5.0, so it is reset to 1.0." in lab.window.notice.words.text()
    assert len(lab.workspace.specs) == 2
    world = lab.workspace.specs[0].world
    lab.window.go("bandit")
    assert declare(f=wide) == {"f": 1}  # while its run was put aside
    for name in ("bandit", world):
        lab.window.go(name)
        lab.settle()


def test_a_reload_may_change_the_world_the_kind_and_the_title(lab, write):
    lab.open("landscape", "ga").open_experiments()
    for world in ("xor", "landscape"):
        edits = ('"walker"', f'"{world}"'), ("return trial.distance", "return 1  #")
        reload(lab, write("fitness", *edits))
        assert lab.handle.lab.stage == world and lab.window.sidebar.buttons["mine"].isChecked()
        lab.open_experiments()
    for title in ("One & <b>", "Two"):
        reload(lab, write("learner", ("Expected SARSA", title)))
        assert lab.page.algorithms.buttons["mine"].accessibleName() == title
    assert "mine" not in lab.window.sidebar.buttons


def test_two_files_of_one_name_both_run(lab, write, tmp_path):
    first = write("optimiser", name="climber")
    (tmp_path / "other").mkdir()
    (second := tmp_path / "other" / "climber.py").write_bytes(first.read_bytes())
    lab.open("landscape", "ga")
    for path, name in ((first, "climber"), (second, "climber-2"), (first, "climber")):
        reload(lab, path)
        assert (lab.handle.latest.spec.algorithm, lab.window.plugins.path) == (name, path)


def test_a_run_whose_plug_in_was_edited_says_so_and_cannot_go_back(lab, plug, tmp_path):
    plug("optimiser", name="climber")
    run = run_to(Run(make_spec("landscape", "climber")), Budget(rounds=4))
    storage.save(tmp_path / "a.twoclocks", [run.record])
    plug("optimiser", ("Copies tried", "Copies made"), name="climber")
    lab.window.files.open(tmp_path / "a.twoclocks")
    lab.until(lambda: lab.workspace.sessions)
    assert "climber.py edited" in lab.window.notice.words.text()
    lab.settle().handle.run_to(Budget(rounds=7))
    assert curves.marks(lab.settle().handle.record) == [(4, "climber.py edited")]
    assert lab.page.transport.rewind.minimum() == 4
