"""Writes a lesson's TOML, either afresh or by editing it in place so that its comments stay."""

import re
import tomllib
from contextlib import suppress
from typing import Any, NamedTuple

import tomli_w
import tomlkit
from tomlkit.exceptions import TOMLKitError

from algorithms.api import InputError
from app.lessons.capture import Table, table_of
from app.lessons.scenes import parse_lesson, parse_scene

_SCENE_HEADER = re.compile(r"""\s*\[\[\s*["']?scenes["']?\s*\]\]""")
_WORDS = ("question", "takeaway", "explain")
Scenes = dict[str, Table]  # by name, in the lesson's order


class Contents(NamedTuple):
    """What a lesson's file says, without its comments and its layout."""

    title: str
    scenes: list[Table]


def contents_of(text: str) -> Contents:
    """What a text says, with every preset's fields written out."""
    lesson = parse_lesson(text, "The lesson")
    return Contents(lesson.title, [table_of(scene) for scene in lesson.scenes])


def fresh_text(contents: Contents, **more: str) -> str:
    """New TOML, with a line for each row of a map. `more` adds fields beside the title."""
    head: Table = {"title": contents.title, **more}
    if not contents.scenes:
        head["scenes"] = []
    return "\n".join([tomli_w.dumps(head), *map(_fresh_scene, contents.scenes)])


def rewritten(text: str, wanted: Contents) -> str:
    """Edit a lesson's text as little as possible to give it the `wanted` contents.

    Scenes are matched by name. A scene that moves takes its comments along.
    """
    present = contents_of(text)
    if present == wanted:
        return text
    head, *parts = _split(text)
    if len(parts) != len(present.scenes):  # its scenes are in braces, not under [[scenes]]
        return fresh_text(wanted)
    if wanted.title != present.title:
        document = tomlkit.parse(head)
        document["title"] = _item(wanted.title)
        head = document.as_string()
    old = {scene["name"]: (part, scene) for part, scene in zip(parts, present.scenes, strict=True)}
    parts = [
        _changed_scene(*old[scene["name"]], scene) if scene["name"] in old else _fresh_scene(scene)
        for scene in wanted.scenes
    ]
    return "\n\n".join(part.strip("\n") for part in (head, *parts)) + "\n"


def combined(start: Contents, mine: Contents, theirs: Contents) -> Contents:
    """Merge two edited versions of the lesson `start`. Where both changed a field, `mine` wins."""
    before, ours, others = (_by_name(each.scenes) for each in (start, mine, theirs))
    renamed = _new_names(before, ours, others)
    before, ours = _with_names(before, renamed), _with_names(ours, renamed)
    reordered = [name for name in ours if name in before] != [n for n in before if n in ours]
    first, second = (ours, others) if reordered else (others, ours)
    names, previous = list(first), -1
    for name in second:  # a scene that is in only one version keeps its predecessor from there
        if name not in names:
            names.insert(previous + 1, name)
        previous = names.index(name)
    scenes = [_merge_value(before.get(name), ours.get(name), others.get(name)) for name in names]
    return Contents(_merge_value(start.title, mine.title, theirs.title), list(filter(None, scenes)))


def _by_name(scenes: list[Table]) -> Scenes:
    return {scene["name"]: scene for scene in scenes}


def _new_names(start: Scenes, mine: Scenes, theirs: Scenes) -> dict[str, str]:
    """Old and new names of the scenes renamed in `theirs`. `name` defaults to the title."""
    gone = [scene for name, scene in start.items() if name not in theirs]
    added = [scene for name, scene in theirs.items() if name not in start and name not in mine]
    pairs = [(old, new) for old in gone for new in added if _is_same_scene(old, new)]
    renamed: dict[str, str] = {}
    for old, new in sorted(pairs, key=lambda pair: _differences(*pair)):
        if old["name"] not in renamed and new["name"] not in renamed.values():
            renamed[old["name"]] = new["name"]
    return renamed


def _is_same_scene(old: Table, new: Table) -> bool:
    """Whether only the name and title differ, or the world and some of the words are the same."""
    same_words = any(key in old and old[key] == new.get(key) for key in _WORDS)
    return not _differences(old, new) or (same_words and old["world"] == new["world"])


def _differences(old: Table, new: Table) -> int:
    return sum(old.get(key) != new.get(key) for key in (old | new).keys() - {"name", "title"})


def _with_names(scenes: Scenes, renamed: dict[str, str]) -> Scenes:
    return _by_name([scene | {"name": renamed.get(name, name)} for name, scene in scenes.items()])


