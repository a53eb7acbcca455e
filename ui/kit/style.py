"""Applies the theme to Qt's own widgets, through a palette and one style sheet."""

import re
from string import Template

from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QApplication, QWidget

from resources import FOLDER
from ui.kit.theme import FONT_SIZES, look

_Role = QPalette.ColorRole
_PALETTE = {
    "window": (_Role.Window,),
    "card": (_Role.Base, _Role.Button, _Role.ToolTipBase),
    "well": (_Role.AlternateBase,),
    "text": (_Role.WindowText, _Role.Text, _Role.ButtonText, _Role.ToolTipText),
    "muted": (_Role.PlaceholderText,),
    "accent": (_Role.Highlight, _Role.Link, _Role.Accent),
    "on_accent": (_Role.HighlightedText,),
}


def apply_style(window: QWidget) -> None:
    """Apply the current look to a window and all its children."""
    palette = QPalette(look.colour("card"), look.colour("window"))
    for colour, roles in _PALETTE.items():
        for role in roles:
            palette.setColor(role, look.colour(colour))
    QApplication.setPalette(palette)
    overhang = look.px(6)
    across = look.px(4) + 2 * overhang
    sheet = Template((FOLDER / "style.qss").read_text(encoding="utf-8").partition("*/")[2])
    text = sheet.substitute(
        vars(look.theme) | {str(role): look.font_size(role) for role in FONT_SIZES},
        icons=(FOLDER / "icons").as_posix(),
        tone="dark" if look.theme.dark else "light",
        overhang=overhang,
        knob=across - 4,
        knob_radius=across // 2,
    )
    window.setStyleSheet(re.sub(r"(\d+)dp", lambda found: f"{look.px(int(found[1]))}px", text))
