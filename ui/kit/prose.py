"""Shows Markdown in a label. Arithmetic and code that only look like Markdown stay as typed."""

import html
import re
import unicodedata

from PySide6.QtCore import Qt
from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import QLabel

from ui.kit.widgets import label

_STAND_INS = {mark: chr(0xFDD2 + number) for number, mark in enumerate("*_\\<>&[#+-.)=~")}
"""A stand-in for each mark, from Unicode's non-characters. Qt uses U+FDD0 and U+FDD1 itself."""
_BEFORE_EMPHASIS = "([{“‘„«\"'—–-/*_"
_AFTER_EMPHASIS = ")]}”’“»\"'—–-/*_.,;:!?…"
_INLINE = re.compile(
    r"""
      (?P<escape>   \\[*_`] )
    | (?P<start>    (?<![^\s(]) (?P<stars>\*\*?) [^\W\d_]+ (?P=stars) (?!\*) )  # *Q*(s), *n*th
    | (?P<middle>   (?<=[^\W\d_]) \*\* [^\W\d_]{3,} \*\* (?=[^\W\d_]) )  # un**believ**able
    | (?P<link>     (?<!!) \[ (?=[^][]*\]\(https?://) )
    | (?P<name>     \b __[a-z]+__ \b )
    | (?P<emphasis> \*+ | _+ )
    | [\\<&[]
    """,
    re.VERBOSE,
)
_ITEM = re.compile(r"^ {0,3}(?:[-+]|\d+[.)])(?= |$)", re.MULTILINE)
_NUMBERED_ITEM = re.compile(r"^ {0,3}\d+[.)](?= |$)", re.MULTILINE)
_BLOCK = re.compile(r"^ {0,3}[>#=~]|^-(?=-)", re.MULTILINE)


def prose(markdown: str, kind: str = "", brief: bool = False) -> QLabel:
    """Markdown as a label. It has no HTML, pictures or live links, so it loads nothing.

    A `brief` text, such as a question, has no headings or quotations either.
    """
    document = QTextDocument()
    features = QTextDocument.MarkdownFeature
    dialect = features.MarkdownDialectCommonMark | features.MarkdownNoHTML
    document.setMarkdown(_protected(markdown.strip(), brief), dialect)
    body = document.toHtml().partition("<body")[2].partition(">")[2]
    as_typed = {stand_in: html.escape(mark) for mark, stand_in in _STAND_INS.items()}
    body = body.removesuffix("</body></html>").translate(str.maketrans(as_typed))
    made = label(body, kind, wrap=True)
    made.setTextFormat(Qt.TextFormat.RichText)
    made.setTextInteractionFlags(Qt.TextInteractionFlag.NoTextInteraction)
    return made


def _protected(text: str, brief: bool) -> str:
    """Swap each mark that is not meant as Markdown for its stand-in, which Qt leaves alone."""
    item = _ITEM if brief else _NUMBERED_ITEM
    if len(item.findall(text)) == 1:  # a single item is not a list, as in "1998. What then?"
        text = item.sub(_literal, text)
    if brief:
        text = _BLOCK.sub(_literal, text)
    return _INLINE.sub(_inline, text)


def _inline(found: re.Match[str]) -> str:
    if found.lastgroup in ("escape", "start", "middle", "link"):
        return found[0]
    before = found.string[found.start() - 1] if found.start() else " "
    after = found.string[found.end() : found.end() + 1] or " "
    at_edge = _is_edge(before, _BEFORE_EMPHASIS) or _is_edge(after, _AFTER_EMPHASIS)
    if found["emphasis"] and at_edge:
        return found[0]
    return _literal(found)


def _is_edge(neighbour: str, punctuation: str) -> bool:
    """Whether a word ends here. Chinese and Japanese put no spaces between words."""
    unspaced = unicodedata.east_asian_width(neighbour) in ("W", "F")
    return neighbour.isspace() or neighbour in punctuation or unspaced


def _literal(found: re.Match[str]) -> str:
    return found[0].translate(str.maketrans(_STAND_INS))
