"""A pool whose workers belong to a Dask scheduler."""

import itertools
import logging
import multiprocessing.util
import pickle
import queue
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import suppress
from functools import cache
from importlib import metadata
from typing import Any, TypeVar

from algorithms.api import InputError
from app import catalog
from app.pool import Pool, ProcessPool, Tasks
from app.pool.cluster import key
from app.pool.cluster.addresses import Address, read_address, require
from app.pool.worker import WorkerDied, attempt, stop_if_cancelled
from app.student_code import Plugin
from app.versions import versions

T = TypeVar("T")

PATIENCE = 6.0
"""Seconds for a scheduler to answer, and again for it to have a worker."""
DESERTED = 60.0
"""Seconds for which work waits once every worker has gone."""

_one_at_a_time = threading.Lock()


class ClusterPool(Pool):
    """Dask gives a dead worker's tasks to the others."""

    def __init__(self, typed: str) -> None:
        address = read_address(typed)
        require("distributed")
        import distributed

        logging.getLogger("distributed").setLevel(logging.CRITICAL)  # we give the reasons
        warnings.filterwarnings("ignore", module="distributed")
        self.address, security = _way_in(address)
        try:
            self.client = _in_time(
                distributed.Client,
                str(self.address),
                security=security,
                timeout=PATIENCE,
                set_as_default=False,
            )
        except Exception as error:
            raise InputError(
                f"No Dask scheduler answers at {self.address}, or it does not admit this machine. "
                f"One that has a key needs tls://, and a copy of that key at {key.key_path()}."
            ) from error
        if self.address.scheme == "tcp":
            print(
                f"The scheduler at {self.address} asks for no key, so anyone who reaches it can "
                "run code on its workers and here. `twoclocks cluster` starts one that does ask.",
                file=sys.stderr,
            )
        try:
            self._check_workers()
        except BaseException:
            self.close()
            raise

    def map(self, function: Callable[..., T], tasks: Tasks) -> list[T]:
        """Pieces travel in batches, a few for each worker, since a trip costs milliseconds."""
        size = max(1, -(-len(tasks) // (2 * self.size)))
        batches = [(function, tasks[i : i + size]) for i in range(0, len(tasks), size)]
        done = dict(self.results(_batch, batches))
        return [result for number in range(len(batches)) for result in done[number]]

    def attempts(
        self, function: Callable[..., T], tasks: Tasks
    ) -> Iterator[tuple[int, T | WorkerDied]]:
        """Each is done in a child of a Dask worker, so that no task can take the cluster down."""
        return self.results(_attempt_apart, [(function, task) for task in tasks])

    def results(self, function: Callable[..., T], tasks: Tasks) -> Iterator[tuple[int, T]]:
        from distributed import KilledWorker

        waiting, finished = enumerate(tasks), queue.SimpleQueue[Any]()
        busy: dict[Any, int] = {}
        context = versions(), list(catalog.PLUGINS.values())
        try:
            while True:
                for number, task in itertools.islice(waiting, max(0, 4 * self.size - len(busy))):
                    call = pickle.dumps((function, task))
                    future = self.client.submit(_serve, pickle.dumps(context), call, pure=False)
                    busy[future] = number
                    future.add_done_callback(finished.put)
                if not busy:
                    return
                future = self._next(finished)
                try:
                    succeeded, answer = pickle.loads(future.result())
                except KilledWorker:
                    raise WorkerDied("One task ended several of the cluster's workers.") from None
                except Exception as error:
                    raise self._lost(error) from None
                if not succeeded:
                    raise answer
                yield busy.pop(future), answer
        finally:
            for future in busy:
                future.release()

    def close(self) -> None:
        with suppress(Exception):  # the scheduler may have gone
            _in_time(self.client.close)

    def _next(self, finished: "queue.SimpleQueue[Any]") -> Any:
        """Wait for a task to finish, but not for a cluster that has gone."""
        last_seen = time.monotonic()
        while True:
            try:
                return finished.get(timeout=1)
            except queue.Empty:
                stop_if_cancelled()
            if count := self._count():
                self.size, last_seen = count, time.monotonic()
            elif time.monotonic() - last_seen > DESERTED:
                raise InputError(
                    f"The scheduler at {self.address} has no workers left, or is silent."
                )

    def _count(self) -> int:
        try:
            return len(_in_time(self.client.nthreads))
        except TimeoutError:  # it may only be busy
            return 0
        except Exception as error:
            raise self._lost(error) from None

    def _lost(self, error: Exception) -> InputError:
        return InputError(
            f"The cluster at {self.address} failed: {str(error)[:300] or 'no answer'}"
        )

    def _check_workers(self) -> None:
        deadline = time.monotonic() + PATIENCE
        while not (count := self._count()):
            if time.monotonic() > deadline:
                raise InputError(
                    f"The scheduler at {self.address} has no workers. "
                    f"Start some with: {self._how_to_work} {self.address}"
                )
            time.sleep(0.2)
        self.size = count
        try:
            dask = _in_time(self.client.get_versions)
            installed = self._ask(metadata.version, "twoclocks")  # which any Python can answer
            theirs = self._ask(versions)
        except Exception as error:
            raise self._lost(error) from None
        ours = {"Dask": dask["client"]["packages"]["distributed"]}
        for place, found in {"the scheduler": dask["scheduler"], **dask["workers"]}.items():
            _require_same(place, ours, {"Dask": found["packages"]["distributed"]})
        for worker, found in theirs.items():
            if not isinstance(found, dict):
                found = {
                    "Two Clocks": installed[worker] if type(installed[worker]) is str else None
                }
            _require_same(f"the worker {worker}", versions(), found)

    @property
    def _how_to_work(self) -> str:
        return "dask worker" if self.address.scheme == "tcp" else "twoclocks cluster workers"

    def _ask(self, function: Callable[..., Any], *args: Any) -> dict[str, Any]:
        return dict(_in_time(self.client.run, function, *args, on_error="return"))


def _way_in(address: Address) -> tuple[Address, Any]:
    """The address with its scheme, and Dask's security: our key, or else its own configuration."""
    from distributed import Security

    own, has_key = Security(), key.key_path().exists()
    scheme = address.scheme or ("tls" if has_key or own.require_encryption else "tcp")
    use_key = scheme == "tls" and (has_key or not own.tls_ca_file)
    return address._replace(scheme=scheme), key.security() if use_key else own


def _in_time(function: Callable[..., Any], *args: Any, **options: Any) -> Any:
    """Dask would wait for ever on a port that accepts a connection and then says nothing."""
    answer: Future[Any] = Future()

    def call() -> None:
        try:
            answer.set_result(function(*args, **options))
        except Exception as error:
            answer.set_exception(error)

    threading.Thread(target=call, daemon=True).start()
    return answer.result(PATIENCE)


def _require_same(place: str, ours: Mapping[str, str], theirs: Mapping[str, Any]) -> None:
    for name, version in ours.items():
        if theirs.get(name) != version:
            raise InputError(
                f"Version mismatch: this machine has {name} {version}, but {place} has "
                f"{theirs.get(name) or 'none'}. Install the same versions everywhere."
            )


def _serve(context: bytes, call: bytes) -> bytes:
    """On a Dask worker. It may have joined late, or have several threads."""

    def work() -> Any:
        plugins: list[Plugin]
        wanted, plugins = pickle.loads(context)
        _require_same("a worker", wanted, versions())
        catalog.set_plugins(plugins)
        function, task = pickle.loads(call)
        return function(*task)

    with _one_at_a_time:
        return pickle.dumps(attempt(work, ()))


def _attempt_apart(function: Callable[..., T], task: tuple[Any, ...]) -> T | WorkerDied:
    ((_, answer),) = _child().attempts(function, [task])
    return answer


@cache
def _child() -> ProcessPool:
    """On a Dask worker: one process, kept warm, which ends when the worker does."""
    multiprocessing.current_process().daemon = False  # under a nanny, it could have no children
    pool = ProcessPool(1)
    multiprocessing.util.Finalize(None, pool.close, exitpriority=0)
    return pool


def _batch(function: Callable[..., T], tasks: Tasks) -> list[T]:
    return [function(*task) for task in tasks]
