"""An environment's settings: ours, and the options that its own constructor takes.

Settings come from saved files too, so an option is offered only if it is a switch, numbers, or
a choice among known words. Free text could name a file to read, or code to run.
"""

import inspect
import math
import re
from collections.abc import Callable
from functools import partial
from typing import Annotated, Any, ClassVar, Literal, get_args, get_origin

from pydantic import AfterValidator, create_model

from algorithms.api import Settings, declarations, setting
from sim.gym import registry

USUAL_STEPS = 1000  # the longest episode of an environment that sets no limit of its own
MAX_STEPS = 100_000
MAX_LAKE_CELLS = 10_000

Field = tuple[Any, Any]  # a setting's type and its declaration
Convert = Callable[[Any], Any]  # turns a setting's value into the constructor's argument


class GymSettings(Settings):
    """`settings_for` adds `max_steps` and the options, which differ between environments."""

    converters: ClassVar[dict[str, Convert]] = {}

    id: str = setting("FrozenLake-v1", "Environment", "Its name in Gymnasium.", hidden=True)
    episodes: int = setting(
        10,
        "Episodes for a fitness",
        "A genome's fitness is its mean return over these. Results are measured on others.",
        low=1,
        high=1000,
        log=True,
    )
    max_steps: int

    def options(self) -> dict[str, Any]:
        """The arguments for the environment's constructor, wherever they are not the default."""
        declared = declarations(type(self))
        return {
            name: convert(getattr(self, name))
            for name, convert in self.converters.items()
            if getattr(self, name) != declared[name].default
        }


def settings_for(name: str, class_name: str, module: str) -> type[GymSettings]:
    """Make the settings class of one environment. Pickle will look for it in `module`."""
    entry = registry.registration(name)
    limit = int(entry.max_episode_steps or USUAL_STEPS)
    help, most = "An episode is cut short after this many steps.", max(limit, MAX_STEPS)
    longest = setting(limit, "Longest episode", help, low=1, high=most, unit="steps", log=True)
    fields: dict[str, Any] = {"max_steps": (int, longest)}
    converters = {}
    for parameter in registry.parameters(name):
        key = parameter.name
        reserved = key in GymSettings.model_fields or hasattr(GymSettings, key)
        if reserved or key.startswith(("_", "render", "model_")):
            continue
        if option := _option(name, parameter, entry.kwargs.get(key, parameter.default)):
            fields[key], converters[key] = option
    model = create_model(class_name, __base__=GymSettings, __module__=module, **fields)
    model.converters = converters
    return model


def _option(name: str, parameter: inspect.Parameter, default: Any) -> tuple[Field, Convert] | None:
    """The setting for one parameter of the constructor; None if it cannot be offered safely."""
    key = parameter.name
    title = key.replace("_", " ").capitalize()
    declare = partial(setting, title=title, help=f"The option {key} of {name}.")
    if isinstance(default, bool):
        return (bool, declare(default)), bool
    if isinstance(default, int) and parameter.annotation in (int, "int"):
        return (int, declare(default)), int
    if isinstance(default, int):  # with no annotation, the parameter may take fractions too
        return (float, declare(float(default))), _whole_if_possible
    if isinstance(default, float) and math.isfinite(default):
        if key.endswith(("probability", "success_rate")):
            return (float, declare(default, low=0, high=1)), float
        return (float, declare(default)), float
    if isinstance(default, str) and len(words := _known_words(name, parameter, default)) > 1:
        only_if = {"desc": ("",)} if key == "map_name" and "FrozenLake" in name else None
        choices = {word: word for word in words}
        return (str, declare(default, choices=choices, only_if=only_if)), str
    if isinstance(default, tuple) and default and all(type(n) in (int, float) for n in default):
        checked = Annotated[str, AfterValidator(partial(_tidy_numbers, len(default)))]
        return (checked, declare(" ".join(map(str, default)))), _numbers
    if key == "desc" and default is None and "FrozenLake" in name:
        help = "A lake of your own, such as SFF FHF FFG: rows of Start, Frozen, Hole and Goal."
        lake = setting("", "Own map (desc)", help)
        return (Annotated[str, AfterValidator(_tidy_lake)], lake), str.split
    return None


def _known_words(name: str, parameter: inspect.Parameter, default: str) -> list[str]:
    """The values that a text parameter is known to take, from its type and the registry."""
    literal = get_origin(parameter.annotation) is Literal
    annotated = get_args(parameter.annotation) if literal else ()
    words = [default, *annotated, *registry.registered_values(name, parameter.name)]
    return sorted({word for word in words if isinstance(word, str)})


def _whole_if_possible(number: float) -> float:
    return int(number) if number.is_integer() else number


def _items(text: str) -> list[str]:
    """The items of a list, typed plainly or as Python writes it."""
    return re.findall(r"""[^\s,;/()\[\]'"]+""", text)


def _numbers(text: str) -> tuple[float, ...]:
    return tuple(_whole_if_possible(float(item)) for item in _items(text))


def _tidy_numbers(count: int, text: str) -> str:
    try:
        numbers = _numbers(text)
    except ValueError:
        numbers = ()
    if len(numbers) != count or not all(map(math.isfinite, numbers)):
        raise ValueError(f"it must be {count} numbers with spaces between, not {text[:80]!r}.")
    return " ".join(map(str, numbers))


def _tidy_lake(text: str) -> str:
    rows = _items(text.rpartition("=")[2].upper())  # the text may start with `desc=`
    cells = "".join(rows)
    if len(cells) > MAX_LAKE_CELLS:
        raise ValueError(f"a lake has at most {MAX_LAKE_CELLS:,} cells.")
    rectangular = len({len(row) for row in rows}) == 1
    if rows and not (rectangular and "S" in cells and set(cells) <= set("SFHG")):
        raise ValueError(
            "it must be rows of one length, of the letters S, F, H and G, with a start: "
            f"SFF FHF FFG, for example, not {text[:80]!r}."
        )
    return " ".join(rows)
