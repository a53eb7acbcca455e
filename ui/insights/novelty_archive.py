"""Behaviours old and new, and the neighbours that gave the most novel one its score."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from algorithms.api.populations import NoveltyArchive
from ui.insights.optimiser import OptimiserView
from ui.kit import paint
from ui.kit.plane import Plane, key, some, with_axes
from ui.kit.theme import look

MOST_RINGS = 12
"""More would hide the archive."""
KEY = (
    ("square", "rival", "archive"),
    ("dot", "crowd", "population"),
    ("ring", "good", "just added"),
    ("star", "champion", "most novel"),
    ("line", "champion", "its nearest"),
)


class NoveltyArchiveView(OptimiserView[NoveltyArchive]):
    title = "Novelty archive"

    def caption(self) -> str:
        return f"{len(self.seen.archive):,} remembered"

    def draw(self, painter: QPainter, area: QRectF) -> None:
        seen = self.seen
        room = max(paint.text_width(words, "small") for *_, words in KEY) + look.px(32)
        names = seen.space.behaviour_names
        box = with_axes(painter, area.adjusted(0, 0, -room, 0), names, "Behaviour")
        ringed = seen.admitted if len(seen.admitted) <= MOST_RINGS else seen.admitted[:0]
        entries = [entry for entry in KEY if len(ringed) or entry[0] != "ring"]
        key(painter, area.adjusted(area.width() - room + look.px(12), 0, 0, 0), entries)
        paint.panel(painter, box, radius=4)
        inset = look.px(6)
        plane = Plane(painter, box.adjusted(inset, inset, -inset, -inset))
        scored = seen.behaviour[np.isfinite(seen.merit)]
        plane.specks(seen.archive, "rival", 2.5, 0.55)
        plane.dots(scored[some(len(scored), 500)], "crowd", 5, 0.8)
        for row in ringed:
            plane.mark(seen.behaviour[row], "ring", "good", 10)
        if len(scored):
            most = seen.behaviour[seen.merit.argmax()]
            plane.links(np.tile(most, (len(seen.neighbours), 1)), seen.neighbours, "champion", 0.7)
            plane.mark(most, "star", "champion", 14)


VIEW = NoveltyArchiveView
