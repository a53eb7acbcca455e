"""Values through a pipe between this program's own processes."""

import pickle
from multiprocessing.connection import Connection
from typing import Any

LARGE = 100_000
"""An array of so many bytes goes as it lies: pickling it would hold up the window's thread."""


def send(connection: "Connection[Any, Any]", value: Any) -> None:
    """Send a value, and after it its large arrays."""
    large: list[memoryview] = []

    def inline(buffer: pickle.PickleBuffer) -> bool:
        if not (small := buffer.raw().nbytes < LARGE):
            large.append(buffer.raw())
        return small

    pickled = pickle.dumps(value, protocol=5, buffer_callback=inline)
    connection.send((pickled, [len(part) for part in large]))
    for part in large:
        connection.send_bytes(part)


def receive(connection: "Connection[Any, Any]") -> Any:
    """Wait for what `send` sent."""
    pickled, sizes = connection.recv()
    large = []
    for size in sizes:
        large.append(part := bytearray(size))
        connection.recv_bytes_into(part)
    return pickle.loads(pickled, buffers=large)
