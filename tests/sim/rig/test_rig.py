"""Bones, joints and ground obey school mechanics, in bodies that are not the walker."""

from math import pi, sqrt

import pytest

from sim.rig.skeleton import SERVO_SPEED, Skeleton, Terrain

TICK = 0.002


def run(skeleton, seconds):
    for _ in range(round(seconds / TICK)):
        skeleton.space.step(TICK)


def arm(gravity=10):
    """A level rod of 1 m and 2 kg, pinned to a wall by one end. Its weight exerts 10 N·m."""
    skeleton = Skeleton((0, -gravity))
    wall = skeleton.space.static_body
    rod = skeleton.add_bone(2, 2 / 12, (0, 0), 0, centre=(0.5, 0))
    skeleton.pin(wall, rod, (0, 0), (0, 0))
    return skeleton, wall, rod


def log(gravity=(0, -10), friction=1.0, height=0.1, watched=False):
    """A level capsule of radius 0.1 m, over a floor from -20 to 20."""
    skeleton = Skeleton(gravity)
    bone = skeleton.add_bone(1, 0.1, (0, height), 0)
    skeleton.add_capsule(bone, (-0.5, 0), (0.5, 0), 0.1, watched)
    terrain = Terrain(skeleton.space, friction)
    terrain.stretch_floor(-20, 20)
    return skeleton, bone, terrain


def test_a_pinned_rod_swings_down_at_the_speed_that_its_energy_gives():
    skeleton, _, rod = arm()
    while rod.angle > -pi / 2:
        skeleton.space.step(TICK)
    assert rod.angular_velocity == pytest.approx(-sqrt(3 * 10 / 1), rel=0.02)
    assert rod.position.length < 0.01


@pytest.mark.parametrize(("torque", "holds"), [(10.5, True), (9.5, False)])
def test_a_servo_holds_a_load_only_within_its_torque(torque, holds):
    skeleton, wall, rod = arm()
    skeleton.add_servo(wall, rod, 0, torque)
    run(skeleton, 0.5)
    assert (skeleton.angles()[0] > -0.01) == holds


def test_a_servo_turns_at_its_top_speed_and_stops_at_its_aim():
    skeleton, wall, rod = arm(gravity=0)
    skeleton.add_servo(wall, rod, 0, 1000)
    skeleton.aim([2.0])
    run(skeleton, 0.2)
    assert skeleton.angles() == pytest.approx([0.2 * SERVO_SPEED], rel=0.05)
    run(skeleton, 1)
    assert skeleton.angles() == pytest.approx([2.0], abs=0.001)


def test_a_locked_joint_ignores_its_aim_and_its_load():
    skeleton, wall, rod = arm()
    skeleton.add_servo(wall, rod, 0, 1, locked=True)
    skeleton.aim([1.0])
    run(skeleton, 1)
    assert skeleton.angles() == pytest.approx([0], abs=0.01)


def test_stops_catch_a_falling_bone():
    skeleton, wall, rod = arm()
    skeleton.add_stops(wall, rod, -0.5, 0.5)
    run(skeleton, 2)
    assert rod.angle == pytest.approx(-0.5, abs=0.01)


@pytest.mark.parametrize("watched", [True, False])
def test_a_dropped_bone_lands_on_the_floor_and_a_watched_one_reports_it(watched):
    skeleton, bone, _ = log(height=1.35, watched=watched)  # it falls 1.25 m, in 0.5 s
    run(skeleton, 0.48)
    assert not skeleton.hits
    run(skeleton, 1)
    assert bool(skeleton.hits) == watched
    assert bone.position.y == pytest.approx(0.1, abs=0.006)


def test_the_bones_of_a_skeleton_pass_through_each_other():
    skeleton, _, _ = log()
    upper = skeleton.add_bone(1, 0.1, (0, 0.5), 0)
    skeleton.add_capsule(upper, (-0.5, 0), (0.5, 0), 0.1)
    run(skeleton, 1)
    assert upper.position.y == pytest.approx(0.1, abs=0.006)


@pytest.mark.parametrize("top", [0, 1], ids=["floor", "obstacle"])
def test_a_bone_slides_by_the_friction_of_the_terrain(top):
    skeleton, bone, terrain = log(gravity=(5, -10), friction=0.3, height=top + 0.1)
    if top:
        terrain.add_obstacle([(-9, 0), (-9, top), (9, top), (9, 0)])
    run(skeleton, 2)
    assert tuple(bone.position) == pytest.approx(((5 - 0.3 * 10) * 2**2 / 2, top + 0.1), abs=0.05)
