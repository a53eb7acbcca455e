"""The Code tab opens at the update, and has all the mathematics that runs."""

import pytest

from app.catalog import ALGORITHMS
from app.catalog.labs import pairings
from app.run.sources import sources
from app.spec import make_spec
from ui.page.code_tab import CodeTab

DIVIDER = "# The rest serves the window."
FOR_THE_WINDOW = ("def insight(", "def readings(", "def adopt(", "STATE")


def files_of(algorithm):
    world = next(world for world, name in pairings() if name == algorithm)
    return sources(make_spec(world, algorithm))


@pytest.mark.parametrize("algorithm", list(ALGORITHMS))
def test_what_serves_the_window_lies_below_the_divider(algorithm):
    source = next(iter(files_of(algorithm).values()))
    lines = source.text.partition(DIVIDER)[0].splitlines()
    assert lines[source.line].lstrip().startswith("def ")
    assert [
        line for line in lines if line.startswith(tuple(f"    {w}" for w in FOR_THE_WINDOW))
    ] == []


@pytest.mark.parametrize(
    ("algorithm", "wanted"),
    [
        ("dqn", ["networks/layers.py", "networks/backpropagation.py", "networks/adam.py"]),
        (
            "novelty",
            ["evolution/ga.py", "evolution/operators.py", "evolution/behaviour_archive.py"],
        ),
        ("neat", ["networks/graphs.py"]),
    ],
)
def test_it_has_the_files_that_the_algorithm_builds_on(algorithm, wanted):
    assert {f"algorithms/{name}" for name in wanted} <= files_of(algorithm).keys()


@pytest.mark.parametrize(
    ("world", "algorithm", "update"),
    [("landscape", "ga", "def breed("), ("grid", "sarsa", "def learn_from_step(")],
)
def test_it_opens_at_the_update(lab, world, algorithm, update):
    lab.open(world, algorithm)
    tab = lab.window.findChild(CodeTab)
    lab.page.panel.tabs.setCurrentWidget(tab)
    lab.until(lambda: tab.text.toPlainText() and not tab.text.colouring.isActive())
    assert tab.text.toPlainText() == next(iter(files_of(algorithm).values())).text
    for size in ((1024, 768), (1920, 1080)):
        lab.window.resize(*size)
        lab.settle()
        assert update in tab.text.top_line().text()
        assert tab.text.horizontalScrollBar().maximum() == 0
