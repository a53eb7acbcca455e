"""What the grid's views have in common."""

from ui.insights.base import InsightView
from ui.labs.grid.scene import GridValues, GridViewState, chosen_cell


class GridView(InsightView):
    """A view of what the stage is showing."""

    @property
    def state(self) -> GridViewState:
        return self.run.view_state(GridViewState)

    def ready(self) -> bool:
        return self.state.scene is not None

    @property
    def scene(self) -> GridValues:
        assert self.state.scene is not None
        return self.state.scene

    @property
    def cell(self) -> int:
        return chosen_cell(self.run)
