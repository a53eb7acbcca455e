"""Bones, the joints between them, the servo motors that turn the joints, and ground to stand on.

Units are metres, kilograms and seconds. y is up, and angles are in radians, anticlockwise.
pymunk solves things in the order in which they were added, so that order affects the results.
"""

from collections.abc import Sequence

import pymunk

Point = tuple[float, float]
SERVO_SPEED = 4.5  # radians a second

_FLOOR_RADIUS = 2.0  # half the floor's thickness, enough that nothing passes through in one step
_OWN_BONES = pymunk.ShapeFilter(group=1)  # shapes in one group pass through each other
_WATCHED = 1  # a collision type; everything else has type 0
_set_phase = vars(pymunk.GearJoint)["phase"].fset  # as `servo.phase = ...`, in half the time


class Skeleton:
    """One jointed body in a pymunk space of its own, so that a trial repeats exactly."""

    def __init__(self, gravity: Point) -> None:
        self.space = pymunk.Space()
        self.space.gravity = gravity
        self.space.collision_slop = 0.005
        self.bones: list[pymunk.Body] = []
        self.servos: list[pymunk.GearJoint] = []
        self._servo_bones: list[tuple[pymunk.Body, pymunk.Body]] = []
        self.hits: list[bool] = []  # gains an item whenever a watched bone hits something
        self.space.on_collision(_WATCHED, 0, begin=_note_hit, data=self.hits)

    def add_bone(
        self, mass: float, moment: float, position: Point, angle: float, centre: Point = (0, 0)
    ) -> pymunk.Body:
        """Add a rigid part, which touches nothing until it is given a capsule.

        `position` and `angle` place the bone's own coordinates, in which its `centre` of mass, its
        capsules and its pins are given. `moment` is its moment of inertia.
        """
        bone = pymunk.Body(mass, moment)
        bone.center_of_gravity = centre
        bone.angle = angle
        bone.position = position
        self.bones.append(bone)
        self.space.add(bone)
        return bone

    def add_capsule(
        self, bone: pymunk.Body, start: Point, end: Point, radius: float, watched: bool = False
    ) -> None:
        """Make a bone solid along a line. Only the collisions of a watched capsule go in `hits`."""
        capsule = pymunk.Segment(bone, start, end, radius)
        capsule.filter = _OWN_BONES
        capsule.friction = 1.0  # pymunk multiplies this by the ground's, which therefore decides
        if watched:
            capsule.collision_type = _WATCHED
        self.space.add(capsule)

    def pin(self, a: pymunk.Body, b: pymunk.Body, on_a: Point, on_b: Point) -> None:
        """Join a point on one bone to a point on another. The joint turns freely."""
        self.space.add(pymunk.PivotJoint(a, b, on_a, on_b))

    def add_servo(
        self, a: pymunk.Body, b: pymunk.Body, angle: float, torque: float, locked: bool = False
    ) -> None:
        """Add a motor that turns `b` to an angle from `a`, with limited torque and speed.

        A locked joint stays at its first angle. A pose still has an entry for it, which is ignored.
        """
        servo = pymunk.GearJoint(a, b, angle, 1.0)  # a gear of ratio 1 holds the angle `phase`
        servo.max_force = torque
        servo.max_bias = SERVO_SPEED
        servo.error_bias = 1e-12  # the share of an error that would be left after a second
        self.servos.append(servo)
        self._servo_bones.append((a, b))
        self.space.add(pymunk.GearJoint(a, b, angle, 1.0) if locked else servo)

    def add_stops(self, a: pymunk.Body, b: pymunk.Body, lowest: float, highest: float) -> None:
        """Keep the angle from `a` to `b` within limits, whatever the load."""
        self.space.add(pymunk.RotaryLimitJoint(a, b, lowest, highest))

    def aim(self, pose: Sequence[float]) -> None:
        """Set the servos' target angles, given in the order in which the servos were added."""
        for servo, angle in zip(self.servos, pose):  # noqa: B905 (strict is slow here)
            _set_phase(servo, angle)

    def angles(self) -> list[float]:
        """The pose that the joints are really in."""
        return [b.angle - a.angle for a, b in self._servo_bones]


def _note_hit(_arbiter: pymunk.Arbiter, _space: pymunk.Space, hits: list[bool]) -> None:
    hits.append(True)


class Terrain:
    """A level floor whose top is at y = 0, and fixed obstacles. The floor starts with no length."""

    def __init__(self, space: pymunk.Space, friction: float) -> None:
        self._space, self._friction = space, friction
        self._floor = pymunk.Segment(space.static_body, (0, 0), (1, 0), _FLOOR_RADIUS)
        self._floor.friction = friction
        space.add(self._floor)
        self.stretch_floor(0, 0)

    def stretch_floor(self, left: float, right: float) -> None:
        """Move the floor's ends. It stays one piece, so there is no seam to trip on."""
        self._floor.unsafe_set_endpoints((left, -_FLOOR_RADIUS), (right, -_FLOOR_RADIUS))
        self._space.reindex_shape(self._floor)

    def add_obstacle(self, corners: Sequence[Point]) -> None:
        """Add a convex polygon that never moves."""
        obstacle = pymunk.Poly(self._space.static_body, corners)
        obstacle.friction = self._friction
        self._space.add(obstacle)
