"""Paints any network, layered or evolved, with or without its activations."""

from collections import defaultdict
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from algorithms.api import Array, Floats
from algorithms.api.diagram import Diagram
from ui.kit import paint
from ui.kit.motion import row_at
from ui.kit.theme import Role, look

MOST_LINKS = 90  # only this many of a network's strongest links are drawn
GRADES = 4  # links are drawn in batches, of this many widths and this many shades


def paint_network(
    painter: QPainter,
    area: QRectF,
    diagram: Diagram,
    moment: float = 0,
    *,
    labels: bool = True,
    role: Role = "small",
) -> None:
    """Draw a network from its inputs on the left to its outputs on the right.

    A link is wider for a stronger weight and dashed for a negative one. If the diagram has
    activations, links and nodes light up as at `moment`, which may lie between two rows.
    Names are left out where they do not fit.
    """
    counts = np.bincount(diagram.columns)
    across = area.width() / len(counts)
    radii = np.clip(np.minimum(0.36 * area.height() / counts.clip(1), across / 5), 1.2, None)
    radii = radii.clip(max=min(look.px(22), max(look.px(4), min(area.height(), area.width()) / 16)))
    names = [diagram.input_names, diagram.output_names]
    margins = []
    for side in (0, -1):
        width = max((paint.text_width(name, role) for name in names[side]), default=0)
        fits = area.height() / counts[side] >= 0.8 * paint.text_height(role)
        if not (labels and width and fits and width < 0.33 * area.width()):
            names[side] = ()
        margins.append(radii[side] + (width + look.px(8) if names[side] else look.px(2)))

    places = _layout(tuple(diagram.columns.tolist()), tuple(diagram.links.ravel().tolist()))
    x = area.left() + margins[0] + places[:, 0] * (area.width() - sum(margins))
    y = area.top() + places[:, 1] * area.height()
    activity = None
    if diagram.activations is not None and len(diagram.activations):
        activity = np.nan_to_num(row_at(diagram.activations, moment)).clip(-1, 1)
    _paint_links(painter, diagram, x, y, activity, min(1.0, area.height() / look.px(200)))
    _paint_nodes(painter, x, y, radii[diagram.columns], activity)
    for side, way in ((0, -1), (-1, 1)):
        nodes = np.flatnonzero(diagram.columns == np.arange(len(counts))[side])
        for node, name in zip(nodes, names[side], strict=False):
            at = x[node] + way * (radii[side] + look.px(6))
            paint.text(painter, at, y[node], name, role, "muted", anchor=(1 if way < 0 else 0, 0.5))


@lru_cache(maxsize=128)
def _layout(node_columns: tuple[int, ...], ends: tuple[int, ...]) -> Floats:
    """Each node's place in the unit square. Hidden nodes avoid links that cross their column."""
    columns, links = np.array(node_columns), np.array(ends, int).reshape(-1, 2)
    x, y = columns / max(1, columns.max()), np.empty(len(columns))
    for column, count in enumerate(np.bincount(columns)):
        y[columns == column] = (np.arange(count) + 0.5) / max(1, count)
    first, last = columns[links].T
    if (last - first > 1).any():
        options = np.linspace(0.08, 0.92, 29)
        hidden = np.flatnonzero((x > 0) & (x < 1)).tolist()
        for node in hidden + hidden:  # the second pass allows for the moves made in the first
            here = columns[node]
            a, b = links[(first < here) & (here < last)].T
            passing = y[a] + (y[b] - y[a]) * (x[node] - x[a]) / (x[b] - x[a])
            beside = y[(columns == here) & (np.arange(len(y)) != node)]
            linked = y[links[(links == node).any(axis=1)]]
            cost = np.abs(options - (linked[linked != y[node]].sum() + 0.5) / (len(linked) + 1))
            for others, reach, price in (passing, 0.1, 0.5), (beside, 0.16, 4.0):
                cost += price * np.exp(-(((options[:, None] - others) / reach) ** 2)).sum(axis=1)
            y[node] = options[cost.argmin()]
    return np.column_stack([x, y])


def _paint_links(
    painter: QPainter, diagram: Diagram, x: Floats, y: Floats, activity: Floats | None, size: float
) -> None:
    strength = np.abs(diagram.weights) / max(1e-9, np.abs(diagram.weights).max(initial=0))
    enabled = np.ones(len(strength), bool) if diagram.enabled is None else diagram.enabled
    drawn = np.argsort(strength * enabled, kind="stable")[-MOST_LINKS:]
    signal = np.full(len(strength), 0.8) if activity is None else activity[diagram.links[:, 0]]
    widths, shades = (np.rint(np.abs(share[drawn]) * (GRADES - 1)) for share in (strength, signal))
    signs = np.where(diagram.weights[drawn] < 0, -1, 1) * enabled[drawn]
    batches = defaultdict(list)
    for link, *style in zip(drawn, shades.tolist(), widths.tolist(), signs.tolist(), strict=True):
        batches[tuple(style) if style[-1] else (0, 0, 0)].append(link)

    widest = max(1.5, size * min(5.0, 18 / max(1, len(drawn)) ** 0.5))
    for (shade, width, sign), batch in sorted(batches.items()):
        if sign:
            alpha = (0.25 + 0.7 * shade / (GRADES - 1)) * (0.7 + 0.3 * width / (GRADES - 1))
            thickness = 0.9 + (widest - 0.9) * width / (GRADES - 1)
            pen = look.pen("crowd" if sign > 0 else "champion", thickness, alpha)
            dashes = [look.px(10) * max(0.5, size), look.px(4) * max(0.5, size)]
        else:
            pen, dashes = look.pen("muted", 1, 0.55), [look.px(1.5), look.px(4)]
        if sign <= 0:
            pen.setDashPattern([length / pen.widthF() for length in dashes])
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        painter.setPen(pen)
        ends = diagram.links[batch].ravel()
        painter.drawLines(paint.polygon(x[ends], y[ends]).toList())


def _paint_nodes(
    painter: QPainter, x: Floats, y: Floats, radii: Array, activity: Floats | None
) -> None:
    """Draw each node as a circle that fills with its activity, with a minus sign if negative."""
    centres = paint.polygon(x, y).toList()
    large = radii >= look.px(3.5)
    card, outline = look.colour("card"), look.pen("text", 1.4 if radii.max() > look.px(7) else 1)
    plus, minus = look.colour("crowd"), look.colour("champion")
    speck = look.colour("text", 0.7 if activity is None else 0.2)
    for node, (centre, radius) in enumerate(zip(centres, radii.tolist(), strict=True)):
        painter.setPen(outline if large[node] else Qt.PenStyle.NoPen)
        painter.setBrush(card if large[node] else speck)
        painter.drawEllipse(centre, radius, radius)
        if activity is None or not activity[node]:
            continue
        filled = radius * (0.82 if large[node] else 1) * abs(activity[node]) ** 0.5
        paint.fill_with(painter, plus if activity[node] > 0 else minus)
        painter.drawEllipse(centre, filled, filled)
        if activity[node] < 0 and filled > 3:
            bar = QPointF(filled * 0.6, filled * 0.16)
            painter.fillRect(QRectF(centre - bar, centre + bar), card)
