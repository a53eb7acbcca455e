"""A pairing that does little or no better than chance says so, while it has its defaults."""

import json

import pytest
from PySide6.QtWidgets import QLabel

from app.catalog.labs import CAVEAT_TITLE
from app.cli import run_command_line
from app.pool import Pool
from app.spec import Spec, make_spec
from benchmarks.claims import Tally, chance

WORDS = make_spec("maze", "ga").caveat()


def test_a_caveat_is_only_for_the_defaults_of_its_pairing():
    assert "deceptive" in WORDS
    assert make_spec("maze", "ga", seed=7).caveat() == WORDS
    assert make_spec("maze", "ga", 0, {"world.map": "open"}).caveat() == ""
    assert make_spec("maze", "novelty").caveat() == ""
    assert make_spec("landscape", "map-elites").caveat()
    tournament = {"algorithm.selection": "tournament"}
    assert make_spec("landscape", "map-elites", 0, tournament).caveat() == ""


def test_choosing_the_pairing_shows_its_caveat(lab):
    panel = lab.open("maze", "novelty").page.panel
    assert panel.tip_title.text() != CAVEAT_TITLE
    lab.workspace.switch_algorithm("ga")
    lab.settle()
    assert panel.tip.isVisible()
    assert (panel.tip_title.text(), panel.tip.text()) == (CAVEAT_TITLE, WORDS)
    panel.tabs.setCurrentWidget(panel.explain)
    lab.until(lambda: WORDS in [label.text() for label in panel.explain.findChildren(QLabel)])


@pytest.mark.parametrize(
    ("algorithm", "said", "holds"),
    [
        ("cma-es", {"caveat": ""}, True),
        ("cma-es", {"caveat": "No better."}, False),
        ("random", {"caveat": ""}, False),
        ("random", {"caveat": "No better."}, True),
        ("random", {"caveat": "Worse.", "against_chance": "worse"}, False),
        ("cma-es", {"caveat": "Little better.", "against_chance": "little better"}, False),
    ],
)
def test_a_caveat_is_a_claim_that_can_fail(monkeypatch, algorithm, said, holds):
    tuning = Spec.tuning
    monkeypatch.setattr(Spec, "tuning", lambda spec: tuning(spec).model_copy(update=said))
    monkeypatch.setitem(chance.SEEDS, "landscape", (6, 6))
    assert chance.verdict(Tally(Pool(), 0, quick=True), "landscape", algorithm).holds == holds


def test_list_gives_each_caveat_once(capsys):
    assert run_command_line(["list"]) == 0
    printed = " ".join(capsys.readouterr().out.split())
    assert f"maze ga es cma-es {WORDS}" in printed and printed.count(WORDS) == 1
    assert run_command_line(["list", "--json"]) == 0
    assert ["maze", "ga", WORDS] in json.loads(capsys.readouterr().out)["caveats"]
