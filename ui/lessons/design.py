"""The genome that a student designs in a challenge."""

import numpy as np
from PySide6.QtCore import QObject

from ui.page.lab_page import LabPage


class Design(QObject):
    """Notes the genome on the stage's sliders, and puts it back when the stage is made anew."""

    def __init__(self, page: LabPage) -> None:
        super().__init__(page)
        self.page, self.workspace = page, page.workspace
        self.genome: tuple[float, ...] = ()
        self._to_put_back = False
        self.workspace.advanced.connect(self._put_back)
        self.workspace.leaving.connect(self._stop)

    def follow(self) -> None:
        """Bring up the open run's sliders, and follow them."""
        self.page.stages[0].open_designer()
        self._to_put_back = bool(self.genome)
        self.workspace.leader.replay_changed.connect(self._replay_changed)

    def _stop(self) -> None:
        self._to_put_back = False

    def _replay_changed(self) -> None:
        if (genome := self.page.stages[0].design()) is not None:
            self.genome, self._to_put_back = tuple(genome.tolist()), False
        self._put_back()

    def _put_back(self) -> None:
        """Wait for evolution's result, which would otherwise take the stage from the design."""
        if self._to_put_back and self.workspace.leader.replay and self.workspace.at_limit:
            self._to_put_back = False
            self.page.stages[0].set_design(np.array(self.genome))
