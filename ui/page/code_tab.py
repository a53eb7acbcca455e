"""The Code tab: the real source of the running algorithm."""

from collections.abc import Iterator
from itertools import islice

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import (
    QFontDatabase,
    QFontMetricsF,
    QResizeEvent,
    QTextBlock,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
)
from PySide6.QtWidgets import QTextEdit, QWidget

from app.run.sources import Source, sources
from ui.kit.layouts import Column
from ui.kit.theme import look
from ui.kit.widgets import Choice
from ui.page.deferred_build import DeferredBuild
from ui.run.workspace import Workspace

AT_A_TIME = 150
"""How many tokens are coloured at each timer tick, so that the stage never stutters."""


def colours(source: str) -> Iterator[tuple[int, int, str]]:
    """Where each coloured word of some Python starts and ends, and its colour in the theme."""
    from pygments.lexers.python import PythonLexer
    from pygments.token import Token, is_token_subtype

    roles = {
        Token.Comment: "muted",
        Token.String.Doc: "good",
        Token.String: "gold",
        Token.Number: "rival",
        Token.Keyword: "accent",
        Token.Operator.Word: "accent",
        Token.Name.Function: "champion",
        Token.Name.Class: "champion",
    }
    end = 0
    for _, kind, words in PythonLexer().get_tokens_unprocessed(source):
        start, end = end, end + len(words.encode("utf-16-le")) // 2  # Qt counts UTF-16 units
        if role := next((roles[family] for family in roles if is_token_subtype(kind, family)), ""):
            yield start, end, role


class SourceText(QTextEdit):
    """Syntax-highlighted Python. A line that is too long wraps with a hanging indent."""

    def __init__(self) -> None:
        super().__init__(readOnly=True, undoRedoEnabled=False)
        self.setAccessibleName("Source code")
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._colours: Iterator[tuple[int, int, str]] = iter(())
        self.colouring = QTimer(self, interval=5)
        self.colouring.timeout.connect(self._colour_more)

    def show_source(self, source: Source) -> None:
        family = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()
        size = look.font_size("small")
        if look.presenting:  # small enough for about 64 columns, or nearly every line would wrap
            size = min(size, self.window().width() // 84)
        self.setStyleSheet(f'font-family: "{family}"; font-size: {size}px;')
        self.ensurePolished()
        space = QFontMetricsF(self.font()).horizontalAdvance(" ")
        self.clear()
        cursor, layout = QTextCursor(self.document()), QTextBlockFormat()
        cursor.beginEditBlock()
        for line in source.text.split("\n"):
            hanging = space * (len(line) - len(line.lstrip()) + 2)
            layout.setLeftMargin(hanging)
            layout.setTextIndent(-hanging)
            cursor.setBlockFormat(layout)
            cursor.insertText(line + "\n", QTextCharFormat())
        cursor.deletePreviousChar()
        cursor.endEditBlock()
        self._colours = colours(self.toPlainText())
        self.colouring.start()
        self._put_at_top(self.document().findBlockByNumber(source.line))

    def top_line(self) -> QTextBlock:
        return self.cursorForPosition(QPoint(0, 2)).block()

    def resizeEvent(self, event: QResizeEvent) -> None:
        top = self.top_line()
        super().resizeEvent(event)
        self._put_at_top(top)

    def _put_at_top(self, line: QTextBlock) -> None:
        """Scroll to a line. Room is left after the file's end, so any line can be at the top."""
        root = self.document().rootFrame()
        margins = root.frameFormat()
        margins.setBottomMargin(self.viewport().height())
        root.setFrameFormat(margins)
        layout = self.document().documentLayout()
        layout.documentSize()  # finishes the layout, which sets the scroll bar's range
        self.verticalScrollBar().setValue(round(layout.blockBoundingRect(line).top()))

    def _colour_more(self) -> None:
        cursor, ink = QTextCursor(self.document()), QTextCharFormat()
        words = list(islice(self._colours, AT_A_TIME))
        cursor.beginEditBlock()
        for start, end, role in words:
            cursor.setPosition(start)
            cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
            ink.setForeground(look.colour(role))
            cursor.setCharFormat(ink)
        cursor.endEditBlock()
        if not words:
            self.colouring.stop()


class CodeTab(QWidget):
    """Shows the algorithm's file at its update, and offers the files that it uses and its loop."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self._sources: dict[str, Source] = {}
        self.text = SourceText()
        self.files = Choice("Source file")
        self.files.chosen.connect(self._show_file)
        self.setLayout(Column(self.files, self.text, margin=8))
        DeferredBuild(self, workspace, self._build)

    def _build(self) -> None:
        self._sources = {}
        for spec in self.workspace.specs:
            for name, source in sources(spec).items():
                # In a race, one algorithm may import the other. Keep the entry with a `line`.
                if source.line or name not in self._sources:
                    self._sources[name] = source
        self.files.offer({name: name for name in self._sources})
        self._show_file(next(iter(self._sources)))

    def _show_file(self, name: str) -> None:
        self.text.show_source(self._sources[name])
