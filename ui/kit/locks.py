"""Lock files, which show whether a file belongs to a window that is still open."""

from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile


def acquire(path: Path) -> QLockFile:
    """Mark a file as this window's, until the lock is released or the process ends."""
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # a lock is stale only if its process has ended, whatever its age
    lock.tryLock(0)
    return lock


def is_locked(path: Path) -> bool:
    """Whether an open window, this one included, has marked a file as its own."""
    lock = acquire(path)
    locked = lock.error() == QLockFile.LockError.LockFailedError
    lock.unlock()
    return locked
