"""Trial and error beside what the repertoire gives without it."""

from math import isfinite, nan

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from algorithms.api.repertoire import Predictions
from sim.records.broken_leg import BASELINE_TRIALS, Recovery
from ui.insights.base import InsightView
from ui.kit import paint
from ui.kit.theme import Role, look
from ui.labs.broken_leg.story import trial_over
from ui.labs.walker.portrait import metres


class BaselineBars(InsightView):
    """A bar each, all measured on the body as it now is, except the first."""

    title = "Baselines"
    animated = True

    def caption(self) -> str:
        return "distance in one trial"

    def bars(self) -> list[tuple[str, float, str]]:
        """Each bar's name, metres and colour."""
        replay, shown = self.run.replay, self.run.shown
        assert isinstance(replay, Recovery) and shown and isinstance(shown.insight, Predictions)
        known = shown.insight.results[: None if trial_over(self.run) else -1]
        trials, baselines = f"{len(known)} trial{'s' * (len(known) != 1)}", replay.baselines
        return [
            ("Champion, sound", baselines.intact, "good"),
            ("Champion, now", baselines.damaged, "bad"),
            (f"{BASELINE_TRIALS} random elites", baselines.random_elites, "muted"),
            (f"{BASELINE_TRIALS} best elites", baselines.best_elites, "muted"),
            (f"This run, {trials}", max(known, default=nan), "champion"),
        ]

    def draw(self, painter: QPainter, area: QRectF) -> None:
        bars, gap = self.bars(), look.px(8)
        pitch = area.height() / len(bars)
        role: Role = "body" if area.width() > look.px(360) else "small"
        left = area.left() + paint.text_width("This run, 88 trials", role, True) + gap
        width = area.right() - left - paint.text_width("88.8 m", role, True) - gap
        longest = max((value for _, value, _ in bars if value > 0), default=1)
        for row, (name, value, colour) in enumerate(bars):
            y, ours = area.top() + (row + 0.5) * pitch, row == len(bars) - 1
            thick = min(pitch * 0.62, look.px(24))
            length = width * value / longest if value > 0 else 0
            paint.text(painter, area.left(), y, name, role, bold=ours)
            paint.panel(painter, QRectF(left, y - thick / 2, max(2, length), thick), colour, 3)
            words = metres(value) if isfinite(value) else "–"
            paint.text(painter, left + length + gap, y, words, role, bold=ours)


VIEW = BaselineBars
