"""The panel for a step by hand: the update rule, its numbers, and a result to guess."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from app.run.loops.learning import Step
from app.text.numbers import adding_up, bracketed
from sim.records.grid import ACTIONS
from ui.kit import paint
from ui.kit.formula import formula, formula_size
from ui.kit.notes import draw_note
from ui.kit.theme import Role, look
from ui.labs.grid.display import GridDisplay

Term = tuple[str, str, str]  # a number or an operator, the caption beneath it, and its colour
_BEST = r"\max_{b} Q(s^\prime, b)", "best"
FUTURES = {"q-learning": _BEST, "dyna-q": _BEST, "sarsa": (r"Q(s^\prime, a^\prime)", "next")}
"""Each learner's estimate of the next state's value, in LaTeX and as a caption."""
ANY_FUTURE = r"V(s^\prime)", "future"
"""The estimate that is shown for any other learner, such as a student's."""
ANY_RULE = r"\text{This learner has a rule of its own}"


def figures(display: GridDisplay, step: Step) -> tuple[list[str], str] | None:
    """This step's old value, α, reward, γ and future, and the new value that they give.

    None if the learner's new value is not what the usual rule gives, as a student's may not be.
    """
    table = display.table
    old, target, new = step.update
    if step.terminated:
        future = 0.0
    elif table.gamma:
        future = (target - step.reward) / table.gamma
    else:
        future = table.values[step.next_state].max()
    return adding_up(_updated, (old, table.alpha, step.reward, table.gamma, future), new, _figure)


def terms(display: GridDisplay, step: Step, algorithm: str) -> list[Term]:
    """The terms of the usual update rule, or just the old value and target for any other rule."""
    if (found := figures(display, step)) is None:
        old, target, _ = map(_figure, step.update)
        return [(old, "old", "text"), (" " * 8, "", "muted"), (target, "target", "accent")]
    was, alpha, reward, gamma, ahead = found[0]
    source = "end" if step.terminated else FUTURES.get(algorithm, ANY_FUTURE)[1]
    return [
        (was, "old", "text"),
        (" + ", "", "muted"),
        (alpha, "α", "text"),
        (" × [", "", "muted"),
        (reward, "reward", "good"),
        (" + ", "", "muted"),
        (bracketed(gamma), "γ", "text"),
        (" × ", "", "muted"),
        (bracketed(ahead), source, "accent"),
        (" − ", "", "muted"),
        (bracketed(was), "old", "text"),
        ("]", "", "muted"),
    ]


def _updated(old: float, alpha: float, reward: float, gamma: float, future: float) -> float:
    return old + alpha * (reward + gamma * future - old)


def _figure(value: float, extra: int = 0) -> str:
    return paint.number(value if abs(value) > 1e-9 else 0.0, digits=4 + extra)


def _rule(algorithm: str, two_lines: bool) -> list[str]:
    future = FUTURES.get(algorithm, ANY_FUTURE)[0]
    parts = [r"Q(s, a) \leftarrow Q(s, a)", rf"+ \, \alpha \, [r + \gamma \, {future} - Q(s, a)]"]
    return parts if two_lines else [" ".join(parts)]


