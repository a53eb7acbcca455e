# PyInstaller's recipe. Build it with `python3 launch.py bundle`.
import sys
from importlib.metadata import version
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, copy_metadata

from bundle import contents

icon = str(contents.ROOT / "resources/icons/twoclocks.png")
formula_fonts = [
    file for name in ("ziamath", "ziafont", "latex2mathml") for file in collect_data_files(name)
]
versions = [file for name in ("numpy", "scipy", "pymunk") for file in copy_metadata(name)]
found = Analysis(
    [str(contents.ROOT / "bundle/entry.py")],
    pathex=[str(contents.ROOT)],
    hiddenimports=contents.modules(),
    datas=[*contents.data(), *formula_fonts, *versions],
    excludes=contents.excluded(),
    hooksconfig={"matplotlib": {"backends": "SVG"}},
)
binaries, datas = (
    [entry for entry in table if not contents.UNUSED_FILES.search(Path(entry[0]).as_posix())]
    for table in (found.binaries, found.datas)
)
notices = Path(workpath, "THIRD-PARTY-NOTICES.txt")
notices.write_text(contents.notices([source for _, source, _ in binaries]), encoding="utf-8")
datas.append((notices.name, str(notices), "DATA"))

# Windows fixes whether a program has a console when it is built, so there it gets one of each.
consoles = {"win32": {"Two Clocks": False, "twoclocks": True}, "darwin": {"twoclocks": False}}
# This hook would make every process create a temporary folder. entry.py chooses a lasting one.
scripts = [entry for entry in found.scripts if entry[0] != "pyi_rth_mplconfig"]
archive = PYZ(found.pure)
programs = [
    EXE(
        archive,
        scripts,
        [("X utf8", None, "OPTION")],
        exclude_binaries=True,
        name=name,
        console=console,
        icon=None if sys.platform == "linux" else icon,
        upx=False,
    )
    for name, console in consoles.get(sys.platform, {"twoclocks": True}).items()
]
folder = COLLECT(*programs, binaries, datas, name="twoclocks", upx=False)
if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="Two Clocks.app",
        icon=icon,
        bundle_identifier="twoclocks",
        version=version("twoclocks"),
    )
