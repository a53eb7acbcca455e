"""Times a learner on CartPole-v1, in one way for ours and for the peer's."""

import math
import time

import gymnasium

STEPS = 50_000
LOOK_EVERY = 2_560  # steps
SOLVED = 475


class Watch:
    """Counts CPU seconds of training. It stops while it looks at the policy."""

    def __init__(self, policy):
        self.policy = policy
        """Gives the present greedy action for one of Gymnasium's observations."""
        self.environment = gymnasium.make("CartPole-v1")
        self.environment.reset(seed=0)
        self.first, self.due = math.inf, LOOK_EVERY
        self.started = time.process_time()

    def seconds(self):
        return time.process_time() - self.started

    def after(self, steps):
        """Note the time if a pass over 10 episodes is borne out, for the first time, by 100."""
        if steps < self.due or self.first < math.inf:
            return
        seconds, self.due = self.seconds(), self.due + LOOK_EVERY
        if self.mean_return(10) >= SOLVED and self.mean_return(100) >= SOLVED:
            self.first = seconds
        self.started = time.process_time() - seconds

    def result(self):
        """The seconds to the first pass and to the end, and the last policy's mean return."""
        return {"first": self.first, "whole": self.seconds(), "last": self.mean_return(100)}

    def mean_return(self, episodes):
        total = 0.0
        for _ in range(episodes):
            seen, over = self.environment.reset()[0], False
            while not over:
                seen, reward, terminated, truncated, _ = self.environment.step(self.policy(seen))
                total, over = total + reward, terminated or truncated
        return total / episodes
