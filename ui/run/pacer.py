"""Decides when a playing run asks for more rounds, at each pace and speed."""

import math
from dataclasses import replace

from app.catalog.labs import Pace
from app.run import Budget, Run
from app.run.frames import Frame
from ui.run.requests import Playback, Request

WORK_SECONDS = 0.15  # a worker reports back this often, so that the charts keep moving
LIVE_GAP, FULL_GAP, HAND_GAP = 0.08, 0.3, 0.7  # the shortest time between requests, in seconds


class Pacer:
    """Has no timer of its own: time passes only when `tick` is called."""

    def __init__(self, rate: float | None = None) -> None:
        self.rate = rate  # a preset's rounds a second (steps at the pace `hand`), if it has any
        self.speed = 1.0
        self.limit = Budget()  # where the run stops, as a scene does at its result
        self.waiting = False  # set by a `Race`: ask for nothing for now
        self.target: Budget | None = None  # set by a `Race`: go flat out to this budget
        self._rounds_due = 1.0
        self._since_request = math.inf

    def tick(self, seconds: float, playing: bool, usual_rate: float) -> None:
        """Let time pass. While playing, rounds become due, up to half a second's worth."""
        self._since_request += seconds
        if playing:
            rate = (self.rate or usual_rate) * self.speed
            self._rounds_due = min(self._rounds_due + rate * seconds, max(1.0, rate / 2))

    def next_request(self, latest: Frame, pace: Pace, replay_ended: bool) -> Request | None:
        """The request to send now to a run that is playing and idle, if one is due."""
        if self.waiting or reached(latest, self.limit):
            return None
        request = self._choose(latest, pace, replay_ended)
        if request:
            self._since_request = 0.0
        return request

    def _choose(self, latest: Frame, pace: Pace, replay_ended: bool) -> Request | None:
        if self.target:
            return None if reached(latest, self.target) else _advance(self.target)
        if pace == "flat":
            return _advance(self.limit)
        if pace == "hand":
            gap = 1 / self.rate if self.rate else HAND_GAP
            if self._since_request >= gap / self.speed:
                return Request([(Run.step,)], Playback.AT_END)
        elif pace == "full":
            stage_is_free = replay_ended or latest.moment.round == 0
            if stage_is_free and self._since_request >= FULL_GAP / self.speed:
                return Request([(Run.next_round,)])
        elif self._rounds_due >= 1 and self._since_request >= LIVE_GAP:
            rounds, self._rounds_due = divmod(self._rounds_due, 1)
            return _advance(replace(self.limit, rounds=latest.moment.round + rounds))
        return None


def reached(frame: Frame, budget: Budget) -> bool:
    """Whether a run has used up any part of a budget, or has nothing left to do."""
    return (
        frame.finished
        or frame.evaluations >= budget.evaluations
        or frame.steps >= budget.steps
        or frame.moment.round >= budget.rounds
    )


def _advance(budget: Budget) -> Request:
    return Request([(Run.advance, budget, WORK_SECONDS)])
