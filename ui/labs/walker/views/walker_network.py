"""The network of the walker's champion, at work."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from sim.records.walker import FRAME, Walks
from ui.insights.base import InsightView
from ui.kit.network import paint_network


class WalkerNetwork(InsightView):
    """It keeps time with the stage."""

    title = "Champion's network"
    animated = True

    def caption(self) -> str:
        return "senses in, joints out"

    def draw(self, painter: QPainter, area: QRectF) -> None:
        replay = self.run.replay
        if isinstance(replay, Walks) and (network := replay.entrants[replay.champion].network):
            paint_network(painter, area, network, self.run.time / FRAME)


VIEW = WalkerNetwork
