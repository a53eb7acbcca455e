"""A saved run's container: a zip of `run.json` and one flat array for each type of number."""

import json
import tokenize
import zipfile
from pathlib import Path
from typing import Any

import numpy as np

from algorithms.api import Array, InputError
from app.storage.atomic import replacing
from app.storage.packing import Packer, Unpacker

FORMAT = 2
MAX_BYTES = 500_000_000
MAX_JSON_BYTES = 40_000_000
_INDEX = "run.json"
_METHODS = zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED


def write(path: Path, contents: dict[str, Any]) -> None:
    """Write JSON values and arrays. If that fails, an earlier file stays whole."""
    packer = Packer()
    index = json.dumps(packer.pack(contents), allow_nan=False)
    arrays = packer.arrays()
    size = len(index) + sum(array.nbytes + 128 for array in arrays.values())
    if size > MAX_BYTES or len(index) > MAX_JSON_BYTES:
        raise InputError(
            f"Cannot write {path}: the run is too large to open again. Export it as CSV."
        )
    method = zipfile.ZIP_DEFLATED if size < 8_000_000 else zipfile.ZIP_STORED
    with replacing(path) as scratch, zipfile.ZipFile(scratch, "w", method, compresslevel=1) as file:
        file.writestr(_INDEX, index)
        for kind, array in arrays.items():
            with file.open(f"arrays/{kind}.npy", "w") as member:
                np.save(member, array, allow_pickle=False)
        file.comment = _seal(file)


def _seal(file: zipfile.ZipFile) -> bytes:
    """The seal: the members' checksums, stored in the zip's comment to detect any editing."""
    return " ".join(f"{member.CRC:08x}" for member in file.infolist()).encode()


def read(path: Path) -> tuple[Any, bool]:
    """A file's contents, and whether it is sealed: that is, unedited since it was saved."""
    if not path.is_file():
        raise InputError(f"There is no file {path}.")
    if not zipfile.is_zipfile(path):
        with path.open("rb") as start:
            cut_short = start.read(2) == b"PK"
        raise InputError(f"{path} is {'cut short' if cut_short else 'not a Two Clocks run'}.")
    with zipfile.ZipFile(path) as file:
        members = {member.filename: member for member in file.infolist()}
        if _INDEX not in members:
            raise InputError(f"{path} is not a Two Clocks run.")
        if sum(member.file_size for member in file.infolist()) > MAX_BYTES:
            raise InputError(f"{path} unpacks to more than {MAX_BYTES // 10**6} MB.")
        if members[_INDEX].file_size > MAX_JSON_BYTES:
            raise InputError(f"{path} holds more than {MAX_JSON_BYTES // 10**6} MB of JSON.")
        if any(member.compress_type not in _METHODS for member in members.values()):
            raise ValueError("it is packed by another method than deflate")
        with file.open(_INDEX) as text:  # with no size, `read` unpacks past the size declared
            index = text.read(members[_INDEX].file_size + 1)
        _check_format(path, json.loads(index))
        names = [name for name in members if name.startswith("arrays/") and name.endswith(".npy")]
        arrays = {Path(name).stem: _array(file, name) for name in names}
        sealed = file.comment == _seal(file)
    return json.loads(index, object_hook=Unpacker(arrays).unpack), sealed


def _array(file: zipfile.ZipFile, name: str) -> Array:
    with file.open(name) as member:
        try:
            array = np.lib.format.read_array(member, allow_pickle=False)
        except (MemoryError, SyntaxError, tokenize.TokenError):
            raise ValueError(f"the header of {name} is damaged") from None
        if member.read(1):  # only reaching the end tests the checksum
            raise ValueError(f"{name} is longer than its header says")
    if array.ndim != 1 or array.dtype.kind not in "biuf" or array.dtype != Path(name).stem:
        raise ValueError(f"{name} is not a flat array of such numbers")
    return array


def _check_format(path: Path, index: Any) -> None:
    found = index.get("format") if isinstance(index, dict) else None
    if not isinstance(found, int) or found < 1:
        raise InputError(f"{path} is not a Two Clocks run.")
    if found > FORMAT:
        raise InputError(
            f"{path} comes from a newer Two Clocks (format {found}; this one reads up to {FORMAT})."
        )
