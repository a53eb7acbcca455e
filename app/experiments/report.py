"""Writes an experiment's report: CSV tables, figures, and a web page that stands alone."""

import platform
import sys
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import partial
from html import escape
from pathlib import Path
from string import Template
from typing import Any

from algorithms.api import InputError
from app.experiments import tables
from app.experiments.figures import draw_figures, figure_names
from app.experiments.figures.drawing import Style
from app.experiments.findings import Findings
from app.experiments.folder import PAGE, ReportFolder
from app.experiments.outcomes import Outcomes
from app.storage.atomic import write_elsewhere
from app.storage.replaced import new_folder
from resources import FOLDER


def write_report(
    findings: Findings, outcomes: Outcomes, folder: Path, reading: Collection[Path] = ()
) -> Path:
    """Write everything into a folder, and return the page. No file in `reading` is touched.

    If that fails, the error says where the report was put instead.
    """
    write = partial(_write, findings, outcomes, reading)
    try:
        kept = write(folder)
    except InputError as error:
        try:
            spare = write_elsewhere(new_folder("rescued"), write)
        except InputError:
            raise error from None
        raise InputError(f"{error} The report is in {spare} instead.") from None
    if kept:
        print(f"The report that was in {folder} is kept in {kept}", file=sys.stderr)
    return folder / PAGE


def _write(findings: Findings, outcomes: Outcomes, read: Iterable[Path], path: Path) -> Path | None:
    design = findings.design
    folder = ReportFolder(path, design, read)
    rows = {
        "runs.csv": tables.run_rows(design, outcomes),
        "curves.csv": tables.curve_rows(design, outcomes),
        "summary.csv": tables.summary_rows(findings),
        "comparisons.csv": tables.comparison_rows(findings),
    }
    figures = draw_figures(findings, dict.fromkeys(figure_names(findings), Style()))
    drawn = {f"{name}.svg": figure.svg for name, figure in figures.items()}
    texts = drawn | {PAGE: _page(findings, len(outcomes), drawn.values(), folder)}
    return folder.write(texts, {name: _under_a_header(each) for name, each in rows.items()})


def _under_a_header(rows: Iterable[tables.Row]) -> Iterator[Iterable[Any]]:
    for count, row in enumerate(rows):
        if not count:
            yield row.keys()
        yield row.values()


def _page(findings: Findings, made: int, drawings: Iterable[str], folder: ReportFolder) -> str:
    design = findings.design
    cautions = list(findings.cautions)
    if made < design.runs:
        cautions.append(f"Only {made:,} of the {design.runs:,} runs have been made.")
    summary = [
        [label, *map(tables.with_power_of_ten, numbers)]
        for label, *numbers in tables.summary_table(findings)
    ]
    titles = ", ".join(each.title for each in design.entrants.values())
    settings = ""
    for entrant in design.entrants.values():
        if entrant.settings:
            table = _table([("Setting", "Name", "Value"), *entrant.settings])
            settings += f"<details><summary>{escape(entrant.title)}</summary>{table}</details>"
    system = {**design.versions, "System": f"{platform.system()} {platform.machine()}"}
    template = Template((FOLDER / "templates" / "report.html").read_text(encoding="utf-8"))
    return template.substitute(
        title=escape(f"{design.world_title}: {titles}"),
        terms=escape(findings.terms),
        measure=escape(design.measure.title),
        seeds=f"{design.first_seed} to {design.first_seed + design.seeds - 1}",
        cautions="".join(f'<p class="caution">{escape(words)}</p>' for words in cautions),
        summary=_table(summary),
        verdicts="".join(
            f'<li class="{"clear" if each.clear else ""}">{escape(each.words)}</li>'
            for each in findings.comparisons
        ),
        figures="".join(f"<figure>{drawing}</figure>" for drawing in drawings),
        repeat="To repeat it" if design.repeatable else "The command, whose results may vary",
        command=escape(design.command),
        files="".join(_input(name, text, folder) for name, text in design.files.items()),
        settings=settings,
        versions=_table([list(system), list(system.values())]),
    )


def _input(name: str, text: str, folder: ReportFolder) -> str:
    """List a map or a plug-in. A later report finds its copies here, with `LISTED_COPY`."""
    opening = '<details class="original">' if folder.is_users_own(name) else "<details>"
    summary = f"<summary>{escape(name)}, which the command reads</summary>"
    return f"{opening}{summary}<pre>{escape(text)}</pre></details>"


def _table(rows: Sequence[Sequence[str]]) -> str:
    lines = []
    for number, row in enumerate(rows):
        tag = "td" if number else "th"
        cells = "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in row)
        lines.append(f"<tr>{cells}</tr>")
    return f"<table>{''.join(lines)}</table>"
