"""The four figures of an experiment."""

import colorsys
import math
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import colormaps, rc_context
from matplotlib.cm import ScalarMappable
from matplotlib.collections import PolyCollection
from matplotlib.colors import Normalize, to_hex, to_rgb
from matplotlib.markers import MarkerStyle
from matplotlib.ticker import EngFormatter, MaxNLocator
from numpy.typing import ArrayLike

from algorithms.api import Floats
from app.experiments.figures.chart import Chart, fit, settings_for, text_width
from app.experiments.figures.drawing import Drawing, Style
from app.experiments.findings import Findings, Group
from app.experiments.outcomes import curve_positions
from app.experiments.plan import AXIS_TITLES, BASELINE, Condition, Design
from app.experiments.tables import with_power_of_ten
from app.text.numbers import number

MAX_CURVES = 6
MAX_ROWS = 14
MAX_DOTS = 200
LARGEST = 1e300  # larger values would overflow in matplotlib, so they are drawn at the axis's end
MARKERS = "osD^vPX<>pdh"
DASHES = ("-", (0, (4, 2)), (0, (5, 1.5, 1, 1.5)), (0, (2, 1)), (0, (8, 2)))


def draw(name: str, findings: Findings, style: Style) -> Drawing:
    plot = {"curves": curves, "results": results, "sweep": sweep, "success": success}[name]
    with rc_context(settings_for(style, name)), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        return plot(findings, style).finish()


def curves(findings: Findings, style: Style) -> Chart:
    """The median along the budget within its quartiles, or the share of runs."""
    design, em = findings.design, style.font_size
    groups, shown = _best_groups(findings, MAX_CURVES)
    labels = [fit(group.label, style.width - 6 * em) for group in groups]
    columns = max(1, int(style.width / (max(map(text_width, labels)) + 4.5 * em)))
    legend_height = 1.6 * em * (math.ceil(len(labels) / columns) + "".join(labels).count("\n"))
    plot_height = max(20 * em, style.height - 4 * em - legend_height)
    caption = "Share of runs" if findings.yes_or_no else "Median of the runs, within the quartiles"
    chart = Chart("Progress", caption + shown, style, plot_height + legend_height)

    limits = _limits([0, 1] if findings.yes_or_no else [group.curves for group in groups])
    axes, along = chart.axes, curve_positions(design.budget)
    for rank, group in enumerate(groups):
        lower, median, upper = np.clip(group.curves, *limits)
        look = _line_style(design, group.condition, style)
        axes.fill_between(along, lower, upper, color=look["color"], alpha=0.13, linewidth=0)
        # Markers are staggered, so that curves which coincide can all be seen.
        marked = [*range(5 + 20 * rank // len(groups), len(along) - 4, 20), len(along) - 1]
        axes.plot(along, median, markevery=marked, zorder=3 - rank / len(groups), **look)
    counted = "a learner's episodes" if design.baseline_follows else AXIS_TITLES[design.axis]
    axes.set(xlim=(0, design.budget), ylim=limits, xlabel=counted.capitalize())
    axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 2.5, 5, 10], integer=True))
    axes.xaxis.set_major_formatter("{x:,.0f}" if design.budget < 1e5 else EngFormatter(sep=""))
    chart.label_measure(axes.yaxis, findings, plot_height - 4 * em)
    axes.grid(axis="y")
    tight: Any = {"handlelength": 2.6, "columnspacing": 1, "borderaxespad": 0, "frameon": False}
    chart.body.legend(axes.lines, labels, loc="outside lower center", ncols=columns, **tight)
    chart.lay_out()
    return chart


def results(findings: Findings, style: Style) -> Chart:
    """Every run's result, over its condition's median and quartiles."""
    design, em = findings.design, style.font_size
    groups, shown = _best_groups(findings, MAX_ROWS)
    caption = "A mark for each run"
    caption += "" if findings.yes_or_no else ", over the quartiles. The median is at the right"
    if any(np.isinf(group.finals).any() for group in groups):
        caption += ". Runs with no result are at the far left"
    medians = {each.label: with_power_of_ten(findings.show(each.summary[1])) for each in groups}
    chart = _chart_of_rows("Final results", caption + shown, medians, style)
    axes = chart.axes
    if findings.yes_or_no:
        axes.set(xlim=(-0.5, 1.5), xlabel=fit(design.measure.title, style.width / 2))
        axes.set_xticks([0, 1], ["No", "Yes"])
    else:
        axes.set_xlim(_limits([group.finals for group in groups]))
        chart.label_measure(axes.xaxis, findings, 0.45 * style.width)
    chart.lay_out()

    left, right = axes.get_xlim()
    for row, group in enumerate(groups):
        look = _line_style(design, group.condition, style)
        look["linestyle"] = "none"
        if not findings.yes_or_no and math.isfinite(group.summary[1]):
            lower, median, upper = np.clip(group.summary, left, right)
            axes.barh(row, upper - lower, 0.76, lower, color=look["color"], alpha=0.18)
            axes.vlines(median, row - 0.38, row + 0.38, look["color"])
        runs, finals = group.runs[:MAX_DOTS], group.finals[:MAX_DOTS]
        size = em * (0.58 if len(runs) < 50 else 0.36)
        gap_x = 1.25 * size * (right - left) / axes.bbox.width
        gap_y = 1.25 * size * len(groups) / axes.bbox.height
        x, offsets = _spread_out(finals.clip(left, right), gap_x, gap_y, findings.yes_or_no)
        axes.plot(x, row + offsets, markersize=size, gid=f"runs{row}", **look)
        chart.tooltips[f"runs{row}"] = [
            with_power_of_ten(f"Seed {design.seed(run)}: {number(final, design.measure.unit)}")
            for run, final in zip(runs, finals, strict=True)
        ]
        for run, across, offset in zip(runs, x, offsets, strict=True):
            chart.add_target(across, row + offset, 1.2 * em, 1.2 * em, run)
    return chart


