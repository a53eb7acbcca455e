"""The widgets that a scene adds to the window. Challenges use the header and the controls too."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from app.lessons.scenes import locate
from app.spec import Section
from ui.kit.form import Field
from ui.kit.layouts import Column, Row, clear, holding
from ui.kit.prose import prose
from ui.kit.widgets import Scroller, label, styled
from ui.run.workspace import Workspace


class Header(QFrame):
    """A title, its place in the lesson, and a few sentences."""

    def __init__(self) -> None:
        super().__init__()
        styled(self, "card")
        self.title, self.place = label(kind="title", wrap=True), label(kind="muted")
        self.words = ""
        self._body = Column(gap=2)
        self.setLayout(Column(Row((self.title, 1), self.place), self._body, margin=9, gap=2))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def say(self, title: str, place: str, markdown: str, answer: bool = False) -> None:
        """Show a question, or an answer, which is set apart in the colour of suggestions."""
        self.title.setText(title)
        self.place.setText(place)
        self.words = markdown
        clear(self._body)
        if markdown:
            self._body.addWidget(prose(markdown, brief=True))
        styled(self, "answer" if answer else "card")
        self.style().polish(self)


class BlankScreen(QWidget):
    """Blacks out its parent, and pauses the run meanwhile."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(styleSheet="background: black")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self._workspace = workspace
        self._was_playing = False

    def toggle(self) -> None:
        if not self.end():
            self._was_playing = self._workspace.leader.playing
            self.setGeometry(0, 0, 16_000, 16_000)
            self.show()
            self.raise_()
            self._workspace.play(False)

    def end(self) -> bool:
        """Bring the screen back. Returns whether it was blank."""
        if self.isHidden():
            return False
        self.hide()
        self._workspace.play(self._was_playing)
        return True


class Controls(QFrame):
    """The few settings that matter in a scene."""

    edited = Signal()

    def __init__(self, workspace: Workspace, scrolls: bool = True) -> None:
        super().__init__()
        styled(self, "card")
        self.workspace = workspace
        self.fields: dict[tuple[int, Section, str], Field] = {}
        self._body = Column(margin=7, gap=4)
        policy = QSizePolicy.Policy
        self.setLayout(Column(Scroller(holding(self._body)) if scrolls else self._body, margin=3))
        self.setSizePolicy(policy.Ignored, policy.Ignored if scrolls else policy.Preferred)
        workspace.advanced.connect(self._show_values)

    def offer(self, names: tuple[str, ...]) -> None:
        """Show these settings of the open runs."""
        specs, self.fields = self.workspace.specs, {}
        for name in names:
            lane, section, key = place = locate(name, specs)
            declared = specs[lane].declared(section)[key]
            if len(specs) > 1 and section == "algorithm":
                declared = replace(declared, title=f"{('Left', 'Right')[lane]}: {declared.title}")
            self.fields[place] = Field(declared, specs[lane].settings[section][key], files=False)
            self.fields[place].edited.connect(partial(self._edited, *place))
        clear(self._body)
        self._body.addLayout(Column(None, *self.fields.values(), None, gap=4))

    def commit_typing(self) -> str:
        """Apply whatever is being typed. Returns the title of a setting that refuses it, if any."""
        for field in self.fields.values():
            field.take_typed()
            if not field.error.isHidden():
                return field.declared.title
        return ""

    def _edited(self, lane: int, section: Section, key: str, value: Any) -> None:
        """A change made after the result is in sets the run going again."""
        latest, at_result = self.workspace.leader.latest, self.workspace.at_limit
        finished = latest is not None and latest.finished
        self.workspace.set(lane, section, {key: value}, restart=at_result and not finished)
        if at_result:
            self.workspace.play()
        self.edited.emit()

    def _show_values(self) -> None:
        if self.isVisible():
            specs = self.workspace.specs
            for (lane, section, key), field in self.fields.items():
                field.set_value(specs[lane].settings[section][key])
