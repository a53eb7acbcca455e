"""The status line under the walker, which says what is happening and why."""

from algorithms.api import Floats
from algorithms.api.repertoire import Predictions
from sim.records.broken_leg import Recovery
from sim.records.walker import Walk
from ui.labs.walker.wording import metres
from ui.run.handle import RunHandle


def injuries(walk: Walk) -> str:
    """Say what is wrong with a walker's legs, or return "" if nothing is."""
    legs = zip(walk.build.leg_names, walk.build.damage, strict=True)
    hurt = [f"{name} leg {damage}" for name, damage in legs if damage != "intact"]
    return f"{len(hurt)} legs damaged" if len(hurt) > 1 else "".join(hurt)


def trial_over(run: RunHandle) -> bool:
    """Whether the newest trial has played to its end, so that its result may be shown."""
    assert isinstance(run.replay, Recovery)
    return bool(run.label) or run.time >= run.replay.walk.seconds


def shown_results(run: RunHandle) -> Floats:
    """The metres walked in each trial, without the trial that is still playing."""
    assert run.shown and isinstance(run.shown.insight, Predictions)
    return run.shown.insight.results if trial_over(run) else run.shown.insight.results[:-1]


def status_line(run: RunHandle) -> tuple[str, str]:
    """The main message, and a second part that is left out if there is no room."""
    replay, shown = run.replay, run.shown
    assert isinstance(replay, Recovery) and shown and shown.request
    insight, hurt = shown.insight, injuries(replay.walk)
    if run.label:
        return hurt or "Six sound legs", "Press Esc to go back to the run"
    if shown.request.settings != run.record.current.settings["world"]:
        return "The body has changed", "Press Play or Step to try it"
    if not isinstance(insight, Predictions):
        return "The best gait so far", "Each child competes only with the gait in its own cell"
    expected, went = metres(insight.before[insight.tried[-1]]), metres(insight.results[-1])
    if not hurt and insight.tried.tolist() == [0]:
        return "Click a leg to damage it", "This is the map's champion, on six sound legs"
    if not trial_over(run):
        return f"The map predicts {expected}", hurt
    if not insight.verdict:
        outcome = "it fell" if replay.walk.fall else f"went {went}"
        return f"Predicted {expected}, {outcome}", "The map is corrected"
    best = f"trial {insight.results.argmax() + 1} went {metres(insight.results.max())}"
    if insight.verdict == "good enough":
        return f"Good enough: {best}", "No other gait promises much more"
    return f"Out of trials: {best}", hurt
