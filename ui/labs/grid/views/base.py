"""What the grid's views have in common."""

from ui.insights.base import InsightView
from ui.labs.grid.scene import Scene, chosen_cell


class SceneView(InsightView):
    """A view of the scene that the stage has put in the link's notes."""

    def ready(self) -> bool:
        return "scene" in self.run.notes

    @property
    def scene(self) -> Scene:
        found: Scene = self.run.notes["scene"]
        return found

    @property
    def cell(self) -> int:
        return chosen_cell(self.run)
