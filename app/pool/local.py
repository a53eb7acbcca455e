"""The pools that work on this machine. A task is a tuple of arguments for a function."""

import time
from collections import deque
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from multiprocessing.connection import wait
from typing import Any, Self, TypeVar

from app.pool.worker import Stuck, Worker, WorkerDied, stop_if_cancelled

T = TypeVar("T")
Tasks = Sequence[tuple[Any, ...]]
Numbered = Generator[tuple[int, T], None, None]  # yields each task's number with its result


class Pool:
    """Runs tasks in this process. Subclasses run them in parallel, with the same results."""

    def results(self, function: Callable[..., T], tasks: Tasks) -> Numbered[T]:
        """Yield each task's number and result, in the order in which the tasks finish."""
        for number, task in enumerate(tasks):
            if number:
                stop_if_cancelled()
            yield number, function(*task)

    def attempts(self, function: Callable[..., T], tasks: Tasks) -> Numbered[T | WorkerDied]:
        """Like `results`, but a task that kills its process has a `WorkerDied` as its result."""
        with ProcessPool(1) as separate:
            yield from separate.attempts(function, tasks)

    def map(self, function: Callable[..., T], tasks: Tasks) -> list[T]:
        """Every task's result, in order."""
        if len(tasks) == 1:
            return [function(*tasks[0])]
        done = dict(self.results(function, tasks))
        return [done[number] for number in range(len(tasks))]

    def close(self) -> None:
        """End the pool's processes."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class ProcessPool(Pool):
    """Starts its workers when they are first needed. If one dies, its task is tried once more."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.workers: list[Worker] = []
        self._worth_sending = False

    def map(self, function: Callable[..., T], tasks: Tasks) -> list[T]:
        """Time the first task. If it is too quick to be worth sending, run every task here."""
        if self._worth_sending or len(tasks) == 1:
            return super().map(function, tasks)
        started = time.perf_counter()
        first = function(*tasks[0])
        if time.perf_counter() - started < 0.002:  # seconds
            return [first, *Pool().map(function, tasks[1:])]
        self._worth_sending = True
        return [first, *super().map(function, tasks[1:])]

    def results(self, function: Callable[..., T], tasks: Tasks) -> Numbered[T]:
        with closing(self.attempts(function, tasks)) as attempts:
            for number, answer in attempts:
                if isinstance(answer, WorkerDied):
                    raise answer
                yield number, answer

    def attempts(self, function: Callable[..., T], tasks: Tasks) -> Numbered[T | WorkerDied]:
        waiting = deque(range(len(tasks)))
        busy: dict[Any, tuple[Worker, int]] = {}  # by connection: a worker, and its task's number
        retried: set[int] = set()

        def hand_out() -> None:
            while len(self.workers) < min(self.size, len(waiting) + len(busy)):
                self.workers.append(Worker())
            for worker in self.workers:
                if waiting and worker.connection not in busy:
                    number = waiting.popleft()
                    try:
                        worker.send(function, *tasks[number])
                    except WorkerDied:
                        worker.kill()  # `receive` then fails too, and the task is tried again
                    busy[worker.connection] = worker, number

        try:
            while waiting or busy:
                hand_out()
                for connection in wait(list(busy), timeout=0.05):
                    worker, number = busy.pop(connection)
                    try:
                        answer = worker.receive()
                    except WorkerDied as error:
                        self._discard(worker)
                        if number not in retried and not isinstance(error, Stuck):
                            retried.add(number)
                            waiting.appendleft(number)
                            continue
                        answer = error
                    hand_out()  # so that the workers are busy while the caller uses the answer
                    yield number, answer
                stop_if_cancelled()
        finally:
            for worker, _ in busy.values():  # their answers are no longer wanted
                self._discard(worker)

    def _discard(self, worker: Worker) -> None:
        worker.kill()
        self.workers.remove(worker)

    def close(self) -> None:
        while self.workers:
            self.workers.pop().kill()
