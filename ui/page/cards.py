"""The two cards under the stage: the chart, and a view of the algorithm's inner state."""

import time
from collections.abc import Container, Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QSizePolicy

from app.catalog import algorithm_entry
from app.catalog.labs import Chart
from app.opening import race_axis
from app.run.loops import loop_type, round_name
from app.text.labels import show_value, symbol
from ui.insights.base import InsightView
from ui.kit import curves, paint
from ui.kit.layouts import Column, Row, clear
from ui.kit.widgets import Choice, label, styled
from ui.labs import view_type
from ui.page.cycling import cycle
from ui.run.session import Session
from ui.run.workspace import Workspace

if TYPE_CHECKING:
    from ui.kit.chart import ChartView

AXES = {"evaluations": "by evaluations", "steps": "by steps"}
NO_VIEW = "The algorithm's inner state appears as the run goes."
LONGEST_REST = 1000  # the most milliseconds that a card waits between two redraws


def lane_names(workspace: Workspace) -> list[str]:
    """Short names that tell the runs of a race apart."""
    specs = workspace.specs
    if workspace.opening.plan.names and len(specs) > 1:
        return list(workspace.opening.plan.names)
    names = [algorithm_entry(spec.algorithm).short for spec in specs]
    if len(set(names)) == len(names):
        return names
    for key, declared in specs[0].declared("algorithm").items():
        values = [spec.settings["algorithm"][key] for spec in specs]
        if values[0] != values[1]:
            name = "" if declared.choices else symbol(declared.title) or declared.title
            return [f"{name} {show_value(declared, value)}".strip() for value in values]
    return ["Left", "Right"]


class Card(QFrame):
    """Shows one of several options, chosen in its title. A slow card redraws less often."""

    def __init__(self, workspace: Workspace, name: str, delay: int) -> None:
        super().__init__()
        styled(self, "card")
        self.workspace = workspace
        self.choice, self.title = Choice(name, kind="title"), label(kind="strong")
        self.choice.chosen.connect(self.choose)
        self.header = Row(self.choice, self.title)
        self.body = Column()
        self.setLayout(Column(self.header, (self.body, 1), margin=10, gap=2))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.options: dict[Any, str] = {}
        self.chosen: Any = None
        self.wanted: Any = None  # the user's or a preset's choice, shown whenever it is available
        self._delay = delay
        self._timer = QTimer(self, singleShot=True, interval=delay)
        self._timer.timeout.connect(self._refresh_now)
        workspace.advanced.connect(self.refresh_soon)

    def offer(self, options: dict[Any, str]) -> None:
        """List the options, and choose `wanted` or else the first."""
        if options != self.options:
            self.options = options
            self.choice.offer(options)
        self.chosen = self.wanted if self.wanted in options else next(iter(options), None)
        self.choice.select(self.chosen)
        self.choice.updateGeometry()
        self.title.setText(options.get(self.chosen, ""))
        self.choice.setVisible(len(options) > 1)
        self.title.setVisible(len(options) == 1)

    def choose(self, option: Any) -> None:
        self.wanted = option
        self.refresh()

    def next_option(self) -> None:
        if self.options:
            self.choose(cycle(self.options, self.chosen))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh_soon()

    def refresh_soon(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def refresh(self) -> None:
        raise NotImplementedError

    def _refresh_now(self) -> None:
        if self.workspace.sessions:
            started = time.perf_counter()
            self.refresh()
            rest = int((time.perf_counter() - started) * 10_000)  # in ms, ten times the refresh
            self._timer.setInterval(max(self._delay, min(LONGEST_REST, rest)))


class ChartCard(Card):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "Chart shown", delay=190)
        self.axis = Choice("Axis of the race", AXES)
        self.axis.chosen.connect(self.refresh)
        self.header.addStretch(1)
        self.header.addWidget(self.axis)
        self.body.addStretch(1)
        workspace.opened.connect(self._opened)

    @cached_property
    def view(self) -> "ChartView":
        """The chart, made at the first frame so that start-up need not wait for pyqtgraph."""
        from ui.kit.chart import ChartView

        clear(self.body)
        view = ChartView()
        self.body.addWidget(view)
        return view

    def _opened(self) -> None:
        self.axis.select(race_axis(self.workspace.specs))
        if not self.workspace.ghost:
            self.wanted = self.workspace.opening.plan.chart
        self.refresh()

    def refresh(self) -> None:
        workspace = self.workspace
        found = self._race_charts() if workspace.racing else _charts(workspace.leader)
        charts = {chart.title: chart for chart in found}
        self.offer({title: title for title in charts})
        if not (workspace.leader.latest or "view" in vars(self)):
            return
        chart, record = charts[self.chosen], workspace.leader.record
        if workspace.racing:
            axis = self.axis.values[self.axis.currentIndex()]
            plot = curves.plot_race(chart, workspace.records, lane_names(workspace), axis)
            learners = all(session.can_step_by_hand for session in workspace.sessions)
            if axis == "evaluations" and learners:  # a learner's evaluations are its rounds
                plot.x_name = round_name(record.spec)
        else:
            plot = curves.plot_run(chart, record, workspace.ghost, round_name(record.spec))
        self.view.show_plot(plot)

    def _race_charts(self) -> list[Chart]:
        first, second = self.workspace.sessions
        measure = first.lab.measure
        shared = Chart(title=measure.title, unit=measure.unit, lines={"measure": ""})
        if race_axis(self.workspace.specs) == "steps":
            return [shared]
        main, *others = _charts(first)
        if columns := second.record.history.columns:
            others = _having_data(others, columns)
        if main.band:  # only populations have a band; compare them by their best so far
            main = Chart(title="Best so far", unit=first.lab.unit, lines={"best_so_far": ""})
        return [main, *others, shared]


