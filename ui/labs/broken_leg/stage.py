"""A six-legged walker tries one gait after another, beside the map that it picks them from."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QMouseEvent, QPainter
from PySide6.QtWidgets import QMenu, QWidget

from algorithms.api.populations import EliteMap
from algorithms.api.repertoire import Predictions
from sim.records import Generation
from sim.records.broken_leg import LEGS, GaitGenomes, Recovery
from sim.records.walker import DAMAGES, LEG_NAMES
from ui.kit import paint
from ui.kit.theme import look, mix
from ui.kit.widgets import show_hand
from ui.labs.broken_leg.gait_map import GaitMap, card_width
from ui.labs.broken_leg.status import injuries, shown_results, status_line, trial_over
from ui.labs.broken_leg.tools import GaitTools, change_legs
from ui.labs.stage import ButtonStage, Key
from ui.labs.walker.body import STATURE, ShownWalker, paint_walker
from ui.labs.walker.camera import Camera, steady_place
from ui.labs.walker.scenery import CHALK, paint_ruler, paint_scenery, ruler_height
from ui.labs.walker.wording import metres, with_arrow
from ui.run.handle import RunHandle

VERBS = dict(zip(DAMAGES, ("Mend", "Weaken", "Lock", "Shorten"), strict=True))
FRONT_TO_BACK = (4, 5, 2, 3, 0, 1)  # the legs that the keys 1 to 6 act on
BEHIND = 0.36  # the depth at which the champion walks behind the gait on trial
CHEST = 1.0  # metres from a walker's middle to just clear of its front legs


class BrokenLegStage(ButtonStage[Recovery]):
    """Click a leg to damage it, or the map to try a gait."""

    tools_title = "Gaits"

    def __init__(self, run: RunHandle) -> None:
        super().__init__(run)
        self.menu = QMenu(self)

    def prepare(self) -> None:
        self.gait_map = GaitMap(self.shown.insight)
        self.cached.clear()

    def tools(self) -> QWidget:
        return GaitTools(self.run)

    def headline(self) -> list[tuple[str, str]]:
        insight, intact = self.shown.insight, self.replay.baselines.intact
        if not isinstance(insight, Predictions):
            return [*super().headline()[:2], ("Gaits", f"{len(self.gait_map.after):,}")]
        known = shown_results(self.run)
        best = metres(known.max()) if len(known) else "–"
        share = f"{max(0, known.max()) / intact:.0%}" if len(known) and intact > 0 else "–"
        return [("Trial", str(len(insight.tried))), ("Best so far", best), ("Of full speed", share)]

    def arrange(self, area: QRectF) -> tuple[Camera, QRectF, QRectF]:
        """The camera, the box of the map's card (empty if there is no room), and the footer."""
        footer = area.adjusted(0, area.height() - paint.text_height() - look.px(12), 0, 0)
        room = self.below_headline(area)
        room.setBottom(footer.top() - look.px(8))
        width = min(card_width(room.height()), area.width() * 0.43)
        height = width + room.height() - card_width(room.height())
        card = QRectF(room.right() - width, room.bottom() - height, width, height)
        if width < look.px(130):
            card = QRectF(area.bottomRight(), area.bottomRight())
        edge, field = footer.top() - ruler_height(), card.left() - area.left()
        scale = max(1.0, min((edge - room.top()) / 2.25, field / 3.2))
        focus = steady_place(self.replay.walk, self.run.time)
        return Camera(area, focus, QPointF(area.left() + field * 0.43, edge), scale), card, footer

    def draw(self, painter: QPainter, area: QRectF) -> None:
        replay, time = self.replay, self.run.time
        camera, card, footer = self.arrange(area)
        field = self.below_headline(area)
        field.setRight(card.left() - look.px(8))
        paint_scenery(painter, camera)
        searching = isinstance(self.shown.insight, Predictions)
        ruled = QRectF(area.topLeft(), card.bottomLeft())
        if searching and injuries(replay.walk):
            ruled.setRight(draw_finish(painter, camera, field, replay.baselines.intact))
        paint_ruler(painter, replace(camera, area=ruled))
        # The champion, which is gait 0, walks behind any other gait for comparison.
        compared = searching and (self.gait_map.tried[-1] or self.run.label)
        name = f"Trial {len(self.gait_map.tried)}" if compared else "Champion"
        walkers = [ShownWalker(replay.walk, time, "" if self.run.label else name)]
        if compared:
            walkers.insert(0, ShownWalker(replay.champion, time, "Champion", "crowd", BEHIND))
        for walker in walkers:
            paint_walker(painter, camera, walker)
        for walker in walkers:
            draw_label(painter, camera, field, walker)
        if not card.isEmpty():
            self._draw_map(painter, card)
        self._draw_footer(painter, footer)
        if self.pointer and (leg := self.leg_at(self.pointer)) is not None:
            bones = [camera.point(*joint) for joint in walkers[-1].legs[leg].tolist()]
            painter.setPen(look.pen("accent", 0.13 * camera.scale / look.scale, 0.55))
            painter.drawPolyline(bones)
            x, y = self.pointer.x(), camera.anchor.y() + look.px(4)
            paint.pill(painter, x, y, f"{LEG_NAMES[6][leg]} leg", "accent", anchor=(0.5, 0))

    def _draw_map(self, painter: QPainter, card: QRectF) -> None:
        run, replay = self.run, self.replay
        pause = max(1e-9, replay.duration - replay.walk.seconds)
        learned = 1 if run.label else (run.time - replay.walk.seconds) / min(pause, 0.7)
        gait = self.gait_map.gait_at(self.pointer) if self.pointer else None
        learned = round(min(1, max(0, learned)), 1)
        self.cached["map"].show(painter, card, learned, partial(self.gait_map.draw, card, learned))
        if gait is not None:
            self.gait_map.ring(painter, gait, "accent")
            at = self.gait_map.centre(gait) - QPointF(0, look.px(12))
            expected = (self.gait_map.after if learned >= 1 else self.gait_map.before)[gait]
            words = f"{metres(expected)}: click to try"
            paint.pill(painter, at.x(), at.y(), words, "accent", anchor=(0.5, 1), within=card)

    def _draw_footer(self, painter: QPainter, footer: QRectF) -> None:
        painter.fillRect(footer, mix("ground", "#000000", 0.3))
        left, right = footer.left() + look.px(14), footer.right() - look.px(8)
        y = footer.center().y()
        over = self.shown.finished and trial_over(self.run) and not self.run.label
        if over and len(self.gait_map.tried) > 1 and footer.width() > look.px(480):
            corner = QPointF(right, footer.bottom() - look.px(2))
            right = self.button(painter, corner, "Watch the best", self.watch_best).left()
        news, more = status_line(self.run)
        drawn = paint.text(painter, left, y, news, colour=CHALK, bold=True, room=right - left)
        if paint.text_width(more) < right - drawn.right() - look.px(24):
            paint.text(painter, drawn.right() + look.px(16), y, more, colour=CHALK)

    def leg_at(self, point: QPointF) -> int | None:
        """The leg nearest to a point of the stage, if one is near."""
        camera, card, _ = self.arrange(QRectF(self.rect()))
        at = camera.view().inverted()[0].map(point)
        joints = ShownWalker(self.replay.walk, self.run.time).legs - (at.x(), at.y())
        start, along = joints[:, :-1], np.diff(joints, axis=1)
        share = (-(start * along).sum(axis=2) / (along**2).sum(axis=2)).clip(0, 1)
        away = np.linalg.norm(start + share[..., None] * along, axis=2).min(axis=1)
        away[0::2] += 0.01  # where two legs cross, prefer the one nearer the viewer
        return int(away.argmin()) if away.min() < 0.25 and not card.contains(point) else None

    def _damage_of(self, leg: int) -> str:
        return str(self.run.record.current.settings["world"][LEGS[leg]])

    def _offer_damage(self, leg: int, where: QPointF) -> None:
        self.menu.clear()
        for damage in (*DAMAGES[1:], DAMAGES[0]):
            if damage != self._damage_of(leg):
                action = self.menu.addAction(f"{VERBS[damage]} the {LEG_NAMES[6][leg].lower()} leg")
                action.triggered.connect(lambda _=False, to=damage: self._set_damage(leg, to))
        self.menu.popup(where.toPoint())

    def _set_damage(self, leg: int, damage: str | None = None) -> None:
        """Give a leg this damage or, if none is named, the next kind of damage in turn."""
        following = DAMAGES[(DAMAGES.index(self._damage_of(leg)) + 1) % len(DAMAGES)]
        change_legs(self.run, {LEGS[leg]: damage or following})

    def watch_best(self) -> None:
        """Loop the best gait that has been found."""
        if self.ready() and isinstance(request := self.latest.request, Generation):
            self.run.spotlight(request.genomes[[request.champion]], "The best gait found")

    def _try_gait(self, gait: int) -> None:
        show = partial(self.run.spotlight, label="A gait from the map")
        if isinstance(insight := self.shown.insight, EliteMap):
            show(insight.elite_genomes[[gait]])
        else:
            self.run.ask_world(GaitGenomes([gait]), then=show)

    def shortcuts(self) -> dict[str, Key]:
        keys = {}
        for number, leg in enumerate(FRONT_TO_BACK, 1):
            about = f"Weaken, lock, shorten or mend the {LEG_NAMES[6][leg].lower()} leg"
            keys[str(number)] = Key(about, partial(self._set_damage, leg))
        return keys | {"W": Key("Watch the best gait found", self.watch_best)}

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        if self.ready():
            at = event.position()
            clickable = self.leg_at(at) is not None or self.gait_map.gait_at(at) is not None
            show_hand(self, clickable or bool(self.hovered))
            self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if not self.ready() or self.hovered:
            return
        if (leg := self.leg_at(event.position())) is not None:
            self._offer_damage(leg, event.globalPosition())
        elif (gait := self.gait_map.gait_at(event.position())) is not None:
            self._try_gait(gait)


