"""The Edit tab: the mouse's tools, undo, and maze files."""

import math
from functools import partial

from PySide6.QtWidgets import QWidget

from algorithms.api import Declaration
from ui.kit.dialogs import ask_where, ask_which
from ui.kit.drawings import EarlierDrawings
from ui.kit.form import Field
from ui.kit.layouts import Column, Row
from ui.kit.widgets import Segments, button, heading, label
from ui.labs.maze.editor import DRAWINGS, Editor, wall_count

TOOLS = {
    "watch": ("Watch", "Pick a tool and change the maze. The robots try each change at once."),
    "draw": ("Draw", "Drag across the maze to draw a wall. It snaps to the ends of others."),
    "move": ("Move", "Drag a wall, one of its ends, the start or the goal."),
    "erase": ("Erase", "Click a wall to erase it."),
}
_HEADING = Declaration(0.0, "Heading at the start", "Clockwise from facing right.", -180, 180, "°")
_FILES = "Maze files (*.txt);;All files (*)"


class Tools(QWidget):
    """Controls of an editor."""

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self.editor = editor
        self.picker = Segments("Tool", {tool: name for tool, (name, _) in TOOLS.items()})
        self.hint, self.count = label(kind="muted", wrap=True), label(kind="muted")
        self.undo = button("Undo", editor.undo, tip="Ctrl+Z")
        self.redo = button("Redo", editor.redo, tip="Ctrl+Y")
        self.start_heading = Field(_HEADING)  # not live, so that a drag is one edit
        self.start_heading.setToolTip(_HEADING.help)
        take = partial(editor.commit, step="open")
        self.earlier = EarlierDrawings(self, DRAWINGS, take, self._open)
        column = Column(
            heading("Change the maze"),
            self.picker,
            self.hint,
            Row(self.undo, self.redo),
            button("Erase all inner walls", editor.clear),
            self.start_heading,
            heading("Maze files"),
            Row(button("Open…", self._open), button("Save…", self._save)),
            self.earlier.button,
            self.count,
            None,
            gap=9,
        )
        self.setLayout(column)
        self.picker.chosen.connect(editor.choose)
        self.start_heading.edited.connect(editor.turn_start)
        editor.changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        maze = self.editor.maze
        self.picker.select(self.editor.tool)
        self.hint.setText(TOOLS[self.editor.tool][1])
        self.undo.setEnabled(bool(self.editor.history.past))
        self.redo.setEnabled(bool(self.editor.history.future))
        self.start_heading.set_value(math.remainder(maze.heading, 360))
        _, _, width, height = maze.floor
        self.count.setText(f"{wall_count(maze)}, {width:,.0f} by {height:,.0f} cm")

    def _open(self, folder: str = "") -> None:
        if path := ask_which(self, "Open a maze", _FILES, folder):
            self.editor.open(path)

    def _save(self) -> None:
        if path := ask_where(self, "Save the maze", "maze.txt", _FILES):
            self.editor.save(path)
