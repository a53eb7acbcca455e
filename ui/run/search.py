"""The window's end of a run in a worker: one request in flight, and a copy of the record."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from algorithms.api import InputError
from app.pool.worker import WorkerDied
from app.run import Run, frames
from app.run.frames import Call, Frame
from app.run.record import Delta, Record
from app.spec import Spec
from ui.run.channel import Channels, Job
from ui.run.player import Cut


class Request(NamedTuple):
    """Calls of the run, and how the stage should greet the frame that results."""

    calls: list[Call]
    cut: Cut | None = None
    edit: bool = False
    """Whether it is a change by the user."""
    replaces: object = None
    """A waiting request with the same mark is dropped: only a slider's last value matters."""


class Search:
    """After any failure the worker gets the record again, so nothing is lost or done twice."""

    def __init__(
        self,
        channels: Channels,
        lane: int,
        record: Record,
        arrived: Callable[[Frame, Request | None], None],
        failed: Callable[[BaseException], None],
    ) -> None:
        self._channels, self._lane, self.record = channels, lane, record
        self._arrived, self._failed = arrived, failed
        self._waiting: deque[Request] = deque()
        self._job: Job | None = None
        self._sent: Request | None = None
        self._held_in: int | None = None
        self._retried = False
        self._fresh = True
        self.closed = False
        self._send_next()

    @property
    def idle(self) -> bool:
        """Whether every request has been answered."""
        return self._job is None

    @property
    def editing(self) -> bool:
        """Whether a change by the user has yet to reach the record."""
        return any(request and request.edit for request in (self._sent, *self._waiting))

    @property
    def wanted(self) -> Spec:
        """The settings, with the changes that are still on their way."""
        spec = self.record.current
        for request in filter(None, (self._sent, *self._waiting)):
            for method, *args in request.calls:
                if method is Run.change:
                    spec = spec.changed(*args)
        return spec

    def request(self, request: Request) -> None:
        """Queue a request behind any others."""
        if self._waiting and request.replaces and self._waiting[-1].replaces == request.replaces:
            self._waiting.pop()
        self._waiting.append(request)
        self._send_next()

    def verify(self, then: Callable[[bool], None]) -> None:
        """Ask whether the champion scores here as the record says."""
        self._channels.search.submit(Job(frames.reproduces, (self._lane,), then, lambda _: None))

    def stop(self) -> None:
        """Give up whatever is under way. The record stays as last reported."""
        self._channels.search.cancel(self._job)
        self._waiting.clear()
        self._job = self._held_in = None

    def close(self) -> None:
        """Stop for good: the lane in the worker now belongs to another run."""
        self.closed = True
        self.stop()

    def _send_next(self) -> None:
        channel = self._channels.search
        if self.closed or self._job or not (self._waiting or self._fresh):
            return
        request = None
        if self._held_in != channel.lives:
            self._held_in = channel.lives
            call: Call = frames.load, self._lane, self.record.copy(), self._channels.workers
        else:
            request = self._waiting.popleft()
            call = frames.work, self._lane, request.calls
        self._sent = request
        self._job = channel.submit(
            Job(
                call[0],
                call[1:],
                lambda answer: self._done(request, *answer),
                lambda error: self._fail(request, error),
            )
        )

    def _done(self, request: Request | None, frame: Frame, delta: Delta) -> None:
        self._job = self._sent = None
        self.record.absorb(delta)
        fresh, self._fresh = self._fresh, False
        if request:
            self._retried = False
        self._send_next()
        if request or fresh:
            self._arrived(frame, request)

    def _fail(self, request: Request | None, error: BaseException) -> None:
        self._job = self._sent = None
        lost = isinstance(error, WorkerDied) or self._held_in != self._channels.search.lives
        self._held_in = None
        if lost and not self._retried:
            self._retried = True
            if request:
                self._waiting.appendleft(request)
        else:
            self._retried = self._fresh = False
            if not (request and isinstance(error, InputError)):
                self._waiting.clear()
            self._failed(error)
        self._send_next()
