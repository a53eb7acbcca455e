"""The four loops that drive every lab. The module `bandit` holds `BanditLoop`, and so on."""

from pkgutil import resolve_name

from app import catalog
from app.pool import Pool
from app.run.loops.base import Loop
from app.spec import Spec


def loop_type(algorithm: str) -> type[Loop]:
    """The loop that drives an algorithm."""
    name = catalog.algorithm_type(algorithm).loop
    found: type[Loop] = resolve_name(f"{__name__}.{name}:{name.title()}Loop")
    return found


def new_loop(spec: Spec, pool: Pool | None = None) -> Loop:
    return loop_type(spec.algorithm)(spec, pool or Pool())


def round_name(spec: Spec) -> str:
    """What a round of this run is called: a generation, an episode, a trial."""
    return spec.tuning().round_name or loop_type(spec.algorithm).round_name
