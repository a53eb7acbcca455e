"""Draws a learner's newest episode, beside its values and its greedy path."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from algorithms.api import Insight
from algorithms.api.tables import QTable
from sim.records.maze import COMPASS, EpisodesReplay
from ui.kit import paint
from ui.kit.layer import Layer
from ui.kit.theme import look
from ui.labs.maze.floor_plan import FloorPlan, path_so_far, poses
from ui.labs.maze.layout import KeyEntry, scale_entry, scale_shares

COLOURS = {"current": "crowd", "greedy": "champion"}
TAGS = {"current": "Exploring", "greedy": "Greedy"}
FEW_SQUARES = 16  # on a finer grid, unvisited squares get no arrows, which are slow to draw


class EpisodePanels:
    """A learner's panels, with the methods of `GenerationPanels`. Unvisited squares are blank."""

    def __init__(self, replay: EpisodesReplay, insight: Insight, cached: dict[str, Layer]) -> None:
        self.replay, self.cached = replay, cached
        self.table = insight if isinstance(insight, QTable) else None
        self.known = np.empty(0)  # the values of the squares where the robot has acted
        if self.table:
            self.known = self.table.state_values()[self.table.visits.any(axis=1)]

    def headline(self) -> list[tuple[str, str]]:
        moves, greedy = self.replay.moves, self.replay.episodes.get("greedy")
        arrives = greedy is not None and greedy.reached[0]
        return [
            ("Greedy moves", f"{moves['greedy']:,}" if arrives else "Lost"),
            ("Episode's moves", f"{moves.get('current', 0):,}"),
        ]

    def titles(self) -> tuple[str, str]:
        return "This episode", "Values and the greedy path"

    def key(self, alone: bool) -> list[KeyEntry]:
        scale = [scale_entry("Value", self.known)] if len(self.known) else []
        return [*scale, ("arrow", "text", "Best move")]

    def draw_main(self, painter: QPainter, plan: FloorPlan, tick: float, alone: bool) -> None:
        self.cached["main"].show(painter, plan.box, alone, partial(self._draw_floor, plan, alone))
        for name in ("current", "greedy") if alone else ("current",):
            self._draw_episode(painter, plan, name, tick, tagged=alone)

    def draw_second(self, painter: QPainter, plan: FloorPlan, slot: QRectF, tick: float) -> None:
        self.cached["second"].show(painter, plan.box, None, partial(self._draw_floor, plan, True))
        self._draw_episode(painter, plan, "greedy", tick, tagged=False)

    def _draw_episode(
        self, painter: QPainter, plan: FloorPlan, name: str, tick: float, tagged: bool
    ) -> None:
        journey, colour = self.replay.episodes.get(name), COLOURS[name]
        if journey is None:
            plan.draw_robot(painter, plan.maze.start, np.radians(plan.maze.heading), colour)
            return
        (place,), (heading,) = poses(journey, tick)
        plan.draw_trail(painter, path_so_far(journey, 0, tick), colour)
        plan.draw_robot(painter, place, heading, colour)
        if tagged:
            plan.draw_tag(painter, place, TAGS[name], colour)
        elif journey.reached[0] and tick >= journey.ticks[0]:
            plan.draw_tag(painter, place, "Arrived", "good")

    def _draw_floor(self, plan: FloorPlan, with_values: bool, sheet: QPainter) -> None:
        box, edges = plan.box, self.replay.squares + 1
        plan.draw_floor(sheet)
        xs, ys = np.linspace(box.topLeft().toTuple(), box.bottomRight().toTuple(), edges).T
        paint.grid_lines(sheet, box, xs, ys, look.pen("border", alpha=0.7))
        if with_values and self.table:
            self._draw_table(sheet, plan, self.table)
        plan.draw_walls(sheet, rim=with_values)
        plan.draw_landmarks(sheet)
        if not with_values:
            plan.draw_names(sheet)

    def _draw_table(self, sheet: QPainter, plan: FloorPlan, table: QTable) -> None:
        box, squares, visited = plan.box, self.replay.squares, table.visits.sum(axis=1) > 0
        width, height = box.width() / squares, box.height() / squares
        shares = np.full(len(visited), np.nan)
        if len(self.known):
            shares[visited] = scale_shares(self.known)
        sheet.drawImage(box, paint.heat_image(shares.reshape(squares, squares)))
        reach = 0.42 * min(width, height)
        for state, chosen in enumerate(table.chosen().tolist()):
            if squares > FEW_SQUARES and not visited[state]:
                continue
            row, column = divmod(state, squares)
            middle = box.topLeft() + QPointF((column + 0.5) * width, (row + 0.5) * height)
            ink = look.colour("muted", 0.35)
            if visited[state]:
                ink = paint.ink_on(paint.viridis(shares[state]))
            single = sum(chosen) == 1
            thickness = min(reach / look.scale / 9, 2) * (1 if single else 0.6)
            for offset, best in zip(COMPASS.values(), chosen, strict=True):
                if best:
                    tip = QPointF(*offset) * reach * (0.7 if single else 0.9)
                    tail = middle - tip if single else middle
                    paint.arrow(sheet, tail, middle + tip, ink, thickness)
