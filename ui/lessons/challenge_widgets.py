"""The bar and the side panel's tab that a challenge adds to the lab page."""

from collections.abc import Callable, Collection
from functools import partial

from PySide6.QtWidgets import QFrame, QSizePolicy

from app.lessons.challenges import challenges
from ui.kit.form import NumberBox
from ui.kit.layouts import Column, Row, clear, holding
from ui.kit.prose import prose
from ui.kit.theme import look
from ui.kit.typed_numbers import box_text
from ui.kit.widgets import Scroller, button, heading, styled
from ui.lessons.scene_widgets import Controls
from ui.run.workspace import Workspace

Action = Callable[[], None]


class CheckBar(QFrame):
    """Shows the rules, a hint or a mark, beside the buttons."""

    def __init__(
        self, check: Action, hint: Action, again: Action, recall: Action, onward: Action
    ) -> None:
        super().__init__()
        styled(self, "card")
        self.words = ""
        self.passed_before = False
        """Whether there is an answer to bring back."""
        self._body = Column()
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
        self.setLayout(Row((self._body, 1), *buttons, margin=7))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        look.changed.connect(self._fit)
        self._fit()

    def begin(self, wants_number: bool, answer: float | None) -> None:
        """Make ready for a challenge, with any answer that was typed before."""
        self.answer.setText("" if answer is None else box_text(answer))
        self.answer.setVisible(wants_number)

    def say(self, markdown: str, passed: bool = False) -> None:
        """A pass is set apart in the colour of suggestions, and offers the next challenge."""
        self.words = markdown
        clear(self._body)
        self._body.addWidget(prose(markdown, brief=True))
        self.onward.setVisible(passed)
        self.hint.setVisible(not passed)
        self.recall.setVisible(self.passed_before and not passed)
        styled(self, "answer" if passed else "card")
        self.style().polish(self)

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
        """Show these settings of the open run."""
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
