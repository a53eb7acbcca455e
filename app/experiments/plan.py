"""An experiment's full design, as plain data that can be read without its plug-ins."""

from typing import Any, Literal

from app.catalog.labs import Data, Measure
from app.spec import Spec
from app.text.labels import symbol

BASELINE = "random"

Axis = Literal["evaluations", "steps"]
AXIS_TITLES: dict[Axis, str] = {"evaluations": "evaluations", "steps": "simulator steps"}
Place = tuple[int | None, ...]


class Sweep(Data):
    """A setting, such as `algorithm.sigma`, and the values to try."""

    name: str
    title: str
    values: tuple[Any, ...]
    labels: tuple[str, ...]
    typed: tuple[Any, ...]  # the values as a command gives them: a map is named by its file

    @property
    def short(self) -> str:
        """The setting's name within a label: `σ` for `Mutation size σ`."""
        return symbol(self.title) or self.title.lower()


class Entrant(Data):
    """One of the algorithms compared."""

    title: str
    label: str  # a short name that no other entrant has
    evolves: bool
    settings: tuple[tuple[str, str, str], ...]  # each setting's title, name and values


class Condition(Data):
    """An algorithm at one point of the sweeps. It is run once for each seed."""

    spec: Spec
    label: str
    place: Place  # the index of its value in each sweep, or None if it lacks that setting
    refusal: str = ""  # why it cannot be run, if it cannot. The spec then has no settings

    def shares_point_with(self, other: "Condition") -> bool:
        """Whether the two agree in every sweep that applies to both."""
        pairs = zip(self.place, other.place, strict=True)
        return all(ours is None or theirs is None or ours == theirs for ours, theirs in pairs)


class Design(Data):
    """An experiment in full. Runs are numbered seed by seed, so conditions finish together."""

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
    baseline_follows: bool  # the budget is the learners', and random search gets their steps
    cautions: tuple[str, ...]  # those that are known before any run is made
    command: str  # repeats the experiment, when run in a folder with the `files`
    files: dict[str, str]  # the maps and plug-ins that `command` reads, by the names that it uses
    repeatable: bool  # whether `command` is sure to give the same results
    versions: dict[str, str]

    @property
    def mixed(self) -> bool:
        """Whether both learners and optimisers take part."""
        runnable = [each for each in self.conditions if not each.refusal]
        return len({self.entrant(each).evolves for each in runnable}) > 1

    @property
    def runs(self) -> int:
        return self.seeds * len(self.conditions)

    def entrant(self, condition: Condition) -> Entrant:
        return self.entrants[condition.spec.algorithm]

    def condition(self, run: int) -> Condition:
        return self.conditions[run % len(self.conditions)]

    def seed(self, run: int) -> int:
        return self.first_seed + run // len(self.conditions)

    def spec(self, run: int) -> Spec:
        """The spec with which a run can be started by itself."""
        return self.condition(run).spec.model_copy(update={"seed": self.seed(run)})

    def follows(self, run: int) -> bool:
        """Whether a run must wait to learn its budget from the learners' runs."""
        return self.baseline_follows and self.condition(run).spec.algorithm == BASELINE
