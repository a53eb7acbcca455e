"""Plots individuals by two genes or two behaviours, for the views of optimisers."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from algorithms.api import Array, Floats
from ui.kit import paint
from ui.kit.notes import draw_note
from ui.kit.sketch import placed
from ui.kit.theme import look


def named(names: Sequence[str], index: int, kind: str) -> str:
    """The name of a gene or a behaviour, or its number if it has none."""
    name = names[index] if index < len(names) else f"{kind} {index + 1}"
    return name if len(name.split()[0]) < 2 or name[1].isdigit() else name[0].upper() + name[1:]


def some(count: int, most: int) -> Array:
    """Up to `most` row numbers, evenly spread."""
    return np.linspace(0, count - 1, min(count, most)).astype(int)


def ranks(fitness: Floats) -> Floats:
    """Each individual's rank, from 0 for the worst to 1 for the best."""
    return np.asarray(fitness.argsort().argsort() / max(1, len(fitness) - 1))


def segments(painter: QPainter, starts: Sequence[Floats], ends: Sequence[Floats]) -> None:
    """Draw many lines with the current pen. `starts` and `ends` are each a pair (xs, ys)."""
    pen = painter.pen()
    pen.setCapStyle(Qt.PenCapStyle.FlatCap)
    painter.setPen(pen)
    paint.lines(painter, np.column_stack([*starts, *ends]))


def with_axes(
    painter: QPainter, area: QRectF, names: Sequence[str], kind: str, square: bool = False
) -> QRectF:
    """Name two axes at the bottom and the left of an area, and return the box for the picture."""
    across, up = (named(names, axis, kind) for axis in range(2))
    line = paint.text_height("small") + look.px(2)
    box = area.adjusted(line, 0, 0, -line)
    if square:
        box.setWidth(min(box.width(), box.height()))
        box.setHeight(box.width())
    x, y = box.center().x(), box.center().y()
    draw_note(painter, x, box.bottom() + line, f"{across} →", "bottom", room=box.width() + line)
    with placed(painter, area.left(), y, degrees=-90):
        draw_note(painter, 0, 0, f"{up} →", "top", room=box.height())
    return box


def key(painter: QPainter, area: QRectF, entries: Sequence[tuple[str, str, str]]) -> None:
    """Draw as many entries of a legend as fit. An entry is a shape, a colour and a label."""
    line = paint.text_height("small") + look.px(4)
    for row, (shape, colour, words) in enumerate(entries[: max(0, int(area.height() // line))]):
        y, indent = area.top() + (row + 0.5) * line, look.px(18)
        paint.mark(painter, QPointF(area.left() + look.px(6), y), shape, colour, look.px(9))
        paint.text(painter, area.left() + indent, y, words, "small", room=area.width() - indent)


@dataclass(frozen=True)
class Plane:
    """Plots points by their first two coordinates. `left`, `bottom` and `side` give the range."""

    painter: QPainter
    box: QRectF
    left: float = 0.0
    bottom: float = 0.0
    side: float = 1.0

    def xy(self, points: ArrayLike) -> tuple[Floats, Floats]:
        """Convert points to pixels. A point with only one coordinate lies half way up."""
        rows, box = np.atleast_2d(np.asarray(points, float)), self.box
        across = (rows[:, 0] - self.left) / self.side
        up = (rows[:, 1] - self.bottom) / self.side if rows.shape[1] > 1 else 0 * across + 0.5
        # Bring distant points nearer, because Qt is slow to draw far outside the box.
        far = np.maximum(1, np.maximum(np.abs(across), np.abs(up)) / 20)
        return box.left() + across / far * box.width(), box.bottom() - up / far * box.height()

    def at(self, point: ArrayLike) -> QPointF:
        x, y = self.xy(point)
        return QPointF(x[0], y[0])

    @contextmanager
    def clipped(self) -> Iterator[None]:
        """Keep drawing within the box."""
        self.painter.save()
        self.painter.setClipRect(self.box)
        yield
        self.painter.restore()

    def dots(self, points: Floats, colour: str, size: float, alpha: float = 1.0) -> None:
        paint.dots(self.painter, *self.xy(points), colour, size, alpha)

    def specks(self, points: Floats, colour: str, size: float, alpha: float = 1.0) -> None:
        """Draw small squares, which are quick enough for the thousands of points in an archive."""
        self.painter.save()
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        self.painter.setPen(look.pen(colour, size, alpha, ends="square"))
        self.painter.drawPoints(paint.polygon(*self.xy(points[some(len(points), 2500)])))
        self.painter.restore()

    def individuals(
        self, genomes: Floats, colour: str, size: ArrayLike, hollow: bool = False
    ) -> None:
        """Draw discs, each with a rim that sets it apart from its neighbours and the background."""
        painter, (x, y) = self.painter, self.xy(genomes)
        radii = np.broadcast_to(np.asarray(size, float) * look.scale / 2, x.shape)
        rim_and_disc = [(colour, 0.0), ("card", -1.7)] if hollow else [("card", 1.0), (colour, 0.0)]
        for fill, grown in rim_and_disc:
            paint.fill_with(painter, fill)
            for across, up, radius in np.column_stack([x, y, radii + grown * look.scale]).tolist():
                painter.drawEllipse(QPointF(across, up), radius, radius)

    def links(self, starts: Floats, ends: Floats, colour: str, alpha: float = 1.0) -> None:
        """Draw a thin line from each start to its end."""
        pen = look.pen(colour, alpha=alpha)
        if len(starts) > 16:
            pen.setWidth(0)
        self.painter.setPen(pen)
        segments(self.painter, self.xy(starts), self.xy(ends))

    def ring(self, points: Floats, colour: str, dashed: bool = False) -> None:
        """Draw the outline through these points, such as the ellipse of a Gaussian."""
        self.painter.setPen(look.pen(colour, 1.2 if dashed else 1.8))
        pixels, stride = np.array(self.xy(points)), 2 if dashed else 1
        segments(self.painter, [*pixels[:, :-1:stride]], [*pixels[:, 1::stride]])

    def arrow(self, start: Floats, end: Floats, colour: str, width: float = 2.5) -> None:
        paint.arrow(self.painter, self.at(start), self.at(end), colour, width)

    def mark(self, point: Floats, shape: str, colour: str, size: float) -> None:
        paint.mark(self.painter, self.at(point), shape, colour, look.px(size))

    def weighted(self, genomes: Floats, weights: Floats, size: float, grown: float = 1.0) -> None:
        """Draw samples sized by their weights: filled for a positive weight, or else hollow."""
        for pulls in (False, True):
            chosen = (weights > 0) == pulls
            strength = np.sqrt(np.abs(weights[chosen]) / (np.abs(weights).max() or 1))
            sizes = size * (1 + grown * ((1.0 if pulls else 0.45) * strength - 0.4))
            self.individuals(genomes[chosen], "crowd" if pulls else "muted", sizes, not pulls)
