"""No robot gets through what is too narrow for it, or to a goal that a wall hides."""

import math
import random
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.run import Budget, Run
from app.spec import make_spec
from sim.maze.sensors import NEAR, Senses
from sim.maze.settings import MazeSettings
from sim.maze.survey import cut_off, survey
from sim.maze.world import MazeProblem, MazeWorld
from sim.records.maze import RADIUS, Maze, rectangle
from sim.records.maze_file import write_maze
from sim.records.maze_maps import MAPS

UP, RIGHT, DOWN, LEFT = range(4)
SHAPES = ("door", "corridor", "funnel", "taper", "tip")


def divided(shape, gap):
    """A room with the start on the left of x = 0, and one gap to the right. Its middle is y = 0."""
    half = gap / 2
    upper = {
        "door": [(0, -60, 0, -half)],
        "corridor": [(0, -60, 0, -half), (0, -half, 25, -half)],
        "funnel": [(-40, -60, 0, -half)],
        "taper": [(-45, -60, -45, -half - 2), (-45, -half - 2, 0, -half)],
        "tip": [(0, -60, 0, -half)],
    }[shape]
    lower = [(x1, -y1, x2, -y2) for x1, y1, x2, y2 in upper]
    if shape == "tip":  # the end of one wall faces the side of another
        lower = [(-20, half, 20, half), (20, half, 20, 60)]
    return Maze((*rectangle(-90, -60, 90, 60), *upper, *lower), (-70, 0), (70, 0), ticks=120)


def turned(maze, degrees):
    def turn(x, y):
        point = complex(x, y) * np.exp(1j * math.radians(degrees))
        return float(point.real), float(point.imag)

    walls = tuple((*turn(*wall[:2]), *turn(*wall[2:])) for wall in maze.walls)
    return Maze(walls, turn(*maze.start), turn(*maze.goal), degrees, maze.ticks)


def furthest(maze, degrees, sliding, seed):
    """How far to the right of the gap each kind of robot gets, with the maze turned."""
    rng, text = np.random.default_rng(seed), write_maze(turned(maze, degrees))
    world = MazeSettings(map=text, sliding=sliding, moves=24, max_turn=8)
    turns = np.vstack([np.full(24, 0.5), rng.random((24, 24))])
    weights = np.vstack([np.full(22, 0.5), rng.normal(0.5, 0.002, (8, 22))])
    weights[:, -1] = 1  # full speed ahead
    sensing = MazeProblem(world.model_copy(update={"controller": "sensors"}))
    tracks = [MazeProblem(world).journeys(turns).track, sensing.journeys(weights).track]
    compass = MazeWorld(world.model_copy(update={"squares": 5})).environment(random.Random(0))
    compass.reset()
    ahead = (RIGHT + round(degrees / 90)) % 4
    for action in [ahead] * 5 + rng.choice([ahead, ahead, *range(4)], 40).tolist():
        compass.step(action)
    tracks.append(np.array(compass.track))
    way = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return [float((track @ way).max()) for track in tracks]


situations = {
    "shape": st.sampled_from(SHAPES),
    "degrees": st.floats(-180, 180),
    "sliding": st.booleans(),
    "seed": st.integers(0, 999),
}


@settings(max_examples=40, derandomize=True, deadline=None)
@given(gap=st.floats(0.5, 15.99) | st.floats(12, 15.99), **situations)
def test_no_robot_passes_a_gap_narrower_than_itself(gap, shape, degrees, sliding, seed):
    maze = divided(shape, gap)
    beyond = 20 if shape == "tip" else 0  # the room under the lower wall is on the start's side
    assert max(furthest(maze, degrees, sliding, seed)) < beyond
    assert cut_off(turned(maze, degrees), 5)


@settings(max_examples=20, derandomize=True, deadline=None)
@given(gap=st.floats(16.05, 18), **situations)
def test_robots_pass_a_gap_a_little_wider_than_themselves(gap, shape, degrees, sliding, seed):
    maze = divided(shape, gap)
    steering, sensing, _ = furthest(maze, degrees, sliding, seed)
    *_, compass = furthest(maze, 90 * round(degrees / 90), sliding, seed)
    assert min(steering, sensing, compass) > 40
    assert not cut_off(turned(maze, degrees), 5)


