"""Controls made from the declarations of settings."""

import html
import math
from collections.abc import Collection, Mapping
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit, QScrollArea, QWidget

from algorithms.api import Declaration, InputError, Settings, declarations
from app.text.labels import singular
from ui.kit import paint
from ui.kit.layouts import Column, Row
from ui.kit.theme import look
from ui.kit.typed_numbers import box_text, prose_text, read_number
from ui.kit.widgets import Choice, Slider, heading, label, styled

OPEN_FILE, CUSTOM = object(), object()
WIDEST_BOX = 130  # longer text scrolls within its box, and does not widen the panel
SETTLING = 30  # milliseconds for the layouts to make room for an error message


def slider_stops(declared: Declaration) -> list[float]:
    """The round values that a slider moves between."""
    assert declared.low is not None and declared.high is not None
    low, high, whole = declared.low, declared.high, isinstance(declared.default, int)
    if declared.log and low >= 0:
        powers = range(math.floor(math.log10(low or high / 1e4)), math.ceil(math.log10(high)) + 1)
        sizes = 1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8
        stops = [size * 10.0**power for power in powers for size in sizes]
    else:
        stops = paint.ticks(low, high, 200, whole)
    rounded = {round(stop) if whole else float(f"{stop:.10g}") for stop in [*stops, low, high]}
    return sorted(stop for stop in rounded | {declared.default} if low <= stop <= high)


class NumberBox(QLineEdit):
    """A text box for a number. The window's keys keep working while it has the focus."""

    def __init__(self, name: str) -> None:
        super().__init__()
        styled(self, "value")
        self.setAccessibleName(name)
        self.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.setAcceptDrops(False)


