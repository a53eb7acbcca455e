"""Markdown is shown as Markdown, and what only looks like it is shown as typed."""

import pytest
from PySide6.QtGui import QTextDocument

from ui.kit.prose import prose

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
