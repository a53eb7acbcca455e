"""The maze's stage: a replay or the maze being edited, with its numbers, titles and key."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter
from PySide6.QtWidgets import QWidget

from sim.records import Episodes, Generation
from sim.records.maze import COMPASS, EpisodesReplay, GenerationReplay, MazeReplay
from ui.kit import paint
from ui.kit.notes import draw_note
from ui.kit.theme import Role, look
from ui.labs.maze.editor import MazeEditor
from ui.labs.maze.episodes import EpisodePanels
from ui.labs.maze.floor_plan import FloorPlan
from ui.labs.maze.generation import GenerationPanels
from ui.labs.maze.layout import PanelLayout, arrange, draw_entry
from ui.labs.maze.tools import MazeTools
from ui.labs.stage import Key, ReplayStage
from ui.run.handle import RunHandle

CUT_OFF = "No way to the goal is wide enough"


class MazeStage(ReplayStage[MazeReplay]):
    """Draws a replay in a main panel and, if there is room, a second. The mouse edits the first."""

    tools_title = "Edit"
    wide = False

    def __init__(self, run: RunHandle) -> None:
        super().__init__(run)
        self.panels: GenerationPanels | EpisodePanels | None = None
        self.editor = MazeEditor(run, self)
        self.editor.changed.connect(self.update)
        self.setMouseTracking(True)

    def ready(self) -> bool:
        return self.panels is not None

    def prepare(self) -> None:
        replay, request = self.replay, self.shown.request
        self.cached.clear()
        if isinstance(replay, GenerationReplay) and isinstance(request, Generation):
            self.panels = GenerationPanels(replay, request, self.shown, self.cached)
        elif isinstance(replay, EpisodesReplay) and isinstance(request, Episodes):
            self.panels = EpisodePanels(replay, request.insight, self.cached)

    def headline(self) -> list[tuple[str, str]]:
        return [self.round_count()] + (self.panels.headline() if self.panels else [])

    def tools(self) -> QWidget:
        return MazeTools(self.editor)

    def shortcuts(self) -> dict[str, Key]:
        keys = self.editor.shortcuts(Key)
        if isinstance(self.panels, EpisodePanels):
            for action, name in enumerate(COMPASS):
                keys[name.title()] = Key(f"Drive {name}", partial(self.run.move, action))
        return keys

    def plan(self, panel: int = 0) -> FloorPlan:
        """Where a panel's maze lies. Its size and place do not change during a drag."""
        replay, slot = self.replay, self._layout().slots[panel]
        plan = FloorPlan.fitted(self.editor.drawing, replay.goal_radius, slot, replay.fenced)
        return replace(plan, maze=self.editor.pending() or self.replay.maze)

    def _layout(self) -> PanelLayout:
        area, margin = QRectF(self.rect()), look.px(18)
        whole = area.adjusted(margin, look.px(12) + self.banner_height(), -margin, -margin)
        _, _, width, height = self.editor.drawing.floor
        plain = self.race_banner or (look.presenting and isinstance(self.panels, GenerationPanels))
        return arrange(whole, self.below_headline(area), width / height, 1 if plain else 2)

    def draw(self, painter: QPainter, area: QRectF) -> None:
        assert self.panels is not None
        layout, plan = self._layout(), self.plan()
        slots, alone = layout.slots, len(layout.slots) == 1
        tick = self.replay.tick(self.run.time)
        if self.editor.pending():
            titles = "The changed maze", ""
            for panel in range(len(slots)):
                self.plan(panel).draw_empty(painter)
        else:
            titles = self.panels.titles()
            self.panels.draw_main(painter, plan, tick, alone)
            if not alone:
                self.panels.draw_second(painter, self.plan(1), slots[1], tick)
            self._draw_bounds(painter, plan)
        self.editor.draw(painter, plan)
        if not alone:
            for slot, title in zip(slots, titles, strict=True):
                x, y, room = slot.left(), slot.top() - look.px(7), slot.width() + look.px(10)
                draw_note(painter, x, y, title, "bottom left", bold=True, room=room)
        if layout.key:
            x = layout.key.left() + look.px(4)
            for entry in self.panels.key(alone):
                x = draw_entry(painter, x, layout.key.center().y(), entry, layout.key.right())

    def _draw_bounds(self, painter: QPainter, plan: FloorPlan) -> None:
        """Draw the fence if robots can get outside, and warn if the goal cannot be reached."""
        if self.replay.fenced:
            plan.draw_fence(painter)
        if self.replay.cut_off:
            box = plan.box
            fits = paint.text_width(CUT_OFF, "small", bold=True) + look.px(20) < box.width()
            words = CUT_OFF if fits else "No way through"
            paint.pill(painter, box.center().x(), box.top() + look.px(18), words, "bad")

    def draw_headline(self, painter: QPainter, area: QRectF) -> None:
        layout = self._layout()
        if layout.column is None or self.panels is None:
            super().draw_headline(painter, area)
            return
        column, line = layout.column, paint.text_height("small")
        roomy = column.height() > 3 * paint.text_height("big") + 9 * line
        x, y = column.left(), column.top()
        for index, (label, value) in enumerate(self.headline()):
            fits = paint.text_width(value, "big", bold=True) <= column.width() + look.px(10)
            role: Role = "big" if roomy and fits else "title"
            draw_note(painter, x, y, label.upper(), "top left")
            paint.text(painter, x, y + line, value, role, bold=True, anchor=(0, 0))
            y += line + paint.text_height("big" if roomy else "title")
            if index == 0:
                if self.latest.moment.round > self.shown.moment.round and not self.run.label:
                    now = f"Now at {self.latest.moment.round:,}"
                    draw_note(painter, x, y, now, "top left", room=column.width())
                y += line * (0.8 if roomy else 1)
            y += look.px(12 if roomy else 4)
        pitch = line + look.px(4)
        rows = max(0, int((column.bottom() - y) / pitch))
        entries = self.panels.key(len(layout.slots) == 1)[:rows]
        for row, entry in enumerate(reversed(entries)):
            middle = column.bottom() - line / 2 - row * pitch
            draw_entry(painter, x, middle, entry, layout.slots[0].left())
        if self.run.label:
            x, y = layout.slots[0].center().x(), layout.slots[0].top()
            paint.pill(painter, x, y, self.run.label, "accent", within=area)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.ready() and event.button() == Qt.MouseButton.LeftButton:
            self.editor.press(self.plan(), event.position())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.ready():
            self.editor.move(self.plan(), event.position())
            self.setCursor(self.editor.cursor())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.ready() and event.button() == Qt.MouseButton.LeftButton:
            self.editor.release(self.plan(), event.position())


STAGE = MazeStage
