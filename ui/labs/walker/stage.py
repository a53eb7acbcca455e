"""A generation of walkers, or a learner's two, crossing a field. The camera follows one."""

from functools import partial

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QWidget

from algorithms.api import Floats
from sim.records import Generation
from sim.records.walker import Walks
from ui.kit import paint
from ui.kit.theme import Role, look, mix
from ui.kit.widgets import show_hand
from ui.labs.stage import Key, Stage
from ui.labs.walker.camera import Camera, steady_place
from ui.labs.walker.creature import STATURE, Pose, coat, paint_creature, pose_at
from ui.labs.walker.designer import TITLE, Designer
from ui.labs.walker.hands_on import HandsOn
from ui.labs.walker.herd import DEPTHS, Herd
from ui.labs.walker.portrait import Portrait, followed, metres, pick, portrait, score, sum_in_words
from ui.labs.walker.rocks import paint_rocks
from ui.labs.walker.scenery import CHALK, paint_across, paint_ruler, paint_scenery, ruler_height
from ui.run.handle import RunHandle


class WalkerStage(Stage):
    """Click a walker to bring it to the front."""

    tools_title = "Hands on"
    opaque = True

    def __init__(self, run: RunHandle) -> None:
        super().__init__(run)
        self.herd: Herd | None = None
        self._tools: HandsOn | None = None
        self.setMouseTracking(True)

    @property
    def walks(self) -> Walks:
        """The replay. It is there whenever `draw` is called."""
        assert isinstance(self.run.replay, Walks)
        return self.run.replay

    def tools(self) -> QWidget | None:
        self._tools = None if self.round_name == "episode" else HandsOn(self.run)
        return self._tools

    def open_designer(self) -> None:
        if self._tools:
            self._tools.open("Design")

    def design(self) -> Floats | None:
        if self.run.label == TITLE and isinstance(request := self.shown.request, Generation):
            genome: Floats = request.genomes[0]
            return genome
        return None

    def set_design(self, genome: Floats) -> None:
        for designer in self._tools.findChildren(Designer) if self._tools else []:
            designer.start_from(genome)

    def still_time(self) -> float:
        walk = self.walks.entrants[self.walks.champion].walk
        return self.walks.duration if walk.fall else 0.7 * walk.seconds

    def prepare(self) -> None:
        self.herd = None

    def _herd(self) -> Herd:
        if self.herd is None:
            self.herd = Herd([entrant.walk for entrant in self.walks.entrants], self.walks.champion)
            if self.walks.names:
                self.herd.lanes[:] = 1
        return self.herd

    def camera(self, area: QRectF) -> Camera:
        """The view at this moment."""
        focus = steady_place(followed(self.run).entrant.walk, self.run.time)
        soil = ruler_height() + self._footer_height()
        sky = self.below_headline(area).top() - area.top()
        return Camera.following(area, focus, soil, self.walks.ground.slope, sky)

    def _footer_height(self) -> float:
        return paint.text_height("small") + look.px(10)

    def headline(self) -> list[tuple[str, str]]:
        walks, shown, unit = self.walks, self.shown, self.run.lab.unit
        count = self.round_name, f"{shown.moment.round:,}"
        champion = walks.entrants[walks.champion]
        if walks.names:
            exploring = shown.row.get("epsilon", shown.spec.settings["algorithm"].get("epsilon"))
            greedy = "Greedy distance", metres(champion.walk.distance)
            chance = [] if exploring is None else [("Random moves", f"{exploring:.0%}")]
            return [count, greedy, *chance]
        if self.run.label:
            best = "Best of the run", score(self.latest.best_so_far, unit)
            return [("Fitness", score(champion.fitness, unit)), best]
        request = shown.request
        assert isinstance(request, Generation)
        fallen = (self._herd().falls <= self.run.time)[request.members >= 0]
        fell = "Fell", f"{np.count_nonzero(fallen)} of {len(fallen)}"
        return [count, ("Best fitness", score(champion.fitness, unit)), fell]

    def draw(self, painter: QPainter, area: QRectF) -> None:
        walks, herd, camera = self.walks, self._herd(), self.camera(area)
        front = followed(self.run)
        others = range(len(walks.entrants)) if walks.names else [walks.champion]
        behind = [portrait(self.run, row) for row in others if row != front.row]
        starring = [(star, float(DEPTHS[herd.lanes[star.row]])) for star in behind] + [(front, 1.0)]
        poses = {star.row: pose_at(star.entrant.walk, self.run.time) for star, _ in starring}
        paint_scenery(painter, camera)
        level = poses[front.row].x
        paint_across(painter, camera, [level], QPen(look.colour(self._colour(front), 0.7), 0))
        herd.paint(painter, camera, walks.ground, self.run.time, list(poses))
        for star, depth in starring:
            if depth == 1:
                paint_rocks(painter, camera, walks.ground)
            paint_creature(painter, camera, poses[star.row], self._colour(star), depth)
        paint_ruler(painter, camera)
        for star, depth in starring:
            self._draw_label(painter, camera, star, poses[star.row], depth)
        self._draw_footer(painter, area, front)

    def _colour(self, star: Portrait) -> str:
        if star.row == self.walks.champion:
            return "champion"
        return "crowd" if self.walks.names else "rival"

    def _draw_label(
        self, painter: QPainter, camera: Camera, star: Portrait, pose: Pose, depth: float
    ) -> None:
        walk = star.entrant.walk
        x, y = steady_place(walk, self.run.time), float(walk.torso[:, 1].mean())
        name, room = "" if self.run.label else star.name, self.below_headline(camera.area)
        role: Role = "body" if depth == 1 else "small"
        if depth == 1:  # ahead of its chest, where it hides nobody
            at, anchor = camera.point(x + walk.build.half_length + 0.7, 0.55 * y), (0.0, 0.5)
            too_wide = at.x() + paint.text_width(f"{name}  00.0 m", role, True) > room.right()
            if name and too_wide:
                above = at.y() - paint.text_height(role) - look.px(10)
                paint.pill(painter, at.x(), above, name, role=role, anchor=anchor, within=room)
                name = ""
        else:
            at, anchor = camera.point(x, y + STATURE * 1.05, depth), (0.5, 1.0)
        words = f"{name}  {metres(pose.x)}{', fell' if pose.fallen else ''}".strip()
        words = f"← {words}" if at.x() < 0 else f"{words} →" if at.x() > self.width() else words
        paint.pill(painter, at.x(), at.y(), words, role=role, anchor=anchor, within=room)

    def sample(self) -> str:
        """A note that only some of the generation are on stage, if that is so."""
        request = self.shown.request
        if (
            isinstance(request, Generation)
            and 0 < (count := (request.members >= 0).sum()) < request.size
        ):
            return f"A sample: {count} of {request.size:,}"
        return ""

    def _draw_footer(self, painter: QPainter, area: QRectF, front: Portrait) -> None:
        """What the fitness in front is made of; and, if there is room, where everyone is."""
        strip = QRectF(area.left(), area.bottom() - self._footer_height(), area.width(), 999) & area
        painter.fillRect(strip, look.colour(mix("ground", "#000000", 0.3)))
        left, right = strip.left() + look.px(14), strip.right() - look.px(14)
        y = strip.center().y()
        if sample := self.sample():
            box = paint.text(painter, right, y, sample, "small", CHALK, bold=True, anchor=(1, 0.5))
            right = box.left() - look.px(16)
        total = "Return" if self.walks.names else "Fitness"
        terms = sum_in_words(front.entrant, self.run.lab.unit, total)
        if paint.text_width(terms, "small") > right - left:
            terms = terms.replace(" m", "")
        if paint.text_width(terms, "small") > right - left:
            terms = terms.rpartition("= ")[2].capitalize()
        if not (self.run.time or self.run.playing or self.shown.moment.round > 1):
            terms = ""  # before the first start, the sum would give the result away
        box = paint.text(painter, left, y, terms, "small", CHALK, room=right - left)
        left = max(box.right() + look.px(30), right - look.px(420))
        if right - left > look.px(160) and len(self.walks.entrants) > 2:
            self._draw_course(painter, QLineF(left, y, right - look.px(4), y), front)

    def _draw_course(self, painter: QPainter, line: QLineF, front: Portrait) -> None:
        herd, time = self._herd(), self.run.time
        ends = herd.tracks[-1, :, 0]
        low, high = min(0.0, float(ends.min())), max(1.0, float(ends.max()))
        label = paint.text(painter, line.x1(), line.y1(), "Everyone", "small", CHALK)
        line.setP1(QPointF(label.right() + look.px(12), line.y1()))
        painter.setPen(look.pen(CHALK, 1, 0.35))
        painter.drawLine(line)
        x = line.x1() + line.dx() * ((herd.places(time)[:, 0] - low) / (high - low)).clip(0, 1)
        y = line.y1() + (3.5 - herd.lanes) * 1.6 * look.scale
        walking = herd.falls > time
        for group, width, alpha in (walking, 3, 0.85), (~walking, 1.6, 0.5):
            if group.any():
                painter.setPen(look.pen(CHALK, width, alpha, ends="square"))
                painter.drawPoints(paint.polygon(x[group], y[group]))
        paint.mark(
            painter,
            QPointF(float(x[front.row]), line.y1()),
            "star",
            coat(self._colour(front)).lighter(135),
            look.px(13),
        )

    def walker_at(self, point: QPointF) -> int | None:
        """The row of the walker under a point of the stage."""
        if not self.ready():
            return None
        camera = self.camera(QRectF(self.rect()))
        return self._herd().at(camera, self.run.time, point, followed(self.run).row)

    def pick(self, row: int) -> None:
        """Bring a walker to the front, and show what is known of it."""
        pick(self.run, portrait(self.run, row))
        self.run.view_wanted.emit("gait" if self.walks.names else "tools")

    def _pick_next(self, step: int) -> None:
        if self.ready():
            fitness = [entrant.fitness for entrant in self.walks.entrants]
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
