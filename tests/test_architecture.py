"""The rules of docs/architecture.md that import-linter cannot check."""

import ast
import graphlib
import re
from pathlib import Path

import grimp
import pytest

from app.catalog.labs import labs

ROOT = Path(__file__).parents[1]
PACKAGES = ("algorithms", "app", "sim", "ui")
NOT_ONLY_LABS = {"grid", "bandit"}
"""These are also a loop's name, or an everyday word."""


def core_files():
    """Everything in `app` and `ui`, apart from the labs' folders and their own commands."""
    files = [path.relative_to(ROOT) for top in ("app", "ui") for path in (ROOT / top).rglob("*.py")]
    files = [path for path in files if not (path.parts[1] == "labs" and len(path.parts) > 3)]
    return [path for path in files if path != Path("app/cli/repertoire.py")]


def test_no_module_imports_itself_at_any_remove():
    graph = grimp.build_graph(*PACKAGES, cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(graphlib.TopologicalSorter(imports).static_order())) == len(graph.modules)


@pytest.mark.parametrize("package", ["app", "ui"])
def test_few_files_lie_loose(package):
    assert len(list((ROOT / package).glob("*.py"))) <= 10


def test_the_core_names_no_lab():
    names = {*labs(), *(name.replace("-", "_") for name in labs())}
    folders = "|".join(lab.stage for lab in labs().values())
    of_one_lab = re.compile(rf"(sim|sim\.records|ui\.labs)\.({folders})\b")
    found = []
    for path in core_files():
        for node in ast.walk(ast.parse((ROOT / path).read_text(encoding="utf-8"))):
            if isinstance(node, ast.Constant) and node.value in names - NOT_ONLY_LABS:
                found.append((path, node.value))
            if isinstance(node, ast.Compare) and re.search(r"world [=!]= '", ast.unparse(node)):
                found += [(path, name) for name in names if f"'{name}'" in ast.unparse(node)]
            if isinstance(node, ast.ImportFrom) and of_one_lab.match(node.module or ""):
                found.append((path, node.module))
    assert found == []


def test_every_folder_of_tests_mirrors_a_folder_of_source():
    folders = {path.parent.relative_to(ROOT / "tests") for path in ROOT.glob("tests/**/test_*.py")}
    assert [folder for folder in folders if not (ROOT / folder / "__init__.py").is_file()] == [
        Path()
    ]
