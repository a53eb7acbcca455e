"""Adds a launcher for this copy of the program to the user's desktop."""

import os
import plistlib
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import platformdirs

from algorithms.api import InputError
from app.folders import home
from resources import FOLDER

NAME = "Two Clocks"
ICON = FOLDER / "icons" / "twoclocks.png"
MIME_TYPE = "application/x-twoclocks"

DESKTOP_ENTRY = f"""[Desktop Entry]
Type=Application
Name={NAME}
Comment=Watch evolution and reinforcement learning happen
Exec="{{program}}" open %f
Icon={{icon}}
Terminal=false
Categories=Education;
MimeType={MIME_TYPE};
"""
MIME_PACKAGE = f"""<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="{MIME_TYPE}">
    <comment>{NAME} run</comment>
    <icon name="twoclocks"/>
    <glob pattern="*.twoclocks"/>
  </mime-type>
</mime-info>
"""

# Paths reach PowerShell as variables, so that no character in them can be read as code.
MAKE_LINKS = (
    "$ErrorActionPreference = 'Stop'; $shell = New-Object -ComObject WScript.Shell; "
    "foreach ($path in $env:LINKS.Split('|')) { $link = $shell.CreateShortcut($path); "
    "$link.TargetPath = $env:LINK_TARGET; $link.IconLocation = $env:LINK_ICON; $link.Save() }"
)


def install_shortcut() -> Path:
    """Add the launcher for this user alone, and return its file."""
    install = {"win32": for_windows, "darwin": for_macos}.get(sys.platform, for_linux)
    try:
        return install(window_program())
    except OSError as error:
        raise InputError(f"The shortcut could not be added: {error}.") from None


def window_program() -> Path:
    """The program that opens the window, with no console beside it."""
    windows = sys.platform == "win32"
    if getattr(sys, "frozen", False):
        return Path(sys.executable).with_name(f"{NAME}.exe") if windows else Path(sys.executable)
    name = "twoclocks-window.exe" if windows else "twoclocks-window"
    for scheme in (sysconfig.get_default_scheme(), sysconfig.get_preferred_scheme("user")):
        if (program := Path(sysconfig.get_path("scripts", scheme), name)).exists():
            return program
    raise InputError(f"{NAME} is not installed here. Start it with python3 launch.py.")


def for_linux(program: Path) -> Path:
    """Add an entry to the applications menu and the desktop, which also opens saved runs."""
    data = platformdirs.user_data_path()
    icon = data / "icons/hicolor/512x512/apps/twoclocks.png"
    entry = data / "applications/twoclocks.desktop"
    # The Desktop Entry Specification escapes the program's path, and then every backslash.
    escaped = re.sub(r'(["`$\\])', r"\\\1", str(program)).replace("%", "%%")
    contents = DESKTOP_ENTRY.format(program=escaped, icon=icon).replace("\\", "\\\\").encode()
    _write(icon, ICON.read_bytes())
    _write(data / "mime/packages/twoclocks.xml", MIME_PACKAGE.encode())
    _write(entry, contents)
    if (desktop := platformdirs.user_desktop_path()).is_dir() and desktop != Path.home():
        _write(desktop / entry.name, contents, executable=True)
    _tell_desktop("update-mime-database", str(data / "mime"))
    _tell_desktop("update-desktop-database", str(entry.parent))
    _tell_desktop("xdg-mime", "default", entry.name, MIME_TYPE)
    return entry


def for_windows(program: Path) -> Path:
    """Add a link to the desktop and one to the Start menu."""
    icon = str(_convert_icon(home("twoclocks.ico")))
    menu = Path(os.environ["APPDATA"], "Microsoft/Windows/Start Menu/Programs")
    links = [folder / f"{NAME}.lnk" for folder in (platformdirs.user_desktop_path(), menu)]
    paths = {"LINKS": "|".join(map(str, links)), "LINK_TARGET": str(program), "LINK_ICON": icon}
    done = subprocess.run(
        ["powershell", "-NoProfile", "-NonInteractive", "-Command", MAKE_LINKS],
        env=os.environ | paths,
        capture_output=True,
        text=True,
        errors="replace",
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    if done.returncode:
        raise InputError(f"The shortcut could not be added: {done.stderr.strip()[:300]}")
    return links[0]


def for_macos(program: Path) -> Path:
    """Add a small application that starts the program to the user's Applications folder."""
    application = Path.home() / "Applications" / f"{NAME}.app"
    starter = application / "Contents/MacOS/start"
    if application.exists() and not starter.exists():  # the bundle itself is already there
        return application
    about = {
        "CFBundleName": NAME,
        "CFBundleIdentifier": "twoclocks.shortcut",
        "CFBundlePackageType": "APPL",
        "CFBundleExecutable": starter.name,
        "CFBundleIconFile": "twoclocks.icns",
    }
    _write(starter, f"#!/bin/sh\nexec {shlex.quote(str(program))}\n".encode(), executable=True)
    _write(application / "Contents/Info.plist", plistlib.dumps(about))
    _convert_icon(application / "Contents/Resources/twoclocks.icns")
    return application


def _write(path: Path, data: bytes, executable: bool = False) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    if executable:
        path.chmod(0o755)


def _convert_icon(path: Path) -> Path:
    from PIL import Image

    path.parent.mkdir(parents=True, exist_ok=True)
    with Image.open(ICON) as image:
        image.save(path)
    return path


def _tell_desktop(*command: str) -> None:
    """Run a desktop tool, if it is installed, without the bundle's libraries on its path."""
    environment = dict(os.environ)
    if getattr(sys, "frozen", False):
        environment["LD_LIBRARY_PATH"] = environment.get("LD_LIBRARY_PATH_ORIG", "")
    if shutil.which(command[0]):
        subprocess.run(command, env=environment, capture_output=True)
