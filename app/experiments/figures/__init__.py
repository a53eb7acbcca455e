"""An experiment's figures, for the report and the window. Only drawing one imports matplotlib."""

import logging
import os
from collections.abc import Mapping
from contextlib import suppress
from functools import cache

from app.experiments.figures.drawing import Drawing, Style
from app.experiments.findings import Findings


def figure_names(findings: Findings) -> list[str]:
    """The figures that have something to show. Each name is also the name of its file."""
    names = ["curves", "results"]
    if findings.design.sweeps:
        names.append("sweep")
    if findings.solvable:
        names.append("success")
    return names if findings.groups else []


def draw_figures(findings: Findings, styles: Mapping[str, Style]) -> dict[str, Drawing]:
    """Draw the named figures, each in its own style."""
    import_matplotlib()
    from app.experiments.figures.plots import draw

    return {name: draw(name, findings, style) for name, style in styles.items()}


@cache
def import_matplotlib() -> None:
    """Import matplotlib without its remarks on the user's matplotlibrc and font cache."""
    logger = logging.getLogger("matplotlib")
    level = logger.level
    logger.setLevel(logging.ERROR)
    # A notebook passes on MPLBACKEND, and the import fails if that backend is not installed here.
    backend = os.environ.pop("MPLBACKEND", "")
    try:
        import matplotlib.figure
    finally:
        logger.setLevel(level)
    if backend:
        os.environ["MPLBACKEND"] = backend
        with suppress(ValueError):
            matplotlib.rcParams["backend"] = backend
