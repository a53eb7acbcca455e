"""Limits linear algebra to one thread, so that every process adds numbers in the same order."""

import os


def limit_threads() -> None:
    """This affects processes started from now on, and this one if NumPy is not yet imported."""
    for library in ("OPENBLAS", "OMP", "MKL"):
        os.environ[f"{library}_NUM_THREADS"] = "1"