def success(findings: Findings, style: Style) -> Chart:
    """The share of runs that ever succeeded, within its interval."""
    groups, shown = _best_groups(findings, MAX_ROWS)
    counts = {group.label: f"{group.successes} of {len(group.runs)}" for group in groups}
    chart = _chart_of_rows("Success rate", f"With its 95% interval{shown}", counts, style)
    axes = chart.axes
    for row, group in enumerate(groups):
        look = _line_style(findings.design, group.condition, style)
        rate = group.successes / len(group.runs)
        axes.barh(row, rate, 0.56, color=look["color"], alpha=0.25)
        axes.plot(group.interval, [row, row], "|-", color=look["color"], mec="auto", mew=2)
        axes.plot(rate, row, markersize=0.85 * style.font_size, **look)
    axes.set(xlim=(-0.04, 1.04), xlabel="Runs that ever succeeded")
    axes.set_xticks([0, 0.5, 1], ["0%", "50%", "100%"])
    chart.lay_out()
    return chart


def sweep(findings: Findings, style: Style) -> Chart:
    """A heat map: the first sweep across, and the algorithms and any second sweep down."""
    design, em = findings.design, style.font_size
    first = design.sweeps[0]
    rows = list(dict.fromkeys(_row_name(design, each) for each in design.conditions))
    plot_height = em * max(11, 2.7 * len(rows))
    caption = "Share of runs" if findings.yes_or_no else "Median of the runs"
    chart = Chart("Sweep", f"{caption}, at each value tried", style, plot_height + 4 * em)
    axes = chart.axes
    chart.label_rows(rows)
    axes.set(xlim=(-0.5, len(first.labels) - 0.5), xlabel=fit(first.title, style.width / 2))
    axes.set_frame_on(False)
    viridis = colormaps["viridis"].resampled(32)  # so few shades that the colour bar is no bitmap
    limits = _limits([group.summary[1] for group in findings.groups], margin=0)
    shades = ScalarMappable(Normalize(*limits), viridis)
    bar = chart.body.colorbar(shades, axes.inset_axes((1.04, 0, 0.05, 1)))
    bar.ax.spines[:].set_visible(False)
    bar.ax.collections[-1].set_edgecolor("face")  # or seams show between the shades
    scale = chart.label_measure(bar.ax.yaxis, findings, plot_height)
    chart.lay_out()
    _label_columns(chart, first.labels)
    chart.lay_out()

    groups = {group.condition.label: group for group in findings.groups}
    failed = {failure.condition.label: len(failure.seeds) for failure in findings.failures}
    cells, colours = [], []
    for condition in design.conditions:
        group = groups.get(condition.label)
        if condition.label in failed:
            colour, ink, words = style.grid, style.text, f"{failed[condition.label]:,} failed"
        elif group:
            shade = float(np.interp(group.summary[1], limits, (0, 1)))
            colour = to_hex(viridis(shade))
            ink = "black" if shade > 0.45 else "white"
            words = with_power_of_ten(number(scale * group.summary[1]))
        else:
            continue  # none of its runs has been made yet
        # An algorithm that lacks the swept setting has one cell, as wide as the map.
        column = condition.place[0]
        span = len(first.labels) if column is None else 1
        left, y = (column or 0) - 0.5, rows.index(_row_name(design, condition))
        right, x = left + span, left + span / 2
        cells.append([(left, y - 0.5), (right, y - 0.5), (right, y + 0.5), (left, y + 0.5)])
        colours.append(colour)
        width = axes.bbox.width * span / len(first.labels)
        fits = text_width(words) < width - 3
        if fits or condition.label in failed:
            axes.text(x, y, words if fits else "×", color=ink, ha="center", va="center")
        if group:
            chart.add_target(x, y, width, axes.bbox.height / len(rows), group.typical)
    axes.add_collection(PolyCollection(cells, facecolors=colours, edgecolors=style.paper, lw=1.5))
    return chart


