"""The page that every lab, scene and challenge uses, and the stack that holds the pages."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QMenu, QStackedWidget, QWidget

from app.catalog import algorithm_entry
from app.catalog.labs import lab, labs
from app.storage import autosaves
from ui.kit.layouts import Column, Row, clear, holding
from ui.kit.theme import SERIES, look
from ui.kit.widgets import Choice, Segments, button, card, menu_text
from ui.labs import stage_type
from ui.labs.stage import Stage
from ui.page.cards import ChartCard, InsightCard, lane_names
from ui.page.cycling import cycle
from ui.page.side_panel import TOOLS_TAB, SidePanel
from ui.page.transport import Transport
from ui.run.workspace import Workspace

GAP = 10


class LessonLayout(NamedTuple):
    """The widgets that a scene or a challenge shows in place of the top and transport bars."""

    header: QWidget
    bar: QWidget
    controls: QWidget | None = None
    full_lab: bool = False  # whether the transport bar and the side panel stay
    cards: bool = True
    stage_alone: bool = False  # whether present mode starts with no side panel or cards

    def widgets(self) -> list[QWidget]:
        return [widget for widget in (self.header, self.bar, self.controls) if widget]


class LabPage(QWidget):
    """The algorithms, the stage, two cards and the transport bar in a column, beside the panel."""

    def __init__(self, workspace: Workspace, other_pages: dict[str, str]) -> None:
        super().__init__()
        self.workspace = workspace
        self.stages: list[Stage] = []
        self.lesson: LessonLayout | None = None
        self.panel_wanted = False  # show the side panel even in present mode or a scene
        self.insight_wanted = False  # if only one card fits, show the insight and not the chart
        self.labs = Choice("Lab", kind="title")  # replaces the sidebar in a small window
        self._other_pages = other_pages
        self._offered: dict[str, str] = {}
        self.algorithms = Segments("Algorithm")
        self.algorithms.chosen.connect(workspace.switch_algorithm)
        self.race = button("Race…", self.choose_rival, "plain", "Run two side by side (V)")
        self.top = holding(Row(self.labs, (self.algorithms, 1), self.race, margin=4), card())
        self._stage_row = Row(gap=GAP)
        workspace.opened.connect(self._make_stages)
        self.chart, self.insight = ChartCard(workspace), InsightCard(workspace)
        self.transport = Transport(workspace, self.toggle_panel)
        self.panel = SidePanel(workspace)
        self.panel.tabs.currentChanged.connect(self.arrange)
        self.stage_area = holding(self._stage_row)
        self._cards = Row((self.chart, 6), (self.insight, 5), gap=GAP)
        self._middle = Column((self.stage_area, 13), (self._cards, 7), gap=GAP)
        self.column = Column(self.top, (self._middle, 1), self.transport, gap=GAP)
        self._whole = Column((Row((self.column, 1), self.panel, gap=GAP), 1), margin=GAP, gap=GAP)
        self.setLayout(self._whole)
        workspace.opened.connect(self._show_tools)
        workspace.advanced.connect(self._name_lanes)

    def _make_stages(self) -> None:
        workspace = self.workspace
        offered = {name: algorithm_entry(name).short for name in workspace.leader.lab.offered()}
        if offered != self._offered:
            self.algorithms.offer(offered)
        self._offered = offered
        self.algorithms.select(workspace.specs[0].algorithm)
        self.race.setText("End race" if workspace.racing else "Race…")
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
                stage.race_banner = title, colour

    def _show_tools(self) -> None:
        if not self.workspace.ghost:
            self.insight_wanted = bool(self.workspace.opening.plan.view)
        self.panel.show_tools(self.stages[0])
        self.arrange()

    def select_lab(self, world: str) -> None:
        if world not in self.labs.values:
            titles = {name: lab(name).title for name in (*labs(), world)}
            self.labs.offer(titles | self._other_pages)
        self.labs.select(world)

    def set_lesson(self, lesson: LessonLayout | None) -> None:
        """Put a scene's or a challenge's widgets on the page, or with None take them off."""
        if lesson == self.lesson:
            return
        for widget in self.lesson.widgets() if self.lesson else ():
            widget.hide()
            self._whole.removeWidget(widget)
            self._cards.removeWidget(widget)
        self.lesson = lesson
        self.reset_panel(look.presenting)
        if lesson:
            self._whole.insertWidget(0, lesson.header)
            self._whole.addWidget(lesson.bar)
            if lesson.controls:
                self._cards.addWidget(lesson.controls, 4)
            for widget in lesson.widgets():
                widget.show()
        self.arrange()

    def bring_forward(self, name: str) -> None:
        """Show an insight view, or the stage's `tools`."""
        if name == "tools":
            self.show_tab(TOOLS_TAB)
        else:
            self.insight.show_view(name)

    def show_tab(self, index: int) -> None:
        """Show a tab of the side panel, in present mode too."""
        if self.panel.tabs.isTabVisible(index):
            self.panel.tabs.setCurrentIndex(index)
            self.panel_wanted = self._panel_is_optional()
            self.arrange()

    def reset_panel(self, presenting: bool) -> None:
        """Hide an optional side panel, unless a challenge needs it in present mode."""
        needed = self.lesson is not None and self.lesson.full_lab and not self.lesson.stage_alone
        self.panel_wanted = presenting and needed

    def toggle_panel(self) -> None:
        self.panel_wanted = not self.panel_wanted
        self.arrange()

    def next_card(self, insight: bool) -> None:
        """Show the next chart or insight. If that card is hidden, only bring it back."""
        chosen = self.insight if insight else self.chart
        if chosen.isVisible():
            chosen.next_option()
        self.insight_wanted = insight
        self.arrange()

    def next_algorithm(self, by: int) -> None:
        self.workspace.switch_algorithm(cycle(self._offered, self.workspace.specs[0].algorithm, by))

    def choose_rival(self) -> None:
        """End the race, or offer the rivals for a new race."""
        if self.workspace.racing:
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
        """Show and place the parts to suit the mode, the lesson and the page's size."""
        self.top.setVisible(not (look.presenting or self.lesson))
        self.transport.setVisible(not self.lesson or self.lesson.full_lab)
        self.panel.setVisible(self.panel_wanted or not self._panel_is_optional())
        reading_code = self.panel.tabs.currentWidget() is self.panel.code
        code_width = min(look.px(790), self.width() // 2) if reading_code else 0
        self.panel.setFixedWidth(max(look.px(292), code_width))
        self._arrange_cards()
        self.transport.fit()

    def _arrange_cards(self) -> None:
        """Choose which of the cards and a scene's controls show, below the stage or beside it."""
        lesson, racing = self.lesson, len(self.stages) > 1
        cards = lesson is None or lesson.cards
        controls = lesson is not None and lesson.controls is not None
        one_card = look.presenting or (controls and self.width() < look.px(1200))
        wide = all(stage.wide for stage in self.stages) and not self.workspace.opening.plan.beside
        square = not (racing or wide)
        beside = look.presenting and square and (lesson is not None or not self.panel_wanted)
        if look.presenting and lesson and (lesson.full_lab or self.panel_wanted):
            panel_width = self.panel.width() if self.panel_wanted else 0
            too_narrow = self.width() - panel_width < look.px(660)
            too_low = lesson.full_lab and not square  # no room for cards under the stage
            cards = cards and not (too_narrow or too_low or lesson.stage_alone)
            controls = controls and not too_narrow
        if cards:
            stretch = 8 if beside else 7
        else:
            beside = controls
            stretch = 5 if controls else 0
        if lesson and lesson.controls:
            lesson.controls.setVisible(controls)
        self.chart.setVisible(cards and not (one_card and self.insight_wanted))
        self.chart.axis.setVisible(racing and not lesson)
        self.insight.setVisible(cards and (not one_card or self.insight_wanted))
        across, down = QBoxLayout.Direction.LeftToRight, QBoxLayout.Direction.TopToBottom
        self._middle.setDirection(across if beside else down)
        self._cards.setDirection(down if beside else across)
        self._middle.setStretch(1, stretch)

    def _panel_is_optional(self) -> bool:
        return look.presenting or (self.lesson is not None and not self.lesson.full_lab)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.arrange()


class PageStack(QStackedWidget):
    """Holds the pages, so that a page can come to the front without a reference to the window."""

    shown = Signal(str, str, object)  # the page's name and title, and where notices appear

    def __init__(self, lab: LabPage) -> None:
        super().__init__()
        self.lab = lab
        self.addWidget(lab)

    @property
    def lab_in_front(self) -> bool:
        return self.currentWidget() is self.lab

    def show_page(
        self, page: QWidget, name: str, title: str, notices_over: QWidget | None = None
    ) -> None:
        self.setCurrentWidget(page)
        self.shown.emit(name, title, notices_over)

    def show_lab(self) -> None:
        """Bring the open run to the front, under its own lab's name."""
        specs = self.lab.workspace.specs
        self.lab.select_lab(specs[0].world)
        self.show_page(self.lab, specs[0].world, autosaves.title(specs))
