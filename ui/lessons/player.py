"""Plays a lesson. Each scene has three beats: its question, its run and its takeaway."""

from collections.abc import Mapping
from dataclasses import replace
from enum import IntEnum
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QPoint, Qt
from PySide6.QtWidgets import QMenu, QSizePolicy

from app.lessons.conditions import holds_in_worker
from app.lessons.scenes import Lesson, Scene, locate, read_lesson, tour
from app.opening import Opening
from app.run import Budget, frames
from app.run.frames import FirstLook
from ui.kit.dialogs import ask_which
from ui.kit.layouts import Row, holding
from ui.kit.notice import Notice
from ui.kit.widgets import button, card, menu_text
from ui.labs.stage import Key
from ui.lessons.widgets import BlankScreen, Controls, Header
from ui.page.lab_page import LessonLayout, PageStack
from ui.page.side_panel import EXPLAIN_TAB
from ui.run.channel import Job

LESSON_FILES = "Lessons (*.toml)"


class Beat(IntEnum):
    QUESTION = 0
    RUNNING = 1
    TAKEAWAY = 2


class LessonPlayer(QObject):
    """Opens each scene on the lab page, and follows the lecturer's clicker."""

    def __init__(self, pages: PageStack, notice: Notice) -> None:
        super().__init__(pages)
        self.pages, self.notice = pages, notice
        self.page, self.workspace = pages.lab, pages.lab.workspace
        self.lesson: Lesson = tour()
        self.place, self.beat = 0, Beat.QUESTION
        self.showing = False  # false while another run, or the scene's full lab, is open
        self.check_passed: bool | None = None  # the result of the scene's check, once it is known
        self._checking = self._skipping = False
        # The next scene and its first frames, which are computed in advance.
        self.prepared: tuple[Scene, list[FirstLook]] | None = None
        self._preparing: Job | None = None
        self.header, self.controls = Header(), Controls(self.workspace)
        self.onward = button("Start", self.forward, "primary", "Page Down")
        self.pause = button("Pause", self.workspace.toggle_play, tip="Space")
        skip = button("Skip", self.skip_to_result, tip="Skip to the result (End)")
        self.contents = button("Contents", self.show_contents, "plain", "Home")
        toggle_present = self.page.transport.present_wanted.emit
        present = button("Screen", toggle_present, "plain", "Present mode on or off (F11)")
        explain = button("Explain", self._toggle_explanation, "plain", "Ctrl+3")
        lab = button("Lab", self.show_full_lab, "plain", "The full lab (F)")
        left = button("Back", self.backward, tip="Page Up"), self.onward, self.pause, skip
        right = self.contents, explain, lab, present
        self.bar = holding(Row(*left, None, *right, margin=7, gap=4), card())
        self.bar.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.blank = BlankScreen(self.workspace)
        for part in (self.blank, self.header, self.controls, self.bar):
            part.setParent(pages.window())
            part.hide()
        self._left: tuple[Opening, Beat] | None = None  # the scene as the user last left it
        self.workspace.leaving.connect(self._leaving)
        self.controls.edited.connect(self._opened)
        self.workspace.opened.connect(self._opened)
        self.workspace.state_changed.connect(self._state_changed)
        self.workspace.advanced.connect(self._advanced)

    @property
    def scene(self) -> Scene:
        return self.lesson.scenes[self.place]

    @property
    def owns_run(self) -> bool:
        return self.workspace.opening.plan is self.scene

    def keys(self) -> Mapping[str, Key]:
        """A clicker sends Page Down, Page Up, and a full stop or B for a blank screen."""
        if not self.showing:
            return {"F": Key("Back to the lesson", self.resume)} if self.owns_run else {}
        blank = Key("Blank the screen", self.blank.toggle)
        return {
            "PgDown": Key("Start, reveal, next scene", self.forward),
            "PgUp": Key("Back", self.backward),
            "End": Key("Skip to the result", self.skip_to_result),
            "Home": Key("Contents", self.show_contents),
            "F": Key("The full lab", self.show_full_lab),
            ".": blank,
            "B": blank,
        }

    def choose_lesson(self) -> None:
        if path := ask_which(self.page.window(), "Open a lesson", LESSON_FILES):
            self.open_lesson(path)

    def open_lesson(self, path: Path) -> None:
        with self.workspace.reporting():
            self.start(read_lesson(path))

    def start(self, lesson: Lesson, where: int | Opening = 0) -> None:
        """Go to a lesson's scene. `where` is its index, or runs that were opened from it."""
        self.lesson = lesson
        looks = []
        if isinstance(where, Opening):
            self.place = [scene is where.plan for scene in lesson.scenes].index(True)
            opening = where
        else:
            self.place = where
            opening = self.scene.opening()
            if self.prepared and self.prepared[0] is self.scene:
                looks = self.prepared[1]
        self.beat = Beat.QUESTION
        self.showing = True
        self.workspace.channels.replay.cancel(self._preparing)
        self.prepared = self._preparing = None
        self.controls.offer(())
        self.workspace.open(opening, playing=False, first_looks=looks)
        self.controls.offer(self.scene.controls)
        self._show()
        self.page.window().setFocus()  # so that Enter goes to the stage, and not to a button
        self.workspace.leader.replay_changed.connect(self._prepare_next)
        if looks:
            self._prepare_next()

    def resume(self) -> None:
        """Come back to the lesson, and to its run as it was left."""
        if self.owns_run:
            self.showing = True
            self._show()
        elif self._left and self._left[0].plan is self.scene:
            opening, beat = self._left
            self.start(self.lesson, opening)
            self.beat = beat
            self._show_beat()
        else:
            self.start(self.lesson, self.place)

    def resume_tour(self) -> None:
        if self.lesson is tour():
            self.resume()
        else:
            self.start(tour())

    def leave(self) -> None:
        """Take the lesson's widgets off the page. The run stays open."""
        self.showing = False
        self._show()

    def show_full_lab(self) -> None:
        self.leave()
        words = "This is the scene's lab. F goes back."
        self.notice.offer(words, "Back to the lesson", self.resume, seconds=8)

    def forward(self) -> None:
        """Start the run, reveal the takeaway, or go to the next scene."""
        if self.blank.end():
            return
        if self.beat is Beat.QUESTION:
            self.beat = Beat.RUNNING
            self.workspace.play(self._runs_by_itself())
        elif self.beat is Beat.RUNNING:
            self.reveal()
        elif self.place + 1 < len(self.lesson.scenes):
            self.start(self.lesson, self.place + 1)
        else:
            self.show_contents()
        self._show_beat()

    def backward(self) -> None:
        """Hide the takeaway, start the scene again, or go to the one before."""
        if self.blank.end():
            return
        if self.beat is Beat.TAKEAWAY:
            self.beat = Beat.RUNNING
            self._show_beat()
        elif self.beat is Beat.RUNNING:
            self.start(self.lesson, self.place)
        else:
            self.start(self.lesson, max(0, self.place - 1))

    def reveal(self, skip: bool = True) -> None:
        """Show the takeaway. With `skip`, also run on to the scene's result."""
        self.beat = Beat.TAKEAWAY
        self.check_passed = None
        self._checking = False
        if skip and self._runs_by_itself():
            self.skip_to_result()
        for name, value in self.scene.reveal.items():
            lane, section, key = locate(name, self.workspace.specs)
            self.workspace.set(lane, section, {key: value})
        self._show_beat()
        self._advanced()

    def skip_to_result(self) -> None:
        """Go flat out to the scene's end. The heading says so, as that can take a while."""
        self.workspace.skip_to_limit()
        self._show_place(skipping=not self.workspace.at_limit)

    def show_contents(self) -> None:
        menu = QMenu(self.page.window())
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        chapters = {"": menu}
        for place, scene in enumerate(self.lesson.scenes):
            if scene.chapter not in chapters:
                chapters[scene.chapter] = menu.addMenu(menu_text(scene.chapter))
            words = menu_text(f"{place + 1}.  {scene.title}")
            item = chapters[scene.chapter].addAction(words, partial(self.start, self.lesson, place))
            item.setCheckable(True)
            item.setChecked(place == self.place)
        if self.lesson is not tour():
            menu.addSeparator()
            menu.addAction(tour().title, partial(self.start, tour()))
        menu.popup(self.contents.mapToGlobal(QPoint(0, -menu.sizeHint().height())))
        chapter = chapters[self.scene.chapter]
        if chapter is not menu:
            menu.setActiveAction(chapter.menuAction())
        chapter.setActiveAction(next(item for item in chapter.actions() if item.isChecked()))

    def _runs_by_itself(self) -> bool:
        """False at the pace `hand`, where the lecturer makes the moves unless they are scripted."""
        return self.workspace.leader.pace != "hand" or bool(self.scene.changes)

    def _toggle_explanation(self) -> None:
        if self.page.panel_wanted:
            self.page.toggle_panel()
        else:
            self.page.show_tab(EXPLAIN_TAB)

    def _leaving(self) -> None:
        if self.owns_run:
            self._left = replace(self.workspace.opening, pace=self.workspace.leader.pace), self.beat

    def _opened(self) -> None:
        self.check_passed = None
        self._checking = self._skipping = False
        self.beat = min(self.beat, Beat.RUNNING)
        self.showing = self.showing and self.owns_run
        self._show()

    def _show(self) -> None:
        scene = self.scene
        if self.showing:
            controls = self.controls if scene.controls else None
            self.page.set_lesson(LessonLayout(self.header, self.bar, controls, cards=scene.cards))
            self.pages.show_page(self.page, "tour", self.lesson.title)
            self.notice.hide()
            self._show_beat()
        elif self.page.lesson and self.page.lesson.header is self.header:
            self.blank.hide()
            self.page.set_lesson(None)
            self.pages.show_lab()
        self.workspace.stop_at(self.workspace.opening.budget() if self.showing else Budget())

    def _state_changed(self) -> None:
        if self.showing and self.workspace.leader.playing and self.beat is Beat.QUESTION:
            self.beat = Beat.RUNNING
            self._show_beat()
        self.pause.setText("Pause" if self.workspace.leader.playing else "Play")

    def _show_beat(self) -> None:
        scene, answering = self.scene, self.beat is Beat.TAKEAWAY
        words = scene.takeaway if answering else scene.question
        if answering and scene.odds:
            words += f" *A matter of odds: it held for {scene.odds.held} of {scene.odds.of} seeds.*"
        if answering and self.check_passed is False:
            words += " **This run turned out otherwise.**"
        self.header.title.setText(scene.title)
        self.header.say(words, answering)
        self._show_place(self._skipping)
        last = "The end" if self.place + 1 == len(self.lesson.scenes) else "Next"
        self.onward.setText(("Start", "Reveal", last)[self.beat])
        self.onward.setAccessibleName(self.onward.text())

    def _show_place(self, skipping: bool) -> None:
        self._skipping = skipping
        chapter = "Skipping ahead…" if skipping else self.scene.chapter
        count = len(self.lesson.scenes)
        self.header.place.setText(f"{chapter}  {self.place + 1} / {count}".strip())

    def _advanced(self) -> None:
        halted = not (self.workspace.leader.playing or self.workspace.computing)
        if self._skipping and (self.workspace.at_limit or halted):
            self._show_place(skipping=False)
        due = self.showing and self.beat is Beat.TAKEAWAY and self.scene.check
        if due and not self._checking and self.workspace.at_limit:
            self._checking = True
            call = len(self.workspace.sessions), self.scene.check
            done = partial(self._checked, self.workspace.leader)
            self.workspace.channels.search.submit(Job(holds_in_worker, call, done))

    def _checked(self, session: object, passed: bool) -> None:
        if self.workspace.sessions and session is self.workspace.leader:
            self.check_passed = passed
            self._show_beat()

    def _prepare_next(self) -> None:
        """Have the next scene's first picture ready, so that going there is immediate."""
        if self._preparing is None and self.place + 1 < len(self.lesson.scenes):
            scene = self.lesson.scenes[self.place + 1]
            done = partial(self._store_looks, scene)
            job = Job(frames.first_looks, (scene.opening().records,), done)
            self._preparing = self.workspace.channels.replay.submit(job)

    def _store_looks(self, scene: Scene, looks: list[FirstLook]) -> None:
        self.prepared = scene, looks
