"""Finds and makes Gymnasium's environments. Gymnasium is optional, so it is imported late."""

import inspect
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from typing import Any

from algorithms.api import InputError


def registration(name: str) -> Any:
    """Gymnasium's entry for a name. `module:Name` is refused, since it would import a module."""
    try:
        import gymnasium
    except ImportError:
        raise InputError("That needs Gymnasium: python3 launch.py setup gym") from None
    if ":" in name or name not in gymnasium.registry:
        close = get_close_matches(name, gymnasium.registry, n=3, cutoff=0.4)
        hint = f" Did you mean {' or '.join(close)}?" if close else ""
        raise InputError(f"Gymnasium has no environment {name[:80]!r}.{hint}")
    return gymnasium.registry[name]


def parameters(name: str) -> list[inspect.Parameter]:
    """The parameters of an environment's constructor."""
    creator = registration(name).entry_point
    from gymnasium.envs.registration import load_env_creator

    with _plain_errors(name):
        creator = creator if callable(creator) else load_env_creator(creator)
        return list(inspect.signature(creator).parameters.values())


def registered_values(name: str, option: str) -> list[Any]:
    """The values of an option in every environment that is registered with the same class."""
    creator = registration(name).entry_point
    import gymnasium

    alike = [each for each in gymnasium.registry.values() if each.entry_point == creator]
    return [each.kwargs[option] for each in alike if option in each.kwargs]


def make(name: str, max_steps: int, options: dict[str, Any]) -> Any:
    registration(name)  # refuses an unknown name
    import gymnasium

    with _plain_errors(name):
        return gymnasium.make(name, max_steps, disable_env_checker=True, **options)


@contextmanager
def _plain_errors(name: str) -> Iterator[None]:
    """Hide an environment's warnings, and turn any error of its code into an `InputError`."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except Exception as error:
        raise InputError(f"Gymnasium could not make {name}: {error}") from None
