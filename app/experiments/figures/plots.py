"""The four figures of an experiment."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib import colormaps
from matplotlib.cm import ScalarMappable
from matplotlib.collections import PolyCollection
from matplotlib.colors import Normalize, to_hex
from matplotlib.ticker import EngFormatter, MaxNLocator, PercentFormatter
from numpy.typing import ArrayLike

from algorithms.api import Floats
from app.experiments.figures.appearance import label_measure, line_style
from app.experiments.figures.drawing import Drawing, Style
from app.experiments.figures.svg_chart import SvgChart, fit, text_width
from app.experiments.findings import Findings, Group
from app.experiments.outcomes import curve_positions
from app.experiments.plan import AXIS_TITLES, Condition
from app.experiments.tables import with_power_of_ten
from app.text.numbers import number

MAX_CURVES = 6
MAX_ROWS = 14
MAX_DOTS = 200
LARGEST = 1e300
"""Larger values would overflow in matplotlib, so they are drawn at the end of the axis."""


def curves(findings: Findings, style: Style) -> Drawing:
    """The median along the budget within its quartiles, or the share of runs."""
    design, em = findings.design, style.font_size
    groups, shown = _best_groups(findings, MAX_CURVES)
    labels = [fit(group.label, style.width - 5 * em) for group in groups]
    widths = [max(map(text_width, label.splitlines())) + 4.5 * em for label in labels]
    columns = len(labels) if sum(widths) < style.width else max(1, int(style.width / max(widths)))
    legend_rows = math.ceil(len(labels) / columns)
    columns = math.ceil(len(labels) / legend_rows)
    legend_height = 1.6 * em * (legend_rows + "".join(labels).count("\n"))
    plot_height = max(20 * em, style.height - 3.5 * em - legend_height)
    caption = "Share of runs" if findings.yes_or_no else "Median of the runs, within the quartiles"
    chart = SvgChart("Progress", caption + shown, style, plot_height + legend_height)

    limits = _limits([0, 1] if findings.yes_or_no else [group.curves for group in groups])
    axes, along, lines = chart.axes, curve_positions(design.budget), []
    for rank, group in enumerate(groups):
        lower, median, upper = np.clip(group.curves, *limits)
        look = line_style(design, group.condition, style)
        axes.fill_between(along, lower, upper, color=look["color"], alpha=0.13, linewidth=0)
        # Markers are staggered, so that curves which coincide can all be seen.
        marked = [*range(5 + 20 * rank // len(groups), len(along) - 4, 20), len(along) - 1]
        lines += axes.plot(along, median, markevery=marked, zorder=3 - rank / len(groups), **look)
    axes.set_xlim(0, design.budget)
    axes.set_ylim(limits)
    axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 2.5, 5, 10], integer=True))
    axes.xaxis.set_major_formatter("{x:,.0f}" if design.budget < 1e5 else EngFormatter(sep=""))
    counted = "a learner's episodes" if design.baseline_follows else AXIS_TITLES[design.axis]
    axes.set_xlabel(counted.capitalize())
    label_measure(axes.yaxis, findings, plot_height - 4 * em, style)
    axes.grid(axis="y")
    spacing = {"handlelength": 2.6, "columnspacing": 1, "borderaxespad": 0, "frameon": False}
    chart.figure.legend(lines, labels, loc="outside lower center", ncols=columns, **spacing)
    chart.lay_out()
    return chart.finish()


def results(findings: Findings, style: Style) -> Drawing:
    """Every run's result, over its condition's median and quartiles."""
    design, em = findings.design, style.font_size
    groups, shown = _best_groups(findings, MAX_ROWS)
    caption = "A mark for each run"
    caption += "" if findings.yes_or_no else ", over the quartiles. The median is at the right"
    if any(np.isinf(group.finals).any() for group in groups):
        caption += ". Runs with no result are at the far left"
    medians = [with_power_of_ten(findings.show(group.summary[1])) for group in groups]
    chart = _chart_of_rows("Final results", caption + shown, groups, medians, style)
    axes = chart.axes
    if findings.yes_or_no:
        axes.set_xlim(-0.5, 1.5)
        axes.set_xticks([0, 1], ["No", "Yes"])
        axes.set_xlabel(fit(findings.measure.title, style.width / 2))
        axes.axvline(0.5, color=style.grid, linewidth=1)
    else:
        axes.set_xlim(_limits([group.finals for group in groups]))
        label_measure(axes.xaxis, findings, 0.45 * style.width, style)
        axes.grid(axis="x")
    chart.lay_out()

    left, right = axes.get_xlim()
    for row, group in enumerate(groups):
        look = line_style(design, group.condition, style)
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
            with_power_of_ten(f"Seed {design.seed(run)}: {number(final, findings.measure.unit)}")
            for run, final in zip(runs, finals, strict=True)
        ]
        for run, across, offset in zip(runs, x, offsets, strict=True):
            chart.add_target(across, row + offset, 1.2 * em, 1.2 * em, run)
    return chart.finish()


def success(findings: Findings, style: Style) -> Drawing:
    """The share of runs that ever succeeded, within its interval."""
    groups, shown = _best_groups(findings, MAX_ROWS)
    counts = [f"{group.successes} of {len(group.runs)}" for group in groups]
    chart = _chart_of_rows("Success rate", f"With its 95% interval{shown}", groups, counts, style)
    axes = chart.axes
    for row, group in enumerate(groups):
        look = line_style(findings.design, group.condition, style)
        rate = group.successes / len(group.runs)
        axes.barh(row, rate, 0.56, color=look["color"], alpha=0.25)
        axes.hlines(row, *group.interval, look["color"])
        axes.vlines(group.interval, row - 0.12, row + 0.12, look["color"])
        axes.plot(rate, row, markersize=0.85 * style.font_size, **look)
    axes.set_xlim(-0.04, 1.04)
    axes.set_xticks([0, 0.5, 1])
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.set_xlabel("Runs that ever succeeded")
    axes.grid(axis="x")
    chart.lay_out()
    return chart.finish()


def sweep(findings: Findings, style: Style) -> Drawing:
    """A heat map: the first sweep across, and the algorithms and any second sweep down."""
    design, em = findings.design, style.font_size
    first = design.sweeps[0]
    rows = list(dict.fromkeys(_row_name(findings, each) for each in design.conditions))
    plot_height = em * max(11, 2.7 * len(rows))
    caption = "Share of runs" if findings.yes_or_no else "Median of the runs"
    chart = SvgChart("Sweep", f"{caption}, at each value tried", style, plot_height + 4.5 * em)
    axes = chart.axes
    chart.label_rows(rows)
    axes.spines[:].set_visible(False)
    axes.set_xlim(-0.5, len(first.labels) - 0.5)
    axes.set_xlabel(fit(first.title, style.width / 2))
    low, high = _limits([group.summary[1] for group in findings.groups], margin=0)
    viridis = colormaps["viridis"].resampled(32)  # so few shades that the colour bar is no bitmap
    shades = ScalarMappable(Normalize(low, high), viridis)
    bar = chart.figure.colorbar(shades, axes.inset_axes((1.04, 0, 0.05, 1)))
    bar.ax.spines[:].set_visible(False)
    bar.ax.collections[-1].set_edgecolor("face")  # or seams show between the shades
    scale = label_measure(bar.ax.yaxis, findings, plot_height, style)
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
            shade = float(np.interp(group.summary[1], (low, high), (0, 1)))
            colour = to_hex(viridis(shade))
            ink = "black" if shade > 0.45 else "white"
            words = with_power_of_ten(number(scale * group.summary[1]))
        else:
            continue  # none of its runs has been made yet
        # An algorithm that lacks the swept setting has one cell, as wide as the map.
        column = condition.place[0]
        span = len(first.labels) if column is None else 1
        left, y = (column or 0) - 0.5, rows.index(_row_name(findings, condition))
        right, x = left + span, left + span / 2
        cells.append([(left, y - 0.5), (right, y - 0.5), (right, y + 0.5), (left, y + 0.5)])
        colours.append(colour)
        width = axes.bbox.width * span / len(first.labels)
        if text_width(words) < width - 3:
            axes.text(x, y, words, color=ink, ha="center", va="center")
        elif condition.label in failed:
            axes.text(x, y, "×", color=ink, ha="center", va="center")
        if group:
            chart.add_target(x, y, width, axes.bbox.height / len(rows), group.typical)
    axes.add_collection(PolyCollection(cells, facecolors=colours, edgecolors=style.paper, lw=1.5))
    return chart.finish()


PLOTS = {"curves": curves, "results": results, "sweep": sweep, "success": success}


def _best_groups(findings: Findings, most: int) -> tuple[list[Group], str]:
    """Each algorithm's best group, and more of the best while there is room, best first.

    The text is for the caption, and says if any were left out.
    """
    ranked = findings.ranked()
    algorithms = [group.condition.spec.algorithm for group in ranked]
    chosen = {algorithms.index(algorithm) for algorithm in algorithms}
    for rank in range(len(ranked)):
        if len(chosen) < most:
            chosen.add(rank)
    shown = f" ({len(chosen)} of {len(ranked)} shown)" if len(chosen) < len(ranked) else ""
    return [ranked[rank] for rank in sorted(chosen)], shown


def _chart_of_rows(
    title: str, caption: str, groups: Sequence[Group], notes: Sequence[str], style: Style
) -> SvgChart:
    """A chart with a row for each group, which has a label at its left and a note at its right."""
    em = style.font_size
    row_height = min(6 * em, max(2.7 * em, (style.height - 7.4 * em) / len(groups)))
    chart = SvgChart(title, caption, style, row_height * len(groups) + 4 * em)
    chart.label_rows([group.label for group in groups])
    for row, note in enumerate(notes):
        chart.write_beside(row, note, "right")
    return chart


def _label_columns(chart: SvgChart, labels: Sequence[str]) -> None:
    """Labels lie flat if their words fit. Otherwise they stand upright, and some may be skipped."""
    em = chart.style.font_size
    room = chart.axes.bbox.width / len(labels) - em / 4
    flat = all(text_width(word) <= room for label in labels for word in label.split())
    fitted = [fit(label, room if flat else 7 * em) for label in labels]
    thickness = 1.2 * em * max(len(label.splitlines()) for label in fitted)
    step = 1 if flat else math.ceil(thickness / (room + em / 4))
    chart.axes.set_xticks(range(0, len(labels), step), fitted[::step], rotation=0 if flat else 90)


def _row_name(findings: Findings, condition: Condition) -> str:
    """The row of the heat map on which a condition lies."""
    name = findings.design.entrant(condition).label
    for second, place in zip(findings.design.sweeps[1:], condition.place[1:], strict=True):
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


def _spread_out(
    values: Floats, gap_x: float, gap_y: float, in_blocks: bool
) -> tuple[Floats, Floats]:
    """Each mark's x, and its offset from the middle of its row, so that few marks overlap.

    Close values are stacked. Values that are all 0 or 1 are set out `in_blocks` around those two.
    """
    x, offsets = values.copy(), np.zeros(len(values))
    bins = np.floor((values - values.min()) / gap_x)
    for each in np.unique(bins):
        close = bins == each
        count = int(close.sum())
        per_line = min(count, max(1, int(0.85 / gap_x))) if in_blocks else 1
        lines = math.ceil(count / per_line)
        line, column = np.divmod(np.arange(count), per_line)
        x[close] += (column - (per_line - 1) / 2) * gap_x
        offsets[close] = (line - (lines - 1) / 2) * min(gap_y, 0.7 / lines)
    return x, offsets
