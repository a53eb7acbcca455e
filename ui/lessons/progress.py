"""Which challenges a student has passed, and their stored answers."""

from functools import partial

from app.lessons.answers import Answer, Answers
from app.lessons.challenges import Challenge, challenges
from ui.kit.preferences import preferences, remembered
from ui.kit.unsaved import Unsaved

PASSED = "challenges"
"""The preference that lists the challenges passed."""


class Progress:
    """A pass is stored as an answer and as a preference, since a full disk may refuse either."""

    def __init__(self) -> None:
        self.answers = Answers()

    def add_pass(self, challenge: Challenge, answer: Answer) -> None:
        self.answers.put(challenge, "pass", answer)
        preferences().setValue(PASSED, list(dict.fromkeys([*remembered(PASSED), challenge.name])))

    def passed(self) -> set[str]:
        answered = (name for name, each in challenges().items() if self.answers.has_passed(each))
        return {*remembered(PASSED), *answered}

    def first_unpassed(self, start: int) -> Challenge:
        """Look from place `start` round the list. If all are passed, give the one at `start`."""
        listed = list(challenges().values())
        listed = listed[start:] + listed[:start]
        passed = self.passed()
        return next((each for each in listed if each.name not in passed), listed[0])

    def unsaved(self) -> list[Unsaved]:
        found = []
        for (name, kind), cause in self.answers.unwritten.items():
            what = f"Your {kind} in “{challenges()[name].title}”"
            words = f"{what} is not saved. {cause}"
            write = partial(self.answers.write_copy, (name, kind))
            found.append(Unsaved(what, words, f"{name}.txt", "Text (*.txt)", write))
        return found
