"""The landscape's stage, in the real window."""

import pytest


def picture(widget):
    return widget.grab().toImage()


def step(lab):
    """Press Step, and let the stage play as far as it will."""
    lab.press("S")
    lab.settle()
    lab.handle.tick(60)
    return lab.handle.shown.moment.round, lab.stage.phase_picture().phase


@pytest.mark.parametrize(
    ("algorithm", "dimensions", "phases"),
    [
        ("ga", 2, ["select", "recombine", "mutate", "score"]),
        ("ga", 30, ["select", "recombine", "mutate", "score"]),
        ("novelty", 2, ["select", "mutate", "score"]),
        ("es", 100, ["sample", "score", "select", "recombine"]),
        ("cma-es", 2, ["sample", "score", "select", "recombine", "adapt"]),
    ],
)
def test_step_shows_each_phase_and_then_the_next_generation(lab, algorithm, dimensions, phases):
    lab.open("landscape", algorithm, {"world.dimensions": dimensions})
    for phase in phases:
        before = picture(lab.stage)
        assert step(lab) == (2, phase)
        assert lab.stage.phase_picture().done == pytest.approx(1)
        assert picture(lab.stage) != before
    assert step(lab) == (3, phases[0])


def test_the_headline_tells_this_generations_best_from_the_best_so_far(lab):
    careless = {"algorithm.elites": 0, "algorithm.mutation_chance": 1, "algorithm.sigma": 1}
    lab.open("landscape", "ga", careless, evaluations=1000)
    shown = {label: float(value.replace("−", "-")) for label, value in lab.stage.headline()}
    bests = lab.handle.record.history.column("best")
    assert shown["Best now"] == pytest.approx(bests[-1], rel=0.01)
    assert shown["Best so far"] == pytest.approx(bests.max(), rel=0.01)
    assert shown["Best now"] < shown["Best so far"]


def test_a_run_that_shows_every_phase_opens_on_its_whole_first_generation(lab):
    lab.open("landscape", "ga")
    lab.handle.set_pace("full")
    lab.handle.play(False)
    lab.handle.time = 0.0
    assert lab.handle.shown.moment.round == 1
    assert lab.stage.phase_picture().scored
