"""Number boxes follow the user's locale, and never give another value than was meant."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QLocale, Qt

from algorithms.api import Declaration, InputError
from app.lessons.challenges import fill_in
from ui.kit.form import Field
from ui.kit.typed_numbers import box_text, read_number

PLACES = ["C", "en_GB", "en_IN", "de_DE", "de_CH", "fr_FR", "es_ES", "sv_SE", "pt_BR", "ar_EG"]


@pytest.fixture(autouse=True)
def usual_locale():
    before = QLocale()
    yield
    QLocale.setDefault(before)


@pytest.mark.parametrize(
    ("place", "typed", "meant"),
    [
        ("en_GB", "1,000", 1000),
        ("en_GB", "−1,234.5", -1234.5),
        ("en_GB", " .5", 0.5),
        ("en_GB", "0042", 42),
        ("C", "1,000", 1000),
        ("en_IN", "1,00,000", 100_000),
        ("de_DE", "0,25", 0.25),
        ("de_DE", "1,000", 1),
        ("de_DE", "1.000.000", 1_000_000),
        ("de_DE", "1.234,5", 1234.5),
        ("de_DE", "0.125", 0.125),
        ("de_DE", "2.5", 2.5),
        ("de_DE", "1,5e-3", 0.0015),
        ("fr_FR", "1 000,5", 1000.5),
        ("fr_FR", "1.125", 1.125),
        ("sv_SE", "-0,5", -0.5),
    ],
)
def test_a_number_means_what_it_means_there(place, typed, meant):
    QLocale.setDefault(QLocale(place))
    assert read_number(typed) == meant


@pytest.mark.parametrize(
    ("place", "typed"),
    [("en_GB", typed) for typed in ("0,25", "0,250", "-0,125", "1,5", ",5", "1,0000", "1.000,5")]
    + [("C", "0,25"), ("de_DE", "1,000,000"), ("de_DE", "1,000.5"), ("fr_FR", "1,000.5")],
)
def test_a_comma_that_makes_no_sense_there_is_named(place, typed):
    QLocale.setDefault(QLocale(place))
    with pytest.raises(InputError, match="comma"):
        read_number(typed)


@pytest.mark.parametrize("typed", ["5.125", "1.000", "−12.500"])
def test_a_point_that_may_mark_thousands_is_refused_unless_the_number_is_whole(typed):
    QLocale.setDefault(QLocale("de_DE"))
    with pytest.raises(InputError, match=r"point .* decimals or thousands"):
        read_number(typed)
    assert read_number(typed, whole=True) == int(typed.replace(".", "").replace("−", "-"))


def test_a_challenge_writes_no_comma_that_could_be_read_as_a_decimal_mark():
    assert fill_in("It is not {answer}.", {"answer": 5125}) == "It is not 5125."


@pytest.mark.parametrize("typed", ["", "nan", "inf", "1e999", "-", "1_0", "two"])
def test_what_is_no_finite_number_is_refused(typed):
    with pytest.raises(InputError):
        read_number(typed)


@given(st.integers(-(2**40), 2**40), st.integers(0, 14))
def test_what_a_box_shows_reads_back_everywhere(figures, places):
    for place in PLACES:
        QLocale.setDefault(QLocale(place))
        for value in (figures, 1.125, float(f"{figures / 10**places:.10g}")):
            assert read_number(box_text(value)) == value


@pytest.mark.parametrize(
    ("place", "value", "shown"), [("de_DE", 0.25, "0,25 m"), ("en_US", 1.5, "1.5 m")]
)
def test_a_setting_takes_a_comma_only_where_it_is_the_decimal_mark(qtbot, place, value, shown):
    QLocale.setDefault(QLocale(place))
    qtbot.addWidget(field := Field(Declaration(1.5, "Size", "", 0, 1000, "m")))
    field.control.selectAll()
    qtbot.keyClicks(field.control, "0,25")
    qtbot.keyClick(field.control, Qt.Key.Key_Return)
    assert (field.value, field.control.text()) == (value, shown)
    assert ("comma" in field.error.text()) == (place == "en_US")


def test_a_number_with_no_range_follows_the_locale_too(qtbot):
    QLocale.setDefault(QLocale("de_DE"))
    qtbot.addWidget(field := Field(Declaration(10.0, "Gravity", "")))
    field.control.selectAll()
    qtbot.keyClicks(field.control, "9,81")
    qtbot.keyClick(field.control, Qt.Key.Key_Return)
    assert field.value == 9.81
