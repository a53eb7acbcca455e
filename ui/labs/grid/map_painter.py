"""Paints a map with a layer of numbers, in as much detail as its cells have room for."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from algorithms.api import Array
from sim.records.grid import CLIFF, GOAL, MOVES, PIT, WALL, GridMap
from ui.kit import paint
from ui.kit.fitted import fitted
from ui.kit.theme import Role, look
from ui.labs.grid.display import GridDisplay, MapLayer
from ui.labs.grid.geometry import AGENT, HEADINGS, INK, PAPER, STONE, Board

FILLS = {WALL: STONE, GOAL: "good", PIT: "bad", CLIFF: "ground"}
DETAILED = 400  # a map with more cells than this is drawn as an image, a colour a cell
FEW = 16  # a map with no more cells than this can carry all its numbers without clutter


class MapPainter:
    """Paints everything but the agent. During an edit, `grid` is newer than the display's map."""

    def __init__(
        self, painter: QPainter, board: Board, display: GridDisplay, grid: GridMap, layer: MapLayer
    ) -> None:
        self.painter, self.board = painter, board
        self.display, self.grid, self.layer = display, grid, layer
        self.valued = display.replay.valued & (grid.cells == display.replay.grid.cells)
        self.rewards = grid.rewards(display.replay.exit_rewards)
        self.shares = layer.shares()
        self.triangles = layer.numbers.ndim == 2
        self.route = [] if layer.arrows is None else display.route(layer.arrows)
        self.detailed = grid.cells.size <= DETAILED and board.size >= look.px(12)
        self.lines = board.size / paint.text_height("small")  # a cell's height in lines of text
        self.roomy = self.lines >= (4 if grid.cells.size <= FEW else 6.5)
        self.numbered = self.detailed and self.lines >= (3.3 if self.triangles else 1.7)

    def paint(self, chosen: int | None = None) -> None:
        """Paint colours, landmarks, arrows and numbers. A `chosen` cell shows all its numbers."""
        painter, board, arrows = self.painter, self.board, self.layer.arrows
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.fillRect(board.box, look.colour("well"))
        self._colour_cells()
        self._fill_landmarks()
        if self.detailed:
            self._draw_cell_edges()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if not self.numbered and len(self.route) > 1:
            self._draw_route()
        if self.detailed:
            for state in np.flatnonzero(self.grid.where(*FILLS) & ~self.valued).tolist():
                self._draw_landmark(state)
            for state in np.flatnonzero(self.valued).tolist():
                self._draw_contents(state, self.roomy or state == chosen)
        elif arrows is not None and board.size >= 9:
            self._draw_chevrons(arrows & (self.valued & ~arrows.all(axis=1))[:, None])
        paint.outline_with(painter, look.pen(STONE, 1.5))
        painter.drawRect(board.box)

    def paint_tags(self) -> None:
        """Number the states if there is room, and put a badge on the start and on the exits."""
        painter, grid, line = self.painter, self.grid, paint.text_height("small")
        if self.detailed and self.roomy:
            for state in np.flatnonzero(~grid.where(WALL)).tolist():
                words, corner = str(state + 1), self.board.cell(state).topLeft()
                width = max(line * 0.85, paint.text_width(words, "small") + 4)
                tab = QRectF(corner.x() + 1, corner.y() + 1, width, line * 0.95)
                paint.panel(painter, tab, look.colour("#525e6e", 0.85), radius=3)
                paint.centred_text(painter, tab.center(), words, "small", PAPER)
        exits = grid.where(GOAL, PIT) & self.valued if self.detailed else grid.where(GOAL)
        for state in [grid.start, *np.flatnonzero(exits)[:60].tolist()]:
            kind, box = grid.cells[state], self.board.cell(state)
            radius = line * 0.56
            if kind in FILLS:
                radius = max(radius, self.board.size * 0.15)
            inset = radius + 1 if self.lines > 3 else radius * 0.4
            at = box.bottomLeft() + QPointF(inset, -inset) if self.lines > 1.5 else box.center()
            painter.setPen(look.pixel_pen(PAPER, 1.5))
            painter.setBrush(look.colour(FILLS.get(kind, INK)))
            painter.drawEllipse(at, radius, radius)
            if kind in FILLS:
                _emblem(painter, at, kind, look.colour("on_accent"), radius * 1.4)
            else:
                paint.centred_text(painter, at, "S", "small", PAPER, bold=True)

    def _colour_cells(self) -> None:
        painter, board, shares = self.painter, self.board, self.shares
        if not (self.triangles and self.detailed):
            best = np.fmax.reduce(shares, axis=1) if self.triangles else shares
            image = paint.heat_image(np.where(self.valued, best, np.nan).reshape(self.grid.shape))
            painter.drawImage(board.box, image)
            return
        diagonals = []
        painter.setPen(Qt.PenStyle.NoPen)
        for state in np.flatnonzero(self.valued).tolist():
            for action, share in enumerate(shares[state].tolist()):
                if not math.isnan(share):
                    painter.setBrush(paint.viridis(share))
                    painter.drawConvexPolygon(board.triangle(state, action))
            box = board.cell(state).adjusted(0, 0, -1, -1)
            diagonals += [box.topLeft(), box.bottomRight(), box.bottomLeft(), box.topRight()]
        painter.setPen(look.pixel_pen("#c3cad3", 1, 0.6))
        painter.drawLines(diagonals)

    def _fill_landmarks(self) -> None:
        grid, (rows, columns) = self.grid, self.grid.shape
        pixels = np.zeros(grid.cells.size, dtype=np.uint32)
        for kind, role in FILLS.items():
            pixels[(grid.cells == kind) & ~self.valued] = look.colour(role).rgba()
        image = QImage(pixels.data, columns, rows, QImage.Format.Format_ARGB32)
        self.painter.drawImage(self.board.box, image.copy())

    def _draw_cell_edges(self) -> None:
        board, box = self.board, self.board.box
        large = self.lines > 2.5
        many_blank = np.isnan(self.shares[self.valued]).mean() > 0.25
        colour = look.colour("card" if large and not many_blank else STONE)
        width = 2 if large else 1
        for y in board.top + np.arange(1, board.rows) * board.size - 1:
            self.painter.fillRect(QRectF(box.left(), y, box.width(), width), colour)
        for x in board.left + np.arange(1, board.columns) * board.size - 1:
            self.painter.fillRect(QRectF(x, box.top(), width, box.height()), colour)

    def _draw_landmark(self, state: int) -> None:
        kind, box, size = self.grid.cells[state], self.board.cell(state), self.board.size
        if kind == WALL:
            _bricks(self.painter, box)
            return
        role, fill = _role(size * 0.2), look.colour(FILLS[kind])
        words = fitted(self.rewards[state], size - 4, role)
        named = bool(words) and size > 2.3 * paint.text_height(role)
        at = box.center() - QPointF(0, size * 0.13 if named else 0)
        _emblem(self.painter, at, kind, paint.ink_on(fill), size * (0.36 if named else 0.55))
        if named:
            self._write(QPointF(at.x(), box.top() + size * 0.76), words, role, fill, bold=True)

    def _draw_route(self) -> None:
        x, y = self.board.centres(np.array(self.route))
        for along in (x, y):  # stop at the edge of the last cell
            along[-1] = (along[-1] + along[-2]) / 2
        turns = np.flatnonzero(np.r_[True, (np.diff(x, 2) != 0) | (np.diff(y, 2) != 0), True])
        self.painter.setPen(look.pixel_pen(AGENT, max(2, self.board.size * 0.06)))
        self.painter.drawPolyline(paint.polygon(x[turns], y[turns]))

    def _draw_contents(self, state: int, in_full: bool) -> None:
        """Draw a cell's arrows, and its numbers if they fit."""
        layer, size, centre = self.layer, self.board.size, self.board.cell(state).center()
        arrows = [] if layer.arrows is None else np.flatnonzero(layer.arrows[state]).tolist()
        if self.numbered and self.triangles:
            lone = arrows if len(arrows) < 3 else []
            everything = in_full or layer.arrows is None
            self._write_actions(state, list(range(4)) if everything else lone, arrows)
        elif self.numbered:
            role, share = _role(size * 0.22), self.shares[state]
            room = size * (0.74 if self.lines > 3 else 0.9)
            words = fitted(layer.numbers[state], room, role, digits=4 if self.roomy else 3)
            self._write(centre, words, role, _colour(share), bold=not np.isnan(share))

        if self.grid.cells[state] in FILLS:  # an exit needs no arrows, as all its actions are equal
            return
        undecided, followed = len(arrows) == 4, state in self.route
        if undecided:
            paint.fill_with(self.painter, STONE)
        else:
            self.painter.setPen(look.pixel_pen(PAPER, 1.3) if followed else look.pixel_pen(INK, 1))
            self.painter.setBrush(look.colour(AGENT if followed else PAPER))
        if self.numbered and not self.triangles:  # only an arrowhead, to leave room for the number
            outline = [(0.485, 0.0), (0.375, 0.09), (0.375, -0.09)]
        else:
            beside_numbers = 0.12 if self.roomy else 0.15
            reach = beside_numbers if self.numbered else 0.32
            outline = _arrow(reach * (0.8 if undecided else 1), whole=len(arrows) == 1)
            if self.numbered and len(arrows) == 1:  # move the arrow back from the number ahead
                outline = [(x - reach * (0.25 if in_full else 0.7), y) for x, y in outline]
        for action in arrows:
            ahead = HEADINGS[action] * size
            aside = QPointF(-ahead.y(), ahead.x())
            self.painter.drawPolygon([centre + ahead * x + aside * y for x, y in outline])

    def _write_actions(self, state: int, actions: list[int], best: list[int]) -> None:
        size, centre, secret = self.board.size, self.board.cell(state).center(), self.display.secret
        role = _role(size * 0.135)
        hidden = secret.action if secret and secret.state == state and best else None
        for action in actions if hidden is None else {*actions, hidden}:
            sideways, bold = action % 2, action == hidden or (action in best and len(best) < 4)
            room = size * (0.38 if sideways and len(actions) > 1 else 0.46)
            value = self.layer.numbers[state, action]
            words = "?" if action == hidden else fitted(value, room, role, digits=3)
            extent = paint.text_width(words, role, bold) if sideways else paint.text_height(role)
            at = centre + HEADINGS[action] * min(size * 0.35, size / 2 - extent / 2 - 2)
            self._write(at, words, role, _colour(self.shares[state, action]), bold)

    def _write(self, at: QPointF, words: str, role: Role, on: QColor, bold: bool) -> None:
        ink = look.colour("muted") if on == look.colour("well") else paint.ink_on(on)
        paint.centred_text(self.painter, at, words, role, ink, bold=bold)

    def _draw_chevrons(self, arrows: Array) -> None:
        """Draw each arrow as a chevron, all in one call. This is for small cells."""
        states, actions = np.nonzero(arrows)
        x, y = self.board.centres(states)
        down, right = np.array(MOVES)[actions].T * self.board.size * 0.2
        tip_x, tip_y = x + 1.5 * right, y + 1.5 * down
        self.painter.setPen(look.pixel_pen(PAPER, 1, 0.8))
        ends = np.c_[x - down, y + right, tip_x, tip_y, tip_x, tip_y, x + down, y - right]
        paint.lines(self.painter, ends)


