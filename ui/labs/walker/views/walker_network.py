"""The champion's network, lit up in time with its walk."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from sim.records.walker import FRAME, Walks
from ui.insights.base import InsightView
from ui.kit.network import paint_network


class WalkerNetwork(InsightView):
    title = "Champion's network"
    subtitle = "senses in, joints out"
    animated = True

    def draw(self, painter: QPainter, area: QRectF) -> None:
        replay = self.run.replay
        if isinstance(replay, Walks) and (network := replay.entrants[replay.champion].network):
            paint_network(painter, area, network, self.run.time / FRAME)


VIEW = WalkerNetwork
