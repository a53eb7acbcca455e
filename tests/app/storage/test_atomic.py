"""Writing somewhere else, when a file cannot go where it was meant to."""

import pytest

from app.storage.atomic import WriteError, write_elsewhere, write_whole


def write(path):
    write_whole(path, "kept")


def test_the_spare_place_is_tried_first_and_its_folder_is_made(tmp_path):
    spare = tmp_path / "rescued" / "today" / "run.csv"
    assert write_elsewhere(spare, write) == spare
    assert spare.read_text() == "kept"


def test_a_temporary_folder_is_the_last_resort(tmp_path, monkeypatch):
    blocked = tmp_path / "a file"
    blocked.touch()
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    written = write_elsewhere(blocked / "run.csv", write)
    assert (written.parents[1], written.name, written.read_text()) == (tmp_path, "run.csv", "kept")

    monkeypatch.setattr("tempfile.tempdir", str(blocked))
    with pytest.raises(WriteError, match="Cannot write run"):
        write_elsewhere(blocked / "run.csv", write)
