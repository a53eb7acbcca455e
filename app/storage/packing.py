"""Splits plain state into strict JSON and one flat array for each type of number, and back."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from algorithms.api import Array

MAX_KEYS = 10_000
MAX_DIMENSIONS = 8
MAX_EMPTY_SIDE = 100_000  # an empty array with a huge dimension would fill the memory as a list


class Packer:
    """Replaces each array by a reference into the flat array of its type."""

    def __init__(self) -> None:
        self._parts: dict[str, list[Array]] = {}
        self._used: dict[str, int] = {}

    def pack(self, value: Any) -> Any:
        """The value as strict JSON."""
        if isinstance(value, dict):
            return {str(key): self.pack(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [self.pack(item) for item in value]
        if isinstance(value, np.generic):
            return self.pack(value.item())
        if isinstance(value, float) and not math.isfinite(value):
            return {"$float": str(value)}
        if isinstance(value, np.ndarray):
            kind = value.dtype.name
            start = self._used.get(kind, 0)
            self._used[kind] = start + value.size
            self._parts.setdefault(kind, []).append(value.ravel())
            return {"$array": kind, "start": start, "shape": list(value.shape)}
        return value

    def arrays(self) -> dict[str, Array]:
        """The flat arrays, by the name of their type."""
        return {kind: np.concatenate(parts) for kind, parts in self._parts.items()}


class Unpacker:
    """Undoes `Packer`. It refuses overlapping references, which could fill the memory."""

    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self._arrays = arrays
        self._used: dict[str, int] = {}

    def unpack(self, value: dict[str, Any]) -> Any:
        """An `object_hook` for `json.loads`."""
        if len(value) > MAX_KEYS:
            raise ValueError(f"one of its objects has more than {MAX_KEYS:,} keys")
        if "$float" in value:
            return float(value["$float"])
        if "$array" not in value:
            return value
        kind, start, shape = value["$array"], value["start"], value["shape"]
        if not _is_shape(shape):
            raise ValueError("an array has an impossible shape")
        if start < self._used.get(kind, 0):
            raise ValueError("its arrays overlap")
        self._used[kind] = end = start + math.prod(shape)
        if end > len(self._arrays[kind]):
            raise ValueError("an array is cut short")
        return self._arrays[kind][start:end].reshape(shape)


def _is_shape(shape: Any) -> bool:
    if len(shape) > MAX_DIMENSIONS or not all(type(side) is int and side >= 0 for side in shape):
        return False
    return all(shape) or math.prod(filter(None, shape)) <= MAX_EMPTY_SIDE
