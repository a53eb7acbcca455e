"""Every command and example in the manual runs, and the examples' own assertions hold.

A page's commands run in order, in a folder that holds the files which the page shows: a code block
names its file after its language. They are cut short to a round or two of one seed, unless
`--whole-manual` is given.
"""

import json
import re
import shlex
import shutil
import subprocess
import sys
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import pytest

import launch
from app.cli import run_command_line
from app.run import Run
from benchmarks.discovery import functions

ROOT = Path(__file__).parents[1]
PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text(encoding="utf-8")
    for path in [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/**/*.md"))]
}
BLOCK = re.compile(r"^```(\w*) ?(\S*)\n(.*?)^```", re.DOTALL | re.MULTILINE)
BENCHMARKS = {"claims": "claim_", "speed": "measure_", "endurance": "check_"}
ELSEWHERE = {
    "docs/cluster.md": "test_cluster.py runs that page",
    r"python3 launch\.py( test| setup [\w ]+)?": "test_launch.py, and the checks' own set-up",
    r"python3 -m venv ~/twoclocks|~/twoclocks/bin/.*": "the checks' step `installs`",
    r"\.venv/bin/python -m app\.reference > docs/settings\.md": "test_pairings.py",
}
"""Pages and commands that need a test of their own, and where that is."""


def blocks(page, language):
    """The blocks in a language, apart from those that are files."""
    found = BLOCK.findall(PAGES[page])
    return [code for kind, name, code in found if kind == language and not name]


def commands(page):
    """The lines of its shell blocks, and any whole command within a sentence."""
    lines = "".join(blocks(page, "sh")).replace("\\\n", "").splitlines()
    lines += re.findall(r"`((?:twoclocks \w+ --\w+ [a-z]|python -m bench)[^`A-Z]*)`", PAGES[page])
    return [words for line in lines if (words := shlex.split(line, comments=True))]


def test_every_block_says_what_it_holds():
    for page, text in PAGES.items():
        for language, _, code in BLOCK.findall(text):
            assert language in ("sh", "python", "toml", "text"), f"{page}: {code}"


@pytest.mark.parametrize(
    "code",
    [
        pytest.param(code, id=f"{page} {number}")
        for page in PAGES
        for number, code in enumerate(blocks(page, "python"), 1)
    ],
)
def test_an_example(code, tmp_path, monkeypatch):
    assert "assert " in code
    monkeypatch.chdir(tmp_path)
    exec(compile(code, "example", "exec"), {"__name__": "__main__"})


def test_the_example_world_needs_only_its_own_files(tmp_path):
    for package in launch.PACKAGES:
        shutil.copytree(ROOT / package, tmp_path / package)
    for _, name, contents in BLOCK.findall(PAGES["docs/architecture.md"]):
        if name:
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(contents, encoding="utf-8")

    def twoclocks(line):
        words = [sys.executable, "-m", "app.main", *line.split(), "--world", "lift"]
        return subprocess.run(words, cwd=tmp_path, capture_output=True, check=True).stdout

    best = -(5 + 4 + 3 + 2 + 1) / 16  # straight up to floor 6, and then wait there
    for algorithm in ("ga", "q-learning"):
        result = json.loads(twoclocks(f"run --algorithm {algorithm} --workers 1 --json"))
        assert 1.5 * best < result["metrics"]["closeness"] <= best
        assert result["steps"] == 16 * result["evaluations"]
        twoclocks(f"render --algorithm {algorithm} --workers 1 --size 1024x768 --out lift.png")
        assert (tmp_path / "lift.png").stat().st_size > 10_000


@pytest.fixture
def twoclocks(request, monkeypatch):
    """Carries out a command. The window is the real one, opened once on what the command names."""
    whole, advance = request.config.getoption("--whole-manual"), Run.advance

    def briefly(run, budget, **more):
        return advance(run, replace(budget, rounds=min(budget.rounds, 2)), **more)

    def show(opening, lesson=None):
        lab = request.getfixturevalue("lab")
        lab.window.begin(opening, lesson)
        lab.until(lambda: lab.workspace.sessions)
        lab.workspace.play(False)
        lab.settle()
        assert lab.workspace.specs[0].world == opening.records[0].spec.world
        assert not lab.window.grab().isNull()
        return 0

    def twoclocks(words):
        short = ["--workers", "1"] * (words[0] in ("run", "render", "repertoire", "compare"))
        short += ["--seeds", "1", "--evaluations", "20"] * (words[0] == "compare")
        if words[0] == "render":
            request.getfixturevalue("lab")  # which puts the theme back afterwards
        return run_command_line(words if whole else [*words, *short])

    monkeypatch.setattr("ui.shell.start.show_window", show)
    if not whole:
        monkeypatch.setattr(Run, "advance", briefly)
    return twoclocks


@pytest.mark.parametrize("page", [p for p in PAGES if commands(p) and p not in ELSEWHERE])
def test_the_commands_of_a_page(page, twoclocks, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for _, name, contents in BLOCK.findall(PAGES[page]):
        if name:
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(contents, encoding="utf-8")
    for words in commands(page):
        line = " ".join(words)
        if words[0] == "twoclocks":
            out = Path(words[words.index("--out") + 1]) if "--out" in words else tmp_path
            out.parent.mkdir(parents=True, exist_ok=True)
            assert twoclocks(words[1:]) == 0, f"{line}\n{capsys.readouterr().err}"
            assert out.exists(), line
        elif words[1:2] == ["-m"] and words[2].startswith("benchmarks."):
            assert_names_benchmarks(words[2], words[3:])
        elif words[0] == ".venv/bin/pytest":
            assert all((ROOT / name).exists() for name in words[1:] if name[0] != "-"), line
        else:
            assert any(re.fullmatch(pattern, line) for pattern in ELSEWHERE), line


def assert_names_benchmarks(package, words):
    """They take hours, so here it is only checked that each one named exists."""
    assert find_spec(package)
    for name in (word for word in words if word[0].isalpha()):
        assert functions(package, BENCHMARKS[package.removeprefix("benchmarks.")], [name])
