"""The Edit tab: the mouse's tools, undo, and maze files."""

import math

from algorithms.api import Declaration
from ui.kit.editor_tools import EditorTools
from ui.kit.form import Field
from ui.kit.layouts import Column
from ui.kit.widgets import Segments, button, heading, label
from ui.labs.maze.editor import MazeEditor, wall_count

TOOLS = {
    "watch": ("Watch", "Pick a tool and change the maze. The robots try each change at once."),
    "draw": ("Draw", "Drag across the maze to draw a wall. It snaps to the ends of others."),
    "move": ("Move", "Drag a wall, one of its ends, the start or the goal."),
    "erase": ("Erase", "Click a wall to erase it."),
}
_HEADING = Declaration(0.0, "Heading at the start", "Clockwise from facing right.", -180, 180, "°")


class MazeTools(EditorTools):
    editor: MazeEditor

    def __init__(self, editor: MazeEditor) -> None:
        super().__init__(editor)
        self.picker = Segments("Tool", {tool: name for tool, (name, _) in TOOLS.items()})
        self.hint, self.count = label(kind="muted", wrap=True), label(kind="muted")
        self.start_heading = Field(_HEADING)  # the setting is not live, so a drag is one edit
        self.start_heading.setToolTip(_HEADING.help)
        column = Column(
            heading("Change the maze"),
            self.picker,
            self.hint,
            self.undo_row(),
            button("Erase all inner walls", editor.clear),
            self.start_heading,
            heading("Maze files"),
            self.file_row(),
            self.earlier_button,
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
        maze = self.editor.drawing
        self.picker.select(self.editor.tool)
        self.hint.setText(TOOLS[self.editor.tool][1])
        self.start_heading.set_value(math.remainder(maze.heading, 360))
        _, _, width, height = maze.floor
        self.count.setText(f"{wall_count(maze)}, {width:,.0f} by {height:,.0f} cm")
