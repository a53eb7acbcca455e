"""How much juice the learner expects still to come, at each moment of a trial."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from algorithms.api.prediction import Prediction
from app.run.loops.learning import Step
from app.text.numbers import adding_up, bracketed, decimals
from sim.records.conditioning import CUE_STEP, STEPS
from ui.insights.base import InsightView
from ui.kit import paint
from ui.kit.theme import look
from ui.labs.conditioning.views.error_map import draw_time_axis


def working(step: Step) -> str:
    """One step's error, with its numbers: the reward, the discounted prediction, the last one."""
    before, target, _ = step.update
    found = adding_up(
        lambda reward, now, earlier: reward + now - earlier,
        (step.reward, target - step.reward, before),
        target - before,
        lambda value, extra: decimals(value, 2 + extra),
    )
    if found is None:
        return f"δ = {decimals(target - before)}"
    reward, now, earlier = map(bracketed, found[0])
    return f"δ = {reward} + {now} − {earlier} = {found[1]}"


class PredictionView(InsightView):
    title = "Prediction"

    def caption(self) -> str:
        return "juice still to come"

    def draw(self, painter: QPainter, area: QRectF) -> None:
        prediction, world = self.latest.insight, self.latest.spec.settings["world"]
        assert isinstance(prediction, Prediction)
        line, weights = paint.text_height("small"), prediction.weights
        left = paint.text_width("−0.5", "small") + look.px(6)
        plot = area.adjusted(left, line / 2, 0, -line - look.px(4))
        if isinstance(step := self.latest.last_step, Step):
            x = area.center().x()
            paint.text(painter, x, area.top(), working(step), "small", bold=True, anchor=(0.5, 0))
            plot.setTop(plot.top() + line)
        low, high = min(0.0, weights.min()), max(world["juice"], weights.max())

        def height(value: float) -> float:
            return float(plot.bottom() - (value - low) / (high - low) * plot.height())

        for tick in paint.ticks(low, high, plot.height() / line / 1.6):
            y = height(tick)
            painter.setPen(look.pen("grid"))
            painter.drawLine(QPointF(plot.left(), y), QPointF(plot.right(), y))
            x = plot.left() - look.px(5)
            paint.text(painter, x, y, paint.number(tick), "small", "muted", anchor=(1, 0.5))
        width = plot.width() / STEPS
        for index, weight in enumerate(weights.tolist(), start=CUE_STEP):
            x = plot.left() + index * width
            bar = QRectF(x, height(0), width * 0.88, height(weight) - height(0))
            painter.fillRect(bar.normalized(), look.colour("good"))
        draw_time_axis(painter, plot, world["delay"])


VIEW = PredictionView
