"""Sends values through a pipe between this program's own processes."""

import pickle
from multiprocessing.connection import Connection
from typing import Any

LARGE = 100_000
"""An array of this many bytes is sent raw, because unpickling it would hold up the window."""


def send(connection: "Connection[Any, Any]", value: Any) -> None:
    """Send a value, and after it its large arrays."""
    large: list[memoryview] = []

    def keep_in_pickle(buffer: pickle.PickleBuffer) -> bool:
        if buffer.raw().nbytes < LARGE:
            return True
        large.append(buffer.raw())
        return False

    pickled = pickle.dumps(value, protocol=5, buffer_callback=keep_in_pickle)
    connection.send((pickled, [len(part) for part in large]))
    for part in large:
        connection.send_bytes(part)


def receive(connection: "Connection[Any, Any]") -> Any:
    """Wait for what `send` sent."""
    pickled, sizes = connection.recv()
    large = [bytearray(size) for size in sizes]
    for part in large:
        connection.recv_bytes_into(part)
    return pickle.loads(pickled, buffers=large)