def test_a_seal_does_not_close_the_way_past_its_gap():
    """The robot goes round a wall's end that is 16.5 cm from both sides of a 15.9 cm gap."""
    tip = -math.sqrt(16.5**2 - 7.95**2)
    walls = (
        *rectangle(-90, -60, 90, 60),
        (0, -60, 0, tip),
        (-7.95, 0, -7.95, 60),
        (7.95, 0, 7.95, 60),
    )
    maze = Maze(walls, (-60, -30), (60, -30))
    assert len(survey(maze).seals)
    assert not cut_off(maze, 5)
    found = MazeProblem(MazeSettings(map=write_maze(maze), moves=12, max_turn=25))
    track = found.journeys(np.random.default_rng(0).random((200, 12))).track
    assert track[..., 0].max() > 30


@pytest.mark.parametrize("degrees", [0.2, 1, 4, 10])
def test_a_slippery_robot_goes_no_further_down_a_thin_wedge_than_it_fits(degrees):
    slope = math.tan(math.radians(degrees / 2))
    length = 8.6 / slope
    maze = Maze(((0, -8.6, length, 0), (0, 8.6, length, 0)), (-30, 0), (length + 50, 0))
    found = MazeProblem(MazeSettings(map=write_maze(maze), moves=60))
    deepest = found.journeys(np.full((1, 60), 0.5)).track[..., 0].max()
    assert 15.7 < 2 * (length - deepest) * slope < 17.2


@pytest.mark.parametrize("name", MAPS)
def test_built_in_mazes_are_closed_and_have_a_way_through(name):
    assert not survey(MAPS[name]).fenced
    assert not cut_off(MAPS[name], 5)


def test_a_wall_hides_the_part_of_the_goal_behind_it():
    """The hook's goal is 30 cm behind a wall, and a robot against that wall is 38 cm from it."""
    found = MazeProblem(MazeSettings(goal_radius=40, moves=5))
    scores = found.evaluate(np.full((1, 5), 0.5))
    assert not scores.details["reached"][0]
    assert scores.details["distance_left"][0] == pytest.approx(RADIUS, abs=0.2)
    assert scores.fitness[0] == pytest.approx(1 - RADIUS / math.hypot(240, 240), abs=1e-3)
    assert found.maze.shortfall(np.array([[210, 171], [210, 160]]), 40) == pytest.approx([0, 10])
    compass = MazeWorld(MazeSettings(goal_radius=40)).environment(random.Random(0))
    compass.reset()
    assert not any(compass.step(RIGHT)[2] for _ in range(5))


@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.floats(-180, 180), st.floats(2, 40), st.booleans())
def test_a_walled_in_goal_is_never_reached_and_never_worth_full_marks(degrees, radius, sliding):
    walls = *rectangle(-70, -70, 70, 70), *rectangle(-6, -6, 6, 6)
    maze = turned(Maze(walls, (-50, 0), (0, 0)), degrees)
    world = MazeSettings(map=write_maze(maze), goal_radius=radius, sliding=sliding, moves=12)
    scores = MazeProblem(world).evaluate(np.random.default_rng(0).random((40, 12)))
    assert not scores.details["solved"].any()
    assert scores.fitness.max() < 0.99
    assert cut_off(maze, radius)


def test_rangefinders_see_the_fence_where_the_walls_leave_a_way_to_it():
    maze = Maze(rectangle(0, 0, 100, 100)[:3], (30, 50), (70, 50))  # open on the left
    assert survey(maze).fenced
    front, back = Senses(maze, 1)(np.array([maze.start]), np.ones(1), np.zeros(1))[0, [2, 5]]
    assert (NEAR * (front + 1), NEAR * (back + 1)) == pytest.approx((70, 30 + RADIUS), abs=0.01)


def test_the_two_sides_of_a_wall_through_a_square_are_two_states():
    """Squares are 50 cm wide. The wall is at x = 70, and its square's middle at x = 75."""
    maze = Maze((*rectangle(0, 0, 200, 200), (70, 0, 70, 150)), (60, 25), (175, 25))

    def state_at(start):
        world = MazeSettings(map=write_maze(replace(maze, start=start)), squares=4)
        return MazeWorld(world).environment(random.Random(0)).reset()

    assert (state_at((60, 25)), state_at((80, 25)), state_at((60, 175))) == (0, 1, 13)


def test_q_learning_finds_the_way_though_walls_run_through_its_squares():
    run = Run(make_spec("maze", "q-learning", 0, {"world.squares": 6}))
    run.advance(Budget(evaluations=300))
    assert run.summary()["metrics"]["reached"]


@pytest.mark.parametrize("algorithm", ["ga", "q-learning"])
def test_a_run_says_when_its_goal_is_cut_off(algorithm):
    for gap, is_cut_off in ((13, True), (20, False)):
        run = Run(make_spec("maze", algorithm, 0, {"world.map": write_maze(divided("door", gap))}))
        run.next_round()
        assert ("cut off" in run.loop.metrics().get("warning", "")) == is_cut_off
