"""Solid ground for a skeleton to stand on."""

from collections.abc import Sequence

import pymunk

from sim.rig.skeleton import Point

_FLOOR_RADIUS = 2.0  # half the floor's thickness: too much for anything to pass through in a step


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
