"""Leads through a lesson. Each scene has three beats: its question, its run, its takeaway."""

from collections.abc import Mapping
from dataclasses import replace
from enum import IntEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QPoint, Qt
from PySide6.QtWidgets import QMenu, QSizePolicy, QWidget

from algorithms.api import InputError
from app.lessons.conditions import holds_in_worker
from app.lessons.scenes import Lesson, Scene, locate, read_lesson, tour
from app.opening import Opening
from app.run import frames
from app.run.frames import FirstLook
from ui.kit.layouts import Row, holding
from ui.kit.widgets import button, card, menu_text
from ui.labs.stage import Key
from ui.lessons.bars import Controls, Header
from ui.page.lab_page import Guidance
from ui.run.channel import Job

if TYPE_CHECKING:
    from ui.shell.window import Window


class Beat(IntEnum):
    """How far a scene has come."""

    QUESTION = 0
    RUNNING = 1
    TAKEAWAY = 2


class Guide(QObject):
    """It is showing while the open run is its scene's and the user has not gone to the full lab."""

    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self.window, self.workspace, self.page = window, window.workspace, window.page
        self.lesson: Lesson = tour()
        self.place, self.beat = 0, Beat.QUESTION
        self.showing = False
        self.held: bool | None = None
        """Whether the takeaway's condition held in this run, once that is known."""
        self._checking = self._skipping = False
        self._ready: tuple[Scene, list[FirstLook]] | None = None
        self._preparing: Job | None = None
        self.header, self.controls = Header(), Controls(self.workspace)
        self.onward = button("Start", self.forward, "primary", "Page Down")
        self.pause = button("Pause", self._toggle_play, tip="Space")
        self.skip = button("Skip", self.skip_to_result, tip="Skip to the result (End)")
        self.contents = button("Contents", self.show_contents, "plain", "Home")
        present = button("Screen", window.toggle_present, "plain", "Present mode on or off (F11)")
        explain = button("Explain", self._toggle_explanation, "plain", "Ctrl+3")
        row = Row(
            button("Back", self.backward, tip="Page Up"),
            self.onward,
            self.pause,
            self.skip,
            None,
            self.contents,
            explain,
            button("Lab", self.toggle_lab, "plain", "The full lab (F)"),
            present,
            margin=7,
            gap=4,
        )
        self.bar = holding(row, card())
        self.bar.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.blank = QWidget(window, styleSheet="background: black")
        self.blank.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        for part in (self.blank, self.header, self.controls, self.bar):
            part.setParent(window)
            part.hide()
        self._resume = False
        self._left: tuple[Opening, Beat] | None = None
        """The scene's run and its beat, as they were when another run last took its place."""
        self.workspace.leaving.connect(self._leaving)
        self.controls.edited.connect(self._opened)
        self.workspace.opened.connect(self._opened)
        self.workspace.state_changed.connect(self._state_changed)
        self.workspace.advanced.connect(self._advanced)

    @property
    def scene(self) -> Scene:
        """The scene that the lesson has reached."""
        return self.lesson.scenes[self.place]

    @property
    def on_desk(self) -> bool:
        """Whether the open run is the scene's."""
        return self.workspace.opening.plan is self.scene

    @property
    def next_is_ready(self) -> bool:
        """Whether the next scene's first picture has been made."""
        return self._ready is not None

    def keys(self) -> Mapping[str, Key]:
        """A clicker sends Page Down, Page Up, and a full stop or B for a blank screen."""
        if not self.showing:
            return {"F": Key("Back to the lesson", self.resume)} if self.on_desk else {}
        blank = Key("Blank the screen", self.toggle_blank)
        return {
            "PgDown": Key("Start, reveal, next scene", self.forward),
            "PgUp": Key("Back", self.backward),
            "End": Key("Skip to the result", self.skip_to_result),
            "Home": Key("Contents", self.show_contents),
            "F": Key("The full lab", self.toggle_lab),
            ".": blank,
            "B": blank,
        }

    def open_lesson(self, path: Path) -> None:
        """Start a teacher's lesson."""
        try:
            self.start(read_lesson(path))
        except InputError as error:
            self.workspace.failed.emit(error)

    def start(self, lesson: Lesson, where: int | Opening = 0) -> None:
        """Go to a scene of a lesson: the one at a place, or the one whose runs are given."""
        opening = where if isinstance(where, Opening) else None
        names = [scene is (opening and opening.plan) for scene in lesson.scenes]
        place = where if isinstance(where, int) else names.index(True)
        self.lesson, self.place, self.beat, self.showing = lesson, place, Beat.QUESTION, True
        ready, self._ready = self._ready, None
        looks = ready[1] if ready and ready[0] is self.scene and not opening else None
        self.workspace.channels.replay.cancel(self._preparing)
        self._preparing = None
        self.controls.offer(())
        self.workspace.open(opening or self.scene.opening(), playing=False, first_looks=looks)
        self.controls.offer(self.scene.controls)
        self._show()
        self.window.setFocus()  # so that Enter goes to the stage, not to a button left focused
        self.workspace.leader.replay_changed.connect(self._prepare_next)
        if looks:
            self._prepare_next()

    def resume(self) -> None:
        """Come back to the lesson, and to its run as it was left."""
        if self.on_desk:
            self.showing = True
            self._show()
        elif self._left and self._left[0].plan is self.scene:
            opening, beat = self._left
            self.start(self.lesson, opening)
            self.beat = beat
            self._say()
        else:
            self.start(self.lesson, self.place)

    def leave(self) -> None:
        """Put the lesson's parts away. The run stays open."""
        self.showing = False
        self._show()

    def toggle_lab(self) -> None:
        """Leave for the full lab with the same run, or come back."""
        if self.showing:
            self.leave()
            words = "This is the scene's lab. F goes back."
            self.window.notice.offer(words, "Back to the lesson", self.resume, seconds=8)
        else:
            self.resume()

    def toggle_blank(self) -> None:
        """Black out the screen, and hold the run meanwhile."""
        blanking = self.blank.isHidden()
        if blanking:
            self._resume = self.workspace.leader.playing
        self.blank.setGeometry(0, 0, 16_000, 16_000)
        self.blank.setVisible(blanking)
        self.blank.raise_()
        self.workspace.play(self._resume and not blanking)

    def forward(self) -> None:
        """The clicker's one button: start, reveal, next scene."""
        if not self.blank.isHidden():
            self.toggle_blank()
        elif self.beat is Beat.QUESTION:
            self.beat = Beat.RUNNING
            self.workspace.play(self.workspace.leader.pace != "hand" or bool(self.scene.changes))
        elif self.beat is Beat.RUNNING:
            self.reveal()
        elif self.place + 1 < len(self.lesson.scenes):
            self.start(self.lesson, self.place + 1)
        else:
            self.show_contents()
        self._say()

    def backward(self) -> None:
        """Hide the takeaway, start the scene again, or go to the one before."""
        if not self.blank.isHidden():
            self.toggle_blank()
        elif self.beat is Beat.TAKEAWAY:
            self.beat = Beat.RUNNING
            self._say()
        else:
            self.start(self.lesson, max(0, self.place - (self.beat is Beat.QUESTION)))

    def reveal(self, skip: bool = True) -> None:
        """Show the takeaway, over the result that it speaks of."""
        self.beat, self.held, self._checking = Beat.TAKEAWAY, None, False
        if skip and (self.workspace.leader.pace != "hand" or self.scene.changes):
            self.skip_to_result()
        for name, value in self.scene.reveal.items():
            lane, section, key = locate(name, self.workspace.specs)
            self.workspace.set(lane, section, {key: value})
        self._say()
        self._advanced()

    def skip_to_result(self) -> None:
        """Go flat out to the scene's end. The heading says so, as that can take a while."""
        self.workspace.skip()
        self._show_place(skipping=not self.workspace.at_limit)

    def show_contents(self) -> None:
        """List the scenes, a chapter at a time."""
        menu = QMenu(self.window)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        chapters: dict[str, QMenu] = {"": menu}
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

    def _toggle_explanation(self) -> None:
        self.page.toggle_panel() if self.page.panel_wanted else self.page.show_tab(2)

    def _toggle_play(self) -> None:
        self.workspace.play(not self.workspace.leader.playing)

    def _leaving(self) -> None:
        if self.on_desk:
            self._left = replace(self.workspace.opening, pace=self.workspace.leader.pace), self.beat

    def _opened(self) -> None:
        self.held, self._checking, self._skipping = None, False, False
        self.beat = min(self.beat, Beat.RUNNING)
        self.showing = self.showing and self.on_desk
        self._show()

    def _show(self) -> None:
        scene = self.scene
        if self.showing:
            controls = self.controls if scene.controls else None
            self.page.guide(Guidance(self.header, self.bar, controls, cards=scene.cards))
            self.window.show_page(self.page, "tour", self.lesson.title)
            self.window.notice.hide()
            self._say()
        elif self.page.guidance and self.page.guidance.header is self.header:
            self.blank.hide()
            self.page.guide(None)
            self.window.show_lab()
        self.workspace.stop_at(self.workspace.opening.budget() if self.showing else None)

    def _state_changed(self) -> None:
        if self.showing and self.workspace.leader.playing and self.beat is Beat.QUESTION:
            self.beat = Beat.RUNNING
            self._say()
        self.pause.setText("Pause" if self.workspace.leader.playing else "Play")

    def _say(self) -> None:
        scene, answering = self.scene, self.beat is Beat.TAKEAWAY
        words = scene.takeaway if answering else scene.question
        if answering and scene.odds:
            words += f" *A matter of odds: it held for {scene.odds.held} of {scene.odds.of} seeds.*"
        if answering and self.held is False:
            words += " **This run turned out otherwise.**"
        self.header.say(scene.title, "", words, answering)
        self._show_place(self._skipping)
        last = "The end" if self.place + 1 == len(self.lesson.scenes) else "Next"
        self.onward.setText(("Start", "Reveal", last)[self.beat])
        self.onward.setAccessibleName(self.onward.text())

    def _show_place(self, skipping: bool) -> None:
        self._skipping = skipping
        chapter = "Skipping ahead…" if skipping else self.scene.chapter
        count = len(self.lesson.scenes)
        self.header.place.setText(f"{chapter}  {self.place + 1} / {count}".strip())

    def _halted(self) -> bool:
        sessions = self.workspace.sessions
        return not any(session.playing or not session.search.idle for session in sessions)

    def _advanced(self) -> None:
        if self._skipping and (self.workspace.at_limit or self._halted()):
            self._show_place(skipping=False)
        due = self.showing and self.beat is Beat.TAKEAWAY and self.scene.check
        if due and not self._checking and self.workspace.at_limit:
            self._checking = True
            call = len(self.workspace.sessions), self.scene.check
            done = partial(self._checked, self.workspace.leader)
            self.workspace.channels.search.submit(Job(holds_in_worker, call, done, lambda _: None))

    def _checked(self, session: object, held: bool) -> None:
        if self.workspace.sessions and session is self.workspace.leader:
            self.held = held
            self._say()

    def _prepare_next(self) -> None:
        """Have the next scene's first picture ready, so that going there is immediate."""
        if self._preparing is None and self.place + 1 < len(self.lesson.scenes):
            scene = self.lesson.scenes[self.place + 1]
            done = partial(self._prepared, scene)
            job = Job(frames.first_looks, (scene.opening().records,), done, lambda _: None)
            self._preparing = self.workspace.channels.replay.submit(job)

    def _prepared(self, scene: Scene, looks: list[FirstLook]) -> None:
        self._ready = scene, looks
