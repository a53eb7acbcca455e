"""The manual invites students to copy a built-in. Copies of version 0.1.0's files still work."""

import shutil
from pathlib import Path

import pytest

from app import catalog, storage
from app.plugins import loading
from app.run import Budget, Run
from app.run.frames import frame_of

COPIES = sorted((Path(__file__).parent / "fixtures").glob("*.py.txt"))


@pytest.mark.parametrize("copy", COPIES, ids=lambda path: path.name)
def test_its_saved_run_opens_and_goes_on(copy, tmp_path):
    path = Path(shutil.copy(copy, tmp_path / copy.stem))
    catalog.add_plugin(loading.read(*loading.source_of(path)))
    (record,) = storage.load(copy.with_name(f"format-1-{path.stem}.twoclocks"))
    saved, run = record.history.as_lists(), Run(record)
    run.advance(Budget(rounds=6))
    history = run.summary()["history"]
    assert {name: history[name][:3] for name in saved} == saved
    assert len(history["evaluations"]) == 6 and frame_of(run).insight.views
