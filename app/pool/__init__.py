"""Where independent pieces of work are done: here, or in several processes."""

import os
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from multiprocessing.connection import wait
from typing import Any, Self, TypeVar

from algorithms.api import InputError
from app.pool.worker import Worker, WorkerDied, stop_if_cancelled

T = TypeVar("T")
Tasks = Sequence[tuple[Any, ...]]

MAX_WORKERS = 256


class Stuck(WorkerDied):
    """Raised by a task that cannot be stopped, to have its process ended. It is not tried again."""


def cores() -> int:
    """How many cores this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def check_workers(workers: int) -> None:
    """Refuse a number of workers that one machine cannot have."""
    if not 1 <= workers <= MAX_WORKERS:
        raise InputError(f"--workers must be from 1 to {MAX_WORKERS}, not {workers}.")


def make_pool(workers: int, cluster: str | None = None) -> "Pool":
    """A pool of so many local workers or, given a scheduler's address, of its workers."""
    if cluster is not None:
        from app.pool.cluster.pool import ClusterPool

        return ClusterPool(cluster)
    check_workers(workers)
    return ProcessPool(workers) if workers > 1 else Pool()


class Pool:
    """Does the work in this process. Subclasses spread it, with the same results."""

    def results(self, function: Callable[..., T], tasks: Tasks) -> Iterator[tuple[int, T]]:
        """Each task's number and result, as they finish."""
        for number, task in enumerate(tasks):
            if number:
                stop_if_cancelled()
            yield number, function(*task)

    def attempts(
        self, function: Callable[..., T], tasks: Tasks
    ) -> Iterator[tuple[int, T | WorkerDied]]:
        """As `results`, for tasks that may end their process. That is then the task's result."""
        with ProcessPool(1) as apart:
            yield from apart.attempts(function, tasks)

    def map(self, function: Callable[..., T], tasks: Tasks) -> list[T]:
        """Every task's result, in order."""
        if len(tasks) == 1:
            return [function(*tasks[0])]
        done = dict(self.results(function, tasks))
        return [done[number] for number in range(len(tasks))]

    def close(self) -> None:
        """End any processes."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class ProcessPool(Pool):
    """Workers start at the first job and stay warm. A dead one's task is tried once more."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.workers: list[Worker] = []
        self._worthwhile = False

    def map(self, function: Callable[..., T], tasks: Tasks) -> list[T]:
        """Work too light to repay the sending is done here."""
        if self._worthwhile or len(tasks) == 1:
            return super().map(function, tasks)
        started = time.perf_counter()
        first = function(*tasks[0])
        if time.perf_counter() - started < 0.002:
            return [first, *Pool().map(function, tasks[1:])]
        self._worthwhile = True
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
        waiting, idle = deque(range(len(tasks))), list(self.workers)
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
                        hand_out()  # so that it works while the answer is being used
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
