"""Identifies the running code. Results repeat exactly only where these versions are the same."""

import hashlib
import platform
from functools import cache
from importlib.metadata import version

from app import VERSION
from app.catalog.labs import GYM
from resources import FOLDER

RESULTS_DEPEND_ON = (
    "algorithms/**/*.py",
    "sim/**/*.py",
    "app/run/loops/*.py",
    "app/student_code/*.py",
    "app/run/__init__.py",
    "app/run/record.py",
    "app/experiments/outcomes.py",
)


@cache
def fingerprint() -> str:
    """The version, plus a digest of the source files that affect results, in case of edits."""
    digest = hashlib.sha256()
    for pattern in RESULTS_DEPEND_ON:
        for path in sorted(FOLDER.parent.glob(pattern), key=lambda path: path.as_posix()):
            digest.update(path.read_text(encoding="utf-8").encode())
    return f"{VERSION}+{digest.hexdigest()[:8]}"


@cache
def versions() -> dict[str, str]:
    """The program, Python and the libraries that do the arithmetic."""
    libraries = {"NumPy": "numpy", "SciPy": "scipy", "pymunk": "pymunk"}
    return {
        "Two Clocks": fingerprint(),
        "Python": ".".join(platform.python_version_tuple()[:2]),
        **{title: version(name) for title, name in libraries.items()},
    }


def versions_for(world: str) -> dict[str, str]:
    """Like `versions`, with Gymnasium's too if the world comes from there."""
    return versions() | ({"Gymnasium": version("gymnasium")} if world.startswith(GYM) else {})
