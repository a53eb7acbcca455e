"""Wraps a student's optimiser or learner for the loops, and checks each of its answers."""

import random
from copy import deepcopy
from functools import partial
from numbers import Integral, Real
from typing import Any, ClassVar

import numpy as np

from algorithms.api import Algorithm, Array, InputError, Insight, Settings, State
from algorithms.api.evolution import Evaluate, Optimiser, Scores, SearchSpace
from algorithms.api.learning import Learner, Policy, Spaces, Update
from algorithms.api.populations import GenePool
from algorithms.api.tables import QTable
from app.student_code import Plugin
from app.student_code.memory import StateKeeper
from app.student_code.randomness import Generators, seed_like
from app.student_code.student import StudentFile, describe

MAX_POPULATION = 10_000
DISCOUNTS = ("gamma", "γ", "discount", "discount_factor", "discount_rate")
LEARNING_RATES = ("alpha", "α", "learning_rate", "lr", "step_size")


def as_numbers(value: Any) -> Array | None:
    """A rectangular table of numbers as an array; None for anything else."""
    try:
        return None if value is None else np.array(value, float)
    except (TypeError, ValueError):
        return None


def starts_again(kind: type[Optimiser[Any]]) -> bool:
    """Whether an optimiser must start again when the world changes, to forget old scores.

    A copy of a built-in lists its `STATE`, and has a `rescore` if it needs one.
    """
    return kind.rescore is Optimiser.rescore and not kind.STATE


class Guarded(Algorithm[Settings]):
    """Wraps the student's algorithm, `inner`. Their file is imported only when this is created."""

    plugin: ClassVar[Plugin]

    def _start(self, settings: Settings, space: Any, rng: Any) -> None:
        self.student = StudentFile(self.plugin.path, self.plugin.source, seed_like(rng))
        self.call = self.student.call
        self.memory = StateKeeper(self.student)
        self.inner = self.call(self.student.algorithm, self._student_settings(settings), space, rng)
        self.memory.watch(self.inner)
        self._columns: list[str] | None = None

    def _student_settings(self, settings: Settings) -> Settings:
        return self.student.settings(settings.model_dump(), "algorithm")

    def command(self, name: str, value: Any) -> None:
        self.call(self.inner.command, name, value)

    def readings(self) -> dict[str, float]:
        found = self.call(self.inner.readings)
        if isinstance(found, dict) and all(isinstance(each, Real) for each in found.values()):
            self._columns = list(found) if self._columns is None else self._columns
            if self._columns == list(found):
                return {str(name): float(value) for name, value in found.items()}
        wanted = "readings must return a dict of numbers, with the same keys every time."
        raise self.student.error(wanted, self.inner.readings)

    def _own_insight(self) -> Insight | None:
        """The student's insight, if it is of a kind that the window knows without their file."""
        found = self.call(self.inner.insight)
        known = type(found).__module__.startswith("algorithms.api.") and type(found) is not Insight
        return found if known and isinstance(found, Insight) else None

    def snapshot(self) -> State:
        return super().snapshot() | {"student": self.memory.snapshot()}

    def restore(self, state: State) -> None:
        super().restore(state)
        self.memory.restore(state["student"])


class OwnOptimiser(Guarded, Optimiser[Settings]):
    """A student's optimiser. Its view is the gene pool, unless the student gives another."""

    STATE = ("genomes", "fitness")

    def __init__(self, settings: Settings, space: SearchSpace, rng: np.random.Generator) -> None:
        super().__init__(settings, space, rng)
        self._first_rng = deepcopy(rng)
        self._start(settings, space, rng)
        self._given = settings
        self.genomes, self.fitness = np.empty((0, space.genes)), np.empty(0)
        vars(self)["remembers_best"] = self.inner.remembers_best

    def ask(self) -> Array:
        if self.settings is not self._given:
            self.inner.settings, self._given = self._student_settings(self.settings), self.settings
        ask, genes = self.inner.ask, self.space.genes
        answer = self.call(ask)
        genomes = as_numbers(answer)
        if genomes is None or genomes.ndim != 2 or genomes.shape[1] != genes:
            wanted = f"an array of shape (n, {genes}): a row of {genes} genes for each individual"
            got = answer if genomes is None else genomes
            raise self.student.wrong_answer(ask, "ask", wanted, got)
        if not 1 <= len(genomes) <= MAX_POPULATION:
            message = f"ask must return 1 to {MAX_POPULATION:,} individuals, not {len(genomes):,}."
            raise self.student.error(message, ask)
        if (outside := ~((genomes >= 0) & (genomes <= 1))).any():
            message = f"genes run from 0 to 1, but ask gave {genomes[outside][0]:.4g}."
            raise self.student.error(f"{message} Try np.clip(genomes, 0, 1).", ask)
        self.genomes = genomes
        return genomes.copy()

    def tell(self, scores: Scores) -> None:
        scores = scores.checked(len(self.genomes))  # a copy, which the student's code may modify
        self.fitness = scores.comparable
        self.call(self.inner.tell, scores)
        self.finished = bool(self.inner.finished)

    def rescore(self, evaluate: Evaluate) -> None:
        if not starts_again(type(self.inner)):
            self.call(self.inner.rescore, evaluate)
            return
        start = self.memory.start
        self._start(self.settings, self.space, deepcopy(self._first_rng))
        self.memory.start = start

    def insight(self) -> Insight:
        return self._own_insight() or GenePool(self.space, self.genomes, self.fitness)

    def restore(self, state: State) -> None:
        super().restore(state)
        self.finished = bool(self.inner.finished)


