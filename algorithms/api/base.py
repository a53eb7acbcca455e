"""What every algorithm has, whichever loop drives it."""

from dataclasses import dataclass
from typing import ClassVar, Generic, TypeVar

from algorithms.api.settings import Settings
from algorithms.api.state import Stateful

S = TypeVar("S", bound=Settings)


@dataclass(frozen=True)
class Insight:
    """A look inside an algorithm, for the window. Each kind of state has its own subclass."""

    views: ClassVar[tuple[str, ...]] = ()
    """The modules of `ui.insights` that draw it. The first is shown first."""


class Algorithm(Stateful, Generic[S]):
    """An optimiser, a learner or a planner.

    A live setting changes by replacing `settings`, so read those from there at each use.
    """

    settings_type: ClassVar[type[Settings]]
    loop: ClassVar[str]
    """The module of `app.run.loops` that drives it."""

    settings: S

    def readings(self) -> dict[str, float]:
        """Further columns of the history, read after each round: the same names every time."""
        return {}

    def insight(self) -> Insight:
        """What the algorithm now holds. It changes no state and draws no random number."""
        return Insight()
