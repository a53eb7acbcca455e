"""A torso on two-segment legs, in a pymunk space of its own. Every controller drives this body.

Each joint is a servo: it turns towards the angle that it is given, with limited torque and speed.
A slope is made by tilting gravity, so the ground is always the x axis.
"""

from collections.abc import Callable, Sequence
from math import ceil, cos, floor, radians, sin

import numpy as np
import pymunk

from algorithms.api import Array
from sim.batch import Film
from sim.records.walker import FRAME, LEG_RADIUS, PATCH, TORSO_RADIUS, Build, Walk
from sim.walker.settings import Conditions

TICKS = 2
"""Steps of the physics in a frame."""
TICK = FRAME / TICKS
TORSO_MASS, THIGH_MASS, SHIN_MASS = 6.0, 0.6, 0.4
MOTOR_SPEED = 4.5  # radians a second
HIP_LIMIT = radians(55)
"""How far a hip swings, forward (positive) or back, from straight down."""
KNEE_LIMIT = radians(100)
"""How far a knee folds. It folds one way only, from straight at 0."""
STRONG = 3.0
"""A motor with this torque for each m/s² of gravity holds its own range. Weaker ones get stops."""
TILT_LIMIT = radians(45)
WEAKENED, SHORTENED = 0.03, 0.4
"""The share of its torque that a weakened leg keeps, and of its shin that a shortened one does."""
LOCKED = radians(70)
"""The fold at which a locked leg is stuck."""
TOUCHING = LEG_RADIUS + 0.02
"""A foot is down when its centre is within this height of the surface."""
AT_REST = round(1 / FRAME)
"""A body that has not moved a centimetre in this many frames has stopped sliding."""

SHAPES = {2: (0.15, (0.0,)), 4: (0.55, (-0.52, 0.52)), 6: (0.7, (-0.68, 0.0, 0.68))}
"""By number of legs: half the torso's length, and where each pair of legs is joined on."""

_ITSELF = pymunk.ShapeFilter(group=1)  # a walker's parts pass through each other
_set_phase = vars(pymunk.GearJoint)["phase"].fset  # as `servo.phase = ...`, in half the time
_TORSO = 1  # a collision type
_BEDROCK = 2.0  # the ground's half thickness: too much for anything to pass through in a tick

Angles = Sequence[float]
"""The hip's swing and then the knee's fold, for each leg."""
Pair = tuple[pymunk.Body, pymunk.Body]
Decide = Callable[["Body"], Angles]


def knee_way(leg: int, legs: int) -> int:
    """Which way a knee points: forward (1), or in the back legs, like a horse's hock, back (-1)."""
    return -1 if leg < 2 < legs else 1


