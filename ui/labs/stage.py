"""What every stage has: a replay to animate, three big numbers, and a caption."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath
from PySide6.QtWidgets import QWidget

from algorithms.api import Floats
from app.run.frames import Frame
from app.run.loops import round_name
from ui.kit import paint
from ui.kit.theme import Role, look
from ui.run.canvas import Canvas
from ui.run.handle import RunHandle


class Key(NamedTuple):
    """What a key does on this stage."""

    help: str
    action: Callable[[], object]


class Stage(Canvas):
    """Draws `run.replay` at `run.time`, from the frame `shown`.

    A stage is made anew for each run. In a race there are two, each half as wide. In present
    mode it may be as small as 700 by 250 at scale 1, or 360 by 250 in a race.
    """

    tools_title = "Tools"
    opaque = False
    """True if `draw` covers every pixel, so that no background is needed."""
    wide = True
    """False if it suits a square better: present mode then puts the chart beside it."""

    def __init__(self, run: RunHandle) -> None:
        super().__init__(run)
        self.contender: tuple[str, str] | None = None
        """In a race, this lane's name and colour."""
        self.round_name = round_name(run.record.spec)
        self.setAccessibleName(f"{run.lab.title} stage")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        run.replay_changed.connect(self.prepare)
        for signal in (run.replay_changed, run.advanced, run.ticked):
            signal.connect(self.update)

    @property
    def shown(self) -> Frame:
        """The frame that the replay belongs to. It is there whenever `draw` is called."""
        assert self.run.shown is not None
        return self.run.shown

    def ready(self) -> bool:
        return self.run.replay is not None

    def prepare(self) -> None:
        """A new replay has arrived: work out whatever need not be done at every frame."""

    def headline(self) -> list[tuple[str, str]]:
        """Three big numbers, each with its label. Where room is short, the last are left out."""
        return [
            (self.round_name, f"{self.shown.moment.round:,}"),
            ("Best", paint.number(self.shown.best_so_far, self.run.lab.unit)),
            ("Steps", f"{self.shown.steps:,}")
            if self.shown.evaluations == self.shown.moment.round
            else ("Evaluations", f"{self.shown.evaluations:,}"),
        ]

    def stops(self) -> tuple[float, ...]:
        """Times within the replay at which Step pauses, to show a round phase by phase."""
        return ()

    def still_time(self) -> float:
        """The moment of the replay that makes the best still picture."""
        return self.run.replay.duration if self.run.replay else 0.0

    def tools(self) -> QWidget | None:
        """Controls for a tab of the side panel, about 260 wide at scale 1. Called once."""
        return None

    def open_designer(self) -> None:
        """Bring up the tools with which a student designs a genome by hand, if there are any."""

    def design(self) -> Floats | None:
        """The genome on stage, if it is one that the student has designed."""
        return None

    def set_design(self, genome: Floats) -> None:
        """Put an earlier design back into the tools."""

    def shortcuts(self) -> dict[str, Key]:
        """Keys by name, such as `Left`, `3` or `Ctrl+Z`, that work whichever control has focus.

        Asked at each key press, and for the key sheet. The window has its own, in its menus.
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
        if self.contender:
            name, colour = self.contender
            painter.fillRect(QRectF(0, 0, area.width(), self.banner_height()), look.colour(colour))
            paint.text(
                painter,
                look.px(18),
                self.banner_height() / 2,
                name,
                "body",
                "on_accent",
                bold=True,
                room=area.width() - look.px(30),
            )
        if self.ready():
            self.draw_headline(painter, area)
        self._draw_frame(painter, area)

    def banner_height(self) -> float:
        """The height of the lane's name in a race."""
        return paint.text_height() + look.px(8) if self.contender else 0

    def _number_role(self) -> Role:
        roomy = self.width() > look.px(520) and self.height() > look.px(280)
        return "big" if roomy else "title"

    def draw_headline(self, painter: QPainter, area: QRectF) -> None:
        """Paint the big numbers and the caption over the stage."""
        x, top = float(look.px(18)), look.px(12) + self.banner_height()
        role, right = self._number_role(), area.right() - look.px(14)
        below = top + paint.text_height("small")
        for label, value in self.headline():
            widths = (
                paint.text_width(paint.capitals(label), "small"),
                paint.text_width(value, role, True),
            )
            if x + max(widths) > right:
                break
            paint.text(painter, x, top, paint.capitals(label), "small", "muted", anchor=(0, 0))
            paint.text(painter, x, below, value, role, bold=True, anchor=(0, 0))
            grain = look.px(24)  # so that the next number does not shuffle as this one changes
            x += (max(widths) // grain + 2) * grain
        if self.run.label:
            paint.pill(painter, right, top, self.run.label, "accent", anchor=(1, 0), within=area)
        elif self.latest.moment.round > self.shown.moment.round:
            lines = (
                f"Showing {self.round_name} {self.shown.moment.round:,}",
                f"Now at {self.latest.moment.round:,}",
            )
            if paint.text_width(lines[0], "small") < right - x + look.px(14):
                for line, y in zip(lines, (top, below), strict=True):
                    paint.text(painter, right, y, line, "small", "muted", anchor=(1, 0))

    def _draw_frame(self, painter: QPainter, area: QRectF) -> None:
        """Round the corners by painting over them, which is far cheaper than clipping."""
        radius = look.px(10)
        corner = QPainterPath()
        corner.lineTo(radius, 0)
        corner.arcTo(0, 0, 2 * radius, 2 * radius, 90, 90)
        points = area.topLeft(), area.topRight(), area.bottomRight(), area.bottomLeft()
        for turn, point in enumerate(points):
            painter.save()
            painter.translate(point)
            painter.rotate(90 * turn)
            painter.fillPath(corner, look.colour("window"))
            painter.restore()
        painter.setPen(look.colour("border"))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(area.adjusted(0.5, 0.5, -0.5, -0.5), radius, radius)
