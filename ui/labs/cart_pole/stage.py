"""The cart-pole's stage: the best controller in front, and behind it an episode or a generation."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from algorithms.api.q_network import QNetwork
from algorithms.api.tables import QTable
from sim.records import Generation
from sim.records.cart_pole import MAX_ANGLE, Balancing
from ui.kit import paint
from ui.kit.theme import look
from ui.labs.cart_pole.cart import HINGE, draw_cart, draw_rail, draw_room, draw_ruler, fit_tracks
from ui.labs.cart_pole.tiles import draw_tiles
from ui.labs.stage import Key, ReplayStage

TILES_SHARE = 0.36
"""The share of the height that a generation's tiles take."""


class CartPoleStage(ReplayStage[Balancing]):
    """At the pace `hand`, only the episode under way is shown, on the front track."""

    def headline(self) -> list[tuple[str, str]]:
        frame, first = self.shown, self.round_count()
        if isinstance(frame.request, Generation):
            tested = frame.row.get("measure", math.nan)
            solved = frame.request.everyone.details["solved"]
            best = "Best, from new starts", _steps(tested)
            return [first, best, ("Balanced", f"{np.count_nonzero(solved)} of {len(solved)}")]
        second = "Last greedy test", _steps(frame.row.get("greedy_return", math.nan))
        if isinstance(frame.insight, QTable):
            seen = frame.insight.visits.any(axis=1)
            return [first, second, ("States visited", f"{seen.sum():,} of {seen.size:,}")]
        resting = isinstance(frame.insight, QNetwork) and frame.insight.resting
        label = "Steps, now resting" if resting else "Steps learned from"
        return [first, second, (label, f"{frame.steps:,}")]

    def shortcuts(self) -> dict[str, Key]:
        if self.run.latest is None or self.round_name == "generation":
            return {}
        return {
            "Left": Key("Push the cart left yourself", lambda: self.run.move(0)),
            "Right": Key("Push the cart right yourself", lambda: self.run.move(1)),
        }

    def draw(self, painter: QPainter, area: QRectF) -> None:
        replay, moment = self.replay, self.replay.moment(self.run.time)
        free, label = self.below_headline(area), paint.text_height("small") + look.px(20)
        evolved = isinstance(self.shown.request, Generation)
        cart, name, colour = replay.star, "Champion" if evolved else "Greedy", "champion"
        exploring = replay.star + 1  # a learner's own episode comes after its greedy one
        others = len(replay.lasted) > 1
        if others and not evolved and self.run.pace == "hand":
            cart, name, colour = exploring, "This episode", "crowd"
            others = False
        tiles = QRectF(free.left(), free.top(), free.width(), TILES_SHARE * free.height())
        top = free.top() + look.px(6)
        if others:
            top = tiles.bottom() + look.px(10) if evolved else free.top() + label - look.px(8)
        room = QRectF(free.left(), top, free.width(), area.bottom() - label - top)
        front, back = fit_tracks(room, replay.pole_length, spread=not evolved)

        draw = partial(draw_room, area, front, back)
        self.cached["room"].show(painter, area, (front, back), draw)
        if others and evolved:
            draw_tiles(painter, tiles, replay, moment)
        elif others:
            draw_rail(painter, back, "muted")
            draw_cart(painter, back, replay, exploring, moment, "crowd")
            above = back.at(replay.states[moment, exploring, 0], HINGE + replay.pole_length)
            words, y = self._caption("Exploring", exploring, moment), above.y() - look.px(10)
            paint.pill(painter, above.x(), y, words, "crowd", anchor=(0.5, 1), within=area)
        draw_rail(painter, front, "wall")
        draw_cart(painter, front, replay, cart, moment, colour)
        x, y = front.at(replay.states[moment, cart, 0]).x(), front.level + look.px(7)
        words = self._caption(name, cart, moment)
        inside = area.adjusted(look.px(4), 0, -look.px(4), 0)
        box = paint.pill(painter, x, y, words, colour, anchor=(0.5, 0), within=inside)
        draw_ruler(painter, front, box)

    def _caption(self, name: str, cart: int, moment: int) -> str:
        replay = self.replay
        steps = min(moment, int(replay.lasted[cart]))
        if steps < replay.lasted[cart] or not replay.failed[cart]:
            return f"{name}: step {steps}"
        fell = abs(replay.states[-1, cart, 2]) > MAX_ANGLE
        return f"{name}: {'fell' if fell else 'hit the end'} at {steps}"


def _steps(count: float) -> str:
    return f"{count:.0f} steps" if math.isfinite(count) else "–"


STAGE = CartPoleStage
