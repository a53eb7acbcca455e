"""Plots the behaviours of the archive and the population, and the neighbours of the most novel."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from algorithms.api.populations import NoveltyArchive
from ui.insights.base import AlgorithmView
from ui.kit import paint
from ui.kit.plane import Plane, key, some, with_axes
from ui.kit.theme import look

MOST_RINGS = 12  # if more behaviours were just added, none is ringed, to keep the archive clear
KEY = (
    ("square", "rival", "archive"),
    ("dot", "crowd", "population"),
    ("ring", "good", "just added"),
    ("star", "champion", "most novel"),
    ("line", "champion", "its nearest"),
)


class NoveltyArchiveView(AlgorithmView[NoveltyArchive]):
    title = "Novelty archive"

    def caption(self) -> str:
        return f"{len(self.insight.archive):,} remembered"

    def draw(self, painter: QPainter, area: QRectF) -> None:
        insight = self.insight
        room = max(paint.text_width(words, "small") for *_, words in KEY) + look.px(32)
        names = insight.space.behaviour_names
        box = with_axes(painter, area.adjusted(0, 0, -room, 0), names, "Behaviour")
        ringed = insight.admitted if len(insight.admitted) <= MOST_RINGS else insight.admitted[:0]
        entries = [entry for entry in KEY if len(ringed) or entry[0] != "ring"]
        key(painter, area.adjusted(area.width() - room + look.px(12), 0, 0, 0), entries)
        paint.panel(painter, box, radius=4)
        plane = Plane(painter, paint.inset(box, look.px(6)))
        scored = insight.behaviour[np.isfinite(insight.merit)]
        plane.specks(insight.archive, "rival", 2.5, 0.55)
        plane.dots(scored[some(len(scored), 500)], "crowd", 5, 0.8)
        for row in ringed:
            plane.mark(insight.behaviour[row], "ring", "good", 10)
        if len(scored):
            most = insight.behaviour[insight.merit.argmax()]
            starts = np.tile(most, (len(insight.neighbours), 1))
            plane.links(starts, insight.neighbours, "champion", 0.7)
            plane.mark(most, "star", "champion", 14)


VIEW = NoveltyArchiveView
