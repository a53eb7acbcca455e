"""The widgets that scenes and challenges add to the lab page."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from app.lessons.challenges import challenges
from app.lessons.scenes import locate
from app.spec import Section
from ui.kit.form import Field, NumberBox
from ui.kit.layouts import Column, Row, clear, holding
from ui.kit.prose import prose
from ui.kit.theme import look
from ui.kit.widgets import Scroller, button, heading, label, styled
from ui.run.workspace import Workspace

Action = Callable[[], None]


class TextCard(QFrame):
    """A card whose `body` shows a few sentences of Markdown."""

    def __init__(self) -> None:
        super().__init__()
        styled(self, "card")
        self.words = ""
        self.body = Column()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def say(self, markdown: str, answer: bool = False) -> None:
        """Show some text. If it is an `answer`, the card is highlighted."""
        self.words = markdown
        clear(self.body)
        if markdown:
            self.body.addWidget(prose(markdown, brief=True))
        styled(self, "answer" if answer else "card")
        self.style().polish(self)


class Header(TextCard):
    """A title and its place in the lesson, above a question or its answer."""

    def __init__(self) -> None:
        super().__init__()
        self.title, self.place = label(kind="title", wrap=True), label(kind="muted")
        self.setLayout(Column(Row((self.title, 1), self.place), self.body, margin=9, gap=2))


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
        """Apply any text being typed. Return the title of a setting that rejects it, or ""."""
        for field in self.fields.values():
            field.take_typed()
            if not field.error.isHidden():
                return field.declared.title
        return ""

    def _edited(self, lane: int, section: Section, key: str, value: Any) -> None:
        """Apply a change. If the run has already reached its result, play it again."""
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


class CheckBar(TextCard):
    """Shows the rules, a hint or a mark, beside the buttons."""

    def __init__(
        self, check: Action, hint: Action, again: Action, recall: Action, onward: Action
    ) -> None:
        super().__init__()
        self.passed_before = False  # whether there is an earlier answer that passed
        self.answer = styled(NumberBox("Your answer"), "")
        self.answer.setPlaceholderText("Answer")
        self.answer.setMaxLength(20)
        self.check = button("Check", check, "primary", "Run it, and mark it")
        self.answer.returnPressed.connect(self.check.click)
        self.onward = button("Next", onward, "primary", "The next challenge not yet passed")
        self.hint = button("Hint", hint)
        self.again = button("Start again", again, tip="Put everything back as it was set")
        self.recall = button("My answer", recall, tip="Bring back the answer that passed")
        buttons = self.hint, self.recall, self.again, self.answer, self.check, self.onward
        self.setLayout(Row((self.body, 1), *buttons, margin=7))
        look.changed.connect(self._fit)
        self._fit()

    def say(self, markdown: str, answer: bool = False) -> None:
        """Show some text. `answer` means that the student has passed, so Next is offered."""
        super().say(markdown, answer)
        self.onward.setVisible(answer)
        self.hint.setVisible(not answer)
        self.recall.setVisible(self.passed_before and not answer)

    def _fit(self) -> None:
        self.answer.setFixedWidth(look.px(80))


class TaskTab(Scroller):
    """The settings that the student may change, above the list of challenges."""

    def __init__(self, workspace: Workspace, start: Callable[[str], None]) -> None:
        self.controls = styled(Controls(workspace, scrolls=False), "")
        self._yours, self.progress = heading("Yours to change"), heading("")
        self.entries = {
            name: button(challenge.title, partial(start, name), "entry")
            for name, challenge in challenges().items()
        }
        for entry in self.entries.values():
            entry.setCheckable(True)
        listing = Column(*self.entries.values(), gap=0)
        column = Column(self._yours, self.controls, self.progress, listing, None, margin=6, gap=2)
        super().__init__(holding(column))

    @property
    def dragging(self) -> bool:
        sliders = (field.slider for field in self.controls.fields.values())
        return any(slider and slider.isSliderDown() for slider in sliders)

    def offer(self, names: tuple[str, ...]) -> None:
        self.controls.offer(names)
        for part in (self._yours, self.controls):
            part.setVisible(bool(names))

    def show_progress(self, current: str, passed: Collection[str]) -> None:
        """Mark the challenge that is open, and tick those that have been passed."""
        count = sum(name in passed for name in self.entries)
        self.progress.setText(f"{count} of {len(self.entries)} passed".upper())
        for name, entry in self.entries.items():
            title = challenges()[name].title
            entry.setText(f"{'✓' if name in passed else '○'}  {title}")
            entry.setAccessibleDescription("Passed" if name in passed else "Not passed yet")
            entry.setChecked(name == current)
