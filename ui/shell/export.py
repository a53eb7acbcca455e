"""Exports the history, pictures and GIFs, and copies pictures to the clipboard."""

from contextlib import closing
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QProgressDialog, QWidget

from app import storage
from app.catalog import algorithm_entry
from app.storage.atomic import write_whole
from ui.kit.dialogs import ask_where
from ui.page import pictures
from ui.page.lab_page import LabPage
from ui.shell.autosave import file_name
from ui.shell.files import Files

ZOOM = 2.0  # pictures have twice the screen's pixels, for slides and print


def part_of(page: LabPage, name: str) -> QWidget:
    """The `stage`, the `chart`, the `insight`, or else the whole window."""
    parts = {"stage": page.stage_area, "chart": page.chart, "insight": page.insight}
    return parts.get(name, page.window())


class Export:
    def __init__(self, page: LabPage, files: Files) -> None:
        self.page, self.files = page, files
        self.workspace = page.workspace

    def history(self) -> None:
        """Export the history as CSV. A race asks for a file for each run."""
        for record in self.workspace.records:
            title = f"Export the history of {algorithm_entry(record.spec.algorithm).title}"
            name = f"{record.spec.world}-{record.spec.algorithm}.csv".replace(":", "-")
            if path := ask_where(self.page, title, name, "CSV (*.csv)"):
                self.files.write(path, partial(storage.save_csv, record=record.copy()))

    def picture(self, part: str, suffix: str) -> None:
        """Export a part of the page as PNG or SVG, as it looked when the user asked."""
        contents = pictures.encode(part_of(self.page, part), suffix, ZOOM)
        if path := self._ask(f"Export the {part}", f"-{part}", suffix):
            self.files.write(path, partial(write_whole, contents=contents))

    def copy(self, part: str) -> None:
        QApplication.clipboard().setImage(pictures.image_of(part_of(self.page, part), ZOOM))
        self.workspace.said.emit(f"Copied the {part}.")

    def gif(self) -> None:
        """Export the replay on stage, from start to end."""
        self.workspace.play(False)
        path = self._ask("Export the episode", "", ".gif")
        if not path:
            return
        dialog = QProgressDialog("Drawing the episode…", "Cancel", 0, 100, self.page)
        dialog.setWindowModality(Qt.WindowModality.WindowModal)
        dialog.setMinimumDuration(0)
        frames = []
        self.workspace.timer.stop()
        try:
            with closing(pictures.film(self.page.stage_area, self.workspace.sessions)) as film:
                for share, frame in film:
                    frames.append(frame)
                    dialog.setValue(int(share * 99))
                    QApplication.processEvents()
                    if dialog.wasCanceled():
                        return
        finally:
            self.workspace.timer.start()
            dialog.deleteLater()
        self.workspace.said.emit(f"Writing {path.name}…")
        self.files.write(path, partial(pictures.write_gif, frames=frames))

    def _ask(self, title: str, ending: str, suffix: str) -> Path | None:
        name = file_name(self.workspace.records, ending + suffix)
        return ask_where(self.page, title, name, f"{suffix[1:].upper()} (*{suffix})")
