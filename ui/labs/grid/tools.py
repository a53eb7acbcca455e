"""The Tools tab: brushes, the clipboard, and the chosen cell's Q-values to type over."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QWidget

from algorithms.api import InputError
from sim.records.grid import ACTIONS, CLIFF, FLOOR, GOAL, MAX_REWARD, PIT, START, WALL
from ui.kit.editor_tools import EditorTools
from ui.kit.layouts import Column, Row
from ui.kit.typed_numbers import box_text, read_number
from ui.kit.widgets import button, heading, label
from ui.labs.grid.display import ARROWS, GridViewState
from ui.labs.grid.editor import GridEditor
from ui.run.handle import RunHandle

BRUSHES = {WALL: "Wall", PIT: "Pit", CLIFF: "Cliff", GOAL: "Goal", START: "Start", FLOOR: "Erase"}


class ValueField(QLineEdit):
    def __init__(self, run: RunHandle, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.run = run
        self.entry = 0, 0  # a state and an action
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.editingFinished.connect(self._submit)
        self.returnPressed.connect(self.clearFocus)

    def show_entry(self, state: int, action: int) -> None:
        """Show a value of the table, unless the user is in the middle of typing another."""
        if not (self.hasFocus() and self.entry == (state, action)):
            self.entry = state, action
            display = self.run.view_state(GridViewState).shown
            self.setText(box_text(display.table.values[state, action], digits=6))
            self.setAccessibleName(f"Q-value of cell {state + 1}, {ACTIONS[action]}")

    def _submit(self) -> None:
        if not self.isModified():
            return
        self.setModified(False)
        try:
            value = read_number(self.text())
        except InputError as error:
            self.run.said.emit(str(error))
            self.run.view_changed.emit()
        else:
            self.run.command("algorithm", "set_value", [*self.entry, value])


class GridTools(EditorTools):
    editor: GridEditor

    def __init__(self, editor: GridEditor, typing: bool) -> None:
        super().__init__(editor)
        self.run = run = editor.run
        self.brushes = [button(name, partial(self._toggle, kind)) for kind, name in BRUSHES.items()]
        self.reward = 10.0  # the reward of the exits that the exit brush paints
        tip = "Paint an exit with a reward of its own: a goal if it is above 0, or else a pit."
        exit_brush = button("Exit worth", lambda: self._toggle(self.reward), tip=tip)
        self.brushes.append(exit_brush)
        self.reward_field = QLineEdit(box_text(self.reward))
        self.reward_field.setAccessibleName("Reward of the exit to paint")
        self.reward_field.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.reward_field.editingFinished.connect(self._take_reward)
        self.reward_field.returnPressed.connect(self.reward_field.clearFocus)
        for brush in self.brushes:
            brush.setCheckable(True)
        self.hint = label("", "muted", wrap=True)
        self.fields = [ValueField(run) for _ in ACTIONS if typing]
        self.cell_title = heading("Q-values")
        column = Column(
            heading("Paint the map"),
            Row(*self.brushes[:3]),
            Row(*self.brushes[3:6]),
            Row((exit_brush, 1), (self.reward_field, 1)),
            self.hint,
            self.undo_row(),
            Row(button("Copy map", editor.copy), button("Paste map", editor.paste)),
            self.earlier_button,
            *(self._typing_parts() if typing else ()),
            None,
        )
        self.setLayout(column)
        editor.changed.connect(self._show_editor)
        run.view_changed.connect(self._show_values)
        self._show_editor()
        self._show_values()

    def _typing_parts(self) -> tuple[object, ...]:
        pairs = [
            Row(label(arrow, "strong"), (field, 1))
            for arrow, field in zip(ARROWS, self.fields, strict=True)
        ]
        words = "Click a cell and type over its values, or double-click a triangle on the map."
        rows = Row(*pairs[:2], gap=12), Row(*pairs[2:], gap=12)
        return self.cell_title, *rows, label(words, "muted", wrap=True)

    def _toggle(self, brush: str | float) -> None:
        self.editor.choose(None if self.editor.brush == brush else brush)

    def _take_reward(self) -> None:
        """Read the typed reward and, if it is valid, select the exit brush."""
        if not self.reward_field.isModified():
            return
        try:
            reward = read_number(self.reward_field.text())
            if abs(reward) > MAX_REWARD:
                raise InputError(f"An exit pays ±{MAX_REWARD} at most.")
        except InputError as error:
            self.run.said.emit(str(error))
        else:
            self.reward = reward + 0.0  # turns -0 into 0
            self.editor.choose(self.reward)
        self.reward_field.setText(box_text(self.reward))

    def _show_editor(self) -> None:
        for kind, brush in zip([*BRUSHES, self.reward], self.brushes, strict=True):
            brush.setChecked(kind == self.editor.brush)
        if self.editor.has_brush:
            self.hint.setText("Drag over the map. Click the brush again to put it down.")
        else:
            self.hint.setText("Pick a brush. What has been learned so far is kept.")

    def _show_values(self) -> None:
        shared = self.run.view_state(GridViewState)
        if self.fields and shared.display:
            state = shared.chosen_cell
            self.cell_title.setText(f"Q-values of cell {state + 1}".upper())
            for action, field in enumerate(self.fields):
                field.show_entry(state, action)
