"""What a teacher can say about one scene."""

from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit, QPlainTextEdit, QWidget

from algorithms.api import Declaration, InputError, declarations
from app.lessons.capture import Table, specs_of
from app.lessons.scenes import MAX_CONTROLS, locate
from app.spec import Spec
from app.storage import autosaves
from ui.kit import paint
from ui.kit.form import Field
from ui.kit.layouts import Column, Row, clear
from ui.kit.theme import look
from ui.kit.widgets import button, heading, label, menu_text

TEXTS = {
    "title": ("Title", 1, ""),
    "question": ("Question for the room", 3, "Shown first. **Stars** make words bold."),
    "takeaway": ("Takeaway", 3, "Hidden until you reveal it."),
    "chapter": ("Chapter", 1, "Optional. It groups scenes in the contents."),
    "explain": ("More for the Explain tab", 5, "Optional."),
    "check": ("Check", 1, "Optional: the takeaway as a condition, such as best_fitness > 5"),
}
"""Each field of text: its name, its height in lines, and what it says while empty."""
STOP = Declaration(1, "Stops after", "Where the search stops.", 1, 10**9, "evaluations", live=True)


def possible_controls(specs: list[Spec]) -> dict[str, dict[str, str]]:
    """The settings that have an effect on these runs, by group, each with its plain name."""
    racing = len(specs) > 1
    groups = {"algorithm": "Left-hand algorithm" if racing else "Algorithm"}
    groups |= {"rival": "Right-hand algorithm"} if racing else {}
    unused = set.intersection(*(set(spec.tuning().unused) for spec in specs))
    found: dict[str, dict[str, str]] = {}
    for word, title in (groups | {"world": "World"}).items():
        spec = specs[word == "rival"]
        values = spec.settings["world" if word == "world" else "algorithm"]
        model = spec.model("world" if word == "world" else "algorithm")
        found[title] = {
            f"{word}.{key}": declared.title
            for key, declared in declarations(model).items()
            if not (declared.hidden or (word == "world" and key in unused))
            and all(values[other] in wanted for other, wanted in declared.only_if.items())
        }
    return found


class SceneForm(QWidget):
    """It reports each keystroke, so nothing typed is ever only on the screen."""

    edited = Signal(str, object)
    """A field and its new value; None to leave it out."""
    recast_wanted = Signal()
    settling_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.texts: dict[str, QLineEdit | QPlainTextEdit] = {}
        self.ticks: dict[str, QCheckBox] = {}
        self._chosen: list[str] = []
        self.run, self.changes = label(wrap=True), label(wrap=True)
        self.replay_changed = button(
            "Use the open lab",
            self.recast_wanted.emit,
            tip="Replace this scene's run with the lab as it is now. Its words stay.",
        )
        self.settle = button(
            "Start with them made",
            self.settling_wanted.emit,
            tip="Begin with the final settings and maps, and drop any moves by hand.",
        )
        self.stop = Field(STOP, sliding=False)
        self.stop.edited.connect(partial(self.edited.emit, "evaluations"))
        self._controls = Row(gap=14)
        texts = [Column(heading(TEXTS[key][0]), self._text(key), gap=3) for key in TEXTS]
        self.setLayout(
            Column(
                *texts[:3],
                heading("What runs"),
                Row((self.run, 1), self.replay_changed),
                Row((self.changes, 1), self.settle),
                Row(self.stop, None),
                heading(f"Controls to show: up to {MAX_CONTROLS}"),
                self._controls,
                *texts[3:],
                None,
                margin=12,
            )
        )
        look.changed.connect(self._fit)
        self._fit()

    def show_scene(self, table: Table) -> None:
        """Fill the form in."""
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
        for part in (self.changes, self.settle):
            part.setVisible(count > 0)
        clear(self._controls)
        self.ticks, self._chosen = {}, list(table.get("controls", ()))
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
        for name in self._chosen:  # one that has no effect as the scene starts may have one later
            lane, section, key = locate(name, specs)
            titles = groups[-1 if section == "world" else lane][1]
            titles[name] = declarations(specs[lane].model(section))[key].title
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
        others = [each for each in self._chosen if each != name]
        self._chosen = others + [name] * self.ticks[name].isChecked()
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
        box.setProperty("kind", "typed")
        box.setObjectName(key)
        box.textChanged.connect(self._typed)
        self.texts[key] = box
        return box

    def _typed(self, *_: Any) -> None:
        box = self.texts[key := self.sender().objectName()]
        words = box.text() if isinstance(box, QLineEdit) else box.toPlainText()
        self.edited.emit(key, words if words or key == "title" else None)

    def _fit(self) -> None:
        for key, box in self.texts.items():
            if (lines := TEXTS[key][1]) > 1:
                box.setFixedHeight(int(lines * paint.text_height()) + look.px(18))
