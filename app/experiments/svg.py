"""A small drawing in SVG, which a browser and the window show alike."""

import html
import math
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

Point = tuple[float, float]


def escape(words: str) -> str:
    """Text for SVG. XML has no way to write control characters, so they become spaces."""
    return html.escape(re.sub(r"[\x00-\x1f\ud800-\udfff\ufffe\uffff]", " ", words))


def _guess_width(words: str) -> float:
    """Enough for the widest of the usual fonts."""
    return 0.58 * len(words) + 0.7


@dataclass(frozen=True)
class Style:
    """Colours and type. The defaults are the report's."""

    text: str = "#18202b"
    muted: str = "#525e6e"
    grid: str = "#e4e8ed"
    paper: str = "#ffffff"
    series: tuple[str, ...] = ("#bd4f00", "#006aa8", "#00785a", "#9c4579", "#8a6100", "#525e6e")
    family: str = "sans-serif"
    size: float = 13
    """Of text, in pixels. Every other length follows from it."""
    height: float = 320
    """What a figure aims for. One with many rows is taller."""
    ems: Callable[[str], float] = _guess_width
    """The width of some text, in units of its size."""


@dataclass
class Drawing:
    """Shapes in pixels from the top left, and the places that stand for runs."""

    title: str
    width: float
    height: float
    style: Style
    parts: list[str] = field(default_factory=list)
    targets: list[tuple[float, float, float, float, int]] = field(default_factory=list)
    """Each one's centre, half width, half height and run."""

    def measure(self, words: str) -> float:
        """How wide a line of text is."""
        return self.style.ems(words) * self.style.size

    def text(
        self,
        x: float,
        y: float,
        words: str,
        colour: str = "",
        anchor: str = "start",
        *,
        bold: bool = False,
        room: float = math.inf,
    ) -> None:
        """A line of text whose middle is at height y, shortened to fit its `room`.

        The middle goes first, since labels often differ only at their ends.
        """
        whole = words
        for kept in range(len(whole) // 2, 0, -1):
            if self.measure(words) > room + 0.5:
                words = f"{whole[: kept - 1]}…{whole[-kept:]}"
        self._add(
            "text",
            escape(words),
            x=x,
            y=y + 0.35 * self.style.size,
            text_anchor=anchor,
            fill=colour or self.style.muted,
            font_weight=600 if bold else 400,
        )

    def line(self, points: Iterable[Point], colour: str, width: float = 1, dash: str = "") -> None:
        """A line through points. Its width and dashes are for text of 13 pixels."""
        scale = self.style.size / 13
        dashes = " ".join(f"{float(length) * scale:g}" for length in dash.split()) or "none"
        self._add(
            "polyline",
            points=_path(points),
            fill="none",
            stroke=colour,
            stroke_width=width * scale,
            stroke_dasharray=dashes,
            stroke_linejoin="round",
        )

    def area(self, points: Iterable[Point], colour: str, opacity: float = 1) -> None:
        """A filled shape."""
        self._add("polygon", points=_path(points), fill=colour, fill_opacity=f"{opacity:g}")

    def box(
        self, left: float, top: float, right: float, bottom: float, colour: str, opacity: float = 1
    ) -> None:
        """A filled rectangle."""
        self.area([(left, top), (right, top), (right, bottom), (left, bottom)], colour, opacity)

    def dot(self, x: float, y: float, radius: float, colour: str, note: str = "") -> None:
        """A dot, with a note that a browser shows on hover."""
        title = f"<title>{escape(note)}</title>" if note else ""
        self._add("circle", title, cx=x, cy=y, r=radius, fill=colour, fill_opacity="0.8")

    def run_at(self, x: float, y: float) -> int | None:
        """The run that a point stands for, if any."""
        near = [
            (math.hypot(x - across, y - down), run)
            for across, down, wide, tall, run in self.targets
            if abs(x - across) <= wide and abs(y - down) <= tall
        ]
        return min(near)[1] if near else None

    def svg(self) -> str:
        """The whole drawing as a document."""
        style, width, height = self.style, round(self.width), round(self.height)
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="0 0 {width} {height}" font-family="{escape(style.family)}" '
            f'font-size="{style.size:g}" role="img" aria-label="{escape(self.title)}">'
            f'<rect width="{width}" height="{height}" fill="{style.paper}"/>'
            f"{''.join(self.parts)}</svg>"
        )

    def _add(self, tag: str, inside: str = "", **attributes: float | str) -> None:
        written = " ".join(
            f'{name.replace("_", "-")}="{value if isinstance(value, str) else round(value, 1)}"'
            for name, value in attributes.items()
        )
        self.parts.append(f"<{tag} {written}>{inside}</{tag}>")


def _path(points: Iterable[Point]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
