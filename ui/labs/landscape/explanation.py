"""The words and the key that explain each phase of a generation."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from algorithms.api.populations import Distribution, EliteMap, Family, GenePool, NoveltyArchive
from ui.kit import paint
from ui.kit.plane import key
from ui.kit.theme import look
from ui.labs.landscape.phases import GLIDE, PhasePicture

WORDS: dict[type[GenePool], dict[str, str]] = {
    GenePool: {
        "sample": "Points are drawn at random.",
        "score": "Each point's height is measured. Bolder marks are higher.",
    },
    Family: {
        "select": "Parents are picked. Bolder marks were picked more often.",
        "recombine": "Each child mixes the genes of two parents.",
        "mutate": "Chance nudges some children's genes.",
    },
    NoveltyArchive: {"score": "Novelty is measured. Bolder marks are more novel."},
    EliteMap: {
        "select": "Parents are picked from the elites.",
        "recombine": "Each child slides along the line to a second elite.",
        "mutate": "Noise is added to every gene.",
        "score": "A child stays only if it is the best yet in its cell.",
    },
    Distribution: {
        "sample": "Points are drawn from a Gaussian round the mean.",
        "select": "By rank, the better samples pull and the worse ones push.",
        "recombine": "The mean takes a step the way that it is pulled.",
        "adapt": "The Gaussian changes its size and shape.",
    },
}


def describe(insight: GenePool, phase: str) -> str:
    """What happens in a phase, in the words of the insight's class or its nearest base class."""
    kinds = type(insight).__mro__
    return next(WORDS[kind][phase] for kind in kinds if phase in WORDS.get(kind, {}))


def phase_caption(picture: PhasePicture) -> str:
    """A line about the phase, for a stage that has no room to list the phases."""
    phases = picture.insight.phases
    if picture.phase == GLIDE:
        return f"Step (S) shows each phase: {', '.join(phases)}."
    title = f"{picture.phase.capitalize()} ({phases.index(picture.phase) + 1} of {len(phases)})"
    return f"{title}. {describe(picture.insight, picture.phase)}"


def draw_phase_list(painter: QPainter, box: QRectF, picture: PhasePicture, on_map: bool) -> None:
    """List the phases with the current one highlighted, above its description and a key."""
    pitch, y = paint.text_height() + look.px(7), box.top() + look.px(4)
    for number, phase in enumerate(picture.insight.phases, 1):
        now = phase == picture.phase
        if now:
            paint.panel(painter, QRectF(box.left(), y, box.width(), pitch), "accent", 6)
        words, colour = f"{number}  {phase.capitalize()}", "on_accent" if now else "muted"
        paint.text(painter, box.left() + look.px(8), y + pitch / 2, words, colour=colour, bold=now)
        y += pitch
    words = "Step (S) shows each phase."
    if picture.phase != GLIDE:
        words = describe(picture.insight, picture.phase)
    note = QRectF(box.left() + look.px(8), y + look.px(6), box.width() - look.px(8), 0)
    note.setHeight((2.2 if box.width() > look.px(300) else 3.2) * paint.text_height("small"))
    paint.paragraph(painter, note, words, "small", "text", Qt.AlignmentFlag.AlignTop)
    key(painter, QRectF(note.bottomLeft(), box.bottomRight()), _key_entries(picture, on_map))


def _key_entries(picture: PhasePicture, on_map: bool) -> list[tuple[str, str, str]]:
    """The marks that this algorithm adds to the lab's legend."""
    insight = picture.insight
    if isinstance(insight, Distribution) and not on_map:
        return [("line", "text", "mean"), ("square", "hills", "one σ either side")]
    if isinstance(insight, Distribution):
        path = [] if insight.path is None else [("arrow", "rival", "path of recent steps")]
        return [("arrow", "champion", "step"), *path, ("ring", "text", "one σ from the mean")]
    entries = []
    if on_map and isinstance(insight, NoveltyArchive | EliteMap):
        entries.append(("square", "muted", "elite" if isinstance(insight, EliteMap) else "archive"))
    if picture.phase in ("select", "recombine"):
        entries.append(("dot" if on_map else "line", "good", "parent"))
    if picture.phase == "mutate":
        entries.append(("ring" if on_map else "line", "rival", "mutated child"))
    return entries
