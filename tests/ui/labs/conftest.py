import pytest


@pytest.fixture
def click_target(lab):
    """Clicks the middle of a painted button or other target of the stage, by its name."""

    def click(name):
        lab.stage.repaint()
        middle = lab.stage.targets[name][0].center()
        lab.click(lab.stage, middle.x(), middle.y())
        lab.settle()

    return click
