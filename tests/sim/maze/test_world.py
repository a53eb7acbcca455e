"""The maze's physics, senses and scores, against hand-worked values and pymunk's own queries."""

import math
import random

import numpy as np
import pymunk
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from algorithms.api import InputError
from app.run import Budget, Run, frames
from app.spec import make_spec
from benchmarks.speed.maze import plain
from sim.maze.sensors import NEAR, RANGE, Senses
from sim.maze.settings import MazeSettings
from sim.maze.world import MazeProblem, MazeWorld
from sim.records.maze import RADIUS, RANGEFINDERS, Maze
from sim.records.maze_file import blocking_wall, write_maze
from sim.records.maze_maps import MAPS

UP, RIGHT, DOWN, LEFT = range(4)
SENSORS = {"map": "hard", "controller": "sensors", "sliding": False, "time_allowed": 0.5}


def problem(**values):
    return MazeProblem(MazeSettings(**values))


def randoms(found, count, seed=0):
    return found.space.sample(np.random.default_rng(seed), count)


def crossings(maze, track):
    """How many ticks carry a robot's centre across a wall."""

    def side(a, b, p):
        along, offset = b - a, p - a
        return along[..., 0] * offset[..., 1] - along[..., 1] * offset[..., 0]

    p, q = track[:-1, :, None], track[1:, :, None]
    a, b = maze.ends[:, 0], maze.ends[:, 1]
    return int(((side(a, b, p) * side(a, b, q) < 0) & (side(p, q, a) * side(p, q, b) < 0)).sum())


def test_turns_add_up_and_each_move_is_16_cm():
    found = problem(map="open", moves=3, max_turn=90)
    genome = np.array([[0.5, 0.0, 0.5]])  # straight on, then left, which is up the page
    assert found.journeys(genome).track[-1, 0] == pytest.approx((30 + 16, 170 - 32))
    scores = found.evaluate(genome)
    left_to_go = math.dist((46, 138), (170, 30)) - 5
    assert scores.behaviour[0] == pytest.approx((46 / 200, 62 / 200))
    assert scores.fitness[0] == pytest.approx(1 - left_to_go / math.hypot(200, 200))
    assert (scores.details["steps"][0], scores.details["reached"][0]) == (12, False)


def test_a_robot_stops_in_the_goal_with_full_marks():
    scores = problem(map="open", max_turn=90).evaluate(np.array([[0.25] + [0.5] * 55]))
    assert (scores.fitness[0], scores.details["reached"][0]) == (1, True)
    assert scores.details["steps"][0] == math.ceil((140 * math.sqrt(2) - 5) / 4)


@pytest.mark.parametrize(("sliding", "height"), [(True, (30, 40)), (False, (104, 110))])
def test_walls_stop_a_robot_and_slippery_ones_let_it_slide(sliding, height):
    maze = Maze(((80, -100, 80, 200),), (20, 160), (170, 170), heading=-45)
    found = problem(map=write_maze(maze), sliding=sliding, moves=13)
    x, y = found.journeys(np.full((1, 13), 0.5)).track[-1, 0]
    assert x == pytest.approx(80 - RADIUS, abs=0.2)
    assert height[0] - 5 < y < height[1]


@pytest.mark.parametrize("name", MAPS)
@pytest.mark.parametrize("values", [{"max_turn": 180}, {"max_turn": 20}, SENSORS])
def test_no_robot_passes_through_a_built_in_wall(name, values):
    found = problem(**values | {"map": name})
    assert crossings(found.maze, found.journeys(randoms(found, 64)).track) == 0


place = st.integers(0, 120).map(float)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.tuples(*[place] * 4), max_size=12), st.booleans())
def test_no_robot_passes_through_any_wall_or_leaves_the_floor(walls, sliding):
    maze = Maze(tuple(walls), (-10, 60), (130, 130))
    assume(blocking_wall(maze) is None)
    found = problem(map=write_maze(maze), sliding=sliding, max_turn=30)
    track = found.journeys(randoms(found, 32)).track
    assert crossings(maze, track) == 0
    assert np.abs(maze.place(maze.behaviour(track)) - track).max() < RADIUS


@pytest.mark.parametrize("sliding", [True, False])
@pytest.mark.parametrize(("mouth", "length"), [(60, 170), (18, 170), (18, 500), (17, 2500)])
def test_no_robot_squeezes_through_the_tip_of_a_wedge(sliding, mouth, length):
    walls = (0, -mouth / 2, length, 0), (0, mouth / 2, length, 0)
    maze = Maze(walls, (-30, 0), (length + 50, 0))
    found = problem(map=write_maze(maze), sliding=sliding, moves=200, max_turn=5)
    track = found.journeys(np.full((1, 200), 0.5)).track
    assert crossings(maze, track) == 0
    assert maze.clearances(track[-1, 0]).min() > RADIUS / 2


@pytest.mark.parametrize("values", [{}, {"sliding": False}, SENSORS, SENSORS | {"sliding": True}])
def test_a_score_does_not_depend_on_who_shares_the_space(values):
    found = problem(**values)
    genomes = randoms(found, 150)
    together = found.evaluate(genomes).behaviour
    order = np.random.default_rng(1).permutation(150)[:77]
    assert np.array_equal(found.evaluate(genomes[order]).behaviour, together[order])
    for row in (0, 70, 149):
        assert np.array_equal(found.evaluate(genomes[[row]]).behaviour, together[[row]])


