"""The few loops that drive every lab. Each module exports its class as `LOOP`."""

from importlib import import_module

from app import catalog
from app.run.loops.base import Loop
from app.spec import Spec


def loop_type(algorithm: str) -> type[Loop]:
    """The loop that drives an algorithm."""
    found: type[Loop] = import_module(f"{__name__}.{catalog.algorithm_type(algorithm).loop}").LOOP
    return found


def round_name(spec: Spec) -> str:
    """What a round of this run is called: a generation, an episode, a trial."""
    return spec.tuning().round_name or loop_type(spec.algorithm).round_name
