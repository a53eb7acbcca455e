"""Maps in text: the ways people write them, and what is said when they are wrong."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from algorithms.api import InputError
from app import storage
from app.catalog.setting_files import parse_assignments
from app.run import Budget, Run
from app.spec import make_spec
from sim.grid.maps import map_of
from sim.records.grid import GridMap
from sim.records.grid_file import read_map

FIXTURES = Path(__file__).parents[2] / "app" / "fixtures"


@pytest.mark.parametrize(
    "text",
    [
        "SFFF\nFHFH\nFFFH\nHFFG",
        "\r\ns...\r\n.h.h\r\n\r\n...h\r\nh..g\r\n",
        '["SFFF", "FHFH", "FFFH", "HFFG"]',
        "[\n  'SFFF',\n  'FHFH',\n  'FFFH',\n  'HFFG',\n],",
        "[“SFFF”, “FHFH”, “FFFH”, “HFFG”]",
        'S F F F\nF,H,F,H\nF\tF\tF\tH\n"H";"F";"F";"G"',
        "[['S','F','F','F'], ['F','H','F','H'], ['F','F','F','H'], ['H','F','F','G']]",
        "[[b'S' b'F' b'F' b'F']\n [b'F' b'H' b'F' b'H']\n [b'F' b'F' b'F' b'H']\n"
        " [b'H' b'F' b'F' b'G']]",
        'desc=["SFFF", "FHFH", "FFFH", "HFFG"]',
        'gym.make("FrozenLake-v1", desc=["SFFF", "FHFH",\n "FFFH", "HFFG"], is_slippery=False)',
        "array([[b'S', b'F', b'F', b'F'],\n       [b'F', b'H', b'F', b'H'],\n"
        "       [b'F', b'F',\n        b'F', b'H'],\n       [b'H', b'F', b'F', b'G']], dtype='|S1')",
        "np.array(['SFFF', 'FHFH', 'FFFH', 'HFFG'], dtype='<U4')",
        '"4x4": [\n  "SFFF",  # the start\n  "FHFH",\n  "FFFH",\n  "HFFG"\n],',
        '("SFFF", "FHFH", "FFFH", "HFFG")',
        '"SFFF",\n"FHFH",\n"FFFH",\n"HFFG"',
        '"S,F,F,F"\n"F,H,F,H"\n"F,F,F,H"\n"H,F,F,G"',
        '["S   ", " H H", "   H", "H  G"]',
        "[S,,,]\n[,H,,H]\n[,,,H]\n[H,,,G]",
        "[S F F F; F H F H; F F F H; H F F G]",
        "[S,F,F,F]\n[F,H,F,H]\n[F,F,F,H]\n[H,F,F,G]",
        'lake = """\n    SFFF\n    FHFH\n    FFFH\n    HFFG\n"""',
        "```text\nSFFF\nFHFH\nFFFH\nHFFG\n```",
        "\tSFFF  \n\tFHFH\n  FFFH\nHFFG\t",
        "S  .  .  .\n.  H  .  H\n.  .  .  H\nH  .  .  G",
        "Frozen lake,,,,,\n,,,,,\n,S,F,F,F,\n,F,H,F,H,\n,F,F,F,H,\n,H,F,F,G,\n,,,,,",
        "Frozen lake;;;\nS;;;\n;H;;H\n;;;H\nH;;;G",
        "S\t\t\t\r\n\tH\t\tH\r\n\t\t\tH\r\nH\t\t\tG\r\n",
        '"S","","",""\r\r\n"","H"," ","H"\r\r\n"","","","H"\r\r\n"H","","","G"',
        "S\n,H,,H\n,,,H\nH,,,G",
        "S\n H H\n   H\nH  G",
    ],
)
def test_frozen_lake_reads_alike_however_it_is_written(text):
    assert read_map(text).rows == ("S...", ".H.H", "...H", "H..G")


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("S,,,,G\n,,,,\n,H,H,,\n", "S...G ..... .HH.."),
        ("S    G\n", "S....G"),
        ("S . . G", "S..G"),
        ("H H H\nH S G", "HHH HSG"),
        ("   G\nS   ", "...G S..."),
        ("S  H\n    \n   G", "S..H .... ...G"),
        (",,,,\n,#,#,#,#\n,#,S,,G\n,#,#,#,#\n,,,,", "#### #S.G ####"),
        ("%%%%%%\n%P  o%\n%%% .%\n%%%%%%\n", "###### #S...# ###.G# ######"),
        ("#####\n#A  #\n### #\n#B  #\n#####\n", "##### #S..# ###.# #G..# #####"),
        ("  ####\n  #A\n  # # \n  #B##", "#### #S.. #.#. #G##"),
        ("S,0,0\n1,1,0\nG,0,0", "S.. ##. G.."),
        ("S00\n110\nG00", "S.. ##. G.."),
        ("type octile\nheight 2\nwidth 3\nmap\nS.T\n@.G", "S.# #.G"),
    ],
)
def test_blanks_and_other_courses_marks_give_the_map_that_was_drawn(text, rows):
    assert read_map(text) == GridMap(tuple(rows.split()))


@pytest.mark.parametrize(
    "text",
    [
        ". . . .\n. # . 0.5\nS . . -10",
        "   _  _  _   _\n   _  #  _ 0.5\n   S  _  _ −10",
        ".;;;\n;#;;0,5\nS;;;-10",
        ".\t\t\t\n\t#\t\t0,5\nS\t\t\t-10",
        "grid = [[' ',' ',' ',' '],\n  [' ','#',' ',+0.5],\n  ['S',' ',' ',-10]]",
    ],
)
def test_a_number_is_an_exit_with_that_reward(text):
    assert read_map(text) == GridMap(("....", ".#.G", "S..H"), ((7, 0.5), (11, -10)))


@st.composite
def maps(draw, kinds):
    """A start beside a goal, and anything else around them."""
    height, width = draw(st.integers(1, 4)), draw(st.integers(1, 4))
    size = max(2, height * width)
    grid = GridMap.of("S" + "." * (size - 1), width, {}).painted(1, "G")
    for state in range(2, size):
        grid = grid.painted(state, draw(st.sampled_from(kinds)))
    return GridMap(grid.rows[::-1]) if not grid.prizes and draw(st.booleans()) else grid


@settings(max_examples=100)
@given(maps([".", "#", "H", 1, 0, 2, 3, -0.25, 1000, 1e-7]), st.sampled_from(["G", 1, 10]))
def test_a_painted_map_is_read_back_as_it_is(grid, goal):
    grid = grid.painted(int(grid.where("G").argmax()), goal)
    assert read_map(grid.text) == grid


@settings(max_examples=400)
@given(maps("...#HC"), st.sampled_from(["", " ", ",", ";", "\t", ", "]), st.sampled_from(". "))
def test_a_map_is_never_read_as_another(grid, between, floor):
    text = "\n".join(between.join(row.replace(".", floor)) for row in grid.rows)
    try:
        assert read_map(text) == grid
    except ValueError as error:
        assert " may be " in str(error)
        assert floor == " " or (between == " " and grid.shape == (1, 2)) or "." not in grid.text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("S..\n\n..\n..G", "line 3 has a row of 2 cells, but the first row has 3"),
        ("#####\n#S. G\n#####", "line 2 has spaces that may be floor"),
        ("S G", "line 1 has spaces that may be floor"),
        ("S .   . G", "line 1 has spaces that may be floor"),
        ("# # # #\n# S   G", "line 1 has spaces that may be floor"),
        (" .G\nS. ", "line 2 has spaces that may be floor"),
        ("S  G\n\nH  H", "line 2 is blank, so it may be a row of floor"),
        ("S,.,G\n,,\n.,.,.", "line 2 is blank, so it may be a row of floor"),
        ("S,,G\n,,", "blank cells below the map may be floor or only padding"),
        (",S,,G", "blank cells left of the map"),
        ("S,,1,G", "1 may be a wall or an exit"),
        ("S,0,10", "0 may be floor or an exit"),
        ("S..1", "line 1 has the digit 1"),
        ("S;.;1,000", "comma may mark decimals or thousands"),
        ("1.000\t\tS\t\t5", "point may mark decimals or thousands. Write 1 or 1000"),
        ("S . -2.500 G", "point may mark decimals or thousands"),
        ("S . 1001", "±1000 at most"),
        ("S -1 10", "unreachable.*Each number is an exit"),
        ("S,1,G\n0,1,0", "unreachable.*0 is floor and 1 is wall"),
        ("0,1,2\nS,.,G", "line 1 counts 0, 1, 2"),
        (".... top row\nS..G", "line 1"),
        ("wall,,\nS,,G", "line 1 has 'wall'"),
        ("0,0,1\n1,0,0", "sheet of 0s and 1s, which marks no start and no goal"),
        ("type octile\nheight 1\nwidth 3\nmap\n.@.", "MovingAI map, which marks no start"),
        ("o---o---o\n| S   G |\no---o---o", "micromouse maze, whose thin walls"),
        ("%%%%%\n%P.G%\n%%%%%", "Pacman layout with ghosts"),
        ("%%%%%\n%P..%\n%%%%%", "Pacman layout with 2 dots"),
        ("S" * 300_000, "too long"),
        ("S..\n.x.\n..G", "line 2 has 'x'"),
        ("...\n..G", "no start"),
        ("S..\nS.G", "line 2 has a second start"),
        ("S..\n..H", "no goal"),
        (" \n[]", "empty"),
        ("S#G", "unreachable"),
        ("SHG", "unreachable"),
        ("S.C\n.C.\nC.G", "unreachable"),
        ("S" + "." * 99 + "G", "line 1 takes the map past 100 × 100"),
        ("S\n" + ".\n" * 99 + "G", "line 101 takes the map past 100 × 100"),
    ],
    ids=lambda text: text[:30],
)
def test_a_bad_map_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=f"world.map: .*{cause}"):
        make_spec("grid", "q-learning", 0, {"world.map": text})


def test_a_file_is_read_and_named_in_its_errors(tmp_path):
    path = tmp_path / "mine.txt"
    path.write_text("s.\n.g\n", encoding="utf-8-sig")
    settings = parse_assignments("grid", [f"world.map={path}"])
    assert map_of(settings["world.map"]).rows == ("S.", ".G")
    path.write_text("S.\n.G.\n")
    with pytest.raises(InputError, match=r"mine\.txt: line 2"):
        parse_assignments("grid", [f"world.map={path}"])


def test_painting_moves_the_start_and_never_covers_it():
    grid = read_map("S.\n.G")
    assert grid.painted(1, "S").rows == (".S", ".G")
    assert grid.painted(2, "#").rows == ("S.", "#G")
    assert grid.painted(0, "#") == grid


def test_a_format_1_run_keeps_the_maps_that_it_ran_on():
    """They were typed as S,,H,,G and S  # G, among other rows."""
    (record,) = storage.load(FIXTURES / "format-1-grid-blanks.twoclocks")
    assert map_of(record.spec.settings["world"]["map"]).rows == ("SHG", "...")
    assert Run(record).loop.world.rules.grid.rows == ("S#G", "...")


def test_a_format_1_plan_that_never_arrived_is_finished():
    run = Run(*storage.load(FIXTURES / "format-1-grid-undiscounted.twoclocks"))
    assert not run.finished
    run.advance(Budget(evaluations=100))
    assert run.finished
    assert run.loop.metrics()["length"] == 4


@pytest.mark.parametrize(
    ("text", "mark"),
    [("S..|...\n...|..G", "|"), ("S..,..G", ","), ("######\n#S\t G#\n######", "\t")],
)
def test_a_mark_within_a_row_is_never_taken_for_a_line_end(text, mark):
    with pytest.raises(ValueError, match="within a row") as refusal:
        read_map(text)
    assert repr(mark) in str(refusal.value)


def test_decimal_commas_between_spaces_are_numbers():
    assert read_map("0,5 . S . . 1,5") == read_map("0.5 . S . . 1.5")
