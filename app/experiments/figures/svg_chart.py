"""What all figures share: matplotlib's settings, a heading, text that fits, and the SVG.

matplotlib lays text out in its own font, DejaVu Sans, which is the widest of the usual fonts.
The SVG holds the text as text, so a browser or the window shows it in any script.
"""

import io
import re
import warnings
from bisect import bisect
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from html import escape
from typing import Any, Literal
from xml.dom import minidom

import matplotlib
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.textpath import text_to_path

from app.experiments.figures.drawing import Drawing, Style, Target

DPI = 72
"""At this resolution, matplotlib's points are the SVG's pixels."""
LABEL_SHARE = 0.38
"""The most of a figure's width that the labels of its rows may take."""
NOT_IN_XML = re.compile(r"[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


@contextmanager
def settings_for(style: Style, name: str) -> Iterator[None]:
    """Use matplotlib's defaults and a style while drawing, whatever the user has configured."""
    settings: dict[Any, Any] = {
        **matplotlib.rcParamsDefault,
        "svg.fonttype": "none",
        "svg.hashsalt": name,  # the ids in the SVG are otherwise random
        "text.parse_math": False,
        "text.color": style.text,
        "font.family": "DejaVu Sans",
        "font.size": style.font_size,
        "figure.facecolor": style.paper,
        "axes.facecolor": "none",
        "axes.edgecolor": style.muted,
        "axes.labelcolor": style.text,
        "axes.labelpad": style.font_size / 2,
        "axes.axisbelow": True,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "grid.color": style.grid,
        "xtick.color": style.muted,
        "ytick.color": style.muted,
        "lines.linewidth": style.font_size / 6,
        "lines.markersize": style.font_size * 0.6,
        "lines.markeredgecolor": style.paper,
        "lines.markeredgewidth": 0.6,
    }
    del settings["backend"]  # setting it would import pyplot
    with matplotlib.rc_context(settings), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        yield


def text_width(words: str) -> float:
    """The width of a line of text, in pixels."""
    return text_to_path.get_text_width_height_descent(words, FontProperties(), False)[0]


def fit(words: str, room: float) -> str:
    """Text on one line if it fits a width, and otherwise on two.

    What is still too long loses its middle, since labels often differ only at their ends.
    """
    words = NOT_IN_XML.sub(" ", words)
    if text_width(words) <= room:
        return words
    first = words[: _letters_within(words, room) + 1]
    first = first.rpartition(" (")[0] or first.rpartition(" ")[0] or first[:-1]
    second = words.removeprefix(first).lstrip()
    if text_width(second) > room:
        kept = _letters_within("…" + second[::-1], room) - 1
        second = "…" + second[len(second) - kept :]
    return f"{first}\n{second}"


def _letters_within(words: str, room: float) -> int:
    return bisect(range(1, len(words) + 1), room, key=lambda count: text_width(words[:count]))


class SvgChart:
    """A figure with one pair of axes under a title and a caption."""

    def __init__(self, title: str, caption: str, style: Style, body_height: float) -> None:
        self.title = NOT_IN_XML.sub(" ", f"{title}: {caption}")
        self.style = style
        self.targets: list[Target] = []
        self.tooltips: dict[str, list[str]] = {}
        """By the gid of a line, what a browser shows over each of the line's markers."""
        em = style.font_size
        title, caption = fit(title, style.width / 1.35), fit(caption, style.width - em)
        caption_top = 1.5 * em * len(title.splitlines()) + 0.2 * em
        heading_height = caption_top + 1.25 * em * len(caption.splitlines()) + 0.6 * em
        self.height = round(heading_height + body_height)

        self.figure = Figure((style.width / DPI, self.height / DPI), DPI)
        self._canvas = FigureCanvasSVG(self.figure)
        self._layout = ConstrainedLayoutEngine(rect=(0, 0, 1, body_height / self.height))
        self.figure.text(0.002, 1 - 2 / self.height, title, size=1.15 * em, weight="bold", va="top")
        self.figure.text(0.002, 1 - caption_top / self.height, caption, c=style.muted, va="top")
        self.axes = self.figure.add_subplot()

    def label_rows(self, labels: Sequence[str]) -> None:
        """Divide the axes into rows, from the top down, with a label at the left of each."""
        self.axes.set_ylim(len(labels) - 0.5, -0.5)
        self.axes.set_yticks([])
        self.axes.spines["left"].set_visible(False)
        for row, label in enumerate(labels):
            self.write_beside(row, fit(label, LABEL_SHARE * self.style.width), "left")

    def write_beside(self, row: int, words: str, side: Literal["left", "right"]) -> None:
        """Write outside the axes, level with a row."""
        em, lines = self.style.font_size, words.splitlines()
        edge, shift, align = (0, -em / 2, "right") if side == "left" else (1, em / 2, "left")
        beside = self.axes.get_yaxis_transform()
        for number, line in enumerate(lines):  # one at a time, so that they align in any font
            offset = shift, 1.15 * em * ((len(lines) - 1) / 2 - number)
            self.axes.annotate(
                line, (edge, row), offset, beside, "offset points", ha=align, va="center_baseline"
            )

    def lay_out(self) -> None:
        """Size the axes to leave room for their labels. Call it before adding any target."""
        self._layout.execute(self.figure)

    def add_target(self, x: float, y: float, width: float, height: float, run: int) -> None:
        """Make a rectangle clickable. Its centre is a point on the axes, and its size in pixels."""
        across, up = self.axes.transData.transform((x, y))
        self.targets.append(Target(across, self.height - up, width / 2, height / 2, run))

    def finish(self) -> Drawing:
        """The figure as SVG that can stand alone or lie within a page."""
        for artist in self.figure.findobj():
            artist.set_clip_on(False)  # a marker on the edge of the axes is drawn whole
        file = io.StringIO()
        self._canvas.print_svg(file)  # type: ignore[no-untyped-call]
        document = minidom.parseString(file.getvalue())
        groups = document.getElementsByTagName("g")
        for group in groups:
            if tooltips := self.tooltips.get(group.getAttribute("id")):
                for marker, words in zip(group.getElementsByTagName("use"), tooltips, strict=True):
                    title = marker.appendChild(document.createElement("title"))
                    title.appendChild(document.createTextNode(NOT_IN_XML.sub(" ", words)))
            if group.hasAttribute("id"):
                group.removeAttribute("id")  # every figure on a page would have the same ids
        for text in groups[0].getElementsByTagName("text"):
            own_font = text.getAttribute("style")
            text.setAttribute("style", re.sub(r"font-family: [^;]*;?", "", own_font))
        width, height = round(self.style.width), self.height
        svg = (
            '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
            f'width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
            f'font-family="{escape(self.style.font)}" stroke-linejoin="round" '
            f'role="img" aria-label="{escape(self.title)}">{groups[0].toxml()}</svg>'
        )
        return Drawing(self.title, svg, self.targets)
