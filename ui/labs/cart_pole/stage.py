"""The cart-pole's stage: the best controller in front, and behind it an episode or a generation."""

import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QLinearGradient, QPainter

from algorithms.api.deep import QNetwork
from algorithms.api.tables import QTable
from sim.records import Generation
from sim.records.cart_pole import MAX_ANGLE, TRACK, Balancing
from ui.kit import paint
from ui.kit.layer import Layer
from ui.kit.plane import some
from ui.kit.theme import look
from ui.labs.stage import Key, Stage
from ui.run.handle import RunHandle

CART_WIDTH, CART_HEIGHT, WHEEL = 0.5, 0.17, 0.06  # metres
HINGE = WHEEL * 1.2 + CART_HEIGHT
FAR = 0.8
"""How much smaller things look on the back track."""
SHELF = 0.36
"""The share of the height that a generation's tiles take."""


@dataclass(frozen=True)
class Track:
    """Where a track lies on screen."""

    middle: float
    level: float
    metre: float
    size: float
    """Pixels for a metre of cart or pole. On a narrow stage they are larger than life."""

    def at(self, along: float, height: float = 0.0, aside: float = 0.0) -> QPointF:
        """A point in metres: along the rail from its middle, then up and across a cart there."""
        x = self.middle + along * self.metre + aside * self.size
        return QPointF(x, self.level - height * self.size)


