"""Notices a call into a student's file that does not return.

A run may take as long as it needs. Only the time spent within one such call is limited.
"""

import sys
import threading
import traceback
from collections.abc import Callable, Collection
from concurrent.futures import Future, wait
from pathlib import PurePath
from types import FrameType
from typing import TypeVar

from app.pool.worker import Stuck
from app.student_code import PluginError

T = TypeVar("T")

PATIENCE = 30.0  # seconds that one call of a student's function may take
CHECKS = 30  # checks are counted instead of seconds, so that time spent suspended does not count


def watched(work: Callable[[], T], files: Collection[str], patience: float) -> T:
    """Call `work` in a thread. If this raises `Stuck`, only ending the process stops the thread."""
    answer: Future[T] = Future()

    def call_work() -> None:
        try:
            answer.set_result(work())
        except KeyboardInterrupt:  # a worker ignores Ctrl-C, so the student's code raised it
            answer.set_exception(PluginError("The plug-in raised KeyboardInterrupt."))
        except BaseException as error:
            answer.set_exception(error)

    thread = threading.Thread(target=call_work, daemon=True)
    thread.start()
    seen, checks = None, 0
    while not wait([answer], timeout=patience / CHECKS).done:
        call = _outermost_call(thread, files)
        checks = checks + 1 if call is seen else 0
        seen = call
        if call and checks >= CHECKS:
            code = call.f_code
            raise Stuck(
                f"{PurePath(code.co_filename).name}, line {call.f_lineno}: {code.co_name} had not "
                f"returned after {patience:g} s, and was stopped. Is there an endless loop?"
            )
    return answer.result()


def _outermost_call(thread: threading.Thread, files: Collection[str]) -> FrameType | None:
    """The call by which a thread entered these files. Each call has a frame of its own."""
    innermost = sys._current_frames().get(thread.ident or 0)
    stack = [frame for frame, _ in traceback.walk_stack(innermost)] if innermost else []
    return next((frame for frame in reversed(stack) if frame.f_code.co_filename in files), None)