def _colour(share: float) -> QColor:
    return look.colour("well") if math.isnan(share) else paint.viridis(share)


def _role(height: float) -> Role:
    """The largest kind of text that is no taller than this, or else the smallest."""
    roles: tuple[Role, ...] = ("big", "title", "body")
    return next((role for role in roles if look.font_size(role) <= height), "small")


def _arrow(reach: float, whole: bool) -> list[tuple[float, float]]:
    """An arrow's corners as (forward, sideways), in cells. Unless `whole`, it starts at (0, 0)."""
    half = [(0.55, 0.33), (0.55, 0.1), (0, 0.1)]
    if whole:
        half = [(0.15, 0.55), (0.15, 0.2), (-0.8, 0.2)]
    return [(x * reach, y * reach) for x, y in [(1, 0), *half, *((x, -y) for x, y in half[::-1])]]


def _bricks(painter: QPainter, box: QRectF) -> None:
    mortar, course = look.colour("#6d7785"), box.height() / 3
    for row in range(3):
        y = round(box.top() + row * course)
        if row:
            painter.fillRect(QRectF(box.left() + 1, y, box.width() - 2, 1), mortar)
        for share in (0.25, 0.75) if row % 2 else (0.5,):
            painter.fillRect(QRectF(round(box.left() + share * box.width()), y, 1, course), mortar)


def _emblem(painter: QPainter, at: QPointF, kind: str, ink: QColor, size: float) -> None:
    """Draw the symbol of a goal, a pit or a cliff, so that colour is not the only difference."""
    if kind == GOAL:
        paint.mark(painter, at, "star", ink, size)
        return
    painter.setPen(look.pixel_pen(ink, max(1.5, size * 0.14)))
    strokes = [[(-1, -1.0), (1, 1.0)], [(-1, 1.0), (1, -1.0)]]
    if kind == CLIFF:
        strokes = [[(-1, y - 0.4), (0, y + 0.4), (1, y - 0.4)] for y in (-0.5, 0.5)]
    for stroke in strokes:
        painter.drawPolyline([at + QPointF(x, y) * size * 0.36 for x, y in stroke])
