"""The transport bar, under the cards: play, step, pace, speed, and the slider that rewinds."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QSizePolicy

from app.catalog.labs import Pace
from app.run.loops import round_name
from ui.kit import paint
from ui.kit.layouts import Row
from ui.kit.theme import look
from ui.kit.widgets import Choice, Slider, button, label, styled
from ui.run.workspace import SPEEDS, Workspace

PACES: dict[Pace, tuple[str, str]] = {
    "full": ("Play each", "every round is played in full before the next."),
    "live": ("Live", "the search runs ahead while the stage plays the newest round."),
    "flat": ("Flat out", "the search runs as fast as it can."),
    "hand": ("By hand", "a learner takes one step at a time."),
}


class Transport(QFrame):
    """If the bar is narrow, the least needed controls are hidden. Their keys still work."""

    present_wanted = Signal()

    def __init__(self, workspace: Workspace, toggle_panel: Callable[[], None]) -> None:
        super().__init__()
        styled(self, "card")
        self.workspace = workspace
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.play = button("Pause", workspace.toggle_play, "primary", "Space")
        self.back = button("Back", lambda: workspace.leader.step_back(), tip="One round back (B)")
        self.step = button("Step", workspace.step, tip="One round on (S)")
        self.restart = button("Restart", workspace.restart, tip="Again, with these settings (R)")
        self.pace = Choice("Pace")
        self.pace.setToolTip(
            "".join(f"<p><b>{name}:</b> {tip}</p>" for name, tip in PACES.values())
        )
        self.pace.chosen.connect(workspace.set_pace)
        self.speed = Choice("Playback speed", {speed: f"{speed:g}×" for speed in SPEEDS})
        self.speed.setToolTip("Playback speed (+ and −)")
        self.speed.chosen.connect(workspace.set_speed)
        self.round_label = label(kind="muted")
        self.rewind = Slider("Round")
        self.rewind.valueChanged.connect(lambda number: workspace.leader.seek(number))
        tip = "Show or hide the side panel (Ctrl+1)"
        self.panel = button("Settings", toggle_panel, "plain", tip)
        self.present = button("Present", self.present_wanted.emit, "plain", "Present mode (F11)")
        controls = self.play, self.back, self.step, self.restart, self.pace, self.speed
        rounds = self.round_label, (self.rewind, 1)
        self.setLayout(Row(*controls, *rounds, self.panel, self.present, margin=7))
        workspace.opened.connect(self._opened)
        workspace.state_changed.connect(self._show_state)
        workspace.advanced.connect(self._show_round)

    def _opened(self) -> None:
        name = round_name(self.workspace.leader.record.spec).capitalize()
        self.round_label.setText(name)
        self.rewind.setAccessibleName(name)
        self.pace.offer({pace: PACES[pace][0] for pace in self.workspace.leader.paces()})
        self._show_round()
        self.fit()

    def _show_state(self) -> None:
        self.play.setText("Pause" if self.workspace.leader.playing else "Play")
        self.play.setAccessibleName(self.play.text())
        self.pace.select(self.workspace.leader.pace)
        self.speed.select(self.workspace.speed)

    def _show_round(self) -> None:
        session = self.workspace.leader
        if not self.rewind.isSliderDown() and (session.playing or not session.computing):
            with QSignalBlocker(self.rewind):
                rounds = len(session.record.history)
                self.rewind.setRange(session.first_round, rounds)
                self.rewind.setPageStep(max(1, rounds // 10))
                self.rewind.setValue(session.record.moment.round)

    def fit(self) -> None:
        """Show as many parts as there is room for."""
        self.play.setMinimumWidth(int(paint.text_width("Pause", bold=True)) + look.px(30))
        self.present.setText("Leave" if look.presenting else "Present")
        self.panel.setVisible(look.presenting)
        always = [self.play, self.step, self.present] + ([self.panel] if look.presenting else [])
        widths = (max(part.sizeHint().width(), part.minimumWidth()) + look.px(6) for part in always)
        room = self.width() - sum(widths) - look.px(90)
        for part in (self.restart, self.pace, self.speed, self.back, self.round_label):
            room -= part.sizeHint().width() + look.px(6)
            part.setVisible(room > 0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.fit()
