"""The axes that stages and views share, against hand-worked pixels."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from ui.kit import paint
from ui.kit.axes import Axes, numbered
from ui.kit.notes import draw_note

BOX = QRectF(40, 10, 100, 80)
AXES = Axes(BOX, (0, 10), (-2, 2))
BLACK = QColor("black")


def ink(draw):
    """Which pixels of a white sheet are changed, by row and column."""
    image = QImage(160, 120, QImage.Format.Format_RGB32)
    image.fill(0xFFFFFF)
    with QPainter(image) as painter:
        draw(painter)
    return (np.array(image.constBits()).reshape(120, 160, 4)[..., :3] != 255).any(axis=2)


def test_values_run_rightwards_and_upwards():
    assert AXES.x(np.array([0, 2.5, 10])).tolist() == [40, 65, 140]
    assert AXES.point(5, 1) == QPointF(90, 30)
    assert Axes(BOX, y_range=(4, 0)).y(1) == 30


def test_a_logarithmic_scale_gives_each_power_of_ten_the_same_height():
    axes = Axes(BOX, y_range=(1, 100), log_y=True)
    assert axes.y(np.array([1, 10, 100])) == pytest.approx([90, 50, 10])


def test_a_bar_reaches_up_or_down_from_zero():
    assert AXES.bar(1, 2, 1) == QRectF(50, 30, 20, 20)
    assert AXES.bar(1, 2, -2) == QRectF(50, 50, 20, 40)


def test_ticks_keep_their_distance():
    assert AXES.x_ticks(25) == [0, 5, 10]
    assert AXES.x_ticks(1) == list(range(11))
    assert numbered(AXES.y_ticks(40)) == {-2: "−2", 0: "0", 2: "2"}


def test_grid_lines_are_one_pixel_thick_and_span_the_box(qapp):
    across = ink(lambda painter: AXES.draw_y_grid(painter, [1]))
    assert across.sum() == across[30, 40:140].sum() == 100
    down = ink(lambda painter: AXES.draw_x_grid(painter, [5]))
    assert down.sum() == down[10:90, 90].sum() == 80


def test_labels_lie_outside_the_box_beside_their_values(qapp):
    line = paint.text_height("small")
    rows, columns = ink(lambda painter: AXES.draw_y_labels(painter, {1: "88"}, 5)).nonzero()
    assert columns.max() <= 35 and abs(rows - 30).max() < line / 2
    rows, _ = ink(lambda painter: AXES.draw_y_labels(painter, {2: "88"}, 5, inset=30)).nonzero()
    assert abs(rows - 40).max() < line / 2
    rows, columns = ink(lambda painter: AXES.draw_x_labels(painter, {5: "88"}, 4)).nonzero()
    assert rows.min() >= 94 and columns.mean() == pytest.approx(90, abs=2)


def test_a_curve_joins_its_points_and_a_band_fills_the_area_between_two(qapp):
    x, y = np.array([0, 5, 10]), np.array([0, 1, 1])
    curve = ink(lambda painter: AXES.draw_curve(painter, x, y, QPen(BLACK, 3)))
    assert curve[40, 65] and curve[30, 115] and not curve[40, 115]
    band = ink(lambda painter: AXES.draw_band(painter, x, y, y - 1, BLACK))
    assert band.sum() == pytest.approx(100 * 20, rel=0.01) and band[40, 115]


@pytest.mark.parametrize(
    ("anchor", "point"),
    [("top left", QRectF.topLeft), ("centre", QRectF.center), ("bottom right", QRectF.bottomRight)],
)
def test_a_note_has_its_anchor_at_the_given_position(qapp, anchor, point):
    boxes = []
    assert ink(lambda painter: boxes.append(draw_note(painter, 80, 60, "note", anchor))).any()
    assert point(boxes[0]) == QPointF(80, 60)
