"""What every algorithm has, whichever loop drives it."""

from dataclasses import dataclass
from typing import ClassVar, Generic, TypeVar

from algorithms.api.settings import Settings
from algorithms.api.state import Stateful

S = TypeVar("S", bound=Settings)


@dataclass(frozen=True)
class Insight:
    """A look inside an algorithm, for the window. Each kind of state has its own subclass."""

    views: ClassVar[tuple[str, ...]] = ()  # the views that draw it; the window opens on the first


class Algorithm(Stateful, Generic[S]):
    """An optimiser, a learner or a planner.

    When the user changes a live setting, `self.settings` is replaced. So read it at each use.
    """

    settings_type: ClassVar[type[Settings]]
    loop: ClassVar[str]  # the module of `app.run.loops` that drives it

    settings: S

    def readings(self) -> dict[str, float]:
        """Further columns of the history, read after each round: the same names every time."""
        return {}

    def insight(self) -> Insight:
        """A picture of the algorithm's state. It must change nothing, and draw no random number."""
        return Insight()
