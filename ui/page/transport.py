"""The bar under the charts: play, step, pace, speed, and the way back through the run."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QSizePolicy

from app.catalog.labs import Pace
from app.run.loops import round_name
from ui.kit import paint
from ui.kit.layouts import Row
from ui.kit.theme import look
from ui.kit.widgets import Choice, Slider, button, label, styled
from ui.run.workspace import SPEEDS, Workspace

PACES: dict[Pace, str] = {
    "full": "Play each",
    "live": "Live",
    "flat": "Flat out",
    "hand": "By hand",
}
_PACE_HELP = (
    "<p><b>Play each:</b> every round is played in full before the next.</p>"
    "<p><b>Live:</b> the search runs ahead while the stage plays the newest round.</p>"
    "<p><b>Flat out:</b> the search runs as fast as it can.</p>"
    "<p><b>By hand:</b> a learner takes one step at a time.</p>"
)


class Transport(QFrame):
    """Where room is short, the least needed parts go; their keys and menu items remain."""

    def __init__(
        self, workspace: Workspace, present: Callable[[], None], panel: Callable[[], None]
    ) -> None:
        super().__init__()
        styled(self, "card")
        self.workspace = workspace
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.play = button(
            "Pause", lambda: workspace.play(not workspace.leader.playing), "primary", "Space"
        )
        self.back = button("Back", workspace.step_back, tip="One round back (B)")
        self.step = button("Step", workspace.step, tip="One round on (S)")
        self.restart = button("Restart", workspace.restart, tip="Again, with these settings (R)")
        self.pace = Choice("Pace")
        self.pace.setToolTip(_PACE_HELP)
        self.pace.chosen.connect(workspace.set_pace)
        self.speed = Choice("Playback speed", {speed: f"{speed:g}×" for speed in SPEEDS})
        self.speed.setToolTip("Playback speed (+ and −)")
        self.speed.chosen.connect(workspace.set_speed)
        self.round_label = label(kind="muted")
        self.rewind = Slider("Round")
        self.rewind.valueChanged.connect(workspace.seek)
        self.panel = button("Settings", panel, "plain", "Show or hide the side panel (Ctrl+1)")
        self.present = button("Present", present, "plain", "Present mode (F11)")
        self._row = Row(
            self.play,
            self.back,
            self.step,
            self.restart,
            self.pace,
            self.speed,
            self.round_label,
            (self.rewind, 1),
            self.panel,
            self.present,
            margin=7,
        )
        self.setLayout(self._row)
        workspace.opened.connect(self._opened)
        workspace.state_changed.connect(self._show_state)
        workspace.advanced.connect(self._show_round)

    def paces(self) -> dict[Pace, str]:
        """The paces that the open run has."""
        by_hand = self.workspace.leader.by_hand and len(self.workspace.sessions) == 1
        return {pace: words for pace, words in PACES.items() if pace != "hand" or by_hand}

    def _opened(self) -> None:
        name = round_name(self.workspace.leader.record.spec).capitalize()
        self.round_label.setText(name)
        self.rewind.setAccessibleName(name)
        self.pace.offer(self.paces())
        self._show_round()
        self.fit()

    def _show_state(self) -> None:
        self.play.setText("Pause" if self.workspace.leader.playing else "Play")
        self.play.setAccessibleName(self.play.text())
        self.pace.select(self.workspace.leader.pace)
        self.speed.select(self.workspace.speed)

    def _show_round(self) -> None:
        session = self.workspace.leader
        if not self.rewind.isSliderDown() and (session.search.idle or session.playing):
            with QSignalBlocker(self.rewind):
                rounds = len(session.record.history)
                self.rewind.setRange(max(min(1, rounds), session.record.earliest), rounds)
                self.rewind.setPageStep(max(1, rounds // 10))
                self.rewind.setValue(session.record.moment.round)

    def fit(self) -> None:
        """Show as many parts as there is room for."""
        self.play.setMinimumWidth(int(paint.text_width("Pause", bold=True)) + look.px(30))
        self.present.setText("Leave" if look.presenting else "Present")
        self.panel.setVisible(look.presenting)
        spare = self.round_label, self.back, self.speed, self.pace, self.restart
        always = [self.play, self.step, self.present, *[self.panel] * look.presenting]
        widths = (max(part.sizeHint().width(), part.minimumWidth()) + look.px(6) for part in always)
        room = self.width() - sum(widths) - look.px(90)
        for part in reversed(spare):
            room -= part.sizeHint().width() + look.px(6)
            part.setVisible(room > 0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.fit()
