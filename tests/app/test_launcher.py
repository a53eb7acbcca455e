"""Desktop launchers, written into a temporary home."""

import os
import plistlib
import shutil
import subprocess
import sys

import pytest
from PIL import Image

from algorithms.api import InputError
from app import launcher

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="redirects a Linux home")


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    for name, folder in {"DATA_HOME": "data", "CONFIG_HOME": "", "DESKTOP_DIR": "Desktop"}.items():
        (tmp_path / folder).mkdir(exist_ok=True)
        monkeypatch.setenv(f"XDG_{name}", str(tmp_path / folder))
    return tmp_path


@pytest.fixture
def program(home):
    """Stands in for the window, under an awkward name, and prints its arguments."""
    path = home / "Ann's $HOME `ls`" / "twoclocks"
    path.parent.mkdir()
    path.write_text('#!/bin/sh\nprintf "%s|" "$@"\n')
    path.chmod(0o755)
    return path


def needs(*tools):
    return pytest.mark.skipif(not all(map(shutil.which, tools)), reason=f"needs {tools}")


def test_linux_gets_a_menu_entry_and_a_desktop_icon_for_this_installation(home):
    entry = launcher.install_shortcut()
    assert entry == home / "data/applications/twoclocks.desktop"
    assert f'Exec="{launcher.window_program()}" open %f' in entry.read_text()
    assert os.access(launcher.window_program(), os.X_OK)
    assert os.access(home / "Desktop/twoclocks.desktop", os.X_OK)


@needs("gio", "desktop-file-validate", "update-mime-database", "update-desktop-database")
def test_a_linux_desktop_opens_a_saved_run_with_the_program(home, program):
    subprocess.run(["desktop-file-validate", launcher.for_linux(program)], check=True)
    saved = home / "my run.twoclocks"
    saved.write_bytes(b"PK\x03\x04")
    opened = subprocess.run(["gio", "open", saved], capture_output=True, text=True)
    assert opened.stdout == f"open|{saved}|"


def test_macos_gets_an_application_that_starts_the_program(program):
    contents = launcher.for_macos(program) / "Contents"
    about = plistlib.loads((contents / "Info.plist").read_bytes())
    assert subprocess.check_output([contents / "MacOS" / about["CFBundleExecutable"]]) == b"|"
    with Image.open(contents / "Resources" / about["CFBundleIconFile"]) as icon:
        assert icon.format == "ICNS"


def test_macos_leaves_an_installed_bundle_alone(home, program):
    (bundle := home / "Applications/Two Clocks.app").mkdir(parents=True)
    assert launcher.for_macos(program) == bundle
    assert not list(bundle.iterdir())


def test_windows_hands_powershell_its_paths_as_data(home, program, monkeypatch):
    shell = home / "powershell"
    shell.write_text('#!/bin/sh\nprintf "%s\\n" "$LINK_TARGET" "$LINKS" "$*" > "$HOME/seen"\n')
    shell.chmod(0o755)
    monkeypatch.setenv("PATH", str(home))
    monkeypatch.setenv("APPDATA", str(home))
    handle = launcher.for_windows(program)
    target, links, command = (home / "seen").read_text().splitlines()
    assert target == str(program) and links.startswith(f"{handle}|") and "Ann" not in command


def test_a_folder_that_cannot_be_written_is_explained(home):
    (home / "data/applications").write_text("a file in the way")
    with pytest.raises(InputError, match="could not be added"):
        launcher.install_shortcut()
