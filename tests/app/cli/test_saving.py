"""However a command ends, and wherever it is told to write, no work is lost."""

import errno
import json
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from app import catalog, storage
from app.cli import run_command_line, saving
from app.plugins import loading
from app.storage import atomic, autosaves

SMALL = "run --world landscape --algorithm ga --set algorithm.population=10 --workers 1"
OFTEN = (
    "import sys; from app.cli import saving, run_command_line; saving.INTERVAL = {};"
    "sys.exit(run_command_line(sys.argv[1:]))"
)
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signals")


@pytest.fixture
def twoclocks(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def call(line, status=0):
        assert run_command_line(line.split()) == status
        return capsys.readouterr()

    yield call
    catalog.set_plugins([])


def rounds(path):
    return len(storage.load(Path(path))[0].history)


def wait_for(condition):
    deadline = time.monotonic() + 100
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize("named", [True, False])
def test_a_killed_run_has_been_saving_and_goes_on_exactly(twoclocks, tmp_path, named):
    out = ["--out", tmp_path / "a.twoclocks"] if named else []
    line = [sys.executable, "-c", OFTEN.format(0), *SMALL.split(), "--steps", "999999999", *out]
    with subprocess.Popen(line, stderr=subprocess.DEVNULL) as process:
        try:
            wait_for(lambda: autosaves.earlier() or [*tmp_path.glob("a.*")])
        finally:
            process.kill()
    (path,) = out[1:] or autosaves.earlier()
    budget = f"--evaluations {10 * rounds(path) + 50} --json"
    path.replace("b.twoclocks")
    printed = (twoclocks(f"{start} {budget}").out for start in ("run b.twoclocks", SMALL))
    resumed, whole = map(json.loads, printed)
    assert resumed["history"] == whole["history"]


@posix_only
def test_a_closing_terminal_saves_the_run(tmp_path):
    import fcntl
    import termios

    ours, theirs = os.openpty()
    line = [*SMALL.split(), "--steps", "999999999", "--out", tmp_path / "a.twoclocks"]
    process = subprocess.Popen(
        [sys.executable, "-c", OFTEN.format(999), *line],
        **dict.fromkeys(("stdin", "stdout", "stderr"), theirs),
        start_new_session=True,
        preexec_fn=lambda: (
            signal.signal(signal.SIGHUP, signal.SIG_DFL),
            fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        ),
        env=os.environ | {"TERM": "xterm", "COLUMNS": "200"},
    )
    try:
        os.close(theirs)
        wait_for(lambda: b"evaluations" in os.read(ours, 9999))
        os.close(ours)
        assert process.wait(100) == 130
    finally:
        process.kill()
    assert rounds(tmp_path / "a.twoclocks") > 0


@pytest.mark.parametrize("interval", [0, 999])
def test_a_failed_run_leaves_the_good_file_and_is_kept_too(twoclocks, monkeypatch, interval):
    twoclocks(f"{SMALL} --evaluations 70 --out good.twoclocks")
    good, source = Path("good.twoclocks").read_bytes(), loading.template("optimiser")
    failing = "self.n = getattr(self, 'n', 0) + 1; 1 / (3 - self.n); winner = "
    slow = "import time; time.sleep(0.11); count = "
    source = source.replace("winner = ", failing).replace("count = ", slow)
    Path("bad.py").write_text(source, encoding="utf-8")
    monkeypatch.setattr(saving, "INTERVAL", interval)
    line = "run --plugin bad.py --world landscape --algorithm bad --workers 1 --out good.twoclocks"
    assert "ZeroDivisionError" in twoclocks(line, status=2).err
    assert Path("good.twoclocks").read_bytes() == good
    assert [*map(rounds, autosaves.earlier())] == [2]


def test_what_is_replaced_can_be_got_back(twoclocks, home):
    twoclocks(f"{SMALL} --evaluations 70 --out a.twoclocks --csv a.csv")
    first = {name: Path(name).read_bytes() for name in ("a.twoclocks", "a.csv")}
    said = twoclocks(f"{SMALL} --evaluations 20 --out a.twoclocks --csv a.csv").err
    kept = re.findall(r"The earlier (\S+) is kept as (.+)", said)
    assert {name: Path(copy).read_bytes() for name, copy in kept} == first
    assert "earlier" not in twoclocks("run a.twoclocks --evaluations 30 --out a.twoclocks").err
    assert rounds("a.twoclocks") == 3


@pytest.mark.parametrize(
    "line",
    [
        "run --world grid --algorithm sarsa --set world.map=in.csv --csv in.csv",
        "run --world grid --algorithm sarsa --set world.map=in.csv --out ./same.csv",
        "run --preset grid-cliff --set world.map=a-rival.csv --csv a.csv",
        "run --lesson in.toml --out in.toml",
        "run --plugin mine.py --world xor --algorithm mine --csv mine.py",
        "run in.png --csv in.png",
        "render in.png --out in.png",
        "repertoire in.png --out in.png",
    ],
)
def test_an_input_is_never_overwritten(twoclocks, tmp_path, monkeypatch, line):
    monkeypatch.setattr(
        "app.cli.options.load_plugin",
        lambda path: catalog.add_plugin(loading.read(*loading.source_of(path))),
    )
    for name in ("in.csv", "a-rival.csv"):
        Path(name).write_text("S..G")
    os.link("in.csv", "same.csv")
    Path("in.toml").write_text('title="a"\n[[scenes]]\ntitle="b"\npreset="grid-cliff"')
    twoclocks("template optimiser mine.py")
    grown = "--set algorithm.population=2 --evaluations 1 --workers 1 --out in.png"
    twoclocks(f"run --world broken-leg --algorithm map-elites {grown}")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert "one of this command's inputs" in twoclocks(line, status=2).err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize("home_is_full", [False, True])
def test_on_a_full_disk_the_result_is_printed_and_kept_elsewhere(
    twoclocks, tmp_path, tmp_path_factory, home, monkeypatch, home_is_full
):
    spare, replace = tmp_path_factory.mktemp("spare"), Path.replace

    def unless_full(scratch, target):
        if target.is_relative_to(tmp_path) or (home_is_full and target.is_relative_to(home)):
            raise OSError(errno.ENOSPC, "No space left on device")
        return replace(scratch, target)

    monkeypatch.setattr(Path, "replace", unless_full)
    monkeypatch.setattr(atomic.tempfile, "tempdir", str(spare))
    printed = twoclocks(f"{SMALL} --evaluations 30 --out a.twoclocks --csv a.csv --json", status=2)
    assert json.loads(printed.out)["evaluations"] == 30 and "No space left" in printed.err
    place = spare if home_is_full else home
    (run,), (table,) = place.rglob("*.twoclocks"), place.rglob("a.csv")
    assert rounds(run) == 3 and len(table.read_text().splitlines()) == 4
    assert str(run) in printed.err and str(table) in printed.err


def test_a_file_is_replaced_and_kept_though_the_products_folder_is_blocked(
    twoclocks, home, tmp_path_factory, monkeypatch
):
    monkeypatch.setattr(atomic.tempfile, "tempdir", str(spare := tmp_path_factory.mktemp("spare")))
    (home / "replaced").write_text("in the way")
    Path("a.csv").write_text("mine")
    twoclocks(f"{SMALL} --evaluations 30 --csv a.csv")
    assert [path.read_text() for path in spare.rglob("a.csv")] == ["mine"]
    assert Path("a.csv").read_text().startswith("evaluations")


def test_an_output_without_greek_letters_spells_them():
    line = [sys.executable, "-m", "app.main", "list", "--world", "grid", "--algorithm", "sarsa"]
    western = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run(line, capture_output=True, env=western)
    assert done.returncode == 0 and "only if alpha decays" in done.stdout.decode("cp1252")


def test_a_mistake_in_a_scenes_check_does_not_cost_the_result(twoclocks):
    scene = 'title="b"\nworld="grid"\nalgorithm="sarsa"\ncheck="metrics.lenght > 1"'
    Path("a.toml").write_text(f'title="a"\n[[scenes]]\n{scene}')
    printed = twoclocks("run --lesson a.toml --episodes 2 --json", status=2)
    assert json.loads(printed.out)["evaluations"] == 2 and "lenght" in printed.err
