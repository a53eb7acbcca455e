"""The six-dimensional map of gaits, drawn as grids within grids."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage, QPainter

from algorithms.api import Array, Floats, Insight
from algorithms.api.populations import EliteMap
from algorithms.api.repertoire import Predictions
from ui.kit import paint
from ui.kit.notes import draw_note, draw_title
from ui.kit.sketch import placed
from ui.kit.theme import look

SMALLEST_CELL = 3.4  # in pixels; a small map is drawn with fewer cells, each showing its best gait


def cells(behaviour: Floats, bins: int) -> Array:
    """Each gait's column and row, from the top left. The front legs decide the outermost square."""
    digits = np.clip(behaviour * bins + 1e-9, 0, bins - 1).astype(int)
    place = bins ** np.arange(3)
    return np.column_stack([digits[:, 0::2] @ place, bins**3 - 1 - digits[:, 1::2] @ place])


def badge_places(centres: Floats, reach: float, size: float, within: QRectF) -> dict[int, Floats]:
    """A position for each centre's badge, by index. A badge that would overlap is left out."""
    turns = np.pi / 4 * (np.arange(8) - 1)
    around = reach * np.column_stack([np.cos(turns), np.sin(turns)])
    places: dict[int, Floats] = {}
    for index, centre in enumerate(centres):
        taken = np.reshape(list(places.values()), (-1, 2))
        inside = np.reshape([at for at in centre + around if within.contains(*at)], (-1, 2))
        free = inside[(_distances(inside, taken) >= size).all(axis=1)]
        if len(free):
            clearance = _distances(free, centres).min(axis=1).round(3)
            places[index] = free[clearance.argmax()]
    return places


def _distances(these: Floats, those: Floats) -> Floats:
    return np.asarray(np.linalg.norm(these[:, None] - those, axis=2))


class GaitMap:
    """Draws the gaits, coloured by their predicted distance before and after the newest trial."""

    def __init__(self, insight: Insight) -> None:
        if isinstance(insight, Predictions):
            self.title, self.behaviour, self.tried = "Predicted", insight.behaviour, insight.tried
            self.before, self.after = insight.before, insight.after
            self.top = insight.best  # the metres that get the brightest colour
        else:
            assert isinstance(insight, EliteMap)
            self.title, self.behaviour = "Distance", insight.elite_behaviour
            self.before = self.after = insight.elite_fitness
            self.tried, self.top = np.empty(0, int), float(self.after.max(initial=1.0))
        self.square = QRectF()  # where the map was last painted
        self._bins = 0

    def draw(self, card: QRectF, learned: float, painter: QPainter) -> None:
        """Paint the map with its title, its colour scale and its axes."""
        line, pad = paint.text_height("small"), look.px(8)
        paint.panel(painter, card, "card", radius=10)
        side = round(card.width() - 2 * pad - line)
        corner = round(card.left() + pad + line), round(card.top() + pad + 1.4 * line)
        square = QRectF(*corner, side, side)
        self._draw_cells(painter, square, learned)

        y, left = card.top() + pad + line / 2, card.left() + pad
        end = draw_note(painter, square.right(), y, f"{self.top:.1f} m", "right")
        left = draw_title(painter, left, y, self.title, "left", end.left() - left).right()
        bar = QRectF(max(left + line + pad, end.left() - look.px(120)), y - line / 4, 0, line / 2)
        bar.setRight(end.left() - pad / 2)
        if bar.width() > line:
            paint.colour_bar(painter, bar)
            draw_note(painter, bar.left() - pad / 2, y, "0", "right")
        for turn, leg, y in (0, "Left", line / 2 + 2), (-90, "Right", -line / 2 - 2):
            wordings = (f"{leg} feet{more} →" for more in (": time on the ground", " down", ""))
            words = next((w for w in wordings if paint.text_width(w, "small") <= side), leg)
            with placed(painter, square.left(), square.bottom(), degrees=turn):
                draw_note(painter, side / 2, y, words, "centre", room=side)

    def _draw_cells(self, painter: QPainter, square: QRectF, learned: float) -> None:
        """As `learned` goes from 0 to 1, the map fades from `before` to `after`."""
        fitting = (n for n in (5, 4) if square.width() / n**3 >= SMALLEST_CELL * look.scale)
        self.square, bins = square, next(fitting, 3)
        if bins != self._bins:
            self._bins, self._cells = bins, cells(self.behaviour, bins)
            self._images = self._image(self.before), self._image(self.after)
        painter.fillRect(square, look.colour("#56637a" if look.theme.dark else "well"))
        painter.drawImage(square, self._images[1 if learned >= 1 else 0])
        if 0 < learned < 1:
            painter.setOpacity(learned)
            painter.drawImage(square, self._images[1])
            painter.setOpacity(1)
        edges = np.linspace(0, square.width(), bins + 1).round() + 0.5
        x, y = round(square.left()) + edges, round(square.top()) + edges
        paint.grid_lines(painter, square, x, y, look.pen("muted", 0, 0.55))
        self._mark_trials(painter)

    def _image(self, metres: Floats) -> QImage:
        table = np.full((self._bins**3,) * 2, np.nan)
        np.fmax.at(table, (self._cells[:, 1], self._cells[:, 0]), metres / self.top)
        return paint.heat_image(table)

    def centre(self, gait: int) -> QPointF:
        """Where a gait was last painted."""
        x, y = ((self._cells[gait] + 0.5) * self.square.width() / self._bins**3).tolist()
        return self.square.topLeft() + QPointF(x, y)

    def ring(self, painter: QPainter, gait: int, colour: str) -> float:
        """Draw a ring round a gait's cell, and return the ring's width."""
        size = self.square.width() / self._bins**3 + look.px(6)
        paint.mark(painter, self.centre(gait), "ring", colour, size)
        return size

    def _mark_trials(self, painter: QPainter) -> None:
        """Ring the gaits that were tried, and number as many as fit, starting with the newest."""
        tried, line = self.tried.tolist(), paint.text_height("small")
        if not tried:
            return
        colours = ["text"] * (len(tried) - 1) + ["champion"]
        for gait, colour in zip(tried, colours, strict=True):
            size = self.ring(painter, gait, colour)
        count = len(tried) if max(12, len(tried)) * line <= self.square.width() else 1
        centres = np.array([self.centre(gait).toTuple() for gait in tried[::-1][:count]])
        places = badge_places(centres, (size + line) / 2, line * 1.05, self.square)
        for age, (x, y) in places.items():
            paint.mark(painter, QPointF(x, y), "dot", colours[-1 - age], line * 1.05)
            draw_note(painter, x, y, str(len(tried) - age), "centre", "on_accent", bold=True)

    def gait_at(self, point: QPointF) -> int | None:
        """The most promising gait of the filled cell nearest to a point, if one is near."""
        if not (len(self.after) and self.square.contains(point)):
            return None
        cell, offset = self.square.width() / self._bins**3, point - self.square.topLeft()
        away = np.hypot(*((self._cells + 0.5) * cell - (offset.x(), offset.y())).T)
        if away.min() > max(cell, look.px(8)):
            return None
        return int(np.where(away == away.min(), self.after, -np.inf).argmax())


def card_width(height: float) -> float:
    """The width of the map's card at this height."""
    return height - 1.4 * paint.text_height("small") - look.px(4)
