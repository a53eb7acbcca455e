"""twoclocks run"""

import json
import math
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer

from app import storage
from app.cli import options as o
from app.cli.progress import exit_status, run_with_progress
from app.cli.saving import RunSaver, check_outputs, write_somewhere
from app.lessons import conditions
from app.lessons.scenes import Scene
from app.storage.replaced import refuse_overwriting


@o.takes_run_choice
def command(
    choice: o.RunChoice,
    evaluations: o.Evaluations = None,
    steps: o.Steps = None,
    workers: o.Workers = None,
    cluster: o.Cluster = None,
    plugin: o.PluginFiles = None,
    out: Annotated[Path | None, typer.Option(help="Save the run as FILE.twoclocks.")] = None,
    csv: Annotated[Path | None, typer.Option(help="Write the history as CSV.")] = None,
    as_json: o.Json = False,
) -> None:
    """Run without the window. It saves as it goes, and Ctrl-C stops it."""
    o.load_plugins(plugin)
    opening = choice.opening()
    budget = o.choose_budget(evaluations, steps) or opening.budget()
    tables = [csv, csv.with_stem(f"{csv.stem}-rival")][: len(opening.records)] if csv else []
    inputs = o.files_read(choice.assignments, choice.lesson, *plugin or [])
    check_outputs(inputs, [out, *tables] if out else tables)
    if choice.file:  # only --out may name the run that is continued
        refuse_overwriting([choice.file], tables)
    check = opening.plan.check if isinstance(opening.plan, Scene) else ""
    if check:
        conditions.check_names(check, [record.spec for record in opening.records])
    saver = RunSaver(opening, out)
    runs, interrupted = run_with_progress(saver, budget, workers, cluster)
    written = [saver.finish(interrupted)]
    for path, record in zip(tables, opening.records, strict=False):
        written.append(write_somewhere(path, partial(storage.save_csv, record=record)))
    summaries = [run.summary() for run in runs]
    try:
        if check:
            summaries[0]["claim_holds"] = conditions.holds(check, conditions.facts(runs))
    finally:  # print the result even if the check has a mistake
        if as_json:
            print(json.dumps(_json_safe(conditions.with_rival(summaries)), allow_nan=False))
        else:
            print("\n\n".join(map(_in_words, summaries)))
    raise typer.Exit(exit_status(all(written), interrupted))


def _json_safe(value: Any) -> Any:
    """Replace NaN and infinity, which JSON lacks, by None. The history is already clean."""
    if isinstance(value, dict):
        return {key: item if key == "history" else _json_safe(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_json_safe(item) for item in value]
    if isinstance(value, np.ndarray | np.generic):
        return _json_safe(value.tolist())
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _in_words(summary: dict[str, Any]) -> str:
    facts = {key: value for key, value in summary.items() if key not in ("history", "metrics")}
    lines = []
    for key, value in _json_safe(facts | summary["metrics"]).items():
        if isinstance(value, float):
            value = f"{value:.4g}"
        if not isinstance(value, list):
            lines.append(f"{key.replace('_', ' '):<20}{'-' if value is None else value}")
    return "\n".join(lines)