class Body:
    """One walker in one trial. A fresh space each time makes a trial repeat exactly."""

    def __init__(
        self, conditions: Conditions, leg_length: float, pose: Angles, damage: Sequence[str] = ()
    ) -> None:
        """Stand it on the ground in a pose. `damage` is one of `DAMAGES` a leg, if any is hurt."""
        legs = len(pose) // 2
        half_length, pairs = SHAPES[legs]
        hips = tuple(hip for hip in pairs for _ in range(2))
        self.build = Build(half_length, hips, tuple(damage) or ("intact",) * legs)
        self.conditions, self.ground = conditions, conditions.ground
        self.leg_length, self.first_pose = leg_length, pose
        self.frame, self.tilt, self.fall = 0, 0.0, ""

        self.space = pymunk.Space()
        self.space.collision_slop = 0.005
        gravity, slope = conditions.gravity, self.ground.slope
        self.space.gravity = -gravity * sin(slope), -gravity * cos(slope)
        self.parts: list[pymunk.Body] = []
        """The torso, then the thigh and shin of each leg."""
        self.servos: list[pymunk.GearJoint] = []
        self._joined: list[Pair] = []
        self._assemble(leg_length, pose)
        self.torso = self.parts[0]

        self._hits: list[bool] = []
        self.space.on_collision(_TORSO, 0, begin=_note_hit, data=self._hits)
        self._bedrock = pymunk.Segment(self.space.static_body, (0, 0), (1, 0), _BEDROCK)
        self._bedrock.friction = conditions.friction
        self.space.add(self._bedrock)
        self._paved = range(0)
        self._last_seen = 0.0
        self._pave()

    def _assemble(self, leg_length: float, pose: Angles) -> None:
        build, half = self.build, leg_length / 2
        ends = (-build.half_length, 0), (build.half_length, 0)
        torso = pymunk.Body(TORSO_MASS, pymunk.moment_for_segment(TORSO_MASS, *ends, TORSO_RADIUS))
        shapes = [pymunk.Segment(torso, *ends, TORSO_RADIUS)]
        shapes[0].collision_type = _TORSO
        joints: list[pymunk.Constraint] = []
        self.parts.append(torso)

        legs = []
        for leg, (hip, damage) in enumerate(zip(build.hips, build.damage, strict=True)):
            way, swing, fold = knee_way(leg, len(build.hips)), pose[2 * leg], pose[2 * leg + 1]
            if damage == "locked":
                swing, fold = way * LOCKED / 2, LOCKED
            length = half * (SHORTENED if damage == "shortened" else 1.0)
            legs.append((hip, damage, way, swing, fold, length))
        height = LEG_RADIUS + max(
            half * cos(swing) + length * cos(swing - way * fold)
            for _, _, way, swing, fold, length in legs
        )
        torso.position = 0, height

        for hip, damage, way, swing, fold, length in legs:
            thigh, knee = _limb(THIGH_MASS, half, (hip, height), swing)
            shin, _ = _limb(SHIN_MASS, length, knee, swing - way * fold)
            self.parts += thigh, shin
            shapes.append(pymunk.Segment(shin, (0, 0), (0, length), LEG_RADIUS))
            across_knee = (thigh, shin) if way < 0 else (shin, thigh)
            joints += (
                pymunk.PivotJoint(torso, thigh, (hip, 0), (0, half)),
                pymunk.PivotJoint(thigh, shin, (0, 0), (0, length)),
                *self._motor((torso, thigh), swing, (-HIP_LIMIT, HIP_LIMIT), damage),
                *self._motor(across_knee, fold, (0.0, KNEE_LIMIT), damage),
            )
        for shape in shapes:
            shape.filter, shape.friction = _ITSELF, 1.0
        self.space.add(*self.parts, *shapes, *joints)

    def _motor(
        self, between: Pair, angle: float, limits: tuple[float, float], damage: str
    ) -> list[pymunk.Constraint]:
        """What drives one joint. A gear of ratio 1 holds two bodies at the angle `phase`."""
        servo = pymunk.GearJoint(*between, angle, 1.0)
        servo.max_force = torque = self.conditions.torque * (
            WEAKENED if damage == "weakened" else 1
        )
        servo.max_bias = MOTOR_SPEED
        servo.error_bias = 1e-12  # the share of an error that would be left after a second
        self.servos.append(servo)
        self._joined.append(between)
        if damage == "locked":  # its servo is still given angles, but is connected to nothing
            return [pymunk.GearJoint(*between, angle, 1.0)]
        if torque < STRONG * self.conditions.gravity:
            return [servo, pymunk.RotaryLimitJoint(*between, *limits)]
        return [servo]

    def _pave(self) -> None:
        """Lay the ground a little further than the walker can get before the next look."""
        x = self.torso.position.x
        reach = self.build.half_length + 1.2 + 2 * abs(x - self._last_seen)
        self._last_seen, paved = x, self._paved
        first, stop = floor((x - reach) / PATCH), ceil((x + reach) / PATCH)
        if paved.start <= first and stop <= paved.stop:
            return
        self._paved = range(min(first, paved.start), max(stop, paved.stop))
        self._bedrock.unsafe_set_endpoints(
            (self._paved.start * PATCH, -_BEDROCK), (self._paved.stop * PATCH, -_BEDROCK)
        )
        self.space.reindex_shape(self._bedrock)
        for patch in (*range(first, paved.start), *range(paved.stop, stop)):
            if corners := self.ground.rock(patch):
                rock = pymunk.Poly(self.space.static_body, corners)
                rock.friction = self.conditions.friction
                self.space.add(rock)

    def angles(self) -> list[float]:
        """The pose that the joints are really in."""
        return [b.angle - a.angle for a, b in self._joined]

    def move(self, pose: Angles) -> None:
        """Turn the joints towards a pose for one frame."""
        for servo, angle in zip(self.servos, pose):  # noqa: B905 (strict is slow here)
            _set_phase(servo, angle)
        step = self.space.step
        step(TICK)
        step(TICK)
        self.frame += 1
        self.tilt = tilt = self.torso.angle
        if self._hits:
            self.fall = "its body hit the ground"
        elif not -TILT_LIMIT < tilt < TILT_LIMIT:
            self.fall = f"it tipped too far {'back' if tilt > 0 else 'forward'}"
        if not self.frame % 5:
            self._pave()

    def free_ride(self) -> float:
        """The metres that a slope would give this body in a trial, gone limp or held stiff."""
        if self.ground.slope >= 0:
            return 0.0
        return max(0.0, self._slide(torque=0.0), self._slide(self.conditions.torque))

    def _slide(self, torque: float) -> float:
        """Where a twin that never changes its pose comes to rest. A fall does not end its slide."""
        conditions = self.conditions.model_copy(update={"torque": torque})
        twin = Body(conditions, self.leg_length, self.first_pose, self.build.damage)
        places = [0.0]
        for _ in range(conditions.frames):
            twin.move(self.first_pose)
            places.append(twin.torso.position.x)
            if len(places) > AT_REST and abs(places[-1] - places[-AT_REST]) < 0.01:
                break
        return places[-1]

    def walk(self, decide: Decide, frames: int | None = None) -> Walk:
        """Let a controller drive until the time is up or the walker falls."""
        film, tilts = Film(self.space), [self.tilt]
        film.shoot()
        for _ in range(self.conditions.frames if frames is None else frames):
            self.move(decide(self))
            film.shoot()
            tilts.append(self.tilt)
            if self.fall:
                break
        places = film.positions(len(tilts))
        feet = places[:, 2::2]
        down: Array = feet[..., 1] - self.ground.height(feet[..., 0]) < TOUCHING
        return Walk(
            self.build, places[:, 0], np.array(tilts), places[:, 1::2], feet, down, self.fall
        )


def _limb(
    mass: float, length: float, top: tuple[float, float], angle: float
) -> tuple[pymunk.Body, tuple[float, float]]:
    """A rod that hangs from a point, and its lower end, which is also its position."""
    limb = pymunk.Body(mass, mass * (length**2 / 12 + 0.02))  # a geared motor adds inertia
    end = top[0] + length * sin(angle), top[1] - length * cos(angle)
    limb.center_of_gravity = 0, length / 2
    limb.angle = angle
    limb.position = end
    return limb, end


def _note_hit(_arbiter: pymunk.Arbiter, _space: pymunk.Space, hits: list[bool]) -> None:
    hits.append(True)
