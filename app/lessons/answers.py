"""What a student has made of each challenge: the work in hand, and the answer that passed."""

from contextlib import suppress
from pathlib import Path
from typing import Literal

from algorithms.api import InputError
from app.catalog.labs import Data
from app.folders import home
from app.lessons.challenges import Attempt, Challenge
from app.storage.atomic import explained, write_whole
from app.storage.replaced import keep_copy

Kind = Literal["work", "pass"]


class Answer(Data):
    """An attempt, if there is one, and what the student was told when it passed."""

    attempt: Attempt | None = None
    words: str = ""


class Answers:
    """Each answer has a file to itself, so two windows never overwrite each other's challenges."""

    def __init__(self) -> None:
        self._held: dict[tuple[str, Kind], Answer] = {}
        """What this window has made. It comes before whatever another window has written."""
        self.unwritten: dict[tuple[str, Kind], str] = {}
        """Those that the disk refused, each with the cause."""

    def get(self, challenge: Challenge, kind: Kind) -> Answer:
        """A challenge's answer. It is empty if there is none that can be used."""
        if (challenge.name, kind) in self._held:
            return self._held[challenge.name, kind]
        with suppress(OSError, ValueError, InputError):
            answer = Answer.model_validate_json(_path(challenge.name, kind).read_bytes())
            if answer.attempt:
                challenge.opening(answer.attempt.seed, answer.attempt.settings)
            return answer
        return Answer()

    def has_passed(self, challenge: Challenge) -> bool:
        """Whether there is an answer that passed."""
        return self.get(challenge, "pass").attempt is not None

    def put(self, challenge: Challenge, kind: Kind, answer: Answer) -> None:
        """Remember an answer, and write it if the disk allows."""
        self._held[challenge.name, kind] = answer
        self.unwritten[challenge.name, kind] = ""
        self.write()

    def write(self) -> None:
        """Write the answers that are not yet on the disk."""
        for place in list(self.unwritten):
            path = _path(*place)
            try:
                with explained(path):
                    path.parent.mkdir(parents=True, exist_ok=True)
                write_whole(path, self._held[place].model_dump_json(indent=1))
            except InputError as error:
                self.unwritten[place] = str(error)
            else:
                del self.unwritten[place]

    def write_copy(self, place: tuple[str, Kind], path: Path) -> None:
        """Write an answer that the disk refused to a file of the student's, as plain text."""
        attempt = self._held[place].attempt or Attempt()
        lines = [
            value if isinstance(value, str) else f"{name} = {value}"  # a map is its own text
            for name, value in attempt.settings.items()
        ]
        lines += [f"answer = {attempt.answer}"] * (attempt.answer is not None)
        lines += [f"genes = {list(attempt.genome)}"] * bool(attempt.genome)
        keep_copy(path)
        write_whole(path, "\n".join(lines))
        self.unwritten.pop(place, None)


def _path(name: str, kind: Kind) -> Path:
    return home("challenges", f"{name}.{kind}.json")
