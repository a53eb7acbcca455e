"""A student's optimiser or learner as the loops meet it, with each answer checked."""

import random
from copy import deepcopy
from functools import partial
from numbers import Integral, Real
from typing import Any, ClassVar

import numpy as np

from algorithms.api import (
    Algorithm,
    Array,
    Evaluate,
    Insight,
    Learner,
    Optimiser,
    Policy,
    Scores,
    SearchSpace,
    Settings,
    Spaces,
    State,
    Update,
)
from algorithms.api.populations import GenePool
from algorithms.api.tables import QTable
from app.student_code import Plugin
from app.student_code.memory import StateKeeper
from app.student_code.randomness import Generators, seed_like
from app.student_code.rates import DISCOUNTS, LEARNING_RATES, measured_discount, named_rate
from app.student_code.student import StudentFile

MAX_POPULATION = 10_000


def describe(value: Any) -> str:
    """What a function returned, in a few words."""
    if isinstance(value, np.ndarray):
        return f"an array of shape {value.shape}"
    return "nothing (is `return` missing?)" if value is None else f"{value!r:.60}"


def as_numbers(value: Any) -> Array | None:
    """A rectangular table of numbers as an array; None for anything else."""
    try:
        return None if value is None else np.array(value, float)
    except (TypeError, ValueError):
        return None


def starts_again(kind: type[Optimiser[Any]]) -> bool:
    """Whether it must start again when old scores stop counting, since it may still hold some.

    A copy of a built-in lists its `STATE`, and has a `rescore` if it needs one.
    """
    return kind.rescore is Optimiser.rescore and not kind.STATE


class Guarded(Algorithm[Settings]):
    """The class needs only the plug-in's plain data. An instance imports the student's file."""

    plugin: ClassVar[Plugin]

    def _start(self, settings: Settings, space: Any, rng: Any) -> None:
        self.student = StudentFile(self.plugin.path, self.plugin.source, seed_like(rng))
        self.call = self.student.call
        self.memory = StateKeeper(self.student)
        self.inner = self.call(self.student.algorithm, self._theirs(settings), space, rng)
        self.memory.watch(self.inner)
        self._columns: list[str] | None = None

    def _theirs(self, settings: Settings) -> Settings:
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
        raise self.student.error_in(self.inner.readings, wanted)

    def _own_insight(self) -> Insight | None:
        """The student's, if it is of a kind that the window knows without their file."""
        found = self.call(self.inner.insight)
        known = type(found).__module__.startswith("algorithms.api.") and type(found) is not Insight
        return found if known and isinstance(found, Insight) else None

    def snapshot(self) -> State:
        return super().snapshot() | {"student": self.memory.snapshot()}

    def restore(self, state: State) -> None:
        super().restore(state)
        self.memory.restore(state["student"])


class OwnOptimiser(Guarded, Optimiser[Settings]):
    """Its view is the gene pool, unless the student gives another."""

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
            self.inner.settings, self._given = self._theirs(self.settings), self.settings
        answer, genes = self.call(self.inner.ask), self.space.genes
        genomes = as_numbers(answer)
        if genomes is None or genomes.ndim != 2 or genomes.shape[1] != genes:
            got = describe(answer if genomes is None else genomes)
            wanted = f"an array of shape (n, {genes}): a row of {genes} genes for each individual"
            raise self.student.error_in(self.inner.ask, f"ask must return {wanted}. It gave {got}.")
        if not 1 <= len(genomes) <= MAX_POPULATION:
            message = f"ask must return 1 to {MAX_POPULATION:,} individuals, not {len(genomes):,}."
            raise self.student.error_in(self.inner.ask, message)
        if (outside := ~((genomes >= 0) & (genomes <= 1))).any():
            message = f"genes run from 0 to 1, but ask gave {genomes[outside][0]:.4g}."
            raise self.student.error_in(self.inner.ask, f"{message} Try np.clip(genomes, 0, 1).")
        self.genomes = genomes
        return genomes.copy()

    def tell(self, scores: Scores) -> None:
        scores = scores.checked(len(self.genomes))  # a copy, which the student may spoil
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
    """The stage draws the student's table, `self.q`."""

    STATE = ("visits",)

    def __init__(self, settings: Settings, spaces: Spaces, rng: random.Random) -> None:
        super().__init__(settings, spaces, rng)
        self._start(settings, spaces, rng)
        self.visits = [[0] * spaces.actions for _ in range(spaces.states)]
        self._measured: float | None = None

    def retune(self, settings: Settings) -> None:
        self.settings, self._measured = settings, None
        self.call(self.inner.retune, self._theirs(settings))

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
            message = f"learn must return {wanted}. It gave {describe(answer)}."
            raise self.student.error_in(self.inner.learn, message) from None

    def greedy(self, rng: random.Random) -> Policy:
        generators = Generators(lambda: rng.getrandbits(32))
        policy = self._apart(rng, generators, self.call, self.inner.greedy, rng)
        if not callable(policy):
            message = f"greedy must return a function of a state. It gave {describe(policy)}."
            raise self.student.error_in(self.inner.greedy, message)
        return partial(self._apart, rng, generators, self._action, policy, "the greedy policy")

    def _apart(self, rng: random.Random, generators: Generators, function: Any, *args: Any) -> Any:
        """Call with other sources of chance, so that a look at the policy leaves the run alone."""
        inner, imports = self.inner, self.student.imports
        before = getattr(inner, "rng", self.rng), imports.generators
        inner.rng, imports.generators = (
            rng if isinstance(before[0], random.Random) else before[0],
            generators,
        )
        try:
            return function(*args)
        finally:
            inner.rng, imports.generators = before

    def _action(self, choose: Any, name: str, state: int) -> int:
        action = self.call(choose, state)
        if (type(action) is int or isinstance(action, Integral)) and (
            0 <= int(action) < self.spaces.actions
        ):
            return int(action)
        wanted = f"an action: a whole number from 0 to {self.spaces.actions - 1}"
        raise self.student.error_in(
            choose, f"{name} must return {wanted}. It gave {describe(action)}."
        )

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
            raise self.student.error_in(None, f"self.q must be {wanted}. {got}.")
        if not np.isfinite(values).all():
            raise self.student.error_in(self.inner.learn, "self.q now holds NaN or infinity.")
        names = self.spaces.action_names or tuple(str(a + 1) for a in range(shape[1]))
        alpha = named_rate(LEARNING_RATES, self.settings, self.inner)
        rates = self._discount(), 1.0 if alpha is None else alpha
        return QTable(values, np.array(self.visits), names, *rates)

    def _discount(self) -> float:
        if (named := named_rate(DISCOUNTS, self.settings, self.inner)) is not None:
            return named
        if self._measured is None:
            self._measured = measured_discount(self.plugin, self.settings)
        return self._measured
