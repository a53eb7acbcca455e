"""Learners and optimisers get the same experience, and a sweep tries the values that were meant."""

import json

import pytest

from algorithms.api import InputError
from app.experiments.design import Question
from app.experiments.findings import analyse
from app.experiments.lists import sweep_values
from app.experiments.outcomes import outcome_of
from app.experiments.running import Experiment
from app.pool import Pool
from app.run import Budget, Run, run_to
from app.spec import make_spec


def made(**asked):
    experiment = Experiment(Question(**asked).design())
    list(experiment.run(Pool()))
    return experiment.design, experiment.outcomes


def test_random_search_gets_the_steps_that_a_learner_took(twoclocks):
    pytest.importorskip("gymnasium")
    line = "compare --world gym:FrozenLake-v1 --algorithms q-learning --evaluations 400 --seeds 1"
    answer = json.loads(twoclocks(f"{line} --workers 1 --json")[1])
    learner, baseline = answer["runs"]
    assert learner["evaluations"] == 400
    assert baseline["steps"] == pytest.approx(learner["steps"], rel=0.15)
    assert answer["comparisons"][0]["verdict"].count("Random search") == 1
    assert answer["command"].endswith("q-learning,random --seeds 1 --seed 0 --evaluations 400")


def test_the_baseline_follows_the_learner_at_its_own_point_of_a_sweep():
    sweep = {"algorithm.alpha": (0.1, 0.9), "world.sliding": (True, False)}
    design, outcomes = made(
        world="maze", algorithms=("q-learning",), seeds=1, budget=12, sweeps=sweep
    )
    steps = [outcomes[run].steps for run in range(design.runs)]
    fewest = [min(steps[0], steps[2]), min(steps[1], steps[3])]
    assert steps[4:] == pytest.approx(fewest, rel=0.1)


def test_steps_come_out_equal_though_generations_grow_longer():
    """A pole that is balanced for longer costs more steps than the first generation showed."""
    asked = {"world": "cart-pole", "algorithms": ("q-learning", "ga"), "axis": "evaluations"}
    design, outcomes = made(**asked, seeds=1, budget=150)
    assert design.axis == "steps"
    assert [each.steps for each in outcomes.values()] == pytest.approx([design.budget] * 3, rel=0.2)


def test_a_cut_generation_is_judged_on_the_individuals_that_were_paid_for():
    spec = make_spec("landscape", "ga", 1, {"algorithm.population": 40})
    whole = run_to(Run(spec), Budget(rounds=1))
    fitness = whole.loop.scored["newest"][1].fitness
    outcome = outcome_of(spec, "steps", 2)
    assert (outcome.evaluations, outcome.steps) == (2, 2)
    assert outcome.measure == fitness[:2].max() < fitness.max()


def test_equal_evaluations_can_be_asked_for_and_the_verdict_then_owns_up():
    asked = {"world": "cart-pole", "algorithms": ("ga", "q-learning"), "axis": "evaluations"}
    design, outcomes = made(**asked, seeds=1, budget=20, baseline=False)
    assert (design.axis, outcomes[1].evaluations) == ("evaluations", 20)
    assert "--no-baseline" in design.command
    ahead = {"measure": 9, "curve": (9,) * 100, "steps": 6000}
    behind = {"measure": 2, "curve": (2,) * 100, "steps": 100}
    six = {run: outcomes[0].model_copy(update=(ahead, behind)[run % 2]) for run in range(12)}
    words = analyse(design.model_copy(update={"seeds": 6}), six).comparisons[0].words
    assert "beats" not in words and "had 60 times the simulator steps" in words


@pytest.mark.parametrize(
    ("typed", "values"),
    [
        ("-0.5,-1.25", ("-0.5", "-1.25")),
        ("-0,5; −1,25", ("-0.5", "-1.25")),
        ("0,125;1000", ("0.125", "1000")),
        ("0,5,10,", ("0", "5", "10")),
        ("16, 64", ("16", "64")),
        ("1e-05,0", ("1e-05", "0")),
    ],
)
def test_a_sweep_is_read_as_it_was_meant(typed, values):
    assert sweep_values(typed) == values


@pytest.mark.parametrize(
    "typed", ["-0,5,-1,25", "0,05,1", "1,000,2,000", "0,5, 1,5", "0,5 1,25", "1,500;2,500"]
)
def test_commas_within_numbers_are_refused(typed):
    with pytest.raises(InputError, match="comma"):
        sweep_values(typed)


@pytest.mark.parametrize("typed", ["0,25", "0,1,0,2"])
def test_a_refusal_that_a_comma_may_have_caused_names_it(twoclocks, typed):
    status, _, error = twoclocks(
        "compare --world xor --algorithms ga --sweep", f"algorithm.sigma={typed}"
    )
    assert status == 2 and "A comma separates values" in error and "semicolons" in error


def test_a_sweep_prints_its_values_before_it_starts(twoclocks, monkeypatch):
    def stop(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(Experiment, "run", stop)
    line = (
        "compare --world grid --algorithms sarsa --workers 1 --sweep world.step_reward=-0,5;-1,25"
    )
    status, _, error = twoclocks(line)
    assert status == 130 and "world.step_reward tries: -0.5; -1.25" in error
