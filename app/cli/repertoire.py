"""twoclocks repertoire"""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from algorithms.api import InputError
from app.cli import options as o
from app.cli.progress import exit_status, run_with_progress
from app.cli.saving import RunSaver, check_outputs, write_somewhere
from app.cli.terminal import say
from app.run import Budget
from app.storage.atomic import write_whole
from sim.records.broken_leg import repertoire_text

GROWER = "broken-leg", "map-elites"  # the world and the algorithm that grow a repertoire


def command(
    out: Annotated[Path, typer.Option(help="Write the gaits as CSV, for --set world.repertoire.")],
    file: o.File = None,
    seed: o.Seed = None,
    assignments: o.Assignments = None,
    evaluations: o.Evaluations = None,
    workers: o.Workers = None,
) -> None:
    """Grow a repertoire of gaits for the broken leg, or take one from a saved run of MAP-Elites."""
    world, algorithm = (None, None) if file else GROWER
    opening = o.RunChoice(file, world, algorithm, seed=seed, assignments=assignments).opening()
    spec = opening.records[0].spec
    if (spec.world, spec.algorithm) != GROWER:
        raise InputError(f"{file} is not a run of map-elites on broken-leg.")
    as_saved = file and evaluations is None
    budget = Budget(0) if as_saved else o.choose_budget(evaluations, None) or opening.budget()
    check_outputs(o.files_read(assignments, file), [out])
    saver = RunSaver(opening)
    runs, interrupted = run_with_progress(saver, budget, workers)
    saver.finish()
    text = repertoire_text(runs[0].loop.view()[1])
    if written := write_somewhere(out, partial(write_whole, contents=text)):
        say(f"Saved {len(text.splitlines()) - 1:,} gaits as {out}")
    raise typer.Exit(exit_status(written, interrupted))
