"""The Explain tab: the algorithm, its rule, the world, a legend and things to try."""

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from app.catalog import algorithm_entry
from app.catalog.labs import CAVEAT_TITLE, Mark, explanation
from app.lessons.scenes import Scene
from ui.kit import paint
from ui.kit.formula import formula, formula_size
from ui.kit.layouts import Column, Row, holding
from ui.kit.prose import prose
from ui.kit.theme import look
from ui.kit.widgets import Scroller, heading, label
from ui.page.deferred_build import DeferredBuild
from ui.run.session import Session
from ui.run.workspace import Workspace


def tips(session: Session) -> tuple[str, ...]:
    """Things to try with this algorithm in this world."""
    return session.tuning.tips + explanation(session.record.spec.algorithm).tips


class Rule(QWidget):
    def __init__(self, lines: tuple[str, ...]) -> None:
        super().__init__()
        self.lines = lines
        self.setAccessibleName("Update rule")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        heights = (formula_size(line)[1] + look.px(9) for line in self.lines)
        return QSize(0, int(sum(heights)) + look.px(12))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            paint.panel(painter, QRectF(self.rect()))
            y, room = float(look.px(6)), self.width() - look.px(16)
            for line in self.lines:
                height = formula_size(line)[1] + look.px(9)
                formula(painter, look.px(8), y + height / 2, line, room=room)
                y += height


class Swatch(QWidget):
    """The shape of a legend's entry."""

    def __init__(self, mark: Mark) -> None:
        super().__init__()
        self.mark = mark

    def sizeHint(self) -> QSize:
        return QSize(look.px(20), look.px(20))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            middle = QPointF(self.width() / 2, paint.text_height() / 2)
            paint.mark(painter, middle, self.mark.shape, self.mark.colour, look.px(13))


class ExplainTab(Scroller):
    """The Explain tab. It is built only when visible, because typesetting is slow."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.setAccessibleName("Explanation")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        DeferredBuild(self, workspace, self._build)

    def _build(self) -> None:
        parts: list[object] = []
        plan = self.workspace.opening.plan
        if isinstance(plan, Scene) and plan.explain:
            parts += [heading(plan.title), prose(plan.explain)]
        starts = [session.record.spec for session in self.workspace.sessions]
        for name, caveat in {spec.algorithm: spec.caveat() for spec in starts}.items():
            texts = explanation(name)
            parts.append(heading(algorithm_entry(name).title))
            if caveat:
                parts += [label(CAVEAT_TITLE, "warm"), label(caveat, wrap=True)]
            parts.append(prose(texts.explain))
            if texts.rule:
                parts += [Rule(texts.rule), prose(texts.symbols, "muted")]
        lab = self.workspace.leader.lab
        parts += [heading(lab.title), prose(lab.explain)]
        if lab.legend:
            parts.append(heading("On the stage"))
            parts += [Row(Swatch(mark), (label(mark.text, wrap=True), 1)) for mark in lab.legend]
        if ideas := tips(self.workspace.leader):
            parts += [heading("Things to try"), *(label(f"•  {idea}", wrap=True) for idea in ideas)]
        self.set_content(holding(Column(*parts, None, margin=12, gap=8)))
