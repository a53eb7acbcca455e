"""Themes, present mode, scaling, and that every lab paints."""

from types import SimpleNamespace

import numpy as np
import pytest
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QFileDialog, QLabel, QPushButton, QToolButton

from algorithms.api import declarations
from app import catalog
from app.catalog import labs
from ui.kit import curves
from ui.kit.formula import formula_size
from ui.kit.theme import TEXT, THEMES, look
from ui.page import cards
from ui.page.explain_tab import Rule, prose


def contrast(first, second):
    """The ratio that WCAG 2 defines."""

    def luminance(name):
        channels = np.array(QColor(name).getRgbF()[:3])
        linear = np.where(
            channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4
        )
        return linear @ [0.2126, 0.7152, 0.0722] + 0.05

    return max(luminance(first) / luminance(second), luminance(second) / luminance(first))


@pytest.mark.parametrize("name", THEMES)
def test_text_has_a_contrast_of_4_5_on_every_background(name):
    theme = vars(THEMES[name])
    pairs = [(ink, paper) for ink in TEXT for paper in ("card", "well", "tip", "on_accent")]
    pairs += [(ink, paper) for ink in ("text", "muted") for paper in ("window", "sky", "horizon")]
    pairs.append(("on_sidebar", "sidebar"))
    assert contrast("black", "white") == pytest.approx(21)
    assert [pair for pair in pairs if contrast(theme[pair[0]], theme[pair[1]]) < 4.5] == []


def clipped(window):
    """The words of every visible label and button that has less room than it needs."""
    found = [*window.findChildren(QPushButton), *window.findChildren(QLabel)]
    single = [w for w in found if w.isVisible() and not (isinstance(w, QLabel) and w.wordWrap())]
    return [w.text() for w in single if w.fontMetrics().horizontalAdvance(w.text()) > w.width()]


@pytest.mark.parametrize("size", [(1024, 768), (1280, 720), (1920, 1080)])
def test_present_mode_shows_the_stage_one_chart_and_large_text(lab, size):
    lab.open("maze", "ga")
    lab.press("F11")
    assert lab.window.isFullScreen()
    lab.window.resize(*size)
    lab.settle()
    window, page = lab.window, lab.page
    assert look.font_size("small") >= window.height() / 40
    hidden = window.menuBar(), window.sidebar, page.top, page.panel, page.insight
    assert not any(part.isVisible() for part in hidden)
    assert all(part.isVisible() for part in (lab.stage, page.chart, page.transport.play))
    assert clipped(window) == []
    lab.press("I")
    assert (page.insight.isVisible(), page.chart.isVisible()) == (True, False)
    lab.press("Esc")
    assert window.menuBar().isVisible()
    assert not window.isFullScreen()


def test_zoom_and_theme_keys_change_the_look_and_clip_nothing(lab):
    lab.open("maze", "ga")
    lab.window.resize(1024, 768)
    normal = lab.settle() and look.scale
    for _ in range(4):
        lab.press("Ctrl+=")
        assert clipped(lab.settle().window) == []
    assert look.scale > 1.3 * normal
    assert lab.window.size().toTuple() == (1024, 768)
    lab.press("Ctrl+0")
    lab.press("T")
    assert (look.scale, look.theme) == (normal, THEMES["dark"])


def paint_squeezed(widget):
    """Any error or Qt warning fails the test."""
    size = widget.size()
    for width, height in ((1, 1), (60, 30), (500, 40), (40, 300), (240, 110), (150, 150)):
        widget.resize(width, height)
        widget.grab()
    widget.resize(size)


@pytest.mark.parametrize("world", labs.labs())
def test_every_pairing_paints_its_stage_charts_and_views(lab, world):
    lab.window.resize(1024, 768)
    for algorithm in labs.lab(world).offered():
        known = declarations(catalog.algorithm_type(algorithm).settings_type)
        lab.open(world, algorithm, {"algorithm.population": 10} if "population" in known else {})
        assert lab.page.insight.options, algorithm
        for card in (lab.page.chart, lab.page.insight):
            for _ in card.options:
                card.next_option()
                card.grab()
                paint_squeezed(card.view)
        paint_squeezed(lab.stage)
        lab.handle.time = lab.handle.replay.duration / 2
        image = lab.stage.grab().toImage()
        assert len(np.unique(np.frombuffer(image.constBits(), np.uint32))) > 20, algorithm
        assert clipped(lab.window) == [], algorithm


def test_explain_and_code_follow_the_algorithm(lab):
    lab.open("landscape", "cma-es")
    lab.press("Ctrl+3")
    assert lab.page.panel.explain.content.findChild(Rule).lines == labs.explanation("cma-es").rule
    lab.press("Ctrl+4")
    assert "class CmaEs" in lab.page.panel.code.text.toPlainText()
    code = lab.page.panel.code
    lab.until(lambda: not code.text.colouring.isActive())
    word = code.text.document().find("class CmaEs")
    assert word.charFormat().foreground().color() == look.colour("champion")
    lab.press("[")
    assert "class EvolutionStrategy" in lab.page.panel.code.text.toPlainText()


def test_every_rule_is_typeset_and_fits_the_panel_legibly(qapp):
    lines = [line for _, name in labs.pairings() for line in labs.explanation(name).rule]
    assert [line for line in set(lines) if not 10 < formula_size(line)[0] < 360] == []


def test_prose_loads_nothing_and_keeps_markup_as_text(qapp):
    html = prose("**a** <img src='x.png'> ![b](y.png)").text()
    assert "<img" not in html
    assert "font-weight" in html


def test_thinning_keeps_the_ends_and_the_level():
    values = np.arange(10_000.0)
    thinned = curves.thin(values)
    assert curves.POINTS / 2 <= len(thinned) <= curves.POINTS + 2
    assert thinned[[0, -1]].tolist() == [0, 9999]
    assert thinned[1] == values[1:33].mean()
    assert curves.running_mean(np.arange(7.0)).tolist() == [0, 0.5, 1, 1.5, 2, 3, 4]


def test_one_slow_drawing_does_not_leave_a_card_stale(lab, monkeypatch):
    lab.open("landscape", "ga")
    with monkeypatch.context() as patch:
        patch.setattr(cards, "time", SimpleNamespace(perf_counter=iter([0, 3]).__next__))
        lab.page.chart._refresh_now()
    assert lab.page.chart._timer.interval() == cards.LONGEST_REST


def test_the_file_dialogs_buttons_have_room_for_their_icons(lab):
    dialog = QFileDialog(lab.window, options=QFileDialog.Option.DontUseNativeDialog)
    dialog.show()
    up = dialog.findChild(QToolButton, "toParentButton")
    image = up.grab().toImage()
    dialog.close()
    middle = image.height() // 2
    assert sum(image.pixelColor(x, middle).lightness() < 230 for x in range(4, up.width() - 4)) >= 6
