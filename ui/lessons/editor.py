"""The page where a teacher puts scenes in order and saves them as one lesson file."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QLineEdit, QListWidget, QMenu, QSizePolicy, QWidget

from algorithms.api import InputError
from app.folders import home
from app.lessons.capture import Table, capture, from_the_start, specs_of
from app.lessons.draft import Draft
from app.lessons.scenes import Lesson, tour
from app.storage import autosaves
from ui.kit.dialogs import ask_what, ask_where, ask_which, saved_words
from ui.kit.layouts import Column, Row, holding
from ui.kit.unsaved import SAVE, Unsaved
from ui.kit.widgets import Scroller, button, card, heading, label, menu_text
from ui.lessons.draft_keeper import DraftKeeper, free_drafts
from ui.lessons.name_check import NameCheck
from ui.lessons.player import LESSON_FILES
from ui.lessons.scene_form import SceneForm, possible_controls
from ui.page.lab_page import PageStack

KEEP_BOTH, REPLACE = "Keep both", "Use this window's"
EMPTY = (
    "A scene is a lab with a question for the room.\n\nSet a lab up as you want the class to see "
    "it, and choose Lesson, then Add this lab as a scene. Or start from the lecture tour, and "
    "keep the scenes that you want."
)


class LessonEditor(QWidget):
    """Lists the scenes on the left, with a form for the chosen scene on the right."""

    about_to_show = Signal()
    left = Signal()
    trial_wanted = Signal(object, int)  # the lesson, and the index of the scene to start from

    def __init__(self, pages: PageStack) -> None:
        super().__init__(pages)
        self.pages, self.workspace = pages, pages.lab.workspace
        self.keeper = DraftKeeper(self)
        self.keeper.tried.connect(self._show_status)
        self.names = NameCheck(self.workspace, self)
        self.names.answered.connect(self._show_status)
        self.title = QLineEdit(maxLength=100)
        self.title.setAccessibleName("Title of the lesson")
        self.title.textEdited.connect(self._renamed)
        self.scenes = QListWidget()
        self.scenes.setAccessibleName("Scenes")
        self.scenes.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.scenes.currentRowChanged.connect(self._show_scene)
        self.form = SceneForm(self._use_open_lab, self._start_with_final_settings)
        self.form.edited.connect(self._edited)
        self.status, self.mistake = label(kind="muted", wrap=True), label(kind="error", wrap=True)
        self.up = button("Up", partial(self._move, -1))
        self.down = button("Down", partial(self._move, 1))
        self.remove, self.undo = button("Remove", self._remove), button("Undo", self._undo)
        self.trial = button("Try it", self.try_out, tip="Show the lesson from this scene")
        self.starts = QMenu(self)
        self.starts.aboutToShow.connect(self._list_starts)
        self._lay_out()
        QShortcut(QKeySequence("Ctrl+S"), self, self.save)
        pages.addWidget(self)
        self._show(0)

    def _lay_out(self) -> None:
        start = button("Start from…", lambda: None)
        start.setMenu(self.starts)
        title = heading("Lesson"), self.title
        edits = Row(self.up, self.down, self.remove, self.undo, gap=4)
        add = button("Add the open lab as a scene", self.add_lab)
        listing = Column(*title, heading("Scenes"), (self.scenes, 1), edits, add, margin=12)
        self._scroller = Scroller(self.form)
        self._welcome = holding(Column(label(EMPTY, wrap=True), None, margin=20))
        back = button("Back to the lab", self.left.emit, "plain")
        saves = button("Save as…", self.save_as), button("Save", self.save, "primary", "Ctrl+S")
        bar = Row(back, (self.status, 1), start, self.trial, *saves, margin=7)
        self._scene = holding(Column((self._scroller, 1), (self._welcome, 1), gap=0))
        right = Column((self._scene, 1), Row(self.mistake, margin=6), gap=0)
        cards = [holding(part, card()) for part in (listing, right, bar)]
        for each in cards:
            each.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        halves = Row((cards[0], 1), (cards[1], 2), gap=10)
        self.setLayout(Column((halves, 1), cards[2], margin=10, gap=10))

    @property
    def draft(self) -> Draft:
        return self.keeper.draft

    @property
    def place(self) -> int:
        """The index of the chosen scene."""
        return self.scenes.currentRow()

    def bring_up(self) -> None:
        self.about_to_show.emit()
        self.workspace.play(False)
        self.pages.show_page(self, "", "Lesson editor", notices_over=self._scene)

    def add_lab(self) -> None:
        """Add the open runs as the last scene, and select its title for the user to edit."""
        with self.workspace.reporting():
            title = self.workspace.opening.plan.title or autosaves.title(self.workspace.specs)
            self._changed(self.draft.add(title, self._capture_lab()))
            self.bring_up()
            self.form.texts["title"].setFocus()
            self.form.texts["title"].selectAll()

    def start_from(self, source: Lesson | Path | None) -> None:
        """Replace the draft with a lesson or a lesson's file. None gives an empty lesson."""
        with self.workspace.reporting():
            self._switch_to(Draft.of_file(source) if isinstance(source, Path) else Draft(source))

    def try_out(self) -> None:
        """Show the lesson as the class would get it, from the chosen scene."""
        with self.workspace.reporting():
            self.trial_wanted.emit(self.draft.lesson(), self.place)

    def save(self) -> None:
        if self.draft.path:
            self._save_to(self.draft.path)
        else:
            self.save_as()

    def save_as(self) -> None:
        with self.workspace.reporting():
            self.draft.lesson()  # raises InputError for a mistake, before a file is asked for
            if path := ask_where(self, "Save the lesson", self._file_name(), LESSON_FILES):
                self._save_to(path)

    def unsaved(self) -> list[Unsaved]:
        """The lesson, if it has edits and its draft could not be written."""
        what, error = f"The lesson “{self.draft.title}”", self.keeper.error
        return [Unsaved(what, error, self._file_name(), LESSON_FILES, self._write)] if error else []

    def _file_name(self) -> str:
        return self.draft.path.name if self.draft.path else "lesson.toml"

    def _save_to(self, path: Path) -> None:
        with self.workspace.reporting():
            answer: str | None = REPLACE
            if self.draft.is_own_file(path) and self.draft.changed_outside():
                words = (
                    f"{path.name} has been edited outside this window.\n\n“{KEEP_BOTH}” adds "
                    "those edits to yours. Where both changed one field, this window's stands.\n\n"
                    f"A copy of the file as it is now is kept in {home('replaced')}."
                )
                answer = ask_what(self, words, KEEP_BOTH, REPLACE, SAVE)
            if answer == KEEP_BOTH:
                self.draft.take_outside_edits()
                self._changed(self.place)
            if answer == SAVE:
                self.save_as()
            elif answer:
                self._write(path)

    def _write(self, path: Path) -> None:
        self.workspace.said.emit(saved_words(path, self.draft.save(path)))
        self.keeper.keep()

    def _capture_lab(self) -> Table:
        leader, page, plan = self.workspace.leader, self.pages.lab, self.workspace.opening.plan
        lane, view = page.insight.wanted or (0, "")
        showing = {
            "pace": leader.pace,
            "rate": plan.rate,
            "chart": page.chart.wanted,
            "view": "" if lane else view,
            "notes": leader.changed_notes(),
            "names": list(plan.names or ()) if self.workspace.racing else [],
        }
        return capture(self.workspace.records, showing)

    def _list_starts(self) -> None:
        menu = self.starts
        menu.clear()
        menu.addAction("An empty lesson", partial(self.start_from, None))
        menu.addAction("The lecture tour", partial(self.start_from, tour()))
        menu.addAction("A lesson file…", self._start_from_file)
        menu.addSeparator()
        for path, when in free_drafts().items():
            with suppress(InputError):
                words = f"“{Draft.recover(path).title}”, the draft of {when}"
                menu.addAction(menu_text(words), partial(self._recover, path))

    def _start_from_file(self) -> None:
        if path := ask_which(self, "Open a lesson", LESSON_FILES):
            self.start_from(path)

    def _recover(self, path: Path) -> None:
        with self.workspace.reporting():
            self._switch_to(Draft.recover(path))

    def _switch_to(self, draft: Draft) -> None:
        if self.draft.set_aside():
            self.workspace.said.emit("Your unsaved lesson is kept. It is listed under Start from.")
        self.keeper.switch_to(draft)
        self._show(0)
        self.keeper.keep()

    def _renamed(self, title: str) -> None:
        self.draft.rename(title)
        self._keep_soon()

    def _edited(self, key: str, value: Any) -> None:
        self.draft.set_field(self.place, key, value)
        self.scenes.currentItem().setText(self._entry(self.place))
        self._keep_soon()

    def _move(self, by: int) -> None:
        self.draft.move(self.place, self.place + by)
        self._changed(self.place + by)

    def _remove(self) -> None:
        self.draft.put(self.place, None)
        self._changed(self.place)

    def _undo(self) -> None:
        self.draft.undo()
        self._changed(self.place)

    def _use_open_lab(self) -> None:
        with self.workspace.reporting():
            fields = self._capture_lab()
            groups = possible_controls(specs_of(fields)).values()
            controls = [name for names in groups for name in names]
            self.draft.replace_runs(self.place, fields, controls)
            self._changed(self.place)

    def _start_with_final_settings(self) -> None:
        with self.workspace.reporting():
            self.draft.put(self.place, from_the_start(self.draft.scene(self.place)))
            self._changed(self.place)

    def _changed(self, place: int) -> None:
        self._show(place)
        self._keep_soon()

    def _keep_soon(self) -> None:
        self.keeper.keep_soon()
        self._show_status()

    def _entry(self, place: int) -> str:
        return f"{place + 1}.  {self.draft.scenes[place].get('title', '')}"

    def _show(self, place: int) -> None:
        count = len(self.draft.scenes)
        self.title.setText(self.draft.title)
        with QSignalBlocker(self.scenes):
            self.scenes.clear()
            self.scenes.addItems([self._entry(number) for number in range(count)])
            self.scenes.setCurrentRow(min(max(place, 0), count - 1))
        self._show_scene()

    def _show_scene(self) -> None:
        chosen = self.place >= 0
        if chosen:
            self.form.show_scene(self.draft.scenes[self.place])
        self._scroller.setVisible(chosen)
        self._welcome.setVisible(not chosen)
        self.up.setEnabled(self.place > 0)
        self.down.setEnabled(self.place + 1 < len(self.draft.scenes))
        self.remove.setEnabled(chosen)
        self.trial.setEnabled(chosen)
        self.undo.setEnabled(bool(self.draft.past))
        self._show_status()

    def _show_status(self) -> None:
        draft, mistake = self.draft, ""
        saved = f"Saved in {draft.path.name}" if draft.path else ""
        kept = ", and no draft could be kept." if self.keeper.error else ". A draft is kept."
        self.status.setText(f"Not saved yet{kept}" if draft.unsaved else saved)
        try:
            if self.place >= 0:
                draft.check(self.place)
                mistake = self.names.mistake(draft.scene(self.place))
        except InputError as error:
            mistake = str(error)
        self.mistake.setText(mistake[:400])
        self.mistake.setVisible(bool(mistake))
