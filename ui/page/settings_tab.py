"""The Settings tab: presets, the forms of the open runs, and the seed."""

from functools import partial
from typing import Any

from PySide6.QtCore import QTimer

from algorithms.api import Declaration
from app.catalog import algorithm_entry
from app.catalog.labs import presets
from app.catalog.setting_files import settings_from_file
from app.spec import MAX_SEED, Section
from ui.kit.dialogs import ask_which
from ui.kit.form import Field, Form
from ui.kit.layouts import Column, Row, holding
from ui.kit.widgets import Choice, Scroller, button, heading
from ui.run.workspace import Workspace

SEED = Declaration(0, "Seed", "The same seed and settings give the same run.", 0, MAX_SEED)


class SettingsTab(Scroller):
    """Rebuilt only for another world or algorithm, so the focus and scroll position survive."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.forms: dict[tuple[int, Section], Form] = {}
        self._built_for: object = []
        self._shown: object = None
        workspace.opened.connect(self._opened)
        workspace.advanced.connect(self._refresh)
        workspace.failed.connect(self._show_values)

    @property
    def up_to_date(self) -> bool:
        """Whether the forms are those of the open runs."""
        return self._form_types() == self._built_for

    def _opened(self) -> None:
        self._shown = None
        if self.up_to_date:
            self._show_values()
        else:  # let the new stage be painted first
            QTimer.singleShot(30, self, self._refresh)

    def _form_types(self) -> object:
        return [
            (spec.world, spec.algorithm, spec.model("world"), spec.model("algorithm"))
            for spec in self.workspace.specs
        ]

    def _build(self) -> None:
        workspace, specs = self.workspace, self.workspace.specs
        self._built_for = self._form_types()
        self.forms = {}
        titles = [algorithm_entry(spec.algorithm).title for spec in specs]
        if len(set(titles)) < len(specs):
            titles = [f"{side}: {titles[0]}" for side in ("Left", "Right")]
        for lane, title in enumerate(titles):
            self._add_form(lane, "algorithm", title)
        self._add_form(0, "world", workspace.leader.lab.title)
        self.seed = Field(SEED, sliding=False)
        self.seed.edited.connect(workspace.reseed)
        self.reseed = button("New seed", workspace.reseed, tip="Again, with a random seed (D)")
        self.reset = button("Reset all", workspace.reset_settings, tip="Every default (Shift+R)")
        ours = {name: p.title for name, p in presets().items() if p.world == specs[0].world}
        self.presets = Choice("Demonstration", ours)
        self.presets.setPlaceholderText("Demonstrations")
        self.presets.select(None)
        self.presets.chosen.connect(self._open_preset)
        forms = [form for form in self.forms.values() if form.fields]
        run = heading("Run"), self.seed, Row(self.reseed, self.reset)
        self.set_content(holding(Column(self.presets, *forms, *run, None, margin=12, gap=8)))
        self.presets.setVisible(bool(ours))

    def _add_form(self, lane: int, section: Section, title: str) -> None:
        spec = self.workspace.specs[lane]
        self.forms[lane, section] = form = Form(title, spec.model(section), spec.settings[section])
        form.edited.connect(partial(self._edited, lane, section))
        form.file_wanted.connect(self._choose_file)

    def _open_preset(self, name: str) -> None:
        self.presets.select(None)
        self.workspace.open_preset(name)

    def _edited(self, lane: int, section: Section, name: str, value: Any) -> None:
        if self.up_to_date:
            self.workspace.set(lane, section, {name: value})

    def _choose_file(self, name: str) -> None:
        if path := ask_which(self, "Open a file", "Text (*.txt *.csv);;All (*)"):
            with self.workspace.reporting():
                values = settings_from_file(self.workspace.specs[0].model("world"), name, path)
                self.workspace.set(0, "world", values, restart=True)

    def _values(self) -> object:
        return [(each.remote.spec, each.tuning.unused) for each in self.workspace.sessions]

    def _refresh(self) -> None:
        if self._shown != self._values():
            self._show_values()

    def _show_values(self) -> None:
        if not self.workspace.sessions:
            return
        if not self.up_to_date:
            self._build()
        specs = self.workspace.specs
        self._shown = self._values()
        unused = set.intersection(*(set(each.tuning.unused) for each in self.workspace.sessions))
        for (lane, section), form in self.forms.items():
            form.show_values(specs[lane].settings[section], unused if section == "world" else ())
        self.seed.set_value(specs[0].seed)