def _merge_value(start: Any, mine: Any, theirs: Any) -> Any:
    """Merge one value; None means absent. If one version edits what the other removes, keep it."""
    if mine == start:
        return theirs
    if theirs == start:
        return mine
    if isinstance(mine, dict) and isinstance(theirs, dict):
        fields = {
            key: _merge_value((start or {}).get(key), mine.get(key), theirs.get(key))
            for key in theirs | mine
        }
        return {key: value for key, value in fields.items() if value is not None}
    return theirs if mine is None else mine


def _fresh_scene(scene: Table) -> str:
    text = tomli_w.dumps({"scenes": scene}, multiline_strings=True)
    return "[[scenes]]" + text.removeprefix("[scenes]")


def _split(text: str) -> list[str]:
    """The head of a file, and then each scene with the comments that stand above it."""
    parts: list[str] = []
    lines: list[str] = []
    for line in text.split("\n"):
        if _SCENE_HEADER.match(line) and _is_valid_toml(lines):  # not inside a multi-line string
            above = _first_comment_above(lines, leave_gap=not parts)
            parts.append("\n".join(lines[:above]) + "\n")
            lines = lines[above:]
        lines.append(line)
    return [*parts, "\n".join(lines) + "\n"]


def _first_comment_above(lines: list[str], leave_gap: bool) -> int:
    """Where the comments at the end of `lines` begin. With `leave_gap`, stop at a blank line."""
    first = len(lines)
    beginnings = ["#"] if leave_gap else ["#", ""]
    while first and lines[first - 1].lstrip()[:1] in beginnings:
        first -= 1
    while not _is_valid_toml(lines[:first]):  # a map's last rows may begin with # too
        first += 1
    return first


def _is_valid_toml(lines: list[str]) -> bool:
    try:
        tomllib.loads("\n".join(lines))
    except tomllib.TOMLDecodeError:
        return False
    return True


def _changed_scene(part: str, old: Table, new: Table) -> str:
    if old == new:
        return part
    for keep_preset in (True, False):  # omitting a field would bring back the preset's value
        with suppress(InputError, TOMLKitError, tomllib.TOMLDecodeError):
            document: Any = tomlkit.parse(part)
            table = document["scenes"][0]
            if "preset" in table and not keep_preset:
                _write_preset_out(table, old)
            if "name" not in table and new["title"] != new["name"]:
                table["name"] = _item(new["name"])
            _change(table, old, new)
            text: str = document.as_string()
            if table_of(parse_scene(tomllib.loads(text)["scenes"][0], "")) == new:
                return text
    return "\n".join([*_comments(part), _fresh_scene(new)])


def _write_preset_out(table: Any, scene: Table) -> None:
    """Replace the `preset` key in a scene's table with the fields that the preset supplied."""
    comment = table.item("preset").trivia.comment
    del table["preset"]
    if comment:
        table.add(tomlkit.comment(comment.removeprefix("#").strip()))
    lacking = {key: v for key, v in scene.items() if key not in table or isinstance(v, dict)}
    _change(table, {}, lacking)


def _comments(part: str) -> list[str]:
    """The lines of a scene that are comments, and not rows of a map."""
    lines = part.split("\n")
    found = [number for number, line in enumerate(lines) if line.lstrip().startswith("#")]
    return [lines[number] for number in found if _is_valid_toml(lines[:number])]


def _change(table: Any, old: Table, new: Table) -> None:
    """Make the changes from `old` to `new` in a table of a document."""
    for key in old | new:
        if old.get(key) == new.get(key):
            continue
        holder, name = table, key
        section, _, setting = key.partition(".")
        if key not in table and setting and section in table:  # world.legs, without quotes
            holder, name = table[section], setting
        if key not in new:
            holder.pop(name, None)
        elif isinstance(new[key], dict) and name in holder:
            _change(holder[name], old.get(key, {}), new[key])
        else:
            holder[name] = _item(new[key])


def _item(value: Any) -> Any:
    """A value as a tomlkit item, with multi-line strings and inline tables."""
    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update({key: _item(each) for key, each in value.items()})
        return table
    if isinstance(value, list):
        array = tomlkit.array()
        array.extend(map(_item, value))
        return array.multiline(any(isinstance(each, dict) for each in value))
    return tomlkit.value(tomli_w.dumps({"v": value}, multiline_strings=True)[len("v = ") : -1])
