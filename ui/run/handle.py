"""The interface through which a stage or a view reads and controls its run."""

from collections.abc import Callable, Mapping
from dataclasses import fields
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from PySide6.QtCore import QObject, Signal

from algorithms.api import Array
from app.catalog.labs import Lab, Pace, lab
from app.run.frames import Frame
from app.run.record import Record
from app.spec import Section
from sim.records import Answer, Question, Replay

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

V = TypeVar("V", bound="DataclassInstance")
Target = Literal["world", "algorithm", "loop"]


class RunHandle(QObject):
    """Each method returns at once. Requests are carried out in order, and errors are shown."""

    advanced = Signal()  # `latest` is new
    replay_changed = Signal()  # `shown` and `replay` are new
    ticked = Signal()  # `time` or `age` has moved on
    view_changed = Signal()  # a `view_state` has changed
    said = Signal(str)  # emit this to show the user a line of text
    view_wanted = Signal(str)  # emit a view's name, or `tools`, to bring that to the front

    def __init__(self, record: Record) -> None:
        super().__init__()
        self.record = record  # the run so far: `history`, `changes` and `current` settings
        self.lab: Lab = lab(record.spec.world)
        self.latest: Frame | None = None  # the newest frame; in round 0 its `request` may be None
        self.shown: Frame | None = None  # the frame on stage, which may be older than `latest`
        self.replay: Replay | None = None  # the world's replay of `shown.request`
        self.time = 0.0  # seconds into the replay; after a single step, this is its end
        # Real seconds since the replay arrived. For the first two, `ticked` fires even if paused.
        self.age = 0.0
        self.label = ""  # the title of the spotlight, while there is one
        self.stepped = False  # whether Step brought this replay on stage
        self.interrupted = False  # whether the newest frame interrupts the replay on stage
        self.tempo = 1.0  # a stage may lower this, to play more slowly than the chosen speed
        self.playing = False
        self.pace: Pace = "live"
        self.first_notes: Mapping[str, Any] = {}  # the `notes` of the run's preset or scene
        self._view_states: dict[type, Any] = {}
        # Objects, by class, that outlive the run and last as long as the user's lab or scene.
        self.page_state: dict[type, Any] = {}

    def view_state(self, kind: type[V]) -> V:
        """The one object of this dataclass that the run's stage, views and tools share.

        A field that a scene's `notes` name starts with that value. Emit `view_changed` after
        changing a field, so that everything is painted again.
        """
        if kind not in self._view_states:
            names = [field.name for field in fields(kind) if field.name in self.first_notes]
            self._view_states[kind] = kind(**{name: self.first_notes[name] for name in names})
        state: V = self._view_states[kind]
        return state

    def changed_notes(self) -> dict[str, Any]:
        """The fields of the view state that are not at their defaults, to make a scene from."""
        return {
            field.name: getattr(state, field.name)
            for state in self._view_states.values()
            for field in fields(state)
            if getattr(state, field.name) is not field.default
        }

    def set(self, section: Section, values: Mapping[str, Any]) -> None:
        """Change settings as the form does: mid-run if all are live, else by starting again."""
        raise NotImplementedError

    def command(self, target: Target, name: str, value: Any = None) -> None:
        """Call one of the `COMMANDS` of the environment, the algorithm or the loop."""
        raise NotImplementedError

    def move(self, action: int) -> None:
        """Switch to the pace `hand` and take one step with this action."""
        raise NotImplementedError

    def step(self) -> None:
        """Pause, and play one round, or one step at the pace `hand`."""
        raise NotImplementedError

    def play(self, playing: bool = True) -> None:
        raise NotImplementedError

    def restart(self, world: Mapping[str, Any] | None = None) -> None:
        """Start again with the current settings, after applying any changes in `world`."""
        raise NotImplementedError

    def switch(self, algorithm: str, world: Mapping[str, Any] | None = None) -> None:
        """Switch to another of the lab's algorithms, applying any changes in `world`."""
        raise NotImplementedError

    def spotlight(
        self, genomes: Array | None, label: str = "", world: Mapping[str, Any] | None = None
    ) -> None:
        """Put these genomes on stage, and repeat their replay until Esc or a call with None.

        They are scored apart from the run, with any `world` settings changed, and arrive as
        `shown.request`. A newer call replaces one that is still waiting.
        """
        raise NotImplementedError

    def ask_world(self, question: Question[Answer], then: Callable[[Answer], None]) -> None:
        """Have a worker put a question to the world, and pass the answer to `then`.

        A newer question of the same kind replaces one that is still waiting. Replays wait for
        the answer, so it should take no more than a second or so.
        """
        raise NotImplementedError
