"""Writes a report's files into a folder. It replaces an earlier report, but no other file."""

import os
import re
import tempfile
from collections.abc import Iterable, Mapping
from html import unescape
from pathlib import Path
from typing import Any

from algorithms.api import InputError
from app import catalog
from app.experiments.plan import Design
from app.experiments.running import JOURNAL
from app.storage import replaced
from app.storage.atomic import WriteError, write_whole
from app.storage.spreadsheet import write_table

PAGE = "report.html"
_FIGURE = r'<svg xmlns="http://www.w3.org/2000/svg" [^>]* role="img" aria-label='
SIGNATURES = {  # every file of a report, and a pattern that a user's file of that name lacks
    **dict.fromkeys(["runs.csv", "curves.csv", "summary.csv"], r"\A(\Z|world,algorithm,)"),
    "comparisons.csv": r"\A(\Z|better,worse,)",
    **dict.fromkeys(["curves.svg", "results.svg", "success.svg", "sweep.svg"], _FIGURE),
    PAGE: r"</h2><pre>twoclocks compare ",
}
LISTED_COPY = re.compile(  # how a report's page lists an input that it copied into `inputs`
    r"<details><summary>([^<>/\\]*), which the command reads</summary><pre>(.*?)</pre>", re.DOTALL
)


class ReportFolder:
    """A folder into which a design's report is to be written."""

    def __init__(self, path: Path, design: Design, reading: Iterable[Path] = ()) -> None:
        self.path = path
        self.design = design
        self.reading = [*reading, *(Path(plugin.path) for plugin in catalog.PLUGINS.values())]
        self.earlier = []  # the files of any report that is already in the folder
        for name, pattern in SIGNATURES.items():
            text = _text(path / name)
            if text is not None and re.search(pattern, text):
                self.earlier.append(name)
        page = _text(path / PAGE) if PAGE in self.earlier else None
        for name, text in LISTED_COPY.findall(page or ""):
            copy = f"inputs/{unescape(name)}"
            if _text(path / copy) == unescape(text):  # once edited, it is the user's own work
                self.earlier.append(copy)
        self.in_place = []  # the design's inputs that are there already, and so are left alone
        self._to_copy = {}
        for name, text in design.files.items():
            if _text(path / "inputs" / name) == re.sub(r"\r\n?", "\n", text):
                self.in_place.append(name)
            else:
                self._to_copy[f"inputs/{name}"] = text

    def is_users_own(self, name: str) -> bool:
        """Whether a file in `inputs` is the user's original, and not a report's copy."""
        return name in self.in_place and f"inputs/{name}" not in self.earlier

    def check(self) -> None:
        """Refuse if the report could not be written without harm to a file of the user's."""
        names = [name for name in SIGNATURES if name != "sweep.svg" or self.design.sweeps]
        names += self._to_copy
        there = [name for name in (*names, JOURNAL) if os.path.lexists(self.path / name)]
        replaced.refuse_overwriting(self.reading, [self.path / name for name in there])
        for name in there:
            if name not in (*self.earlier, JOURNAL):
                raise InputError(
                    f"Cannot write {self.path / name}: a file of your own has that name. "
                    "Move it, or choose another folder."
                )

    def write(
        self, texts: Mapping[str, str], tables: Mapping[str, Iterable[Iterable[Any]]]
    ) -> Path | None:
        """Write these files and the inputs. Returns the backup folder of any that they replace.

        The earlier report stays whole until all of the new one is on the disk.
        """
        self.check()
        texts = {**self._to_copy, **texts}
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(".part", ".", self.path) as scratch:
                staged = {name: Path(scratch, Path(name).name) for name in (*tables, *texts)}
                for name, rows in tables.items():
                    write_table(staged[name], rows)
                for name, text in texts.items():
                    write_whole(staged[name], text)
                return self._move_in(staged)
        except OSError as error:
            raise WriteError(f"Cannot write in {self.path}: {error.strerror}.") from None

    def _move_in(self, staged: Mapping[str, Path]) -> Path | None:
        """Replace the earlier report, after making a backup if anything of it would be lost."""
        stale = [name for name in self.earlier if name not in staged and not self._is_read(name)]
        changed = (
            (self.path / name).read_bytes() != staged[name].read_bytes()
            for name in self.earlier
            if name in staged
        )
        kept = None
        if stale or any(changed):
            kept = replaced.new_folder()
            for name in self.earlier:
                replaced.keep_copy(self.path / name, (kept / name).parent)
        for name in stale:
            (self.path / name).unlink()
        for name, file in staged.items():
            (self.path / name).parent.mkdir(exist_ok=True)
            file.replace(self.path / name)
        return kept

    def _is_read(self, name: str) -> bool:
        """Whether this experiment reads one of the earlier report's files."""
        is_given = any(replaced.same_file(self.path / name, path) for path in self.reading)
        return is_given or name.removeprefix("inputs/") in self.in_place


def _text(path: Path) -> str | None:
    try:
        return path.read_text(encoding="utf-8-sig", errors="replace") if path.is_file() else None
    except OSError:
        return None
