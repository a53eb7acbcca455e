"""The champion's network, lit up as it balances."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from sim.records.cart_pole import Balancing
from ui.insights.base import InsightView
from ui.kit.network import paint_network


class CartNetwork(InsightView):
    title = "Network"
    subtitle = "dashed links are negative"
    animated = True

    def draw(self, painter: QPainter, area: QRectF) -> None:
        replay = self.run.replay
        assert isinstance(replay, Balancing) and replay.diagram
        paint_network(painter, area, replay.diagram, replay.moment(self.run.time))


VIEW = CartNetwork
