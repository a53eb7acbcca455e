"""A run drives a loop and keeps its record, so it can go back to any earlier moment."""

import math
import sys
import time
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from app.pool import Pool
from app.pool.worker import stop_if_cancelled
from app.run.loops import new_loop
from app.run.loops.base import Loop
from app.run.record import Change, Moment, Record, batches, with_changes
from app.spec import Section, Spec

MAX_ROUNDS = 2_000_000  # a run ends here, which keeps its history within a saved file's limit


@dataclass(frozen=True)
class Budget:
    """A run stops at the end of the round in which it reaches any of these totals."""

    evaluations: float = math.inf
    steps: float = math.inf
    rounds: float = math.inf


class Run:
    """The same spec and changes give the same run, whatever the workers, pace or pauses."""

    def __init__(self, start: Spec | Record, pool: Pool | None = None) -> None:
        self.record = start if isinstance(start, Record) else Record(start)
        self.pool = pool
        self.seconds = 0.0
        self.first_changed_row = len(self.record.history)  # the window already has the earlier rows
        self._rebuild(self.record.moment, self.record.applied)

    @property
    def finished(self) -> bool:
        record = self.record
        idle = self.loop.finished and record.applied == len(record.changes)
        return idle or self.round >= MAX_ROUNDS

    def advance(self, budget: Budget, seconds: float = math.inf) -> bool:
        """Run whole rounds until the budget is reached (True) or the time is up (False)."""
        record = self.record
        started = time.perf_counter()
        rounds = min(budget.rounds, MAX_ROUNDS)
        try:
            while (
                self.loop.evaluations < budget.evaluations
                and self.loop.steps < budget.steps
                and self.round < rounds
            ):
                if record.applied < len(record.changes):
                    self._round_with_changes()
                elif self.loop.finished:
                    break
                else:
                    self._end_round(self.loop.advance())
                if time.perf_counter() - started > seconds:
                    return False
            if record.spec.plugins and self.round:
                self.checkpoint()  # if the plug-in is edited, the run continues from here
            return True
        finally:
            record.moment = Moment(self.round, self.loop.substep)
            self.seconds += time.perf_counter() - started

    def next_round(self) -> None:
        self.advance(Budget(rounds=self.round + 1))

    def step(self) -> None:
        """Take the loop's smallest step."""
        self._apply_due()
        if not self.finished and (row := self.loop.step()):
            self._end_round(row)
        self.record.moment = Moment(self.round, self.loop.substep)

    def step_back(self) -> None:
        """Undo the last of the smallest steps."""
        now = self.record.moment
        if now.step:
            self.seek(Moment(now.round, now.step - 1))
        elif now.round > self.record.earliest:
            before = Moment(now.round - 1)  # replay that round, to find its last step
            self.seek(before)
            while self.loop.by_hand and self.round < now.round:
                before = self.record.moment
                self.step()
            self.seek(before)

    def seek(self, moment: Moment) -> None:
        """Go to a moment that the run has reached before. Later rounds are kept until a change."""
        record = self.record
        newest = Moment(len(record.history), moment.step)
        moment = max(Moment(record.earliest), min(moment, newest))
        applied = max(record.changes_before(moment), record.fixed_changes)
        if moment == newest:  # settings that were changed at the newest moment stay in force
            for change in record.changes[applied:]:
                if change.command or change.at != moment:
                    break
                applied += 1
        self.checkpoint()
        self._rebuild(moment, applied)

    def change(self, section: Section, values: Mapping[str, Any]) -> None:
        """Change live settings from now on. After rewinding, this discards the later rounds."""
        spec = self.loop.spec.live_changed(section, values)
        at = self.record.moment
        self._log([Change(at, section, name, spec.settings[section][name]) for name in values])

    def command(self, target: Literal["world", "algorithm", "loop"], name: str, value: Any) -> None:
        """Give a command, such as a move by hand. After rewinding, it discards later rounds."""
        self._log([Change(self.record.moment, target, name, value, command=True)])

    def checkpoint(self) -> None:
        """Save a checkpoint, if the run is between rounds and no change has been applied here."""
        record = self.record
        if self.loop.substep or self._diverged or self.round in record.checkpoints:
            return
        if record.applied == record.changes_before(Moment(self.round)):
            record.moment = Moment(self.round)
            record.add_checkpoint(self.loop.snapshot())

    def summary(self, history: bool = True) -> dict[str, Any]:
        """The run so far, as `twoclocks run --json` prints it."""
        loop = self.loop
        return {
            **self.record.spec.model_dump(include={"world", "algorithm", "seed"}),
            "evaluations": loop.evaluations,
            "steps": loop.steps,
            "seconds": self.seconds,
            "best_fitness": loop.best_so_far if math.isfinite(loop.best_so_far) else None,
            "solved_at": loop.solved_at,
            "metrics": loop.metrics(),
            "history": self.record.history.as_lists() if history else {},
        }

    def _log(self, changes: list[Change]) -> None:
        self.checkpoint()
        record = self.record
        before = record.copy()
        record.fork(changes)
        try:
            self._apply_due(record.applied + len(changes))
        except Exception:  # a refused change leaves the run as it was
            vars(record).update(vars(before))
            self._rebuild(record.moment, record.applied)
            raise
        self.first_changed_row = min(self.first_changed_row, self.round)

    def _apply_due(self, limit: int = sys.maxsize) -> None:
        """Apply the logged changes that are now due, among the first `limit` in the log."""
        record = self.record
        due = record.changes_before(Moment(self.round, self.loop.substep + 1))
        for batch in batches(record.changes[record.applied : min(due, limit)]):
            record.applied += len(batch)
            change = batch[0]
            if change.is_edit and record.spec.plugins:
                self.loop.score_afresh()
            elif change.command:
                self.loop.send_command(change.target, change.name, change.value)
            elif change.target == "world":
                self.loop.change_world(with_changes(self.loop.spec, batch))
            else:
                self.loop.change_algorithm(with_changes(self.loop.spec, batch))

    def _round_with_changes(self) -> None:
        """Finish a round, in single steps for as long as a change is due within it."""
        record, this_round = self.record, self.round
        while self.round == this_round and not self.finished:
            self._apply_due()
            waiting = record.changes[record.applied : record.applied + 1]
            if waiting and waiting[0].at.round == this_round:
                self.step()
            else:
                self._end_round(self.loop.advance())

    def _end_round(self, row: dict[str, float]) -> None:
        """Count a finished round. Add its row to the history, unless the run has been rewound."""
        record = self.record
        self.round += 1
        if self.round > len(record.history):
            record.history.append(row)
            self._diverged = False
        elif record.origin:
            self._follow_saved_run(row)
        if not self.round % record.stride:
            self.checkpoint()

    def _follow_saved_run(self, row: dict[str, float]) -> None:
        """A run from another version or platform may differ here, so prefer its checkpoints."""
        if self.round in self.record.checkpoints:
            last_step = self.loop.last_step
            self._restore(self.round)
            self.loop.last_step = last_step
        elif not self.record.history.agrees(self.round - 1, row):
            self._diverged = True

    def _restore(self, number: int) -> None:
        """Make a new loop from the checkpoint of this round. Round 0 needs no checkpoint."""
        record = self.record
        self.round = number
        record.applied = record.changes_before(Moment(number))
        self.loop: Loop = new_loop(record.current, self.pool)
        if number:
            self.loop.restore(record.checkpoints[number])
        self._diverged = False  # set when the loop departs from the history; stops checkpoints

    def _rebuild(self, moment: Moment, applied: int) -> None:
        """Restore the last checkpoint before a moment, and compute the rest again."""
        self._restore(self.record.checkpoint_before(moment))
        seconds = self.seconds
        while not self.advance(Budget(rounds=moment.round), seconds=0.02):
            stop_if_cancelled()
        while self.round == moment.round and self.loop.substep < moment.step:
            self.step()
        self._apply_due(applied)
        self.seconds = seconds


def run_to(run: Run, budget: Budget) -> Run:
    """Run to a budget. In a worker, check ten times a second whether the call was cancelled."""
    while not run.advance(budget, seconds=0.1):
        stop_if_cancelled()
    return run
