"""Draws a generation's robots as they drive, beside where they end and any archive."""

from functools import partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from algorithms.api import Floats
from algorithms.api.populations import EliteMap
from app.run.frames import Frame
from sim.records import Generation
from sim.records.maze import RANGEFINDERS, GenerationReplay
from ui.kit import paint
from ui.kit.layer import Layer, blank, density_of
from ui.kit.network import paint_network
from ui.kit.theme import look
from ui.labs.maze.floor_plan import FloorPlan, directions, path_so_far, poses
from ui.labs.maze.layout import KeyEntry, scale_entry, scale_shares

ARCHIVE_SHOWN = 5000  # a larger archive is shown as an even sample of about this size
MANY_ROBOTS = 130  # with this many robots or more, each is drawn smaller than it is
NETWORK_TICKS = 5  # the network is drawn again after this many ticks
TRAIL_PIECES = 130  # a long trail is drawn in about this many pieces


class GenerationPanels:
    """A generation's panels: the robots, and then their end points or the champion's network."""

    def __init__(
        self, replay: GenerationReplay, request: Generation, frame: Frame, cached: dict[str, Layer]
    ) -> None:
        self.replay, self.request, self.cached = replay, request, cached
        self.journeys, self.solved_at = replay.journeys, frame.solved_at
        insight = frame.insight
        self.elites = insight if isinstance(insight, EliteMap) else None
        archive: Floats = getattr(insight, "archive", np.empty((0, 2)))
        self.archive = archive[:: 1 + len(archive) // ARCHIVE_SHOWN].reshape(-1, 2)
        self.crowd = np.flatnonzero(np.arange(len(request.members)) != request.champion)
        self.rings = "Equal fitness" if frame.spec.world == "maze" else "Equally near"
        """What the rings round the goal stand for. A student's own fitness need not follow them."""
        self.visiting = bool((request.members < 0).all())
        """Whether these robots are in the spotlight, and not members of the population."""

    def headline(self) -> list[tuple[str, str]]:
        """The big numbers that follow the number of the round."""
        champion = self.request.scores.details["distance_left"][self.request.champion]
        return [
            ("Left to go", paint.number(float(np.ceil(champion)), "cm")),
            ("First to arrive", f"#{self.solved_at:,}" if self.solved_at else "None yet"),
        ]

    def titles(self) -> tuple[str, str]:
        second = "Where they end"
        if self.replay.brain:
            second = "Its network" if self.visiting else "The champion's network"
        elif self.elites:
            second = "The best robot to end in each square"
        elif len(self.archive):
            second = "Where they end, and the archive"
        return "On trial" if self.visiting else "This generation", second

    def key(self, alone: bool) -> list[KeyEntry]:
        """What the marks mean, most important first. `alone` is true if there is one panel."""
        shown, size = int((self.request.members >= 0).sum()), self.request.size
        key = [("ring", "crowd", f"Sample: {shown} of {size:,}")] if 0 < shown < size else []
        if not self.visiting:
            key.append(("dot", "champion", "Champion"))
        if alone:
            key.append(("star", "good", "Goal"))
        if len(self.archive):
            key.append(("square", "rival", "Archive"))
        if self.replay.brain:
            key.append(("line", "gold", "Rangefinder"))
        elif self.elites and not alone:
            key.append(("cross", "text", "End point"))
        elif not alone:
            key += [("cross", "crowd", "End point"), ("ring", "good", self.rings)]
        if self.elites:
            key.append(scale_entry("Fitness", self.elites.elite_fitness))
        return key

    def draw_main(self, painter: QPainter, plan: FloorPlan, tick: float, alone: bool) -> None:
        journeys, champion, box = self.journeys, self.request.champion, plan.box
        with_archive = alone or self.replay.brain is not None

        def floor(sheet: QPainter) -> None:
            plan.draw_floor(sheet)
            if with_archive:
                self._draw_archive(sheet, plan, faint=True)
            plan.draw_landmarks(sheet)

        def walls(sheet: QPainter) -> None:
            plan.draw_walls(sheet)
            plan.draw_names(sheet)

        self.cached["floor"].show(painter, box, with_archive, floor)
        stride = 1 + len(journeys.track) // TRAIL_PIECES
        pieces = min(int(tick), len(journeys.track) - 1) // stride
        trails = partial(self._draw_trails, plan, stride)
        self.cached["trails"].grow(painter, box, None, pieces, trails)
        positions, headings = poses(journeys, tick)
        self._draw_crowd(painter, plan, positions[self.crowd], headings[self.crowd])
        plan.draw_trail(painter, path_so_far(journeys, champion, tick), "champion")
        self.cached["walls"].show(painter, box, None, walls)
        self._draw_rangefinders(painter, plan, tick)
        plan.draw_robot(painter, positions[champion], headings[champion], "champion")
        arrived = journeys.reached[champion] and tick >= journeys.ticks[champion]
        if not self.visiting:
            name = "Best so far" if self.request.members[champion] < 0 else "Champion"
            plan.draw_tag(painter, positions[champion], name, "good" if arrived else "text")

    def draw_second(self, painter: QPainter, plan: FloorPlan, slot: QRectF, tick: float) -> None:
        """Draw what the algorithm has found. `slot` is the whole panel, around the plan."""
        brain, moment = self.replay.brain, self._moment(tick) // NETWORK_TICKS * NETWORK_TICKS
        if brain is None:
            self.cached["second"].show(painter, plan.box, None, partial(self._draw_ends, plan=plan))
            return
        paint.panel(painter, slot)
        inner = paint.inset(slot, look.px(10), look.px(8))
        draw = partial(paint_network, area=inner, diagram=brain, moment=moment)
        self.cached["second"].show(painter, inner, moment, draw)

    def _moment(self, tick: float) -> int:
        return min(round(tick), len(self.journeys.track) - 1)

    def _draw_trails(
        self, plan: FloorPlan, stride: int, sheet: QPainter, start: int, stop: int
    ) -> None:
        if stop == start or not len(self.crowd):
            return
        ticks = slice(start * stride, stop * stride + 1, stride)
        x, y = plan.pixels(self.journeys.track[ticks, self.crowd]).T
        joined = np.ones(x.shape, bool)
        joined[:, -1] = False
        pen = look.pixel_pen("crowd", 0, min(0.5, 0.12 + 16 / len(self.crowd)))
        sheet.strokePath(pg.arrayToQPath(x.ravel(), y.ravel(), joined.ravel()), pen)

    def _draw_crowd(
        self, painter: QPainter, plan: FloorPlan, places: Floats, headings: Floats
    ) -> None:
        """Draw each robot as a disc, with a dot to show which way it faces if there are few."""
        few = len(places) < MANY_ROBOTS
        radius, strength = (plan.robot_radius, 1.0) if few else (0.6 * plan.robot_radius, 0.7)
        edge = look.pen("crowd", plan.slim(1.2), 0.85 * strength)
        pixels = plan.pixels(places).round()
        _discs(painter, pixels, radius - 0.5, edge, look.colour("crowd", 0.22 * strength))
        if few:
            noses = pixels + 0.55 * radius * directions(headings)
            _discs(painter, noses, 0.21 * radius, QPen(Qt.PenStyle.NoPen), look.colour("crowd"))

    def _draw_rangefinders(self, painter: QPainter, plan: FloorPlan, tick: float) -> None:
        if self.replay.ranges is None:
            return
        moment, champion = self._moment(tick), self.request.champion
        origin = self.journeys.track[moment, champion]
        angles = self.journeys.headings[moment, champion] + np.radians(RANGEFINDERS)
        tips = plan.pixels(origin + self.replay.ranges[moment, :, None] * directions(angles))
        painter.save()
        painter.setClipRect(paint.inset(plan.box, -4), Qt.ClipOperation.IntersectClip)
        painter.setPen(look.pen("gold", 1.6))
        painter.drawLines([QLineF(plan.point(origin), QPointF(*tip)) for tip in tips.tolist()])
        paint.dots(painter, tips[:, 0], tips[:, 1], "gold", 7)
        painter.restore()

    def _draw_ends(self, sheet: QPainter, plan: FloorPlan) -> None:
        plan.draw_floor(sheet)
        if not self.elites:
            plan.draw_rings(sheet)
        self._draw_archive(sheet, plan, faint=False)
        plan.draw_walls(sheet, rim=self.elites is not None)
        plan.draw_landmarks(sheet)
        ends = plan.pixels(self.journeys.track[-1])
        size = look.px(plan.slim(11 if self.request.size < MANY_ROBOTS else 8))
        arms = 0.38 * size * np.array([[-1, -1, 1, 1], [-1, 1, 1, -1]])
        crosses = np.tile(ends[self.crowd, None], 2) + arms
        for colour, width in (("card", 3.5), ("text" if self.elites else "crowd", 1.8)):
            sheet.setPen(look.pen(colour, width, ends="square"))
            paint.lines(sheet, crosses)
        best = QPointF(*ends[self.request.champion])
        sheet.setPen(look.pen("champion", 1.5, dashed=True))
        sheet.drawLine(best, plan.point(plan.maze.goal))
        paint.mark(sheet, best, "dot", "card", look.px(17))
        paint.mark(sheet, best, "dot", "champion", look.px(13))

    def _draw_archive(self, sheet: QPainter, plan: FloorPlan, faint: bool) -> None:
        """Draw the archive of novelty search, or the map of MAP-Elites."""
        if self.elites:
            bins, (across, up) = self.elites.bins, self.elites.cells.T
            shares = np.full((bins, bins), np.nan)
            shares[bins - 1 - up, across] = scale_shares(self.elites.elite_fitness)
            sheet.setOpacity(0.35 if faint else 0.9)
            sheet.drawImage(plan.box, paint.heat_image(shares))
            sheet.setOpacity(1)
        size = plan.slim(5 if len(self.archive) < 600 else 3.5)
        sheet.setPen(look.pen("rival", size, 0.5 if faint else 0.7, ends="square"))
        if len(self.archive):
            sheet.drawPoints(paint.polygon(*plan.pixels(plan.maze.place(self.archive)).T))


def _discs(painter: QPainter, middles: Floats, radius: float, edge: QPen, fill: QColor) -> None:
    """Copy an image of one disc to each place, which is far quicker than drawing many circles."""
    half, density = int(radius) + 3, density_of(painter)
    disc = blank(QSize(2 * half, 2 * half) * density, density)
    with QPainter(disc) as sheet:
        sheet.setRenderHint(QPainter.RenderHint.Antialiasing)
        sheet.setPen(edge)
        sheet.setBrush(fill)
        sheet.drawEllipse(QPointF(half, half), radius, radius)
    for x, y in (middles - disc.deviceIndependentSize().width() / 2).round().tolist():
        painter.drawImage(QPointF(x, y), disc)
