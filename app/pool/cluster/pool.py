"""A pool whose workers belong to a Dask scheduler."""

import itertools
import logging
import math
import multiprocessing.util
import pickle
import queue
import sys
import threading
import time
import warnings
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from contextlib import suppress
from functools import cache
from importlib import metadata
from typing import Any, TypeVar

from algorithms.api import InputError
from app import catalog
from app.pool.cluster import key
from app.pool.cluster.addresses import Address, read_address, require
from app.pool.local import Numbered, Pool, ProcessPool, Tasks
from app.pool.worker import WorkerDied, stop_if_cancelled, try_call
from app.versions import versions

T = TypeVar("T")

TIMEOUT = 6.0  # seconds to wait for a scheduler to answer, and then for it to have a worker
NO_WORKERS_TIMEOUT = 60.0  # seconds to wait for a new worker after the last one has gone

_one_at_a_time = threading.Lock()


class ClusterPool(Pool):
    """Runs tasks on a Dask cluster. If a worker dies, Dask gives its tasks to the others."""

    def __init__(self, typed: str) -> None:
        address = read_address(typed)
        require("distributed")
        import distributed

        # Our own messages explain errors.
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
        warnings.filterwarnings("ignore", module="distributed")
        self.address, security = _choose_security(address)
        options = {"security": security, "timeout": TIMEOUT, "set_as_default": False}
        try:
            self.client = _with_timeout(distributed.Client, str(self.address), **options)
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
        """Send the tasks in batches, two for each worker, since each trip costs milliseconds."""
        size = max(1, math.ceil(len(tasks) / (2 * self.size)))
        batches = [(function, tasks[i : i + size]) for i in range(0, len(tasks), size)]
        done = dict(self.results(Pool().map, batches))
        return [result for number in range(len(batches)) for result in done[number]]

    def attempts(self, function: Callable[..., T], tasks: Tasks) -> Numbered[T | WorkerDied]:
        """Run each task in a child of a Dask worker, so that a crash cannot harm the cluster."""
        return self.results(_attempt_in_child, [(function, task) for task in tasks])

    def results(self, function: Callable[..., T], tasks: Tasks) -> Numbered[T]:
        from distributed import KilledWorker

        waiting = enumerate(tasks)
        finished = queue.SimpleQueue[Any]()
        busy: dict[Any, int] = {}
        context = pickle.dumps((versions(), list(catalog.PLUGINS.values())))
        try:
            while True:
                for number, task in itertools.islice(waiting, max(0, 4 * self.size - len(busy))):
                    call = pickle.dumps((function, task))
                    future = self.client.submit(_serve, context, call, pure=False)
                    busy[future] = number
                    future.add_done_callback(finished.put)
                if not busy:
                    return
                future = self._next_finished(finished)
                try:
                    succeeded, answer = pickle.loads(future.result())
                except KilledWorker:
                    raise WorkerDied("One task ended several of the cluster's workers.") from None
                except Exception as error:
                    raise self._failure(error) from None
                if not succeeded:
                    raise answer
                yield busy.pop(future), answer
        finally:
            for future in busy:
                future.release()

    def close(self) -> None:
        with suppress(Exception):  # the scheduler may have gone
            _with_timeout(self.client.close)

    def _next_finished(self, finished: "queue.SimpleQueue[Any]") -> Any:
        """Wait for a task to finish. Raise `InputError` if the cluster has no workers for long."""
        last_seen = time.monotonic()
        while True:
            try:
                return finished.get(timeout=1)
            except queue.Empty:
                stop_if_cancelled()
            if count := self._count_workers():
                self.size, last_seen = count, time.monotonic()
            elif time.monotonic() - last_seen > NO_WORKERS_TIMEOUT:
                raise InputError(
                    f"The scheduler at {self.address} has no workers left, or is silent."
                )

    def _count_workers(self) -> int:
        try:
            return len(_with_timeout(self.client.nthreads))
        except TimeoutError:  # it may only be busy
            return 0
        except Exception as error:
            raise self._failure(error) from None

    def _failure(self, error: Exception) -> InputError:
        reason = str(error)[:300] or "no answer"
        return InputError(f"The cluster at {self.address} failed: {reason}")

    def _check_workers(self) -> None:
        deadline = time.monotonic() + TIMEOUT
        while not (count := self._count_workers()):
            if time.monotonic() > deadline:
                has_key = self.address.scheme != "tcp"
                start = "twoclocks cluster workers" if has_key else "dask worker"
                raise InputError(
                    f"The scheduler at {self.address} has no workers. "
                    f"Start some with: {start} {self.address}"
                )
            time.sleep(0.2)
        self.size = count
        try:
            dask = _with_timeout(self.client.get_versions)
            # This works even on a worker that has none of our code.
            installed = self._on_every_worker(metadata.version, "twoclocks")
            theirs = self._on_every_worker(versions)
        except Exception as error:
            raise self._failure(error) from None
        ours = {"Dask": dask["client"]["packages"]["distributed"]}
        for place, found in {"the scheduler": dask["scheduler"], **dask["workers"]}.items():
            _require_same(place, ours, {"Dask": found["packages"]["distributed"]})
        for worker, found in theirs.items():
            if not isinstance(found, dict):  # an error: it has another Two Clocks, or none
                version = installed[worker]
                found = {"Two Clocks": version if isinstance(version, str) else None}
            _require_same(f"the worker {worker}", versions(), found)

    def _on_every_worker(self, function: Callable[..., Any], *args: Any) -> dict[str, Any]:
        return dict(_with_timeout(self.client.run, function, *args, on_error="return"))


