"""All that a stage or an insight view may know and ask of its run."""

from collections.abc import Callable, Mapping
from typing import Any, Literal

from PySide6.QtCore import QObject, Signal

from algorithms.api import Array
from app.catalog.labs import Lab, Pace, lab
from app.run.frames import Frame
from app.run.record import Record
from app.spec import Section
from sim.records import Replay


class RunHandle(QObject):
    """Requests return at once and are carried out in order; a refusal is shown to the user."""

    advanced = Signal()
    """`latest` is new."""
    replay_changed = Signal()
    """`shown` and `replay` are new."""
    ticked = Signal()
    """`time` or `age` has moved on."""
    noted = Signal()
    """`notes` have changed."""
    said = Signal(str)
    """Emit it to show the user a line of text."""
    view_wanted = Signal(str)
    """Emit it to bring forward an insight view by its module's name, or the stage's `tools`."""

    def __init__(self, record: Record) -> None:
        super().__init__()
        self.record = record
        """The run so far: its `history`, its `changes` and its `current` settings."""
        self.lab: Lab = lab(record.spec.world)
        self.latest: Frame | None = None
        """Where the search stands. Before the first round, its cast may be None."""
        self.shown: Frame | None = None
        """The frame on stage, which may be older than `latest`."""
        self.replay: Replay | None = None
        """The world's replay of `shown.request`."""
        self.time = 0.0
        """Seconds into the replay. After a single step it stands at the replay's end."""
        self.age = 0.0
        """Real seconds since the replay arrived. It goes on for two seconds even when paused."""
        self.label = ""
        """The title of the spotlight, while there is one."""
        self.stepped = False
        """Whether Step brought this replay on stage."""
        self.tempo = 1.0
        """A stage may set it, to play its replay slower than the speed says."""
        self.playing = False
        self.pace: Pace = "live"
        self.notes: dict[str, Any] = {}
        """What the stage and the views tell each other, such as the cell that was clicked."""
        self.page_notes: dict[str, Any] = {}
        """What outlasts the run: each lab, scene and challenge has its own, until quitting."""

    def note(self, **notes: Any) -> None:
        """Change `notes`, and repaint the stage and the views."""
        self.notes.update(notes)
        self.noted.emit()

    def set(self, section: Section, values: Mapping[str, Any]) -> None:
        """Change settings as the form does: mid-run if all are live, else by starting again."""
        raise NotImplementedError

    def command(
        self, target: Literal["world", "algorithm", "loop"], name: str, value: Any = None
    ) -> None:
        """Call one of the `COMMANDS` of the environment, the algorithm or the loop."""
        raise NotImplementedError

    def move(self, action: int) -> None:
        """Switch to the pace `hand` and take one step with this action."""
        raise NotImplementedError

    def step(self) -> None:
        """As the Step button: pause, and play one round, or one step at the pace `hand`."""
        raise NotImplementedError

    def play(self, playing: bool = True) -> None:
        """Play or pause."""
        raise NotImplementedError

    def restart(self, world: Mapping[str, Any] | None = None) -> None:
        """Start again with the present settings, and any of the world's changed."""
        raise NotImplementedError

    def switch(self, algorithm: str, world: Mapping[str, Any] | None = None) -> None:
        """Go to another of the lab's algorithms, with any of the world's settings changed."""
        raise NotImplementedError

    def spotlight(
        self, genomes: Array | None, label: str = "", world: Mapping[str, Any] | None = None
    ) -> None:
        """Put these genomes on stage, in a loop, until the next call or Esc; None ends it.

        They are scored apart from the run, with any `world` settings changed, and arrive as
        `shown.request`: a generation of visitors. Quick calls replace each other.
        """
        raise NotImplementedError

    def probe(self, method: str, *args: Any, then: Callable[[Any], None]) -> None:
        """Call a method of the world, with its present settings, in a worker.

        Of quick calls to one method only the last is answered. Keep it under a second or so:
        replays wait for it.
        """
        raise NotImplementedError
