"""An experiment's figures. Each takes its findings, a style and a width."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from algorithms.api import Floats
from app.experiments.findings import Findings, Group
from app.experiments.outcomes import marks
from app.experiments.plan import AXIS_TITLES, BASELINE
from app.experiments.svg import Drawing, Point, Style
from app.text.numbers import number, ticks

MAX_CURVES = 6
MAX_ROWS = 14
MAX_DOTS = 200
BOLD = 1.16
"""How much wider bold text is, in the widest of the usual fonts."""
DASHES = ("", "8 4", "2 3", "10 3 2 3", "4 4")
FAILED_CELL = "#d9dee5"
VIRIDIS = (
    (68, 1, 84),
    (71, 45, 123),
    (59, 82, 139),
    (44, 114, 142),
    (33, 145, 140),
    (40, 174, 128),
    (94, 201, 98),
    (173, 220, 48),
    (253, 231, 37),
)
"""Nine even stops of van der Walt and Smith's colour map (CC0)."""


@dataclass(frozen=True)
class Scale:
    """From values to pixels."""

    low: float
    high: float
    start: float
    end: float

    def __call__(self, value: float) -> float:
        share = (value - self.low) / (self.high - self.low)
        return self.start + min(1.0, max(0.0, share)) * (self.end - self.start)


def curves(findings: Findings, style: Style, width: float) -> Drawing:
    """The median along the budget within its quartiles, or the share of runs."""
    design, groups, em = findings.design, _leading(findings, MAX_CURVES), style.size
    groups.sort(key=lambda group: -_height(group, -math.inf))  # the order of their labels
    what = "share of runs" if findings.yes_or_no else "median and quartiles"
    height = max(style.height, (1.3 * len(groups) + 9) * em)
    drawing = _titled(findings.measure.title, what + _of(groups, findings), style, width, height)
    low, high = (0.0, 1.0) if findings.yes_or_no else _span([group.curves for group in groups])
    y = Scale(low, high, height - 3.4 * em, 4.2 * em)
    levels = {y(value): findings.show(value) for value in ticks(low, high, 5)}
    labels = min(0.36 * width, BOLD * max(drawing.measure(group.label) for group in groups))
    left = max(map(drawing.measure, levels.values()), default=0) + 0.7 * em
    x = Scale(0, design.budget, left, width - labels - 2.6 * em)
    for level, words in levels.items():
        drawing.line([(x.start, level), (x.end, level)], style.grid)
        drawing.text(x.start - 0.5 * em, level, words, anchor="end")
    for value in ticks(0, design.budget, (x.end - x.start) / (4.5 * em), whole=True):
        drawing.text(x(value), y.start + em, _count(value), anchor="middle")
    across = "a learner's episodes" if design.baseline_follows else AXIS_TITLES[design.axis]
    drawing.text((x.start + x.end) / 2, height - 0.9 * em, across, "", "middle")

    along = [x(mark) for mark in marks(design.budget)]
    ends = _apart([y(_height(g, low)) for g in groups], 1.3 * em, y)

    def points(row: Floats) -> list[Point]:
        return [(at, y(value)) for at, value in zip(along, row, strict=True) if np.isfinite(value)]

    for group in groups:
        if band := points(group.curves[0]) + points(group.curves[2])[::-1]:
            drawing.area(band, _ink(findings, group, style)[0], 0.14)
    for group, end in zip(groups, ends, strict=True):
        colour, dash = _ink(findings, group, style)
        if middle := points(group.curves[1]):
            drawing.line(middle, colour, 2.4, dash)
        if len(middle) == 1:  # its first generation took the whole budget
            drawing.dot(*middle[0], 0.3 * em, colour)
        drawing.line([(x.end + 0.4 * em, end), (x.end + 2 * em, end)], colour, 2.4, dash)
        drawing.text(x.end + 2.4 * em, end, group.label, colour, bold=True, room=labels / BOLD)
    return drawing


def spread(findings: Findings, style: Style, width: float) -> Drawing:
    """Every run's result, over its condition's median and quartiles."""
    groups, em = _leading(findings, MAX_ROWS), style.size
    about = "a dot for each run" + (
        "" if findings.yes_or_no else "; quartiles; the median at the right"
    )
    notes = [findings.show(group.summary[1]) for group in groups]
    drawing, left, right, rows = _rows(
        "Final results", about, findings, groups, notes, style, width
    )
    x = Scale(*_span([group.finals for group in groups]), left, right)
    if findings.yes_or_no:
        x = Scale(-0.5, 1.5, left, right)
        _rule(drawing, {x(0): "no", x(1): "yes"}, lines=False)
        drawing.line([(x(0.5), rows[0] - em), (x(0.5), rows[-1] + em)], style.grid)
    else:
        widest = max(drawing.measure(findings.show(end)) for end in (x.low, x.high))
        shown = ticks(x.low, x.high, (right - left) / (widest + em))
        _rule(drawing, {x(value): findings.show(value) for value in shown})
    for group, y in zip(groups, rows, strict=True):
        colour = _ink(findings, group, style)[0]
        if not findings.yes_or_no and math.isfinite(group.summary[1]):
            lower, middle, upper = map(x, group.summary)
            drawing.box(lower, y - 0.95 * em, upper, y + 0.95 * em, colour, 0.16)
            drawing.line([(middle, y - 0.95 * em), (middle, y + 0.95 * em)], colour, 2.4)
        places = _swarm([x(value) for value in group.finals[:MAX_DOTS]], x, em, findings.yes_or_no)
        for run, value, (across, down) in zip(group.runs, group.finals, places, strict=False):
            note = f"Seed {findings.design.spec(run).seed}: {number(value, findings.measure.unit)}"
            drawing.dot(across, y + down, (0.3 if len(places) < 50 else 0.18) * em, colour, note)
            drawing.targets.append((across, y + down, 0.6 * em, 0.6 * em, run))
    return drawing


