"""Dialogs that ask a question, or ask for a file or folder, starting where the user last saved."""

from pathlib import Path

from platformdirs import user_documents_path
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from ui.kit.preferences import preferences


def ask_where(parent: QWidget, title: str, name: str, kinds: str) -> Path | None:
    """Ask where to write a file. A name typed without an extension gets that of `name`."""
    dialog = QFileDialog(parent, title, _last_folder(), kinds)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(Path(name).suffix)
    dialog.selectFile(name)
    chosen = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    if chosen:
        preferences().setValue("folder", str(chosen.parent))
    return chosen


def ask_which(parent: QWidget, title: str, kinds: str, folder: str = "") -> Path | None:
    chosen, _ = QFileDialog.getOpenFileName(parent, title, folder or _last_folder(), kinds)
    return Path(chosen) if chosen else None


def ask_folder(parent: QWidget, title: str) -> Path | None:
    """Ask for a folder that exists."""
    chosen = QFileDialog.getExistingDirectory(parent, title, _last_folder())
    return Path(chosen) if chosen else None


def ask_what(parent: QWidget, words: str, *answers: str) -> str | None:
    """Ask a question and return the answer, or None for Cancel. The first answer is the default."""
    box = QMessageBox(QMessageBox.Icon.Warning, "Two Clocks", words, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    buttons = [box.addButton(answer, QMessageBox.ButtonRole.ActionRole) for answer in answers]
    box.setDefaultButton(buttons[0])
    box.setEscapeButton(box.addButton("Cancel", QMessageBox.ButtonRole.RejectRole))
    box.exec()
    clicked = box.clickedButton()
    box.deleteLater()
    return answers[buttons.index(clicked)] if clicked in buttons else None


def saved_words(path: Path, copy: Path | None) -> str:
    """The message to show after a save. `copy` is the backup of the replaced file, if any."""
    return f"Saved {path.name}" + (f". What it replaced is kept as {copy}" if copy else "")


def _last_folder() -> str:
    documents = user_documents_path()
    return str(preferences().value("folder", str(documents if documents.is_dir() else Path.home())))
