"""The base class of every algorithm, and of the records that show its state."""

from dataclasses import dataclass
from typing import ClassVar, Generic, TypeVar

from algorithms.api.settings import Settings
from algorithms.api.state import Stateful

S = TypeVar("S", bound=Settings)


@dataclass(frozen=True)
class Insight:
    """A record of an algorithm's inner state, for the window. Each kind has its own subclass."""

    views: ClassVar[tuple[str, ...]] = ()  # the views that draw it; the window opens on the first


class Algorithm(Stateful, Generic[S]):
    """An optimiser, a learner or a planner.

    When the user changes a live setting, `self.settings` is replaced, so do not keep a copy.
    """

    settings_type: ClassVar[type[Settings]]
    loop: ClassVar[str]  # the module of `app.run.loops` that drives it

    settings: S

    def readings(self) -> dict[str, float]:
        """Extra columns of the history, read after each round. Use the same names every time."""
        return {}

    def insight(self) -> Insight:
        """A record of the algorithm's state. Change nothing here, and use no random numbers."""
        return Insight()
