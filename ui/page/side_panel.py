"""The panel at the right: Settings, the stage's tools, Explain and Code, and one suggestion."""

from PySide6.QtWidgets import QFrame, QTabWidget, QWidget

from app.catalog.labs import CAVEAT_TITLE
from ui.kit.layouts import Column, Row, holding
from ui.kit.theme import look
from ui.kit.widgets import Scroller, button, card, label, styled
from ui.labs.stage import Stage
from ui.page.code_tab import CodeTab
from ui.page.explain_tab import ExplainTab, tips
from ui.page.settings_tab import SettingsTab
from ui.run.workspace import Workspace

TABS = ("Settings", "Tools", "Explain", "Code")
SETTINGS_TAB, TOOLS_TAB, EXPLAIN_TAB = 0, 1, 2


class SidePanel(QFrame):
    """The tabs, above a card that says what to try next."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        styled(self, "card")
        self.workspace = workspace
        self.settings, self.tools = SettingsTab(workspace), Scroller()
        self.explain, self.code = ExplainTab(workspace), CodeTab(workspace)
        self.tabs = QTabWidget(usesScrollButtons=False)
        self.tabs.tabBar().setAccessibleName("Side panel")
        pages = self.settings, self.tools, self.explain, self.code
        for page, title in zip(pages, TABS, strict=True):
            self.tabs.addTab(page, title)
        self.tabs.currentChanged.connect(self.show_tip)
        self.tip_title, self.tip = label(kind="warm"), label(wrap=True)
        self.another = button("Next", self._next_tip, "plain", "Another suggestion")
        title_row = Row(self.tip_title, None, self.another)
        self.tip_card = holding(Column(title_row, self.tip, margin=9, gap=0), card("tip"))
        self._tip_number = 0
        self.setLayout(Column((self.tabs, 1), self.tip_card, margin=6))
        workspace.opened.connect(self._opened)
        look.changed.connect(self.show_tip)

    def show_tools(self, stage: Stage) -> None:
        """Fill the Tools tab with the stage's controls, or hide the tab if there are none."""
        tools = stage.tools()
        self.tools.set_content(holding(Column(tools, None, margin=8)) if tools else QWidget())
        if not tools and self.tabs.currentWidget() is self.tools:
            self.tabs.setCurrentIndex(SETTINGS_TAB)
        self.tabs.setTabVisible(TOOLS_TAB, tools is not None)
        # Set the text last, or the tab keeps its old width.
        self.tabs.setTabText(TOOLS_TAB, stage.tools_title)

    def replace_settings(self, widget: QWidget | None, title: str = "Settings") -> None:
        """Show a widget in place of the Settings tab, or with None bring the settings back."""
        page, chosen = widget or self.settings, self.tabs.currentIndex()
        if self.tabs.widget(SETTINGS_TAB) is not page:
            self.tabs.insertTab(SETTINGS_TAB, page, title)
            self.tabs.removeTab(SETTINGS_TAB + 1)
            self.tabs.setCurrentIndex(chosen)
            self.show_tip()

    def _opened(self) -> None:
        if not self.workspace.ghost:
            self._tip_number = 0
        self.show_tip()

    def _next_tip(self) -> None:
        self._tip_number += 1
        self.show_tip()

    def show_tip(self) -> None:
        """Show what a preset is about, then the pairing's caveat and suggestions in turn."""
        if not self.workspace.sessions:
            return
        ideas = [
            ("Look for", self.workspace.opening.plan.about.strip()),
            (CAVEAT_TITLE, self.workspace.leader.record.spec.caveat()),
            *(("Try this", tip) for tip in tips(self.workspace.leader)),
        ]
        ideas = [(title, words) for title, words in ideas if words]
        wanted = self.tabs.currentWidget() is self.settings and not look.presenting
        self.tip_card.setVisible(bool(ideas) and wanted)
        self.another.setVisible(len(ideas) > 1)
        if ideas:
            title, words = ideas[self._tip_number % len(ideas)]
            self.tip_title.setText(title)
            self.tip.setText(" ".join(words.split()))
