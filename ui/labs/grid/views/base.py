"""What the grid's views have in common."""

from ui.insights.base import InsightView
from ui.labs.grid.display import GridDisplay, GridViewState, chosen_cell


class GridView(InsightView):
    """A view of the same table and map that the stage is showing."""

    @property
    def state(self) -> GridViewState:
        return self.run.view_state(GridViewState)

    def ready(self) -> bool:
        return self.state.display is not None

    @property
    def display(self) -> GridDisplay:
        assert self.state.display is not None
        return self.state.display

    @property
    def cell(self) -> int:
        return chosen_cell(self.run)
