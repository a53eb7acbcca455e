"""The body obeys its limits, and there is nothing in the physics for evolution to exploit."""

from math import radians

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sim.records.walker import FRAME, LEG_RADIUS, Ground
from sim.walker.controllers import FourGenes, Oscillators
from sim.walker.judging import fitness_terms
from sim.walker.physics import HIP_LIMIT, KNEE_LIMIT, TILT_LIMIT, Body
from sim.walker.settings import WalkerSettings

TROT = np.array([0.6, 0.6, 0.4, 0.5])
STAND = [-0.2, 0.4] * 2 + [0.2, 0.4] * 2


def fitness(walk, world):
    return sum(fitness_terms(walk, world).values())


def test_standing_still_earns_nothing():
    world = WalkerSettings()
    walk = Body(world, 0.7, STAND).walk(lambda _: STAND)
    assert not walk.fall and walk.seconds == pytest.approx(10)
    assert abs(fitness(walk, world)) < 0.02
    assert walk.ground_shares.tolist() == [1, 1, 1, 1]


def test_a_limp_walker_goes_nowhere():
    world = WalkerSettings(torque=0)
    walk = FourGenes(world, 4).walk(TROT)
    assert abs(walk.distance) < 0.3 and fitness(walk, world) < 0.1


def test_toppling_forward_loses_to_walking_and_to_standing():
    world, lunge = WalkerSettings(), [-0.6, 0.0] * 2
    topple = Body(world, 0.9, lunge).walk(lambda _: lunge)
    assert topple.fall and topple.distance > 0
    assert fitness(topple, world) < 0 < 4 < fitness(FourGenes(world, 4).walk(TROT), world)


def test_a_trial_ends_at_the_first_frame_past_the_tilt_limit():
    body = Body(WalkerSettings(gravity=1), 0.7, STAND)
    body.torso.angular_velocity = 14
    walk = body.walk(lambda _: STAND)
    assert walk.fall == "it tipped too far back"
    assert walk.tilt[-1] >= TILT_LIMIT > np.abs(walk.tilt[:-1]).max()


def test_a_trial_ends_when_the_body_hits_the_ground():
    splits = [-HIP_LIMIT, 0.0] * 2 + [HIP_LIMIT, 0.0] * 2
    body = Body(WalkerSettings(rock_height=0.4, torque=0), 0.4, splits)
    top = max(body.ground.rocks(2, 9), key=lambda rock: rock[2][1])[2]
    for bone in body.bones:
        bone.position += top[0], 0.4
    body._lay_ground()
    walk = body.walk(lambda _: splits)
    assert walk.fall == "its body hit the ground" and walk.seconds < 1


@settings(max_examples=25)
@given(st.integers(0, 10**6), st.sampled_from([2, 4, 6]), st.booleans())
def test_no_gait_launches_tunnels_or_comes_apart(seed, legs, extreme):
    world = WalkerSettings(seconds=5, terrain_seed=seed % 100)
    controller = Oscillators(world, legs)
    genome = np.random.default_rng(seed).random(len(controller.genes))
    walk = controller.walk(genome.round() if extreme else genome)
    assert walk.torso[:, 1].max() < 1.6
    assert np.linalg.norm(np.diff(walk.torso, axis=0), axis=1).max() / FRAME < 5
    assert walk.feet[..., 1].min() > -0.06
    assert np.ptp(np.linalg.norm(walk.feet - walk.knees, axis=2)) < 0.05


@pytest.mark.parametrize("torque", [2, 40])
def test_joints_keep_to_their_range(torque):
    controller = Oscillators(WalkerSettings(torque=torque, seconds=4), 4)
    body, decide = controller.prepare(np.random.default_rng(3).random(26).round())
    angles = []
    body.walk(lambda body: angles.append(body.angles()) or decide(body))
    hips, knees, give = np.array(angles)[:, ::2], np.array(angles)[:, 1::2], radians(12)
    assert np.abs(hips).max() < HIP_LIMIT + give
    assert -give < knees.min() and knees.max() < KNEE_LIMIT + give


@pytest.mark.parametrize("slope", [-20, 20])
def test_the_ground_has_no_end_and_sliding_follows_newton(slope):
    world = WalkerSettings(slope=slope, friction=0.05, rock_height=0, seconds=20)
    walk = Body(world, 0.4, STAND).walk(lambda _: STAND)
    pull = 9.8 * (np.sin(radians(20)) - 0.05 * np.cos(radians(20)))
    assert not walk.fall and walk.feet[..., 1].min() > 0
    assert walk.distance == pytest.approx(-np.sign(slope) * pull * 20**2 / 2, rel=0.02)


def test_rocks_follow_from_their_seed_alone_and_never_end():
    ground = Ground(3, 0.2, 0.0)
    far = ground.rocks(10_000, 10_050)
    assert far == Ground(3, 0.2, 0.3).rocks(10_000, 10_050) != Ground(4, 0.2, 0).rocks(1e4, 10_050)
    assert len(far) > 30 and 0.17 < max(y for rock in far for _, y in rock) <= 0.2
    assert ground.rocks(-1.9, 1.9) == [] == Ground(3, 0.0, 0.0).rocks(0, 50)


def test_footfalls_agree_with_the_contacts_that_pymunk_solves():
    body, decide = FourGenes(WalkerSettings(), 4).prepare(TROT)
    touching = []

    def noting(body):
        contacts = [[] for _ in range(4)]
        for shin, found in zip(body.bones[2::2], contacts, strict=True):
            shin.each_arbiter(found.append)
        touching.append([bool(found) for found in contacts])
        return decide(body)

    walk = body.walk(noting)
    assert (walk.down[:-1] == np.array(touching)).mean() > 0.8
    assert walk.down[:-1][np.array(touching)].mean() > 0.9


def test_each_damage_does_what_it_says():
    controller = FourGenes(WalkerSettings(rock_height=0, seconds=3), 6)
    body, decide = controller.prepare(
        TROT, ["locked", "intact", "weakened", "intact", "shortened", "intact"]
    )
    angles = []
    walk = body.walk(lambda body: angles.append(body.angles()) or decide(body))
    swings = np.ptp(angles, axis=0)
    assert swings[:2].max() < 0.1 < 0.5 < swings[2:4].min()
    assert body.servos[4].max_force < 0.1 * body.servos[6].max_force
    shins = np.linalg.norm(walk.feet[0] - walk.knees[0], axis=1)
    assert shins[4] == pytest.approx(0.4 * shins[5])
    assert walk.feet[0, :, 1].min() == pytest.approx(LEG_RADIUS)
