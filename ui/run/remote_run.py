"""A run that is computed in the search worker, as the window sees it."""

from collections import deque
from collections.abc import Callable

from algorithms.api import InputError
from app.pool.worker import WorkerDied
from app.run import Run, frames
from app.run.frames import Frame
from app.run.record import Record, RecordUpdate
from app.spec import Spec
from ui.run.channel import Channels, Job, OnError
from ui.run.requests import Request

OnFrame = Callable[[Frame, Request | None], None]


class RemoteRun:
    """Sends one request at a time, and keeps a copy of the record up to date with the answers.

    After any failure the worker gets the record again, so nothing is lost or done twice.
    """

    def __init__(
        self, channels: Channels, lane: int, record: Record, arrived: OnFrame, failed: OnError
    ) -> None:
        self._channels, self._lane, self.record = channels, lane, record
        self._arrived, self._failed = arrived, failed
        self._waiting: deque[Request] = deque()
        self.job: Job | None = None  # the call that the worker has yet to answer
        self._sent: Request | None = None
        self._loaded_in: int | None = None  # `worker_number` when the run was last loaded
        self._retried = False
        self._needs_first_frame = True
        self.closed = False
        self._send_next()

    @property
    def editing(self) -> bool:
        """Whether a change by the user has yet to reach the record."""
        return any(request and request.edit for request in (self._sent, *self._waiting))

    @property
    def spec(self) -> Spec:
        """The current settings, including changes that the worker has yet to apply."""
        spec = self.record.current
        for request in filter(None, (self._sent, *self._waiting)):
            for method, *args in request.calls:
                if method is Run.change:
                    spec = spec.changed(*args)
        return spec

    def request(self, request: Request) -> None:
        if self._waiting and request.key and self._waiting[-1].key == request.key:
            self._waiting.pop()
        self._waiting.append(request)
        self._send_next()

    def stop(self) -> None:
        """Cancel every request. The record stays as the worker last reported it."""
        self._channels.search.cancel(self.job)
        self._waiting.clear()
        self.job = self._loaded_in = None

    def close(self) -> None:
        """Stop permanently, because another run is about to take this lane in the worker."""
        self.closed = True
        self.stop()

    def _send_next(self) -> None:
        channel = self._channels.search
        if self.closed or self.job or not (self._waiting or self._needs_first_frame):
            return
        if self._loaded_in != channel.worker_number:
            self._loaded_in = channel.worker_number
            self._sent = None
            job = Job(frames.load, (self._lane, self.record.copy(), self._channels.workers))
        else:
            self._sent = self._waiting.popleft()
            job = Job(frames.work, (self._lane, self._sent.calls))
        job.done = lambda answer: self._done(self._sent, *answer)
        job.failed = lambda error: self._fail(self._sent, error)
        self.job = channel.submit(job)

    def _done(self, request: Request | None, frame: Frame, update: RecordUpdate) -> None:
        self.job = self._sent = None
        self.record.apply_update(update)
        first = self._needs_first_frame
        self._needs_first_frame = False
        if request:
            self._retried = False
        self._send_next()
        if request or first:
            self._arrived(frame, request)

    def _fail(self, request: Request | None, error: BaseException) -> None:
        self.job = self._sent = None
        replaced = self._loaded_in != self._channels.search.worker_number
        self._loaded_in = None
        if (replaced or isinstance(error, WorkerDied)) and not self._retried:
            self._retried = True
            if request:
                self._waiting.appendleft(request)
        else:
            self._retried = self._needs_first_frame = False
            if not (request and isinstance(error, InputError)):
                self._waiting.clear()
            self._failed(error)
        self._send_next()
