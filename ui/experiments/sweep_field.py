"""The controls for one sweep: a setting, and the values to try."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from PySide6.QtCore import QLocale, Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from algorithms.api import Declaration, InputError
from app.experiments.lists import items, sweep_values
from app.text.validation import valid_values
from ui.kit.form import slider_stops
from ui.kit.layouts import Column
from ui.kit.typed_numbers import box_text, prose_text, read_number
from ui.kit.widgets import Choice, label


def read_numbers(typed: str, whole: bool = False) -> tuple[float, ...]:
    """A list of numbers, each as the user's locale writes it.

    Semicolons separate them, and so does a comma before a space. Where decimals are written with
    a point, bare commas may do so too.
    """
    pieces = re.split(r";|,\s|,$", typed.strip())
    if len(pieces) == 1 and QLocale().decimalPoint() != ",":
        try:
            pieces = list(sweep_values(typed))
        except InputError:
            return (read_number(typed, whole),)  # such as 1,000
    return tuple(read_number(piece, whole) for piece in pieces if piece.strip())


def list_text(values: Iterable[Any]) -> str:
    """Values as the text box shows them."""
    words = [box_text(each) if type(each) in (int, float) else str(each) for each in values]
    has_commas = QLocale().decimalPoint() == "," or any("," in each for each in words)
    return ("; " if has_commas else ", ").join(words)


class SweepField(QWidget):
    """A setting to sweep, if any, and the values to try."""

    edited = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        self.known: dict[str, Declaration] = {}
        self.setting = Choice(name)
        self.setting.chosen.connect(self._suggest)
        self.values = QLineEdit()
        self.values.setAccessibleName(f"{name}: values")
        self.values.textEdited.connect(self._show_reading)
        self.values.textEdited.connect(self.edited)
        self.reading = label(wrap=True)
        self.valid = label(kind="muted", wrap=True)
        self.setLayout(Column(self.setting, self.values, self.reading, self.valid, gap=4))

    @property
    def name(self) -> str:
        """The setting's full name; empty for none."""
        return str(self.setting.values[self.setting.currentIndex()]) if self.setting.count() else ""

    def offer(self, known: Mapping[str, Declaration]) -> None:
        """Offer these settings, keeping the present one if it is among them."""
        name, self.known = self.name, dict(known)
        self.setting.offer({"": "No sweep"} | {key: each.title for key, each in known.items()})
        self.put(name if name in known else "", self.values.text())

    def put(self, name: str, values: str) -> None:
        self.setting.select(name)
        self.values.setText(values)
        self.values.setCursorPosition(0)
        for part in (self.values, self.valid):
            part.setVisible(bool(name))
        if name:
            self.valid.setText(f"Valid: {_valid(self.known[name])}.")
        self._show_reading()

    def chosen(self) -> tuple[Any, ...]:
        """The values typed. A choice may be given by its plain name."""
        declared = self.known[self.name]
        if _is_number(declared):
            return read_numbers(self.values.text(), whole=isinstance(declared.default, int))
        by_name = {words.lower(): value for value, words in declared.choices.items()}
        return tuple(by_name.get(item.lower(), item) for item in items(self.values.text()))

    def _show_reading(self) -> None:
        """Show how numbers were understood. The page says what is wrong with any that were not."""
        values: tuple[Any, ...] = ()
        if self.name and _is_number(self.known[self.name]):
            with suppress(InputError):
                values = self.chosen()
        count = f"{len(values)} value{'s' if len(values) > 1 else ''}"
        self.reading.setText(f"{count}: {'  ·  '.join(map(box_text, values))}")
        self.reading.setVisible(bool(values))

    def _suggest(self, name: str) -> None:
        self.put(name, list_text(_worth_trying(self.known[name])) if name else "")
        self.edited.emit()


def _is_number(declared: Declaration) -> bool:
    return not declared.choices and type(declared.default) in (int, float)


def _valid(declared: Declaration) -> str:
    if _is_number(declared) and declared.low is not None and declared.high is not None:
        kind = "whole numbers" if isinstance(declared.default, int) else "numbers"
        span = f"from {prose_text(declared.low)} to {prose_text(declared.high)} {declared.unit}"
        return f"{kind} {span}".rstrip()
    return ", ".join(declared.choices.values()) or valid_values(declared)


def _worth_trying(declared: Declaration) -> list[Any]:
    """Every choice, or a few round numbers about the default."""
    if declared.choices:
        return [str(key) if "," in words else words for key, words in declared.choices.items()]
    if declared.low is None or declared.high is None:
        return ["false", "true"]
    stops = slider_stops(declared)
    wanted = [declared.default * factor for factor in (0.25, 0.5, 1, 2, 4)]
    if not declared.default:
        wanted = [declared.high * share for share in (0, 0.1, 0.25, 0.5)]
    nearest = (min(stops, key=lambda stop: abs(stop - value)) for value in wanted)
    return sorted(set(nearest))
