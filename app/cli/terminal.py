"""Copes with a terminal that lacks a character, is interrupted or closes."""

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

HANG_UP = getattr(signal, "SIGHUP", None)  # the terminal has closed; Windows has no such signal
PLAIN_FORMS = {"−": "-", "–": "-", "×": "x", "’": "'", "“": '"', "”": '"', "\xa0": " ", "…": "..."}


def say(words: str) -> None:
    """Print a message on standard error, which keeps it apart from the result."""
    with suppress(OSError):  # the work continues even if the terminal has closed
        print(words, file=sys.stderr)


def spell_out_odd_characters() -> None:
    """Make the output streams spell out characters that they cannot encode: σ as `sigma`."""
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
def stop_at_interrupt() -> Iterator[list[int]]:
    """Yield a list of the signals received, so that the caller can finish its round and stop.

    A second Ctrl-C stops at once. A closing terminal counts as a signal, except under `nohup`.
    """
    received: list[int] = []

    def note(number: int, _: object) -> None:
        if number == HANG_UP:
            _leave_terminal()
        elif received:
            raise KeyboardInterrupt
        received.append(number)

    signals = [signal.SIGINT, signal.SIGTERM]
    if HANG_UP and signal.getsignal(HANG_UP) != signal.SIG_IGN:
        signals.append(HANG_UP)
    before = {number: signal.signal(number, note) for number in signals}
    try:
        yield received
    finally:
        for number, handler in before.items():
            closed = received and number == HANG_UP  # the shell may repeat SIGHUP during the save
            signal.signal(number, signal.SIG_IGN if closed else handler)


def _leave_terminal() -> None:
    """Redirect the terminal's output to the null device, since writing to it would now fail."""
    with Path(os.devnull).open("wb") as nowhere:
        for number in (1, 2):
            if stat.S_ISCHR(os.fstat(number).st_mode):
                os.dup2(nowhere.fileno(), number)
