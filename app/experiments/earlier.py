"""Saves each of the window's experiments in the product's folder, to be shown again later."""

from datetime import datetime
from pathlib import Path

from pydantic import ValidationError

from algorithms.api import InputError
from app.catalog.labs import Data
from app.experiments.design import Question
from app.experiments.plan import Design
from app.experiments.running import digest
from app.folders import home
from app.storage.atomic import write_whole

FILE_NAME = "experiment.json"


class SavedExperiment(Data):
    """A question and the design that it gave at the time. The outcomes are in the journal."""

    question: Question
    design: Design


def folder_for(design: Design) -> Path:
    """The folder in which this experiment was saved before, or else a new one."""
    suffix = f"{digest(design)[:10]}-{design.first_seed}-{design.seeds}"
    if found := [folder for folder in folders() if folder.name.endswith(f" {suffix}")]:
        return found[0]
    words = f"{design.world_title}, {', '.join(each.label for each in design.entrants.values())}"
    legal = "".join(c if c.isalnum() or c in " ,-" else "-" for c in words)[:60]
    return home("experiments", f"{datetime.now():%Y-%m-%d %H.%M.%S} {legal} {suffix}")


def save(question: Question, design: Design, folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write in {folder}: {error.strerror}.") from None
    saved = SavedExperiment(question=question, design=design)
    write_whole(folder / FILE_NAME, saved.model_dump_json())


def read(folder: Path) -> SavedExperiment:
    try:
        return SavedExperiment.model_validate_json((folder / FILE_NAME).read_bytes())
    except (OSError, ValidationError):
        raise InputError(f"The experiment in {folder} cannot be read.") from None


def folders() -> list[Path]:
    """The folders of the saved experiments, newest first."""
    found = home("experiments").glob(f"????-??-?? ??.??.?? * */{FILE_NAME}")
    return sorted((path.parent for path in found), reverse=True)


def describe(folder: Path) -> str:
    """A saved experiment's title and time, taken from its folder's name."""
    day, clock, words = folder.name.rpartition(" ")[0].split(" ", 2)
    return f"{words} ({day} {clock[:5].replace('.', ':')})"
