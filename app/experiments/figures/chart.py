"""What all figures share: matplotlib's settings, a heading, labels that fit, and the SVG.

matplotlib lays text out in its own font, DejaVu Sans, which is the widest of the usual fonts.
The SVG holds the text as text, so a browser or the window shows it in any script.
"""

import io
import math
import re
import textwrap
from collections.abc import Sequence
from html import escape
from typing import Any
from xml.dom import minidom

import matplotlib
from matplotlib.axis import Axis
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.textpath import text_to_path
from matplotlib.ticker import MaxNLocator

from app.experiments.figures.drawing import Drawing, Style, Target
from app.experiments.findings import Findings
from app.experiments.tables import times_ten_to

DPI = 72  # at this resolution, matplotlib's points are the SVG's pixels
LABEL_SHARE = 0.36  # the most of a figure's width that the labels of its rows may take
NOT_IN_XML = re.compile(r"[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


def settings_for(style: Style, name: str) -> dict[Any, Any]:
    """All of matplotlib's settings, so that nothing the user has configured shows in a figure."""
    settings: dict[Any, Any] = {
        **matplotlib.rcParamsDefault,
        "svg.fonttype": "none",
        "svg.hashsalt": name,  # the ids in the SVG are otherwise random
        "text.parse_math": False,
        **dict.fromkeys(["text.color", "axes.labelcolor"], style.text),
        **dict.fromkeys(["axes.edgecolor", "xtick.color", "ytick.color"], style.muted),
        **dict.fromkeys(["figure.facecolor", "lines.markeredgecolor"], style.paper),
        "font.family": "DejaVu Sans",
        "font.size": style.font_size,
        "axes.facecolor": "none",
        "axes.labelpad": style.font_size / 2,
        "axes.axisbelow": True,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "grid.color": style.grid,
        "lines.linewidth": style.font_size / 6,
        "lines.markersize": style.font_size * 0.6,
        "lines.markeredgewidth": 0.6,
    }
    del settings["backend"]  # setting it would import pyplot
    return settings


def text_width(words: str) -> float:
    """The width of a text's longest line, in pixels."""
    measure = text_to_path.get_text_width_height_descent
    return max(measure(line, FontProperties(), False)[0] for line in words.split("\n"))


def fit(words: str, room: float) -> str:
    """Text on two lines at most. Any excess is cut from the middle, as labels differ at the end."""
    words = NOT_IN_XML.sub(" ", words)
    if not words.strip() or (width := text_width(words)) <= room:
        return words
    letters = max(2, int(len(words) * room / width))
    first, *others = textwrap.wrap(words, letters)
    second = " ".join(others)
    if text_width(second) > room:
        second = "…" + second[1 - letters :]
    return f"{first}\n{second}"


class Chart:
    """A figure with one pair of axes under a title and a caption."""

    def __init__(self, title: str, caption: str, style: Style, body_height: float) -> None:
        self.title = f"{title}: {caption}"
        self.style = style
        self.targets: list[Target] = []
        self.tooltips: dict[str, list[str]] = {}  # by a line's gid, a text for each marker
        self.height = round(body_height + 4 * style.font_size)
        self.figure = Figure((style.width / DPI, self.height / DPI), DPI)
        self._canvas = FigureCanvasSVG(self.figure)
        self.figure.suptitle(title, x=0.002, ha="left", weight="bold")
        self.body = self.figure.add_subfigure(self.figure.add_gridspec()[0])
        self.body.suptitle(caption, x=0.002, ha="left", size="medium", c=style.muted, wrap=True)
        self.axes = self.body.add_subplot()

    def label_rows(self, labels: Sequence[str], notes: Sequence[str] = ()) -> None:
        """Divide the axes into rows, each with a label at its left and any note at its right."""
        axes, gap = self.axes, self.style.font_size / 2
        axes.set(ylim=(len(labels) - 0.5, -0.5), yticks=[])
        axes.spines["left"].set_visible(False)
        # All text is aligned at the left, since only then does it stay aligned in another font.
        fitted = [fit(label, LABEL_SHARE * self.style.width) for label in labels]
        indent = max(map(text_width, fitted)) + gap
        beside = axes.get_yaxis_transform()
        for row, label in enumerate(fitted):
            axes.annotate(label, (0, row), (-indent, 0), beside, "offset points", va="center")
        for row, note in enumerate(notes):
            axes.annotate(note, (1, row), (gap, 0), beside, "offset points", va="center")

    def label_measure(self, axis: Axis, findings: Findings, length: float) -> float:
        """Put ticks and a title on an axis that shows the measure, and is about `length` long.

        The unit goes in the title, and so does a power of ten if the values are tiny or huge.
        Returns the factor by which a value is multiplied to give its label.
        """
        unit = findings.unit
        scale = 100.0 if unit == "%" else 1.0
        power = math.floor(math.log10(scale * max(map(abs, axis.get_view_interval()))))
        if not -3 <= power <= 5:
            scale /= 10.0**power
            unit = f"{times_ten_to(power)} {unit}".strip()

        def tick_text(value: float, _: object = None) -> str:
            return f"{round(value * scale, 12) + 0.0:,.12g}".replace("-", "−")

        locator = MaxNLocator("auto", steps=[1, 2, 5, 10])
        axis.set_major_locator(locator)
        if axis is self.axes.xaxis:  # matplotlib assumes that every number is short
            widest = max(text_width(tick_text(value)) for value in locator())
            locator.set_params(nbins=max(2, int(length / (widest + self.style.font_size))))
        axis.set_major_formatter(tick_text)
        title = findings.design.measure.title
        if unit and unit not in title.lower().split():
            title = f"{title} ({unit})"
        axis.set_label_text(fit(title, length))
        return scale

    def lay_out(self) -> None:
        """Size the axes to leave room for their labels. Call it before adding any target."""
        ConstrainedLayoutEngine().execute(self.figure)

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
