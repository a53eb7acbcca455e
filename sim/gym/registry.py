"""Finds and makes Gymnasium's environments. Gymnasium is an extra, imported when first needed."""

import inspect
import warnings
from difflib import get_close_matches
from typing import Any

from algorithms.api import InputError

USUAL_LIMIT = 1000
"""The longest episode, in steps, of an environment that sets no limit of its own."""


def registration(name: str) -> Any:
    """Only a registered name will do: Gymnasium would import the `module` of `module:Name`."""
    try:
        import gymnasium
    except ImportError:
        raise InputError("That needs Gymnasium: python3 launch.py setup gym") from None
    if ":" in name or name not in gymnasium.registry:
        close = get_close_matches(name, gymnasium.registry, n=3, cutoff=0.4)
        hint = f" Did you mean {' or '.join(close)}?" if close else ""
        raise InputError(f"Gymnasium has no environment {name[:80]!r}.{hint}")
    return gymnasium.registry[name]


def own_limit(name: str) -> int:
    """The longest episode that an environment is registered with."""
    return int(registration(name).max_episode_steps or USUAL_LIMIT)


def parameters(name: str) -> list[inspect.Parameter]:
    """What an environment's constructor takes."""
    creator = registration(name).entry_point
    from gymnasium.envs.registration import load_env_creator

    try:
        with warnings.catch_warnings(action="ignore"):
            creator = creator if callable(creator) else load_env_creator(creator)
        return list(inspect.signature(creator).parameters.values())
    except Exception as error:
        raise InputError(f"Gymnasium could not make {name}: {error}") from None


def registered_values(name: str, option: str) -> list[Any]:
    """The values of an option in every environment that is registered with the same class."""
    creator = registration(name).entry_point
    import gymnasium

    alike = [each for each in gymnasium.registry.values() if each.entry_point == creator]
    return [each.kwargs[option] for each in alike if option in each.kwargs]


def make(name: str, max_steps: int, options: dict[str, Any]) -> Any:
    """A new environment."""
    registration(name)
    import gymnasium

    try:
        with warnings.catch_warnings(action="ignore"):
            return gymnasium.make(name, max_steps, disable_env_checker=True, **options)
    except Exception as error:
        raise InputError(f"Gymnasium could not make {name}: {error}") from None
