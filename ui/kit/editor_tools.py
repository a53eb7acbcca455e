"""The buttons that every editor's tab can have: undo, redo, open, save and earlier drawings."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QMenu, QWidget

from ui.kit.dialogs import ask_where, ask_which
from ui.kit.editor import DrawingEditor
from ui.kit.layouts import Row
from ui.kit.widgets import button


class EditorTools(QWidget):
    """A subclass lays out `earlier_button` and the rows that it wants among its own controls."""

    def __init__(self, editor: DrawingEditor[Any]) -> None:
        super().__init__()
        self.editor = editor
        self.earlier = QMenu(self)
        self.earlier.aboutToShow.connect(self._list_earlier)
        tip = "Every drawing is kept as you make it"
        self.earlier_button = button("Earlier drawings…", self._show_earlier, tip=tip)

    def undo_row(self) -> Row:
        history = self.editor.history
        undo = button("Undo", self.editor.undo, tip="Ctrl+Z")
        redo = button("Redo", self.editor.redo, tip="Ctrl+Y")
        undo.setEnabled(history.canUndo())
        redo.setEnabled(history.canRedo())
        history.canUndoChanged.connect(undo.setEnabled)
        history.canRedoChanged.connect(redo.setEnabled)
        return Row(undo, redo)

    def file_row(self) -> Row:
        return Row(button("Open…", self._open), button("Save…", self._save))

    def _open(self, folder: str = "") -> None:
        files = self.editor.FILES
        if path := ask_which(self, f"Open a {files.noun}", files.file_filter, folder):
            self.editor.open(path)

    def _save(self) -> None:
        files = self.editor.FILES
        name = files.noun + files.suffix
        if path := ask_where(self, f"Save the {files.noun}", name, files.file_filter):
            self.editor.save(path)

    def _show_earlier(self) -> None:
        self.earlier.popup(self.earlier_button.mapToGlobal(self.earlier_button.rect().bottomLeft()))

    def _list_earlier(self) -> None:
        menu, files = self.earlier, self.editor.FILES
        menu.clear()
        for title, drawing in files.newest():
            menu.addAction(title, partial(self.editor.commit, drawing, "open"))
        if menu.isEmpty():
            menu.addAction("Nothing has been drawn yet").setEnabled(False)
        else:
            menu.addAction("All of them…", partial(self._open, str(files.folder)))
