"""Adam: gradient descent with momentum, and with a step that is scaled for each weight.

Kingma and Ba (2015), in the faster form that ends their section 2.
"""

import math

import numpy as np

from algorithms.api import Array, Stateful


class Adam(Stateful):
    STATE = ("mean", "square", "count")

    def __init__(self, size: int) -> None:
        self.mean = np.zeros(size, np.float32)
        self.square = np.zeros(size, np.float32)
        self.count = 0

    def step(self, gradient: Array, rate: float) -> Array:
        """What to add to the weights, in order to lower the loss."""
        # A slope that stays at exactly 0 would shrink its mean to numbers so tiny that they slow
        # the processor down.
        gradient = gradient + 1e-15

        # Keep running means of the gradient (β₁ = 0.9) and of its square (β₂ = 0.999).
        self.mean += 0.1 * (gradient - self.mean)
        self.square += 0.001 * (gradient * gradient - self.square)

        # Both means started at 0, so at first they are too small. Correct for that.
        self.count += 1
        correction = math.sqrt(1 - 0.999**self.count) / (1 - 0.9**self.count)

        # Step downhill. Dividing by the usual size of each slope makes all the steps alike in size.
        step: Array = -rate * correction * self.mean / (np.sqrt(self.square) + 1e-8)
        return step
