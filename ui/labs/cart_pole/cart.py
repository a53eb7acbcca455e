"""Draws a cart with its track and the room behind, or a generation of carts as small tiles."""

import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QLinearGradient, QPainter

from sim.records.cart_pole import MAX_ANGLE, TRACK, Balancing
from ui.kit import paint
from ui.kit.notes import draw_note
from ui.kit.plane import some
from ui.kit.theme import look

CART_WIDTH, CART_HEIGHT, WHEEL = 0.5, 0.17, 0.06  # metres
HINGE = WHEEL * 1.2 + CART_HEIGHT  # the height of the pole's hinge above the rail
FAR = 0.8  # the scale of the back track, relative to the front track


@dataclass(frozen=True)
class Track:
    """Where a track lies on screen."""

    middle: float  # the x of the middle of the rail
    level: float  # the y of the rail
    metre: float  # pixels for a metre of rail
    size: float  # pixels for a metre of cart or pole; more than `metre` on a narrow stage

    def at(self, along: float, height: float = 0.0, aside: float = 0.0) -> QPointF:
        """The point `height` above and `aside` right of a cart at `along`, all in metres."""
        x = self.middle + along * self.metre + aside * self.size
        return QPointF(x, self.level - height * self.size)


def fit_tracks(room: QRectF, pole_length: float, spread: bool) -> tuple[Track, Track]:
    """The front and back tracks, as large as fits. If `spread`, they lie far apart."""
    tall = pole_length + HINGE
    true_to_scale = room.width() / (2 * TRACK + CART_WIDTH + 0.2)
    size = max(1.0, min(max(true_to_scale, look.px(100)), room.height() / tall))
    metre = min(1.6 * size, (room.width() - (CART_WIDTH + 0.2) * size) / (2 * TRACK))
    spare = room.height() - FAR * size * tall
    depth = min(spare, 1.3 * size)
    front = Track(room.center().x(), room.bottom() - 0.3 * (spare - depth), metre, size)
    if not spread:
        depth = 0.3 * size
    return front, Track(front.middle, front.level - depth, metre * FAR, size * FAR)


def draw_room(area: QRectF, front: Track, back: Track, painter: QPainter) -> None:
    """Draw a wall, and a floor whose lines join the same places on the two tracks."""
    wall = back.level - 0.25 * (front.level - back.level)
    light = QLinearGradient(0, area.top(), 0, wall)
    light.setColorAt(0, look.colour("sky"))
    light.setColorAt(1, look.colour("horizon"))
    painter.fillRect(QRectF(area.topLeft(), QPointF(area.right(), wall)), light)
    painter.fillRect(
        QRectF(QPointF(area.left(), wall), area.bottomRight()), look.colour("hills", 0.55)
    )
    painter.setPen(look.pen("hills", 1))
    for along in range(-5, 6):
        line = QLineF(back.at(along), front.at(along))
        painter.drawLine(line.pointAt(-0.25), line.p2())


def draw_rail(painter: QPainter, track: Track, colour: str) -> None:
    """Draw a rail with buffers, which a cart touches just as its middle passes the limit."""
    half, thick = CART_WIDTH / 2, QPointF(0, max(3.0, 0.03 * track.size))
    rail = QRectF(track.at(-TRACK, 0, -half), track.at(TRACK, 0, half) + thick)
    painter.fillRect(rail, look.colour(colour))
    for side in (-1, 1):
        top = track.at(side * TRACK, 0.2, side * half)
        foot = track.at(side * TRACK, 0, side * (half + 0.06)) + thick
        paint.panel(painter, QRectF(top, foot).normalized(), "bad", 2)


def draw_ruler(painter: QPainter, track: Track, label: QRectF) -> None:
    """Write the distances under a track, except where they would touch the cart's label."""
    for along in range(-2, 3):
        x, words = track.at(along).x(), paint.number(along, "m")
        half = paint.text_width(words, "small") / 2 + look.px(2)
        if abs(x - label.center().x()) > label.width() / 2 + half and track.metre > 2 * half:
            draw_note(painter, x, label.center().y(), words, "centre", "text")


