"""The landscape's stage: a population on contour maps, or as curves if it has many genes."""

from dataclasses import replace
from typing import cast

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from algorithms.api.populations import Breeding, Distribution, GenePool
from sim.records import Generation
from sim.records.landscape import Terrain
from ui.kit import paint
from ui.kit.motion import ease
from ui.kit.notes import draw_note, draw_title
from ui.kit.plane import Plane, some
from ui.kit.theme import look
from ui.labs.landscape.contours import contour_image, draw_close_up_frame, draw_scale
from ui.labs.landscape.curves import MOST_SEGMENTS, GenomeCurves
from ui.labs.landscape.explanation import draw_phase_list, phase_caption
from ui.labs.landscape.phases import GLIDE, PhasePicture, Surface
from ui.labs.stage import ReplayStage
from ui.run.handle import RunHandle

PHASE_SECONDS = 1.0
MOST_DOTS = 100
STACK = 135  # the width of the big numbers when they are stacked in a column


class LandscapeStage(ReplayStage[Terrain]):
    """Moves smoothly between generations, but shows each phase on Step or at the pace `full`."""

    def __init__(self, run: RunHandle) -> None:
        super().__init__(run)
        self._contours: list[tuple[object, QImage]] = [(None, QImage())] * 2  # one image per map
        self.wide = run.record.spec.settings["world"]["dimensions"] > 2

    @property
    def insight(self) -> GenePool:
        return cast(GenePool, self.shown.insight)

    @property
    def phased(self) -> bool:
        """Whether the generation on stage is being shown phase by phase."""
        return (self.run.stepped or self.run.pace == "full") and not self.run.label

    def prepare(self) -> None:
        slow = self.replay.duration / (PHASE_SECONDS * len(self.insight.phases))
        self.run.tempo = slow if self.phased else 1.0

    def stops(self) -> tuple[float, ...]:
        if not (self.ready() and self.phased):
            return ()
        times = np.linspace(0, self.replay.duration, len(self.insight.phases) + 1)
        return tuple(times[1:].tolist())

    def headline(self) -> list[tuple[str, str]]:
        numbers = super().headline()
        if isinstance(self.insight, Distribution):
            name = "Noise size" if self.insight.path is None else "Step size"
            numbers[2] = name, paint.number(self.insight.sigma, digits=2)
        elif isinstance(self.insight, Breeding):  # without elitism, the best can get worse
            best_now = paint.number(self.insight.fitness.max())
            numbers[1:] = [("Best now", best_now), ("Best so far", numbers[1][1])]
        return numbers

    def phase_picture(self) -> PhasePicture:
        """The phase that is on stage at this moment."""
        insight, phase = self.insight, GLIDE
        done = min(1.0, self.run.time / self.replay.duration)
        waiting = not (done or self.run.playing or self.run.stepped)
        # A new run opens on its whole first generation, because its first phase starts empty.
        if self.phased and not (waiting and self.shown.moment.round == 1):
            # A time exactly between two phases, where Step stops, belongs to the earlier one.
            index = max(0, int(np.ceil(done * len(insight.phases) - 1e-6)) - 1)
            phase = insight.phases[index]
            done = min(1.0, (done * len(insight.phases) - index) / 0.7)
        curves = min(MOST_DOTS // 2, max(1, MOST_SEGMENTS // insight.space.genes))
        rows = some(len(insight.genomes), MOST_DOTS if self.replay.patches else curves)
        return PhasePicture(insight, rows, phase, ease(done), 8.0)

    def _beside_headline(self, area: QRectF) -> QRectF | None:
        """The box for full-height maps to the right of the big numbers, if they fit there."""
        margin = look.px(14)
        room = area.adjusted(look.px(430), self.banner_height() + margin, -margin, -margin)
        fits = room.width() > 1.75 * room.height() > look.px(440) and self.replay.patches
        return room if fits else None

    def _beside_stack(self, area: QRectF) -> QRectF | None:
        """In a race, the box for a map beside stacked numbers, if stacking makes the map larger."""
        margin = look.px(8)
        room = area.adjusted(look.px(STACK), self.banner_height() + margin, -margin, -margin)
        gains = min(room.width(), room.height()) > 1.2 * self.below_headline(area).height()
        plain = self.race_banner and self.replay.patches and not (self.phased or self.run.label)
        return room if plain and gains else None

    def draw_headline(self, painter: QPainter, area: QRectF) -> None:
        if room := self._beside_stack(area):
            x, y = look.px(18), room.top()
            for label, value in self.headline():
                y = draw_note(painter, x, y, paint.capitals(label), "top left").bottom()
                number = paint.text(painter, x, y, value, "title", bold=True, anchor=(0, 0))
                y = number.bottom() + look.px(8)
            return
        if (maps := self._beside_headline(area)) and not self.run.label:
            area = QRectF(area.topLeft(), maps.bottomLeft())
        super().draw_headline(painter, area)

    def draw(self, painter: QPainter, area: QRectF) -> None:
        free, picture, column = self.below_headline(area), self.phase_picture(), look.px(200)
        beside = self._beside_headline(area)
        wanted = 1.6 * free.height() if self.replay.patches else look.px(520)
        tall = free.height() > (1.4 * len(self.insight.phases) + 3) * paint.text_height()
        if room := self._beside_stack(area):
            free = room
        elif beside or (tall and free.width() - column > wanted):
            width = (beside.left() - free.left() if beside else column) - look.px(14)
            box = QRectF(free.left(), free.top(), width, free.height())
            draw_phase_list(painter, box, picture, on_map=bool(self.replay.patches))
            free = beside or free.adjusted(column, 0, 0, 0)
        elif self.phased or not look.presenting:
            lines = 1 if free.width() > look.px(500) else 2
            height = lines * paint.text_height("small")
            note = QRectF(free.left(), free.bottom() + look.px(6) - height, free.width(), height)
            colour = "accent" if self.phased else "muted"
            paint.paragraph(painter, note, phase_caption(picture), "small", colour)
            free.setBottom(note.top() - look.px(4))
        if self.replay.patches:
            self._draw_maps(painter, free, picture)
        else:
            self._draw_curves(painter, free, picture)

    def _draw_maps(self, painter: QPainter, area: QRectF, picture: PhasePicture) -> None:
        line, gap = paint.text_height("small") + look.px(3), look.px(12)
        side = int(min(area.height() - line, (area.width() - gap) / 2))
        patches, alone = self.replay.patches, int(min(area.height() - line, area.width()))
        if side < 0.62 * alone:  # one good map is better than two tiny ones
            patches, side = patches[:1], alone
        if side < 16:
            return
        left = int(area.center().x() - (len(patches) * (side + gap) - gap) / 2)
        top = int(area.center().y() - (side - line) / 2)
        close = self.replay.patches[1]
        count, drawn = len(self.insight.genomes), len(picture.rows)
        sample = f", {drawn} of {count:,} drawn" if drawn < count else ""
        zoom = f"×{1 / close.side:,.0f}"
        named = paint.text_width(f"Close-up, {zoom}", "small", True) < side
        titles = self.replay.title + sample, f"Close-up, {zoom}" if named else zoom
        world = cast(Generation, self.shown.request).settings
        pixels = round(side * self.devicePixelRatioF())
        for number, patch in enumerate(patches):
            box = QRectF(left + number * (side + gap), top, side, side)
            y = top - look.px(3)
            title = draw_title(painter, box.left(), y, titles[number], "bottom left", side)
            key = world, patch.left, patch.bottom, patch.side, pixels, look.theme
            if key != self._contours[number][0]:  # making the image is slow
                self._contours[number] = key, contour_image(patch.heights, pixels)
            painter.drawImage(box, self._contours[number][1])
            plane = Plane(painter, box, patch.left, patch.bottom, patch.side)
            with plane.clipped():
                if number < len(patches) - 1:
                    draw_close_up_frame(plane, close)
                self._draw_search(plane, picture, min(1.2, max(0.7, side / look.px(330))))
            if not number:
                draw_scale(painter, QRectF(title.topRight(), box.topRight()))

    def _draw_search(self, on: Surface, picture: PhasePicture, scale: float = 1.0) -> None:
        generation, summit = cast(Generation, self.shown.request), self.replay.summit
        if isinstance(on, Plane) and summit is not None:
            on.mark(summit, "star", "card", 23 * scale)
            on.mark(summit, "star", "text", 17 * scale)
        if not self.run.label:
            replace(picture, size=picture.size * scale).draw(on)
        if picture.scored or self.run.label:
            on.individuals(generation.genomes[[generation.champion]], "champion", 13 * scale)
        if isinstance(on, GenomeCurves) and summit is not None:
            on.curve(summit, look.pen("text", 1.5, dashed=True))

    def _draw_curves(self, painter: QPainter, area: QRectF, picture: PhasePicture) -> None:
        line = paint.text_height("small")
        genes, count = self.insight.space.genes, len(self.insight.genomes)
        box = area.adjusted(look.px(28), line + look.px(6), -look.px(14), -line - 2)
        title = f"{self.replay.title} in {genes} dimensions"
        drawn = draw_title(painter, box.left(), area.top(), title, "top left")
        notes = []
        if len(picture.rows) < count:
            notes.append(f"{len(picture.rows)} of {count:,} drawn")
        if self.replay.summit is not None:
            notes.append("dashed: the summit")
        words = "; ".join(notes)
        if paint.text_width(words, "small") < box.right() - drawn.right() - look.px(10):
            draw_note(painter, box.right(), area.top(), words, "top right")
        curves = GenomeCurves(painter, box)
        curves.draw_axes(genes, self.replay.reach)
        self._draw_search(curves, picture)


STAGE = LandscapeStage
