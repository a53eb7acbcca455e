"""How much juice the learner expects still to come, at each moment of a trial."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from algorithms.api.prediction import Prediction
from app.run.loops.learning import Step
from app.text.numbers import adding_up, bracketed, decimals
from sim.records.conditioning import CUE_STEP, STEPS
from ui.insights.base import AlgorithmView
from ui.kit import paint
from ui.kit.axes import Axes, numbered
from ui.kit.notes import draw_title
from ui.kit.theme import look
from ui.labs.conditioning.trace import draw_time_axis


def working(step: Step) -> str:
    """One step's TD error as a sum: reward + discounted prediction − previous prediction."""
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


class PredictionView(AlgorithmView[Prediction]):
    title = "Prediction"
    subtitle = "juice still to come"

    def draw(self, painter: QPainter, area: QRectF) -> None:
        weights, world = self.insight.weights, self.latest.spec.settings["world"]
        line = paint.text_height("small")
        left = paint.text_width("−0.5", "small") + look.px(6)
        plot = area.adjusted(left, line / 2, 0, -line - look.px(4))
        if isinstance(step := self.latest.last_step, Step):
            draw_title(painter, area.center().x(), area.top(), working(step), "top")
            plot.setTop(plot.top() + line)
        low, high = min(0.0, weights.min()), max(world["juice"], weights.max())
        axes = Axes(plot, (0, STEPS), (low, high))
        ticks = axes.y_ticks(1.6 * line)
        paint.grid_lines(painter, plot, [], [axes.y(tick) for tick in ticks], look.pen("grid"))
        axes.draw_y_labels(painter, numbered(ticks), look.px(5))
        for index, weight in enumerate(weights.tolist(), start=CUE_STEP):
            painter.fillRect(axes.bar(index, 0.88, weight), look.colour("good"))
        draw_time_axis(painter, plot, world["delay"])


VIEW = PredictionView
