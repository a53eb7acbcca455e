"""How far trial and error gets, beside simpler ways to use the repertoire."""

from math import isfinite, nan

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from sim.records.broken_leg import BASELINE_TRIALS, Recovery
from ui.insights.base import InsightView
from ui.kit import paint
from ui.kit.theme import Role, look
from ui.labs.broken_leg.status import shown_results
from ui.labs.walker.wording import metres


class BaselineBars(InsightView):
    """Every bar but the first is measured with the legs as they are now."""

    title = "Baselines"
    subtitle = "distance in one trial"
    animated = True

    def bars(self) -> list[tuple[str, float, str]]:
        """Each bar's name, metres and colour."""
        assert isinstance(self.run.replay, Recovery)
        known, baselines = shown_results(self.run), self.run.replay.baselines
        trials = "1 trial" if len(known) == 1 else f"{len(known)} trials"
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
