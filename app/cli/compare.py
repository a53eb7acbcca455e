"""twoclocks compare"""

import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Annotated, Final

import typer

from algorithms.api import InputError
from app.catalog.setting_files import parse_assignments
from app.cli import options as o
from app.cli.progress import INTERRUPTED, progress_bar
from app.cli.terminal import say
from app.experiments import tables
from app.experiments.design import Question
from app.experiments.figures import import_matplotlib
from app.experiments.findings import Findings, analyse
from app.experiments.folder import ReportFolder
from app.experiments.given_plugins import GivenPlugins
from app.experiments.lists import items, sweep_values
from app.experiments.plan import BASELINE, Design
from app.experiments.report import write_report
from app.experiments.running import Experiment
from app.pool import MAX_WORKERS, Pool, cores, make_pool

SWEEP_HELP = "algorithm.KEY=A,B,C or world.KEY=A,B,C; at most twice."
OUT_HELP = "Write tables, figures and a report here."


def command(
    world: Annotated[str, typer.Option(help="A world: see `twoclocks list`.")],
    algorithms: Annotated[str, typer.Option(help="Its algorithms, with commas between.")],
    seeds: Annotated[int, typer.Option(help="How many runs of each.")] = 10,
    seed: Annotated[int, typer.Option(help="The first seed.")] = 0,
    assignments: o.Assignments = None,
    sweep: Annotated[list[str] | None, typer.Option(help=SWEEP_HELP)] = None,
    evaluations: o.Evaluations = None,
    steps: o.Steps = None,
    baseline: Annotated[bool, typer.Option(help="Add random search, where it runs.")] = True,
    workers: o.Workers = None,
    cluster: o.Cluster = None,
    plugin: o.PluginFiles = None,
    out: Annotated[Path | None, typer.Option(help=OUT_HELP, metavar="FOLDER")] = None,
    as_json: o.Json = False,
) -> None:
    """Compare algorithms over many seeds. If it is stopped, the same command carries on."""
    o.choose_budget(evaluations, steps)
    plugins = GivenPlugins(plugin or [])
    if world in plugins.unloaded:
        raise InputError(plugins.unloaded[world].reason)
    names = plugins.expand_names(items(algorithms))
    sweeps, file_names = _sweeps(world, sweep or [])
    axis: Final = "steps" if steps else "evaluations"
    design = Question(
        world=world,
        algorithms=names,
        seeds=seeds,
        first_seed=seed,
        settings=parse_assignments(world, assignments or []),
        sweeps=sweeps,
        file_names=file_names,
        axis=axis if steps or evaluations else None,
        budget=steps or evaluations,
        baseline=baseline,
        unloaded={name: each for name, each in plugins.unloaded.items() if name in names},
    ).design()
    reading = o.files_read(assignments, *plugins.paths.values(), *map(Path, file_names.values()))
    if out:
        ReportFolder(out, design, reading).check()
    _announce(design, plugins)
    experiment = Experiment(design, out)
    workers = min(cores(), MAX_WORKERS) if workers is None else workers
    with ThreadPoolExecutor() as meanwhile, make_pool(workers, cluster) as pool:
        if out and (workers > 1 or cluster):  # this process would otherwise only wait
            meanwhile.submit(import_matplotlib)
        _run_experiment(experiment, pool)
    outcomes = experiment.outcomes
    findings = analyse(design, outcomes)
    try:
        if out:
            say(f"Wrote {write_report(findings, outcomes, out, reading)}")
    finally:
        if as_json:
            print(json.dumps(tables.as_json(findings, outcomes), allow_nan=False), flush=True)
        else:
            print(_in_words(findings), flush=True)
    experiment.tidy_up()
    asked_for = set(names) - {BASELINE} or {BASELINE}
    if not any(group.condition.spec.algorithm in asked_for for group in findings.groups):
        raise InputError(f"No run of {', '.join(names)} finished. {findings.failures[0].reason}")


def _sweeps(world: str, typed: list[str]) -> tuple[dict[str, tuple[str, ...]], dict[str, str]]:
    """Parse the sweeps' values as `--set` does. Also return the names of the files among them."""
    sweeps: dict[str, tuple[str, ...]] = {}
    file_names: dict[str, str] = {}
    for each in typed:
        name, equals, values = (part.strip() for part in each.partition("="))
        if not equals or name in sweeps:
            raise InputError(f"--sweep takes SETTING=A,B,C, once for each setting, not {each!r}.")
        words = sweep_values(values)
        sweeps[name] = tuple(parse_assignments(world, [f"{name}={word}"])[name] for word in words)
        pairs = zip(sweeps[name], words, strict=True)
        file_names |= {text: word for text, word in pairs if text != word}
    return sweeps, file_names


def _announce(design: Design, plugins: GivenPlugins) -> None:
    """Say how the command was read, while there is still time to stop it."""
    for sweep in design.sweeps:
        pairs = zip(sweep.typed, sweep.values, sweep.labels, strict=True)
        values = "; ".join(str(value) if typed == value else label for typed, value, label in pairs)
        say(f"The sweep of {sweep.name} tries: {values}")
    for name, path in plugins.paths.items():
        if name in plugins.unloaded and name not in design.entrants:
            say(plugins.unloaded[name].reason)
        elif name not in (design.world, *design.entrants):
            say(f"{path} is left out, since --algorithms does not name {name}.")
        elif name != path.stem:
            say(f"{path} is known as {name}.")


def _run_experiment(experiment: Experiment, pool: Pool) -> None:
    design, done, troubles = experiment.design, experiment.outcomes, experiment.troubles
    if done:
        say(f"{len(done):,} of {design.runs:,} runs were already made.")
    failing = set()
    try:
        with progress_bar(design.world) as show:
            show(len(done) / design.runs, f"{len(done):,} of {design.runs:,} runs")
            for run in experiment.run(pool):
                outcome, label = done[run], design.condition(run).label
                latest = f"{label}, seed {design.seed(run)}"
                if outcome.error and label not in failing:
                    failing.add(label)
                    say(f"{latest}, failed: {outcome.error}")
                while troubles:
                    say(troubles.pop(0))
                if outcome.measure is not None:
                    latest += f": {outcome.measure:.3g}"
                show(len(done) / design.runs, f"{len(done):,} of {design.runs:,} runs ({latest})")
    except KeyboardInterrupt:
        say(f"Stopped after {len(done):,} of {design.runs:,} runs. The same command carries on.")
        raise typer.Exit(INTERRUPTED) from None


def _in_words(findings: Findings) -> str:
    table = tables.summary_table(findings)
    widths = [max(map(len, column)) + 3 for column in zip(*table, strict=True)]
    paragraphs = [
        [f"{findings.design.measure.title}: {findings.terms}"],
        ["".join(map(str.ljust, row, widths)).rstrip() for row in table],
        [comparison.words for comparison in findings.comparisons],
        findings.cautions,
    ]
    return "\n\n".join("\n".join(lines) for lines in paragraphs if lines)
