"""python -m bundle.lowest

Installs the oldest versions that pyproject.toml allows, in a temporary environment, and uses them.
Their own dependencies are installed at the newest versions, as they would be for a user.
"""

import json
import re
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from packaging.requirements import Requirement

from app.cli import COMMANDS
from bundle.check import Installation, install, require, train_a_walker
from launch import ROOT

EXTRAS = ("gym", "cluster")
TEST_TOOLS = ("hypothesis", "psutil", "pytest", "pytest-qt", "pytest-xdist")
TESTS = (
    "tests/app/cli/test_cli.py",
    "tests/app/lessons/test_lesson_files.py",
    "tests/app/pool/cluster/test_cluster.py",
    "tests/app/experiments/test_experiments.py",
    "tests/app/experiments/test_figures.py",
    "tests/app/experiments/test_statistics.py",
    "tests/ui/experiments/test_page.py",
    "tests/ui/shell/test_plugins.py",
)


def lowest_pins(project: str) -> list[str]:
    """Each dependency of the product and of its extras, fixed at its lower bound."""
    table = tomllib.loads(project)["project"]
    extras = [line for extra in EXTRAS for line in table["optional-dependencies"][extra]]
    pins = []
    for requirement in map(Requirement, [*table["dependencies"], *extras]):
        bounds = [each.version for each in requirement.specifier if each.operator == ">="]
        require(len(bounds) == 1, f"{requirement} needs one lower bound, written with >=.")
        pins.append(f"{requirement.name}=={bounds[0]}")
    return pins


def use_every_command(twoclocks: Installation) -> None:
    """Ask for every command's help, and run each Gymnasium task that the manual names."""
    for command in ("", *COMMANDS):
        require("Usage" in twoclocks(f"{command} --help"), f"{command} --help printed no help.")
    twoclocks("compare --world xor", status=2)  # some pairs of typer and click fail only on this
    manual = "".join(page.read_text(encoding="utf-8") for page in ROOT.glob("docs/*.md"))
    for world in sorted(set(re.findall(r"--world (gym:[\w-]+-v\d+)", manual))):
        twoclocks(f"run --world {world} --algorithm random --evaluations 1 --workers 1")
    compare = "compare --world gym:FrozenLake-v1 --algorithms q-learning --evaluations 50"
    runs = json.loads(twoclocks(f"{compare} --seeds 2 --workers 1 --out report --json"))["runs"]
    require(all(run["status"] == "finished" for run in runs), f"A comparison failed: {runs}")
    print("  gave every command's help, ran the manual's Gymnasium tasks, and compared two")


def main() -> None:
    pins = lowest_pins((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    print(" ".join(pins), flush=True)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        twoclocks = install([f"{ROOT}[{','.join(EXTRAS)}]", *pins, *TEST_TOOLS], Path(folder))
        use_every_command(twoclocks)
        train_a_walker(twoclocks)
        python = twoclocks.program.with_name("python")
        tests = [python, "-m", "pytest", "-q", "-n", "2", "-p", "no:cacheprovider", *TESTS]
        sys.exit(subprocess.run(tests, cwd=ROOT, env=twoclocks.environment).returncode)


if __name__ == "__main__":
    main()