def _choose_security(address: Address) -> tuple[Address, Any]:
    """Complete the address with a scheme. Secure it with our key, or else as Dask is configured."""
    from distributed import Security

    configured, has_key = Security(), key.key_path().exists()
    scheme = address.scheme or ("tls" if has_key or configured.require_encryption else "tcp")
    use_key = scheme == "tls" and (has_key or not configured.tls_ca_file)
    return address._replace(scheme=scheme), key.security() if use_key else configured


def _with_timeout(function: Callable[..., Any], *args: Any, **options: Any) -> Any:
    """Call with a timeout. Dask would wait for ever on a port that accepts but never replies."""
    answer: Future[Any] = Future()

    def call() -> None:
        try:
            answer.set_result(function(*args, **options))
        except Exception as error:
            answer.set_exception(error)

    threading.Thread(target=call, daemon=True).start()
    return answer.result(TIMEOUT)


def _require_same(place: str, ours: Mapping[str, str], theirs: Mapping[str, Any]) -> None:
    for name, version in ours.items():
        if theirs.get(name) != version:
            raise InputError(
                f"Version mismatch: this machine has {name} {version}, but {place} has "
                f"{theirs.get(name) or 'none'}. Install the same versions everywhere."
            )


def _serve(context: bytes, call: bytes) -> bytes:
    """Run a call on a Dask worker, which may have joined late or have several threads."""

    def work() -> Any:
        wanted, plugins = pickle.loads(context)
        _require_same("a worker", wanted, versions())
        catalog.set_plugins(plugins)
        function, task = pickle.loads(call)
        return function(*task)

    with _one_at_a_time:
        return pickle.dumps(try_call(work, ()))


def _attempt_in_child(function: Callable[..., T], task: tuple[Any, ...]) -> T | WorkerDied:
    ((_, answer),) = _child().attempts(function, [task])
    return answer


@cache
def _child() -> ProcessPool:
    """A Dask worker's one child process, which is reused and ends when the worker does."""
    multiprocessing.current_process().daemon = False  # a daemon process may not have children
    pool = ProcessPool(1)
    multiprocessing.util.Finalize(None, pool.close, exitpriority=0)
    return pool
