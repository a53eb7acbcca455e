"""The batched calls agree with pymunk's ordinary ones, body by body."""

import numpy as np
import pymunk
import pytest

from sim.batch import PositionRecorder, SpaceGroup


def tumbling(count):
    """A space with ground added first and a static body in the middle of the moving ones."""
    space = pymunk.Space()
    space.gravity = 0, -10
    space.add(pymunk.Segment(space.static_body, (-9, -1), (999, -1), 0.1))
    bodies = []
    for number in range(count):
        body = pymunk.Body(2, 1)
        body.position, body.angular_velocity = (3 * number, number), number + 1
        space.add(body, pymunk.Circle(body, 0.5))
        bodies.append(body)
        if number == 1:
            space.add(pymunk.Body(body_type=pymunk.Body.STATIC))
    return space, bodies


@pytest.mark.parametrize("counts", [(1,), (3, 200, 1), (2, 2)])
def test_a_group_moves_as_its_spaces_would_with_a_force_set_on_each_body(counts):
    group = SpaceGroup([tumbling(count)[0] for count in counts])
    twins = [tumbling(count) for count in counts]
    bodies = [body for _, its_bodies in twins for body in its_bodies]
    positions = np.empty((len(bodies), 2))
    for forces in np.random.default_rng(0).normal(0, 9, (20, len(bodies), 2)):
        group.step(0.02, forces, positions)
        for body, force in zip(bodies, forces.tolist(), strict=True):
            body.force = force
        for space, _ in twins:
            space.step(0.02)
        assert positions.tolist() == [list(body.position) for body in bodies]


def test_a_recording_holds_every_frame_and_none_of_the_one_before():
    PositionRecorder(tumbling(5)[0]).record()
    space, bodies = tumbling(3)
    recorder, expected = PositionRecorder(space), []
    for _ in range(40):
        space.step(0.02)
        recorder.record()
        expected.append([list(body.position) for body in bodies])
    assert recorder.positions(40).tolist() == expected
