"""How far a trial's replay has got. The stage and the table of strengths both follow it."""

from dataclasses import dataclass

from algorithms.api import Floats
from sim.records.puzzle_box import DOOR, ENDING_SECONDS, LOOP, TREADLE, Act, PuzzleBoxReplay
from ui.run.handle import RunHandle

HAND_SPEED = 1.5


@dataclass
class PuzzleBoxViewState:
    strengths_before: Floats | None = None
    """The strengths at the start of the trial on stage, or None if the stage skipped to it."""


@dataclass(frozen=True)
class Playhead:
    attempt: PuzzleBoxReplay
    index: int  # the index of the action under way, or of the last action
    share: float  # how much of that action is done
    ending: float  # how much of the escape is done
    strengths: Floats

    @property
    def act(self) -> Act | None:
        """The action under way, or None before the first action."""
        return Act(self.attempt.actions[self.index]) if len(self.attempt.actions) else None

    @property
    def place(self) -> int:
        """Where the action began."""
        return int(self.attempt.places[self.index])

    @property
    def faces_left(self) -> bool:
        """The cat faces the way that it last walked, unless it turns to a latch or the door."""
        if self.act in (Act.LEFT, Act.RIGHT):
            return self.act == Act.LEFT
        if self.place in (LOOP, TREADLE, DOOR):
            return self.place != DOOR
        walks = [act for act in self.attempt.actions[: self.index] if act <= Act.RIGHT]
        return bool(walks and walks[-1] == Act.LEFT)


def playhead(run: RunHandle) -> Playhead:
    """The moment on stage. Each strength keeps its old value until its action's last use."""
    attempt, time = run.replay, run.time
    assert isinstance(attempt, PuzzleBoxReplay)
    count = max(1, len(attempt.actions))
    if run.pace == "hand":  # the replay is at its end, so animate the last action by its age
        time = (count - 1) * attempt.beat + run.age * HAND_SPEED
    index = min(int(time / attempt.beat), count - 1)
    share = min(1.0, time / attempt.beat - index)
    since_escape = max(0.0, time - count * attempt.beat) if attempt.escaped else 0.0
    ending = min(1.0, since_escape / ENDING_SECONDS)

    strengths = attempt.strengths.copy()
    before = run.view_state(PuzzleBoxViewState).strengths_before
    if before is not None:
        done = index + 1 if share > 0.8 else index
        to_come = attempt.places[done:-1], attempt.actions[done:]
        strengths[to_come] = before[to_come]
    return Playhead(attempt, index, share, ending, strengths)
