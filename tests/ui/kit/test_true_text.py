"""Words and sums on screen say what was typed, and what is so."""

import re
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtGui import QTextDocument

from app.run.loops.learning import Step
from sim.records.bandit import Pull
from ui.kit.prose import prose
from ui.labs.bandit import sums
from ui.labs.conditioning.views import prediction
from ui.labs.grid import update
from ui.labs.grid.views import backup

AS_TYPED = [
    "2*3 < 4*5",
    "a*b*c",
    "a**b**c",
    "2**3 + 4**5",
    "(a+b)*(c+d)*(e+f)",
    "2 * 3 * 4",
    "2*-3 or 4*-5",
    "Is Q* or V* larger?",
    "α*γ*δ",
    "|a|*|b|*|c|",
    "x_1_2 and y_1",
    "__init__",
    "<b>x</b>",
    "a<b>c",
    "R&D &amp; &#65;",
    "$5 or $6",
    r"\(x\) \\ \{ C:\new\.",
    "1998. What then?",
    "3) Why?",
    "- 5 is less",
    "+ 1",
    "> 0?",
    "# of steps",
    "Q[s](a)",
    "[1]: note",
    "![a](http://b/c.png)",
    "<http://a.b>",
    "~~a~~",
    "---",
]


def shown(markdown, **options):
    made, document = prose(markdown, **options), QTextDocument()
    document.setHtml(made.text())
    return document


def marked(markdown):
    """The parts that are bold or italic."""
    document = shown(markdown)
    block = document.begin()
    parts = [p for p in block.textFormats() if p.format.fontItalic() or p.format.fontWeight() > 400]
    return [block.text()[part.start : part.start + part.length] for part in parts]


@pytest.mark.parametrize("typed", AS_TYPED)
def test_a_question_is_shown_as_typed(qapp, typed):
    assert shown(typed, brief=True).toPlainText() == typed


@pytest.mark.parametrize(
    ("typed", "parts"),
    [
        ("the **long way** is", ["long way"]),
        ("*Why* (*now*)? _So_.", ["Why", "now", "So"]),
        ("**2*3** < 4*5", ["2*3"]),
        ("**Q**-learning, **E**volution", ["Q", "E"]),
        ("*Q*(*s*, *a*) is un**believ**able", ["Q", "s", "a", "believ"]),
        ("***both***", ["both"]),
        ("这是**重点**内容", ["重点"]),
        (r"\*no\* and `*a*`", []),
    ],
)
def test_emphasis_still_works(qapp, typed, parts):
    assert marked(typed) == parts


def test_a_longer_text_has_lists_headings_and_code(qapp):
    document = shown("# Head\n\n1. a*b*c\n2. `x<y & *z*`\n\n```\na*b\\c\n```")
    assert document.toPlainText().split("\n") == ["Head", "a*b*c", "x<y & *z*", "a*b\\c"]
    assert document.findBlockByNumber(1).textList().count() == 2


def test_a_title_keeps_the_mark_that_qt_would_take_out(lab):
    lab.window.pages.show_page(lab.page, "", "a[*]b")
    assert lab.window.windowHandle().title() == "a[*]b – Two Clocks"


def assert_adds_up(left, right):
    """Work the written sum out exactly, and compare it with the last digit of the result."""
    plain = str.maketrans({"−": "-", "×": "*", "[": "(", "]": ")", ",": ""})
    left, right = left.translate(plain), right.translate(plain)
    exact = eval(re.sub(r"[\d.]+(e-?\d+)?", r"Fraction('\g<0>')", left), {"Fraction": Fraction})
    places = len(right.partition(".")[2])
    assert abs(exact - Fraction(right)) < Fraction(1, 2 * 10**places), (left, right)


def grid_step(old, alpha, reward, gamma, future, new=None):
    target = reward + gamma * future
    numbers = old, target, old + alpha * (target - old) if new is None else new
    table = SimpleNamespace(alpha=alpha, gamma=gamma, values=np.full((2, 4), future))
    return SimpleNamespace(table=table), Step(0, 1, reward, 1, False, False, numbers)


@given(st.integers(0, 10**6))
def test_sums_add_up_as_they_are_written(seed):
    rng = np.random.default_rng(seed)
    for pulls in range(1, 20):
        old, reward, future = (rng.normal(size=3) * 10.0 ** rng.integers(0, 3)).tolist()
        alpha, gamma = rng.uniform(0.01, 1, size=2).tolist()
        scene, step = grid_step(old, alpha, reward, gamma, future)
        written = "".join(term[0] for term in update.terms(scene, step, "q-learning"))
        assert_adds_up(written, update.figures(scene, step)[1])
        assert_adds_up(*backup.working(reward, gamma, future))
        assert_adds_up(*prediction.working(step).split(" = ")[1:])
        rate = 1 / pulls if pulls % 2 else round(alpha, 4)
        pull = Pull(arm=0, reward=reward, old=old, rate=rate, new=old + rate * (reward - old))
        assert_adds_up(*"".join(words for words, _ in sums.working(pull, pulls)).split(" = "))


def test_a_learner_with_another_rule_gets_no_sum():
    """Double Q-learning moves one of two tables, so their mean moves half as far: 15, not 30."""
    scene, step = grid_step(old=0, alpha=0.3, reward=100, gamma=0.95, future=0, new=15)
    assert update.figures(scene, step) is None
    named = [(words, name) for words, name, _ in update.terms(scene, step, "double_q") if name]
    assert named == [("0", "old"), ("100", "target")]
