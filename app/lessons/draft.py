"""A lesson being written. Until it is saved, every edit is also kept in a file of its own."""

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
from app.spec import preset_specs
from app.storage.atomic import explained, temporary_path, write_whole
from app.storage.replaced import keep_copy, same_file
from app.text.validation import parse

UNTITLED = "My lesson"
UNDO_STEPS = 100


class Draft:
    """Its scenes are plain tables, so that one with a mistake can be kept and mended."""

    def __init__(self, lesson: Lesson | None = None) -> None:
        self.title = lesson.title if lesson else UNTITLED
        self.scenes: list[Table] = [table_of(scene) for scene in lesson.scenes] if lesson else []
        self.path: Path | None = None
        """The teacher's file."""
        self.source = ""
        """The text of that file when it was last read or saved."""
        self.unsaved = False
        self.past: list[list[Table]] = []
        """The scenes before each change to their list or their runs."""
        self.kept_in = home("drafts", f"open-{uuid.uuid4().hex[:12]}.toml")
        self._taken_from: Path | None = None
        self._rescued: Path | None = None
        self._written = ""
        """What this draft last saved. Writing over that loses nothing of anyone else's."""

    @classmethod
    def of_file(cls, path: Path) -> "Draft":
        """A draft of a teacher's file."""
        source = _text_of(path)
        draft = cls(read_lesson(path))
        draft.path, draft.source = path.absolute(), source
        return draft

    @classmethod
    def recover(cls, path: Path) -> "Draft":
        """The draft that one of `kept_drafts` holds."""
        draft = cls()
        try:
            data = tomllib.loads(path.read_text(encoding="utf-8-sig"))
            draft.title, draft.scenes = str(data["title"]), [dict(s) for s in data["scenes"]]
            if "file" in data:
                draft.path, draft.source = Path(data["file"]), str(data["source"])
        except (OSError, KeyError, TypeError, ValueError):
            raise InputError(f"The draft in {path} cannot be read.") from None
        draft.unsaved, draft._taken_from = True, path
        return draft

    @classmethod
    def resume(cls, in_use: Callable[[Path], bool] = lambda _: False) -> "Draft":
        """The draft that was last left open and that no window is using, or a new one."""
        for path in kept_drafts("open"):
            if not in_use(path):
                with suppress(InputError):
                    return cls.recover(path)
        return cls()

    def text(self) -> str:
        """As a new file would hold it."""
        return fresh_text(Contents(self.title, self.scenes))

    def scene(self, place: int) -> Scene:
        """One scene, or a refusal that names its mistake."""
        origin = f"Scene {place + 1}"
        check_scene(scene := parse(Scene, self.scenes[place], origin), origin)
        return scene

    def lesson(self) -> Lesson:
        """What the class would get from its file."""
        if not self.scenes:
            raise InputError("The lesson has no scenes yet. Set up a lab, and add it as a scene.")
        for place in range(len(self.scenes)):
            self.scene(place)
        if len((text := self.text()).encode()) > MAX_TEXT_FILE:
            raise InputError(f"A lesson holds at most {MAX_TEXT_FILE // 10**6} MB. Split it.")
        return parse_lesson(text, "The lesson")

    def check(self, place: int) -> None:
        """Refuse a scene's mistake, or a name in its check that no run of it could have."""
        scene = self.scene(place)
        try:
            if scene.check:
                conditions.check_names(scene.check, preset_specs(scene, scene.seed))
        except InputError as error:
            raise InputError(f"Scene {place + 1}: check: {error}") from None

    def is_own_file(self, path: Path) -> bool:
        """Whether a path leads to the file that this draft comes from."""
        try:
            return self.path is not None and same_file(self.path, path)
        except OSError:
            return False

    def changed_outside(self) -> bool:
        """Whether its file has been edited since this draft read or saved it."""
        with suppress(OSError):
            if self.path and self.path.is_file():
                return _text_of(self.path) != self.source
        return False

    def take_outside_edits(self) -> None:
        """Add what was changed in its file to what was changed here."""
        assert self.path is not None
        outside = Draft.of_file(self.path)
        mine = contents_of(self._checked_text())
        both = combined(contents_of(self.source), mine, Contents(outside.title, outside.scenes))
        self._rearrange(both.scenes)
        self.title, self.source = both.title, outside.source

    def save(self, path: Path) -> Path | None:
        """Write the lesson, if the class could open it. Gives the copy of what it replaced."""
        text, there = self._checked_text(), _text_of(path)
        wanted = contents_of(text)
        for start in (there if self._continues(path, there) else "", self.source):
            with suppress(InputError):  # an empty or broken text has no comments to go by
                text = rewritten(start, wanted)
                break
        if len(text.encode()) > MAX_TEXT_FILE:
            raise InputError(f"A lesson holds at most {MAX_TEXT_FILE // 10**6} MB. Split it.")
        own_earlier_save = there == self._written and self.is_own_file(path)
        with explained(path):
            replaced = None if there == text or (there and own_earlier_save) else keep_copy(path)
        write_whole(path, text)
        self.path, self.source, self._written = path.absolute(), text, text
        self.unsaved = False
        self._forget(self.kept_in)
        return replaced

    def add(self, title: str, fields: Table) -> int:
        """Put a new scene at the end, and give its place."""
        if len(self.scenes) >= MAX_SCENES:
            raise InputError(f"A lesson has at most {MAX_SCENES} scenes.")
        stem = "-".join(re.findall(r"\w+", title.lower()))[:60] or "scene"
        taken = {scene.get("name") for scene in self.scenes}
        names = (f"{stem}-{number}" if number > 1 else stem for number in range(1, len(taken) + 2))
        table = {"name": next(name for name in names if name not in taken), "title": title[:100]}
        if self.scenes and "chapter" in self.scenes[-1]:
            table["chapter"] = self.scenes[-1]["chapter"]
        self._rearrange([*self.scenes, table | fields])
        return len(self.scenes) - 1

    def put(self, place: int, table: Table | None) -> None:
        """Replace a scene, or with None remove it."""
        self._rearrange([*self.scenes[:place], *filter(None, [table]), *self.scenes[place + 1 :]])

    def replay_changed(self, place: int, fields: Table, controls: list[str]) -> None:
        """Give a scene other runs. It keeps its words, and those of `controls` that it had."""
        table = {key: value for key, value in self.scenes[place].items() if key not in RUN_FIELDS}
        table["controls"] = [name for name in table.get("controls", ()) if name in controls]
        self.put(place, table | fields)

    def move(self, place: int, to: int) -> None:
        """Take a scene to another place."""
        scenes = list(self.scenes)
        scenes.insert(to, scenes.pop(place))
        self._rearrange(scenes)

    def undo(self) -> None:
        """Take back the last change to the list or to a scene's runs. Later words are kept."""
        if self.past:
            now = {scene.get("name"): scene for scene in self.scenes}
            self.scenes = self.past.pop()
            for scene in self.scenes:
                later = now.get(scene.get("name"), {})
                scene |= {key: later[key] for key in later.keys() - {*RUN_FIELDS, "controls"}}
            self.unsaved = True

    def write_in(self, place: int, key: str, value: Any) -> None:
        """Change one field of a scene."""
        self.scenes[place][key] = value
        if value is None:
            del self.scenes[place][key]
        self.unsaved = True

    def rename(self, title: str) -> None:
        """Change the lesson's title."""
        self.title = title
        self.unsaved = True

    def keep(self) -> None:
        """Bring its own file up to date. Each window has one, so none overwrites another's."""
        if self.unsaved:
            with explained(self.kept_in):
                self.kept_in.parent.mkdir(parents=True, exist_ok=True)
            self._write(self.kept_in)
            self._forget()

    def rescue(self) -> Path | None:
        """Write it in the system's temporary folder, for when `keep` fails. None if that does."""
        with suppress(InputError):
            self._rescued = self._rescued or temporary_path("lesson.toml")
            write_whole(self._rescued, self.text())
            return self._rescued
        return None

    def set_aside(self) -> bool:
        """Make way for another draft. Whether this one had edits, which `kept_drafts` now lists."""
        if not (self.unsaved and self.scenes):
            self._forget(self.kept_in)
            return False
        self.keep()
        self._write(self.kept_in.with_name(self.kept_in.name.replace("open", "aside")))
        self._forget(self.kept_in)
        return True

    def _checked_text(self) -> str:
        for place in range(len(self.scenes)):
            self.check(place)
        self.lesson()
        return self.text()

    def _continues(self, path: Path, text: str) -> bool:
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
        write_whole(path, fresh_text(Contents(self.title, self.scenes), **origin))

    def _forget(self, *paths: Path) -> None:
        for path in filter(None, [self._taken_from, *paths]):
            with suppress(OSError):
                path.unlink()
        self._taken_from = None


def _text_of(path: Path) -> str:
    """A file's text; empty if there is no file, or it is not text that a lesson could be."""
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