def success(findings: Findings, style: Style, width: float) -> Drawing:
    """The share of runs that ever succeeded, within its interval."""
    groups, em = _leading(findings, MAX_ROWS), style.size
    notes = [f"{group.successes} of {len(group.runs)}" for group in groups]
    about = "runs that ever succeeded, 95% interval"
    drawing, left, right, rows = _rows("Success rate", about, findings, groups, notes, style, width)
    x = Scale(0, 1, left, right)
    _rule(drawing, {x(share): number(share, "%") for share in (0, 0.5, 1)})
    for group, y in zip(groups, rows, strict=True):
        colour, (low, high) = _ink(findings, group, style)[0], map(x, group.interval)
        rate = x(group.successes / len(group.runs))
        drawing.box(left, y - 0.65 * em, rate, y + 0.65 * em, colour, 0.3)
        drawing.line([(low, y), (high, y)], colour, 2)
        for end in (low, high):
            drawing.line([(end, y - 0.35 * em), (end, y + 0.35 * em)], colour, 2)
        drawing.dot(rate, y, 0.38 * em, colour)
    return drawing


def heat_map(findings: Findings, style: Style, width: float) -> Drawing:
    """The first sweep across; the algorithms, and any second sweep, down."""
    (first, *rest), em = findings.design.sweeps, style.size
    lines: dict[str, list[Group]] = {}
    for group in findings.groups:
        name = findings.design.entrant(group.condition).label
        if rest and (place := group.condition.place[1]) is not None:
            name += f", {rest[0].short} {rest[0].labels[place]}"
        lines.setdefault(name, []).append(group)
    about = f"{findings.measure.title}: " + ("share of runs" if findings.yes_or_no else "median")
    top, tall = 3.8 * em, em * min(3.2, max(2.1, 12 / len(lines)))
    bottom = top + tall * len(lines)
    drawing = _titled("Sweep", about, style, width, bottom + 3.4 * em)
    left = min(0.42 * width, max(map(drawing.measure, lines))) + 0.7 * em
    wide = (width - left) / len(first.values)
    shade = Scale(*_span([group.summary[1] for group in findings.groups], margin=0), 0, 1)
    for row, (name, groups) in enumerate(lines.items()):
        y = top + (row + 0.5) * tall
        drawing.text(left - 0.7 * em, y, name, style.text, "end", room=left - 0.7 * em)
        for group in groups:
            column, value = group.condition.place[0], group.summary[1]
            half = (width - left if column is None else wide) / 2
            x, share = (
                left + (column or 0) * wide + half,
                shade(np.nan_to_num(value, neginf=shade.low)),
            )
            edges = x - half + 1, y - tall / 2 + 1, x + half - 1, y + tall / 2 - 1
            share = 1 if group.failed else share  # a pale cell, whose words are black
            drawing.box(*edges, FAILED_CELL if group.failed else _viridis(share))
            drawing.targets.append((x, y, half, tall / 2, group.typical))
            words = f"{group.failed:,} failed" if group.failed else findings.show(value)
            if drawing.measure(words) < 2 * half - 4:
                drawing.text(x, y, words, "#000000" if share > 0.45 else "#ffffff", "middle")
    widest = min(8 * em, max(map(drawing.measure, first.labels))) + 0.4 * em
    every = 1 if isinstance(first.values[0], str) else math.ceil(widest / wide)
    for column in range(0, len(first.labels), every):
        x, words = left + (column + 0.5) * wide, first.labels[column]
        drawing.text(x, bottom + em, words, anchor="middle", room=every * wide - 0.3 * em)
    drawing.text((left + width) / 2, bottom + 2.5 * em, first.title, anchor="middle")
    return drawing


Figure = Callable[[Findings, Style, float], Drawing]


def figures(findings: Findings) -> dict[str, Figure]:
    """The figures that have something to show, by the names of their files."""
    found: dict[str, Figure] = {"curves": curves, "results": spread}
    if findings.design.sweeps:
        found["sweep"] = heat_map
    if findings.solvable:
        found["success"] = success
    return found if findings.groups else {}


def _titled(title: str, about: str, style: Style, width: float, height: float) -> Drawing:
    drawing = Drawing(f"{title}: {about}", width, height, style)
    drawing.text(0, 0.9 * style.size, title, style.text, bold=True, room=width)
    drawing.text(0, 2.3 * style.size, about, room=width)
    return drawing


