"""The settings of the walker's world."""

from math import radians

from algorithms.api import Settings, setting
from algorithms.api.settings import live_number
from sim.records.walker import FRAME, Ground

BEHAVIOURS = {
    "height": "Body height",
    "contact": "Feet on the ground",
    "bounce": "Bounce",
    "lean": "Lean",
    "stride": "Stride",
    "back-feet": "Back feet down",
    "front-feet": "Front feet down",
}


class Conditions(Settings):
    """The ground, the forces and the length of a trial: all that the physics needs to know."""

    rock_height: float = live_number(
        0.12,
        "Rock height",
        "The height of the tallest rocks. 0 gives flat ground.",
        (0.0, 0.4),
        unit="m",
    )
    slope: float = live_number(
        0.0, "Slope", "Uphill if positive, downhill if negative.", (-20.0, 20.0), unit="°"
    )
    gravity: float = live_number(
        9.8,
        "Gravity",
        "The Moon's is 1.6, that of Mars 3.7 and Jupiter's 24.8.",
        (1.0, 25.0),
        unit="m/s²",
    )
    friction: float = live_number(
        1.0,
        "Friction",
        "How well feet grip: about 0.1 on ice and 1 for rubber on stone.",
        (0.05, 2.0),
    )
    terrain_seed: int = live_number(
        0,
        "Ground seed",
        "Each number gives other rocks. The run's own seed leaves them alone.",
        (0, 9999),
    )
    torque: float = live_number(
        40.0,
        "Motor strength",
        "The most torque that a hip or a knee can give.",
        (0.0, 80.0),
        unit="N·m",
    )
    seconds: float = live_number(
        10.0, "Trial length", "How long each walker has.", (2.0, 30.0), unit="s"
    )

    @property
    def ground(self) -> Ground:
        return Ground(self.terrain_seed, self.rock_height, radians(self.slope))

    @property
    def frames(self) -> int:
        """How many frames a whole trial lasts."""
        return round(self.seconds / FRAME)


class BodySettings(Settings):
    """The walker's body and its controller."""

    legs: int = setting(
        4,
        "Legs",
        "Two legs need the neural network: a fixed rhythm cannot keep its balance.",
        choices={2: "Two", 4: "Four", 6: "Six"},
    )
    controller: str = setting(
        "oscillators",
        "Controller",
        "What the genes describe. A learner picks poses instead.",
        choices={
            "oscillators": "A rhythm for each joint",
            "four-gene": "Four genes",
            "neural": "Neural network",
        },
    )
    leg_length: float = live_number(
        0.85,
        "Leg length",
        "For a network or a learner. The other controllers have a gene for it.",
        (0.4, 0.9),
        unit="m",
    )
    stride: float = live_number(
        18.0,
        "Stride angle",
        "How far a learner's poses swing each hip, forward and back.",
        (0.0, 45.0),
        unit="°",
    )


class WalkerSettings(Conditions, BodySettings):
    """The walker's design, its conditions, and how it is judged."""

    fitness: str = setting(
        "distance",
        "Fitness",
        "What evolution is paid for. It will take you at your word.",
        choices={"distance": "Distance, upright", "pace": "Speed × time (careless)"},
        live=True,
    )
    tilt_cost: float = live_number(
        0.5,
        "Cost of tilting",
        "The share of its distance that a walker loses at full tilt.",
        (0.0, 1.0),
        only_if={"fitness": ("distance",)},
    )
    behaviour_x: str = setting(
        "height",
        "First behaviour",
        "Across the map of elites, and half of what novelty compares.",
        choices=BEHAVIOURS,
    )
    behaviour_y: str = setting(
        "contact",
        "Second behaviour",
        "Up the map of elites, and the other half.",
        choices=BEHAVIOURS,
    )
