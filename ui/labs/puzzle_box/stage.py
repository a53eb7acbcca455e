"""Thorndike's cat in its box, with the strength of each action in the place where it stands."""

from functools import partial

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from algorithms.api import Floats
from app.run.record import Moment
from sim.records.puzzle_box import ACT_NAMES, ACT_SECONDS, PLACES, Act, PuzzleBoxReplay
from ui.kit import paint
from ui.kit.notes import draw_note
from ui.kit.sketch import placed
from ui.kit.theme import look
from ui.labs.puzzle_box import box
from ui.labs.puzzle_box.playhead import Playhead, PuzzleBoxViewState, playhead
from ui.labs.puzzle_box.views.strengths import draw_strength
from ui.labs.stage import ButtonStage, Key

KEYS = ("Left", "Right", "K", "Up", "Down", "M", "L")
NOISES = {Act.MEW: "Miaow!", Act.CLAW: "Scratch!"}


class PuzzleBoxStage(ButtonStage[PuzzleBoxReplay]):
    _previous: tuple[Moment, Floats] | None = None
    """The moment and the strengths of the replay before this one."""

    def prepare(self) -> None:
        now = self.shown.moment
        if self._previous and self._previous[0] != now:
            then, strengths = self._previous
            follows = now in ((then.round, then.step + 1), (then.round + 1, 0))
            state = self.run.view_state(PuzzleBoxViewState)
            state.strengths_before = strengths if follows else None
        self._previous = now, self.replay.strengths

    def still_time(self) -> float:
        """The moment at which the paw is on the latch."""
        return max(0, len(self.replay.actions) - 0.45) * self.replay.beat

    def headline(self) -> list[tuple[str, str]]:
        head, moment = playhead(self.run), self.shown.moment
        seconds = ACT_SECONDS * (head.index + head.share) if head.act is not None else 0
        over = head.share == 1 and head.index + 1 == len(head.attempt.actions) and not moment.step
        outcome = "Escaped in" if head.attempt.escaped else "Taken out at"
        label = outcome if over else "In the box"
        times = self.run.record.history.column("escape_time")
        trial = max(1, moment.round + bool(moment.step))
        slowest = paint.number(times[: trial - 1].max(), "s") if len(times) and trial > 1 else "–"
        return [("Trial", f"{trial:,}"), (label, f"{seconds:.0f} s"), ("Slowest before", slowest)]

    def shortcuts(self) -> dict[str, Key]:
        return {
            key: Key(f"Make the cat {name.lower()}", partial(self.run.move, act))
            for act, (key, name) in enumerate(zip(KEYS, ACT_NAMES, strict=True))
            if not self.race_banner
        }

    def draw(self, painter: QPainter, area: QRectF) -> None:
        head, line = playhead(self.run), paint.text_height("small")
        free, meters, floor = self._arrange(area)
        scene = box.SCENE
        scale = min(free.width() / scene.width(), free.height() / scene.height())
        ground = free.bottom() - (free.height() - scene.height() * scale) / 5
        x, y = free.center().x() - scene.center().x() * scale, ground - scene.bottom() * scale
        painter.fillRect(QRectF(0, 0, floor.x(), ground), look.colour("horizon"))
        painter.fillRect(QRectF(QPointF(0, ground - 2 * scale), floor), look.colour("hills", 0.45))

        def draw_crate(sheet: QPainter) -> None:
            with placed(sheet, x, y, scale):
                box.draw_box(sheet)

        crate = QRectF(x, y, (box.WIDTH + 32) * scale, (box.HEIGHT + 26) * scale)
        crate.translate(-16 * scale, -(box.HEIGHT + 14) * scale)
        self.cached["crate"].show(painter, crate, None, draw_crate)
        with placed(painter, x, y, scale):
            middle = box.draw_scene(painter, head)
        roomy = paint.text_width("Back wall", "small") < (box.spot(1) - box.spot(0)) * scale
        for place, name in enumerate(PLACES):
            here = place == head.place and not head.ending
            if roomy or here:
                at = x + box.spot(place) * scale, ground + line / 2 + look.px(2)
                draw_note(painter, *at, name, "centre", "text" if here else "muted", bold=here)
        if head.act in NOISES and 0.15 < head.share < 1:
            paint.pill(painter, x + middle * scale, y - 136 * scale, NOISES[head.act], within=area)
        self._draw_meters(painter, meters, head)

    def _arrange(self, area: QRectF) -> tuple[QRectF, QRectF, QPointF]:
        """Boxes for the scene and for the meters, and the bottom right corner of the floor."""
        free, line, margin = self.below_headline(area), paint.text_height("small"), look.px(12)
        if free.width() > 2.9 * free.height() and area.height() > 9 * line + 2 * margin:
            meters = area.adjusted(0, margin + self.banner_height(), -margin, -margin)
            meters.setLeft(meters.right() - paint.text_width("Strengths at the back wall", "small"))
            floor = QPointF(meters.left() - margin, area.bottom())
            if self.run.pace in ("live", "flat"):  # leave room for "Showing episode ..."
                meters.setTop(meters.top() + 2 * line)
        else:
            meters = QRectF(free)
            meters.setTop(free.bottom() - 3 * line - look.px(12))
            floor = QPointF(area.right(), meters.top() - look.px(4))
        free.setBottomRight(floor - QPointF(margin, line + look.px(6)))
        return free, meters, floor

    def _draw_meters(self, painter: QPainter, area: QRectF, head: Playhead) -> None:
        line, count = paint.text_height("small"), len(Act)
        by_hand = self.run.pace == "hand" and head.share == 1 and not head.attempt.escaped
        place = int(head.attempt.places[-1]) if by_hand else head.place
        title = f"Strengths at the {PLACES[place].lower()}"
        hint = ". Click an action to make the cat do it."
        if paint.text_width(title + hint, "small") < area.width() and not self.race_banner:
            title += hint
        draw_note(painter, area.left(), area.top(), title, "top left")
        tiles = area.adjusted(0, line + look.px(4), 0, 0)
        width, height = tiles.width() / count, tiles.height() / count
        for act, name in enumerate(ACT_NAMES):
            if tiles.height() > 4 * line:
                tile = QRectF(tiles.left(), tiles.top() + act * height, tiles.width(), height - 3)
            else:
                tile = QRectF(tiles.left() + act * width, tiles.top(), width - 3, tiles.height())
            hovered = self.add_move_target(name, tile, act)
            active = act == head.act and place == head.place
            draw_strength(painter, tile, head.strengths, (place, act), active or hovered, name)


STAGE = PuzzleBoxStage
