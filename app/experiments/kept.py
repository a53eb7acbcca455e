"""The window's experiments, each kept in the product's folder from its first run on."""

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

ABOUT = "experiment.json"


class Kept(Data):
    """What was asked, and what that meant at the time. The outcomes are in the journal."""

    question: Question
    design: Design


def folder_for(design: Design) -> Path:
    """Where this very experiment has been kept, or else a new place named for people."""
    mark = f"{digest(design)[:10]}-{design.first_seed}-{design.seeds}"
    if found := [folder for folder in earlier() if folder.name.endswith(f" {mark}")]:
        return found[0]
    words = f"{design.world_title}, {', '.join(each.label for each in design.entrants.values())}"
    legal = "".join(c if c.isalnum() or c in " ,-" else "-" for c in words)[:60]
    return home("experiments", f"{datetime.now():%Y-%m-%d %H.%M.%S} {legal} {mark}")


def keep(kept: Kept, folder: Path) -> None:
    """Write what is needed to show the experiment again."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write in {folder}: {error.strerror}.") from None
    write_whole(folder / ABOUT, kept.model_dump_json())


def read(folder: Path) -> Kept:
    """What `keep` wrote."""
    try:
        return Kept.model_validate_json((folder / ABOUT).read_bytes())
    except (OSError, ValidationError):
        raise InputError(f"The experiment in {folder} cannot be read.") from None


def earlier() -> list[Path]:
    """The folders of the kept experiments, newest first."""
    found = home("experiments").glob(f"????-??-?? ??.??.?? * */{ABOUT}")
    return sorted((path.parent for path in found), reverse=True)


def describe(folder: Path) -> str:
    """What `folder_for` put in a folder's name."""
    day, clock, words = folder.name.rpartition(" ")[0].split(" ", 2)
    return f"{words} ({day} {clock[:5].replace('.', ':')})"
