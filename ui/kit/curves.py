"""Turns histories into the few hundred points that a chart draws."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from algorithms.api import Floats
from app.catalog.labs import Chart
from app.run.record import Record
from app.text.labels import show_value
from ui.kit.theme import SERIES

CHART_ROWS = 16_384  # a chart reads at most this many rows, evenly spaced
POINTS = 512  # a line has at most this many points, each the mean of several rows


@dataclass(frozen=True)
class Line:
    """A curve. A curve without a label is drawn thin and faint."""

    x: Floats
    y: Floats
    colour: str
    label: str = ""
    dashed: bool = False
    aside: bool = False  # if true, the line has its own scale: 0 at the bottom and 1 at the top


@dataclass(frozen=True)
class Band:
    x: Floats
    low: Floats
    high: Floats
    colour: str


@dataclass
class Plot:
    x_name: str
    unit: str = ""
    log: bool = False
    floor: float | None = None
    lines: list[Line] = field(default_factory=list)
    bands: list[Band] = field(default_factory=list)
    # The x and the label of each change that the user made.
    marks: list[tuple[float, str]] = field(default_factory=list)
    cursor: float | None = None  # the x to which the run has been rewound


def thin(values: Floats) -> Floats:
    """Reduce to about `POINTS` values by averaging neighbours. The first and last are kept."""
    if len(values) <= POINTS:
        return values
    size = 1 << ((len(values) - 1) // POINTS).bit_length()
    starts = np.arange(1, len(values) - 1, size)
    means = np.add.reduceat(values[:-1], starts) / np.diff(starts, append=len(values) - 1)
    return np.concatenate([values[:1], means, values[-1:]])


def running_mean(values: Floats) -> Floats:
    """A trailing mean over a thirtieth of the values, and at least five. NaN is skipped."""
    span, known = max(5, len(values) // 30), np.isfinite(values)
    totals, counts = np.cumsum(np.where(known, values, 0)), np.cumsum(known)
    totals[span:] -= totals[:-span]
    counts[span:] -= counts[:-span]
    return np.where(counts, totals / np.maximum(counts, 1), np.nan)


def plot_run(chart: Chart, record: Record, ghost: Mapping[str, Floats], x_name: str) -> Plot:
    """One run's chart, against its rounds."""
    plot = Plot(x_name, chart.unit, chart.log, chart.floor)
    rows = record.history.sample(CHART_ROWS)
    first = next(iter(chart.lines))
    if first in ghost:
        y = running_mean(ghost[first]) if chart.smooth else ghost[first]
        plot.lines.append(Line(thin(ghost["round"]), thin(y), "muted", "before", dashed=True))
    if not rows:
        return plot
    x = thin(rows["round"])
    colours = ("crowd", "champion", "rival", "gold") if chart.smooth else SERIES  # green is for ε
    if chart.band and chart.band[0] in rows:
        plot.bands.append(Band(x, thin(rows[chart.band[0]]), thin(rows[chart.band[1]]), "crowd"))
    for column, name in chart.aside.items():
        if column in rows:
            plot.lines.append(Line(x, thin(rows[column]), "good", name, dashed=True, aside=True))
    for (column, name), colour in zip(chart.lines.items(), colours, strict=False):
        if column in rows:
            y = rows[column]
            if chart.smooth and column == first:
                plot.lines.append(Line(x, thin(y), colour))
            smooth = chart.smooth and not column.startswith("greedy")
            plot.lines.append(Line(x, thin(running_mean(y) if smooth else y), colour, name))
    plot.marks = [(at + 0.5, words) for at, words in marks(record)]
    if record.moment.round < len(record.history):
        plot.cursor = record.moment.round
    return plot


def plot_race(chart: Chart, records: Sequence[Record], names: Sequence[str], axis: str) -> Plot:
    """The chart's first line for each run, against evaluations or steps."""
    plot = Plot(axis, chart.unit, chart.log, chart.floor)
    column = next(iter(chart.lines))
    for record, name, colour in zip(records, names, SERIES, strict=False):
        rows = record.history.sample(CHART_ROWS)
        if column in rows:
            y = running_mean(rows[column]) if chart.smooth else rows[column]
            plot.lines.append(Line(thin(rows[axis]), thin(y), colour, name))
            plot.marks += [(record.history.row(max(at - 1, 0))[axis], w) for at, w in marks(record)]
    if 0 < records[0].moment.round < len(records[0].history):
        plot.cursor = records[0].history.row(records[0].moment.round - 1)[axis]
    return plot


def marks(record: Record) -> list[tuple[int, str]]:
    """The round and a label for each change to a setting or plug-in. A slider drag counts once."""
    found: list[tuple[int, str, str]] = []
    near = max(2, len(record.history) // 25)
    for change in record.changes:
        if change.command or change.target == "loop" or change.at.round > len(record.history):
            continue
        declared = record.spec.declared(change.target)[change.name]
        if not declared.hidden:
            if found and found[-1][1] == change.name and change.at.round - found[-1][0] <= near:
                found.pop()
            value = "edited" if declared.from_file else show_value(declared, change.value)
            found.append((change.at.round, change.name, f"{declared.title}: {value}"))
    described = [(at, words) for at, _, words in found[-50:]]
    for change in record.changes:
        if change.is_edit:
            described.append((change.at.round, f"{change.value['name']}.py edited"))
    return sorted(described)
