"""The base classes of stages: each animates a replay under three big numbers and a caption."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import Generic, NamedTuple, TypeVar, cast

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPainterPath, QPen
from PySide6.QtWidgets import QWidget

from algorithms.api import Floats
from app.run.frames import Frame
from app.run.loops import round_name
from sim.records import Replay
from ui.kit import paint
from ui.kit.layer import Layer
from ui.kit.notes import draw_note
from ui.kit.sketch import placed
from ui.kit.theme import Role, look
from ui.kit.widgets import show_hand
from ui.run.canvas import Canvas
from ui.run.handle import RunHandle

R = TypeVar("R", bound=Replay)


class Key(NamedTuple):
    help: str
    action: Callable[[], object]


class Stage(Canvas):
    """Draws `run.replay` at `run.time`. The replay belongs to the frame `shown`.

    Each run gets a new stage. A race has two, each half as wide. In present mode a stage may
    be as small as 700 by 250 at scale 1, or 360 by 250 in a race.
    """

    tools_title = "Tools"
    opaque = False  # True if `draw` covers every pixel, so that no background is needed
    wide = True  # False if a square suits the stage; present mode then puts the chart beside it

    def __init__(self, run: RunHandle) -> None:
        super().__init__(run)
        self.race_banner: tuple[str, str] | None = None  # in a race, this lane's name and colour
        self.cached: dict[str, Layer] = defaultdict(Layer)  # slow parts of the picture, by name
        self.round_name = round_name(run.record.spec)
        self.setAccessibleName(f"{run.lab.title} stage")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        run.replay_changed.connect(self.prepare)
        for signal in (run.replay_changed, run.advanced, run.ticked):
            signal.connect(self.update)

    @property
    def shown(self) -> Frame:
        """The frame that the replay belongs to. It always exists when `draw` is called."""
        assert self.run.shown is not None
        return self.run.shown

    def ready(self) -> bool:
        return self.run.replay is not None

    def prepare(self) -> None:
        """Called for each new replay, to do the work that need not be repeated at every paint."""

    def headline(self) -> list[tuple[str, str]]:
        """Three big numbers, as (label, value). A narrow stage leaves out the last ones."""
        shown = self.shown
        best = "Best", paint.number(shown.best_so_far, self.run.lab.unit)
        effort = "Evaluations", f"{shown.evaluations:,}"
        if shown.evaluations == shown.moment.round:
            effort = "Steps", f"{shown.steps:,}"
        return [self.round_count(), best, effort]

    def round_count(self) -> tuple[str, str]:
        """The usual first number of the headline, such as ("generation", "12")."""
        return self.round_name, f"{self.shown.moment.round:,}"

    def stops(self) -> tuple[float, ...]:
        """Times within the replay at which Step pauses, to show a round phase by phase."""
        return ()

    def still_time(self) -> float:
        """The moment of the replay that makes the best still picture."""
        return self.run.replay.duration if self.run.replay else 0.0

    def tools(self) -> QWidget | None:
        """Controls for a tab of the side panel, about 260 wide at scale 1. Called once."""
        return None

    def reveal_result(self) -> None:
        """Show any result that the stage hides while the students work it out."""

    def open_designer(self) -> None:
        """Show the tools for designing a genome by hand, if the stage has any."""

    def design(self) -> Floats | None:
        """The genome on stage, if it is one that the student has designed."""
        return None

    def set_design(self, genome: Floats) -> None:
        """Put an earlier design back into the tools."""

    def shortcuts(self) -> dict[str, Key]:
        """Keys by name, such as `Left`, `3` or `Ctrl+Z`, that work whichever control has focus.

        The window calls this at each key press, and to list the keys.
        """
        return {}

    def below_headline(self, area: QRectF) -> QRectF:
        """The part of the stage that the big numbers and the margins leave free."""
        margin = look.px(14)
        top = look.px(18) + paint.text_height("small") + paint.text_height(self._number_role())
        return area.adjusted(margin, top + self.banner_height(), -margin, -margin)

    def compose(self, painter: QPainter, area: QRectF) -> None:
        if not (self.opaque and self.ready()):
            painter.fillRect(area, look.colour("card"))
        super().compose(painter, area)
        if self.race_banner:
            name, colour = self.race_banner
            banner = QRectF(0, 0, area.width(), self.banner_height())
            painter.fillRect(banner, look.colour(colour))
            x, y, room = look.px(18), banner.center().y(), area.width() - look.px(30)
            paint.text(painter, x, y, name, colour="on_accent", bold=True, room=room)
        if self.ready():
            self.draw_headline(painter, area)
        self._draw_frame(painter, area)

    def banner_height(self) -> float:
        """The height of the banner that names the lane in a race, or else 0."""
        return paint.text_height() + look.px(8) if self.race_banner else 0

    def _number_role(self) -> Role:
        roomy = self.width() > look.px(520) and self.height() > look.px(280)
        return "big" if roomy else "title"

    def draw_headline(self, painter: QPainter, area: QRectF) -> None:
        """Paint the big numbers and the caption over the stage."""
        x, top = float(look.px(18)), look.px(12) + self.banner_height()
        role, right = self._number_role(), area.right() - look.px(14)
        below = top + paint.text_height("small")
        for label, value in self.headline():
            label = paint.capitals(label)
            width = max(paint.text_width(label, "small"), paint.text_width(value, role, True))
            if x + width > right:
                break
            draw_note(painter, x, top, label, "top left")
            paint.text(painter, x, below, value, role, bold=True, anchor=(0, 0))
            step = look.px(24)  # positions snap to this step, so the numbers do not jitter
            x += (width // step + 2) * step
        if self.run.label:
            paint.pill(painter, right, top, self.run.label, "accent", anchor=(1, 0), within=area)
        elif self.latest.moment.round > self.shown.moment.round:
            showing = f"Showing {self.round_name} {self.shown.moment.round:,}"
            if paint.text_width(showing, "small") < right - x + look.px(14):
                draw_note(painter, right, top, showing, "top right")
                now = f"Now at {self.latest.moment.round:,}"
                draw_note(painter, right, below, now, "top right")

    def _draw_frame(self, painter: QPainter, area: QRectF) -> None:
        """Round the corners by painting over them, which is far cheaper than clipping."""
        radius = look.px(10)
        corner = QPainterPath()
        corner.lineTo(radius, 0)
        corner.arcTo(0, 0, 2 * radius, 2 * radius, 90, 90)
        points = area.topLeft(), area.topRight(), area.bottomRight(), area.bottomLeft()
        for turn, point in enumerate(points):
            with placed(painter, point.x(), point.y(), degrees=90 * turn):
                painter.fillPath(corner, look.colour("window"))
        paint.outline_with(painter, QPen(look.colour("border")))
        painter.drawRoundedRect(paint.inset(area, 0.5), radius, radius)


class ReplayStage(Stage, Generic[R]):
    """A stage that names the type of its world's replay, as in `ReplayStage[Walks]`."""

    @property
    def replay(self) -> R:
        """The replay on stage. It always exists when `draw` is called."""
        return cast(R, self.run.replay)


