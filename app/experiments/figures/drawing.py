"""How a figure should look, and the finished figure. Both are plain data that a worker can send."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Style:
    """Colours, font and size. The defaults are the report's, and lengths are in pixels."""

    text: str = "#18202b"
    muted: str = "#525e6e"
    grid: str = "#e4e8ed"
    paper: str = "#ffffff"
    series: tuple[str, ...] = ("#bd4f00", "#006aa8", "#00785a", "#9c4579", "#8a6100", "#525e6e")
    font: str = "sans-serif"
    font_size: float = 13
    width: float = 560
    height: float = 380  # a figure with many rows is taller, and one with few is shorter


@dataclass(frozen=True)
class Target:
    """A rectangle that stands for a run, in pixels from the figure's top left."""

    x: float
    y: float
    half_width: float
    half_height: float
    run: int


@dataclass(frozen=True)
class Drawing:
    """A figure as an SVG document, with the places where a click picks a run."""

    title: str
    svg: str
    targets: list[Target]

    def run_at(self, x: float, y: float) -> int | None:
        """The run of the nearest target that contains a point, if any does."""
        hits = [
            (math.hypot(x - target.x, y - target.y), target.run)
            for target in self.targets
            if abs(x - target.x) <= target.half_width and abs(y - target.y) <= target.half_height
        ]
        return min(hits)[1] if hits else None
