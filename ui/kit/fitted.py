"""Numbers for the cells of a table, with as many digits as there is room for."""

from ui.kit import paint
from ui.kit.theme import Role


def fitted(value: float, room: float, role: Role = "small", digits: int = 4) -> str:
    """The value with as many digits as fit `room` in bold, or an empty string if none do."""
    digit = paint.text_width("0", role, bold=True)
    spellings = [paint.number(value, digits=count) for count in range(digits, 1, -1)]
    if abs(value) < 1:  # round to decimal places, as significant digits would need more room
        three, two, one = (
            paint.number(round(value, places)) if round(value, places) else "≈0"
            for places in (3, 2, 1)
        )
        spellings = [three, two, two.replace("0.", "."), one, one.replace("0.", ".")]
    for words in spellings if value else ["0"]:
        length = len(words) - 0.5 * words.count(".") + (0.3 if words[0] in "−≈" else 0)
        if digit * length <= room:
            return words
    return ""
