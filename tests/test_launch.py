"""The launcher, with pip, apt and ldd replaced by scripts that note how they were called."""

import ast
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import launch
from app.pool import cores

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses shell scripts and ldd")

PROJECT = '[project]\nname = "twoclocks"\n[project.optional-dependencies]\ntest = []\ngym = []\n'


def script(path, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)


class Checkout:
    """A copy of the launcher beside an environment that has nothing installed yet."""

    def __init__(self, root):
        self.root, self.log, self.tools = root, root / "calls", root / "tools"
        root.mkdir()
        shutil.copy(launch.__file__, root)
        (root / "pyproject.toml").write_text(PROJECT)
        self.log.touch()
        self.tool("../.venv/bin/python", f'echo chatter; test ! -e "{root}/offline"')
        script(root / ".venv/bin/twoclocks", 'printf "%s|" "$@"; exit 7')
        script(root / ".venv/lib/python3/site-packages/PySide6/Qt/lib/libQt6Widgets.so.6", "")
        self.environment = launch.VirtualEnvironment(root)
        self.environment.write_note("home", str(root))
        missing = f'test -e "{root}/mended" || echo "\tlibEGL.so.1 => not found"'
        script(self.tools / "ldd", missing)

    def tool(self, name, body=""):
        self.tools.mkdir(exist_ok=True)
        script(self.tools / name, f'echo "{Path(name).name} $*" >> "{self.log}"\n{body}')

    def with_apt(self):
        self.tool("dpkg")
        self.tool("sudo", 'exec "$@"')
        self.tool("apt-get", f'case "$*" in *install*) : > "{self.root}/mended";; esac')
        for name in ("env", "true"):
            (self.tools / name).symlink_to(shutil.which(name))

    def launch(self, *arguments):
        command = [sys.executable, "-S", self.root / "launch.py", *arguments]
        return subprocess.run(
            command, capture_output=True, text=True, env={"PATH": str(self.tools)}
        )

    def calls(self, word):
        return [line for line in self.log.read_text().splitlines() if word in line]


@pytest.fixture
def checkout(tmp_path):
    return Checkout(tmp_path.resolve() / "two clocks")


def test_arguments_output_and_status_are_the_programs_own(checkout):
    done = checkout.launch("run", "a b", "--json")
    assert (done.returncode, done.stdout) == (7, "run|a b|--json|")
    assert "installing" in done.stderr and "chatter" in done.stderr


def test_it_installs_again_only_when_the_project_changes(checkout):
    checkout.launch("list")
    assert checkout.launch("list").stderr == ""
    assert len(checkout.calls("pip install")) == len(checkout.calls("-m compileall")) == 1
    (checkout.root / "pyproject.toml").write_text(PROJECT + "cluster = []\n")
    checkout.launch("list")
    assert len(checkout.calls("pip install")) == 2


def test_offline_it_explains_a_first_start_and_survives_an_update(checkout):
    offline = checkout.root / "offline"
    offline.touch()
    first = checkout.launch("list")
    assert first.returncode == 1 and "Check the network" in first.stderr
    offline.unlink()
    checkout.launch("list")
    offline.touch()
    (checkout.root / "pyproject.toml").write_text(PROJECT + "cluster = []\n")
    later = checkout.launch("list")
    assert later.stdout == "list|" and "already installed" in later.stderr


def test_extras_add_up_and_tests_get_their_arguments(checkout):
    (checkout.root / "mended").touch()
    assert checkout.launch("setup", "gym").returncode == 0
    checkout.launch("test", "-k", "walker")
    assert checkout.calls("pip install")[-1].endswith("two clocks[gym,test]")
    assert checkout.calls("-m pytest") == [f"python -m pytest -n {min(cores(), 8)} -k walker"]
    assert "Valid: test, gym" in checkout.launch("setup", "gim").stderr


def test_a_moved_checkout_needs_a_new_environment(checkout):
    checkout.launch("list")
    assert checkout.environment.up_to_date(set())
    moved = checkout.root.rename(checkout.root.with_name("elsewhere"))
    assert not launch.VirtualEnvironment(moved).usable()


def test_without_apt_missing_libraries_are_named_and_only_the_window_stops(checkout):
    window = checkout.launch()
    assert window.returncode == 1
    assert "libEGL.so.1" in window.stderr and "apt install libegl1" in window.stderr
    assert checkout.launch("run").stdout == "run|"


def test_with_apt_missing_libraries_are_installed_once(checkout):
    checkout.with_apt()
    assert [checkout.launch().returncode for _ in range(2)] == [7, 7]
    installs = [call for call in checkout.calls("libegl1") if call.startswith("apt-get")]
    assert installs == ["apt-get -q install -y --no-install-recommends libegl1"]


@pytest.mark.parametrize(("user", "asks"), [(0, False), (1000, True)])
def test_sudo_is_used_unless_root(checkout, monkeypatch, user, asks):
    checkout.with_apt()
    monkeypatch.setenv("PATH", str(checkout.tools))
    monkeypatch.setattr(os, "geteuid", lambda: user)
    assert launch.install_with_apt("a library", ["libegl1"])
    assert bool(checkout.calls("sudo")) == asks


def test_libraries_map_to_debians_packages():
    libraries = "libGL.so.1 libdbus-1.so.3 libxkbcommon-x11.so.0 libgthread-2.0.so.0 libX11.so.6"
    assert launch.debian_packages(libraries.split()) == [
        "libdbus-1-3",
        "libgl1",
        "libglib2.0-0",
        "libx11-6",
        "libxkbcommon-x11-0",
    ]


def test_an_old_python_can_read_it_and_is_told_so(monkeypatch, capsys):
    ast.parse(Path(launch.__file__).read_text(), feature_version=(3, 7))
    monkeypatch.setattr(launch, "OLDEST_PYTHON", (3, 99))
    assert launch.main([]) == 1
    assert "3.99 or newer" in capsys.readouterr().err


def test_with_apt_a_missing_venv_module_is_installed(checkout, monkeypatch):
    checkout.with_apt()
    monkeypatch.setenv("PATH", str(checkout.tools))
    monkeypatch.setattr(launch, "has_venv", (checkout.root / "mended").exists)
    monkeypatch.setattr(sys, "_base_executable", shutil.which("true"))
    checkout.environment.create()
    assert checkout.calls("install")[-1].endswith(f"python3.{sys.version_info[1]}-venv")


@pytest.mark.parametrize("sudo_refuses", [False, True])
def test_a_venv_module_that_cannot_be_installed_is_named(checkout, monkeypatch, sudo_refuses):
    if sudo_refuses:
        checkout.with_apt()
        checkout.tool("sudo", "exit 1")
    monkeypatch.setenv("PATH", str(checkout.tools))
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    monkeypatch.setitem(sys.modules, "ensurepip", None)
    with pytest.raises(launch.SetupError, match=r"apt install python3\.\d+-venv"):
        checkout.environment.create()


def test_every_dependency_has_a_lower_bound_that_can_be_pinned():
    from bundle.lowest import lowest_pins

    project = '[project]\ndependencies = ["a>=1.2,<2,!=1.4"]\n[project.optional-dependencies]\n'
    assert lowest_pins(project + 'gym = ["b>=3"]\ncluster = []') == ["a==1.2", "b==3"]
    with pytest.raises(SystemExit, match="b<3 needs one lower bound"):
        lowest_pins(project + 'gym = ["b<3"]\ncluster = []')
    assert len(lowest_pins((launch.ROOT / "pyproject.toml").read_text(encoding="utf-8"))) > 10
