"""The walker's body: a torso on legs of two bones each. Every controller drives this body.

A slope is made by tilting gravity, so the ground is always the x axis.
"""

from collections.abc import Callable, Sequence
from math import ceil, cos, floor, radians, sin
from typing import NamedTuple

import numpy as np
import pymunk

from algorithms.api import Array
from sim.batch import PositionRecorder
from sim.records.walker import FRAME, LEG_RADIUS, PATCH, TORSO_RADIUS, Build, Walk
from sim.rig.skeleton import Point, Skeleton, Terrain
from sim.walker.settings import Conditions

TICKS = 2  # steps of the physics in a frame
TICK = FRAME / TICKS
TORSO_MASS, THIGH_MASS, SHIN_MASS = 6.0, 0.6, 0.4
HIP_LIMIT = radians(55)  # how far a hip swings, forward (positive) or back, from straight down
KNEE_LIMIT = radians(100)  # how far a knee folds; it folds one way only, from straight at 0
STRONG = 3.0  # joints need stops if their torque is below this for each m/s² of gravity
TILT_LIMIT = radians(45)
WEAKENED = 0.03  # the share of its torque that a weakened leg keeps
SHORTENED = 0.4  # the share of its shin that a shortened leg keeps
LOCKED = radians(70)  # the fold at which a locked leg is stuck
TOUCHING = LEG_RADIUS + 0.02  # a foot is down when its centre is within this height of the surface
AT_REST = round(1 / FRAME)  # a slide ends after this many frames without moving a centimetre

SHAPES = {2: (0.15, (0.0,)), 4: (0.55, (-0.52, 0.52)), 6: (0.7, (-0.68, 0.0, 0.68))}
"""By number of legs: half the torso's length, and where each pair of legs is joined on."""

Angles = Sequence[float]  # the hip's swing and then the knee's fold, for each leg
Decide = Callable[["Body"], Angles]


def knee_way(leg: int, legs: int) -> int:
    """Which way a knee points: 1 for forward, or -1 for the hind knees of four or six legs."""
    return -1 if leg < 2 < legs else 1


class _Leg(NamedTuple):
    """A leg as it stands at the start. `thigh` and `shin` are lengths."""

    hip: float
    damage: str
    knee_way: int
    swing: float
    fold: float
    thigh: float
    shin: float

    @property
    def shin_angle(self) -> float:
        return self.swing - self.knee_way * self.fold

    @property
    def height(self) -> float:
        return self.thigh * cos(self.swing) + self.shin * cos(self.shin_angle)


