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
from ui.labs.cart_pole import cart
from ui.labs.stage import Key, ReplayStage

TILES_SHARE = 0.36  # the share of the height that a generation's tiles take


class CartPoleStage(ReplayStage[Balancing]):
    """At the pace `hand`, only the episode under way is shown, on the front track."""

    def headline(self) -> list[tuple[str, str]]:
        frame, first = self.shown, self.round_count()
        if isinstance(frame.request, Generation):
            solved = frame.request.everyone.details["solved"]
            best = "Best, from new starts", _steps(frame.row.get("measure", math.nan))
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
        row, name, colour = replay.champion, "Champion" if evolved else "Greedy", "champion"
        exploring = replay.champion + 1  # a learner's own episode comes after its greedy one
        others = len(replay.lasted) > 1
        if others and not evolved and self.run.pace == "hand":
            row, name, colour = exploring, "This episode", "crowd"
            others = False
        tiles = QRectF(free.left(), free.top(), free.width(), TILES_SHARE * free.height())
        top = free.top() + look.px(6)
        if others:
            top = tiles.bottom() + look.px(10) if evolved else free.top() + label - look.px(8)
        room = QRectF(free.left(), top, free.width(), area.bottom() - label - top)
        front, back = cart.fit_tracks(room, replay.pole_length, spread=not evolved)

        draw = partial(cart.draw_room, area, front, back)
        self.cached["room"].show(painter, area, (front, back), draw)
        if others and evolved:
            cart.draw_tiles(painter, tiles, replay, moment)
        elif others:
            cart.draw_rail(painter, back, "muted")
            cart.draw_cart(painter, back, replay, exploring, moment, "crowd")
            above = back.at(replay.states[moment, exploring, 0], cart.HINGE + replay.pole_length)
            words, y = self._caption("Exploring", exploring, moment), above.y() - look.px(10)
            paint.pill(painter, above.x(), y, words, "crowd", anchor=(0.5, 1), within=area)
        cart.draw_rail(painter, front, "wall")
        cart.draw_cart(painter, front, replay, row, moment, colour)
        x, y = front.at(replay.states[moment, row, 0]).x(), front.level + look.px(7)
        words = self._caption(name, row, moment)
        inside = paint.inset(area, look.px(4), 0)
        box = paint.pill(painter, x, y, words, colour, anchor=(0.5, 0), within=inside)
        cart.draw_ruler(painter, front, box)

    def _caption(self, name: str, row: int, moment: int) -> str:
        replay = self.replay
        steps = min(moment, int(replay.lasted[row]))
        if steps < replay.lasted[row] or not replay.failed[row]:
            return f"{name}: step {steps}"
        fell = abs(replay.states[-1, row, 2]) > MAX_ANGLE
        return f"{name}: {'fell' if fell else 'hit the end'} at {steps}"


def _steps(count: float) -> str:
    return f"{count:.0f} steps" if math.isfinite(count) else "–"


STAGE = CartPoleStage
