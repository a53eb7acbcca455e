"""A pull's update of an estimate, written out with its numbers."""

from PySide6.QtGui import QPainter

from app.text.numbers import adding_up, bracketed, decimals
from sim.records.bandit import Pull
from ui.kit import paint
from ui.labs.bandit.machine import largest_role


def working(pull: Pull, pulls: int) -> list[tuple[str, str]]:
    """The update as pieces of text, each with its colour."""
    places = 3 if 0 < pull.rate < 0.02 else 2  # or the estimate would seem not to move
    exact = pull.rate == 1 / pulls
    rate = f"1/{pulls}" if exact else paint.number(pull.rate, digits=10)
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
    return [
        (old, "muted"),
        (f" + {rate} × (", "text"),
        (reward, "gold"),
        (" − ", "text"),
        (bracketed(old), "muted"),
        (")", "text"),
        (" = ", "text"),
        (new, "crowd"),
    ]


def draw(
    painter: QPainter,
    pieces: list[tuple[str, str]],
    x: float,
    y: float,
    width: float,
    height: float,
    align: float = 0.0,
) -> bool:
    """Write the pieces at the largest size that fits, if any does. `align` 0.5 centres them."""
    whole = "".join(words for words, _ in pieces)
    role = largest_role(whole, width, height)
    if role is None:
        return False
    x -= align * paint.text_width(whole, role, bold=True)
    for words, colour in pieces:
        x = paint.text(painter, x, y, words, role, colour, bold=True).right()
    return True