class Field(QWidget):
    """One setting: a slider with a typed value, a list, or a tick box."""

    edited = Signal(object)
    """Emitted with each valid new value. Unless the setting is live, a drag emits at its end."""
    file_wanted = Signal()

    def __init__(
        self, declared: Declaration, value: Any = None, sliding: bool = True, files: bool = True
    ) -> None:
        super().__init__()
        self.declared, self._files = declared, files
        self.value = declared.default if value is None else value
        self.error = label(kind="error", wrap=True)
        warning = "" if declared.live else "<p><i>Changing it starts the run again.</i></p>"
        self.setToolTip(f"<p>{html.escape(declared.help)}</p>{warning}")
        title = label(declared.title, wrap=True)
        self.slider: Slider | None = None
        self._dragged = False  # whether a drag has changed the value but not emitted `edited`
        self.control: Choice | QCheckBox | NumberBox
        if declared.choices:
            self.control = Choice(declared.title)
            self.control.chosen.connect(self._chosen)
        elif isinstance(declared.default, bool):
            self.control = QCheckBox()
            self.control.setAccessibleName(declared.title)
            self.control.clicked.connect(self._chosen)
        else:
            self.control = NumberBox(declared.title)
            self.control.editingFinished.connect(self.take_typed)
            if sliding and declared.low is not None and declared.high is not None:
                self.stops = slider_stops(declared)
                self.slider = Slider(f"{declared.title} slider")
                self.slider.setRange(0, len(self.stops) - 1)
                self.slider.valueChanged.connect(self._slid)
                self.slider.sliderReleased.connect(self._released)
        self._row = Row((title, 1), self.control, gap=2 if declared.choices else 6)
        rows = [self._row, self.slider] if self.slider else [self._row]
        self.control.setAccessibleDescription(declared.help)
        self.setLayout(Column(*rows, self.error, gap=2))
        self.error.hide()
        self._show()
        look.changed.connect(self._show)

    def set_value(self, value: Any) -> None:
        """Show a value set elsewhere, unless the user is typing or dragging."""
        typing = isinstance(self.control, NumberBox) and self.control.isModified()
        if value != self.value and not typing and not (self.slider and self.slider.isSliderDown()):
            self._take(value, announce=False)

    def _show(self) -> None:
        control, declared = self.control, self.declared
        if isinstance(control, Choice):
            own = {} if self.value in declared.choices else {CUSTOM: "Your own"}
            files = {OPEN_FILE: "Open a file…"} if declared.from_file and self._files else {}
            control.offer({**declared.choices, **own, **files})
            control.select(CUSTOM if own else self.value)
            fits = paint.text_width(declared.title) + control.sizeHint().width() < look.px(236)
            ways = Row.Direction
            self._row.setDirection(ways.LeftToRight if fits else ways.TopToBottom)
        elif isinstance(control, QCheckBox):
            control.setChecked(self.value)
        else:
            control.setText(self._in_words(self.value))
            width = max(paint.text_width(control.text(), bold=True), look.px(36))
            control.setFixedWidth(int(min(width, look.px(WIDEST_BOX))) + look.px(18))
        if self.slider and not self.slider.isSliderDown():
            with QSignalBlocker(self.slider):
                gaps = [abs(stop - self.value) for stop in self.stops]
                self.slider.setValue(gaps.index(min(gaps)))

    def _take(self, value: Any, announce: bool = True) -> None:
        changed, self.value = value != self.value, value
        self.error.hide()
        self._show()
        if changed and announce:
            self.edited.emit(value)

    def _chosen(self, value: Any) -> None:
        self._take(self.value if value in (OPEN_FILE, CUSTOM) else value)
        if value is OPEN_FILE:
            self.file_wanted.emit()

    def _slid(self, index: int) -> None:
        self._dragged = bool(self.slider and self.slider.isSliderDown() and not self.declared.live)
        self._take(self.stops[index], announce=not self._dragged)

    def _released(self) -> None:
        if self._dragged:
            self._dragged = False
            self.edited.emit(self.value)

    def take_typed(self) -> None:
        """Accept what has been typed in the box, or show why it is refused."""
        if not (isinstance(self.control, NumberBox) and self.control.isModified()):
            return
        typed = self.control.text().strip()
        numeric = isinstance(self.declared.default, int | float)
        try:
            self._take(self._read(typed) if numeric else typed)
        except InputError as error:
            self._show()
            self.error.setText(str(error))
            self.error.show()
            QTimer.singleShot(SETTLING, self, self._scroll_to_error)

    def _scroll_to_error(self) -> None:
        holder = self.parentWidget()
        while holder and not isinstance(holder, QScrollArea):
            holder = holder.parentWidget()
        if isinstance(holder, QScrollArea):
            holder.ensureWidgetVisible(self.error, 0, 0)

    def _read(self, typed: str) -> float:
        """The value that was typed, with or without its unit."""
        title, unit = self.declared.title, self.declared.unit
        whole = isinstance(self.declared.default, int)
        rule = f"{title} must be a whole number" if whole else f"{title} must be a number"
        low, high = self.declared.low, self.declared.high
        if low is None or high is None:
            low, high = -math.inf, math.inf
        else:
            rule += f" from {prose_text(low)} to {prose_text(high)} {unit}".rstrip()
        try:
            value = read_number(typed.removesuffix(unit).removesuffix(singular(unit)), whole)
        except InputError as error:
            raise InputError(f"{rule}. {error}") from None
        if not low <= value <= high or (whole and not value.is_integer()):
            comma = f" The comma makes it {box_text(value)}." if "," in typed else ""
            raise InputError(f"{rule}, not “{typed[:20]}”.{comma}")
        return int(value) if whole else value

    def _in_words(self, value: Any) -> str:
        """A value and its unit, as the box shows them."""
        if not isinstance(value, int | float):
            return str(value)
        unit = singular(self.declared.unit) if value == 1 else self.declared.unit
        return f"{box_text(value)} {unit}".rstrip().replace(" °", "°")


class Form(QWidget):
    """The settings of one world or algorithm. Those that have no effect at present are hidden."""

    edited = Signal(str, object)
    file_wanted = Signal(str)

    def __init__(self, title: str, model: type[Settings], values: Mapping[str, Any]) -> None:
        super().__init__()
        self.fields: dict[str, Field] = {}
        column = Column(heading(title), gap=9)
        self.setLayout(column)
        for name, declared in declarations(model).items():
            if not declared.hidden:
                self.fields[name] = field = Field(declared, values[name])
                field.setObjectName(name)
                field.edited.connect(self._edited)
                field.file_wanted.connect(self._file_wanted)
                column.addWidget(field)
        self.show_values(values)

    def show_values(self, values: Mapping[str, Any], unused: Collection[str] = ()) -> None:
        """Show the run's values, and hide the settings that are unused or do not apply."""
        for name, field in self.fields.items():
            field.set_value(values[name])
            applies = all(values[key] in wanted for key, wanted in field.declared.only_if.items())
            field.setVisible(applies and name not in unused)

    def _edited(self, value: Any) -> None:
        self.edited.emit(self.sender().objectName(), value)

    def _file_wanted(self) -> None:
        self.file_wanted.emit(self.sender().objectName())
