"""A ginger cat, facing right, with the origin on the ground beneath it. It is about 100 long."""

import math
from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QPainter

from sim.records.puzzle_box import Act
from ui.kit.motion import between, ease
from ui.kit.sketch import oval, placed, shape, stroke

FUR, FAR_FUR, STRIPE, CREAM = "#f09a3e", "#d27c26", "#b85f14", "#fff1dc"
EDGE, PINK, EYE = "#6b3a12", "#f08c98", "#22301c"
Spot = tuple[float, float]


class CatPose(NamedTuple):
    """A cat's pose. Every part is a pair of numbers, so that two poses can be blended."""

    hip: Spot = (-24, -40)
    shoulder: Spot = (18, -41)
    head: Spot = (38, -62)
    near_fore: Spot = (22, -4)
    far_fore: Spot = (13, -4)
    near_hind: Spot = (-29, -4)
    far_hind: Spot = (-19, -4)
    tail: Spot = (-50, -88)
    gaze: Spot = (0, 0)  # the tilt of the head in degrees, and how far the eyes are shut
    mouth: Spot = (0, 0)  # how far the mouth is open, and how far the tongue is out


STANDING = CatPose()
SITTING = CatPose(
    hip=(-14, -18),
    shoulder=(8, -46),
    head=(18, -72),
    near_fore=(17, -4),
    far_fore=(9, -4),
    near_hind=(0, -4),
    far_hind=(-6, -4),
    tail=(-56, -30),
)
REARING = CatPose(
    hip=(-14, -34),
    shoulder=(2, -76),
    head=(2, -103),
    near_hind=(-14, -4),
    far_hind=(-3, -4),
    tail=(-60, -40),
    gaze=(-18, 0),
)


def blend(start: CatPose, end: CatPose, share: float) -> CatPose:
    mixed = between(np.array(start), np.array(end), share)
    return CatPose(*map(tuple, mixed.tolist()))


def walking(strides: float) -> CatPose:
    """The pose after a number of strides. Diagonal legs swing together."""

    def paw(x: float, offset: float) -> Spot:
        turn = 2 * math.pi * (strides + offset)
        return x - 14 * math.cos(turn), -4 - 8 * max(0.0, math.sin(turn))

    bob = 1.5 * math.sin(4 * math.pi * strides)
    hip, shoulder, head = (-24, -40 + bob), (18, -41 - bob), (41, -59 - bob)
    paws = paw(20, 0), paw(17, 0.5), paw(-26, 0.5), paw(-23, 0)
    return CatPose(hip, shoulder, head, *paws, tail=(-56 + 3 * bob, -86))


def eating(seconds: float) -> CatPose:
    """The pose after some seconds of chewing, with head down and tail up."""
    chew = math.sin(seconds * 16)
    return CatPose(
        shoulder=(18, -32),
        head=(44, -31 + 2 * chew),
        near_fore=(27, -4),
        tail=(-30, -100),
        gaze=(24, 1),
        mouth=(0.3 + 0.3 * chew, 0),
    )


def acting(act: Act, share: float) -> CatPose:
    """The pose part of the way through an action, which starts and ends standing."""
    wave = math.sin(share * 6 * math.pi)
    if act in (Act.LEFT, Act.RIGHT):
        pose = walking(2 * share)
    elif act == Act.CLAW:
        pose = CatPose(
            hip=(-18, -36),
            shoulder=(14, -60),
            head=(24, -87),
            near_fore=(52, -62 + 14 * wave),
            far_fore=(50, -62 - 14 * wave),
            tail=(-64, -64 + 6 * wave),
            mouth=(0.4, 0),
        )
    elif act == Act.REACH:
        pull = 16 * ease((share - 0.45) / 0.3)
        pose = REARING._replace(near_fore=(32, -122 + pull), far_fore=(27, -78))
    elif act == Act.PRESS:
        lift = 24 * (1 - ease((share - 0.4) / 0.25))
        pose = CatPose(
            hip=(-22, -46),
            shoulder=(18, -32 - lift / 2),
            head=(40, -50 - lift / 2),
            near_fore=(44, -7 - lift),
            far_fore=(34, -6 - lift),
            tail=(-38, -100),
            gaze=(16, 0),
        )
    elif act == Act.MEW:
        pose = SITTING._replace(gaze=(-22, 1), mouth=(1, 0))
    else:
        head = 19, -68 + 2 * wave
        pose = SITTING._replace(head=head, near_fore=(35, -50), gaze=(14, 1), mouth=(0.2, 1))
    return blend(STANDING, pose, ease(share / 0.25) * ease((1 - share) / 0.2))


