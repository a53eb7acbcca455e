"""A lesson that is being written. Unsaved edits are kept in a recovery file."""

import copy
import re
import time
import tomllib
import uuid
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from algorithms.api import InputError
from app.catalog.setting_files import MAX_TEXT_FILE, read_text
from app.folders import home
from app.lessons import conditions
from app.lessons.capture import RUN_FIELDS, Table, table_of
from app.lessons.lesson_text import Contents, combined, contents_of, fresh_text, rewritten
from app.lessons.scenes import MAX_SCENES, Lesson, Scene, check_scene, parse_lesson, read_lesson
from app.storage.atomic import explained, make_parent, temporary_path, write_whole
from app.storage.replaced import keep_copy, same_file
from app.text.validation import parse

UNTITLED = "My lesson"
UNDO_STEPS = 100


class Draft:
    """Scenes are stored as plain tables, so that an invalid scene can be kept and corrected."""

    def __init__(self, lesson: Lesson | None = None) -> None:
        self.title = lesson.title if lesson else UNTITLED
        self.scenes: list[Table] = [table_of(scene) for scene in lesson.scenes] if lesson else []
        self.path: Path | None = None  # the teacher's file
        self.source = ""  # the text of that file when it was last read or saved
        self.unsaved = False
        self.past: list[list[Table]] = []  # for undo: the scenes before each rearrangement
        self.recovery_file = home("drafts", f"open-{uuid.uuid4().hex[:12]}.toml")
        self._recovered_from: Path | None = None  # an earlier window's recovery file
        self._rescued: Path | None = None  # the temporary file that `rescue` writes
        self._last_saved = ""  # this text may be overwritten without keeping a copy

    @classmethod
    def of_file(cls, path: Path) -> "Draft":
        source = _text_of(path)
        draft = cls(read_lesson(path))
        draft.path, draft.source = path.absolute(), source
        return draft

    @classmethod
    def recover(cls, path: Path) -> "Draft":
        """Load the draft from a file that `kept_drafts` lists."""
        draft = cls()
        try:
            data = tomllib.loads(path.read_text(encoding="utf-8-sig"))
            draft.title, draft.scenes = str(data["title"]), [dict(s) for s in data["scenes"]]
            if "file" in data:
                draft.path, draft.source = Path(data["file"]), str(data["source"])
        except (OSError, KeyError, TypeError, ValueError):
            raise InputError(f"The draft in {path} cannot be read.") from None
        draft.unsaved, draft._recovered_from = True, path
        return draft

    @classmethod
    def resume(cls, in_use: Callable[[Path], bool] = lambda _: False) -> "Draft":
        """The draft that was last left open and that no window is using, or a new one."""
        for path in kept_drafts("open"):
            if not in_use(path):
                with suppress(InputError):
                    return cls.recover(path)
        return cls()

    def text(self, **more: str) -> str:
        """The lesson as TOML, without the teacher's comments. `more` adds fields to its head."""
        return fresh_text(Contents(self.title, self.scenes), **more)

    def scene(self, place: int) -> Scene:
        """One scene, validated."""
        origin = f"Scene {place + 1}"
        scene = parse(Scene, self.scenes[place], origin)
        check_scene(scene, origin)
        return scene

    def lesson(self) -> Lesson:
        """The lesson, validated, as the class would get it from its file."""
        if not self.scenes:
            raise InputError("The lesson has no scenes yet. Set up a lab, and add it as a scene.")
        for place in range(len(self.scenes)):
            self.scene(place)
        text = self.text()
        _check_size(text)
        return parse_lesson(text, "The lesson")

    def check(self, place: int) -> None:
        """Raise `InputError` if a scene is invalid, or its `check` uses an unknown name."""
        scene = self.scene(place)
        try:
            if scene.check:
                conditions.check_names(scene.check, scene.specs())
        except InputError as error:
            raise InputError(f"Scene {place + 1}: check: {error}") from None

    def is_own_file(self, path: Path) -> bool:
        """Whether a path leads to the file that this draft comes from."""
        with suppress(OSError):
            return self.path is not None and same_file(self.path, path)
        return False

    def changed_outside(self) -> bool:
        """Whether the teacher's file has been edited since this draft read or saved it."""
        with suppress(OSError):
            if self.path and self.path.is_file():
                return _text_of(self.path) != self.source
        return False

    def take_outside_edits(self) -> None:
        """Merge the edits made in the teacher's file with those made here."""
        assert self.path is not None
        outside = Draft.of_file(self.path)
        mine = contents_of(self._checked_text())
        both = combined(contents_of(self.source), mine, Contents(outside.title, outside.scenes))
        self._rearrange(both.scenes)
        self.title, self.source = both.title, outside.source

    def save(self, path: Path) -> Path | None:
        """Validate and write the lesson. Return the copy of the file that it replaced, if any."""
        text, there = self._checked_text(), _text_of(path)
        wanted = contents_of(text)
        earlier = there if self._is_earlier_version(path, there) else ""
        for start in (earlier, self.source):
            with suppress(InputError):  # an empty or broken text has no comments to keep
                text = rewritten(start, wanted)
                break
        _check_size(text)
        own_earlier_save = there == self._last_saved and self.is_own_file(path)
        with explained(path):
            replaced = None if there == text or (there and own_earlier_save) else keep_copy(path)
        write_whole(path, text)
        self.path = path.absolute()
        self.source = self._last_saved = text
        self.unsaved = False
        self._delete_recovery_files(self.recovery_file)
        return replaced

    def add(self, title: str, fields: Table) -> int:
        """Put a new scene at the end, and return its index."""
        if len(self.scenes) >= MAX_SCENES:
            raise InputError(f"A lesson has at most {MAX_SCENES} scenes.")
        stem = "-".join(re.findall(r"\w+", title.lower()))[:60] or "scene"
        taken = {scene.get("name") for scene in self.scenes}
        name, number = stem, 2
        while name in taken:
            name, number = f"{stem}-{number}", number + 1
        table = {"name": name, "title": title[:100]}
        if self.scenes and "chapter" in self.scenes[-1]:
            table["chapter"] = self.scenes[-1]["chapter"]
        self._rearrange([*self.scenes, table | fields])
        return len(self.scenes) - 1

    def put(self, place: int, table: Table | None) -> None:
        """Replace a scene, or with None remove it."""
        scenes = list(self.scenes)
        scenes[place : place + 1] = [table] if table else []
        self._rearrange(scenes)

    def replace_runs(self, place: int, fields: Table, controls: list[str]) -> None:
        """Replace a scene's runs. It keeps its text, and any of its controls in `controls`."""
        table = {key: value for key, value in self.scenes[place].items() if key not in RUN_FIELDS}
        table["controls"] = [name for name in table.get("controls", ()) if name in controls]
        self.put(place, table | fields)

    def move(self, place: int, to: int) -> None:
        scenes = list(self.scenes)
        scenes.insert(to, scenes.pop(place))
        self._rearrange(scenes)

    def undo(self) -> None:
        """Undo the last change to the list or to a scene's runs. Text written since is kept."""
        if self.past:
            now = {scene.get("name"): scene for scene in self.scenes}
            self.scenes = self.past.pop()
            for scene in self.scenes:
                later = now.get(scene.get("name"), {})
                scene |= {key: later[key] for key in later.keys() - {*RUN_FIELDS, "controls"}}
            self.unsaved = True

    def set_field(self, place: int, key: str, value: Any) -> None:
        """Change one field of a scene, or with None remove it."""
        self.scenes[place][key] = value
        if value is None:
            del self.scenes[place][key]
        self.unsaved = True

    def rename(self, title: str) -> None:
        self.title = title
        self.unsaved = True

    def keep(self) -> None:
        """Bring the recovery file up to date."""
        if self.unsaved:
            make_parent(self.recovery_file)
            self._write(self.recovery_file)
            self._delete_recovery_files()

    def rescue(self) -> Path | None:
        """Write the draft to a temporary folder, for when `keep` fails. Return None on failure."""
        with suppress(InputError):
            self._rescued = self._rescued or temporary_path("lesson.toml")
            write_whole(self._rescued, self.text())
            return self._rescued
        return None

    def set_aside(self) -> bool:
        """Close this draft. If it has edits, keep it for `kept_drafts` to list, and return True."""
        has_edits = self.unsaved and bool(self.scenes)
        if has_edits:
            self.keep()
            self._write(home("drafts", self.recovery_file.name.replace("open", "aside")))
        self._delete_recovery_files(self.recovery_file)
        return has_edits

    def _checked_text(self) -> str:
        for place in range(len(self.scenes)):
            self.check(place)
        self.lesson()
        return self.text()

    def _is_earlier_version(self, path: Path, text: str) -> bool:
        """Whether a file holds an earlier version of this lesson, whose comments should stay."""
        if self.path:
            return self.is_own_file(path)
        with suppress(InputError):
            return parse_lesson(text, "").title == self.title != UNTITLED
        return False

    def _rearrange(self, scenes: list[Table]) -> None:
        self.past = [*self.past[-UNDO_STEPS:], copy.deepcopy(self.scenes)]
        self.scenes = scenes
        self.unsaved = True

    def _write(self, path: Path) -> None:
        origin = {"file": str(self.path), "source": self.source} if self.path else {}
        write_whole(path, self.text(**origin))

    def _delete_recovery_files(self, *paths: Path) -> None:
        for path in filter(None, [self._recovered_from, *paths]):
            with suppress(OSError):
                path.unlink()
        self._recovered_from = None


def _check_size(text: str) -> None:
    if len(text.encode()) > MAX_TEXT_FILE:
        raise InputError(f"A lesson holds at most {MAX_TEXT_FILE // 10**6} MB. Split it.")


def _text_of(path: Path) -> str:
    """A file's text; empty if the file is missing, too large or not UTF-8."""
    with suppress(OSError, InputError):
        if path.is_file():
            return read_text(path)
    return ""


def kept_drafts(kind: str = "aside") -> dict[Path, str]:
    """Drafts that were left `open` or set `aside`, newest first, each with when it was edited."""
    times = {}
    for path in home("drafts").glob(f"{kind}-*.toml"):
        with suppress(OSError):
            times[path] = path.stat().st_mtime
    newest = sorted(times, key=times.__getitem__, reverse=True)
    return {path: time.strftime("%d %b, %H:%M", time.localtime(times[path])) for path in newest}
