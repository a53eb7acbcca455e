"""Checks that reading a file costs in proportion to its size, and that refusing one is cheap."""

import json
import struct
import zipfile

import numpy as np

from algorithms.api import InputError
from app import storage
from app.catalog.setting_files import MAX_TEXT_FILE
from app.folders import home
from app.lessons.scenes import MAX_CHANGES, MAX_SCENES, read_lesson
from app.run import MAX_ROUNDS, Run
from app.run.record import Change, Moment
from app.spec import make_spec
from app.storage.zipped import MAX_BYTES, MAX_JSON_BYTES
from benchmarks.claims import Verdict
from benchmarks.endurance import fuzz
from benchmarks.endurance._capped import capped
from benchmarks.endurance._mutations import members_of, npy, zipped
from sim.records.grid import MAX_SIDE
from sim.records.maze_file import MAX_WALLS

SECONDS, MEGABYTES = 30, 2000
GROWTH = 8
"""How much more four times the size may cost. Linear growth gives 4, and quadratic 16."""
TRIES = 3
"""The quickest counts: what the system charges for fresh memory varies threefold."""
NOISE = 0.05, 10
"""Seconds and megabytes too few to compare."""
SCENE = '[[scenes]]\ntitle = "{}"\nworld = "grid"\nalgorithm = "sarsa"\n'
LESSON = 'title = "A lesson"\n' + SCENE.format("A scene")
read_map, read_maze = fuzz.Maps().read, fuzz.Mazes().read


def grid(rows, goal=0):
    floor = ["." * MAX_SIDE] * (rows - 2)
    return "\n".join(["S".ljust(MAX_SIDE, "."), *floor, ("." * goal + "G").ljust(MAX_SIDE, ".")])


def maze(walls):
    return f"{walls}\n20 30\n0\n80 90\n" + "".join(f"{n} 0 {n} 9\n" for n in range(walls))


