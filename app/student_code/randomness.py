"""Gives a student's file a `random` and an `np.random` of its own, which a run can seed and save.

The real ones belong to the whole process, so runs would disturb each other's numbers.
"""

import builtins
import random
import re
from collections.abc import Callable
from functools import partial
from types import ModuleType
from typing import Any

import numpy as np

GENERATOR_TYPES: dict[str, Any] = {"random": random.Random, "numpy": np.random.RandomState}


class Generators:
    """A file's generators for `random` and `np.random`. Each is made when it is first used."""

    def __init__(self, seed: Callable[[], int]) -> None:
        self.seed = seed
        self.made: dict[str, Any] = {}

    def generator(self, library: str) -> Any:
        if library not in self.made:
            self.made[library] = GENERATOR_TYPES[library](self.seed() % 2**32)
        return self.made[library]


class Imports:
    """Replaces `import` within one file, so that its random functions draw from `generators`.

    A seed that is written in `source`, as in `seed(42)`, would make all runs of an experiment
    identical. So such a seed is mixed with the run's own.
    """

    def __init__(self, generators: Generators, source: str) -> None:
        self.generators, self._run_seed = generators, generators.seed()
        self._written = set(re.findall(r"\d+", source.replace("_", "")))
        of_numpy = self._replacement(np.random, "numpy")
        vars(of_numpy)["default_rng"] = self._default_rng
        numpy = ModuleType("numpy")
        vars(numpy).update(vars(np), random=of_numpy, __getattr__=partial(getattr, np))
        of_python = self._replacement(random, "random")
        self.modules = {"random": of_python, "numpy.random": of_numpy, "numpy": numpy}

    def __call__(self, *args: Any, **options: Any) -> ModuleType:
        module = builtins.__import__(*args, **options)
        return self.modules.get(module.__name__, module)

    def _replacement(self, real: ModuleType, library: str) -> ModuleType:
        module = ModuleType(real.__name__)
        vars(module).update(vars(real))
        for name in real.__all__:
            if hasattr(GENERATOR_TYPES[library], name):
                vars(module)[name] = partial(self._draw, library, name)
        vars(module)["seed"] = partial(self._seed, library)
        return module

    def _draw(self, library: str, name: str, /, *args: Any, **options: Any) -> Any:
        return getattr(self.generators.generator(library), name)(*args, **options)

    def _seed(self, library: str, /, *args: Any, **options: Any) -> None:
        """Ignore a call with no number, for which the real `seed` would use system randomness."""
        if (seed := next(iter([*args, *options.values()]), None)) is not None:
            self._draw(library, "seed", self._mixed(seed))

    def _default_rng(self, seed: Any = None) -> np.random.Generator:
        if seed is None:
            seed = self.generators.generator("random").getrandbits(64)
        return np.random.default_rng(self._mixed(seed))

    def _mixed(self, seed: Any) -> Any:
        is_written = type(seed) is int and str(seed) in self._written
        return (seed + self._run_seed) % 2**32 if is_written else seed


def seed_like(rng: random.Random | np.random.Generator) -> int:
    """A seed computed from a generator's state, without drawing from the generator."""
    if isinstance(rng, random.Random):
        return hash(rng.getstate()[1])
    return int(rng.bit_generator.state["state"]["state"])
