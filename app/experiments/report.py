"""An experiment written out: tidy tables, figures, and one page that needs nothing else."""

import platform
import sys
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from pathlib import Path
from string import Template
from typing import Any

from algorithms.api import InputError
from app.experiments import tables
from app.experiments.figures import figures
from app.experiments.findings import Findings
from app.experiments.folder import PAGE, ReportFolder
from app.experiments.plan import Entrant
from app.experiments.svg import Style
from app.storage import replaced
from resources import FOLDER

FIGURE_WIDTH = 560


def write_report(
    findings: Findings, outcomes: tables.Outcomes, folder: Path, reading: Iterable[Path] = ()
) -> Path:
    """Write everything into a folder, and return the page. No file in `reading` is touched.

    If that fails, the error says where the report was put instead.
    """
    try:
        kept = _write(findings, outcomes, ReportFolder(folder, findings.design, reading))
    except InputError as error:
        spare = replaced.new_folder("rescued")
        try:
            _write(findings, outcomes, ReportFolder(spare, findings.design))
        except InputError:
            raise error from None
        raise InputError(f"{error} The report is in {spare} instead.") from None
    if kept:
        print(f"The report that was in {folder} is kept in {kept}", file=sys.stderr)
    return folder / PAGE


def _write(findings: Findings, outcomes: tables.Outcomes, folder: ReportFolder) -> Path | None:
    design = findings.design
    rows = {
        "runs.csv": tables.run_rows(design, outcomes),
        "curves.csv": tables.curve_rows(design, outcomes),
        "summary.csv": tables.summary_rows(findings),
        "comparisons.csv": tables.comparison_rows(findings),
    }
    drawn = {
        f"{name}.svg": figure(findings, Style(), FIGURE_WIDTH).svg()
        for name, figure in figures(findings).items()
    }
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
    system = {**design.versions, "System": f"{platform.system()} {platform.machine()}"}
    template = Template((FOLDER / "templates" / "report.html").read_text(encoding="utf-8"))
    return template.substitute(
        title=escape(design.title),
        terms=escape(findings.terms),
        measure=escape(findings.measure.title),
        seeds=f"{design.first_seed} to {design.first_seed + design.seeds - 1}",
        cautions="".join(f'<p class="caution">{escape(words)}</p>' for words in cautions),
        summary=_table(tables.summary_table(findings)),
        verdicts="".join(
            f'<li class="{"clear" * each.clear}">{escape(each.words)}</li>'
            for each in findings.comparisons
        ),
        figures="".join(f"<figure>{drawing}</figure>" for drawing in drawings),
        repeat="To repeat it" if design.repeatable else "The command, whose results may vary",
        command=escape(design.command),
        files="".join(_input(name, text, folder) for name, text in design.files.items()),
        settings="".join(_settings(each) for each in design.entrants.values() if each.settings),
        versions=_table([list(system), list(system.values())]),
    )


def _input(name: str, text: str, folder: ReportFolder) -> str:
    """A map or a plug-in. The next report knows a copy by this listing: see `LISTED_COPY`."""
    opening = '<details class="original">' if folder.is_users_own(name) else "<details>"
    summary = f"<summary>{escape(name)}, which the command reads</summary>"
    return f"{opening}{summary}<pre>{escape(text)}</pre></details>"


def _settings(entrant: Entrant) -> str:
    table = _table([("Setting", "Name", "Value"), *entrant.settings])
    return f"<details><summary>{escape(entrant.title)}</summary>{table}</details>"


def _table(rows: Sequence[Sequence[str]]) -> str:
    tags = ["th", *["td"] * len(rows)]
    lines = (
        "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in row)
        for tag, row in zip(tags, rows, strict=False)
    )
    return f"<table>{''.join(f'<tr>{line}</tr>' for line in lines)}</table>"
