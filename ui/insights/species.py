"""NEAT's species over time, each as a band whose thickness is its share of the population."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from algorithms.api.species import Speciation
from ui.insights.base import AlgorithmView
from ui.kit import paint
from ui.kit.axes import Axes
from ui.kit.notes import draw_note
from ui.kit.theme import look

OKABE_ITO = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442")
MOST_BANDS = 50  # past this many species, the smallest extinct ones are left grey
MOST_GENERATIONS = 60  # of a longer run, only this many evenly spaced generations are drawn


def species_colour(number: int) -> QColor:
    """The colour of a species. Colours repeat, so the views also write its number."""
    return QColor(OKABE_ITO[(number - 1) % len(OKABE_ITO)])


class SpeciesOverTime(AlgorithmView[Speciation]):
    """Older species lie lower. Those that have died out are faded."""

    title = "Species"

    def caption(self) -> str:
        return f"{len(self.insight.species)} alive; the extinct are faded"

    def draw(self, painter: QPainter, area: QRectF) -> None:
        census, line = self.insight.census, paint.text_height("small")
        generations = np.unique(census[:, 0])
        picks = np.linspace(0, len(generations) - 1, MOST_GENERATIONS).round().astype(int)
        generations = np.unique(generations[picks])
        census = census[np.isin(census[:, 0], generations)]
        numbers, bands = np.unique(census[:, 1], return_inverse=True)
        sizes = np.zeros((len(numbers), len(generations)))
        sizes[bands, np.searchsorted(generations, census[:, 0])] = census[:, 2]

        margin = paint.text_width(f"No. {numbers[-1]}", "small", True) + look.px(6)
        plot, last = area.adjusted(0, 0, -margin, -line - look.px(3)), generations[-1]
        if last == 1:  # stretch the only generation across the whole width
            sizes, generations = np.repeat(sizes, 2, axis=1), np.array([1, 2])
        axes = Axes(plot, (1, max(2, last)))
        x, tops = axes.x(generations), axes.y(sizes.cumsum(axis=0) / sizes.sum(axis=0))
        bottoms = np.vstack([np.full(len(x), plot.bottom()), tops[:-1]])
        edge = look.pixel_pen("card", 0)
        free = area.bottom()  # labels are written from the bottom up; the next must be above this y
        painter.fillRect(plot, look.colour("grid"))
        # Living species come first, and then the extinct ones that were largest.
        importance = sizes.sum(axis=1) + sizes.sum() * (sizes[:, -1] > 0)
        for band in np.sort(np.argsort(-importance)[:MOST_BANDS]):
            number, size, top, bottom = int(numbers[band]), sizes[band], tops[band], bottoms[band]
            alive = np.flatnonzero(size)
            span, colour = slice(max(0, alive[0] - 1), alive[-1] + 2), species_colour(number)
            colour.setAlphaF(1 if size[-1] else 0.35)
            painter.setPen(edge)
            painter.setBrush(colour)
            outline = np.append(x[span], x[span][::-1]), np.append(top[span], bottom[span][::-1])
            painter.drawPolygon(paint.polygon(*outline))
            y = max((top[-1] + bottom[-1]) / 2, area.top() + line / 2)
            if bottom[-1] - top[-1] > line / 3 and y + line * 0.4 <= free:
                draw_note(painter, plot.right() + look.px(5), y, f"No. {number}", "left", "text")
                free = y - line * 0.4

        y = area.bottom() - line / 2
        end = draw_note(painter, plot.right(), y, f"generation {last:,}", "right")
        for tick in axes.x_ticks(look.px(70)):
            at = axes.x(tick)
            if last > 1 and at < end.left() - look.px(24):
                near_edge = at <= plot.left() + look.px(10)
                draw_note(painter, at, y, f"{tick:,.0f}", "left" if near_edge else "centre")


VIEW = SpeciesOverTime
