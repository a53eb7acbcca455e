"""DQN's network at work: a state goes in, and a value for each action comes out."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from algorithms.api import Array
from algorithms.api.deep import QNetwork
from algorithms.api.diagram import Diagram
from sim.records.cart_pole import Balancing
from ui.insights.base import InsightView
from ui.kit import paint
from ui.kit.network import paint_network
from ui.kit.theme import look

SHOWN = 6
"""Neurons drawn in each hidden layer."""


class QNetworkView(InsightView):
    title = "Network"
    animated = True

    @property
    def held(self) -> QNetwork:
        """The network of the moment on stage."""
        assert self.run.shown and isinstance(self.run.shown.insight, QNetwork)
        return self.run.shown.insight

    def caption(self) -> str:
        neurons = self.held.sizes[1]
        return f"{min(SHOWN, neurons)} of {neurons} neurons a layer"

    def draw(self, painter: QPainter, area: QRectF) -> None:
        held, replay = self.held, self.run.replay
        step = self.run.shown.last_step if self.run.shown else None
        if step:
            state = step.state
            old, target, new = map(_spelled, step.update)
            words = f"Q {old} → {new}, target {target}"
            line = paint.text(
                painter,
                area.left(),
                area.bottom(),
                words,
                "small",
                anchor=(0, 1),
                room=area.width(),
            )
            area = area.adjusted(0, 0, 0, -line.height())
        elif isinstance(replay, Balancing):
            state = replay.seen[replay.moment(self.run.time)]
        else:
            state = held.batch[-1] if len(held.batch) else np.zeros(held.sizes[0])

        values = held.values(state).tolist()
        names = held.spaces.action_names or [f"action {n + 1}" for n in range(len(values))]
        room = max(paint.text_width(words, "small", True) for words in (*names, "−000.00"))
        room = min(room + look.px(14), area.width() / 3)
        paint_network(painter, area.adjusted(0, 0, -room, 0), _diagram(held, state))
        height, x = area.height() / len(values), area.right() - room + look.px(6)
        if height >= 2 * paint.text_height("small"):
            for action, (name, value) in enumerate(zip(names, values, strict=True)):
                y, best = area.top() + (action + 0.5) * height, value == max(values)
                for words, side in ((name, 1), (_spelled(value), 0)):
                    colour = "text" if best else "muted"
                    paint.text(
                        painter,
                        x,
                        y,
                        words,
                        "small",
                        colour,
                        bold=best,
                        anchor=(0, side),
                        room=room,
                    )


def _spelled(value: float) -> str:
    """Two decimals, since rival actions differ by little; a power of ten if values run away."""
    figures = f"{value:.2f}" if abs(value) < 1e3 else f"{value:.1e}".replace("e+0", "e")
    return figures.replace("-", "−").replace("+", "")


def _busiest(held: QNetwork) -> list[Array]:
    """For each hidden layer, the neurons that send the most signal on in remembered states."""
    network = held.network
    states = held.sample[::8] if held.remembered else np.zeros((1, held.sizes[0]))
    hidden = zip(network.forward(states)[1:-1], network.layers[1:], strict=True)
    sent = [layer.mean(axis=0) * np.abs(onward).sum(axis=1) for layer, (onward, _) in hidden]
    return [np.sort(np.argsort(-signal)[:SHOWN]) for signal in sent]


def _diagram(held: QNetwork, state: Array) -> Diagram:
    """Activity is relative to the most active shown in its layer. The best output is lit."""
    network, busiest = held.network, _busiest(held)
    first, *hidden, values = network.forward(state)
    kept = [np.arange(len(first)), *busiest, np.arange(len(values))]
    links = [weights[np.ix_(*kept[n : n + 2])] for n, (weights, _) in enumerate(network.layers)]
    lit = [
        layer[some] / (layer[some].max() or 1) for layer, some in zip(hidden, busiest, strict=True)
    ]
    return Diagram.layered(
        [matrix / (np.abs(matrix).max() or 1) for matrix in links],
        held.feature_names,
        activations=[layer[None] for layer in (first, *lit, values == values.max())],
    )


VIEW = QNetworkView