def draw_label(painter: QPainter, camera: Camera, field: QRectF, walker: ShownWalker) -> None:
    """Label a walker: ahead of it if it is the front walker and there is room, or else above."""
    x, y = walker.place, walker.height
    distance = metres(walker.x) + ("  ×  fell" if walker.fallen else "")
    words = f"{walker.name}  {distance}".strip()
    pill = partial(paint.pill, painter, within=field)
    ahead = camera.point(x + CHEST, y / 2)
    if walker.depth != 1:
        above = 2.1 if walker.fallen else 1.1  # a fallen walker may be standing on end
        at = camera.point(x - 0.35, y + STATURE * above, walker.depth)
        pill(at.x(), at.y(), with_arrow(words, at.x(), field.right()), "crowd", anchor=(0.5, 1))
    elif field.right() - ahead.x() > paint.text_width("Trial 8  8.8 m", bold=True):
        pill(ahead.x(), ahead.y(), words, role="body", anchor=(0, 0.5))
    else:
        at = camera.point(x - 0.35, y + STATURE * 0.55)
        words = with_arrow(distance, at.x(), field.right())
        pill(at.x(), at.y(), words, role="body", anchor=(0.5, 1))


def draw_finish(painter: QPainter, camera: Camera, field: QRectF, distance: float) -> float:
    """Mark how far the champion got before the damage. Return the x where the ruler must end."""
    near, far = camera.point(distance, 0), camera.point(distance, 0, BEHIND)
    if not field.left() < near.x() < field.right():
        return field.right()
    painter.setPen(look.pen("good", 2))
    painter.drawLine(near, far)
    x, y, words = near.x(), near.y() + look.px(6), "Before the damage"
    return paint.pill(painter, x, y, words, "good", anchor=(0.5, 0), within=field).left()


STAGE = BrokenLegStage