class Body(Skeleton):
    """One walker in one trial. Its bones are the torso, then each leg's thigh and shin."""

    def __init__(
        self, conditions: Conditions, leg_length: float, pose: Angles, damage: Sequence[str] = ()
    ) -> None:
        """Stand it on the ground in a pose. `damage`, if given, has one of `DAMAGES` per leg."""
        self.conditions, self.ground = conditions, conditions.ground
        gravity, slope = conditions.gravity, self.ground.slope
        super().__init__((-gravity * sin(slope), -gravity * cos(slope)))
        self.leg_length, self.first_pose = leg_length, pose
        self.frame, self.tilt, self.fall = 0, 0.0, ""

        half_length, pairs = SHAPES[len(pose) // 2]
        hips = tuple(hip for hip in pairs for _ in range(2))
        self.build = Build(half_length, hips, tuple(damage) or ("intact",) * len(hips))
        legs = [self._plan_leg(number) for number in range(len(hips))]
        height = LEG_RADIUS + max(leg.height for leg in legs)
        ends = (-half_length, 0), (half_length, 0)
        moment = pymunk.moment_for_segment(TORSO_MASS, *ends, TORSO_RADIUS)
        self.torso = self.add_bone(TORSO_MASS, moment, (0, height), 0)
        self.add_capsule(self.torso, *ends, TORSO_RADIUS, watched=True)
        for leg in legs:
            self._add_leg(leg, height)

        self._terrain = Terrain(self.space, conditions.friction)
        self._laid = range(0)  # the patches of ground that the terrain has so far
        self._last_x = 0.0
        self._lay_ground()

    def _plan_leg(self, number: int) -> _Leg:
        hips, damage = self.build.hips, self.build.damage[number]
        way = knee_way(number, len(hips))
        swing, fold = self.first_pose[2 * number : 2 * number + 2]
        if damage == "locked":
            swing, fold = way * LOCKED / 2, LOCKED
        thigh = self.leg_length / 2
        shin = thigh * SHORTENED if damage == "shortened" else thigh
        return _Leg(hips[number], damage, way, swing, fold, thigh, shin)

    def _add_leg(self, leg: _Leg, height: float) -> None:
        thigh, knee = self._hang(THIGH_MASS, leg.thigh, (leg.hip, height), leg.swing)
        shin, _ = self._hang(SHIN_MASS, leg.shin, knee, leg.shin_angle)
        self.add_capsule(shin, (0, 0), (0, leg.shin), LEG_RADIUS)
        self.pin(self.torso, thigh, (leg.hip, 0), (0, leg.thigh))
        self.pin(thigh, shin, (0, 0), (0, leg.shin))

        torque, locked = self.conditions.torque, leg.damage == "locked"
        if leg.damage == "weakened":
            torque *= WEAKENED
        needs_stops = torque < STRONG * self.conditions.gravity and not locked
        self.add_servo(self.torso, thigh, leg.swing, torque, locked)
        if needs_stops:
            self.add_stops(self.torso, thigh, -HIP_LIMIT, HIP_LIMIT)
        knee_bones = (thigh, shin) if leg.knee_way < 0 else (shin, thigh)  # so a fold is positive
        self.add_servo(*knee_bones, leg.fold, torque, locked)
        if needs_stops:
            self.add_stops(*knee_bones, 0.0, KNEE_LIMIT)

    def _hang(
        self, mass: float, length: float, top: Point, angle: float
    ) -> tuple[pymunk.Body, Point]:
        """Hang a new bone from a point. Return it and its lower end, which is its position."""
        end = top[0] + length * sin(angle), top[1] - length * cos(angle)
        moment = mass * (length**2 / 12 + 0.02)  # a rod's moment, plus some for a geared motor
        return self.add_bone(mass, moment, end, angle, centre=(0, length / 2)), end

    def _lay_ground(self) -> None:
        """Lay the ground a little further than the walker can get before the next call."""
        x, laid = self.torso.position.x, self._laid
        reach = self.build.half_length + 1.2 + 2 * abs(x - self._last_x)
        self._last_x = x
        first, stop = floor((x - reach) / PATCH), ceil((x + reach) / PATCH)
        if laid.start <= first and stop <= laid.stop:
            return
        self._laid = range(min(first, laid.start), max(stop, laid.stop))
        self._terrain.stretch_floor(self._laid.start * PATCH, self._laid.stop * PATCH)
        for patch in (*range(first, laid.start), *range(laid.stop, stop)):
            if corners := self.ground.rock(patch):
                self._terrain.add_obstacle(corners)

    def move(self, pose: Angles) -> None:
        """Turn the joints towards a pose for one frame."""
        self.aim(pose)
        self.space.step(TICK)  # TICKS times; a loop would be slower
        self.space.step(TICK)
        self.frame += 1
        self.tilt = tilt = self.torso.angle
        if self.hits:
            self.fall = "its body hit the ground"
        elif not -TILT_LIMIT < tilt < TILT_LIMIT:
            self.fall = f"it tipped too far {'back' if tilt > 0 else 'forward'}"
        if self.frame % 5 == 0:
            self._lay_ground()

    def free_ride(self) -> float:
        """How far this body would slide down the slope in a trial, either limp or stiff."""
        if self.ground.slope >= 0:
            return 0.0
        return max(0.0, self._slide(torque=0.0), self._slide(self.conditions.torque))

    def _slide(self, torque: float) -> float:
        """Where a copy that never changes its pose comes to rest. A fall does not end its slide."""
        conditions = self.conditions.model_copy(update={"torque": torque})
        copy = Body(conditions, self.leg_length, self.first_pose, self.build.damage)
        places = [0.0]
        for _ in range(conditions.frames):
            copy.move(self.first_pose)
            places.append(copy.torso.position.x)
            if len(places) > AT_REST and abs(places[-1] - places[-AT_REST]) < 0.01:
                break
        return places[-1]

    def walk(self, decide: Decide, frames: int | None = None) -> Walk:
        """Let a controller drive until the time is up or the walker falls."""
        recorder, tilts = PositionRecorder(self.space), [self.tilt]
        recorder.record()
        for _ in range(self.conditions.frames if frames is None else frames):
            self.move(decide(self))
            recorder.record()
            tilts.append(self.tilt)
            if self.fall:
                break
        places = recorder.positions(len(tilts))
        torso, knees, feet = places[:, 0], places[:, 1::2], places[:, 2::2]
        down: Array = feet[..., 1] - self.ground.height(feet[..., 0]) < TOUCHING
        return Walk(self.build, torso, np.array(tilts), knees, feet, down, self.fall)