def draw_cart(
    painter: QPainter, track: Track, replay: Balancing, cart: int, moment: int, colour: str
) -> None:
    """Draw one of the replay's carts, with an arrow for its push or a cross if it has failed."""
    metre, pole, half = track.size, replay.pole_length, CART_WIDTH / 2
    position, _, angle, _ = replay.states[moment, cart].tolist()
    hinge = track.at(position, HINGE)
    tip = track.at(position, HINGE + pole * math.cos(angle), pole * math.sin(angle))
    paint.fill_with(painter, look.colour(colour, 0.1))  # the angles that are allowed
    length, limit = pole * metre, round(math.degrees(MAX_ANGLE))
    painter.drawPie(paint.inset(QRectF(hinge, hinge), -length), 16 * (90 - limit), 32 * limit)
    painter.setPen(look.pixel_pen(colour, max(3.0, 0.05 * metre)))
    painter.drawLine(hinge, tip)
    body = QRectF(track.at(position, HINGE, -half), track.at(position, HINGE - CART_HEIGHT, half))
    paint.panel(painter, body, colour, 0.04 * metre / look.scale)
    _disc(painter, hinge, 0.05 * metre, "wall")
    _disc(painter, hinge, 0.018 * metre, "card")
    turn = position / WHEEL
    for side in (-1, 1):
        axle = track.at(position, WHEEL, side * CART_WIDTH * 0.33)
        _disc(painter, axle, WHEEL * metre, "wall")
        spoke = QPointF(math.cos(turn), math.sin(turn)) * (WHEEL * metre * 0.55)
        painter.setPen(look.pen("card", 1.5))
        painter.drawLine(axle - spoke, axle + spoke)
    if moment >= replay.lasted[cart] and replay.failed[cart]:
        where = tip if abs(angle) > MAX_ANGLE else body.center()
        _disc(painter, where, look.px(10), "card")
        paint.mark(painter, where, "cross", "bad", look.px(14))
    elif push := int(replay.pushes[min(moment + 1, replay.lasted[cart]), cart]):
        height, edge = HINGE - CART_HEIGHT / 2, -push * (half + 0.03)
        start, end = (track.at(position, height, x) for x in (edge - push * 0.22, edge))
        paint.arrow(painter, start, end, "text", 3 if metre > look.px(110) else 2)


def _disc(painter: QPainter, at: QPointF, radius: float, colour: str) -> None:
    paint.mark(painter, at, "dot", colour, 2 * radius)


def draw_tiles(painter: QPainter, area: QRectF, replay: Balancing, moment: int) -> None:
    """Draw each cart, or an even sample, in a tile, best first. A tile's width spans the track."""
    gap = look.px(3)
    rows = 2 if area.height() > look.px(84) and len(replay.lasted) > 12 else 1
    columns = min(math.ceil(len(replay.lasted) / rows), max(1, int(area.width() / look.px(44))))
    ranking = np.argsort(-replay.lasted, kind="stable")
    width, height = (area.width() + gap) / columns, area.height() / rows
    pole = height * 0.62
    for place, cart in enumerate(ranking[some(len(ranking), rows * columns)].tolist()):
        row, column = divmod(place, columns)
        tile = QRectF(0, 0, width - gap, height - gap)
        tile.moveTo(area.left() + column * width, area.top() + row * height)
        position, _, angle, _ = replay.states[moment, cart].tolist()
        failed = moment >= replay.lasted[cart] and replay.failed[cart]
        balancing = "champion" if cart == replay.champion else "crowd"
        colour = "muted" if failed else balancing
        painter.fillRect(tile.toRect(), look.colour("card", 0.35 if failed else 0.9))
        body = QRectF(0, 0, min(pole * 0.5, tile.width() * 0.3), pole * 0.17)
        x = tile.center().x() + position / TRACK * (tile.width() - body.width()) * 0.48
        body.moveCenter(QPointF(x, tile.bottom() - pole * 0.2))
        painter.setPen(look.pen(colour, 1.2 if failed else 2.2, ends="flat"))
        tip = body.center() + QPointF(math.sin(angle), -math.cos(angle)) * pole * 1.1
        painter.drawLine(body.center(), tip)
        painter.fillRect(body, look.colour(colour, 0.5 if failed else 1))
        if failed:
            paint.mark(painter, tip, "cross", "bad", look.px(8))
