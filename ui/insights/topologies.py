"""The network shapes that NEAT has evolved: the fittest network of each species."""

import math

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from algorithms.api.species import Speciation
from ui.insights.base import AlgorithmView
from ui.insights.species import species_colour
from ui.kit import paint
from ui.kit.network import paint_network
from ui.kit.notes import draw_note
from ui.kit.theme import look


class Topologies(AlgorithmView[Speciation]):
    """Shows as many species as there is room for, fittest first."""

    title = "Networks"
    subtitle = "each species' fittest"

    def draw(self, painter: QPainter, area: QRectF) -> None:
        inputs = len(self.insight.species[0].leader.input_names)
        line, gap = paint.text_height("small"), look.px(6)
        rows = max(1, int(area.height() // (line + look.px(40 + 6 * inputs))))
        least = max(paint.text_width("No. 888  8.888", "small") * 1.4, look.px(18 * inputs))
        columns = max(1, int(area.width() // least))
        shown = self.insight.species[: rows * columns]
        rows = math.ceil(len(shown) / columns)
        columns = math.ceil(len(shown) / rows)
        width, height = (area.width() + gap) / columns, (area.height() + gap) / rows
        for place, species in enumerate(shown):
            row, column = divmod(place, columns)
            left, top = area.left() + column * width, area.top() + row * height
            box = QRectF(left, top, width - gap, height - gap)
            paint.panel(painter, box, radius=6)
            box = paint.inset(box, gap, gap / 2)
            y = box.top() + line / 2
            swatch = QRectF(box.left(), y - line * 0.3, line * 0.6, line * 0.6)
            paint.panel(painter, swatch, species_colour(species.number), radius=2)
            draw_note(painter, swatch.right() + gap, y, f"No. {species.number}", "left", "text")
            fitness = paint.number(species.fitness, self.run.lab.unit)
            draw_note(painter, box.right(), y, fitness, "right")
            labels = box.width() > look.px(180)
            paint_network(painter, box.adjusted(0, line, 0, 0), species.leader, labels=labels)


VIEW = Topologies
