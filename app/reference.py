"""Writes the manual's page of settings from their declarations: python -m app.reference"""

from algorithms.api import Settings, declarations
from app import catalog
from app.catalog import labs
from app.text.validation import valid_values

_INTRODUCTION = """# Settings

Give a setting as `--set world.KEY=VALUE` or `--set algorithm.KEY=VALUE`. A lab tunes many of these
defaults for each pairing: `twoclocks list --world W --algorithm A` prints the ones in force. A
*live* setting can change mid-run; any other starts the run again.

`python -m app.reference > docs/settings.md` writes this page.
"""
_HEADER = "| Key | Default | Valid | Live | Meaning |\n|---|---|---|---|---|"


def page() -> str:
    parts = [_INTRODUCTION, "## Worlds\n"]
    for name, lab in labs.labs().items():
        parts.append(_table(name, lab.title, catalog.world_type(name).settings_type))
    parts.append("## Algorithms\n")
    for name, entry in catalog.ALGORITHMS.items():
        parts.append(_table(name, entry.title, catalog.algorithm_type(name).settings_type))
    return "\n".join(parts)


def _table(name: str, title: str, model: type[Settings]) -> str:
    lines = [f"### `{name}`: {title}\n", _HEADER]
    for key, declared in declarations(model).items():
        live = "yes" if declared.live else ""
        cells = f"`{key}`", declared.default, valid_values(declared), live, declared.help
        lines.append("| " + " | ".join(str(cell).replace("|", "\\|") for cell in cells) + " |")
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    print(page(), end="")
