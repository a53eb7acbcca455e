"""The form in which a teacher edits one scene."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit, QPlainTextEdit, QWidget

from algorithms.api import Declaration, InputError
from app.lessons.capture import Table, specs_of
from app.lessons.scenes import MAX_CONTROLS, locate
from app.spec import Section, Spec
from app.storage import autosaves
from ui.kit import paint
from ui.kit.form import Field
from ui.kit.layouts import Column, Row, clear
from ui.kit.theme import look
from ui.kit.widgets import button, heading, label, menu_text, styled

TEXTS = {
    "title": ("Title", 1, ""),
    "question": ("Question for the room", 3, "Shown first. **Stars** make words bold."),
    "takeaway": ("Takeaway", 3, "Hidden until you reveal it."),
    "chapter": ("Chapter", 1, "Optional. It groups scenes in the contents."),
    "explain": ("More for the Explain tab", 5, "Optional."),
    "check": ("Check", 1, "Optional: the takeaway as a condition, such as best_fitness > 5"),
}
"""Each text field's title, its height in lines, and its placeholder."""
STOP = Declaration(1, "Stops after", "Where the search stops.", 1, 10**9, "evaluations", live=True)


def possible_controls(specs: list[Spec]) -> dict[str, dict[str, str]]:
    """The settings that have an effect on these runs, by group, each with its plain name."""
    groups = {"algorithm": "Algorithm"}
    if len(specs) > 1:
        groups = {"algorithm": "Left-hand algorithm", "rival": "Right-hand algorithm"}
    unused = set.intersection(*(set(spec.tuning().unused) for spec in specs))
    found: dict[str, dict[str, str]] = {}
    for word, title in (groups | {"world": "World"}).items():
        lane = 1 if word == "rival" else 0
        section: Section = "world" if word == "world" else "algorithm"
        values = specs[lane].settings[section]
        found[title] = {
            f"{word}.{key}": declared.title
            for key, declared in specs[lane].declared(section).items()
            if not (declared.hidden or (word == "world" and key in unused))
            and all(values[other] in wanted for other, wanted in declared.only_if.items())
        }
    return found


class SceneForm(QWidget):
    """Emits `edited` at each keystroke, so the draft always has what is on the screen."""

    edited = Signal(str, object)  # a field and its new value, or None to remove the field

    def __init__(self, use_open_lab: Callable[[], None], start_made: Callable[[], None]) -> None:
        super().__init__()
        self.texts: dict[str, QLineEdit | QPlainTextEdit] = {}
        self.ticks: dict[str, QCheckBox] = {}
        self._chosen: list[str] = []
        self.run, self.changes = label(wrap=True), label(wrap=True)
        tip = "Replace this scene's run with the lab as it is now. Its words stay."
        use_lab = button("Use the open lab", use_open_lab, tip=tip)
        tip = "Begin with the final settings and maps, and drop any moves by hand."
        self.start_made = button("Start with them made", start_made, tip=tip)
        self.stop = Field(STOP, sliding=False)
        self.stop.edited.connect(partial(self.edited.emit, "evaluations"))
        self._controls = Row(gap=14)
        texts = [Column(heading(TEXTS[key][0]), self._text(key), gap=3) for key in TEXTS]
        run = Row((self.run, 1), use_lab), Row((self.changes, 1), self.start_made)
        controls = heading(f"Controls to show: up to {MAX_CONTROLS}"), self._controls
        parts = *texts[:3], heading("What runs"), *run, Row(self.stop, None), *controls, *texts[3:]
        self.setLayout(Column(*parts, None, margin=12))
        look.changed.connect(self._fit)
        self._fit()

    def show_scene(self, table: Table) -> None:
        for key, box in self.texts.items():
            with QSignalBlocker(box):
                words = str(table.get(key, ""))
                if isinstance(box, QLineEdit):
                    box.setText(words)
                    box.setCursorPosition(0)
                else:
                    box.setPlainText(words)
        count = len(table.get("changes", ()))
        self.changes.setText(f"Changes that it makes as it runs: {count:,}")
        self.changes.setVisible(count > 0)
        self.start_made.setVisible(count > 0)
        clear(self._controls)
        self.ticks = {}
        self._chosen = list(table.get("controls", ()))
        try:
            specs = specs_of(table)
            self._offer(specs)
        except InputError as error:
            self.run.setText(str(error))
        else:
            self.run.setText(f"{autosaves.title(specs)}, seed {specs[0].seed}")
            self.stop.set_value(table.get("evaluations") or specs[0].tuning().evaluations)

    def _offer(self, specs: list[Spec]) -> None:
        groups = list(possible_controls(specs).items())
        for name in self._chosen:  # a setting with no effect at the start may have an effect later
            lane, section, key = locate(name, specs)
            titles = groups[-1 if section == "world" else lane][1]
            titles[name] = specs[lane].declared(section)[key].title
        for group, titles in groups:
            column = Column(label(group, "muted"), gap=4)
            for name, title in titles.items():
                self.ticks[name] = tick = QCheckBox(menu_text(title))
                tick.setAccessibleName(f"{group}: {title}")
                tick.setMinimumWidth(look.px(60))
                tick.clicked.connect(partial(self._ticked, name))
                column.addWidget(tick)
            column.addStretch(1)
            self._controls.addLayout(column, 1)
        self._show_ticks()

    def _ticked(self, name: str, *_: Any) -> None:
        self._chosen = [each for each in self._chosen if each != name]
        if self.ticks[name].isChecked():
            self._chosen.append(name)
        self._show_ticks()
        self.edited.emit("controls", list(self._chosen) or None)

    def _show_ticks(self) -> None:
        for name, tick in self.ticks.items():
            tick.setChecked(name in self._chosen)
            tick.setEnabled(name in self._chosen or len(self._chosen) < MAX_CONTROLS)

    def _text(self, key: str) -> QWidget:
        title, lines, empty = TEXTS[key]
        box = QLineEdit() if lines == 1 else QPlainTextEdit(tabChangesFocus=True)
        box.setAccessibleName(title)
        box.setPlaceholderText(empty)
        box.textChanged.connect(lambda *_: self._typed(key))
        self.texts[key] = box
        return styled(box, "typed")

    def _typed(self, key: str) -> None:
        box = self.texts[key]
        words = box.text() if isinstance(box, QLineEdit) else box.toPlainText()
        self.edited.emit(key, words if words or key == "title" else None)

    def _fit(self) -> None:
        for key, box in self.texts.items():
            _, lines, _ = TEXTS[key]
            if lines > 1:
                box.setFixedHeight(int(lines * paint.text_height()) + look.px(18))
