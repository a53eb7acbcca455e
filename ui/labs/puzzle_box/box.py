"""The scene of the box, the cat and the fish. Its origin is on the floor at the back wall."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from sim.records.puzzle_box import ENDING_SECONDS, LOOP, TREADLE, Act
from ui.kit.motion import ease
from ui.kit.sketch import oval, placed, shape, slab, stroke
from ui.kit.theme import look
from ui.labs.puzzle_box import cat
from ui.labs.puzzle_box.playhead import Playhead

WIDTH, HEIGHT, DOOR_HEIGHT = 500, 168, 112
SCENE = QRectF(-18, -212, 728, 226)
FISH = 668
WOOD, DARK_WOOD, IRON, BRASS = "#b98a55", "#7d5630", "#5b6673", "#e0a92e"
PAW_REACH = 34  # how far in front of the cat's middle its paws land


def spot(place: float) -> float:
    """The x at which the cat stands in one of the box's places."""
    return 72 + 92 * place


def draw_box(painter: QPainter) -> None:
    """Draw the parts of the box that never move."""
    inside, slat = ("#2e2a27", "#453a30") if look.theme.dark else ("#fbf3e4", "#ead7b6")
    painter.fillRect(QRectF(0, -HEIGHT, WIDTH, HEIGHT), QColor(inside))
    for x in range(14, WIDTH - 10, 35):
        painter.fillRect(QRectF(x, -HEIGHT, 17, HEIGHT), QColor(slat))
    painter.fillRect(QRectF(0, -92, WIDTH, 10), QColor(slat))
    slab(painter, WOOD, -12, -HEIGHT, 14, HEIGHT, edge=DARK_WOOD)
    slab(painter, WOOD, WIDTH - 2, -HEIGHT, 14, HEIGHT - DOOR_HEIGHT, edge=DARK_WOOD)
    slab(painter, WOOD, -16, -HEIGHT - 13, WIDTH + 32, 14, edge=DARK_WOOD)
    slab(painter, WOOD, -16, 0, WIDTH + 32, 12, edge=DARK_WOOD)
    for x in (-5, WIDTH // 3, 2 * WIDTH // 3, WIDTH + 5):
        for y in (-HEIGHT - 6, 6):
            oval(painter, DARK_WOOD, x, y, 1.8)


def draw_scene(painter: QPainter, head: Playhead) -> float:
    """Draw everything that moves, and return the cat's x."""
    act, place, ending = head.act, head.place, head.ending
    _draw_works(painter, head)
    _draw_fish(painter, eaten=ending > 0.92)

    x, leftwards = spot(place), False
    if ending > 0.1:
        walked = ease((ending - 0.1) / 0.55)
        distance = walked * (FISH - 76 - x)
        x, pose = x + distance, cat.walking(distance / 70)
        pose = cat.blend(pose, cat.eating(ending * ENDING_SECONDS), ease((ending - 0.6) / 0.1))
        content = cat.SITTING._replace(gaze=(-6, 1), mouth=(0, 0.6))
        pose = cat.blend(pose, content, ease((ending - 0.9) / 0.1))
    elif act is None:
        pose = cat.SITTING
    else:
        x += ease(head.share) * (spot(head.attempt.places[head.index + 1]) - x)
        pose, leftwards = cat.acting(act, head.share), head.faces_left
    oval(painter, look.colour("#000000", 0.14), x, 0, 44, 3.5)
    with placed(painter, x, 0):
        painter.scale(-1 if leftwards else 1, 1)
        cat.draw(painter, pose)
    return x


def _draw_works(painter: QPainter, head: Playhead) -> None:
    """Draw the loop, the treadle, the string, the bolt and the door, as the cat moves them."""
    moved = ease((head.share - 0.45) / 0.25) * ease((1 - head.share) / 0.2)
    loop = moved if (head.place, head.act) == (LOOP, Act.REACH) else 0
    treadle = moved if (head.place, head.act) == (TREADLE, Act.PRESS) else 0
    latch, opening = head.attempt.latch, min(1.0, head.ending / 0.25)
    string = look.colour("muted")
    loop_x, treadle_x = spot(LOOP) - PAW_REACH, spot(TREADLE) - PAW_REACH - 10
    top, bolt_x = -HEIGHT - 34, WIDTH + 18
    stroke(painter, string, 1.6, (loop_x, -HEIGHT), (loop_x, -134 + 16 * loop))
    with placed(painter, loop_x, -124 + 16 * loop, 2.2):
        oval(painter, "transparent", 0, 0, 4.4, edge=BRASS)
    rise = 16 * (1 - treadle)
    shape(painter, IRON, (treadle_x + 32, 0), (treadle_x + 44, 0), (treadle_x + 38, -7))
    stroke(painter, DARK_WOOD, 6, (treadle_x - 14, -3 - rise), (treadle_x + 40, -5))

    lifted = 24 * min(1.0, 4 * opening)
    if latch != "lick":
        x, y = (loop_x, -HEIGHT) if latch == "loop" else (treadle_x - 12, -3 - rise)
        for wheel in (x + 8, bolt_x - 8):
            stroke(painter, IRON, 4, (wheel, top + 8), (wheel, -HEIGHT - 13))
            oval(painter, BRASS, wheel, top + 8, 8, edge=DARK_WOOD)
            oval(painter, DARK_WOOD, wheel, top + 8, 2)
        stroke(painter, string, 1.6, (x, y), (x, top + 8))
        stroke(painter, string, 1.6, (x + 8, top), (bolt_x - 8, top))
        stroke(painter, string, 1.6, (bolt_x, top + 8), (bolt_x, -DOOR_HEIGHT - 18 - lifted))
    slab(painter, BRASS, bolt_x - 4, -DOOR_HEIGHT - 20 - lifted, 8, 38, edge=DARK_WOOD)
    slab(painter, IRON, bolt_x - 8, -DOOR_HEIGHT - 14, 16, 7)

    fallen = max(0.0, (opening - 0.25) / 0.75) ** 2
    with placed(painter, WIDTH + 12, 0, degrees=90 * fallen):
        slab(painter, "#3f8f7a", -12 + 12 * fallen, -DOOR_HEIGHT, 12, DOOR_HEIGHT, edge="#245446")
    oval(painter, IRON, WIDTH + 12, 0, 4)


def _draw_fish(painter: QPainter, eaten: bool) -> None:
    """Draw the fish, or its bones, on a dish."""
    with placed(painter, FISH, 0):
        shape(painter, "#dfe7ef", (-36, 0), (36, 0), (26, 11), (-26, 11), edge=IRON)
        scales, bone = "#6fb1d9", look.colour("muted")
        shape(painter, scales, (16, -10), (32, -20), (29, -10), (32, -1), edge="#2d6488")
        if eaten:
            stroke(painter, bone, 2, (-16, -10), (16, -10))
            for x in (-7, 0, 7):
                stroke(painter, bone, 1.8, (x + 3, -17), (x - 3, -10), (x + 3, -3))
            shape(painter, scales, (-28, -10), (-14, -18), (-14, -2), edge="#2d6488")
        else:
            oval(painter, scales, -4, -10, 23, 9.5, edge="#2d6488")
            stroke(painter, "#2d6488", 1.2, (-13, -16), (-8, -10), (-13, -4))
        oval(painter, "#18202b", -19, -11, 1.7)
