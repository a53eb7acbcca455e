"""Barto, Sutton and Anderson's cart-pole (1983), with the numbers of Gymnasium's CartPole-v1.

The functions take a state of four numbers, or of four arrays for many carts at once.
"""

import math
from typing import Any

from algorithms.api import Settings, setting
from algorithms.api.settings import live_number
from sim.records.cart_pole import MAX_ANGLE, TICK, TRACK

GRAVITY = 9.8
POLE_MASS = 0.1
TOTAL_MASS = POLE_MASS + 1.0
FORCE = 10.0
START = 0.05  # each number of an episode's first state is at most this far from zero

Motion = tuple[Any, ...]  # the cart's position and speed, and the pole's angle and spin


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
    pole_length: float = live_number(
        1.0, "Pole length", "A short pole falls faster. CartPole-v1 has 1 m.", (0.2, 2.0), unit="m"
    )


def advance(state: Motion, push: Any, pole_length: float, maths: Any = math) -> Motion:
    """One Euler step with a push of -1 or 1, without friction. For arrays, `maths` is NumPy."""
    position, speed, angle, spin = state
    arm = pole_length / 2
    sin, cos = maths.sin(angle), maths.cos(angle)
    drive = (FORCE * push + POLE_MASS * arm * (spin * spin) * sin) / TOTAL_MASS
    inertia = arm * (4 / 3 - POLE_MASS * (cos * cos) / TOTAL_MASS)
    pole_acceleration = (GRAVITY * sin - cos * drive) / inertia
    cart_acceleration = drive - POLE_MASS * arm * pole_acceleration * cos / TOTAL_MASS
    return (
        position + TICK * speed,
        speed + TICK * cart_acceleration,
        angle + TICK * spin,
        spin + TICK * pole_acceleration,
    )


def failed(state: Motion) -> Any:
    """Whether the cart has left the track or the pole leans too far."""
    return (abs(state[0]) > TRACK) | (abs(state[2]) > MAX_ANGLE)