class ButtonStage(ReplayStage[R]):
    """A stage with clickable areas, which `draw` adds each time. Give each a key in `shortcuts`."""

    def __init__(self, run: RunHandle) -> None:
        super().__init__(run)
        self.targets: dict[str, tuple[QRectF, Callable[[], object]]] = {}
        self.hovered: str | None = None
        self.pointer: QPointF | None = None
        self.setMouseTracking(True)

    def add_target(self, name: str, box: QRectF, action: Callable[[], object]) -> bool:
        """Make a box clickable, and return whether the pointer is over it."""
        self.targets[name] = box, action
        return name == self.hovered

    def add_move_target(self, name: str, box: QRectF, action: int) -> bool:
        """Make a click on a box take an action in the world, except in a race. See `add_target`."""
        return not self.race_banner and self.add_target(name, box, partial(self.run.move, action))

    def button(
        self, painter: QPainter, corner: QPointF, words: str, action: Callable[[], object]
    ) -> QRectF:
        """Paint a clickable button whose bottom right is at `corner`, and return its box."""
        colour = "text" if words == self.hovered else "accent"
        box = paint.pill(painter, corner.x(), corner.y(), words, colour, role="body", anchor=(1, 1))
        self.add_target(words, box, action)
        return box

    def compose(self, painter: QPainter, area: QRectF) -> None:
        self.targets = {}
        super().compose(painter, area)

    def _target_at(self, point: QPointF) -> str | None:
        return next((name for name, (box, _) in self.targets.items() if box.contains(point)), None)

    def _point_at(self, point: QPointF | None) -> None:
        self.pointer = point
        name = None if point is None else self._target_at(point)
        if name != self.hovered:
            self.hovered = name
            show_hand(self, bool(name))
            self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point_at(event.position())

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        name = self._target_at(event.position())
        if name and event.button() == Qt.MouseButton.LeftButton:
            _, action = self.targets[name]
            action()
