"""The one page that every lab uses."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QMenu, QWidget

from app.catalog import algorithm_entry
from ui.kit.layouts import Column, Row, clear, holding
from ui.kit.theme import SERIES, look
from ui.kit.widgets import Choice, Segments, button, card, menu_text
from ui.labs import stage_type
from ui.labs.stage import Stage
from ui.page.cards import ChartCard, InsightCard, lane_names
from ui.page.side_panel import SidePanel
from ui.page.transport import Transport
from ui.run.workspace import Workspace

GAP = 10


class Guidance(NamedTuple):
    """What a lesson puts in place of the page's own top bar and transport."""

    header: QWidget
    bar: QWidget
    controls: QWidget | None = None
    panel: bool = False
    """Whether the side panel stays up. Present mode starts with it up, and can put it away."""
    cards: bool = True
    stage_alone: bool = False
    """Whether present mode starts without the side panel, and has no cards."""


class LabPage(QWidget):
    """Algorithms above, the stage, two cards and the transport below, and the side panel."""

    def __init__(self, workspace: Workspace, toggle_present: Callable[[], None]) -> None:
        super().__init__()
        self.workspace = workspace
        self.stages: list[Stage] = []
        self.labs = Choice("Lab", kind="title")
        """Stands in for the sidebar in a small window, which fills it."""
        self.algorithms = Segments("Algorithm")
        self.algorithms.chosen.connect(workspace.switch_algorithm)
        self.race = button("Race…", self.choose_rival, "plain", "Run two side by side (V)")
        self.top = holding(Row(self.labs, (self.algorithms, 1), self.race, margin=4), card())
        self._stage_row = Row(gap=GAP)
        workspace.opened.connect(self._opened)
        self.chart, self.insight = ChartCard(workspace), InsightCard(workspace)
        self.transport = Transport(workspace, toggle_present, self.toggle_panel)
        self.panel = SidePanel(workspace)
        self.panel.tabs.currentChanged.connect(self.arrange)
        self.stage_area = holding(self._stage_row)
        self._cards = Row((self.chart, 6), (self.insight, 5), gap=GAP)
        self._middle = Column((self.stage_area, 13), (self._cards, 7), gap=GAP)
        self.column = Column(self.top, (self._middle, 1), self.transport, gap=GAP)
        self._whole = Column((Row((self.column, 1), self.panel, gap=GAP), 1), margin=GAP, gap=GAP)
        self.setLayout(self._whole)
        self.panel_wanted = False
        """Whether the side panel is up in present mode or in a scene."""
        self.insight_wanted = False
        """Whether present mode's one card is the insight."""
        self.guidance: Guidance | None = None
        self._offered: list[str] = []
        self._titles: dict[str, str] = {}
        workspace.opened.connect(self._show_tools)
        workspace.advanced.connect(self._name_lanes)

    def _opened(self) -> None:
        workspace = self.workspace
        spec, racing = workspace.specs[0], len(workspace.sessions) > 1
        self._offered = workspace.leader.lab.offered()
        if (
            titles := {name: algorithm_entry(name).short for name in self._offered}
        ) != self._titles:
            self._titles = titles
            self.algorithms.offer(titles)
        self.algorithms.select(spec.algorithm)
        self.race.setText("End race" if racing else "Race…")
        clear(self._stage_row)
        self.stages = [stage_type(session.lab.stage)(session) for session in workspace.sessions]
        for session, stage in zip(workspace.sessions, self.stages, strict=True):
            session.player.stops = stage.stops
            session.view_wanted.connect(self.bring_forward)
            self._stage_row.addWidget(stage, 1)
        self._name_lanes()

    def _name_lanes(self) -> None:
        if len(self.stages) > 1:
            titles = [algorithm_entry(spec.algorithm).title for spec in self.workspace.specs]
            if self.workspace.opening.plan.names:
                titles = lane_names(self.workspace)
            elif titles[0] == titles[1]:
                titles = [f"{titles[0]}: {name}" for name in lane_names(self.workspace)]
            for stage, title, colour in zip(self.stages, titles, SERIES, strict=False):
                stage.contender = title, colour

    def guide(self, guidance: Guidance | None) -> None:
        """Put a lesson's parts in, or take them out."""
        if guidance == self.guidance:
            return
        for part in self.guidance[:3] if self.guidance else ():
            if part:
                part.hide()
                self._whole.removeWidget(part)
                self._cards.removeWidget(part)
        self.guidance = guidance
        self.reset_panel(look.presenting)
        if guidance:
            self._whole.insertWidget(0, guidance.header)
            self._whole.addWidget(guidance.bar)
            if guidance.controls:
                self._cards.addWidget(guidance.controls, 4)
            for part in filter(None, guidance[:3]):
                part.show()
        self.arrange()

    def _show_tools(self) -> None:
        if not self.workspace.ghost:
            self.insight_wanted = bool(self.workspace.opening.plan.view)
        self.panel.show_tools(self.stages[0])
        self.arrange()

    def bring_forward(self, name: str) -> None:
        """Show an insight view, or the stage's `tools`."""
        if name == "tools":
            self.show_tab(1)
        else:
            self.insight.show_view(name)

    def show_tab(self, index: int) -> None:
        """Show a tab of the side panel, in present mode too."""
        if self.panel.tabs.isTabVisible(index):
            self.panel.tabs.setCurrentIndex(index)
            self.panel_wanted = self._spare()
            self.arrange()

    def reset_panel(self, presenting: bool) -> None:
        """Have the side panel as a mode starts with it."""
        guidance = self.guidance
        self.panel_wanted = bool(
            presenting and guidance and guidance.panel and not guidance.stage_alone
        )

    def toggle_panel(self) -> None:
        """In present mode, show or hide the side panel."""
        self.panel_wanted = not self.panel_wanted
        self.arrange()

    def next_card(self, insight: bool) -> None:
        """Show the next chart or insight. Present mode has room for one of the two."""
        if (self.insight if insight else self.chart).isVisible():
            (self.insight if insight else self.chart).next_option()
        self.insight_wanted = insight
        self.arrange()

    def next_algorithm(self, by: int) -> None:
        """Go along the row of algorithms."""
        at = self._offered.index(self.workspace.specs[0].algorithm)
        self.workspace.switch_algorithm(self._offered[(at + by) % len(self._offered)])

    def choose_rival(self) -> None:
        """End the race, or offer the rivals for one."""
        if len(self.workspace.sessions) > 1:
            self.workspace.race(None)
            return
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for name in self._offered:
            same = name == self.workspace.specs[0].algorithm
            title = menu_text(algorithm_entry(name).title)
            words = "Against itself, with other settings" if same else f"Against {title}"
            menu.addAction(words, partial(self.workspace.race, name))
        menu.setActiveAction(menu.actions()[0])
        menu.popup(self.race.mapToGlobal(QPoint(0, self.race.height())))

    def arrange(self) -> None:
        """Fit the parts to the mode and the room."""
        guidance, racing = self.guidance, len(self.stages) > 1
        controls = guidance is not None and guidance.controls is not None
        one_card = look.presenting or (controls and self.width() < look.px(1200))
        self.top.setVisible(not (look.presenting or guidance))
        self.transport.setVisible(not guidance or guidance.panel)
        self.panel.setVisible(not self._spare() or self.panel_wanted)
        reading = self.panel.tabs.currentWidget() is self.panel.code
        panel = max(look.px(292), min(look.px(760), self.width() // 2) if reading else 0)
        self.panel.setFixedWidth(panel)
        wide = all(stage.wide for stage in self.stages) and not self.workspace.opening.plan.beside
        square = not (racing or wide)
        cards = guidance is None or guidance.cards
        aside = look.presenting and square and not self.panel_wanted
        if look.presenting and guidance and (guidance.panel or self.panel_wanted):
            roomy = self.width() - panel * self.panel_wanted >= look.px(660)
            low = guidance.panel and not square  # two bars leave no height under the stage
            cards = cards and roomy and not (low or guidance.stage_alone)
            controls, aside = controls and roomy, square
        beside = aside if cards else controls
        if guidance and guidance.controls:
            guidance.controls.setVisible(controls)
        self.chart.setVisible(cards and not (one_card and self.insight_wanted))
        self.chart.axis.setVisible(racing and not guidance)
        self.insight.setVisible(cards and (not one_card or self.insight_wanted))
        across, down = QBoxLayout.Direction.LeftToRight, QBoxLayout.Direction.TopToBottom
        self._middle.setDirection(across if beside else down)
        self._cards.setDirection(down if beside else across)
        self._middle.setStretch(1, 5 * controls if not cards else 8 if beside else 7)
        self.transport.fit()

    def _spare(self) -> bool:
        """Whether the side panel shows only when asked for."""
        return look.presenting or bool(self.guidance and not self.guidance.panel)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.arrange()
