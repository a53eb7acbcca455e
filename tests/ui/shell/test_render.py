"""A scene drawn without a screen shows what the room sees at its takeaway."""

import subprocess
import sys
from xml.etree import ElementTree

import pytest


@pytest.mark.parametrize(
    ("scene", "words"), [("one-update", "From 2, right, to 3"), ("bandit", "Hide the truth")]
)
def test_a_scene_by_hand_shows_its_last_step_and_hides_nothing(tmp_path, scene, words):
    out = tmp_path / "scene.svg"
    line = f"render --scene {scene} --workers 1 --size 1024x768 --out".split()
    subprocess.run([sys.executable, "-m", "app.main", *line, out], check=True, timeout=100)
    drawn = "".join(ElementTree.parse(out).getroot().itertext())
    assert words in drawn
    assert "= ?" not in drawn
