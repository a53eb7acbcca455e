"""Pools run independent tasks: in this process, in worker processes, or on a cluster."""

import os

from algorithms.api import InputError
from app.pool.local import Pool, ProcessPool

__all__ = ["MAX_WORKERS", "Pool", "check_workers", "cores", "make_pool"]

MAX_WORKERS = 256


def cores() -> int:
    """How many cores this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def check_workers(workers: int) -> None:
    if not 1 <= workers <= MAX_WORKERS:
        raise InputError(f"--workers must be from 1 to {MAX_WORKERS}, not {workers}.")


def make_pool(workers: int, cluster: str | None = None) -> Pool:
    """A pool of `workers` local processes, or of the workers of the scheduler at `cluster`."""
    if cluster is not None:
        from app.pool.cluster.pool import ClusterPool

        return ClusterPool(cluster)
    check_workers(workers)
    return ProcessPool(workers) if workers > 1 else Pool()
