"""An experiment's results as rows: for spreadsheets, for JSON and for people."""

import re
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from app.experiments.budgets import budget_of
from app.experiments.findings import Findings
from app.experiments.outcomes import Outcomes, curve_positions, finite
from app.experiments.plan import Condition, Design

Row = dict[str, Any]
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def run_rows(design: Design, outcomes: Outcomes) -> Iterator[Row]:
    """A row for each run that has finished or failed."""
    for run in sorted(outcomes):
        outcome = outcomes[run]
        numbers = outcome.model_dump(exclude={"curve", "solvable", "warning", "error"})
        if outcome.error:
            numbers = dict.fromkeys(numbers)
        end = {"status": "failed" if outcome.error else "finished", "error": outcome.error or None}
        yield _identity(design, design.condition(run)) | {"seed": design.seed(run)} | numbers | end


def curve_rows(design: Design, outcomes: Outcomes) -> Iterator[Row]:
    """A row for each finished run at each point of its curve."""
    axes = dict.fromkeys(["evaluations", "steps"] if design.baseline_follows else [design.axis])
    for run in sorted(outcomes):
        if outcomes[run].error:
            continue
        identity = _identity(design, design.condition(run)) | {"seed": design.seed(run)}
        axis, budget = budget_of(design, outcomes, run)
        for position, value in zip(curve_positions(budget), outcomes[run].curve, strict=True):
            yield identity | axes | {axis: position, "measure": value}


def summary_rows(findings: Findings) -> Iterator[Row]:
    """A row for each condition, best first. Those with failed runs come after the others."""
    columns = ["lower_quartile", "median", "upper_quartile"]
    if findings.yes_or_no:
        columns = ["rate_low", "rate", "rate_high"]
    if findings.solvable:
        columns += ["successes", "success_low", "success_high"]
    for group in findings.ranked():
        numbers = [*map(finite, group.summary), group.successes, *group.interval]
        row = _identity(findings.design, group.condition) | {"runs": len(group.runs)}
        yield row | dict(zip(columns, numbers, strict=False)) | {"failed": group.failed}
    for failure in findings.without_results():
        row = _identity(findings.design, failure.condition) | {"runs": 0}
        yield row | dict.fromkeys(columns) | {"failed": len(failure.seeds)}


def comparison_rows(findings: Findings) -> list[Row]:
    return [
        {name: value for name, value in asdict(each).items() if name != "head_start"}
        | {"verdict": each.words}
        for each in findings.comparisons
    ]


def summary_table(findings: Findings) -> list[list[str]]:
    """The conditions as text, in the order of `summary_rows`, under a header."""
    header = ["Algorithm", "Runs"]
    header += ["Rate", "95% interval"] if findings.yes_or_no else ["Median", "Quartiles"]
    header += ["Ever succeeded (95% interval)"] if findings.solvable else []
    header += ["Median steps"] if findings.design.mixed else []
    table = [header]
    for group in findings.ranked():
        low, centre, high = map(findings.show, group.summary)
        row = [group.label, f"{len(group.runs):,}", centre, f"{low} to {high}"]
        least, most = group.interval
        success = f"{group.successes} of {len(group.runs)} ({100 * least:.0f}–{100 * most:.0f}%)"
        row += [success] if findings.solvable else []
        row += [f"{group.steps:,.0f}"] if findings.design.mixed else []
        table.append(row)
    for failure in findings.without_results():
        label = f"{failure.condition.label} ({len(failure.seeds):,} failed)"
        table.append([label, "0", *["–"] * (len(header) - 2)])
    return table


def as_json(findings: Findings, outcomes: Outcomes) -> dict[str, Any]:
    """What `twoclocks compare --json` prints."""
    design = findings.design
    return {
        "world": design.world,
        "algorithms": tuple(design.entrants),
        "seeds": list(range(design.first_seed, design.first_seed + design.seeds)),
        "budget": {design.axis: design.budget},
        "measure": design.measure.model_dump(),
        "summary": list(summary_rows(findings)),
        "comparisons": comparison_rows(findings),
        "cautions": findings.cautions,
        "runs": list(run_rows(design, outcomes)),
        "command": design.command,
        "versions": design.versions,
    }


def with_power_of_ten(text: str) -> str:
    """Write out the exponents of any numbers in a text: 2e−7 becomes 2×10⁻⁷."""
    return re.sub(r"(?<=\d)e([−+]?\d+)", lambda e: times_ten_to(int(e[1].replace("−", "-"))), text)


def times_ten_to(power: int) -> str:
    """A factor such as ×10⁻⁷."""
    return "×10" + str(power).translate(SUPERSCRIPTS)


def _identity(design: Design, condition: Condition) -> Row:
    swept = {
        sweep.name: None if place is None else sweep.typed[place]
        for sweep, place in zip(design.sweeps, condition.place, strict=True)
    }
    return {"world": design.world, "algorithm": condition.spec.algorithm, **swept}
