"""A worker process runs one call at a time, and ends when its parent does."""

import contextlib
import multiprocessing
import os
import pickle
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import Any, TypeAlias, TypeVar

from algorithms.api import InputError
from app import catalog
from app.student_code import Plugin
from app.threads import limit_threads

T = TypeVar("T")
Pipe: TypeAlias = "Connection[Any, Any]"
LARGE = 100_000  # bytes; a larger array is sent raw, since unpickling it would stall the window

_parent: "Pipe | None" = None


class Cancelled(BaseException):
    """Raised in a worker when its parent cancels the current call."""


class WorkerDied(RuntimeError):
    """The process ended before it answered."""


class Stuck(WorkerDied):
    """A task that cannot be stopped raises this to have its process ended. It is not retried."""


class WorkerError(RuntimeError):
    """The call raised an unexpected error. The message is its traceback."""


def stop_if_cancelled() -> None:
    """Call this between pieces of work. Any message that arrives during a call cancels it."""
    if _parent is not None and _parent.poll():
        raise Cancelled


class Worker:
    """The parent's handle on a worker process, which is sent functions through a private pipe."""

    def __init__(self, warm_up: Callable[[], object] | None = None, niceness: int = 0) -> None:
        limit_threads()
        context = multiprocessing.get_context("spawn")
        self.connection, child_end = context.Pipe()
        self.process = context.Process(target=_serve, args=(child_end, warm_up), name="twoclocks")
        self.process.start()
        child_end.close()
        if niceness and sys.platform != "win32":  # Windows favours the window by itself
            with contextlib.suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, self.process.pid or 0, os.nice(0) + niceness)
        self._sending = threading.Lock()
        self._plugins: list[Plugin] = []

    def send(self, function: Callable[..., Any], *args: Any) -> None:
        """Start a call. Its answer must be received before the next."""
        try:
            with self._sending:
                if (plugins := list(catalog.PLUGINS.values())) != self._plugins:
                    send_value(self.connection, plugins)  # first: the call may name their classes
                    self._plugins = plugins
                send_value(self.connection, (function, args))
        except OSError:
            raise WorkerDied("A worker process ended unexpectedly.") from None

    def receive(self) -> Any:
        """Wait for the answer, and raise what the call raised."""
        try:
            succeeded, answer = receive_value(self.connection)
        except (EOFError, OSError):
            raise WorkerDied("A worker process ended unexpectedly.") from None
        if not succeeded:
            raise answer
        return answer

    def call(self, function: Callable[..., T], *args: Any) -> T:
        """Call a function in the worker, and wait for its answer."""
        self.send(function, *args)
        answer: T = self.receive()
        return answer

    def cancel(self) -> None:
        """Ask the current call to stop at its next chance. Safe from any thread."""
        if self._sending.acquire(blocking=False):
            with contextlib.suppress(OSError):
                send_value(self.connection, None)
            self._sending.release()

    def kill(self) -> None:
        """End the process now. Safe from any thread."""
        self.process.kill()
        self.process.join()


def _serve(connection: Pipe, warm_up: Callable[[], object] | None) -> None:
    global _parent
    _parent = connection
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles Ctrl-C
    if sys.platform != "win32":
        signal.signal(signal.SIGHUP, signal.SIG_IGN)  # the parent also handles a closed terminal
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    if warm_up:
        warm_up()
    with contextlib.suppress(EOFError, OSError):
        while True:
            request = receive_value(connection)
            if isinstance(request, list):
                catalog.set_plugins(request)
            elif request:  # None cancels a call that has already ended
                send_value(connection, try_call(*request))
    os._exit(0)  # do not wait for this worker's own workers: they end when it does


def try_call(function: Callable[..., Any], args: tuple[Any, ...]) -> tuple[bool, Any]:
    """Make a call. Return (True, its answer), or (False, an error that can be pickled)."""
    try:
        return True, function(*args)
    except (InputError, Cancelled, WorkerDied, WorkerError) as error:
        return False, error
    except Exception:
        return False, WorkerError(traceback.format_exc())


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)


def send_value(connection: Pipe, value: Any) -> None:
    """Send a value through a pipe, and after it its large arrays."""
    large: list[memoryview] = []

    def keep_in_pickle(buffer: pickle.PickleBuffer) -> bool:
        if buffer.raw().nbytes < LARGE:
            return True
        large.append(buffer.raw())
        return False

    pickled = pickle.dumps(value, protocol=5, buffer_callback=keep_in_pickle)
    connection.send((pickled, [len(part) for part in large]))
    for part in large:
        connection.send_bytes(part)


def receive_value(connection: Pipe) -> Any:
    """Wait for what `send_value` sent."""
    pickled, sizes = connection.recv()
    large = [bytearray(size) for size in sizes]
    for part in large:
        connection.recv_bytes_into(part)
    return pickle.loads(pickled, buffers=large)
