"""The landscape's stage: its layout, its captions and its clock."""

from dataclasses import replace
from typing import cast

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QImage, QPainter

from algorithms.api.populations import Breeding, Distribution, EliteMap, GenePool, NoveltyArchive
from sim.records import Generation
from sim.records.landscape import Patch, Terrain
from ui.kit import paint
from ui.kit.motion import ease
from ui.kit.plane import Plane, key, some
from ui.kit.theme import look
from ui.labs.landscape.contours import BANDS, band_colour, contour_image
from ui.labs.landscape.curves import MOST_SEGMENTS, Curves
from ui.labs.landscape.phases import GLIDE, Scene, describe
from ui.labs.stage import Stage
from ui.run.handle import RunHandle

PHASE_SECONDS = 1.0
MOST_DOTS = 100
STACK = 135
"""The width of the big numbers when they stand one above another."""


class LandscapeStage(Stage):
    """Glides from generation to generation; on Step, or at the full pace, shows every phase."""

    def __init__(self, run: RunHandle) -> None:
        super().__init__(run)
        self._pictures: dict[int, tuple[object, QImage]] = {}
        self.wide = run.record.spec.settings["world"]["dimensions"] > 2

    @property
    def terrain(self) -> Terrain:
        return cast(Terrain, self.run.replay)

    @property
    def seen(self) -> GenePool:
        return cast(GenePool, self.shown.insight)

    @property
    def phased(self) -> bool:
        """Whether the generation on stage is being shown phase by phase."""
        return (self.run.stepped or self.run.pace == "full") and not self.run.label

    def prepare(self) -> None:
        slow = self.terrain.duration / (PHASE_SECONDS * len(self.seen.phases))
        self.run.tempo = slow if self.phased else 1.0

    def stops(self) -> tuple[float, ...]:
        if not (self.ready() and self.phased):
            return ()
        return tuple(np.linspace(0, self.terrain.duration, len(self.seen.phases) + 1)[1:].tolist())

    def headline(self) -> list[tuple[str, str]]:
        numbers = super().headline()
        if isinstance(self.seen, Distribution):
            name = "Noise size" if self.seen.path is None else "Step size"
            numbers[2] = name, paint.number(self.seen.sigma, digits=2)
        elif isinstance(self.seen, Breeding):  # without an elite, these two differ
            numbers[1:] = [
                ("Best now", paint.number(self.seen.fitness.max())),
                ("Best so far", numbers[1][1]),
            ]
        return numbers

    def scene(self) -> Scene:
        """What is on stage at this moment."""
        seen, phase = self.seen, GLIDE
        done = min(1.0, self.run.time / self.terrain.duration)
        waiting = not (done or self.run.playing or self.run.stepped)
        if self.phased and not (waiting and self.shown.moment.round == 1):  # never open empty
            index = max(0, int(np.ceil(done * len(seen.phases) - 1e-6)) - 1)  # a stop ends a phase
            phase, done = seen.phases[index], min(1.0, (done * len(seen.phases) - index) / 0.7)
        curves = min(MOST_DOTS // 2, max(1, MOST_SEGMENTS // seen.space.genes))
        rows = some(len(seen.genomes), MOST_DOTS if self.terrain.patches else curves)
        return Scene(seen, rows, phase, ease(done), 8.0)

    def _beside_headline(self, area: QRectF) -> QRectF | None:
        """Room for full-height maps to the right of the big numbers, if the stage is so wide."""
        margin = look.px(14)
        room = area.adjusted(look.px(430), self.banner_height() + margin, -margin, -margin)
        fits = room.width() > 1.75 * room.height() > look.px(440) and self.terrain.patches
        return room if fits else None

    def _beside_stack(self, area: QRectF) -> QRectF | None:
        """Room for a map to the right of the big numbers in a stack, if that suits a lane."""
        margin = look.px(8)
        room = area.adjusted(look.px(STACK), self.banner_height() + margin, -margin, -margin)
        gains = min(room.width(), room.height()) > 1.2 * self.below_headline(area).height()
        plain = self.contender and self.terrain.patches and not (self.phased or self.run.label)
        return room if plain and gains else None

    def draw_headline(self, painter: QPainter, area: QRectF) -> None:
        if room := self._beside_stack(area):
            x, y = look.px(18), room.top()
            for label, value in self.headline():
                above = paint.text(
                    painter, x, y, paint.capitals(label), "small", "muted", anchor=(0, 0)
                )
                number = paint.text(
                    painter, x, above.bottom(), value, "title", bold=True, anchor=(0, 0)
                )
                y = number.bottom() + look.px(8)
            return
        if (maps := self._beside_headline(area)) and not self.run.label:
            area = QRectF(area.topLeft(), maps.bottomLeft())
        super().draw_headline(painter, area)

    def draw(self, painter: QPainter, area: QRectF) -> None:
        free, scene, column = self.below_headline(area), self.scene(), look.px(200)
        beside = self._beside_headline(area)
        wanted = 1.6 * free.height() if self.terrain.patches else look.px(520)
        tall = free.height() > (1.4 * len(self.seen.phases) + 3) * paint.text_height()
        if room := self._beside_stack(area):
            free = room
        elif beside or (tall and free.width() - column > wanted):
            width = (beside.left() - free.left() if beside else column) - look.px(14)
            self._draw_column(painter, QRectF(free.topLeft(), QSizeF(width, free.height())), scene)
            free = beside or free.adjusted(column, 0, 0, 0)
        elif self.phased or not look.presenting:
            lines = 1 if free.width() > look.px(500) else 2
            note = QRectF(free)
            note.setTop(free.bottom() + look.px(6) - lines * paint.text_height("small"))
            self._draw_note(painter, note.adjusted(0, 0, 0, look.px(6)), scene)
            free.setBottom(note.top() - look.px(4))
        if self.terrain.patches:
            self._draw_maps(painter, free, scene)
        else:
            self._draw_curves(painter, free, scene)

    def _draw_note(self, painter: QPainter, box: QRectF, scene: Scene) -> None:
        phases = self.seen.phases
        words = f"Step (S) shows each phase: {', '.join(phases)}."
        if scene.phase != GLIDE:
            title = f"{scene.phase.capitalize()} ({phases.index(scene.phase) + 1} of {len(phases)})"
            words = f"{title}. {describe(self.seen, scene.phase)}"
        paint.paragraph(painter, box, words, "small", "accent" if self.phased else "muted")

    def _draw_column(self, painter: QPainter, box: QRectF, scene: Scene) -> None:
        pitch, y = paint.text_height() + look.px(7), box.top() + look.px(4)
        for number, phase in enumerate(self.seen.phases, 1):
            now = phase == scene.phase
            if now:
                paint.panel(painter, QRectF(box.left(), y, box.width(), pitch), "accent", 6)
            paint.text(
                painter,
                box.left() + look.px(8),
                y + pitch / 2,
                f"{number}  {phase.capitalize()}",
                colour="on_accent" if now else "muted",
                bold=now,
            )
            y += pitch
        words = "Step (S) shows each phase."
        if scene.phase != GLIDE:
            words = describe(self.seen, scene.phase)
        note = QRectF(box.left() + look.px(8), y + look.px(6), box.width() - look.px(8), 0)
        note.setHeight((2.2 if box.width() > look.px(300) else 3.2) * paint.text_height("small"))
        paint.paragraph(painter, note, words, "small", "text", Qt.AlignmentFlag.AlignTop)
        note.setCoords(note.left(), note.bottom(), note.right(), box.bottom())
        key(painter, note, self._key(scene))

    def _key(self, scene: Scene) -> list[tuple[str, str, str]]:
        """The marks that this algorithm adds to the lab's legend."""
        seen, flat = self.seen, bool(self.terrain.patches)
        if isinstance(seen, Distribution) and not flat:
            return [("line", "text", "mean"), ("square", "hills", "one σ either side")]
        if isinstance(seen, Distribution):
            path = [] if seen.path is None else [("arrow", "rival", "path of recent steps")]
            return [("arrow", "champion", "step"), *path, ("ring", "text", "one σ from the mean")]
        entries = []
        if flat and isinstance(seen, NoveltyArchive | EliteMap):
            entries.append(
                ("square", "muted", "elite" if isinstance(seen, EliteMap) else "archive")
            )
        if scene.phase in ("select", "recombine"):
            entries.append(("dot" if flat else "line", "good", "parent"))
        if scene.phase == "mutate":
            entries.append(("ring" if flat else "line", "rival", "mutated child"))
        return entries

    def _draw_maps(self, painter: QPainter, area: QRectF, scene: Scene) -> None:
        line, gap = paint.text_height("small") + look.px(3), look.px(12)
        side = int(min(area.height() - line, (area.width() - gap) / 2))
        patches, alone = self.terrain.patches, int(min(area.height() - line, area.width()))
        if side < 0.62 * alone:  # one good map is better than two stamps
            patches, side = patches[:1], alone
        if side < 16:
            return
        left = int(area.center().x() - (len(patches) * (side + gap) - gap) / 2)
        top = int(area.center().y() - (side - line) / 2)
        close = self.terrain.patches[1]
        count, drawn = len(self.seen.genomes), len(scene.rows)
        sample = f", {drawn} of {count:,} drawn" if drawn < count else ""
        zoom = f"×{1 / close.side:,.0f}"
        named = paint.text_width(f"Close-up, {zoom}", "small", True) < side
        titles = self.terrain.title + sample, f"Close-up, {zoom}" if named else zoom
        for number, patch in enumerate(patches):
            box = QRectF(left + number * (side + gap), top, side, side)
            title = paint.text(
                painter,
                box.left(),
                top - look.px(3),
                titles[number],
                "small",
                bold=True,
                anchor=(0, 1),
                room=side,
            )
            painter.drawImage(box, self._picture(number, patch, side))
            plane = Plane(painter, box, patch.left, patch.bottom, patch.side)
            with plane.clipped():
                if number < len(patches) - 1:
                    self._draw_window(plane, close)
                self._draw_search(plane, scene, min(1.2, max(0.7, side / look.px(330))))
            if not number:
                self._draw_scale(painter, QRectF(title.topRight(), box.topRight()))

    def _picture(self, number: int, patch: Patch, side: int) -> QImage:
        pixels = round(side * self.devicePixelRatioF())
        world = cast(Generation, self.shown.request).settings
        wanted = world, patch.left, patch.bottom, patch.side, pixels, look.theme
        if number not in self._pictures or self._pictures[number][0] != wanted:
            self._pictures[number] = wanted, contour_image(patch.heights, pixels)
        return self._pictures[number][1]

    def _draw_scale(self, painter: QPainter, room: QRectF) -> None:
        step, y = look.px(4), room.center().y() - 1
        if room.width() < paint.text_width("low high", "small") + BANDS * step + look.px(16):
            return
        high = paint.text(painter, room.right(), y, " high", "small", "muted", anchor=(1, 0.5))
        left = int(high.left()) - BANDS * step
        for band in range(BANDS):
            swatch = QRectF(left + band * step, y - step, step, 2 * step)
            painter.fillRect(swatch, band_colour(band / (BANDS - 1)))
        paint.text(painter, left, y, "low ", "small", "muted", anchor=(1, 0.5))

    def _draw_window(self, plane: Plane, close: Patch) -> None:
        """Frame the part that the close-up shows."""
        centre = plane.at([close.left + close.side / 2, close.bottom + close.side / 2])
        half = QPointF(1, 1) * max(close.side * plane.box.width() / 2, look.px(11))
        plane.painter.setPen(look.pen("text", 1, 0.7))
        plane.painter.setBrush(Qt.BrushStyle.NoBrush)
        plane.painter.drawRect(QRectF(centre - half, centre + half))

    def _draw_search(self, on: Plane | Curves, scene: Scene, scale: float = 1.0) -> None:
        generation, summit = cast(Generation, self.shown.request), self.terrain.summit
        if isinstance(on, Plane) and summit is not None:
            on.mark(summit, "star", "card", 23 * scale)
            on.mark(summit, "star", "text", 17 * scale)
        if not self.run.label:
            replace(scene, size=scene.size * scale).draw(on)
        if scene.scored or self.run.label:
            on.individuals(generation.genomes[[generation.champion]], "champion", 13 * scale)
        if isinstance(on, Curves) and summit is not None:
            on.curve(summit, look.pen("text", 1.5, dashed=True))

    def _draw_curves(self, painter: QPainter, area: QRectF, scene: Scene) -> None:
        line, genes, count = (
            paint.text_height("small"),
            self.seen.space.genes,
            len(self.seen.genomes),
        )
        box = area.adjusted(look.px(28), line + look.px(6), -look.px(14), -line - 2)
        title = f"{self.terrain.title} in {genes} dimensions"
        drawn = paint.text(
            painter, box.left(), area.top(), title, "small", bold=True, anchor=(0, 0)
        )
        notes = [f"{len(scene.rows)} of {count:,} drawn"] * (len(scene.rows) < count)
        notes += ["dashed: the summit"] * (self.terrain.summit is not None)
        words = "; ".join(notes)
        if paint.text_width(words, "small") < box.right() - drawn.right() - look.px(10):
            paint.text(painter, box.right(), area.top(), words, "small", "muted", anchor=(1, 0))
        curves = Curves(painter, box)
        curves.draw_axes(genes, self.terrain.reach)
        self._draw_search(curves, scene)


STAGE = LandscapeStage
