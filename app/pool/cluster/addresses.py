"""Reads a scheduler's address, and checks that Dask is installed."""

import re
from importlib.util import find_spec
from typing import NamedTuple

from algorithms.api import InputError

ADDRESS = re.compile(r"(?:(tcp|tls)://)?(\[[0-9a-fA-F:]+\]|[\w.-]+):(\d{1,5})")


class Address(NamedTuple):
    scheme: str  # empty if the user typed none
    host: str
    port: int

    def __str__(self) -> str:
        return f"{self.scheme}://{self.host}:{self.port}".removeprefix("://")


def read_address(typed: str) -> Address:
    match = ADDRESS.fullmatch(typed)
    if not match or int(match[3]) > 65535:
        raise InputError(f"A scheduler's address is like tls://HOST:8786, not {typed!r}.")
    return Address(match[1] or "", match[2], int(match[3]))


def require(package: str) -> None:
    """Raise `InputError` if this package, which clusters need, is not installed."""
    if not find_spec(package):
        raise InputError("A cluster needs Dask and its tools: python3 launch.py setup cluster")
