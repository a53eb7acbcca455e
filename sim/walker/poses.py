"""The walker as a learner's environment: a choice of sixteen poses, five times a second."""

from itertools import product
from math import radians

import numpy as np

from algorithms.api import Array, Environment, Spaces, State
from sim.records.walker import FRAME, Walk
from sim.walker.controllers import team
from sim.walker.judging import succeeded
from sim.walker.physics import TICKS, Angles, Body, knee_way
from sim.walker.settings import WalkerSettings

FRAMES_PER_ACTION = 5  # the legs move smoothly from one pose to the next in this many frames
MOVING = 0.3  # above this speed, in metres a second, the state says that the walker is moving
FALL_COST = 1.0
PLANTED, LIFTED = radians(15), radians(85)

LEG_POSES = {"↘": (1, PLANTED), "↙": (-1, PLANTED), "↖": (-1, LIFTED), "↗": (1, LIFTED)}
"""Where a team's feet point: the way that the hips swing, and how far the knees fold."""

ACTIONS = tuple(product(LEG_POSES, repeat=2))  # a pose for each of the two teams of legs
STANDING = 2 * len(ACTIONS)  # the first state; any other is 2 × the last action, + 1 if moving


class Poses(Environment[int]):
    """The reward is the metres gained, less `FALL_COST` for a fall."""

    spaces = Spaces(len(ACTIONS), STANDING + 1, action_names=tuple(map("".join, ACTIONS)))

    def __init__(self, settings: WalkerSettings) -> None:
        self.settings = settings
        self.standing = self._pose([(0, PLANTED)] * 2)
        ends = np.array([self._pose([LEG_POSES[name] for name in action]) for action in ACTIONS])
        starts = np.vstack([ends, self.standing])[:, None, None]
        along = np.arange(1, FRAMES_PER_ACTION + 1)[:, None] / FRAMES_PER_ACTION
        self.moves = starts + along * (ends[:, None] - starts)
        """The joints' angles, by last action (-1 before the first), new action and frame."""
        self.actions: list[int] = []
        self.distance, self.fell = 0.0, False

    def _pose(self, teams: list[tuple[int, float]]) -> Angles:
        legs, stride = self.settings.legs, radians(self.settings.stride)
        angles: list[float] = []
        for leg in range(legs):
            way, fold = teams[team(leg)]
            angles += way * stride + knee_way(leg, legs) * fold / 2, fold
        return angles

    def _stand(self) -> Body:
        return Body(self.settings, self.settings.leg_length, self.standing)

    def reset(self) -> int:
        self.body, self.actions = self._stand(), []
        self.distance, self.fell, self.solved = 0.0, False, False
        return STANDING

    def step(self, action: int) -> tuple[int, float, bool, bool]:
        body = self.body
        previous = self.actions[-1] if self.actions else -1
        first, last = body.frame, self.settings.frames
        for pose in self.moves[previous, action, : last - first].tolist():
            body.move(pose)
            if body.fall:
                break
        self.actions.append(action)
        self.ticks = (body.frame - first) * TICKS
        distance = body.torso.position.x
        gained = distance - self.distance
        self.distance, self.fell = distance, bool(body.fall)
        time_up = body.frame == last and not self.fell
        self.solved = time_up and succeeded(body)
        moving = gained > MOVING * FRAMES_PER_ACTION * FRAME
        reward = gained - FALL_COST if self.fell else gained
        return 2 * action + int(moving), reward, self.fell, time_up

    def tape(self) -> State:
        return {"actions": np.array(self.actions, dtype=np.uint8)} if self.actions else {}

    def readings(self) -> dict[str, float]:
        return {"distance": self.distance, "fell": float(self.fell)}

    def walk(self, actions: Array) -> Walk:
        """Simulate an episode again from its actions."""
        poses = np.vstack(self.moves[[-1, *actions[:-1]], actions])[: self.settings.frames].tolist()
        return self._stand().walk(lambda body: poses[body.frame], len(poses))
