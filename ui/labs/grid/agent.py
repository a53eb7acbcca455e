"""Paints the agent part of the way through a walk, with a tail while it moves."""

import math

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from sim.records.grid import CLIFF, MOVES, GridEpisode, GridReplay
from ui.kit import paint
from ui.kit.motion import ease
from ui.kit.sketch import oval
from ui.kit.theme import look
from ui.labs.grid.geometry import AGENT, HEADINGS, INK, PAPER, Board

TAIL = 0.3  # the length of the agent's tail, as a share of the map's longer side


def paint_agent(painter: QPainter, board: Board, replay: GridReplay, done: float) -> None:
    """Paint the agent after `done` steps of its walk, which need not be a whole number."""
    walk, steps = replay.walk, len(replay.walk.actions)
    done = min(max(done, 0.0), steps)
    step = min(int(done), steps - 1)
    smallest = max(look.px(6), min(look.px(11), board.size * 0.36))
    radius = min(look.px(20), max(smallest, board.size * 0.17))
    at, facing = board.cell(walk.states[0]).center(), 1
    if steps:
        facing = walk.actions[step]
        at, scale = _position(board, replay, step, ease(done - step))
        if done < steps:
            _tail(painter, board, walk, step, at, radius)
        radius *= scale
        # Move the agent aside, so that the exit's symbol stays visible.
        if walk.ended and done == steps and board.size > 4 * radius:
            at += QPointF(0.29, -0.29) * board.size
    painter.setBrush(look.colour(AGENT))
    for edge, width in ((PAPER, 4), (INK, 1.2)):
        painter.setPen(look.pen(edge, width))
        painter.drawEllipse(at, radius, radius)
    if radius >= look.px(7):
        for side in (-1, 1):
            eye = at + (QPointF(0.36 * side, -0.12) + HEADINGS[facing] * 0.2) * radius
            pupil = eye + HEADINGS[facing] * radius * 0.12
            oval(painter, PAPER, eye.x(), eye.y(), radius * 0.29)
            oval(painter, INK, pupil.x(), pupil.y(), radius * 0.15)
    if steps and walk.moves[step] != facing and board.size > look.px(30) and steps < 60:
        side = 1 if at.y() < board.top + board.size else -1  # the label goes below in the top row
        y = at.y() + side * (radius + look.px(3))
        paint.pill(painter, at.x(), y, "slip", anchor=(0.5, 1 if side < 0 else 0))


def _position(board: Board, replay: GridReplay, step: int, part: float) -> tuple[QPointF, float]:
    """The agent's place and scale during a step. It bumps off walls and shrinks off cliffs."""
    walk = replay.walk
    here, there, move = walk.states[step], walk.states[step + 1], walk.moves[step]
    start, ahead = board.cell(here).center(), HEADINGS[move] * board.size
    row, column = np.add(divmod(here, board.columns), MOVES[move])
    inside = 0 <= row < board.rows and 0 <= column < board.columns
    if inside and replay.grid.rows[row][column] == CLIFF and part < 1:
        return start + ahead * min(1, 1.5 * part), min(1, 2.2 - 2 * part)
    if here == there:
        return start + ahead * (0.28 * math.sin(math.pi * part)), 1
    return start + (board.cell(there).center() - start) * part, 1


def _tail(
    painter: QPainter, board: Board, walk: GridEpisode, step: int, at: QPointF, radius: float
) -> None:
    """Paint a row of shrinking dots behind the agent."""
    length = max(1.0, TAIL * max(board.rows, board.columns))
    states = walk.states[max(0, step - math.ceil(length)) : step + 1]
    x, y = board.centres(states[::-1])
    x, y = np.r_[at.x(), x], np.r_[at.y(), y]
    gaps = np.hypot(np.diff(x), np.diff(y)) / board.size
    behind = np.r_[0, np.cumsum(np.where(gaps > 1.01, 0, gaps))]
    leap = np.flatnonzero(gaps > 1.01)  # a jump from a cliff back to the start ends the tail
    spots = np.linspace(0, length, 12)[1:-1]
    colour = look.colour(AGENT, 0.75)
    for spot in spots[spots < behind[leap[0] if len(leap) else -1]].tolist():
        size = radius * 0.5 * (1 - spot / length)
        oval(painter, colour, np.interp(spot, behind, x), np.interp(spot, behind, y), size)