def _line_style(design: Design, condition: Condition, style: Style) -> dict[str, Any]:
    """A condition's colour, marker and dashes, as arguments for matplotlib's `plot`.

    A colour stands for an algorithm or, if there is only one, for a value of the first sweep.
    """
    shape = MARKERS[design.conditions.index(condition) % len(MARKERS)]
    marker = MarkerStyle(shape).scaled(1 if shape in "osDd" else 1.3)  # to look equally heavy
    if condition.spec.algorithm == BASELINE:
        return {"color": style.series[-1], "marker": MarkerStyle("*").scaled(1.6), "linestyle": ":"}
    others = [each for each in design.conditions if each.spec.algorithm != BASELINE]
    meanings: list[object] = [each.spec.algorithm for each in others]
    if len(set(meanings)) == 1:
        meanings = [each.place[:1] for each in others]
    place = others.index(condition)
    coloured = list(dict.fromkeys(meanings))
    colour = _colour(style, coloured.index(meanings[place]), len(coloured))
    dashes = DASHES[meanings[:place].count(meanings[place]) % len(DASHES)]
    return {"color": colour, "marker": marker, "linestyle": dashes}


def _colour(style: Style, index: int, count: int) -> str:
    """One of the style's colours or, if they are too few, of `count` evenly spaced hues."""
    if count < len(style.series):  # the last colour is kept for random search
        return style.series[index]
    hue, lightness, _ = colorsys.rgb_to_hls(*to_rgb(style.series[0]))
    shade = 1.8 * lightness - 0.4 if index % 2 else lightness  # every second is less mid-grey
    return to_hex(colorsys.hls_to_rgb(hue + index / count, shade, 0.75))


def _best_groups(findings: Findings, most: int) -> tuple[list[Group], str]:
    """The best groups, with at least one of each algorithm, and a note of any left out."""
    ranked = findings.ranked()
    algorithms = [group.condition.spec.algorithm for group in ranked]
    chosen = {algorithms.index(algorithm) for algorithm in algorithms}
    for rank in range(len(ranked)):
        if len(chosen) < most:
            chosen.add(rank)
    shown = f" ({len(chosen)} of {len(ranked)} shown)" if len(chosen) < len(ranked) else ""
    return [ranked[rank] for rank in sorted(chosen)], shown


def _chart_of_rows(title: str, caption: str, notes: dict[str, str], style: Style) -> Chart:
    """A chart with a row for each label, and the label's note at the right."""
    em = style.font_size
    row_height = min(6 * em, max(2.7 * em, (style.height - 7.4 * em) / len(notes)))
    chart = Chart(title, caption, style, row_height * len(notes) + 3.5 * em)
    chart.label_rows(list(notes), list(notes.values()))
    chart.axes.grid(axis="x")
    return chart


def _label_columns(chart: Chart, labels: Sequence[str]) -> None:
    """Labels lie flat if their words fit. Otherwise they stand upright, and some may be skipped."""
    em = chart.style.font_size
    room = chart.axes.bbox.width / len(labels) - em / 4
    flat = all(text_width(word) <= room for label in labels for word in label.split())
    fitted = [fit(label, room if flat else 7 * em) for label in labels]
    thickness = 1.2 * em * max(len(label.splitlines()) for label in fitted)
    step = 1 if flat else math.ceil(thickness / (room + em / 4))
    chart.axes.set_xticks(range(0, len(labels), step), fitted[::step], rotation=0 if flat else 90)


def _row_name(design: Design, condition: Condition) -> str:
    """The row of the heat map on which a condition lies."""
    name = design.entrant(condition).label
    for second, place in zip(design.sweeps[1:], condition.place[1:], strict=True):
        if place is not None:
            name += f", {second.short} {second.labels[place]}"
    return name


def _limits(values: Sequence[ArrayLike], margin: float = 0.04) -> tuple[float, float]:
    """The range of the finite values, with a margin. It is never empty."""
    numbers = np.concatenate([np.ravel(each) for each in values]).astype(float)
    numbers = numbers[np.abs(numbers) <= LARGEST]
    low, high = (numbers.min(), numbers.max()) if len(numbers) else (0.0, 1.0)
    if math.isclose(low, high):
        room = abs(high) / 10 or 0.5
        return low - room, high + room
    return low - margin * (high - low), high + margin * (high - low)


def _spread_out(values: Floats, gap_x: float, gap_y: float, blocks: bool) -> tuple[Floats, Floats]:
    """Each mark's x, and its offset from the middle of its row, so that few marks overlap.

    Close values are stacked. Values that are all 0 or 1 are set out in `blocks` around those two.
    """
    x, offsets = values.copy(), np.zeros(len(values))
    bins = np.floor((values - values.min()) / gap_x)
    for each in np.unique(bins):
        close = bins == each
        count = int(close.sum())
        per_line = min(count, max(1, int(0.85 / gap_x))) if blocks else 1
        lines = math.ceil(count / per_line)
        line, column = np.divmod(np.arange(count), per_line)
        x[close] += (column - (per_line - 1) / 2) * gap_x
        offsets[close] = (line - (lines - 1) / 2) * min(gap_y, 0.7 / lines)
    return x, offsets
