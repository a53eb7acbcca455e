"""The grid's stage: it lays out the map, keeps it up to date, and handles the mouse and keys."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter
from PySide6.QtWidgets import QWidget

from algorithms.api.tables import Plan, QTable
from app.run.frames import Frame
from app.run.loops import loop_type
from app.run.loops.learning import Step
from sim.records.grid import ACTIONS, ExactValues, GridReplay, Solution
from ui.insights.q_table import ShownTable
from ui.kit import paint
from ui.kit.notes import draw_note
from ui.kit.theme import look
from ui.labs.grid.agent import paint_agent
from ui.labs.grid.display import LAYERS, GridDisplay, GridViewState, select
from ui.labs.grid.editor import GridEditor
from ui.labs.grid.geometry import AGENT, CHOSEN, HEADINGS, PAPER, Board
from ui.labs.grid.key import LayerKey
from ui.labs.grid.map_painter import MapPainter
from ui.labs.grid.tools import GridTools, ValueField
from ui.labs.grid.update import paint_update
from ui.labs.stage import Key, ReplayStage
from ui.run.handle import RunHandle

HOP = 0.3  # seconds that a step by hand takes
NOTICEABLE = 1e-4  # a correction above this share of the largest value is visible on the map


class GridStage(ReplayStage[GridReplay]):
    """Shows the newest table, while the agent replays an episode that may be older.

    A scene's note `plain` hides the layers' buttons and the error. `numbers = false` hides numbers.
    """

    wide = False

    def __init__(self, run: RunHandle) -> None:
        super().__init__(run)
        self.learns = loop_type(run.record.spec.algorithm).by_hand
        self.layers = [name for name in LAYERS if self.learns or name != "visits"]
        self.state = run.view_state(GridViewState)
        self.state.layer = self.state.layer or ("q" if self.learns else "values")
        self.editor = GridEditor(run, self)
        self.editor.changed.connect(self._editor_changed)
        self.field = ValueField(run, self)
        self.field.hide()
        self.field.editingFinished.connect(self.field.hide)
        self.key: LayerKey | None = None
        self.panel = QRectF()
        self._cells_numbered = False
        self._revealed: Frame | None = None
        self._gamma: float | None = run.record.current.settings["algorithm"].get("gamma")
        self._solved: tuple[Any, Solution] | None = None
        """Exact values that arrived before their replay, with the world settings they are for."""
        run.advanced.connect(self._advanced)

    @property
    def display(self) -> GridDisplay:
        return self.state.shown

    @property
    def layer(self) -> str:
        """The name of the layer that is showing."""
        return self.state.layer if self.state.layer in self.layers else self.layers[0]

    @property
    def step(self) -> Step | None:
        """The step on stage, if the agent is being moved by hand."""
        step: Step | None = self.shown.last_step
        return step if self.run.pace == "hand" else None

    def prepare(self) -> None:
        if self.run.playing:
            self._revealed = self.shown
        self.editor.follow(self.replay.grid)
        self._update_display()

    def _advanced(self) -> None:
        settings = self.latest.spec.settings
        gamma = settings["algorithm"].get("gamma")
        if gamma is not None and gamma != self._gamma:
            self._gamma = gamma
            self.run.ask_world(ExactValues(gamma), partial(self._take_exact, settings["world"]))
            self.run.view_wanted.emit("horizon")
        if self.ready() and self.run.pace != "hand":
            self._update_display()

    def _take_exact(self, world: Any, solution: Solution) -> None:
        self._solved = world, solution
        if self.ready():
            self._update_display()

    def _update_display(self) -> None:
        replay, world = self.replay, self.shown.spec.settings["world"]
        table, exact, newest = replay.table, replay.exact, self.latest.insight
        if self.run.pace != "hand" and self.latest.spec.settings["world"] == world:
            assert isinstance(newest, QTable)
            table = newest
        if self._solved and self._solved[0] == world and exact.gamma != table.gamma:
            exact = self._solved[1]
        secret = None if self._revealed is self.shown else self.step
        if secret:
            values = table.values.copy()
            values[secret.state, secret.action] = secret.update[0]  # the value before the update
            table = replace(table, values=values)
        states, actions = table.values.shape
        if not 0 <= (self.state.cell or 0) < states:  # a lesson may name a cell of another map
            self.state.cell = None
        if not 0 <= (self.state.action or 0) < actions:
            self.state.action = None
        self.state.display = GridDisplay(replay, table, exact, secret)
        self.run.view_state(ShownTable).table = table
        self.run.view_changed.emit()

    def show_layer(self, name: str) -> None:
        """Show one of the layers. In a race, both stages show it."""
        for stage in self.window().findChildren(GridStage) or [self]:
            stage.state.layer = name
            stage.run.view_changed.emit()

    def reveal_result(self) -> None:
        """Show the result of the step by hand."""
        if self.ready():
            self._revealed = self.shown
            self._update_display()

    def headline(self) -> list[tuple[str, str]]:
        display, moment = self.display, self.shown.moment
        error = [] if self.state.plain else [("Error", paint.number(display.error))]
        if not self.learns:
            start = paint.number(display.values[self.replay.grid.start], digits=4)
            return [("Sweep", f"{self.latest.moment.round:,}"), ("Start's value", start), *error]
        done = int(self._steps_done() + 0.999)
        episode = moment.round + 1 if moment.step else moment.round
        return [("Episode", f"{episode:,}"), ("Steps", f"{done:,}"), *error]

    def _steps_done(self) -> float:
        run, replay = self.run, self.replay
        steps = len(replay.walk.actions)
        if self.step and (self.display.secret or run.playing):
            return steps - 1 + min(1.0, max(run.age, 0.002) / HOP)
        return min(steps, (steps + 1) * run.time / replay.duration)

    def draw(self, painter: QPainter, area: QRectF) -> None:
        replay, table = self.replay, self.display.table
        free = self._make_room_for_panel(self.below_headline(area))
        status = free.adjusted(look.px(4), -look.px(3), 0, 0)
        if isinstance(table, Plan):
            free.setTop(free.top() + paint.text_height() + look.px(2))
        self.key = key = LayerKey(free, replay.grid.shape, [] if self.state.plain else self.layers)
        box = key.board.box.united(key.box).united(key.bar).united(self.panel)
        contents = self.display, self.layer, self.editor.grid, key.board, self.state.cell
        self.cached["still"].show(painter, box, contents, partial(self._paint_still, key=key))
        self._draw_marks(painter, key.board)
        if isinstance(table, Plan):
            x, y, colour = status.left(), status.top(), "good" if table.converged else "muted"
            words = self._status(table)
            paint.text(painter, x, y, words, "body", colour, anchor=(0, 0), room=status.width())
        if self.learns or len(replay.walk.actions):
            paint_agent(painter, key.board, replay, self._steps_done())

    def _make_room_for_panel(self, free: QRectF) -> QRectF:
        """Place the panel for a step by hand, if one is needed, and return the room left."""
        self.panel = QRectF()
        if self.run.pace != "hand" or not self.learns:
            return free
        self.panel, gap = QRectF(free), look.px(12)
        if free.width() < look.px(470) and free.height() > look.px(240):
            self.panel.setTop(free.bottom() - look.px(150))
            return free.adjusted(0, 0, 0, -self.panel.height() - gap)
        self.panel.setLeft(free.right() - min(look.px(520), max(look.px(250), free.width() * 0.44)))
        spare = max(0.0, self.panel.height() - look.px(330)) / 2
        self.panel.adjust(0, spare, 0, -spare)
        return free.adjusted(0, 0, -self.panel.width() - gap, 0)

    def _status(self, plan: Plan) -> str:
        if not plan.converged:
            return plan.doing if self.latest.moment.round else "Every value starts at 0"
        walk = self.replay.walk
        if len(walk.actions) and not walk.ended:
            return "Settled. This episode of the best plan runs out of time"
        if plan.correction > NOTICEABLE * abs(plan.worth).max():
            return "Settled by solving the equations, as sweeps only crept"
        return "Settled: further sweeps change nothing"

    def _paint_still(self, painter: QPainter, key: LayerKey) -> None:
        """Paint the map, its key and the panel, which change far less often than the agent."""
        layer = self.display.layer(self.layer)
        artist = MapPainter(painter, key.board, self.display, self.editor.grid, layer)
        artist.numbered &= self.state.numbers
        artist.paint(self.state.cell)
        artist.paint_tags()
        self._cells_numbered = artist.roomy
        key.draw(painter, self.layer, layer)
        if not self.panel.isEmpty():
            paint_update(painter, self.panel, self.display, self.step, self.shown.spec.algorithm)

    def _draw_marks(self, painter: QPainter, board: Board) -> None:
        """Outline the chosen cell, and the triangle that a step by hand has updated."""
        cell, step = self.state.cell, self.step
        if step:
            for colour, width in ((PAPER, 5), (AGENT, 2.5)):
                paint.outline_with(painter, look.pen(colour, width))
                if self.layer == "q":
                    painter.drawPolygon(board.triangle(step.state, step.action))
                else:
                    painter.drawRect(board.cell(step.state))
        if cell is None:
            return
        for colour, width in ((PAPER, 5), (CHOSEN, 2.5)):
            paint.outline_with(painter, look.pen(colour, width))
            painter.drawRoundedRect(board.cell(cell), 3, 3)
        # Label the chosen cell and its neighbours, because the views refer to them by number.
        if not self._cells_numbered and board.size > look.px(26):
            for state in {cell, *self.replay.model.next_state[:, cell].tolist()}:
                corner = board.cell(state).topLeft() + QPointF(-2, -2)
                words, line = str(state + 1), paint.text_height("small")
                box = QRectF(corner.x(), corner.y(), paint.text_width(words, "small") + 4, line)
                paint.panel(painter, box, CHOSEN, radius=3)
                draw_note(painter, box.left() + 2, box.center().y(), words, colour=PAPER)

    def tools(self) -> QWidget:
        return GridTools(self.editor, typing=self.learns)

    def shortcuts(self) -> dict[str, Key]:
        keys = {
            str(number): Key(f"Show: {LAYERS[name]}", partial(self.show_layer, name))
            for number, name in enumerate(self.layers, start=1)
        }
        if self.learns:
            for action, name in enumerate(ACTIONS):
                keys[name.title()] = Key(f"Move {name} by hand", partial(self.run.move, action))
            keys["Return"] = keys["Enter"] = Key("Reveal the update's result", self.reveal_result)
        keys |= self.editor.shortcuts(Key)
        keys["Ctrl+V"] = Key("Paste a map", self.editor.paste)
        return keys

    def _editor_changed(self) -> None:
        shapes = Qt.CursorShape
        self.setCursor(shapes.CrossCursor if self.editor.has_brush else shapes.ArrowCursor)
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.key is None or event.button() != Qt.MouseButton.LeftButton:
            return
        point = event.position()
        if name := self.key.clicked(point):
            self.show_layer(name)
        elif self.panel.contains(point):
            self.reveal_result()
        elif (hit := self.key.board.at(point)) is None:
            select(self.run, None)
        elif self.editor.has_brush:
            self.editor.paint(hit[0])
        elif self.display.replay.valued[hit[0]]:
            triangles = self.display.layer(self.layer).numbers.ndim == 2
            select(self.run, hit[0], hit[1] if triangles else None)
            self.run.view_wanted.emit("transitions" if self.layer == "rewards" else "backup")

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        hit = self.key and self.key.board.at(event.position())
        if hit and self.editor.has_brush and event.buttons() & Qt.MouseButton.LeftButton:
            self.editor.paint(hit[0])

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.editor.end_drag()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)
        hit = self.key and self.key.board.at(event.position())
        typable = self.learns and self.layer == "q" and not self.editor.has_brush
        if self.key and hit and typable and self.display.replay.valued[hit[0]]:
            board = self.key.board
            box = QRectF(0, 0, look.px(76), self.field.sizeHint().height())
            box.moveCenter(board.cell(hit[0]).center() + HEADINGS[hit[1]] * board.size * 0.33)
            box.moveLeft(max(0.0, box.left()))
            self.run.play(False)
            self.field.show_entry(*hit)
            self.field.setGeometry(box.toRect())
            self.field.show()
            self.field.setFocus()
            self.field.selectAll()


STAGE = GridStage
