"""Every challenge fails as it is set, and passes with a known solution."""

from dataclasses import replace

import numpy as np

from app.lessons.challenges import Submission, challenges, mark
from app.opening import run_to_budget
from benchmarks.claims import Verdict
from sim.records.maze_file import write_maze
from sim.records.maze_maps import MAPS

SOLUTIONS = {
    "how-much-exploring": {"algorithm.epsilon": 0.06},
    "safe-route": {"algorithm.gamma": 1.0, "world.slip": 0.04},
    "giving-up": {"world.step_reward": -1.8},
    "read-the-neuron": {"world.juice": 1.6, "world.chance": 0.25},
    "size-of-the-cloud": {"algorithm.sigma": 0.03},
    "spend-the-budget": {"algorithm.population": 150},
    "a-small-network": {"algorithm.add_node": 0.05},
}


def room_with(walls, start):
    room = MAPS["open"]
    return {"world.map": write_maze(replace(room, start=start, walls=room.walls + walls))}


def passes(name, settings=(), genome=()):
    return mark(challenges()[name], Submission(dict(settings), genome=genome)).passed


def claim_settings(tally):
    for name, solution in SOLUTIONS.items():
        before, after = tally.map(passes, [(name,), (name, tuple(solution.items()))])
        yield Verdict(f"{name} fails as set, then passes", f"{before}, {after}", after > before)


def claim_maze(tally):
    spiral = ((140, 0, 140, 150), (140, 150, 50, 150), (50, 150, 50, 50))
    mazes = {
        "A dead end beside the goal passes": (room_with(spiral, (115, 30)), True),
        "One short wall fails": (room_with(((140, 0, 140, 60),), (30, 170)), False),
        "A goal that is walled off fails": (room_with(((140, 0, 140, 200),), (30, 170)), False),
    }
    for claim, (settings, wanted) in mazes.items():
        (passed,) = tally.map(passes, [("fool-the-objective", tuple(settings.items()))])
        yield Verdict(claim, f"passed: {passed}", passed == wanted)


def claim_walker(tally):
    """Follow the hint: take the champion's genes, and move one of them a little."""
    name = "design-a-walker"
    (run,) = run_to_budget(challenges()[name].opening())
    champion = run.loop.scored["champion"][0][0]
    nudges = [size * way for way in np.eye(4) for size in (-0.1, -0.05, -0.02, 0.02, 0.05, 0.1)]
    near = np.clip(champion + np.array(nudges), 0, 1)
    fitness = run.loop.problem.evaluate(near).fitness
    designs = [(0.5,) * 4, tuple(champion), tuple(near[fitness.argmax()])]
    middle, copied, nudged = tally.map(passes, [(name, (), design) for design in designs])
    yield Verdict("The sliders as they start fail", f"passed: {middle}", not middle)
    yield Verdict("A copy of the champion fails", f"passed: {copied}", not copied)
    better = f"{np.count_nonzero(fitness > run.loop.best_so_far + 0.01)} of {len(near)} do"
    yield Verdict("A nudge to one of the champion's genes passes", better, nudged)
