"""Colours, fonts and scale. Painting code reads them from `look` each time that it paints."""

import math
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPen


@dataclass(frozen=True)
class Theme:
    """Colours by role, from Okabe and Ito's palette. Those in `TEXT` are legible on `card`."""

    title: str
    dark: bool
    window: str
    card: str
    well: str  # a slightly sunken area within a card
    border: str
    grid: str
    text: str
    muted: str
    accent: str
    on_accent: str  # text on any of the `TEXT` colours
    champion: str
    crowd: str
    rival: str
    good: str
    bad: str
    gold: str
    tip: str
    sidebar: str
    on_sidebar: str
    sky: str
    horizon: str
    hills: str
    ground: str
    wall: str


TEXT = ("text", "muted", "accent", "champion", "crowd", "rival", "good", "bad", "gold")
SERIES = ("champion", "crowd", "good", "rival", "gold", "muted")  # the colours of lines, in order

_LIGHT = Theme(
    title="Light",
    dark=False,
    window="#f1f3f6",
    card="#ffffff",
    well="#f3f5f8",
    border="#d9dee5",
    grid="#e4e8ed",
    text="#18202b",
    muted="#525e6e",
    accent="#006aa8",
    on_accent="#ffffff",
    champion="#b64b00",
    crowd="#006aa8",
    rival="#9c4579",
    good="#00785a",
    bad="#b3261e",
    gold="#8a6100",
    tip="#fdf3e6",
    sidebar="#18202b",
    on_sidebar="#dde3ea",
    sky="#dcecf9",
    horizon="#f7fbfe",
    hills="#c7d7e7",
    ground="#77664f",
    wall="#2c3644",
)
THEMES = {
    "light": _LIGHT,
    "dark": Theme(
        title="Dark",
        dark=True,
        window="#11161d",
        card="#1b222c",
        well="#242d39",
        border="#344050",
        grid="#2c3643",
        text="#eef2f6",
        muted="#a7b2c0",
        accent="#56b4e9",
        on_accent="#0c1117",
        champion="#ff9440",
        crowd="#56b4e9",
        rival="#e39bc4",
        good="#35c99d",
        bad="#ff8a80",
        gold="#f0c64a",
        tip="#33291c",
        sidebar="#0b0f14",
        on_sidebar="#d3dae3",
        sky="#121c2c",
        horizon="#24344a",
        hills="#2f4259",
        ground="#51463a",
        wall="#cfd8e3",
    ),
    "projector": replace(
        _LIGHT,
        title="Projector (high contrast)",
        window="#ffffff",
        well="#f0f0f0",
        border="#4a4a4a",
        grid="#b4b4b4",
        text="#000000",
        muted="#262626",
        accent="#004f80",
        champion="#a33f00",
        crowd="#004f80",
        rival="#7d2a5c",
        good="#005a42",
        bad="#990000",
        gold="#664700",
        sidebar="#000000",
        on_sidebar="#ffffff",
        sky="#ffffff",
        horizon="#ffffff",
        hills="#e2e6ea",
        ground="#4d4030",
        wall="#000000",
    ),
}

Role = Literal["small", "body", "title", "big"]
FONT_SIZES: dict[Role, int] = {"small": 12, "body": 14, "title": 16, "big": 30}
Ends = Literal["round", "flat", "square"]
_CAPS: dict[Ends, Qt.PenCapStyle] = {
    "round": Qt.PenCapStyle.RoundCap,
    "flat": Qt.PenCapStyle.FlatCap,
    "square": Qt.PenCapStyle.SquareCap,
}


def fitting_scale(width: int, height: int, zoom: float, presenting: bool) -> float:
    """The scale for a window. In present mode, text is at least 1/40 of the window's height."""
    if presenting:
        smallest = math.ceil(height / 40) / FONT_SIZES["body"]
        return max(smallest, min(smallest * zoom, width / 640, height / 440))
    natural = min(width / 1500, height / 860)
    steps = [step for step in (1.0, 1.15, 1.5, 2.0) if step <= natural]
    largest = max(0.75, min(width / 820, height / 560))
    return round(min(max(steps, default=0.87) * zoom, largest), 2)


class Look(QObject):
    """The current theme and scale. Lengths are written for scale 1 and converted by `px`."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.theme = THEMES["light"]
        self.scale = 1.0
        self.presenting = False  # if true, lines are thicker and no text is smaller than the body's

    def update(self, theme: Theme, scale: float, presenting: bool) -> None:
        """Change the look, and emit `changed` if anything differs."""
        if (theme, scale, presenting) != (self.theme, self.scale, self.presenting):
            self.theme, self.scale, self.presenting = theme, scale, presenting
            self.changed.emit()

    def px(self, length: float) -> int:
        """Convert a length at scale 1 to pixels."""
        return round(length * self.scale)

    def colour(self, role: str, alpha: float = 1.0) -> QColor:
        """A colour of the theme by name, or any `#rrggbb`."""
        opacity = round(255 * min(1.0, max(0.0, alpha)))
        return QColor.fromRgba(opacity << 24 | _rgb(getattr(self.theme, role, role)))

    def pen(
        self,
        colour: str | QColor,
        width: float = 1.0,
        alpha: float = 1.0,
        *,
        dashed: bool = False,
        ends: Ends = "round",
    ) -> QPen:
        """A pen. For hundreds of lines, flat or square ends are much faster than round."""
        bold = 1.3 if self.presenting or self.theme is THEMES["projector"] else 1.0
        pen = QPen(self.colour(colour, alpha) if isinstance(colour, str) else colour)
        pen.setWidthF(width * self.scale * bold)
        pen.setCapStyle(_CAPS[ends])
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        if dashed:
            pen.setDashPattern([2.5, 2.5])
        return pen

    def pixel_pen(
        self, colour: str | QColor, width: float, alpha: float = 1.0, *, ends: Ends = "round"
    ) -> QPen:
        """A pen whose width is in pixels, whatever the scale. At 0 it is Qt's quick hairline."""
        pen = self.pen(colour, alpha=alpha, ends=ends)
        pen.setWidthF(width)
        return pen

    def font_size(self, role: Role = "body") -> int:
        """The size of a kind of text in pixels."""
        role = "body" if role == "small" and self.presenting else role
        return max(11, self.px(FONT_SIZES[role]))

    def font(self, role: Role = "body") -> QFont:
        """The system's font. If text does not fit in the `small` role, leave it out."""
        return typeface(self.font_size(role), False).font


@lru_cache(maxsize=4096)
def _rgb(name: str) -> int:
    if not QColor.isValidColorName(name):
        raise ValueError(f"{name!r} is neither a colour of the theme nor #rrggbb.")
    return QColor(name).rgb() & 0xFFFFFF


def mix(first: str, second: str, share: float) -> str:
    """Blend two colours, from the first at share 0 to the second at 1. Names are allowed."""
    return _mix(getattr(look.theme, first, first), getattr(look.theme, second, second), share)


@lru_cache(maxsize=1024)
def _mix(first: str, second: str, share: float) -> str:
    pairs = zip(bytes.fromhex(first[1:]), bytes.fromhex(second[1:]), strict=True)
    return "#" + bytes(round(a + share * (b - a)) for a, b in pairs).hex()


class Typeface(NamedTuple):
    font: QFont
    metrics: QFontMetricsF
    height: float
    ascent: float


@cache
def typeface(size: int, bold: bool) -> Typeface:
    """The system's font at a size in pixels, with its measurements."""
    font = QFont()
    font.setPixelSize(size)
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    metrics = QFontMetricsF(font)
    return Typeface(font, metrics, metrics.height(), metrics.ascent())


look = Look()
