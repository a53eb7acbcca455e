"""A generation of walkers, or a learner's two episodes, crossing a field under a moving camera."""

from functools import partial

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QWidget

from algorithms.api import Floats
from sim.records import Generation
from sim.records.walker import Walks
from ui.kit import paint
from ui.kit.notes import draw_note
from ui.kit.theme import Role, look, mix
from ui.kit.widgets import show_hand
from ui.labs.stage import Key, ReplayStage
from ui.labs.walker import scenery
from ui.labs.walker.body import STATURE, ShownWalker, coat, paint_walker
from ui.labs.walker.camera import Camera, steady_place
from ui.labs.walker.crowd import DEPTHS, Crowd
from ui.labs.walker.designer import TITLE
from ui.labs.walker.profile import WalkerProfile, followed, pick, profile_of
from ui.labs.walker.scenery import CHALK
from ui.labs.walker.tools import WalkerTools
from ui.labs.walker.wording import metres, score, sum_in_words, with_arrow
from ui.run.handle import RunHandle


class WalkerStage(ReplayStage[Walks]):
    """Click a walker to bring it to the front."""

    tools_title = "Hands on"
    opaque = True

    def __init__(self, run: RunHandle) -> None:
        super().__init__(run)
        self._crowd: Crowd | None = None
        self._tools: WalkerTools | None = None
        self.setMouseTracking(True)

    @property
    def learning(self) -> bool:
        """Whether the replay holds a learner's named episodes, and not a generation."""
        return bool(self.replay.names)

    def tools(self) -> QWidget | None:
        self._tools = None if self.round_name == "episode" else WalkerTools(self.run)
        return self._tools

    def open_designer(self) -> None:
        if self._tools:
            self._tools.open("Design")

    def design(self) -> Floats | None:
        if self.run.label == TITLE and isinstance(request := self.shown.request, Generation):
            return np.asarray(request.genomes[0])
        return None

    def set_design(self, genome: Floats) -> None:
        if self._tools:
            self._tools.designer.start_from(genome)

    def still_time(self) -> float:
        walk = self.replay.entrants[self.replay.champion].walk
        return self.replay.duration if walk.fall else 0.7 * walk.seconds

    def prepare(self) -> None:
        self._crowd = None

    @property
    def crowd(self) -> Crowd:
        """The replay's walkers in their strips, worked out when first needed."""
        if self._crowd is None:
            walks = [entrant.walk for entrant in self.replay.entrants]
            self._crowd = Crowd(walks, self.replay.champion)
            if self.learning:
                self._crowd.strips[:] = 1
        return self._crowd

    def camera(self, area: QRectF) -> Camera:
        """Follows the front walker, and keeps the field between the headline and the ruler."""
        focus = steady_place(followed(self.run).entrant.walk, self.run.time)
        height = max(1.0, area.height() - scenery.ruler_height() - self._footer_height())
        sky = self.below_headline(area).top() - area.top()
        field = max(0.4, min(Camera.field, 0.95 - sky / height))
        scale = max(1.0, min(height * min(0.31, field / 2.1), area.width() / 5.2))
        anchor = QPointF(area.left() + 0.42 * area.width(), area.top() + height)
        return Camera(area, focus, anchor, scale, self.replay.ground.slope, field)

    def _footer_height(self) -> float:
        return paint.text_height("small") + look.px(10)

    def headline(self) -> list[tuple[str, str]]:
        walks, shown, unit = self.replay, self.shown, self.run.lab.unit
        count, champion = self.round_count(), walks.entrants[walks.champion]
        if self.learning:
            exploring = shown.row.get("epsilon", shown.spec.settings["algorithm"].get("epsilon"))
            greedy = "Greedy distance", metres(champion.walk.distance)
            chance = [] if exploring is None else [("Random moves", f"{exploring:.0%}")]
            return [count, greedy, *chance]
        if self.run.label:
            best = "Best of the run", score(self.latest.best_so_far, unit)
            return [("Fitness", score(champion.fitness, unit)), best]
        assert isinstance(shown.request, Generation)
        fallen = (self.crowd.falls <= self.run.time)[shown.request.members >= 0]
        fell = "Fell", f"{np.count_nonzero(fallen)} of {len(fallen)}"
        return [count, ("Best fitness", score(champion.fitness, unit)), fell]

    def draw(self, painter: QPainter, area: QRectF) -> None:
        walks, camera, front = self.replay, self.camera(area), followed(self.run)
        others = range(len(walks.entrants)) if self.learning else [walks.champion]
        # These walkers are painted in detail, and the rest as part of the crowd.
        rows = [*(row for row in others if row != front.row), front.row]
        featured = [self._featured(row, front) for row in rows]
        scenery.paint_scenery(painter, camera)
        pen = QPen(look.colour(self._colour(front.row), 0.7), 0)
        scenery.paint_across(painter, camera, [featured[-1].x], pen)
        self.crowd.paint(painter, camera, walks.ground, self.run.time, rows)
        for walker in featured:
            if walker.depth == 1:
                scenery.paint_rocks(painter, camera, walks.ground)
            paint_walker(painter, camera, walker)
        scenery.paint_ruler(painter, camera)
        for walker in featured:
            self._draw_label(painter, camera, walker)
        self._draw_footer(painter, area, front)

    def _featured(self, row: int, front: WalkerProfile) -> ShownWalker:
        profile = front if row == front.row else profile_of(self.run, row)
        depth = 1.0 if row == front.row else float(DEPTHS[self.crowd.strips[row]])
        name = "" if self.run.label else profile.name
        return ShownWalker(profile.entrant.walk, self.run.time, name, self._colour(row), depth)

    def _colour(self, row: int) -> str:
        if row == self.replay.champion:
            return "champion"
        return "crowd" if self.learning else "rival"

    def _draw_label(self, painter: QPainter, camera: Camera, walker: ShownWalker) -> None:
        x, y, name = walker.place, walker.height, walker.name
        room = self.below_headline(camera.area)
        role: Role = "body" if walker.depth == 1 else "small"
        if walker.depth == 1:  # put the label ahead of its chest, where it hides no other walker
            at, anchor = camera.point(x + walker.build.half_length + 0.7, 0.55 * y), (0.0, 0.5)
            if name and at.x() + paint.text_width(f"{name}  00.0 m", role, True) > room.right():
                above = at.y() - paint.text_height(role) - look.px(10)
                paint.pill(painter, at.x(), above, name, role=role, anchor=anchor, within=room)
                name = ""
        else:
            at, anchor = camera.point(x, y + STATURE * 1.05, walker.depth), (0.5, 1.0)
        words = f"{name}  {metres(walker.x)}{', fell' if walker.fallen else ''}".strip()
        words = with_arrow(words, at.x(), self.width())
        paint.pill(painter, at.x(), at.y(), words, role=role, anchor=anchor, within=room)

    def sample(self) -> str:
        """A note that only some of the generation are on stage, if that is so."""
        if isinstance(request := self.shown.request, Generation):
            count = np.count_nonzero(request.members >= 0)
            if 0 < count < request.size:
                return f"A sample: {count} of {request.size:,}"
        return ""

    def _draw_footer(self, painter: QPainter, area: QRectF, front: WalkerProfile) -> None:
        """Write out the front walker's fitness and, if there is room, show where everyone is."""
        strip = area.adjusted(0, area.height() - self._footer_height(), 0, 0) & area
        painter.fillRect(strip, look.colour(mix("ground", "#000000", 0.3)))
        left, right = strip.left() + look.px(14), strip.right() - look.px(14)
        y = strip.center().y()
        if sample := self.sample():
            box = draw_note(painter, right, y, sample, "right", CHALK, bold=True)
            right = box.left() - look.px(16)
        total = "Return" if self.learning else "Fitness"
        terms = sum_in_words(front.entrant, self.run.lab.unit, total)
        if paint.text_width(terms, "small") > right - left:
            terms = terms.replace(" m", "")
        if paint.text_width(terms, "small") > right - left:
            terms = terms.rpartition("= ")[2].capitalize()
        if not (self.run.time or self.run.playing or self.shown.moment.round > 1):
            terms = ""  # until the run first plays, the sum would give the result away
        box = draw_note(painter, left, y, terms, "left", CHALK, room=right - left)
        left = max(box.right() + look.px(30), right - look.px(420))
        if right - left > look.px(160) and len(self.replay.entrants) > 2:
            self._draw_course(painter, QLineF(left, y, right - look.px(4), y), front)

    def _draw_course(self, painter: QPainter, line: QLineF, front: WalkerProfile) -> None:
        """Draw the whole course as a short line, with a dot for each walker."""
        crowd, time = self.crowd, self.run.time
        ends = crowd.tracks[-1, :, 0]
        low, high = min(0.0, float(ends.min())), max(1.0, float(ends.max()))
        label = draw_note(painter, line.x1(), line.y1(), "Everyone", "left", CHALK)
        line.setP1(QPointF(label.right() + look.px(12), line.y1()))
        painter.setPen(look.pen(CHALK, 1, 0.35))
        painter.drawLine(line)
        x = line.x1() + line.dx() * ((crowd.places(time)[:, 0] - low) / (high - low)).clip(0, 1)
        y = line.y1() + (3.5 - crowd.strips) * 1.6 * look.scale
        walking = crowd.falls > time
        for group, width, alpha in (walking, 3, 0.85), (~walking, 1.6, 0.5):
            painter.setPen(look.pen(CHALK, width, alpha, ends="square"))
            painter.drawPoints(paint.polygon(x[group], y[group]))
        at, colour = QPointF(x[front.row], line.y1()), coat(self._colour(front.row)).lighter(135)
        paint.mark(painter, at, "star", colour, look.px(13))

    def walker_at(self, point: QPointF) -> int | None:
        """The row of the walker under a point of the stage."""
        if not self.ready():
            return None
        camera = self.camera(QRectF(self.rect()))
        return self.crowd.at(camera, self.run.time, point, followed(self.run).row)

    def pick(self, row: int) -> None:
        """Bring a walker to the front, and show its details."""
        pick(self.run, profile_of(self.run, row))
        self.run.view_wanted.emit("gait" if self.learning else "tools")

    def _pick_next(self, step: int) -> None:
        if self.ready():
            fitness = [entrant.fitness for entrant in self.replay.entrants]
            ranked = np.argsort(np.nan_to_num(fitness, nan=-np.inf)).tolist()
            self.pick(ranked[(ranked.index(followed(self.run).row) + step) % len(ranked)])

    def shortcuts(self) -> dict[str, Key]:
        return {
            "J": Key("Inspect the next worse walker", partial(self._pick_next, -1)),
            "K": Key("Inspect the next better walker", partial(self._pick_next, 1)),
        }

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        show_hand(self, self.walker_at(event.position()) is not None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (row := self.walker_at(event.position())) is None:
            pick(self.run, None)
        else:
            self.pick(row)


STAGE = WalkerStage