def draw(painter: QPainter, pose: CatPose) -> None:
    """Draw the far legs; then the tail, body and near legs under one outline; then the head."""
    hip, shoulder = np.array(pose.hip), np.array(pose.shoulder)
    along = (shoulder - hip) / np.hypot(*(shoulder - hip))
    back, tip = np.array([along[1], -along[0]]), np.array(pose.tail)

    def leg(top: Spot, paw: Spot, bend: float) -> list[Spot]:
        return [top, ((top[0] + paw[0]) / 2 + bend, (top[1] + paw[1]) / 2 + 4), paw]

    far = [(9.0, leg(pose.hip, pose.far_hind, -7)), (9.0, leg(pose.shoulder, pose.far_fore, 0))]
    tail = [hip - 8 * along, hip - 36 * along + (0, 4), tip + np.array([-16, 18]), tip]
    near = [
        (8.0, [tuple(point) for point in tail]),
        (31.0, [pose.hip, tuple((hip + shoulder) / 2 - back), pose.shoulder]),
        (20.0, [pose.shoulder, pose.head]),
        (19.0, [pose.hip, tuple(hip + 0.36 * (pose.near_hind - hip))]),
        (10.0, leg(pose.hip, pose.near_hind, -7)),
        (10.0, leg(pose.shoulder, pose.near_fore, 0)),
    ]
    for fur, parts, paws in (
        (FAR_FUR, far, (pose.far_hind, pose.far_fore)),
        (FUR, near, (pose.near_hind, pose.near_fore)),
    ):
        for colour, extra in ((EDGE, 3.2), (fur, 0)):
            for width, points in parts:
                stroke(painter, colour, width + extra, *points)
        for x, y in paws:
            oval(painter, CREAM, x + 1.5, y - 0.5, 7, 4.8, edge=EDGE)
    oval(painter, CREAM, *pose.tail, 4)
    for share in (0.0, 0.26, 0.52, 0.78):
        spine = hip + share * (shoulder - hip)
        stroke(painter, STRIPE, 3.6, tuple(spine + 13 * back), tuple(spine + 3 * back - along))
    with placed(painter, *pose.head, degrees=pose.gaze[0]):
        _draw_head(painter, pose.gaze[1], *pose.mouth)


def _draw_head(painter: QPainter, shut: float, gape: float, tongue: float) -> None:
    for side in (-1, 1):
        shape(painter, FUR, (side * 19, -5), (side * 18, -29), (side * 3, -15), edge=EDGE)
        shape(painter, PINK, (side * 16, -10), (side * 15.6, -23), (side * 7, -15))
    oval(painter, FUR, 0, 0, 21, 17.5, edge=EDGE)
    for x in (-4, 1.5, 7):
        stroke(painter, STRIPE, 2.2, (x, -15), (x + 0.4, -10.5))
    oval(painter, CREAM, 4, 8, 11, 7.5)
    for x in (-5, 12):
        if shut > 0.5:
            stroke(painter, EYE, 1.8, (x - 3.5, -2), (x, -6), (x + 3.5, -2))
        else:
            oval(painter, EYE, x, -3, 3.2, 4.2)
            oval(painter, "white", x + 1, -4.6, 1.2)
    if gape > 0.1:
        oval(painter, "#7a2430", 4, 9 + 2 * gape, 2 + 2.5 * gape, 4.8 * gape)
    if tongue > 0.1:
        stroke(painter, PINK, 4.4, (5, 10), (5 + 6 * tongue, 10 + 4 * tongue))
    for side in (-1, 1):
        stroke(painter, EDGE, 1.1, (4, 5), (4 + side * 2, 10), (4 + side * 5.5, 7.5))
        for droop in (-2, 4):
            stroke(painter, EDGE, 0.7, (4 + side * 11, 6 + droop / 3), (4 + side * 27, 5 + droop))
    shape(painter, "#d9596b", (1, 2), (7, 2), (4, 5.8))
