"""A pull's update of an estimate, written out with its numbers."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from app.text.numbers import adding_up, bracketed, decimals
from sim.records.bandit import Pull
from ui.kit import paint
from ui.labs.bandit.machine import largest_role


def working(pull: Pull, pulls: int) -> list[tuple[str, str]]:
    """The update as pieces of text, each with its colour."""
    places = 3 if 0 < pull.rate < 0.02 else 2  # a small rate needs 3 to show any change
    rate = f"1/{pulls}" if pull.rate == 1 / pulls else paint.number(pull.rate, digits=10)
    found = adding_up(
        lambda old, reward: old + pull.rate * (reward - old),
        (pull.old, pull.reward),
        pull.new,
        lambda value, extra: decimals(value, places + extra),
    )
    if found is None:
        old, new = decimals(pull.old, places), decimals(pull.new, places)
        return [(old, "muted"), (" → ", "text"), (new, "crowd")]
    (old, reward), new = found
    error = [(reward, "gold"), (" − ", "text"), (bracketed(old), "muted")]
    step = [(f" + {rate} × (", "text"), *error, (")", "text")]
    return [(old, "muted"), *step, (" = ", "text"), (new, "crowd")]


def draw(painter: QPainter, pieces: list[tuple[str, str]], box: QRectF, align: float) -> bool:
    """Write the pieces as large as fits, or return False. `align` is 0 for left, 0.5 to centre."""
    whole = "".join(words for words, _ in pieces)
    role = largest_role(whole, box.width(), box.height())
    if role is None:
        return False
    x = box.left() + align * (box.width() - paint.text_width(whole, role, bold=True))
    for words, colour in pieces:
        x = paint.text(painter, x, box.center().y(), words, role, colour, bold=True).right()
    return True