def _rows(
    title: str,
    about: str,
    findings: Findings,
    groups: Sequence[Group],
    notes: Sequence[str],
    style: Style,
    width: float,
) -> tuple[Drawing, float, float, list[float]]:
    """A drawing with a labelled row for each group: where they start and end, and their middles."""
    em = style.size
    tall = min(7 * em, max(2.3 * em, (style.height - 5.6 * em) / len(groups)))
    rows = [3.6 * em + (row + 0.5) * tall for row in range(len(groups))]
    height = rows[-1] + tall / 2 + 2 * em
    drawing = _titled(title + _of(groups, findings), about, style, width, height)
    labels = min(0.42 * width, max(drawing.measure(group.label) for group in groups))
    for group, note, y in zip(groups, notes, rows, strict=True):
        drawing.text(labels, y, group.label, style.text, "end", room=labels)
        drawing.text(width - 1, y, note, style.text, "end")
    return drawing, labels + 1.2 * em, width - max(map(drawing.measure, notes)) - 1.2 * em, rows


def _rule(drawing: Drawing, labels: dict[float, str], lines: bool = True) -> None:
    em = drawing.style.size
    for x, words in labels.items():
        if lines:
            drawing.line([(x, 3.6 * em), (x, drawing.height - 2 * em)], drawing.style.grid)
        drawing.text(x, drawing.height - em, words, anchor="middle")


def _leading(findings: Findings, most: int) -> list[Group]:
    """Best first: each algorithm's best condition, and more of the best while there is room."""
    ranked = findings.ranked()
    chosen = {group.condition.spec.algorithm: n for n, group in reversed([*enumerate(ranked)])}
    others = [n for n in range(len(ranked)) if n not in chosen.values()]
    return [ranked[n] for n in sorted([*chosen.values(), *others[: max(0, most - len(chosen))]])]


def _height(group: Group, otherwise: float) -> float:
    return group.summary[1] if math.isfinite(group.summary[1]) else otherwise


def _of(groups: Sequence[Group], findings: Findings) -> str:
    total = len(findings.groups)
    return f" ({len(groups)} of {total} shown)" if len(groups) < total else ""


def _ink(findings: Findings, group: Group, style: Style) -> tuple[str, str]:
    """A colour for the algorithm (or for the sweep, if there is one algorithm), and a dash."""
    algorithms, condition = findings.design.algorithms, group.condition
    if condition.spec.algorithm == BASELINE:
        return style.series[-1], DASHES[2]
    colours, own = style.series[:-1], algorithms.index(condition.spec.algorithm)
    across, down = (place or 0 for place in (*condition.place, 0, 0)[:2])
    if len(set(algorithms) - {BASELINE}) == 1:
        own, across = across, down
    return colours[own % len(colours)], DASHES[(own // len(colours) + across) % len(DASHES)]


def _span(values: Sequence[ArrayLike], margin: float = 0.04) -> tuple[float, float]:
    numbers = np.concatenate([np.ravel(each) for each in values]).astype(float)
    numbers = numbers[np.isfinite(numbers)]
    low, high = (float(numbers.min()), float(numbers.max())) if len(numbers) else (0.0, 1.0)
    room = margin * (high - low) if high - low > 1e-9 * abs(high) else max(abs(high) / 10, 0.5)
    return low - room, high + room


def _apart(places: Sequence[float], gap: float, y: Scale) -> list[float]:
    """Heights in rising order, moved so that labels at them do not overlap."""
    moved: list[float] = []
    for place in places:
        moved.append(max(place, moved[-1] + gap) if moved else place)
    return [min(place, y.start - gap * (len(moved) - 1 - n)) for n, place in enumerate(moved)]


def _swarm(
    places: Sequence[float], x: Scale, em: float, in_blocks: bool
) -> list[tuple[float, float]]:
    """Move dots off each other: up and down or, where they are a yes or a no, into blocks."""
    moved, gap = [], 0.72 * em
    per_line = max(1, int((x.end - x.start) / 2 / gap) - 1)
    for n, place in enumerate(places):
        near = [other for other in range(len(places)) if abs(places[other] - place) < gap]
        turn = near.index(n)
        if in_blocks:
            lines = math.ceil(len(near) / per_line)
            line, column = divmod(turn, per_line)
            across = (column - (min(per_line, len(near)) - 1) / 2) * gap
            moved.append((place + across, (line - (lines - 1) / 2) * min(gap, 1.9 * em / lines)))
        else:
            moved.append((place, (turn - (len(near) - 1) / 2) * min(gap, 1.5 * em / len(near))))
    return moved


def _count(value: float) -> str:
    for size, letter in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if value >= size:
            return f"{value / size:g}{letter}"
    return f"{value:g}"


def _viridis(share: float) -> str:
    stops = np.linspace(0, 1, len(VIRIDIS))
    return "#" + "".join(f"{round(np.interp(share, stops, c)):02x}" for c in np.array(VIRIDIS).T)
