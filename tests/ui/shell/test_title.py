"""The window's title."""


def test_a_title_keeps_the_mark_that_qt_would_take_out(lab):
    lab.window.pages.show_page(lab.page, "", "a[*]b")
    assert lab.window.windowHandle().title() == "a[*]b – Two Clocks"
