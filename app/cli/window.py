"""twoclocks open"""

import typer

from app.cli import options as o
from app.cli.window_only import open_window
from app.opening import fresh
from app.plugins.loading import first_spec


def command(
    file: o.File = None,
    world: o.World = None,
    algorithm: o.Algorithm = None,
    preset: o.Preset = None,
    scene: o.SceneName = None,
    lesson: o.LessonFile = None,
    seed: o.Seed = None,
    assignments: o.Assignments = None,
    plugin: o.PluginFiles = None,
) -> None:
    """Open the window, on a run if one is named."""
    loaded = o.load_plugins(plugin)
    if file and file.suffix.lower() == ".toml":
        file, lesson = None, file
    scenes = o.choose_lesson(lesson)
    opening = None
    choice = file, world, algorithm, preset, seed, assignments, scene, scenes
    if any(part is not None for part in choice):
        opening = o.choose_run(*choice)
    elif loaded:
        opening = fresh([first_spec(loaded[-1])])
    raise typer.Exit(open_window(opening, scenes))