class OwnLearner(Guarded, Learner[Settings, int]):
    """A student's tabular learner. The stage draws its table, `self.q`."""

    STATE = ("visits",)

    def __init__(self, settings: Settings, spaces: Spaces, rng: random.Random) -> None:
        super().__init__(settings, spaces, rng)
        self._start(settings, spaces, rng)
        self.visits = [[0] * spaces.actions for _ in range(spaces.states)]
        self._measured: float | None = None  # the discount, if it has none of the usual names

    def retune(self, settings: Settings) -> None:
        self.settings, self._measured = settings, None
        self.call(self.inner.retune, self._student_settings(settings))

    def begin(self, episode: int) -> None:
        self.call(self.inner.begin, episode)

    def end_episode(self, last_state: int, terminated: bool) -> None:
        self.call(self.inner.end_episode, last_state, terminated)

    def act(self, state: int) -> int:
        return self._action(self.inner.act, "act", state)

    def learn(
        self, state: int, action: int, reward: float, next_state: int, terminated: bool
    ) -> Update:
        self.visits[state][action] += 1
        answer = self.call(self.inner.learn, state, action, reward, next_state, terminated)
        try:
            old, target, new = answer
            return float(old), float(target), float(new)
        except (TypeError, ValueError):
            wanted = "three numbers: the old value, the target and the new value"
            raise self.student.wrong_answer(self.inner.learn, "learn", wanted, answer) from None

    def greedy(self, rng: random.Random) -> Policy:
        generators = Generators(lambda: rng.getrandbits(32))
        in_test = partial(self._isolated, rng, generators)
        policy = in_test(self.call, self.inner.greedy, rng)
        if not callable(policy):
            wanted = "a function of a state"
            raise self.student.wrong_answer(self.inner.greedy, "greedy", wanted, policy)
        return partial(in_test, self._action, policy, "the greedy policy")

    def _isolated(self, rng: random.Random, generators: Generators, call: Any, *args: Any) -> Any:
        """Call with separate random generators, so that a test does not affect the run."""
        inner, imports = self.inner, self.student.imports
        own_rng, own_generators = getattr(inner, "rng", self.rng), imports.generators
        inner.rng = rng if isinstance(own_rng, random.Random) else own_rng
        imports.generators = generators
        try:
            return call(*args)
        finally:
            inner.rng, imports.generators = own_rng, own_generators

    def _action(self, choose: Any, name: str, state: int) -> int:
        action = self.call(choose, state)
        is_whole = type(action) is int or isinstance(action, Integral)  # the first test is faster
        if is_whole and 0 <= int(action) < self.spaces.actions:
            return int(action)
        wanted = f"an action: a whole number from 0 to {self.spaces.actions - 1}"
        raise self.student.wrong_answer(choose, name, wanted, action)

    def checked(self, greedy_return: float) -> None:
        self.call(self.inner.checked, greedy_return)

    def insight(self) -> Insight:
        if isinstance(own := self._own_insight(), QTable):
            return own
        values = as_numbers(self.call(getattr, self.inner, "q", None))
        shape = self.spaces.states, self.spaces.actions
        if values is None or values.shape != shape:
            got = "There is none" if values is None else f"It is {describe(values)}"
            wanted = f"a table of shape {shape}: a row for each state, a column for each action"
            raise self.student.error(f"self.q must be {wanted}. {got}.")
        if not np.isfinite(values).all():
            raise self.student.error("self.q now holds NaN or infinity.", self.inner.learn)
        names = self.spaces.action_names or tuple(str(a + 1) for a in range(shape[1]))
        alpha, gamma = self._rate(LEARNING_RATES), self._rate(DISCOUNTS)
        if gamma is None:
            self._measured = self._measured or self._measure_discount()
            gamma = self._measured
        return QTable(values, np.array(self.visits), names, gamma, 1.0 if alpha is None else alpha)

    def _rate(self, names: tuple[str, ...]) -> float | None:
        """The number from 0 to 1 that has one of these names, as a setting or an attribute."""
        for owner in (self.settings, self.inner):
            for name in names:
                if isinstance(value := getattr(owner, name, None), Real) and 0 <= float(value) <= 1:
                    return float(value)
        return None

    def _measure_discount(self) -> float:
        """Find γ with a spare learner: if all values are 1 and the reward is 0, its target is γ."""
        spare = StudentFile(self.plugin.path, self.plugin.source)

        def target() -> float:
            settings = spare.settings(self.settings.model_dump(), "algorithm")
            learner = spare.algorithm(settings, Spaces(actions=2, states=2), random.Random(0))
            for state in range(2):
                learner.q[state][0] = learner.q[state][1] = 1.0
            learner.begin(0)
            return float(learner.learn(0, learner.act(0), 0.0, 1, False)[1])

        try:
            found = spare.call(target)
        except InputError:  # the run itself reports any real mistake
            return 1.0
        return round(found, 12) if 0 < found <= 1 else 1.0
