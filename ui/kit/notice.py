"""A message that floats over the page and never blocks the user."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, QTimer
from PySide6.QtWidgets import QFrame, QWidget

from ui.kit.layouts import Row
from ui.kit.theme import look
from ui.kit.widgets import button, label, styled


class Notice(QFrame):
    """A plain message hides itself after a while; an offer stays until it is answered."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        styled(self, "notice")
        self.words = label(wrap=True)
        self.accept = button("", self._accepted, "primary")
        self.dismiss = button("Close", self.hide, "plain", "Esc")
        self.setLayout(Row((self.words, 1), self.accept, self.dismiss, margin=9, gap=10))
        self._action: Callable[[], object] | None = None
        self._over: QWidget | None = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.hide)
        self.hide()

    def say(self, words: str) -> None:
        """Show a message for about as long as it takes to read twice."""
        self.offer(words, "", None, seconds=4 + 0.07 * len(words))

    def offer(
        self, words: str, answer: str, action: Callable[[], object] | None, seconds: float = 0
    ) -> None:
        """Show a message with a button for `seconds` or, if that is 0, until it is answered."""
        self._timer.stop()
        if seconds:
            self._timer.start(int(1000 * seconds))
        self._action = action
        self.words.setText(words[:900])
        self.accept.setText(answer)
        self.accept.setAccessibleName(answer or "Accept")
        self.accept.setVisible(action is not None)
        self.show()
        self.place()

    def keep_over(self, part: QWidget | None) -> None:
        """Stay within this part of the page. With None, stay just above the transport bar."""
        if self._over:
            self._over.removeEventFilter(self)
        self._over = part
        if part:
            part.installEventFilter(self)
        self.place()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.Show):
            self.place()
        return False

    def place(self) -> None:
        """Move to the bottom centre of the space available."""
        parent = self.parentWidget()
        assert parent is not None
        room = parent.rect().adjusted(0, 0, 0, -look.px(68))
        if self._over:
            room = QRect(self._over.mapTo(parent, QPoint()), self._over.size())
        self._wrap(False)
        width = min(self.sizeHint().width() + 2, look.px(680), room.width() - look.px(40))
        self._wrap(True)
        height = max(self.heightForWidth(width), self.minimumSizeHint().height())
        left = room.x() + (room.width() - width) // 2
        self.setGeometry(left, room.y() + room.height() - height - look.px(8), width, height)
        self.raise_()

    def _wrap(self, wrap: bool) -> None:
        self.words.setWordWrap(wrap)
        if layout := self.layout():
            layout.invalidate()

    def _accepted(self) -> None:
        self.hide()
        if self._action:
            self._action()
