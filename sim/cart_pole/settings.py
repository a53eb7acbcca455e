"""The cart-pole's settings."""

from algorithms.api import Settings, setting
from sim.api import live_setting


class CartPoleSettings(Settings):
    bins: int = setting(
        6,
        "Bins for each sense",
        "A table has a state for every combination: bins⁴ in all.",
        low=2,
        high=16,
    )
    neurons: int = setting(
        6,
        "Hidden neurons",
        "The size of the network that evolves. With 0 it is a weighted sum.",
        low=0,
        high=32,
    )
    velocities: bool = setting(
        True, "Sense the velocities", "Off: the controller sees position and angle alone."
    )
    pole_length: float = live_setting(
        1.0, "Pole length", "A short pole falls faster. CartPole-v1 has 1 m.", (0.2, 2.0), unit="m"
    )
