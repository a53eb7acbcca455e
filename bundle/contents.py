"""What goes into the bundle, what stays out, and the licences that it must include."""

import platform
import re
import sys
import sysconfig
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from launch import PACKAGES, ROOT

FOR_PLUGINS = ("bisect", "collections", "heapq", "itertools", "statistics", "scipy.spatial")
"""What a student's file may import, besides NumPy and what the program itself uses."""

UNUSED = (
    "tkinter",
    "_tkinter",
    "readline",
    "pyqtgraph.examples",
    "pyqtgraph.opengl",
    "pyqtgraph.exporters",
    "pyqtgraph.widgets.MatplotlibWidget",
    "matplotlib.pyplot",
    "PIL.AvifImagePlugin",
    "PIL._avif",
    "PySide6.QtNetwork",
    "PySide6.QtQml",
    "PySide6.QtQuick",
    "PySide6.QtSql",
)

UNUSED_FILES = re.compile(
    r"/translations/|/egldeviceintegrations/|libq(gtk3|eglfs)|libQt6Egl"
    r"|^lib(gtk|gdk|atk|atspi|cairo|pango|pixman|epoxy|thai|datrie)"
    r"|mpl-data/(sample_data|images|fonts/(afm|pdfcorefonts))/"
    r"|mpl-data/fonts/ttf/(?!DejaVuSans(-Bold)?\.ttf|LastResort|LICENSE)"
)
"""Qt's translations and its support for embedded screens; GTK, which belongs to the desktop; and
matplotlib's samples, icons and fonts, except the fonts by which our figures are laid out."""

LICENCE_FILE = re.compile(r"(licen[cs]e|copying|notice|authors)[^/]*$|/licenses/", re.IGNORECASE)


def own_files(*suffixes: str) -> list[Path]:
    """The product's files with these suffixes (all, if none), relative to the checkout."""
    return sorted(
        path.relative_to(ROOT)
        for package in PACKAGES
        for path in (ROOT / package).rglob("*")
        if path.is_file() and path.suffix != ".pyc" and (not suffixes or path.suffix in suffixes)
    )


def modules() -> list[str]:
    """Every module of ours: labs and views are found by name, which no import shows."""
    names = (".".join(path.with_suffix("").parts) for path in own_files(".py"))
    return [*(name.removesuffix(".__init__") for name in names), *FOR_PLUGINS]


def data() -> list[tuple[str, str]]:
    """Our data, and our source, which the Code tab shows."""
    return [(str(ROOT / path), str(path.parent)) for path in own_files()]


def dependencies() -> dict[str, metadata.Distribution]:
    """The product's dependencies, direct and indirect, without any extras."""
    found: dict[str, metadata.Distribution] = {}
    waiting = ["twoclocks"]
    while waiting:
        if (name := canonicalize_name(waiting.pop())) not in found:
            found[name] = metadata.distribution(name)
            for needed in map(Requirement, found[name].requires or []):
                if not needed.marker or needed.marker.evaluate({"extra": ""}):
                    waiting.append(needed.name)
    del found["twoclocks"]
    return dict(sorted(found.items()))


def excluded() -> list[str]:
    """The modules to leave out: the unused ones, and other packages that are installed here."""
    wanted = {*dependencies(), "twoclocks", "pyinstaller"}
    others = [
        module
        for module, owners in metadata.packages_distributions().items()
        if wanted.isdisjoint(map(canonicalize_name, owners))
        and module.isidentifier()
        and module not in (*sys.stdlib_module_names, *PACKAGES)
    ]
    return [*others, *UNUSED]


def notices(binaries: list[str]) -> str:
    """The licences of Python, of every package, and of the system libraries that were copied."""
    sections = {"About these notices": _text(Path(__file__).with_name("notices.txt"))}
    places = [Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix)]
    python = [_text(place / "LICENSE.txt") for place in places if (place / "LICENSE.txt").exists()]
    sections[f"Python {platform.python_version()}"] = "".join(python[:1]) or "PSF-2.0"
    for package in [*dependencies().values(), metadata.distribution("pyinstaller")]:
        files = [file for file in package.files or [] if LICENCE_FILE.search(file.as_posix())]
        texts = [_text(Path(file.locate())) for file in files if file.suffix not in (".py", ".pyc")]
        declared = package.metadata.get("License-Expression") or package.metadata.get("License")
        sections[f"{package.name} {package.version}"] = "\n".join(
            dict.fromkeys(texts) or [f"Licence: {declared}"]
        )
    for path in _debian_notices(binaries):
        sections[f"System library: {path.parent.name}"] = _text(path)
    for name in ("LGPL-3", "GPL-3", "LGPL-2.1"):
        if (path := Path("/usr/share/common-licenses", name)).exists():
            sections[name] = _text(path)
    rule = "=" * 79
    return "\n".join(f"{rule}\n{title}\n{rule}\n\n{text}\n" for title, text in sections.items())


def _debian_notices(binaries: list[str]) -> list[Path]:
    """The copyright files of the Debian packages that own these libraries."""
    names = {Path(path).name for path in binaries if path.startswith(("/usr/lib", "/lib"))}
    owners = {
        listing.stem.partition(":")[0]
        for listing in Path("/var/lib/dpkg/info").glob("*.list")
        if not names.isdisjoint(line.rpartition("/")[2] for line in _text(listing).splitlines())
    }
    paths = (Path("/usr/share/doc", owner, "copyright") for owner in sorted(owners))
    return [path for path in paths if path.exists()]


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")