def paint_update(
    painter: QPainter, box: QRectF, display: GridDisplay, step: Step | None, algorithm: str
) -> None:
    """Paint the parts of the panel one below another, with equal gaps."""
    paint.panel(painter, box)
    inner = paint.inset(box, look.px(10), look.px(6))
    room, x = inner.width(), inner.center().x()
    tall = inner.height() > look.px(200)
    large = inner.height() > look.px(270) and room > look.px(400)
    worked = figures(display, step) if step else None
    follows_rule = bool(worked) if step else algorithm in FUTURES
    rule = _rule(algorithm, two_lines=tall) if follows_rule else [ANY_RULE]
    letters = 23 * min(1, room / max(formula_size(line, 23)[0] for line in rule))
    line_heights = [formula_size(line, letters)[1] for line in rule]
    small = paint.text_height("small")
    result_role: Role = "big" if tall else "title"
    terms_height = paint.text_height("big" if large else "title") + small
    result_height = paint.text_height(result_role)
    heights = [paint.text_height(), sum(line_heights), terms_height, result_height, small]
    gap = (inner.height() - sum(heights)) / (len(heights) + 1)
    tops = [inner.top() + gap * (n + 1) + sum(heights[:n]) for n in range(len(heights))]

    title = _describe_step(display, step) if step else "One update, by hand"
    paint.text(painter, x, tops[0], title, bold=True, anchor=(0.5, 0), room=room)
    y = tops[1]
    for line, height in zip(rule, line_heights, strict=True):
        formula(painter, x, y + height / 2, line, letters, anchor=(0.5, 0.5))
        y += height
    if step is None:
        words = "Drive with the arrow keys, or press S to let the agent move."
        rest = QRectF(inner.left(), tops[2], room, inner.bottom() - tops[2])
        paint.paragraph(painter, rest, words)
        return
    _paint_terms(painter, inner, tops[2], terms(display, step, algorithm), large)
    result = worked[1] if worked else _figure(step.update[2])
    middle, name = tops[3] + result_height / 2, f"Q({step.state + 1}, {ACTIONS[step.action]})"
    if display.secret:
        paint.pill(painter, x, middle, f"{name} = ?   Reveal", "accent", role="title")
        hint = "Enter reveals. B steps back."
    else:
        words = f"{name} = {result}"
        role = result_role if paint.text_width(words, result_role, True) < room else "title"
        paint.text(painter, x, middle, words, role, "champion", bold=True, anchor=(0.5, 0.5))
        hint = _footnote(step, algorithm)
    draw_note(painter, x, tops[4], hint, "top", room=room)


def _describe_step(display: GridDisplay, step: Step) -> str:
    walk, action = display.replay.walk, ACTIONS[step.action]
    if len(walk.moves) and walk.moves[-1] != step.action:
        action += ", slipping"
    if step.state == step.next_state:
        return f"From {step.state + 1}, {action}: {'out' if step.terminated else 'no further'}"
    return f"From {step.state + 1}, {action}, to {step.next_state + 1}"


def _footnote(step: Step, algorithm: str) -> str:
    if step.terminated or step.truncated:
        return "The next move starts again from S."
    if algorithm == "dyna-q":
        return "Imagined steps came after this one."
    return f"The target was {_figure(step.update[1])}."


def _paint_terms(
    painter: QPainter, inner: QRectF, top: float, parts: list[Term], large: bool
) -> None:
    """Paint the terms in the largest font that fits, with their captions if those fit too."""
    roles: list[Role] = ["big", "title", "body", "small"] if large else ["title", "body", "small"]
    overhang = look.px(22)  # a caption may reach under the signs on either side of its number
    captions = [paint.text_width(name, "small") - overhang for _, name, _ in parts]
    for role in roles:
        bare = [paint.text_width(words, role, bool(name)) for words, name, _ in parts]
        widths = np.maximum(bare, captions).tolist()
        if sum(widths) <= inner.width():
            break
    captioned = sum(widths) <= inner.width()
    if not captioned:
        widths = bare
    squeeze = min(1.0, (inner.width() + look.px(16)) / sum(widths))
    painter.save()
    painter.translate(inner.center().x(), top)
    painter.scale(squeeze, 1)
    x, below = -sum(widths) / 2, paint.text_height("big" if large else "title")
    for (words, name, colour), width in zip(parts, widths, strict=True):
        middle = x + width / 2
        x += width
        paint.text(painter, middle, below, words, role, colour, bold=bool(name), anchor=(0.5, 1))
        if name and captioned:
            draw_note(painter, middle, below, name, "top", "muted" if colour == "text" else colour)
    painter.restore()
