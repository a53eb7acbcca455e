"""Fitness, behaviour, the learner's view, and replays that equal what was scored."""

import random

import numpy as np
import pytest

from app.catalog.labs import preset
from app.run import Budget, Run
from app.run.frames import frame_of, replay
from app.spec import make_spec, preset_specs
from sim.records.walker import Build, Gene, Walk
from sim.walker.judging import MEASURES, behaviour, fitness_terms, succeeded
from sim.walker.physics import Body
from sim.walker.poses import STANDING, Poses
from sim.walker.settings import BEHAVIOURS, WalkerSettings
from sim.walker.world import Walker

TROT = ["↙↗", "↗↙"]


def made_up(distance, frames=250, tilt=0.0, fall=""):
    torso = np.column_stack([np.linspace(0, distance, frames + 1), np.full(frames + 1, 0.7)])
    feet = np.repeat(torso[:, None], 4, axis=1)
    down = np.tile([True, True, True, False], (frames + 1, 1))
    build = Build(0.5, (-0.5, -0.5, 0.5, 0.5), ("intact",) * 4)
    return Walk(build, torso, np.full(frames + 1, tilt), feet, feet, down, fall)


@pytest.mark.parametrize(
    ("walk", "terms"),
    [
        (made_up(0, tilt=0.3), [0, 0, 0]),
        (made_up(10, tilt=np.pi / 20), [10, -1, 0]),
        (made_up(10, fall="dived"), [10, 0, -2.55]),
        (made_up(6, frames=125, fall="tripped"), [6, 0, -3.875]),
        (made_up(-3, tilt=0.3), [-3, 0, 0]),
    ],
)
def test_fitness_terms_worked_by_hand(walk, terms):
    assert list(fitness_terms(walk, WalkerSettings()).values()) == pytest.approx(terms)


def test_the_careless_fitness_prefers_a_dive_to_a_walk():
    world = WalkerSettings(fitness="pace")
    dive, walk = made_up(1, frames=10, fall="dived"), made_up(10)
    assert sum(fitness_terms(dive, world).values()) == pytest.approx(25)
    assert sum(fitness_terms(walk, world).values()) == pytest.approx(10)


def test_evolution_exploits_the_careless_preset():
    run = Run(preset_specs(preset("walker-careless"))[0])
    run.advance(Budget(evaluations=300))
    summary = run.summary()
    assert summary["metrics"]["fell"] and summary["metrics"]["distance"] < 3
    assert summary["best_fitness"] > 4 * summary["metrics"]["distance"] > 0


def ended(distance, fall="", **world):
    body = Body(WalkerSettings(**world), 0.7, [0.0, 0.3] * 4)
    body.torso.position, body.fall = (distance, 0.7), fall
    return body


def test_success_is_eight_metres_without_a_fall():
    outcomes = [succeeded(ended(*trial)) for trial in [(8,), (7.9,), (20, "it tipped")]]
    assert outcomes == [True, False, False]


ICE = {"gravity": 25, "slope": -20, "friction": 0.05, "rock_height": 0}


def test_on_an_icy_slope_success_is_eight_metres_beyond_a_sliding_block():
    slope = np.radians(20)
    block = 25 * (np.sin(slope) - 0.05 * np.cos(slope)) * 10**2 / 2
    assert ended(0, **ICE).free_ride() == pytest.approx(block, rel=0.01)
    assert [succeeded(ended(block + more, **ICE)) for more in (4, 13)] == [False, True]
    assert succeeded(ended(10, slope=-10))


@pytest.mark.parametrize(
    "world",
    [ICE, *(ICE | {"gravity": 9.8} | more for more in ({"rock_height": 0.02}, {"friction": 0.37}))],
)
def test_a_walker_that_only_slides_has_not_succeeded(world):
    problem = Walker(WalkerSettings(**world)).problem()
    statues = np.random.default_rng(0).random((10, problem.space.genes))
    statues[:, 2::3] = 0  # no joint swings
    details = problem.evaluate(statues).details
    assert (~details["fell"] & (details["distance"] > 8)).any()
    assert not details["solved"].any()


