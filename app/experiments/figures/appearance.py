"""How conditions and numbers appear in every figure."""

import colorsys
import math
from typing import Any

from matplotlib.axis import Axis
from matplotlib.colors import to_hex, to_rgb
from matplotlib.markers import MarkerStyle
from matplotlib.ticker import MaxNLocator

from app.experiments.figures.drawing import Style
from app.experiments.figures.svg_chart import fit, text_width
from app.experiments.findings import Findings
from app.experiments.plan import BASELINE, Condition, Design
from app.experiments.tables import times_ten_to

MARKERS = "osD^vPX<>pdh"
MARKER_SCALES = {"o": 1.1, "s": 0.95, "D": 0.9, "d": 1.05}
"""Shapes are scaled to look equally heavy. Those not listed here are scaled by 1.3."""
DASHES = ("-", (0, (4, 2)), (0, (5, 1.5, 1, 1.5)), (0, (2, 1)), (0, (8, 2)))


def line_style(design: Design, condition: Condition, style: Style) -> dict[str, Any]:
    """A condition's colour, marker and dashes, as arguments for matplotlib's `plot`.

    A colour stands for an algorithm or, if there is only one, for a value of the first sweep.
    """
    one_algorithm = len(set(design.algorithms) - {BASELINE}) == 1

    def meaning(other: Condition) -> object:
        algorithm = other.spec.algorithm
        return other.place[:1] if one_algorithm and algorithm != BASELINE else algorithm

    meanings = [meaning(other) for other in design.conditions]
    number = design.conditions.index(condition)
    shape = MARKERS[number % len(MARKERS)]
    marker = MarkerStyle(shape).scaled(MARKER_SCALES.get(shape, 1.3))
    if meanings[number] == BASELINE:
        return {"color": style.series[-1], "marker": marker, "linestyle": ":"}
    coloured = [each for each in dict.fromkeys(meanings) if each != BASELINE]
    colour = _palette(style, len(coloured))[coloured.index(meanings[number])]
    dashes = DASHES[meanings[:number].count(meanings[number]) % len(DASHES)]
    return {"color": colour, "marker": marker, "linestyle": dashes}


def _palette(style: Style, count: int) -> list[str]:
    """The style's colours or, if they are too few, evenly spaced hues."""
    if count < len(style.series):
        return list(style.series)
    hue, lightness, _ = colorsys.rgb_to_hls(*to_rgb(style.series[0]))
    shades = lightness, 1.8 * lightness - 0.4  # every second one is further from mid-grey
    return [to_hex(colorsys.hls_to_rgb(hue + n / count, shades[n % 2], 0.75)) for n in range(count)]


def label_measure(axis: Axis, findings: Findings, length: float, style: Style) -> float:
    """Put ticks and a title on an axis that shows the measure and is about `length` pixels long.

    The unit goes in the title, and so does a power of ten if the values are tiny or huge.
    Returns the factor by which a value is multiplied to give its label.
    """
    unit = "%" if findings.yes_or_no else findings.measure.unit
    scale = 100.0 if unit == "%" else 1.0
    ends = axis.get_view_interval()
    power = math.floor(math.log10(scale * max(map(abs, ends))))
    if not -3 <= power <= 5:
        scale /= 10.0**power
        unit = f"{times_ten_to(power)} {unit}".strip()

    def tick_text(value: float, _: object = None) -> str:
        return f"{round(value * scale, 12) + 0.0:,.12g}".replace("-", "−")

    def locator(count: float) -> MaxNLocator:
        return MaxNLocator(max(2, min(7, int(count))), steps=[1, 2, 5, 10])

    widest = max(text_width(tick_text(value)) for value in locator(7).tick_values(*ends))
    room = widest if axis is axis.axes.xaxis else style.font_size
    axis.set_major_locator(locator(length / (room + style.font_size)))
    axis.set_major_formatter(tick_text)
    axis.set_label_text(fit(findings.measure.title + (f" ({unit})" if unit else ""), length))
    return scale
