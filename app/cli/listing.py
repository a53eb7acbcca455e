"""twoclocks list"""

import json
import textwrap
from typing import Any

from algorithms.api import declarations
from app import catalog
from app.catalog import labs
from app.cli import options as o
from app.lessons.scenes import tour
from app.spec import SECTIONS, Section, make_spec
from app.text.validation import valid_values


def command(
    world: o.World = None,
    algorithm: o.Algorithm = None,
    as_json: o.Json = False,
    plugin: o.PluginFiles = None,
) -> None:
    """List the pairings and presets, or the settings of a world or an algorithm."""
    o.load_plugins(plugin)
    if as_json:
        print(json.dumps(_everything()))
    elif world or algorithm:
        _print_settings(world, algorithm)
    else:
        print("Worlds and their algorithms")
        for name, lab in labs.labs().items():
            print(f"  {name:<14}{' '.join(lab.offered())}")
        _print_caveats()
        print("\nPresets")
        for name, preset in labs.presets().items():
            print(f"  {name:<28}{preset.title}")
        print("\nScenes")
        for scene in tour().scenes:
            print(f"  {scene.name:<28}{scene.title}")
        print("\nFor settings: twoclocks list --world NAME --algorithm NAME")


def _caveats() -> list[tuple[str, str, str]]:
    # A plug-in has no caveat, and its spec cannot be made without running its code.
    ours = [pair for pair in labs.pairings() if catalog.PLUGINS.keys().isdisjoint(pair)]
    return [(*pair, words) for pair in ours if (words := make_spec(*pair).caveat())]


def _print_caveats() -> None:
    print("\nLittle or no better than chance with their defaults")
    sharing: dict[tuple[str, str], list[str]] = {}
    for world, algorithm, words in _caveats():
        sharing.setdefault((world, words), []).append(algorithm)
    for (world, words), algorithms in sharing.items():
        print(f"  {world:<14}{' '.join(algorithms)}")
        print(textwrap.indent(textwrap.fill(words, 63), " " * 16))


def _everything() -> dict[str, Any]:
    algorithms = dict.fromkeys(algorithm for _, algorithm in labs.pairings())
    return {
        "pairings": labs.pairings(),
        "caveats": _caveats(),
        "presets": list(labs.presets()),
        "scenes": [scene.name for scene in tour().scenes],
        "worlds": {name: _described("world", name) for name in labs.labs()},
        "algorithms": {name: _described("algorithm", name) for name in algorithms},
    }


def _described(section: Section, owner: str) -> dict[str, Any]:
    """The settings of the world or the algorithm whose name is `owner`."""
    kind = catalog.world_type(owner) if section == "world" else catalog.algorithm_type(owner)
    return {
        name: {
            "title": declared.title,
            "default": declared.default,
            "valid": valid_values(declared),
            "live": declared.live,
            "help": declared.help,
        }
        for name, declared in declarations(kind.settings_type).items()
    }


def _print_settings(world: str | None, algorithm: str | None) -> None:
    tuned = make_spec(world, algorithm or labs.lab(world).offered()[0]).settings if world else {}
    for section, owner in zip(SECTIONS, (world, algorithm), strict=True):
        if owner:
            for name, about in _described(section, owner).items():
                value = tuned.get(section, {}).get(name, about["default"])
                print(f"{section}.{name} = {value}  ({about['valid']})\n    {about['help']}")
