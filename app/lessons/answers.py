"""Stores a student's work in progress on each challenge, and the answer that passed."""

from contextlib import suppress
from pathlib import Path
from typing import Literal

from algorithms.api import InputError
from app.catalog.labs import Data
from app.folders import home
from app.lessons.challenges import Challenge, Submission
from app.storage.atomic import make_parent, write_whole
from app.storage.replaced import keep_copy

Kind = Literal["work", "pass"]
Key = tuple[str, Kind]  # a challenge's name, and which of its two answers is meant


class Answer(Data):
    """An attempt, if there is one, and what the student was told when it passed."""

    attempt: Submission | None = None
    words: str = ""


class Answers:
    """Stores each answer in its own file, so two windows do not overwrite each other's work."""

    def __init__(self) -> None:
        self._own: dict[Key, Answer] = {}  # this window's answers, which override the saved ones
        self.unwritten: dict[Key, str] = {}  # the error of each answer that could not be written

    def get(self, challenge: Challenge, kind: Kind) -> Answer:
        """A challenge's answer. It is empty if there is none that can be used."""
        if (challenge.name, kind) in self._own:
            return self._own[challenge.name, kind]
        with suppress(OSError, ValueError, InputError):
            answer = Answer.model_validate_json(_path(challenge.name, kind).read_bytes())
            if answer.attempt:
                challenge.opening(answer.attempt.seed, answer.attempt.settings)
            return answer
        return Answer()

    def has_passed(self, challenge: Challenge) -> bool:
        return self.get(challenge, "pass").attempt is not None

    def put(self, challenge: Challenge, kind: Kind, answer: Answer) -> None:
        """Remember an answer, and write it if the disk allows."""
        self._own[challenge.name, kind] = answer
        self.unwritten[challenge.name, kind] = ""
        self.write()

    def write(self) -> None:
        """Write the answers that are not yet on the disk."""
        for key in list(self.unwritten):
            path = _path(*key)
            try:
                make_parent(path)
                write_whole(path, self._own[key].model_dump_json(indent=1))
            except InputError as error:
                self.unwritten[key] = str(error)
            else:
                del self.unwritten[key]

    def write_copy(self, key: Key, path: Path) -> None:
        """Write an unwritten answer as plain text, to a file that the student has chosen."""
        attempt = self._own[key].attempt or Submission()
        lines = [
            value if isinstance(value, str) else f"{name} = {value}"  # a map is its own text
            for name, value in attempt.settings.items()
        ]
        if attempt.answer is not None:
            lines.append(f"answer = {attempt.answer}")
        if attempt.genome:
            lines.append(f"genes = {list(attempt.genome)}")
        keep_copy(path)
        write_whole(path, "\n".join(lines))
        self.unwritten.pop(key, None)


def _path(name: str, kind: Kind) -> Path:
    return home("challenges", f"{name}.{kind}.json")
