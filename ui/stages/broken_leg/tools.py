"""Grow a repertoire, keep it, and put it to use."""

from PySide6.QtWidgets import QWidget

from algorithms.api import InputError
from app.repertoire import repertoire_text, save_repertoire
from app.replaced import keep_copy
from sim.records.broken_leg import LEGS
from ui.dialogs import ask_where, saved_words
from ui.layouts import Column
from ui.link import Link
from ui.widgets import button, heading, label

SOUND = dict.fromkeys(LEGS, "intact")


class GaitTools(QWidget):
    """Under MAP-Elites it takes up the growing map; under trial and error it offers to grow one."""

    def __init__(self, link: Link) -> None:
        super().__init__()
        self.link = link
        self.setLayout(layout := Column(gap=10))
        layout.addWidget(heading("Your own repertoire"))
        if link.record.spec.algorithm == "map-elites":
            words = "Let the map fill: 10,000 evaluations make a fair one. Then break a leg."
            actions = {"Use this repertoire": self.use, "Save it as a file…": self.save}
        else:
            words = (
                "MAP-Elites grows a new map on sound legs in a minute or two. "
                "To load a saved one, choose Repertoire under Settings."
            )
            actions = {"Grow your own": self.grow}
        layout.addWidget(label(words, "muted", wrap=True))
        for title, action in actions.items():
            layout.addWidget(button(title, action))
        layout.addWidget(heading("Damage"))
        layout.addWidget(label("Click a leg, or press a key from 1 to 6.", "muted", wrap=True))
        layout.addWidget(button("Mend every leg", lambda: change_legs(link, SOUND)))
        layout.addStretch()

    def grow(self) -> None:
        """Start MAP-Elites on a sound body."""
        self.link.switch("map-elites", SOUND)

    def use(self) -> None:
        """Hand the map to trial and error."""
        if text := self._grown():
            self.link.switch("trial-and-error", {"repertoire": text})

    def save(self) -> None:
        """Ask where, and write the map there."""
        if not (text := self._grown()):
            return
        try:
            if path := ask_where(self, "Save the repertoire", "repertoire.csv", "CSV (*.csv)"):
                copy = keep_copy(path)
                save_repertoire(path, text)
                self.link.said.emit(saved_words(path, copy))
        except InputError as error:
            self.link.said.emit(str(error))

    def _grown(self) -> str:
        try:
            return repertoire_text(self.link.latest.insight if self.link.latest else None)
        except InputError as error:
            self.link.said.emit(str(error))
            return ""


def change_legs(link: Link, legs: dict[str, str]) -> None:
    """Change the body, and try it at once."""
    if any(link.record.current.settings["world"][leg] != state for leg, state in legs.items()):
        link.set("world", legs)
        link.step()
        link.play()
