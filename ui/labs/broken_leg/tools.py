"""Controls to grow a repertoire of gaits, save it, and use it."""

from PySide6.QtWidgets import QWidget

from algorithms.api import InputError
from app.storage.atomic import write_whole
from app.storage.replaced import keep_copy
from sim.records.broken_leg import LEGS, repertoire_text
from ui.kit.dialogs import ask_where, saved_words
from ui.kit.layouts import Column
from ui.kit.widgets import button, heading, label
from ui.run.handle import RunHandle

SOUND = dict.fromkeys(LEGS, "intact")


class GaitTools(QWidget):
    """Under MAP-Elites, offers to use or save the map. Otherwise it offers to grow a new map."""

    def __init__(self, run: RunHandle) -> None:
        super().__init__()
        self.run = run
        if run.record.spec.algorithm == "map-elites":
            words = "Let the map fill: 10,000 evaluations make a fair one. Then break a leg."
            actions = {"Use this repertoire": self.use, "Save it as a file…": self.save}
        else:
            words = (
                "MAP-Elites grows a new map on sound legs in a minute or two. "
                "To load a saved one, choose Repertoire under Settings."
            )
            actions = {"Grow your own": lambda: run.switch("map-elites", SOUND)}
        buttons = [button(title, action) for title, action in actions.items()]
        repertoire = heading("Your own repertoire"), label(words, "muted", wrap=True), *buttons
        hint = label("Click a leg, or press a key from 1 to 6.", "muted", wrap=True)
        mend = button("Mend every leg", lambda: change_legs(run, SOUND))
        self.setLayout(Column(*repertoire, heading("Damage"), hint, mend, None, gap=10))

    def use(self) -> None:
        """Start trial and error with the map as its repertoire."""
        if text := self._grown():
            self.run.switch("trial-and-error", {"repertoire": text})

    def save(self) -> None:
        if not (text := self._grown()):
            return
        try:
            if path := ask_where(self, "Save the repertoire", "repertoire.csv", "CSV (*.csv)"):
                copy = keep_copy(path)
                write_whole(path, text)
                self.run.said.emit(saved_words(path, copy))
        except InputError as error:
            self.run.said.emit(str(error))

    def _grown(self) -> str:
        try:
            return repertoire_text(self.run.latest.insight if self.run.latest else None)
        except InputError as error:
            self.run.said.emit(str(error))
            return ""


def change_legs(run: RunHandle, legs: dict[str, str]) -> None:
    """Change the body, and try it at once."""
    if any(run.record.current.settings["world"][leg] != state for leg, state in legs.items()):
        run.set("world", legs)
        run.step()
        run.play()
