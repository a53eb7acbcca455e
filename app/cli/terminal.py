"""The terminal as it really is: it may lack a character, be interrupted, or close."""

import codecs
import io
import os
import signal
import stat
import sys
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

HANG_UP = getattr(signal, "SIGHUP", None)
"""The terminal has closed. Windows has no such signal."""
PLAIN_FORMS = {"−": "-", "–": "-", "×": "x", "’": "'", "“": '"', "”": '"', "\xa0": " ", "…": "..."}


def say(words: str) -> None:
    """Tell the user something, apart from the result."""
    with suppress(OSError):  # work goes on though nobody is listening
        print(words, file=sys.stderr)


def spell_out_odd_characters() -> None:
    """Where the output's encoding lacks σ, write `sigma`."""
    codecs.register_error("spell", _spell)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="spell")


def _spell(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    character = error.object[error.start]
    name = unicodedata.name(character, "")
    spelled = name.split()[-1].lower() if name.startswith("GREEK") else ascii(character)[1:-1]
    return PLAIN_FORMS.get(character, spelled), error.start + 1


@contextmanager
def stop_at_interrupt() -> Iterator[list[bool]]:
    """The first Ctrl-C only asks, so that the round is finished; a second one insists.

    A closing terminal asks in the same way, unless the command runs under `nohup`.
    """
    asked: list[bool] = []

    def ask(number: int, _: object) -> None:
        if number == HANG_UP:
            _leave_terminal()
        elif asked:
            raise KeyboardInterrupt
        asked.append(True)

    signals = [signal.SIGINT, signal.SIGTERM]
    if HANG_UP and signal.getsignal(HANG_UP) != signal.SIG_IGN:
        signals.append(HANG_UP)
    before = {number: signal.signal(number, ask) for number in signals}
    try:
        yield asked
    finally:
        for number, handler in before.items():
            closed = asked and number == HANG_UP  # the shell may send it again, while we save
            signal.signal(number, signal.SIG_IGN if closed else handler)


def _leave_terminal() -> None:
    """Writing to a closed terminal fails, so send what was meant for it nowhere."""
    with Path(os.devnull).open("wb") as nowhere:
        for number in (1, 2):
            if stat.S_ISCHR(os.fstat(number).st_mode):
                os.dup2(nowhere.fileno(), number)