def test_a_learner_that_only_slides_has_not_succeeded():
    steady = {f"world.{key}": value for key, value in ICE.items()} | {"world.legs": 6}
    run = Run(make_spec("walker", "q-learning", 0, steady))
    run.advance(Budget(evaluations=10))
    assert run.loop.best_so_far > 360 and run.loop.solved_at is None
    verdict = run.loop.world.quick_test(lambda _: 1, random.Random(0)).metrics
    assert verdict["distance"] > 360 and not (verdict["fell"] or verdict["solved"])


def test_behaviours_worked_by_hand():
    assert MEASURES.keys() == BEHAVIOURS.keys()
    found = {name: behaviour(made_up(5, tilt=1.0), name) for name in MEASURES}
    wanted = [0.5, 0.8125, 0, 1, 0, 1, 0.5]
    assert list(found.values()) == pytest.approx(wanted)


def test_the_chosen_behaviours_are_the_ones_scored():
    problem = Walker(WalkerSettings(behaviour_x="lean", behaviour_y="stride", seconds=2)).problem()
    genome = np.linspace(0, 1, 26)
    walk = problem.controller.walk(genome)
    assert problem.space.behaviour_names == ("Lean", "Stride")
    scored = problem.evaluate(genome[None]).behaviour[0].tolist()
    assert scored == [behaviour(walk, "lean"), behaviour(walk, "stride")]


@pytest.mark.parametrize(
    ("controller", "legs", "genes"),
    [("oscillators", 4, 26), ("oscillators", 6, 38), ("four-gene", 4, 4), ("neural", 2, 100)],
)
def test_a_replay_ends_exactly_where_the_scored_run_did(controller, legs, genes):
    given = {"world.controller": controller, "world.legs": legs, "algorithm.population": 6}
    run = Run(make_spec("walker", "ga", 1, given))
    run.advance(Budget(rounds=2))
    request = frame_of(run).request
    walks = replay("walker", request)
    assert len(walks.genes) == request.genomes.shape[1] == genes
    assert [e.walk.distance for e in walks.entrants] == request.scores.details["distance"].tolist()
    assert [e.fitness for e in walks.entrants] == request.scores.fitness.tolist()
    assert [bool(e.walk.fall) for e in walks.entrants] == request.scores.details["fell"].tolist()
    assert (walks.entrants[walks.champion].network is not None) == (controller == "neural")


def test_a_score_does_not_depend_on_who_went_before():
    problem = Walker(WalkerSettings()).problem()
    genomes = problem.space.sample(np.random.default_rng(0), 5)
    backwards = problem.evaluate(genomes[::-1]).fitness[::-1]
    assert problem.evaluate(genomes).fitness.tolist() == backwards.tolist()


@pytest.mark.parametrize("seconds", [10, 2.1])
def test_a_learners_rewards_add_up_to_its_distance_and_time_truncates(seconds):
    poses = Poses(WalkerSettings(rock_height=0, seconds=seconds))
    assert poses.reset() == STANDING
    total, ticks, over = 0.0, 0, False
    while not over:
        action = poses.spaces.action_names.index(TROT[len(poses.actions) % 2])
        state, reward, terminated, over = poses.step(action)
        assert state // 2 == action and not terminated
        total, ticks = total + reward, ticks + poses.ticks
    assert ticks == 2 * round(seconds * 25)
    assert total == pytest.approx(poses.distance) and total > 0.4 * seconds
    assert poses.walk(poses.tape()["actions"]).distance == poses.distance


def test_a_learners_fall_terminates_and_costs_a_metre():
    trial = Walker(WalkerSettings(legs=2)).quick_test(lambda state: 0, random.Random(0))
    assert trial.metrics["fell"] is True and trial.metrics["solved"] is False
    assert trial.metrics["greedy_return"] == pytest.approx(trial.metrics["distance"] - 1)


def test_a_learners_replay_ends_where_its_episodes_did():
    run = Run(make_spec("walker", "q-learning"))
    run.advance(Budget(evaluations=5))
    summary, walks = run.summary(), replay("walker", frame_of(run).request)
    ends = {name: e.walk.distance for name, e in zip(walks.names, walks.entrants, strict=True)}
    assert ends["current"] == summary["history"]["distance"][-1]
    assert ends["greedy"] == summary["metrics"]["distance"]


def test_genes_read_as_physical_values():
    assert Gene("Phase", -180, 180, "°").text(0.25) == "−90°"
    assert Gene("Leg length", 0.4, 0.9, "m").text(0.5) == "0.65 m"
