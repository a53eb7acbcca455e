"""The cart-pole as a world: for tables, networks and optimisers alike."""

import random
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.api import Array, Floats, Insight, Policy
from algorithms.api.q_network import QNetwork
from algorithms.api.tables import QTable
from sim.api import PolicyResult, World
from sim.cart_pole.environment import Balance
from sim.cart_pole.physics import START, CartPoleSettings, advance, failed
from sim.cart_pole.problem import STARTS, Balancers
from sim.records import Episodes, Generation, ReplayRequest
from sim.records.cart_pole import SOLVED, SPANS, TICK, Balancing, sensed
from sim.testing import Effort, Returns

MAP_SIZE = 48
CARTS_A_TEST = 5  # a genome's test runs this many carts for each episode of `Effort.fewest`
LINGER = 0.6  # seconds that a replay pauses at its end, so that a short episode can be seen


class CartPole(World[CartPoleSettings]):
    """Success is a mean of at least 475 steps."""

    settings_type = CartPoleSettings
    random_episodes = True
    keeps_best_policy = True

    def problem(self) -> Balancers:
        return Balancers(self.settings, self.graphs)

    def environment(self, rng: random.Random) -> Balance:
        return Balance(self.settings, self.features, rng)

    def test_policy(self, policy: Policy, rng: random.Random, effort: Effort) -> PolicyResult:
        trial = super().test_policy(policy, rng, effort)
        return trial.with_metrics(solved=trial.returns.mean >= SOLVED)

    def test_genome(self, genome: Array, rng: random.Random, effort: Effort) -> dict[str, Any]:
        """Many carts cost little more than one, so a genome is always tested from many starts."""
        count = min(effort.most_episodes, CARTS_A_TEST * effort.fewest)
        starts = np.random.default_rng(rng.getrandbits(64)).uniform(-START, START, (count, 4))
        ticks = self.problem().play(np.repeat(genome[None], count, axis=0), starts)
        returns = Returns()
        for lasted in np.sum([pushes != 0 for _, pushes in ticks], axis=0).tolist():
            returns.add(lasted, lasted)
        return {"greedy_return": returns.mean, "solved": returns.mean >= SOLVED} | returns.precision

    def insight_metrics(self, insight: Insight) -> dict[str, Any]:
        if not isinstance(insight, QTable):
            return {}
        visited = np.count_nonzero(insight.visits.any(axis=1))
        return {"states": len(insight.visits), "states_visited": int(visited)}

    def replay(self, request: ReplayRequest) -> Balancing:
        if isinstance(request, Generation):
            return self._replay_generation(request)
        assert isinstance(request, Episodes)
        tapes = [request.tapes[name] for name in ("greedy", "current") if name in request.tapes]
        pushes = np.zeros((1 + max(len(tape["actions"]) for tape in tapes), len(tapes)), np.int8)
        states = np.empty((*pushes.shape, 4))
        for cart, tape in enumerate(tapes):
            pushes[1 : 1 + len(tape["actions"]), cart] = 2 * tape["actions"] - 1
            state = tuple(tape["start"].tolist())
            for moment, push in enumerate(pushes[:, cart].tolist()):
                state = advance(state, push, self.settings.pole_length) if push else state
                states[moment, cart] = state
        return self._record(states, pushes, 0, lambda grid: self._prefers(request.insight, grid))

    def _prefers(self, insight: Insight, states: Floats) -> Array:
        """The greedy push in each state; 0 where both pushes have the same value."""
        environment = self.environment(random.Random(0))
        if isinstance(insight, QNetwork):
            features = [environment.features(state) for state in states.tolist()]
            values = insight.values(np.array(features))
        elif isinstance(insight, QTable):
            values = insight.values[[environment.cell(state) for state in states.tolist()]]
        else:
            values = np.zeros((len(states), 2))
        preference: Array = np.sign(values[:, 1] - values[:, 0])
        return preference

    def _replay_generation(self, request: Generation) -> Balancing:
        """Every individual is replayed from the same start."""
        problem, champion = self.problem(), request.genomes[request.champion]
        start = np.tile(STARTS[0], (len(request.genomes), 1))
        ticks = [(start, np.zeros(len(start), int)), *problem.play(request.genomes, start)]
        states, pushes = (np.array(column) for column in zip(*ticks, strict=True))

        def prefers(grid: Floats) -> Array:
            copies = np.repeat(champion[None], len(grid), axis=0)
            return problem.decide(problem.brain.population(copies), grid)

        record = self._record(states, pushes.astype(np.int8), request.champion, prefers)
        return replace(record, diagram=problem.brain.diagram(champion, record.seen))

    def _record(
        self, states: Floats, pushes: Array, champion: int, prefers: Callable[[Floats], Array]
    ) -> Balancing:
        senses = sensed(self.settings.velocities)
        size = MAP_SIZE // self.settings.bins * self.settings.bins  # whole pixels for each bin
        middles = (np.arange(size) + 0.5) * 2 / size - 1
        grid = np.zeros((size, size, 4))
        grid[..., senses[-2]], grid[..., senses[-1]] = middles, middles[:, None]
        return Balancing(
            duration=(len(states) - 1) * TICK + LINGER,
            states=states,
            pushes=pushes,
            lasted=np.count_nonzero(pushes, axis=0),
            failed=failed(tuple(states[-1].T)),
            champion=champion,
            pole_length=self.settings.pole_length,
            senses=senses,
            seen=(states[:, champion] / SPANS)[:, senses],
            choices=prefers((grid * SPANS).reshape(-1, 4)).reshape(size, size).astype(float),
        )
