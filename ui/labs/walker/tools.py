"""The walker's tools: inspect a walker, design one, or test the champion on new ground."""

from itertools import count, islice

import numpy as np
from PySide6.QtWidgets import QWidget

from algorithms.api import Array, Scores
from sim.records import Generation
from sim.records.walker import OtherGrounds
from ui.kit.layouts import Column
from ui.kit.widgets import Segments, button, label
from ui.labs.walker.designer import Designer
from ui.labs.walker.inspector import Inspector
from ui.labs.walker.wording import metres
from ui.run.handle import RunHandle

GROUNDS = 10  # how many unseen terrains the champion is tested on
TEST_ROCKS = 0.12  # the height of the rocks for a champion that has only ever seen flat ground


class WalkerTools(QWidget):
    """Shows one tool at a time. Picking a walker brings up the inspector."""

    def __init__(self, run: RunHandle) -> None:
        super().__init__()
        self.inspector, self.designer = Inspector(run), Designer(run)
        self.pages = {"Inspect": self.inspector, "Design": self.designer, "Test": UnseenGround(run)}
        self.chooser = Segments("Tool", {name: name for name in self.pages})
        self.chooser.chosen.connect(self.open)
        self.inspector.copied.connect(self._redesign)
        run.view_wanted.connect(self._picked)
        self.setLayout(Column(self.chooser, *self.pages.values(), gap=10))
        self.open("Inspect")

    def open(self, name: str) -> None:
        self.chooser.select(name)
        for title, page in self.pages.items():
            page.setVisible(title == name)

    def _picked(self, view: str) -> None:
        if view == "tools":
            self.open("Inspect")

    def _redesign(self, genome: Array) -> None:
        self.open("Design")
        self.designer.start_from(genome)


class UnseenGround(QWidget):
    """A button that shows the champion on a new terrain, and reports its results on `GROUNDS`."""

    def __init__(self, run: RunHandle) -> None:
        super().__init__()
        self.run = run
        self.tests_run = 0
        self.own_result = ""
        self.result = label(wrap=True)
        self.result.setAccessibleName("Result on unseen ground")
        about = (
            "Every walker is scored on the same ground. Has the champion learned to walk, or just "
            "to cross that?"
        )
        go = button("Try unseen ground", self.test_champion, "primary", "Esc brings the run back")
        self.setLayout(Column(label(about, wrap=True), go, self.result, gap=10))

    def unseen(self) -> list[int]:
        """The seeds of the next terrains to test on, none of which this run has used."""
        record = self.run.record
        seen = {record.spec.settings["world"]["terrain_seed"]}
        seen |= {change.value for change in record.changes if change.name == "terrain_seed"}
        first = self.tests_run % 1000
        return list(islice((seed for seed in count(1) if seed not in seen), first, first + GROUNDS))

    def test_champion(self) -> None:
        """Put the newest champion on stage, on other rocks."""
        request = self.run.latest.request if self.run.latest else None
        if not isinstance(request, Generation):
            self.result.setText("There is no champion yet: press Play or Step.")
            return
        genome, details = request.genomes[request.champion], request.scores.details
        fell = ", and fell" if details["fell"][request.champion] else ""
        distance = metres(details["distance"][request.champion])
        self.own_result = f"On its own ground it went {distance}{fell}."
        rocks = self.run.record.current.settings["world"]["rock_height"] or TEST_ROCKS
        grounds = [{"terrain_seed": seed, "rock_height": rocks} for seed in self.unseen()]
        self.tests_run += 1
        title = f"Champion on unseen ground {grounds[0]['terrain_seed']}"
        self.run.spotlight(genome[None], title, grounds[0])
        self.run.ask_world(OtherGrounds(genome, grounds), then=self._report)

    def _report(self, scores: Scores) -> None:
        distances, falls = scores.details["distance"], np.count_nonzero(scores.details["fell"])
        self.result.setText(
            f"{self.own_result}\n\nOn {len(distances)} unseen grounds its median is "
            f"{metres(float(np.median(distances)))}, from {metres(distances.min())} to "
            f"{metres(distances.max())}. It fell on {falls or 'none'} of them."
        )
