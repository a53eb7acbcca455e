"""The command that repeats an experiment, and the files that it reads."""

import shlex
from collections.abc import Mapping, Sequence
from typing import Any

from algorithms.api import Declaration
from app.experiments.plan import Sweep
from app.text.validation import match_choice


def is_file_text(declared: Declaration | None, value: Any) -> bool:
    """Whether a setting's value is the text of a file, such as a map."""
    if not (declared and declared.from_file):
        return False
    return match_choice(declared, value) not in declared.choices


class Command:
    """A `twoclocks compare` command, built a few words at a time."""

    def __init__(self) -> None:
        self.words = ["twoclocks", "compare"]
        self.files: dict[str, str] = {}

    def add(self, *words: object) -> None:
        self.words += map(str, words)

    def add_plugins(self, sources: Mapping[str, str]) -> None:
        """Add plug-ins. Each file is named so that the plug-in keeps its present name."""
        for name, source in sources.items():
            self.files[f"{name}.py"] = source
            self.add("--plugin", f"{name}.py")

    def add_settings(self, settings: Mapping[str, Any], known: Mapping[str, Declaration]) -> None:
        """Add settings. A map goes in a file."""
        for name, value in settings.items():
            if is_file_text(known.get(name), value):
                self.files[f"{name}.txt"] = value
                value = f"{name}.txt"
            self.add("--set", f"{name}={value}")

    def add_sweeps(self, sweeps: Sequence[Sweep]) -> None:
        """Add sweeps, with semicolons between values that hold commas."""
        for sweep in sweeps:
            pairs = zip(sweep.typed, sweep.values, strict=True)
            self.files |= {typed: value for typed, value in pairs if typed != value}
            typed = [str(each) for each in sweep.typed]
            has_comma = any("," in each for each in typed)
            values = ";".join(typed) + ";" if has_comma else ",".join(typed)
            self.add("--sweep", f"{sweep.name}={values}")

    def __str__(self) -> str:
        return shlex.join(self.words)