def _charts(session: Session) -> list[Chart]:
    record = session.record
    usual = session.tuning.charts or loop_type(record.spec.algorithm).charts(session.lab.unit)
    return _having_data(usual, record.history.columns) or list(usual)


def _having_data(charts: Iterable[Chart], columns: Container[str]) -> list[Chart]:
    return [chart for chart in charts if next(iter(chart.lines)) in columns]


class InsightCard(Card):
    """The views that the algorithm and the lab offer."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "Insight shown", delay=230)
        self.caption = label(kind="muted")
        self.caption.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.caption.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.header.addWidget(self.caption, 1)
        self.view: InsightView | None = None
        self._viewing: tuple[int, str] | None = None
        self.caption.installEventFilter(self)
        workspace.opened.connect(self._opened)

    def show_view(self, name: str) -> None:
        """Bring forward the leader's view of this name, as soon as there is one."""
        self.choose((0, name))

    def _opened(self) -> None:
        if not self.workspace.ghost:
            self.wanted = 0, self.workspace.opening.plan.view
        self._show(None)
        for session in self.workspace.sessions:
            session.replay_changed.connect(self.refresh_soon)
            session.view_changed.connect(self.refresh_soon)
        self.refresh()

    def refresh(self) -> None:
        names, options = lane_names(self.workspace), {}
        for lane, session in enumerate(self.workspace.sessions):
            own = session.latest.insight.views if session.latest else ()
            for view in (*session.tuning.lead_views, *own, *session.tuning.views):
                title = view_type(session.lab.stage, view).title
                options[lane, view] = f"{title}: {names[lane]}" if self.workspace.racing else title
        self.offer(options)
        if self.chosen != self._viewing:
            self._show(self.chosen)
        self._fit_caption()
        if self.view:
            self.view.update()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._fit_caption()
        return False

    def _fit_caption(self) -> None:
        words = self.view.caption() if self.view and self.view.ready() else ""
        fits = paint.text_width(words, "small") < self.caption.width()
        self.caption.setText(words if fits else "")

    def _show(self, option: tuple[int, str] | None) -> None:
        clear(self.body)
        self._viewing = option
        self.view = None
        if option:
            lane, name = option
            session = self.workspace.sessions[lane]
            self.view = view_type(session.lab.stage, name)(session)
            if self.view.animated:
                session.ticked.connect(self.view.update)
            self.body.addWidget(self.view)
        else:
            words = label(NO_VIEW, "muted", wrap=True)
            words.setAlignment(Qt.AlignmentFlag.AlignCenter)
            self.body.addWidget(words)
