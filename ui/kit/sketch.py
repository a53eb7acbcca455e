"""Shapes for drawing animals and furniture, in the picture's own units and not in pixels."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

Point = Sequence[float]
Colour = str | QColor


@contextmanager
def placed(
    painter: QPainter, x: float, y: float, scale: float = 1.0, degrees: float = 0.0
) -> Iterator[None]:
    """Move, rotate and scale the painter's coordinates within a `with` block."""
    painter.save()
    painter.translate(x, y)
    painter.rotate(degrees)
    painter.scale(scale, scale)
    yield
    painter.restore()


def _pen(colour: Colour, width: float) -> QPen:
    round_ends = Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin
    return QPen(QColor(colour), width, Qt.PenStyle.SolidLine, *round_ends)


def _fill(painter: QPainter, colour: Colour, edge: Colour | None) -> None:
    painter.setPen(_pen(edge, 1.6) if edge else Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))


def oval(
    painter: QPainter,
    colour: Colour,
    x: float,
    y: float,
    across: float,
    down: float = 0.0,
    edge: Colour | None = None,
) -> None:
    """Draw an ellipse, given its centre and radii, or a circle if `down` is left out."""
    _fill(painter, colour, edge)
    painter.drawEllipse(QPointF(x, y), across, down or across)


def slab(
    painter: QPainter,
    colour: Colour,
    x: float,
    y: float,
    width: float,
    height: float,
    radius: float = 2.0,
    edge: Colour | None = None,
) -> None:
    """Draw a box with round corners, whose top left is at (x, y)."""
    _fill(painter, colour, edge)
    painter.drawRoundedRect(QRectF(x, y, width, height), radius, radius)


def shape(painter: QPainter, colour: Colour, *corners: Point, edge: Colour | None = None) -> None:
    _fill(painter, colour, edge)
    painter.drawPolygon([QPointF(*corner) for corner in corners])


def stroke(painter: QPainter, colour: Colour, width: float, *points: Point) -> None:
    """Draw a line between two points, or a Bézier curve if there are control points between."""
    start, *rest = (QPointF(*point) for point in points)
    path = QPainterPath(start)
    if len(rest) == 1:
        path.lineTo(*rest)
    elif len(rest) == 2:
        path.quadTo(*rest)
    else:
        path.cubicTo(*rest)
    painter.strokePath(path, _pen(colour, width))