def scenes(count):
    """Each has a map of its own, nearly as large as a file leaves room for."""
    maps = [grid(MAX_SIDE - 4 - n // MAX_SIDE, n % MAX_SIDE) for n in range(count)]
    listed = (f"{SCENE.format(n)}set.world.map = '''{text}'''\n" for n, text in enumerate(maps))
    return 'title = "A lesson"\n' + "".join(listed)


def planned_changes(count):
    return LESSON + '[[scenes.changes]]\ntarget = "algorithm"\nname = "alpha"\nvalue = 1\n' * count


def saved(rounds=1, changes=0):
    run = Run(make_spec("grid", "sarsa"))
    run.next_round()
    record, history = run.record, run.record.history
    history.replace_from(0, history.columns, np.repeat(history.table(), rounds, axis=0))
    record.changes = [Change(Moment(1, n + 1), "loop", "move", 0, True) for n in range(changes)]
    storage.save(path := home(f"large{storage.SUFFIX}"), [record])
    return path.read_bytes()


def edited(**fields):
    members = members_of(saved())
    index = json.loads(members["run.json"])
    index["runs"][0] |= fields
    return zipped(members | {"run.json": json.dumps(index)})


def with_member(name, contents, method=zipfile.ZIP_DEFLATED):
    return zipped({name: contents} | members_of(saved()) | {name: contents}, method)


def understated():
    """Its list of members says that 300 MB of JSON are 100 bytes."""
    data = bytearray(with_member("run.json", bytes(300_000_000)))
    struct.pack_into("<I", data, data.index(b"PK\1\2") + 24, 100)
    return bytes(data)


def overstated():
    """An array's header promises a terabyte."""
    array = npy([True]).replace(b"1,), }" + b" " * 12, b"1" + b"0" * 12 + b",), }")
    return with_member("arrays/bool.npy", array)


def filled(start, unit):
    return start + unit * ((MAX_TEXT_FILE - len(start)) // len(unit))


WITHIN = {
    "rows of a map": (read_map, grid, MAX_SIDE),
    "blank lines in a map": (read_map, lambda n: "SG" + "\n" * n, MAX_TEXT_FILE - 2),
    "walls": (read_maze, maze, MAX_WALLS),
    "comments in a maze": (read_maze, lambda n: maze(1) + "#\n" * n, MAX_TEXT_FILE // 2 - 20),
    "scenes with maps": (read_lesson, scenes, MAX_SCENES),
    "changes in a scene": (read_lesson, planned_changes, MAX_CHANGES),
    "rounds in a saved run": (storage.load, saved, MAX_ROUNDS),
    "changes in a saved run": (storage.load, lambda n: saved(1, n), MAX_JSON_BYTES // 100),
}
BEYOND = {
    "a map of too many bytes": (read_map, lambda: filled("SG", " ") + " "),
    "a map of one row": (read_map, lambda: filled("SG", ".")),
    "a map of one column": (read_map, lambda: filled("S\n", "G\n")),
    "a map of quotes": (read_map, lambda: filled("", "'.',")),
    "a map of brackets": (read_map, lambda: filled("", "][")),
    "a maze of one line": (read_maze, lambda: filled("", "1 ")),
    "a maze of one column": (read_maze, lambda: filled("", "1\n")),
    "a maze of too many walls": (read_maze, lambda: filled(maze(1), "0 0 1 0\n")),
    "too many scenes": (read_lesson, lambda: filled(LESSON, SCENE)),
    "too many changes": (read_lesson, lambda: planned_changes(MAX_CHANGES + 1)),
    "a name of many parts": (read_lesson, lambda: LESSON + "a." * 900_000 + "a = 1"),
    "nested lists": (read_lesson, lambda: filled(LESSON + "a = ", "[")),
    "a long number": (read_lesson, lambda: filled(LESSON + "seed = ", "9")),
    "a long hexadecimal": (read_lesson, lambda: filled(LESSON + "set.world.slip = 0x", "f")),
    "a long name": (read_lesson, lambda: LESSON + "set.world." + "n" * 1_900_000 + " = 1"),
    "too much JSON": (storage.load, lambda: with_member("run.json", b" " * 40_000_001)),
    "nested JSON": (storage.load, lambda: with_member("run.json", b"[" * 10**6)),
    "too many numbers": (storage.load, lambda: with_member("x", bytes(MAX_BYTES))),
    "an understated size": (storage.load, understated),
    "bzip2": (storage.load, lambda: with_member("x", b"", zipfile.ZIP_BZIP2)),
    "an overstated array": (storage.load, overstated),
    "a million bad changes": (storage.load, lambda: edited(changes=[0] * 10**6)),
    "many bad checkpoints": (storage.load, lambda: edited(checkpoints=dict.fromkeys(range(10**5)))),
}


def cost(read, make, *args, tries=1):
    """Make a file in one child and read it in others. The answer is the refusal, if any."""
    path = home("limits")

    def write():
        data = make(*args)
        path.write_bytes(data.encode() if isinstance(data, str) else data)

    def refusal():
        try:
            read(path)
        except InputError as error:
            return str(error)
        return None

    fuzz.warm_up()
    written = capped(write, seconds=SECONDS, megabytes=MEGABYTES)
    if written.fault:
        return written
    results = [capped(refusal, seconds=SECONDS, megabytes=MEGABYTES) for _ in range(tries)]
    return min(results, key=lambda result: result.seconds)


def check_growth(scale, seed):
    for name, (read, make, limit) in WITHIN.items():
        size = max(8, round(limit * min(1, scale)))
        less, more = (cost(read, make, n, tries=TRIES) for n in (size // 4, size))
        fault = less.fault or more.fault or less.answer or more.answer
        pairs = zip(less[2:], more[2:], NOISE, strict=True)
        linear = all(large <= GROWTH * max(small, noise) for small, large, noise in pairs)
        measured = (
            f"{more.seconds:.2f} s and {more.megabytes:.0f} MB; "
            f"a quarter, {less.seconds:.2f} s and {less.megabytes:.0f} MB"
        )
        yield Verdict(f"{size:,} {name}", fault or measured, linear and not fault)


def check_refusals(scale, seed):
    """With a `scale` below 1, only some of the files are tried."""
    gap = max(1, round(1 / scale))
    results = {name: cost(*BEYOND[name]) for name in list(BEYOND)[seed % gap :: gap]}
    faults = 0
    for name, result in results.items():
        quick = result.seconds < fuzz.REFUSAL_SECONDS and result.megabytes < fuzz.MEGABYTES / 2
        if not (quick and result.answer and len(result.answer) < fuzz.REFUSAL_LENGTH):
            faults += 1
            print(f"{name}: {result!r:.400}", flush=True)
    seconds = max((result.seconds for result in results.values()), default=0)
    megabytes = max((result.megabytes for result in results.values()), default=0)
    measured = (
        f"{len(results) - faults} of {len(results)}, in {seconds:.2f} s and {megabytes:.0f} MB"
    )
    yield Verdict("files past a limit are refused quickly", f"{measured} at most", not faults)
