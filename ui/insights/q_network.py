"""DQN's network at work: a state goes in, and a value for each action comes out."""

from itertools import pairwise

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from algorithms.api import Array
from algorithms.api.diagram import Diagram
from algorithms.api.q_network import QNetwork
from ui.insights.base import InsightView
from ui.kit import paint
from ui.kit.network import paint_network
from ui.kit.notes import draw_note
from ui.kit.theme import look

SHOWN = 6  # how many neurons of each hidden layer are drawn


class QNetworkView(InsightView):
    title = "Network"
    animated = True

    @property
    def insight(self) -> QNetwork:
        """The network at the moment that the stage shows."""
        assert self.run.shown and isinstance(self.run.shown.insight, QNetwork)
        return self.run.shown.insight

    def caption(self) -> str:
        neurons = self.insight.network.sizes[1]
        return f"{min(SHOWN, neurons)} of {neurons} neurons a layer"

    def draw(self, painter: QPainter, area: QRectF) -> None:
        insight = self.insight
        if self.run.shown and (step := self.run.shown.last_step):
            state = step.state
            old, target, new = map(_format_value, step.update)
            words = f"Q {old} → {new}, target {target}"
            x, y = area.left(), area.bottom()
            line = draw_note(painter, x, y, words, "bottom left", "text", room=area.width())
            area = area.adjusted(0, 0, 0, -line.height())
        elif features_at := getattr(self.run.replay, "features_at", None):
            state = features_at(self.run.time)  # this replay has the learner's input at each time
        else:
            state = insight.batch[-1] if len(insight.batch) else np.zeros(insight.spaces.features)

        # The network goes on the left, and each action's name and value on the right.
        values = insight.values(state).tolist()
        names = insight.spaces.action_names or [f"action {n + 1}" for n in range(len(values))]
        widest = max(paint.text_width(words, "small", True) for words in (*names, "−000.00"))
        room = min(widest + look.px(14), area.width() / 3)
        paint_network(painter, area.adjusted(0, 0, -room, 0), _diagram(insight, state))
        row_height = area.height() / len(values)
        if row_height < 2 * paint.text_height("small"):
            return
        x = area.right() - room + look.px(6)
        for action, value in enumerate(values):
            y = area.top() + (action + 0.5) * row_height
            best = value == max(values)
            colour = "text" if best else "muted"
            draw_note(painter, x, y, names[action], "bottom left", colour, bold=best, room=room)
            draw_note(painter, x, y, _format_value(value), "top left", colour, bold=best, room=room)


def _format_value(value: float) -> str:
    """Format with two decimals, as action values are close, or as a power of ten if huge."""
    figures = f"{value:.2f}" if abs(value) < 1e3 else f"{value:.1e}".replace("e+0", "e")
    return figures.replace("-", "−").replace("+", "")


def _busiest_neurons(insight: QNetwork) -> list[Array]:
    """For each hidden layer, the neurons that send on most signal over the remembered states."""
    states = insight.sample[::8] if insight.remembered else np.zeros((1, insight.spaces.features))
    hidden = insight.network.forward(states)[1:-1]
    busiest = []
    for activity, (onward_weights, _) in zip(hidden, insight.network.layers[1:], strict=True):
        signal = activity.mean(axis=0) * np.abs(onward_weights).sum(axis=1)
        busiest.append(np.sort(np.argsort(-signal)[:SHOWN]))
    return busiest


def _diagram(insight: QNetwork, state: Array) -> Diagram:
    """The busiest neurons, with their activity in one state. Only the best output is lit."""
    inputs, *hidden, values = insight.network.forward(state)
    busiest = _busiest_neurons(insight)
    shown = [np.arange(len(inputs)), *busiest, np.arange(len(values))]
    layers = zip(insight.network.layers, pairwise(shown), strict=True)
    links = [_scaled(weights[np.ix_(*ends)]) for (weights, _), ends in layers]
    lit = [_scaled(activity[neurons]) for activity, neurons in zip(hidden, busiest, strict=True)]
    activations = [layer[None] for layer in (inputs, *lit, values == values.max())]
    return Diagram.layered(links, insight.feature_names, activations=activations)


def _scaled(numbers: Array) -> Array:
    """Divide the numbers by the largest absolute value among them."""
    return numbers / (np.abs(numbers).max() or 1)


VIEW = QNetworkView
