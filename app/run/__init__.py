"""A run under way: a loop that keeps its record, and can go to any moment of it."""

import math
import time
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from app.pool import Pool
from app.pool.worker import stop_if_cancelled
from app.run.loops import loop_type
from app.run.record import Change, Moment, Record, with_changes
from app.spec import Section, Spec

MAX_ROUNDS = 2_000_000
"""A run ends here, which keeps its history within a saved file's limit."""


@dataclass(frozen=True)
class Budget:
    """Totals to reach. The round that passes one is finished."""

    evaluations: float = math.inf
    steps: float = math.inf
    rounds: float = math.inf


class Run:
    """The same spec and changes give the same run, whatever the workers, pace or pauses."""

    def __init__(self, start: Spec | Record, pool: Pool | None = None) -> None:
        self.record = start if isinstance(start, Record) else Record(start)
        self.pool = pool or Pool()
        self.seconds = 0.0
        self.first_changed_row = len(self.record.history)
        self._rebuild(self.record.moment, self.record.applied)

    @property
    def finished(self) -> bool:
        """Whether there is nothing left to do."""
        record = self.record
        idle = self.loop.finished and record.applied == len(record.changes)
        return idle or self.round >= MAX_ROUNDS

    def advance(self, budget: Budget, seconds: float = math.inf) -> bool:
        """Run whole rounds until the budget is reached (True) or the time is up (False)."""
        loop, record, clock = self.loop, self.record, time.perf_counter
        started = clock()
        deadline, rounds = started + seconds, min(budget.rounds, MAX_ROUNDS)
        try:
            while (
                loop.evaluations < budget.evaluations
                and loop.steps < budget.steps
                and self.round < rounds
            ):
                if record.applied < len(record.changes):
                    self._round_with_changes()
                elif loop.finished:
                    break
                else:
                    self._arrive(loop.advance())
                if clock() > deadline:
                    return False
            if record.spec.plugins and self.round:
                self.checkpoint()  # if the plug-in is edited, this is where it can go on from
            return True
        finally:
            record.moment = Moment(self.round, loop.substep)
            self.seconds += clock() - started

    def next_round(self) -> None:
        """Finish one round."""
        self.advance(Budget(rounds=self.round + 1))

    def step(self) -> None:
        """Take the loop's smallest step."""
        self._apply_due()
        if not self.finished and (row := self.loop.step()):
            self._arrive(row)
        self.record.moment = Moment(self.round, self.loop.substep)

    def step_back(self) -> None:
        """Undo the last of the smallest steps."""
        now = self.record.moment
        if now.step:
            self.seek(Moment(now.round, now.step - 1))
        elif now.round > self.record.earliest:
            self.seek(before := Moment(now.round - 1))
            while self.loop.by_hand and self.round < now.round:
                before = self.record.moment
                self.step()
            self.seek(before)

    def seek(self, moment: Moment) -> None:
        """Go to a moment that the run has been through. What came later is kept until a change."""
        record = self.record
        moment = max(Moment(record.earliest), min(moment, Moment(len(record.history), moment.step)))
        applied = max(record.changes_before(moment), record.fixed_changes)
        if moment.round == len(record.history):  # the newest settings hold at the newest moment
            while applied < len(record.changes) and not record.changes[applied].command:
                if record.changes[applied].at != moment:
                    break
                applied += 1
        self.checkpoint()
        self._rebuild(moment, applied)

    def change(self, section: Section, values: Mapping[str, Any]) -> None:
        """Change live settings from now on. After rewinding, this forks the run."""
        spec = self.loop.spec.live_changed(section, values)
        at = self.record.moment
        self._log([Change(at, section, name, spec.settings[section][name]) for name in values])

    def command(self, target: Literal["world", "algorithm", "loop"], name: str, value: Any) -> None:
        """Give a command, such as a move by hand. After rewinding, this forks the run."""
        self._log([Change(self.record.moment, target, name, value, command=True)])

    def checkpoint(self) -> None:
        """Keep the present state, if it is one that a checkpoint can hold."""
        record = self.record
        untouched = record.applied == record.changes_before(Moment(self.round))
        if not self.loop.substep and untouched and self.round not in record.checkpoints:
            record.moment = Moment(self.round)
            record.keep(self.loop.snapshot())

    def summary(self, history: bool = True) -> dict[str, Any]:
        """The run so far, as `twoclocks run --json` prints it."""
        spec, loop = self.record.spec, self.loop
        return {
            "world": spec.world,
            "algorithm": spec.algorithm,
            "seed": spec.seed,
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
        record, before = self.record, self.record.copy()
        record.fork(changes)
        try:
            self._apply_due(record.applied + len(changes))
        except Exception:  # a refused change leaves the run as it was
            vars(record).update(vars(before))
            self._rebuild(record.moment, record.applied)
            raise
        self.first_changed_row = min(self.first_changed_row, self.round)

    def _apply_due(self, limit: int | None = None) -> None:
        record = self.record
        end = record.changes_before(Moment(self.round, self.loop.substep + 1))
        due = record.changes[record.applied : end if limit is None else min(end, limit)]
        spec = self.loop.spec
        for change, following in zip(due, [*due[1:], None], strict=False):
            record.applied += 1
            spec = with_changes(spec, [change])
            if change.is_edit and spec.plugins:
                self.loop.score_afresh()
            elif change.command:
                self.loop.send_command(change.target, change.name, change.value)
            elif (
                following and not following.command and following.target == change.target == "world"
            ):
                continue  # a world's settings may be valid only together
            elif change.target == "world":
                self.loop.change_world(spec)
            else:
                self.loop.change_algorithm(spec)

    def _round_with_changes(self) -> None:
        record, this_round = self.record, self.round
        while self.round == this_round and not self.finished:
            self._apply_due()
            waiting = record.changes[record.applied : record.applied + 1]
            if waiting and waiting[0].at.round == this_round:
                self.step()
            else:
                self._arrive(self.loop.advance())

    def _arrive(self, row: dict[str, float]) -> None:
        record = self.record
        self.round += 1
        if self.round > len(record.history):
            record.history.append(row)
        if not self.round % record.stride:
            self.checkpoint()

    def _rebuild(self, moment: Moment, applied: int) -> None:
        """Take up the nearest checkpoint and compute the rest again."""
        record = self.record
        self.round = max((r for r in record.checkpoints if r <= moment.round), default=0)
        record.applied = record.changes_before(Moment(self.round))
        self.loop = loop_type(record.spec.algorithm)(record.current, self.pool)
        if self.round:
            self.loop.restore(record.checkpoints[self.round])
        seconds = self.seconds
        while not self.advance(Budget(rounds=moment.round), seconds=0.02):
            stop_if_cancelled()
        while self.round == moment.round and self.loop.substep < moment.step:
            self.step()
        self._apply_due(applied)
        self.seconds = seconds


def run_to(run: Run, budget: Budget) -> Run:
    """Run to a budget. In a worker, it can be cancelled a few times a second."""
    while not run.advance(budget, seconds=0.1):
        stop_if_cancelled()
    return run
