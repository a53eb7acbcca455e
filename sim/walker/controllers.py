"""Three ways for a genome to drive the body."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from math import cos, pi, sin
from operator import sub

import numpy as np

from algorithms.api import Array, Floats
from algorithms.api.diagram import Diagram
from algorithms.networks.controllers import Brain
from sim.records.walker import FRAME, LEG_NAMES, Gene, Walk
from sim.walker.physics import HIP_LIMIT, KNEE_LIMIT, Angles, Body, Decide, knee_way
from sim.walker.settings import Conditions

LEG_LENGTH = Gene("Leg length", 0.4, 0.9, "m")
FREQUENCY = Gene("Step frequency", 0.4, 2.0, "Hz")
STRIDE = Gene("Stride angle", 0, 45, "°")
SHIFT = Gene("Phase shift", 0, 360, "°")


def team(leg: int) -> int:
    """Legs move in two teams, 0 and 1: diagonal pairs of four legs, tripods of six."""
    return (leg // 2 + leg) % 2


class Controller(ABC):
    """Turns a genome into a walk."""

    genes: tuple[Gene, ...]
    start = (0.0, 1.0)  # the range that first genes are drawn from

    def __init__(self, conditions: Conditions, legs: int) -> None:
        self.conditions, self.legs = conditions, legs

    @abstractmethod
    def prepare(self, genome: Array, damage: Sequence[str] = ()) -> tuple[Body, Decide]:
        """The body that a genome describes, standing ready, and what will drive it."""

    def walk(self, genome: Array, damage: Sequence[str] = ()) -> Walk:
        """One trial. `damage` is one of `DAMAGES` for each leg, if any is hurt."""
        body, decide = self.prepare(genome, damage)
        return body.walk(decide)


class Rhythm(Controller):
    """Each joint follows a sine wave, and senses nothing. The first gene is the leg length."""

    def __init__(self, conditions: Conditions, legs: int) -> None:
        super().__init__(conditions, legs)
        self._low = np.array([gene.low for gene in self.genes])
        self._span = np.array([gene.high - gene.low for gene in self.genes])
        self._times = np.arange(conditions.frames)[:, None] * FRAME
        self._ways = np.array([knee_way(leg, legs) for leg in range(legs)])
        self._limits = np.tile([-HIP_LIMIT, 0], legs), np.tile([HIP_LIMIT, KNEE_LIMIT], legs)

    @abstractmethod
    def waves(self, values: Floats) -> tuple[float, Floats]:
        """The frequency, and a row for each joint: its swing, phase and middle, in degrees."""

    def prepare(self, genome: Array, damage: Sequence[str] = ()) -> tuple[Body, Decide]:
        values = self._low + genome * self._span
        frequency, joints = self.waves(values)
        swing, phase, middle = np.radians(joints.T)
        growth = np.minimum(1.0, self._times / 0.5)  # the swing builds up from standing
        wave = middle + growth * swing * np.sin(2 * pi * frequency * self._times + phase)
        # Turn each hip so that folding the knee leaves the foot under it.
        wave[:, ::2] += self._ways * middle[1::2] / 2
        poses = np.clip(wave, *self._limits).tolist()
        body = Body(self.conditions, float(values[0]), poses[0], damage)
        return body, lambda body: poses[body.frame]


class Oscillators(Rhythm):
    """Leg length and frequency; then a swing, a phase and a middle angle for every joint."""

    def __init__(self, conditions: Conditions, legs: int) -> None:
        self.genes = LEG_LENGTH, FREQUENCY
        for leg in LEG_NAMES[legs]:
            for joint, swing, middle in ("hip", 40, (-15, 15)), ("knee", 35, (15, 50)):
                self.genes += (
                    Gene(f"{leg} {joint} swing", 0, swing, "°"),
                    Gene(f"{leg} {joint} phase", -180, 180, "°"),
                    Gene(f"{leg} {joint} middle", *middle, "°"),
                )
        super().__init__(conditions, legs)

    def waves(self, values: Floats) -> tuple[float, Floats]:
        return values[1], values[2:].reshape(-1, 3)


class FourGenes(Rhythm):
    """Every leg makes the same step, folding as it swings forward, each a little after the last."""

    genes = LEG_LENGTH, STRIDE, FREQUENCY, SHIFT

    def waves(self, values: Floats) -> tuple[float, Floats]:
        _, stride, frequency, shift = values
        joints: list[tuple[float, float, float]] = []
        for leg in range(self.legs):
            phase = shift * (leg // 2 + leg % 2)
            joints += (stride, phase, 0), (30, phase + 90, 30)
        return frequency, np.array(joints)


class Neural(Controller):
    """The genes are the weights of a network that feels the body and sets every joint."""

    start = (0.45, 0.55)
    CLOCK = 1.2  # hertz; the network has no memory, so a clock signal is among its inputs

    def __init__(self, conditions: Conditions, legs: int, leg_length: float) -> None:
        super().__init__(conditions, legs)
        self.leg_length = leg_length
        joints = tuple(f"{leg} {joint}" for leg in LEG_NAMES[legs] for joint in ("hip", "knee"))
        senses = "Beat", "Off-beat", "Tilt", "Spin", "Speed", "Climb", "Height"
        self.brain = Brain((*senses, *joints), (6,), joints)
        hidden = [f"neuron {number + 1}" for number in range(self.brain.hidden[0])]
        limit = self.brain.weight_limit
        self.genes = tuple(
            Gene(f"{source} → {target.lower()}".capitalize(), -limit, limit)
            for sources, targets in ((self.brain.inputs, hidden), (hidden, joints))
            for source in (*sources, "bias")
            for target in targets
        )
        ways = [knee_way(leg, legs) for leg in range(legs)]
        self._middle = np.array([angle for way in ways for angle in (0.2 * way, 0.5)])
        self._swing, self._rest = np.tile([0.75, 0.5], legs), self._middle.tolist()

    def sense(self, body: Body) -> Floats:
        """What the network feels, each scaled to about ±1."""
        torso, beat = body.torso, 2 * pi * self.CLOCK * FRAME * body.frame
        speed, climb = torso.velocity
        senses = [
            sin(beat),
            cos(beat),
            2 * body.tilt,
            torso.angular_velocity / 2,
            speed / 2,
            climb,
            2 * (torso.position.y / self.leg_length - 1),
        ]
        senses += map(sub, body.angles(), self._rest)
        return np.array(senses)

    def prepare(self, genome: Array, damage: Sequence[str] = ()) -> tuple[Body, Decide]:
        think = self.brain.individual(genome)

        def decide(body: Body) -> Angles:
            pose: Angles = (self._middle + self._swing * think(self.sense(body))).tolist()
            return pose

        return Body(self.conditions, self.leg_length, self._rest, damage), decide

    def watch(self, genome: Array) -> tuple[Walk, Diagram]:
        """One trial, and the network's activity in each of its frames."""
        (body, decide), felt = self.prepare(genome), []

        def noting(body: Body) -> Angles:
            felt.append(self.sense(body))
            return decide(body)

        return body.walk(noting), self.brain.diagram(genome, np.array(felt))
