"""The pools that work on this machine. A task is a tuple of arguments for a function."""

import time
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from multiprocessing.connection import wait
from typing import Any, Self, TypeVar

from app.pool.worker import Stuck, Worker, WorkerDied, stop_if_cancelled

T = TypeVar("T")
Tasks = Sequence[tuple[Any, ...]]


class Pool:
    """Does the work in this process. Subclasses spread it, with the same results."""

    def results(self, function: Callable[..., T], tasks: Tasks) -> Iterator[tuple[int, T]]:
        """Yield each task's number and result, in the order in which the tasks finish."""
        for number, task in enumerate(tasks):
            if number:
                stop_if_cancelled()
            yield number, function(*task)

    def attempts(
        self, function: Callable[..., T], tasks: Tasks
    ) -> Iterator[tuple[int, T | WorkerDied]]:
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
        """Time the first task. If sending it would cost more than doing it, do them all here."""
        if self._worth_sending or len(tasks) == 1:
            return super().map(function, tasks)
        started = time.perf_counter()
        first = function(*tasks[0])
        if time.perf_counter() - started < 0.002:
            return [first, *Pool().map(function, tasks[1:])]
        self._worth_sending = True
        return [first, *super().map(function, tasks[1:])]

    def results(self, function: Callable[..., T], tasks: Tasks) -> Iterator[tuple[int, T]]:
        with closing(self.attempts(function, tasks)) as attempts:
            for number, answer in attempts:
                if isinstance(answer, WorkerDied):
                    raise answer
                yield number, answer

    def attempts(
        self, function: Callable[..., T], tasks: Tasks
    ) -> Generator[tuple[int, T | WorkerDied], None, None]:
        while len(self.workers) < min(self.size, len(tasks)):
            self.workers.append(Worker())
        waiting = deque(range(len(tasks)))
        idle = list(self.workers)
        busy: dict[Any, tuple[Worker, int]] = {}
        retried: set[int] = set()
        lost: deque[tuple[int, WorkerDied]] = deque()

        def replace(worker: Worker, number: int, error: WorkerDied) -> None:
            worker.kill()
            self.workers.remove(worker)
            if number in retried or isinstance(error, Stuck):
                lost.append((number, error))
            else:
                retried.add(number)
                waiting.appendleft(number)
            if waiting:
                self.workers.append(Worker())
                idle.append(self.workers[-1])

        def hand_out() -> None:
            while waiting and idle:
                worker, number = idle.pop(), waiting.popleft()
                try:
                    worker.send(function, *tasks[number])
                    busy[worker.connection] = worker, number
                except WorkerDied as error:
                    replace(worker, number, error)

        try:
            while waiting or busy:
                hand_out()
                for connection in wait(list(busy), timeout=0.05):
                    worker, number = busy.pop(connection)
                    try:
                        answer = worker.receive()
                    except WorkerDied as error:
                        replace(worker, number, error)
                    else:
                        idle.append(worker)
                        hand_out()  # so that the worker is busy while the caller uses the answer
                        yield number, answer
                while lost:
                    yield lost.popleft()
                stop_if_cancelled()
        finally:
            for worker, _ in busy.values():  # their answers are no longer wanted
                worker.kill()
                self.workers.remove(worker)

    def close(self) -> None:
        while self.workers:
            self.workers.pop().kill()
