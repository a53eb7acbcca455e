"""Maze files: every variant reads alike, writing loses nothing, and refusals name their line."""

import re
from dataclasses import replace

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from algorithms.api import InputError
from app.catalog.setting_files import parse_assignments
from app.spec import make_spec
from sim.records.maze import Maze
from sim.records.maze_file import blocking_wall, read_maze, write_maze
from sim.records.maze_maps import MAPS

BODY = "20 30\n45\n80 90\n"
WALLS = "0 0 100 0\n50.5 10 50.5 70\n"
PLAIN = f"2\n{BODY}{WALLS}"
MAZE = Maze(((0, 0, 100, 0), (50.5, 10, 50.5, 70)), (20, 30), (80, 90), 45)


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        f"400\n{PLAIN}",
        f"0\n400\n{PLAIN}",
        f"1\n0\n400\n{PLAIN}",
        f"0\n400\n2\n{BODY}7 7\n{WALLS}",
        f"# walls\n2 # of them\n\n{BODY}\n  # outline\n{WALLS}\n\n",
        PLAIN.replace("\n", "\r\n"),
        PLAIN.replace("\n", "\r"),
        PLAIN.replace(" ", "\t").strip(),
        PLAIN.replace(" ", ", "),
        PLAIN.replace(" ", ","),
        f"sep=;\nMy maze\n\n{PLAIN}",
        PLAIN.replace(" ", ";").replace(".", ","),
        PLAIN.replace(" ", "\t").replace(".", ",").replace("45", "45,0"),
        re.sub(r"[\d.]+", r'"\g<0>"', PLAIN.replace(" ", ",")),
        PLAIN.replace("100", "1e2").replace("2\n", "2.0\n"),
    ],
)
def test_variants_give_one_maze(text):
    assert read_maze(text) == MAZE


def test_the_number_before_the_wall_count_is_the_time_allowed():
    assert read_maze(f"0\n600\n{PLAIN}").ticks == 600


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# nothing\n", "line 1: there is no maze"),
        (f"3\n{BODY}{WALLS}", "line 1: .* given as 3, but the file has 2"),
        (f"# count\n1\n{BODY}{WALLS}", "line 2: .* given as 1, but the file has 2"),
        (f"2.5\n{BODY}{WALLS}", "line 1: .*whole number"),
        (f"2001\n{BODY}" + "0 0 1 0\n" * 2001, "line 1: .* 0 to 2,000, not 2,001"),
        (f"99999\n{PLAIN}", "line 1: the number of ticks"),
        (f"0\n0\n0\n0\n{PLAIN}", "line 5: expected the start"),
        (BODY + WALLS, "line 1: a maze begins with the number of walls"),
        (PLAIN.replace("45\n", ""), "line 3: expected the heading"),
        ("2\n20 30\n45\n", "line 3: the file ends here, without the goal"),
        (PLAIN.replace("100 0", "100"), "line 5: expected a wall .* 3 numbers"),
        (PLAIN.replace("100", "1O0"), "line 5: '1O0' is not a number"),
        (PLAIN.replace("100", "nan"), "line 5: 'nan' is not a number"),
        (PLAIN.replace("100", "1e30"), "line 5: numbers must lie between"),
        (PLAIN.replace("20 30", "20,5 30,5"), "line 2: write decimals with a point"),
        (PLAIN.replace("0 0 100 0", "0;0;100,5"), "line 5: expected a wall .* 3 numbers"),
        (PLAIN.replace("0 0 100 0", "0,5;0;1.000;0"), "line 5: 1.000 could be thousands"),
        (f"ticks 600\n{PLAIN}", "line 1: 'ticks' is not a number"),
        (PLAIN.replace("0 0 100 0", "0\t0\t1,000\t0"), "line 5: 1,000 could be thousands"),
        (PLAIN.replace("0 0 100 0", '0,0,"100,5"'), "line 5: write decimals with a point"),
        pytest.param(PLAIN + "0 0 1 0\n" * 3000, "line 2005: .* at most 2,000 walls", id="long"),
        (PLAIN.replace("20 30", "43 30"), "line 2: the start is inside the wall on line 6"),
    ],
)
def test_refusals_name_the_line_and_the_reason(text, message):
    with pytest.raises(InputError, match=message):
        read_maze(text)


def test_the_most_walls_allowed_are_read():
    assert len(read_maze(f"2000\n{BODY}" + "0 0 1 0\n" * 2000).walls) == 2000


coordinate = st.floats(-10_000, 10_000)
point = st.tuples(coordinate, coordinate)
walls = st.lists(st.tuples(*[coordinate] * 4), max_size=5).map(tuple)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.builds(Maze, walls, point, point, st.floats(-360, 360), st.integers(1, 2000)))
def test_writing_and_reading_gives_the_same_maze(maze):
    assume(blocking_wall(maze) is None)
    assert read_maze(write_maze(maze)) == maze


@pytest.mark.parametrize("name", MAPS)
def test_built_in_mazes_are_valid_files(name):
    assert read_maze(write_maze(MAPS[name])) == MAPS[name]


def test_a_file_is_a_setting_and_its_fault_is_named(tmp_path):
    path = tmp_path / "mine.txt"
    path.write_text(PLAIN)
    spec = make_spec("maze", "ga", 0, parse_assignments("maze", [f"world.map={path}"]))
    assert read_maze(spec.settings["world"]["map"]) == MAZE
    path.write_text(PLAIN.replace("45", "east"))
    with pytest.raises(InputError, match=r"mine\.txt: line 3: 'east'"):
        parse_assignments("maze", [f"world.map={path}"])


def test_an_unknown_name_lists_the_mazes():
    with pytest.raises(InputError, match=r"world\.map.*hook, open, wall, medium, hard"):
        make_spec("maze", "ga", 0, {"world.map": "labyrinth"})


def spec_from_file(tmp_path, maze, *assignments):
    path = tmp_path / "maze.txt"
    path.write_text(write_maze(maze))
    given = parse_assignments("maze", [*assignments, f"world.map={path}"])
    return make_spec("maze", "novelty", 0, given)


@pytest.mark.parametrize("name", MAPS)
def test_a_built_in_maze_in_a_file_brings_what_its_name_brings(tmp_path, name):
    walls = tuple((*wall[2:], *wall[:2]) for wall in reversed(MAPS[name].walls))
    spec = spec_from_file(tmp_path, replace(MAPS[name], walls=walls))
    assert spec == make_spec("maze", "novelty", 0, {"world.map": name})


@pytest.mark.parametrize(
    ("maze", "assignments", "robot"),
    [
        (replace(MAPS["hard"], walls=MAPS["hard"].walls[:-1]), [], ("sensors", False, 250)),
        (replace(MAZE, ticks=600), [], ("sensors", False, 250)),
        (replace(MAZE, ticks=600), ["world.controller=steering"], ("steering", True, 100)),
        (MAZE, [], ("steering", True, 100)),
    ],
)
def test_other_files_bring_the_robot_that_they_were_made_for(tmp_path, maze, assignments, robot):
    world, algorithm = spec_from_file(tmp_path, maze, *assignments).settings.values()
    assert read_maze(world["map"]) == maze
    assert (world["controller"], world["sliding"], algorithm["population"]) == robot


def test_a_maze_written_into_a_lesson_or_a_saved_run_keeps_its_robot():
    spec = make_spec("maze", "novelty", 0, {"world.map": write_maze(MAPS["hard"])})
    assert spec.settings["world"]["controller"] == "steering"
