"""The network of the maze's champion, at work."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from sim.records.maze import GenerationReplay
from ui.insights.base import InsightView
from ui.kit.network import paint_network


class MazeNetwork(InsightView):
    """Shows the network when the stage has no room for it."""

    title = "Champion's network"
    animated = True

    def draw(self, painter: QPainter, area: QRectF) -> None:
        replay = self.run.replay
        if isinstance(replay, GenerationReplay) and replay.brain:
            paint_network(painter, area, replay.brain, replay.tick(self.run.time))


VIEW = MazeNetwork