class CartPoleStage(Stage):
    """At the pace `hand`, the episode under way has the front track to itself."""

    def __init__(self, run: RunHandle) -> None:
        super().__init__(run)
        self._room = Layer()

    @property
    def balancing(self) -> Balancing:
        """The replay."""
        assert isinstance(self.run.replay, Balancing)
        return self.run.replay

    def headline(self) -> list[tuple[str, str]]:
        frame = self.shown
        first = self.round_name, f"{frame.moment.round:,}"
        if isinstance(frame.request, Generation):
            tested = frame.row.get("measure", math.nan)
            solved = frame.request.everyone.details["solved"]
            return [
                first,
                ("Best, from new starts", f"{tested:.0f} steps" if math.isfinite(tested) else "–"),
                ("Balanced", f"{np.count_nonzero(solved)} of {len(solved)}"),
            ]
        mean = frame.row.get("greedy_return", math.nan)
        second = "Last greedy test", f"{mean:.0f} steps" if math.isfinite(mean) else "–"
        if isinstance(frame.insight, QTable):
            seen = frame.insight.visits.any(axis=1)
            return [first, second, ("States visited", f"{seen.sum():,} of {seen.size:,}")]
        resting = isinstance(frame.insight, QNetwork) and frame.insight.resting
        return [
            first,
            second,
            ("Steps, now resting" if resting else "Steps learned from", f"{frame.steps:,}"),
        ]

    def shortcuts(self) -> dict[str, Key]:
        if self.run.latest is None or self.round_name == "generation":
            return {}
        return {
            "Left": Key("Push the cart left yourself", lambda: self.run.move(0)),
            "Right": Key("Push the cart right yourself", lambda: self.run.move(1)),
        }

    def draw(self, painter: QPainter, area: QRectF) -> None:
        replay, moment = self.balancing, self.balancing.moment(self.run.time)
        free, label = self.below_headline(area), paint.text_height("small") + look.px(20)
        evolved = isinstance(self.shown.request, Generation)
        star, name, colour = replay.star, "Champion" if evolved else "Greedy", "champion"
        company = len(replay.lasted) > 1
        if company and not evolved and self.run.pace == "hand":
            star, name, colour, company = star + 1, "This episode", "crowd", False
        shelf = QRectF(free.left(), free.top(), free.width(), SHELF * free.height())
        top = free.top() + look.px(6)
        if company:
            top = shelf.bottom() + look.px(10) if evolved else free.top() + label - look.px(8)
        front, back = self._tracks(
            QRectF(free.left(), top, free.width(), area.bottom() - label - top)
        )

        self._room.show(
            painter, area, (front, back), lambda sheet: self._draw_room(sheet, area, front, back)
        )
        if company and evolved:
            self._draw_crowd(painter, shelf, moment)
        elif company:
            self._draw_rail(painter, back, "muted")
            self._draw_cart(painter, back, star + 1, moment, "crowd")
            above = back.at(replay.states[moment, star + 1, 0], HINGE + replay.pole_length)
            words, y = self._caption("Exploring", star + 1, moment), above.y() - look.px(10)
            paint.pill(painter, above.x(), y, words, "crowd", anchor=(0.5, 1), within=area)
        self._draw_rail(painter, front, "wall")
        self._draw_cart(painter, front, star, moment, colour)
        below = front.at(replay.states[moment, star, 0]) + QPointF(0, look.px(7))
        words = self._caption(name, star, moment)
        inside = area.adjusted(look.px(4), 0, -look.px(4), 0)
        box = paint.pill(
            painter, below.x(), below.y(), words, colour, anchor=(0.5, 0), within=inside
        )
        self._draw_ruler(painter, front, box)

    def _tracks(self, room: QRectF) -> tuple[Track, Track]:
        """As large as fits, and as far apart as the height allows."""
        tall = self.balancing.pole_length + HINGE
        true_to_scale = room.width() / (2 * TRACK + CART_WIDTH + 0.2)
        size = max(1.0, min(max(true_to_scale, look.px(100)), room.height() / tall))
        metre = min(1.6 * size, (room.width() - (CART_WIDTH + 0.2) * size) / (2 * TRACK))
        spare = room.height() - FAR * size * tall
        depth = min(spare, 1.3 * size)
        front = Track(room.center().x(), room.bottom() - 0.3 * (spare - depth), metre, size)
        if isinstance(self.shown.request, Generation):
            depth = 0.3 * size
        return front, Track(front.middle, front.level - depth, metre * FAR, size * FAR)

    def _caption(self, name: str, cart: int, moment: int) -> str:
        replay = self.balancing
        steps = min(moment, int(replay.lasted[cart]))
        if steps < replay.lasted[cart] or not replay.failed[cart]:
            return f"{name}: step {steps}"
        fell = abs(replay.states[-1, cart, 2]) > MAX_ANGLE
        return f"{name}: {'fell' if fell else 'hit the end'} at {steps}"

    def _draw_room(self, painter: QPainter, area: QRectF, front: Track, back: Track) -> None:
        """A wall, and a floor whose lines run between the same places on the two tracks."""
        wall = back.level - 0.25 * (front.level - back.level)
        light = QLinearGradient(0, area.top(), 0, wall)
        light.setColorAt(0, look.colour("sky"))
        light.setColorAt(1, look.colour("horizon"))
        painter.fillRect(QRectF(area.left(), area.top(), area.width(), wall - area.top()), light)
        floor = QRectF(area.left(), wall, area.width(), area.bottom() - wall)
        painter.fillRect(floor, look.colour("hills", 0.55))
        painter.setPen(look.pen("hills", 1))
        for along in range(-5, 6):
            line = QLineF(back.at(along), front.at(along))
            painter.drawLine(line.pointAt(-0.25), line.p2())

    def _draw_rail(self, painter: QPainter, track: Track, colour: str) -> None:
        """A cart touches a buffer just as its middle passes the limit."""
        half, thick = CART_WIDTH / 2, QPointF(0, max(3.0, 0.03 * track.size))
        rail = QRectF(track.at(-TRACK, 0, -half), track.at(TRACK, 0, half) + thick)
        painter.fillRect(rail, look.colour(colour))
        for side in (-1, 1):
            top = track.at(side * TRACK, 0.2, side * half)
            foot = track.at(side * TRACK, 0, side * (half + 0.06)) + thick
            paint.panel(painter, QRectF(top, foot).normalized(), "bad", 2)

    def _draw_ruler(self, painter: QPainter, track: Track, label: QRectF) -> None:
        for along in range(-2, 3):
            x, words = track.at(along).x(), paint.number(along, "m")
            half = paint.text_width(words, "small") / 2 + look.px(2)
            if abs(x - label.center().x()) > label.width() / 2 + half and track.metre > 2 * half:
                paint.text(painter, x, label.center().y(), words, "small", anchor=(0.5, 0.5))

    def _draw_crowd(self, painter: QPainter, shelf: QRectF, moment: int) -> None:
        """A tile for each, or for an even sample by rank. A tile's width stands for the track."""
        replay, gap = self.balancing, look.px(3)
        rows = 2 if shelf.height() > look.px(84) and len(replay.lasted) > 12 else 1
        columns = min(
            math.ceil(len(replay.lasted) / rows), max(1, int(shelf.width() / look.px(44)))
        )
        ranking = np.argsort(-replay.lasted, kind="stable")
        ranks = some(len(ranking), rows * columns)
        width, height = (shelf.width() + gap) / columns, shelf.height() / rows
        pole = height * 0.62
        for place, cart in enumerate(ranking[ranks].tolist()):
            row, column = divmod(place, columns)
            tile = QRectF(0, 0, width - gap, height - gap)
            tile.moveTo(shelf.left() + column * width, shelf.top() + row * height)
            position, _, angle, _ = replay.states[moment, cart].tolist()
            over = moment >= replay.lasted[cart] and replay.failed[cart]
            colour = "muted" if over else "champion" if cart == replay.star else "crowd"
            painter.fillRect(tile.toRect(), look.colour("card", 0.35 if over else 0.9))
            body = QRectF(0, 0, min(pole * 0.5, tile.width() * 0.3), pole * 0.17)
            x = tile.center().x() + position / TRACK * (tile.width() - body.width()) * 0.48
            body.moveCenter(QPointF(x, tile.bottom() - pole * 0.2))
            hinge = body.center()
            painter.setPen(look.pen(colour, 1.2 if over else 2.2, ends="flat"))
            tip = hinge + QPointF(math.sin(angle), -math.cos(angle)) * pole * 1.1
            painter.drawLine(hinge, tip)
            painter.fillRect(body, look.colour(colour, 0.5 if over else 1))
            if over:
                paint.mark(painter, tip, "cross", "bad", look.px(8))

    def _draw_cart(
        self, painter: QPainter, track: Track, cart: int, moment: int, colour: str
    ) -> None:
        replay, metre = self.balancing, track.size
        position, _, angle, _ = replay.states[moment, cart].tolist()
        hinge, tip = track.at(position, HINGE), self._tip(track, position, angle)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(look.colour(colour, 0.1))  # the angles that are allowed
        length, limit = replay.pole_length * metre, round(math.degrees(MAX_ANGLE))
        circle = QRectF(hinge.x() - length, hinge.y() - length, 2 * length, 2 * length)
        painter.drawPie(circle, 16 * (90 - limit), 32 * limit)
        painter.setPen(look.pixel_pen(colour, max(3.0, 0.05 * metre)))
        painter.drawLine(hinge, tip)
        body = self._body(track, position)
        paint.panel(painter, body, colour, 0.04 * metre / look.scale)
        _disc(painter, hinge, 0.05 * metre, look.colour("wall"))
        _disc(painter, hinge, 0.018 * metre, look.colour("card"))
        turn = position / WHEEL
        for side in (-1, 1):
            axle = track.at(position, WHEEL, side * CART_WIDTH * 0.33)
            _disc(painter, axle, WHEEL * metre, look.colour("wall"))
            spoke = QPointF(math.cos(turn), math.sin(turn)) * (WHEEL * metre * 0.55)
            painter.setPen(look.pen("card", 1.5))
            painter.drawLine(axle - spoke, axle + spoke)
        if moment >= replay.lasted[cart] and replay.failed[cart]:
            where = tip if abs(angle) > MAX_ANGLE else body.center()
            _disc(painter, where, look.px(10), look.colour("card"))
            paint.mark(painter, where, "cross", "bad", look.px(14))
        elif push := int(replay.pushes[min(moment + 1, replay.lasted[cart]), cart]):
            height, edge = HINGE - CART_HEIGHT / 2, -push * (CART_WIDTH / 2 + 0.03)
            start, end = (track.at(position, height, x) for x in (edge - push * 0.22, edge))
            paint.arrow(painter, start, end, "text", 3 if metre > look.px(110) else 2)

    def _tip(self, track: Track, position: float, angle: float) -> QPointF:
        length = self.balancing.pole_length
        return track.at(position, HINGE + length * math.cos(angle), length * math.sin(angle))

    @staticmethod
    def _body(track: Track, position: float) -> QRectF:
        half = CART_WIDTH / 2
        return QRectF(
            track.at(position, HINGE, -half), track.at(position, HINGE - CART_HEIGHT, half)
        )


def _disc(painter: QPainter, at: QPointF, radius: float, colour: QColor) -> None:
    paint.mark(painter, at, "dot", colour, 2 * radius)


STAGE = CartPoleStage
