"""An experiment spelled out in full, as plain data that needs no plug-in to be read."""

from typing import Any, Literal

from app.catalog.labs import Data, Measure
from app.spec import Spec
from app.text.labels import symbol

BASELINE = "random"

Axis = Literal["evaluations", "steps"]
AXIS_TITLES: dict[Axis, str] = {"evaluations": "evaluations", "steps": "simulator steps"}


class Sweep(Data):
    """A setting, such as `algorithm.sigma`, and the values to try."""

    name: str
    title: str
    values: tuple[Any, ...]
    labels: tuple[str, ...]
    typed: tuple[Any, ...]
    """The values as a command gives them: a map is named by its file."""

    @property
    def short(self) -> str:
        """Its name within a label: `Mutation size σ` is `σ` for short."""
        return symbol(self.title) or self.title.lower()


class Entrant(Data):
    """One of the algorithms compared."""

    title: str
    label: str
    """Its short name, which no other entrant has."""
    evolves: bool
    settings: tuple[tuple[str, str, str], ...]
    """Every setting in force: its title, its name, and the values that it takes."""


class Condition(Data):
    """An algorithm at one point of the sweeps. It is run once for each seed."""

    spec: Spec
    label: str
    place: tuple[int | None, ...]
    """The number of its value in each sweep; None where the algorithm lacks that setting."""
    refusal: str = ""
    """Why it cannot be run at all, if so. Its spec then holds no settings."""

    def shares_point_with(self, other: "Condition") -> bool:
        """Whether the two agree in every sweep that applies to both."""
        pairs = zip(self.place, other.place, strict=True)
        return all(ours is None or theirs is None or ours == theirs for ours, theirs in pairs)


class Design(Data):
    """An experiment in full. Its runs are numbered seed by seed, so all conditions grow alike."""

    world: str
    world_title: str
    measure: Measure
    entrants: dict[str, Entrant]
    seeds: int
    first_seed: int
    sweeps: tuple[Sweep, ...]
    conditions: tuple[Condition, ...]
    axis: Axis
    budget: int
    baseline_follows: bool
    """Whether the budget is the learners' alone, and random search gets the steps they took."""
    cautions: tuple[str, ...]
    """Those that are known before any run is made."""
    command: str
    """The command that makes it again, in a folder that holds its `files`."""
    files: dict[str, str]
    """The maps and plug-ins that `command` reads, by the names that it uses."""
    repeatable: bool
    """Whether `command` is sure to give the same results."""
    versions: dict[str, str]

    @property
    def algorithms(self) -> tuple[str, ...]:
        """The entrants' names."""
        return tuple(self.entrants)

    @property
    def title(self) -> str:
        """The world and the algorithms, for people."""
        return f"{self.world_title}: {', '.join(each.title for each in self.entrants.values())}"

    @property
    def mixed(self) -> bool:
        """Whether learners meet optimisers."""
        runnable = [each for each in self.conditions if not each.refusal]
        return len({self.entrant(each).evolves for each in runnable}) > 1

    @property
    def runs(self) -> int:
        """How many runs it takes."""
        return self.seeds * len(self.conditions)

    def entrant(self, condition: Condition) -> Entrant:
        """The algorithm of a condition."""
        return self.entrants[condition.spec.algorithm]

    def condition(self, run: int) -> Condition:
        """The condition of a run."""
        return self.conditions[run % len(self.conditions)]

    def seed(self, run: int) -> int:
        """The seed of a run."""
        return self.first_seed + run // len(self.conditions)

    def spec(self, run: int) -> Spec:
        """A run, as it would be started by itself."""
        return self.condition(run).spec.model_copy(update={"seed": self.seed(run)})

    def follows(self, run: int) -> bool:
        """Whether a run must wait to learn its budget from the learners' runs."""
        return self.baseline_follows and self.condition(run).spec.algorithm == BASELINE