def test_the_crowd_ends_where_a_plain_loop_does():
    found = problem()
    genomes = randoms(found, 8)
    ends = [plain(found, genome)[1] for genome in genomes]
    assert found.journeys(genomes).track[-1] == pytest.approx(np.array(ends), abs=1e-3)


@pytest.mark.parametrize("name", ["medium", "hard"])
def test_rangefinders_agree_with_pymunk_and_the_radar_with_trigonometry(name):
    maze, rng, space = MAPS[name], np.random.default_rng(0), pymunk.Space()
    space.add(*(pymunk.Segment(space.static_body, wall[:2], wall[2:], 0) for wall in maze.walls))
    places, headings = maze.place(rng.random((100, 2))), rng.uniform(-7, 7, 100).astype("f4")
    sensed = Senses(maze, 100)(places, np.cos(headings), np.sin(headings))
    for (x, y), heading, inputs in zip(places.tolist(), headings.tolist(), sensed, strict=True):
        for degrees, reading in zip(RANGEFINDERS, inputs, strict=False):
            ray = pymunk.Vec2d(RANGE, 0).rotated(heading + math.radians(degrees))
            hit = space.segment_query_first((x, y), ray + (x, y), 0, pymunk.ShapeFilter())  # noqa: RUF005
            assert NEAR * (reading + 1) == pytest.approx(
                RANGE * hit.alpha if hit else RANGE, abs=0.1
            )
        bearing = math.atan2(maze.goal[1] - y, maze.goal[0] - x) - heading
        assert inputs[6:].tolist() == np.eye(4)[round(bearing / (math.pi / 2)) % 4].tolist()


def test_outputs_accelerate_the_robot_up_to_its_limit():
    found = problem(map="open", controller="sensors", hidden=0, time_allowed=0.25)
    genome = np.full((1, 22), 0.5)
    genome[0, -1] = 1  # the bias of the speed, and nothing else
    moved = np.diff(found.journeys(genome).track[:12, 0, 0])
    push = 0.5 * math.tanh(found.controller.brain.weight_limit)
    assert moved == pytest.approx(np.minimum(push * np.arange(11), 3), abs=1e-4)


@pytest.mark.parametrize(
    ("algorithm", "values"),
    [
        ("ga", {}),
        ("novelty", {"algorithm.population": 300}),
        ("map-elites", {"world.map": "medium", "algorithm.population": 20}),
        ("neat", {"world.map": "hard", "algorithm.population": 20}),
    ],
)
def test_a_replay_ends_exactly_where_the_scored_run_did(algorithm, values):
    run = Run(make_spec("maze", algorithm, 3, values))
    run.advance(Budget(rounds=3))
    request, _ = run.loop.view()
    replay = frames.replay("maze", request)
    assert np.array_equal(
        replay.maze.behaviour(replay.journeys.track[-1]), request.scores.behaviour
    )
    assert type(run.summary()["metrics"]["reached"]) is bool


def test_a_new_maze_mid_run_scores_the_next_generation():
    run = Run(make_spec("maze", "novelty"))
    run.advance(Budget(rounds=2))
    run.change("world", {"map": write_maze(MAPS["open"])})
    run.advance(Budget(rounds=3))
    assert frames.replay("maze", run.loop.view()[0]).maze == MAPS["open"]


def test_the_published_mazes_bring_the_published_robot():
    world = make_spec("maze", "novelty", 0, {"world.map": "hard"}).settings["world"]
    assert (world["controller"], world["sliding"], world["goal_radius"]) == ("sensors", False, 5)


def test_neat_refuses_a_list_of_turns():
    with pytest.raises(InputError, match="sensors"):
        Run(make_spec("maze", "neat", 0, {"world.controller": "steering"}))


def compass(**values):
    return MazeWorld(MazeSettings(**values)).environment(random.Random(0))


def test_a_learner_moves_a_square_at_a_time_and_only_arriving_pays():
    environment = compass(map="open", squares=10)
    assert environment.reset() == 81
    steps = [environment.step(action) for action in [UP] * 7 + [RIGHT] * 7]
    assert [state for state, *_ in steps[:-1]] == [*range(71, 10, -10), *range(12, 18)]
    assert {tuple(rest) for _, *rest in steps[:-1]} == {(-1, False, False)}
    assert steps[-1][1:] == (100, True, False)


def test_a_wall_holds_a_learner_until_its_time_runs_out():
    environment = compass(max_moves=10)
    environment.reset()
    steps = [environment.step(RIGHT) for _ in range(10)]
    assert steps[-1] == (10 * 12 + 8, -1, False, True)
    assert not any(truncated for *_, truncated in steps[:-1])


def test_episodes_replay_exactly_and_the_greedy_path_is_judged():
    run = Run(make_spec("maze", "q-learning", 0, {"world.map": "open", "world.squares": 5}))
    run.advance(Budget(evaluations=60))
    replay = frames.replay("maze", run.loop.view()[0])
    assert replay.episodes["current"].track[:, 0].tolist() == [
        list(point) for point in run.loop.environment.track
    ]
    metrics = run.summary()["metrics"]
    assert metrics["reached"] is True
    assert replay.episodes["greedy"].reached[0]
    assert metrics["greedy_return"] == 100 - (replay.moves["greedy"] - 1)
