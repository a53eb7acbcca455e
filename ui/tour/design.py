"""The walker that a student designs in a challenge."""

import numpy as np
from PySide6.QtCore import QObject

from sim.records import Generation
from ui.page import LabPage


class Design(QObject):
    """Notes the genome on the walker's sliders, and puts it back when the stage is made anew."""

    def __init__(self, page: LabPage) -> None:
        super().__init__(page)
        self.page, self.desk = page, page.desk
        self.genome: tuple[float, ...] = ()
        self._to_put_back = False
        self.desk.advanced.connect(self._put_back)
        self.desk.leaving.connect(self._stop)

    def follow(self) -> None:
        """Bring up the open run's sliders, and follow them."""
        from ui.stages.walker.hands_on import HandsOn

        for tools in self.page.panel.tools.findChildren(HandsOn):
            tools.open("Design")
        self._to_put_back = bool(self.genome)
        self.desk.leader.recast.connect(self._recast)

    def _stop(self) -> None:
        self._to_put_back = False

    def _recast(self) -> None:
        from ui.stages.walker.designer import TITLE

        link = self.desk.leader
        if link.label == TITLE and link.shown and isinstance(link.shown.cast, Generation):
            self.genome, self._to_put_back = tuple(link.shown.cast.genomes[0].tolist()), False
        self._put_back()

    def _put_back(self) -> None:
        """Wait for evolution's result, which would otherwise take the stage from the design."""
        if self._to_put_back and self.desk.leader.replay and self.desk.at_limit:
            from ui.stages.walker.designer import Designer

            self._to_put_back = False
            for designer in self.page.panel.tools.content.findChildren(Designer):
                designer.start_from(np.array(self.genome))
