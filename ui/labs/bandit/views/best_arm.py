"""A chart of the share of runs that pull their best arm, to stand beside the chart of reward."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from app.catalog.labs import Chart
from ui.insights.base import InsightView
from ui.kit import curves
from ui.kit.chart import ChartView
from ui.kit.layouts import Column
from ui.run.handle import RunHandle

CHART = Chart(title="Best arm", unit="%", lines={"on_best_arm": "best arm"})


class BestArm(InsightView):
    title = CHART.title
    subtitle = "share of runs that pull it"

    def __init__(self, run: RunHandle) -> None:
        super().__init__(run)
        self.chart = ChartView()
        self.setLayout(Column(self.chart))
        run.advanced.connect(self.replot)
        self.replot()

    def replot(self) -> None:
        self.chart.show_plot(curves.plot_run(CHART, self.run.record, {}, "pull"))

    def draw(self, painter: QPainter, area: QRectF) -> None:
        """The chart covers the whole view, and paints itself."""


VIEW = BestArm
