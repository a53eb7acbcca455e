"""Calls functions in a worker process, in order, and delivers the answers as Qt events."""

import queue
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from app.pool.worker import Worker, WorkerDied
from app.run.frames import warm_up

PATIENCE = 1500  # milliseconds that a cancelled call gets before its process is ended
SEARCH_NICENESS, REPLAY_NICENESS = 10, 5  # painting comes first, then replays, then the search
OnError = Callable[[BaseException], None]


@dataclass(eq=False)
class Job:
    """A call, and what to do with its answer or its error."""

    function: Callable[..., Any]
    args: tuple[Any, ...]
    done: Callable[[Any], None] = lambda answer: None
    failed: OnError = lambda error: None
    retry: bool = False  # retry once if the worker dies; only for calls that need no earlier state
    cancelled: bool = False


class Channel(QObject):
    """A queue of calls to one worker. A thread waits for answers, so the window never blocks."""

    _answered = Signal(object, bool, object)

    def __init__(self, niceness: int = 0) -> None:
        super().__init__()
        self._niceness = niceness
        self._worker: Worker | None = None
        self.worker_number = 0  # goes up each time a worker dies, losing its runs, and is replaced
        self._jobs: queue.SimpleQueue[Job | None] = queue.SimpleQueue()
        self._current: Job | None = None
        self._lock = threading.Lock()
        self._closed = False
        self._answered.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    @property
    def worker(self) -> Worker:
        """The worker process, which is started when first needed."""
        self._worker = self._worker or Worker(warm_up, self._niceness)
        return self._worker

    def warm(self) -> None:
        """Start the process ahead of its first call."""
        self.submit(Job(warm_up, ()))

    def submit(self, job: Job) -> Job:
        self._jobs.put(job)
        return job

    def cancel(self, job: Job | None) -> None:
        """Drop a call's answer, and stop the call if it has begun."""
        if job is None:
            return
        with self._lock:
            job.cancelled = True
            if job is self._current:
                self.worker.cancel()
                QTimer.singleShot(PATIENCE, self, lambda: self._end_if_stuck(job))

    def close(self) -> None:
        with self._lock:
            self._closed = True
            if self._worker:
                self._worker.kill()
        self._jobs.put(None)
        self._thread.join()

    def _end_if_stuck(self, job: Job) -> None:
        with self._lock:
            if job is self._current:
                self.worker.kill()

    def _serve(self) -> None:
        while job := self._jobs.get():
            with self._lock:
                if job.cancelled or self._closed:
                    continue
                self._current, worker = job, self.worker
            try:
                succeeded, answer = True, worker.call(job.function, *job.args)
            except BaseException as error:
                succeeded, answer = False, error
            with self._lock:
                self._current = None
                if isinstance(answer, WorkerDied) and not self._closed:
                    self.worker.kill()
                    self._worker = Worker(warm_up, self._niceness)
                    self.worker_number += 1
            self._answered.emit(job, succeeded, answer)

    def _deliver(self, job: Job, succeeded: bool, answer: Any) -> None:
        if job.retry and isinstance(answer, WorkerDied):
            job.retry = False
            self.submit(job)
        elif not (job.cancelled or self._closed):
            (job.done if succeeded else job.failed)(answer)


@dataclass(frozen=True)
class Channels:
    """Search and replay have a process each, so a slow generation never stalls the stage."""

    search: Channel
    replay: Channel
    workers: int  # how many processes share the search's evaluations
